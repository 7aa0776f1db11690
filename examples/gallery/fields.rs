//! Contours, coloured maps and decision regions.

use foml::prelude::*;

use crate::made_up::{clusters, gaussian};

pub fn descent() -> Result<Figure> {
    let error = |a: f64, b: f64| 0.5 * (a * a + 9.0 * b * b);
    let path = |eta: f64| {
        Matrix::from_fn(15, 2, |step, j| {
            [-3.6, 1.2][j] * (1.0 - eta * [1.0, 9.0][j]).powi(step as i32)
        })
    };
    Plot::new("w₁", "w₂")
        .x_range(-4.0, 4.0)
        .y_range(-2.0, 2.0)
        .equal_scales()
        .contours(pointwise(error))
        .path(path(0.05))
        .label("η = 0.05")
        .markers()
        .path(path(0.2))
        .label("η = 0.2")
        .markers()
        .point([0.0, 0.0])
        .marker(Marker::Star)
        .thick()
        .tag("w*")
        .side(Side::Right)
        .figure(
            "Two paths down a bowl.",
            "Paths on contours, with equal scales.",
        )
}

pub fn maps() -> Result<Figure> {
    let (x, labels) = clusters(&dmatrix![-1.0, -0.5; 1.0, 0.5]);
    let model = LogisticRegression::new().lambda(3.0).fit(&x, &labels)?;
    let panels = [
        Plot::new("x₁", "x₂")
            .points_by_class(&x, &labels)
            .posterior_map("p(C₂ | x)", |grid| model.posteriors(grid))
            .boundary(|grid| model.predict(grid))
            .colour(Colour::Black)
            .thin(),
        Plot::new("w₀", "w₁")
            .x_range(-3.0, 3.0)
            .y_range(-3.0, 3.0)
            .filled_contours(
                "density",
                pointwise(|a, b| gaussian(a, 0.0) * gaussian(b, 0.7 * a)),
            ),
    ];
    Figure::panels(
        panels,
        "Two coloured maps.",
        "A posterior map and filled contours.",
    )
}

pub fn regions() -> Result<Figure> {
    let centres = dmatrix![-1.5, -0.8; 1.6, -0.6; 0.0, 1.6];
    let (x, labels) = clusters(&centres);
    let scores = |grid: &Matrix, precision: [f64; 3]| {
        Matrix::from_fn(grid.nrows(), 3, |n, k| {
            precision[k].ln() - precision[k] * (grid.row(n) - centres.row(k)).norm_squared() / 2.0
        })
    };
    let panels = [
        ("Shared covariance", [2.0; 3]),
        ("Separate covariances", [0.8, 4.0, 2.0]),
    ]
    .map(|(title, precision)| {
        Plot::new("x₁", "x₂")
            .title(title)
            .equal_scales()
            .points_by_class(&x, &labels)
            .regions(|grid| scores(grid, precision))
    });
    Figure::panels(
        panels,
        "Three classes and their regions.",
        "Decision regions from scores.",
    )
}

pub fn ambiguous() -> Result<Figure> {
    let one_versus_rest = |a: f64, b: f64| match (b > 0.8 * a + 0.5, b > 0.5 - 0.8 * a) {
        (true, true) => None,
        (true, false) => Some(0),
        (false, true) => Some(1),
        (false, false) => Some(2),
    };
    Plot::new("x₁", "x₂")
        .classes(["C₁", "C₂", "C₃"])
        .x_range(-3.0, 3.0)
        .y_range(-2.0, 2.0)
        .regions(pointwise(one_versus_rest))
        .text([0.0, 1.5], "?")
        .side(Side::Centre)
        .thick()
        .figure(
            "Two crossing lines make four regions.",
            "Regions from hard labels, one of them ambiguous.",
        )
}
