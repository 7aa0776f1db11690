//! Mistakes get a message, and no number breaks a figure.

use foml::prelude::*;

use crate::picture::*;

#[test]
fn a_mistake_is_named() {
    let plot = || Plot::new("x", "y");
    let mistakes = [
        (
            plot().line([1, 2, 3], [1, 2]),
            "`line`, there must be one y for each x: expected 3, found 2",
        ),
        (plot().line(Matrix::zeros(2, 2), 0..4), "2×2 matrix"),
        (plot().line(0..usize::MAX, [1]), "up to 5000000 values"),
        (
            plot().line([1], [f64::NAN]).label("fit"),
            "no y value of \"fit\" is finite",
        ),
        (plot().log_y().points([1], [-1]), "above zero"),
        (plot().log_x().x_range(0.0, 1.0), "cannot start at 0.0"),
        (plot().x_range(2.0, 1.0), "from 2.0 to 1.0"),
        (plot().y_range(1.0, 1.0), "from low to high"),
        (plot().dashed(), "no mark to change yet"),
        (plot().scatter(Matrix::zeros(5, 3)), "expected 2, found 3"),
        (
            plot().points_by_class([[0, 0]], &Labels::new(["a", "b"])),
            "one label for each point",
        ),
        (plot().histogram([1], 0), "number of bins"),
        (plot().bars(["a", "a"], [1, 2]), "named twice"),
        (
            plot().lines([1], &dmatrix![1.0]).labels(0..),
            "one label for each series",
        ),
        (
            plot().ellipse([0, 0], &dmatrix![1.0, 2.0; 2.0, 1.0], 1.0),
            "no negative eigenvalue",
        ),
        (plot().plane([1, 0, 0], [0, 1, 0], "S"), "Plot::in_3d"),
        (
            square(0.0, 1.0).x_range(0.0, 1e6).equal_scales(),
            "too unlike",
        ),
        (
            square(0.0, 1.0).contours(|_| vec![1.0]),
            "answer for each row",
        ),
        (
            Plot::in_3d(["a", "b", "c"], 0.0, 0.0).point([1, 2]),
            "three coordinates",
        ),
    ];
    for (plot, expected) in mistakes {
        let message = message(plot);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_mistake_in_a_figure_is_named() {
    let fine = || square(0.0, 1.0);
    let mistakes = [
        (fine().figure(" ", "caption"), "alt text"),
        (
            Figure::panels([fine(), fine().dotted()], "alt", "caption"),
            "panel 2: ",
        ),
        (Figure::panels([], "alt", "caption"), "from 1 to 64 plots"),
        (
            Figure::grid(0, [fine()], "alt", "caption"),
            "1 to 4 columns",
        ),
        (
            Images::new(8, 8)
                .row("", Matrix::zeros(2, 63))
                .figure("alt", "caption"),
            "expected 64, found 63",
        ),
        (
            Images::new(1, 1).image([f64::NAN]).figure("alt", "caption"),
            "found NaN",
        ),
        (Images::new(1, 1).figure("alt", "caption"), "no images"),
    ];
    for (figure, expected) in mistakes {
        let message = figure.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn empty_data_give_empty_axes() {
    let none: [f64; 0] = [];
    let plot = Plot::new("x", "y")
        .line(none, none)
        .points(none, none)
        .band(none, none, none)
        .histogram(none, 5);
    assert!(draw(plot.rings(Matrix::zeros(0, 2))).paths.is_empty());
}

#[test]
fn constant_and_huge_data_fall_inside_the_frame() {
    for values in [
        [0.0, 0.0],
        [3.0, 3.0],
        [1e300, 1e300],
        [-1e300, 1e300],
        [1e-300, 2e-300],
        [1e9, 1e9 + 0.01],
    ] {
        let points = &draw(Plot::new("x", "y").points(values, values)).data("Circle", 0.0, 1.0)[0];
        assert!(
            points.len() == 3
                && points
                    .as_flattened()
                    .iter()
                    .all(|f| (0.01..0.99).contains(f)),
            "{values:?}"
        );
    }
}

#[test]
fn extreme_numbers_give_a_sound_picture_or_an_error() {
    let extremes = [
        0.0,
        -1.0,
        1.0 + f64::EPSILON,
        5e-324,
        1e300,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut drawn = 0;
    for (a, b) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
        let plot = || Plot::new("x", "y");
        let all_marks = |plot: Plot| {
            let plot = plot
                .line([a, b, 1.0], [b, a, 1.0])
                .markers()
                .band([a, b], [a, a], [b, b]);
            plot.arrow([a, b], [b, a])
                .tag("t")
                .right_angle([a, a], [b, a], [a, b])
                .vertical(a)
        };
        let space =
            Plot::in_3d(["a", "b", "c"], a, b)
                .turntable()
                .plane([a, b, 1.0], [b, 0.0, a], "S");
        let mut plots = vec![
            all_marks(plot()),
            all_marks(square(0.0, 1.0)),
            plot().x_range(a, b).integer_x().curve(a, b, f64::exp),
            plot()
                .log_x()
                .log_y()
                .points([a, b], [b, a])
                .area([a, b], [b, a]),
            plot().density_histogram([a, b], 3),
            plot().bars(["a", "b"], [a, b]),
            plot().ellipse([a, b], &dmatrix![a, 0.0; 0.0, b], b),
            space.arrow([0.0; 3], [a, b, a]).tag("t"),
        ];
        if a == 1e300 {
            plots.push(
                square(0.0, 1.0)
                    .filled_contours("f", pointwise(|x, _| if x < 0.5 { b } else { -b })),
            );
            plots.push(square(0.0, 1.0).filled_contours_at("f", [-a, b, 2.0], pointwise(|x, _| x)));
        }
        let figures = plots.into_iter().map(|plot| plot.figure("alt", "caption"));
        let images = Images::new(1, 2)
            .image([a, b])
            .image([b, a])
            .diverging()
            .figure("alt", "caption");
        for figure in figures.chain([images]).flatten() {
            assert!(
                !figure.svg().contains("NaN") && !figure.svg().contains("inf"),
                "{a}, {b}: {}",
                figure.svg()
            );
            assert!(Picture::read(&figure).height < 1000.0);
            drawn += 1;
        }
    }
    assert!(drawn > 300, "only {drawn} were drawn");
}
