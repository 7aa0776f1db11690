//! Ticks, legends, panels, and the figure as a document.

use base64::prelude::{BASE64_STANDARD, Engine};
use foml::prelude::*;

use crate::picture::*;

fn panels(plots: impl IntoIterator<Item = Plot>) -> Picture {
    Picture::read(&Figure::panels(plots, "alt", "caption").unwrap())
}

#[test]
fn ticks_are_round_numbers_at_any_size() {
    let ticks = |plot: Plot| draw(plot).x_ticks().join(" ");
    assert_eq!(
        ticks(square(-0.15, 0.15)),
        "−0.15 −0.10 −0.05 0.00 0.05 0.10 0.15"
    );
    assert_eq!(ticks(square(0.0, 3.0).integer_x()), "0 1 2 3");
    // Exponents are set as small plain digits.
    assert_eq!(
        ticks(square(0.0, 6e-20)),
        "0 10−20 2×10−20 3×10−20 4×10−20 5×10−20 6×10−20"
    );
    assert_eq!(
        ticks(square(1e-8, 1e-4).log_x()),
        "10−8 10−7 10−6 10−5 10−4"
    );
    assert_eq!(ticks(square(1.0, 60.0).log_x()), "1 2 5 10 20 50");
}

#[test]
fn a_tick_stands_under_its_value() {
    let picture = draw(
        Plot::new("x", "y")
            .x_range(10.0, 19.0)
            .y_range(0.0, 1.0)
            .point([13.0, 0.5]),
    );
    assert!((picture.place_of("13")[0] - picture.pixels("Circle")[0][0][0]).abs() < 0.3);
}

#[test]
fn equal_scales_make_a_square_square() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    for plot in [
        Plot::new("x", "y"),
        square(-1.0, 2.0),
        square(-1.0, 2.0).x_range(-1.0, 9.0),
    ] {
        let drawn = &draw(plot.equal_scales().polygon(corners)).pixels(BLUE)[0];
        assert!(((drawn[2][0] - drawn[0][0]) - (drawn[0][1] - drawn[2][1])).abs() < 0.21);
    }
}

#[test]
fn a_long_legend_stays_on_the_page_and_off_the_data() {
    let names = Vec::from_iter((0..30).map(|k| format!("class number {k}")));
    let picture =
        draw(Plot::new("x", "y").points_by_class(Matrix::identity(30, 2), &Labels::new(&names)));
    let [_, top, _, height] = picture.frames[0];
    for name in &names {
        // In Helvetica at this size, no name is wider than 101 pixels.
        let [x, y] = picture.place_of(name);
        assert!(x > 0.0 && x + 101.0 < 680.0 && y > top + height + 40.0 && y < picture.height);
    }
}

#[test]
fn narrow_panels_lose_no_word_of_a_legend_and_no_name_of_a_bar() {
    let label = "least squares with the outliers left in the data";
    let names = Vec::from_iter((0..12).map(|k| format!("feature {k}")));
    let bars = Plot::new("", "").bars(&names, 0..12).label(label);
    let picture = panels([bars, Plot::new("", ""), Plot::new("", "")]);
    let words = Vec::from_iter(picture.texts.iter().map(|(text, _)| text.as_str())).join(" ");
    assert!(
        words.contains(label) && names.iter().all(|name| picture.count(name) == 1),
        "{words}"
    );
}

#[test]
fn panels_share_a_legend_only_if_it_is_true_of_each() {
    let panel = |colour| {
        Plot::new("x", "y")
            .line([0, 1], [0, 1])
            .label("fit")
            .colour(colour)
    };
    assert_eq!(panels([Colour::Blue; 2].map(panel)).count("fit"), 1);
    assert_eq!(
        panels([Colour::Blue, Colour::Red].map(panel)).count("fit"),
        2
    );
}

#[test]
fn panels_share_a_y_axis_only_if_it_is_true_of_each() {
    assert_eq!(panels([square(0.0, 1.0), square(0.0, 1.0)]).count("y"), 1);
    assert_eq!(panels([square(0.0, 1.0), square(0.0, 1.01)]).count("y"), 2);
}

#[test]
fn text_stays_text() {
    let text = "<b>&\"x\"</b>";
    let plot = Plot::new(text, text)
        .title(format!("{text}\0"))
        .bars([text], [1])
        .label(text)
        .text([0.0, 0.5], text);
    let figure = plot.figure(text, text).unwrap();
    let picture = Picture::read(&figure);
    assert_eq!(
        picture
            .texts
            .iter()
            .filter(|(found, _)| found.trim() == text)
            .count(),
        6
    );
    assert!(!figure.html().contains("<b>") && !figure.html().contains("\"x\""));
}

#[test]
fn the_html_and_the_file_hold_the_picture() {
    let figure = square(0.0, 1.0).figure("A frame.", "λ is empty.").unwrap();
    let data = BASE64_STANDARD.encode(figure.svg());
    let image = format!(
        r#"<img alt="A frame." src="data:image/svg+xml;base64,{data}" style="max-width:100%">"#
    );
    assert_eq!(
        figure.html(),
        format!("<figure>{image}<figcaption>λ is empty.</figcaption></figure>")
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("café plot.svg");
    figure.save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), figure.svg());
    assert!(
        figure
            .save(path.with_extension("png"))
            .unwrap_err()
            .to_string()
            .contains(".svg")
    );
}

#[test]
fn large_figures_stay_under_sixty_kilobytes() {
    let noise =
        |rows, columns| Matrix::from_fn(rows, columns, |i, j| ((i * 64 + j) as f64).powi(2).sin());
    let scatter = Plot::new("x", "y")
        .points_by_class(noise(1797, 2), &Labels::new((0..1797).map(|n| n % 10)));
    let images = Images::new(8, 8).row("", noise(60, 64)).titles(0..60);
    for figure in [
        scatter.figure("alt", "caption"),
        images.figure("alt", "caption"),
    ] {
        assert!(figure.unwrap().svg().len() < 60_000);
    }
}
