//! Marks land where their data say.

use foml::prelude::*;

use crate::picture::*;

#[test]
fn a_line_passes_through_its_points() {
    let picture = draw(square(0.0, 10.0).line([1.0, 4.0, 9.0], [2.0, 8.0, 3.0]));
    assert_near(
        &picture.data(BLUE, 0.0, 10.0)[0],
        &[[1.0, 2.0], [4.0, 8.0], [9.0, 3.0]],
        0.01,
    );
}

#[test]
fn every_kind_of_series_draws_the_same_figure() {
    let m = dmatrix![1.0, 2.0, 3.0; 2.0, 0.0, 0.0; 3.0, 0.0, 0.0];
    let (vector, y) = (dvector![1.0, 2.0, 3.0], [5.0, 4.0, 7.0]);
    let plots = [
        Plot::new("x", "y").line(&vector, y),
        Plot::new("x", "y").line(vector.as_slice(), y),
        Plot::new("x", "y").line(vec![1, 2, 3], y),
        Plot::new("x", "y").line(1..=3, y),
        Plot::new("x", "y").line(m.column(0), y),
        Plot::new("x", "y").line(m.row(0), y),
        Plot::new("x", "y").path([(1.0, 5.0), (2.0, 4.0), (3.0, 7.0)]),
    ];
    let figures = plots.map(|plot| plot.figure("alt", "caption").unwrap());
    assert!(figures.iter().all(|figure| *figure == figures[0]));
}

#[test]
fn a_line_that_leaves_the_frame_keeps_its_slope() {
    for far in [50.0, 1e300] {
        let picture = draw(square(0.0, 1.0).line([0.0, far], [0.0, far / 2.0]));
        let [x, y] = picture.data(BLUE, 0.0, 1.0)[0][1];
        assert!(x > 1.0 && x < 1.1 && (y / x - 0.5).abs() < 1e-3, "{x}, {y}");
    }
}

#[test]
fn a_point_out_of_range_is_not_moved_to_the_edge() {
    let picture = draw(square(0.0, 1.0).points([0.25, 7.0], [0.5, 0.5]));
    assert_near(
        &picture.data("Circle", 0.0, 1.0)[0],
        &[[0.25, 0.5]; 2],
        0.001,
    );
}

#[test]
fn a_value_that_cannot_be_shown_leaves_a_gap() {
    for (plot, bad) in [
        (Plot::new("x", "y"), f64::NAN),
        (Plot::new("x", "y").log_y(), 0.0),
    ] {
        assert_eq!(
            draw(plot.line(0..5, [1.0, 2.0, bad, 2.0, 1.0]))
                .pixels(BLUE)
                .len(),
            2
        );
    }
}

#[test]
fn a_log_axis_spaces_powers_evenly() {
    let picture = draw(
        Plot::new("x", "y")
            .log_x()
            .x_range(1e-8, 1.0)
            .y_range(0.0, 1.0)
            .line([1e-6, 1e-2], [0.5, 0.5]),
    );
    assert_near(
        &picture.data(BLUE, 0.0, 1.0)[0],
        &[[0.25, 0.5], [0.75, 0.5]],
        0.001,
    );
}

#[test]
fn a_class_keeps_its_look_between_calls() {
    let picture = draw(
        square(0.0, 4.0)
            .points_by_class([[1.0, 1.0], [2.0, 2.0]], &Labels::new(["a", "b"]))
            .points_by_class([[3.0, 3.0]], &Labels::new(["b"])),
    );
    let triangles = picture.data(&format!("Triangle-{}", &ORANGE[1..]), 0.0, 4.0);
    assert_near(
        &[triangles[0][0], triangles[1][0]],
        &[[2.0, 2.0], [3.0, 3.0]],
        0.01,
    );
    assert_eq!(picture.count("b"), 1);
}

#[test]
fn a_histogram_counts_each_value_once() {
    let values = [0.0, 1.0, 2.0, 2.5, 3.9, 4.0];
    let steps = |a: f64, b: f64| {
        [
            [0.0, 0.0],
            [0.0, a],
            [2.0, a],
            [2.0, b],
            [4.0, b],
            [4.0, 0.0],
        ]
    };
    let counts = draw(
        Plot::new("x", "y")
            .histogram(values, 2)
            .x_range(0.0, 5.0)
            .y_range(0.0, 5.0),
    );
    assert_near(&counts.data(BLUE, 0.0, 5.0)[0], &steps(2.0, 4.0), 0.01);
    let density = draw(square(0.0, 4.0).density_histogram(values, 2));
    assert_near(
        &density.data(BLUE, 0.0, 4.0)[0],
        &steps(1.0 / 6.0, 1.0 / 3.0),
        0.01,
    );
}

#[test]
fn grouped_bars_stand_on_either_side_of_their_name() {
    let picture = draw(
        Plot::new("", "y")
            .bars(["a", "b"], [1.0, 2.0])
            .bars(["b"], [4.0]),
    );
    let (first, second) = (&picture.pixels(BLUE)[1], &picture.pixels(ORANGE)[0]);
    let name = picture.place_of("b")[0];
    assert!(first.iter().all(|[x, _]| *x < name) && second.iter().all(|[x, _]| *x > name));
    let height = |bar: &[Xy]| bar[0][1] - bar[2][1];
    assert!((height(second) / height(first) - 2.0).abs() < 0.01);
}

#[test]
fn an_ellipse_lies_at_its_mahalanobis_distance() {
    let picture = draw(square(-6.0, 6.0).ellipse([1.0, -1.0], &dmatrix![2.0, 1.0; 1.0, 1.0], 2.0));
    let outline = &picture.data(BLUE, -6.0, 6.0)[0];
    assert!(outline.len() > 30);
    for [x, y] in outline {
        // The inverse of the covariance is [1, −1; −1, 2].
        let (a, b) = (x - 1.0, y + 1.0);
        assert!(((a * a - 2.0 * a * b + 2.0 * b * b).sqrt() - 2.0).abs() < 0.01);
    }
}

#[test]
fn a_view_along_the_first_axis_has_the_second_to_the_right_and_the_third_up() {
    let picture = draw(Plot::in_3d(["a", "b", "c"], 0.0, 0.0).path([
        [0.0, 0.0, 0.0],
        [5.0, 2.0, 0.0],
        [-3.0, 2.0, 1.0],
    ]));
    let [origin, across, up] = picture.pixels(BLUE)[0][..] else {
        panic!("expected three points")
    };
    let unit = (across[0] - origin[0]) / 2.0;
    assert!(unit > 10.0);
    assert_near(
        &[across, up],
        &[[across[0], origin[1]], [across[0], origin[1] - unit]],
        0.2,
    );
}

#[test]
fn a_turntable_keeps_its_scale() {
    let lengths = [0.0, 50.0, 200.0].map(|azimuth| {
        let view = Plot::in_3d(["a", "b", "c"], azimuth, 20.0)
            .turntable()
            .path([[3.0, 1.0, 0.0], [3.0, 1.0, 1.0]]);
        let upright = &draw(view).pixels(BLUE)[0];
        upright[0][1] - upright[1][1]
    });
    assert!(
        lengths
            .iter()
            .all(|length| (length - lengths[0]).abs() < 0.2),
        "{lengths:?}"
    );
}

#[test]
fn a_plane_is_painted_over_what_is_behind_it() {
    for (elevation, behind) in [(20.0, false), (-20.0, true)] {
        let view = Plot::in_3d(["a", "b", "c"], 30.0, elevation)
            .plane([1, 0, 0], [0, 1, 0], "S")
            .arrow([0, 0, 0], [0, 0, 1]);
        let paths = draw(view).paths;
        let order = |paint: &str| {
            paths
                .iter()
                .position(|path| path.paint.contains(paint))
                .unwrap()
        };
        assert_eq!(order(INK) < order(BLUE), behind);
    }
}

#[test]
fn an_image_is_read_row_by_row() {
    let figure = Images::new(2, 3)
        .image([0, 1, 1, 1, 0, 0])
        .figure("alt", "caption")
        .unwrap();
    assert!(
        figure
            .svg()
            .contains(r##"<path d="M1 0h2M0 1h1" stroke="#101216"/>"##),
        "{}",
        figure.svg()
    );
}
