//! Lines, points, histograms and bars.

use std::f64::consts::TAU;

use foml::prelude::*;

use crate::made_up::{clusters, gaussian, noise};

pub fn fit() -> Result<Figure> {
    let (x, grid) = (linspace(0.05, 0.95, 12), linspace(0.0, 1.0, 100));
    let cubic = |x: f64| 20.0 * x * (x - 0.5) * (x - 1.0);
    let t = x.map(|x| (TAU * x).sin()) + noise(12, 1, 1) * 0.2;
    let (mean, spread) = (grid.map(cubic), grid.map(|x| 0.25 + (x - 0.5).powi(2)));
    Plot::new("x", "t")
        .line(&grid, &mean)
        .label("mean, M = 3")
        .band(&grid, &mean - &spread, &mean + &spread)
        .label("±σ(x)")
        .curve(0.0, 1.0, |x| (TAU * x).sin())
        .label("sin 2πx")
        .dashed()
        .points(&x, &t)
        .label("data (xₙ, tₙ)")
        .colour(Colour::Black)
        .rings([[x[4], t[4]]])
        .label("held out")
        .figure(
            "A cubic with a band, near a sine wave.",
            "Lines, a band, points and a ring.",
        )
}

pub fn ensembles() -> Result<Figure> {
    let x = linspace(0.0, 1.0, 100);
    let waves = Matrix::from_fn(100, 5, |n, j| (j as f64 * 3.0 * x[n]).cos());
    let panels = [("10²", 0.3, 0.03), ("1", 0.8, 0.08), ("10⁻⁴", 1.0, 0.2)].map(
        |(lambda, shrink, spread)| {
            let fits = Matrix::from_fn(100, 25, |n, _| shrink * (TAU * x[n]).sin())
                + &waves * noise(5, 25, 2) * spread;
            Plot::new("x", "y")
                .title(format!("λ = {lambda}"))
                .y_range(-1.5, 1.5)
                .ensemble(&x, &fits)
                .label("25 fits")
                .curve(0.0, 1.0, |x| (TAU * x).sin())
                .label("h(x)")
        },
    );
    Figure::panels(
        panels,
        "Three bundles of curves.",
        "Panels share a legend, and clip what is out of range.",
    )
}

pub fn errors() -> Result<Figure> {
    let degree = linspace(0.0, 9.0, 10);
    let train = degree.map(|m| 0.1 + 0.6 * (-m / 2.0).exp() - 0.01 * m);
    let by_degree = Plot::new("degree M", "RMS error")
        .integer_x()
        .line(0..10, &train)
        .label("training")
        .markers()
        .line(0..10, &train + degree.map(|m| 0.05 + 6e-5 * m.powi(4)))
        .label("test")
        .marker(Marker::Square)
        .horizontal(0.2)
        .label("noise")
        .dotted();
    let by_step = Plot::new("step h", "error")
        .log_x()
        .log_y()
        .curve(1e-16, 1.0, |h| h + 1e-16 / h)
        .label("forward")
        .curve(1e-16, 1.0, |h| h * h + 1e-16 / h)
        .label("central")
        .dashed();
    Figure::panels(
        [by_degree, by_step],
        "Two pairs of error curves.",
        "Integer and log axes. Each panel has its own legend.",
    )
}

pub fn distributions() -> Result<Figure> {
    let (x, labels) = clusters(&dmatrix![-1.0, 0.0; 1.0, 0.0]);
    let (below, above) = (linspace(-4.0, 0.3, 80), linspace(0.3, 4.0, 80));
    let panels = [
        Plot::new("x", "density")
            .title("Histogram")
            .density_histogram(noise(2000, 1, 4), 30)
            .curve(-4.0, 4.0, |x| gaussian(x, 0.0)),
        Plot::new("wᵀx", "count")
            .title("By class")
            .histogram_by_class(x.column(0), &labels, 16),
        Plot::new("x", "p(x, Cₖ)")
            .title("Areas")
            .curve(-4.0, 4.0, |x| gaussian(x, -1.0))
            .area(&above, above.map(|x| gaussian(x, -1.0)))
            .curve(-4.0, 4.0, |x| gaussian(x, 1.0))
            .area(&below, below.map(|x| gaussian(x, 1.0)))
            .vertical(0.3)
            .dashed()
            .text([0.3, 0.44], "θ")
            .side(Side::Right),
        Plot::new("x", "φⱼ(x)").title("Columns as lines").lines(
            linspace(-4.0, 4.0, 101),
            &Matrix::from_fn(101, 7, |n, j| gaussian(0.08 * n as f64 - 1.0, j as f64)),
        ),
    ];
    Figure::panels(
        panels,
        "Histograms and bell curves.",
        "Four panels make two rows.",
    )
}

pub fn bars() -> Result<Figure> {
    let names = ["iris", "wine", "digits"];
    let features = [
        "alcohol",
        "malic acid",
        "ash",
        "magnesium",
        "total phenols",
        "hue",
    ];
    let panels = [
        Plot::new("", "count")
            .bars(names, [100, 120, 90])
            .label("training")
            .bars(names, [50, 58, 30])
            .label("test"),
        Plot::new("", "weight")
            .bars(features, noise(6, 1, 5))
            .colour(Colour::Green)
            .horizontal(0.0),
    ];
    Figure::panels(
        panels,
        "Two bar charts of made-up numbers.",
        "Bars in groups, and bars with long names.",
    )
}
