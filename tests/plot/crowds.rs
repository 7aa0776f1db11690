//! Scatters of more points than markers could show.

use foml::prelude::*;

use crate::picture::*;

struct Dot {
    /// Its middle, in data units.
    at: Xy,
    colour: String,
    opacity: f64,
}

/// The figure of a plot made by `square(-5.0, 5.0)`, and the dots in it.
fn dots(plot: Plot) -> (Figure, Vec<Dot>) {
    let figure = plot.figure("alt", "caption").unwrap();
    let [left, top, width, height] = Picture::read(&figure).frames[0];
    let document = roxmltree::Document::parse(figure.svg()).unwrap();
    let group = document.descendants().find(|node| node.has_tag_name("g"));
    let group = group.expect("a cloud");
    let numbers = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()))
    };
    let [x0, y0, side, ..] = numbers(group.attribute("transform").unwrap())[..] else {
        panic!("no origin and scale");
    };
    let mut dots = Vec::new();
    for path in group.children().filter(|node| node.is_element()) {
        for &[x, y, length] in numbers(path.attribute("d").unwrap()).as_chunks().0 {
            dots.extend((0..length as usize).map(|i| Dot {
                at: [
                    10.0 * (x0 + side * (x + i as f64 + 0.5) - left) / width - 5.0,
                    5.0 - 10.0 * (y0 + side * (y + 0.5) - top) / height,
                ],
                colour: path.attribute("stroke").unwrap().into(),
                opacity: path.attribute("stroke-opacity").unwrap().parse().unwrap(),
            }));
        }
    }
    (figure, dots)
}

#[test]
fn a_crowd_shows_where_it_is_densest_and_keeps_its_one_outlier() {
    let mut x = Random::new(1).normal_matrix(100_000, 2) * 0.5;
    x.row_mut(777).copy_from_slice(&[4.0, -3.0]);
    let (_, dots) = dots(square(-5.0, 5.0).scatter(&x));
    let radius = |dot: &Dot| dot.at[0].hypot(dot.at[1]);
    let far = Vec::from_iter(dots.iter().filter(|dot| radius(dot) > 3.0));
    assert_near(
        &Vec::from_iter(far.iter().map(|dot| dot.at)),
        &[[4.0, -3.0]],
        0.04,
    );
    assert!(far[0].opacity > 0.4);

    let shade = |from: f64| {
        let ring = dots
            .iter()
            .filter(|dot| (from..from + 0.3).contains(&radius(dot)));
        Vector::from_vec(ring.map(|dot| dot.opacity).collect()).mean()
    };
    assert!(shade(0.0) > shade(0.6) + 0.1 && shade(0.6) > shade(1.2) + 0.1);
}

#[test]
fn overlapping_classes_show_in_proportion_whichever_is_drawn_last() {
    let x = Random::new(2).normal_matrix(100_000, 2) * 0.3;
    let labels = Labels::repeated(&[("many", 75_000), ("few", 25_000)]);
    let (_, dots) = dots(square(-5.0, 5.0).points_by_class(&x, &labels));
    // Classes are sorted, so "few" is blue and comes first.
    let share = dots.iter().filter(|dot| dot.colour == BLUE).count() as f64 / dots.len() as f64;
    assert!((share - 0.25).abs() < 0.03, "{share}");
}

#[test]
fn a_figure_stays_small_however_many_points_fill_it() {
    let [x, y] = [3, 4].map(|seed| Random::new(seed).uniform_vector(300_000, -5.0, 5.0));
    let (figure, _) = dots(square(-5.0, 5.0).points(&x, &y));
    assert!(figure.svg().len() < 600_000, "{}", figure.svg().len());
}

#[test]
fn points_picked_out_of_a_crowd_keep_their_markers_and_so_does_a_close_up() {
    let x = Random::new(5).normal_matrix(20_000, 2);
    let whole = draw(square(-5.0, 5.0).scatter(&x).point([1.0, 2.0]));
    assert_near(&whole.data("url(#", -5.0, 5.0)[0][..1], &[[1.0, 2.0]], 0.01);
    let close_up = draw(square(1.0, 2.0).scatter(&x));
    let inside = x
        .row_iter()
        .filter(|row| row.min() > 1.0 && row.max() < 2.0);
    assert!(close_up.pixels("url(#")[0].len() > inside.count());
}
