//! Inputs that differ by rounding give the same picture, to the last printed digit or the next.

use foml::prelude::*;

/// Figures of round, straight and symmetric data, where a choice could go either way.
fn figures(nudge: &dyn Fn(f64) -> f64) -> Result<Vec<Figure>> {
    let x = Vector::from_fn(41, |i, _| nudge(i as f64 / 20.0 - 1.0));
    let frame = || {
        Plot::new("x", "y")
            .x_range(nudge(-1.0), nudge(1.0))
            .y_range(nudge(-1.0), nudge(1.0))
    };
    let origin = [0.0; 3].map(nudge);
    let plots = [
        Plot::new("x", "y")
            .line(&x, x.map(|x| nudge(x * x)))
            .line(&x, x.map(nudge))
            .markers(),
        Plot::new("x", "y")
            .curve(-1.0, 1.0, |x| nudge(x.abs()))
            .area(&x, x.map(|x| nudge(x * x))),
        Plot::new("x", "y")
            .log_y()
            .line(0..3, [1e-8, 1e-4, 1.0].map(|y| y * nudge(1.0))),
        Plot::new("x", "y").points(0..3, [1.0; 3].map(nudge)),
        Plot::new("x", "y").histogram(&x, 10),
        frame().equal_scales().ellipse(
            [0.0; 2].map(nudge),
            &Matrix::identity(2, 2).map(|v| v * nudge(1.0)),
            1.0,
        ),
        frame().regions(pointwise(|x, y| nudge(x - y))),
        frame().filled_contours("f", pointwise(|x, y| nudge(x * y))),
        frame().contours(pointwise(|x, y| nudge(x * x + y * y))),
        Plot::in_3d(["a", "b", "c"], 45.0, 30.0)
            .plane([1.0, 0.0, 0.0].map(nudge), [0.0, 1.0, 0.0].map(nudge), "S")
            .arrow(origin, [1.0, 1.0, 0.0].map(nudge))
            .tag("y")
            .segment([1.0, 1.0, 0.0].map(nudge), [1.0; 3].map(nudge))
            .tag("r"),
    ];
    let sixteenths = Matrix::from_fn(1, 33, |_, j| nudge(j as f64 / 2.0));
    let images = Images::new(3, 11)
        .row("", &sixteenths)
        .row("", &sixteenths)
        .diverging();
    let figures = plots.into_iter().map(|plot| plot.figure("alt", "caption"));
    figures.chain([images.figure("alt", "caption")]).collect()
}

fn tokens(figure: &Figure) -> Vec<&str> {
    figure.svg().split([' ', '"', 'M', 'Z', '(', ')']).collect()
}

#[test]
fn rounding_moves_no_number_by_more_than_its_last_digit() {
    let exact = figures(&|value| value).unwrap();
    for seed in 1..=4 {
        let calls = std::cell::Cell::new(0.0_f64);
        let nudge = |value: f64| {
            calls.set(calls.get() + f64::from(seed));
            value + 2e-15 * calls.get().powi(2).sin() * value.abs().max(1.0)
        };
        for (index, (a, b)) in exact.iter().zip(&figures(&nudge).unwrap()).enumerate() {
            assert_eq!(tokens(a).len(), tokens(b).len(), "figure {index}");
            for (a, b) in tokens(a).into_iter().zip(tokens(b)).filter(|(a, b)| a != b) {
                let gap = a.parse::<f64>().and_then(|a| Ok(a - b.parse::<f64>()?));
                assert!(
                    a.contains('.') && gap.is_ok_and(|gap| gap.abs() < 0.1001),
                    "figure {index}: {a} became {b}"
                );
            }
        }
    }
}
