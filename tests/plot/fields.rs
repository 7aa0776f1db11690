//! Contours and decision regions follow their functions.

use foml::prelude::*;

use crate::picture::*;

const GREY: &str = "#787f88";

/// Whether the even-odd rule fills `at`.
fn covers(rings: &[Vec<Xy>], [x, y]: Xy) -> bool {
    let edges = rings
        .iter()
        .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let crosses = |(a, b): &(&Xy, &Xy)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    edges.filter(crosses).count() % 2 == 1
}

#[track_caller]
fn assert_unit_circle(lines: &[Vec<Xy>]) {
    assert_eq!(lines.len(), 1);
    assert!(
        lines[0].len() > 30
            && lines[0]
                .iter()
                .all(|[x, y]| (x.hypot(*y) - 1.0).abs() < 0.002)
    );
}

#[test]
fn a_contour_of_a_bowl_is_a_circle() {
    let picture = draw(square(-2.0, 2.0).contours_at([1.0], pointwise(|x, y| x * x + y * y)));
    assert_unit_circle(&picture.data(GREY, -2.0, 2.0));
}

#[test]
fn hard_labels_give_a_smooth_boundary_drawn_once() {
    let picture = draw(square(-2.0, 2.0).boundary(pointwise(|x, y| usize::from(x.hypot(y) > 1.0))));
    assert_unit_circle(&picture.data(BLUE, -2.0, 2.0));
}

#[test]
fn each_region_has_the_colour_of_its_largest_score() {
    let picture = draw(square(-1.0, 1.0).regions(|grid| Ok(grid * dmatrix![-1.0, 1.0; 0.0, 0.0])));
    let [blue, orange] = [BLUE, ORANGE].map(|paint| picture.data(paint, -1.0, 1.0));
    for y in [-0.999, 0.0, 0.999] {
        assert!(
            covers(&blue, [-0.999, y]) && covers(&blue, [-0.01, y]) && !covers(&blue, [0.01, y])
        );
        assert!(
            covers(&orange, [0.999, y])
                && covers(&orange, [0.01, y])
                && !covers(&orange, [-0.01, y])
        );
    }
}

#[test]
fn predicted_labels_take_the_colour_of_the_class_of_that_name() {
    let plot = square(-1.0, 1.0)
        .classes(["a", "b"])
        .regions(|grid| Labels::new(vec!["b"; grid.nrows()]));
    let picture = draw(plot);
    assert!(
        covers(&picture.data(ORANGE, -1.0, 1.0), [0.0, 0.0]) && picture.pixels(BLUE).is_empty()
    );
}

#[test]
fn an_undecided_region_is_grey_and_named() {
    let plot = square(-2.0, 2.0).regions(pointwise(|x, y| (x.hypot(y) > 1.0).then_some(0)));
    let picture = draw(plot.ambiguous_label("rejected"));
    assert!(covers(&picture.data(GREY, -2.0, 2.0), [0.0, 0.0]));
    assert!(!covers(&picture.data(BLUE, -2.0, 2.0), [0.0, 0.0]));
    assert_eq!(picture.count("rejected"), 1);
}

#[test]
fn a_posterior_map_changes_colour_at_each_tenth() {
    let posteriors = |grid: &Matrix| {
        Matrix::from_fn(grid.nrows(), 2, |n, k| {
            [1.0 - grid[(n, 0)], grid[(n, 0)]][k]
        })
    };
    let picture = draw(square(0.0, 1.0).posterior_map("p", posteriors));
    let bands = picture.data("#", 0.0, 1.0);
    assert_eq!(bands.len(), 10);
    for (tenths, band) in (0..).zip(&bands).skip(1) {
        let edge = f64::from(tenths) / 10.0;
        let band = std::slice::from_ref(band);
        assert!(covers(band, [edge + 0.002, 0.5]) && !covers(band, [edge - 0.002, 0.5]));
    }
}

#[test]
fn a_function_is_only_asked_about_points_in_range() {
    let in_range = |grid: &Matrix| {
        assert!(grid.min() > 0.0 && grid.max() < 1.0);
        grid.column_sum()
    };
    assert_eq!(
        draw(square(0.0, 1.0).contours(in_range)).pixels(GREY).len(),
        10
    );
}

#[test]
fn calls_in_the_wrong_order_say_how_to_mend_them() {
    let sign = |grid: &Matrix| grid.column_sum();
    let with_regions = || Plot::new("x", "y").points([0, 1], [0, 1]).regions(sign);
    assert!(
        message(Plot::new("x", "y").regions(sign))
            .contains("first add the data, or call `x_range`")
    );
    assert!(message(with_regions().x_range(-5.0, 5.0)).contains("move this call before them"));
    assert!(message(with_regions().points([9], [0])).contains("add the points before them"));
}

#[test]
fn the_error_of_a_model_reaches_the_caller() {
    let failing = |_: &Matrix| Err::<Vector, _>(Error::invalid("the model is unwell"));
    assert_eq!(
        message(square(0.0, 1.0).contours(failing)),
        "in the plot's `contours`, the model is unwell"
    );
}
