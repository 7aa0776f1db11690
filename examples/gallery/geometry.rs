//! Arrows and shapes, flat and in space.

use foml::prelude::*;

use crate::made_up::noise;

pub fn principal_axes() -> Result<Figure> {
    let root = dmatrix![1.6, 0.8; -0.3, 0.6];
    let (x, origin) = (noise(150, 2, 6) * &root, [0.0, 0.0]);
    let covariance = root.transpose() * &root;
    let cloud = Plot::new("x₁", "x₂")
        .scatter(&x)
        .faint()
        .ellipse(origin, &covariance, 2.0)
        .filled()
        .label("2σ")
        .arrow(origin, root.row(0) * 2.0)
        .tag("u₁")
        .arrow(origin, root.row(1) * 2.0)
        .tag("u₂")
        .right_angle(origin, root.row(0), root.row(1));
    let lasso = Plot::new("w₁", "w₂")
        .equal_scales()
        .polygon([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])
        .label("‖w‖₁ ≤ 1")
        .colour(Colour::Green)
        .ellipse([0.5, 2.0], &Matrix::identity(2, 2), 1.25f64.sqrt())
        .colour(Colour::Red)
        .point([0.0, 1.0])
        .tag("w*")
        .side(Side::Left);
    Figure::panels(
        [cloud, lasso],
        "An ellipse with its axes, and a diamond.",
        "Ellipses, arrows, polygons and text.",
    )
}

fn projection_from(azimuth: f64) -> Plot {
    let (origin, t) = (Vector::zeros(3), dvector![0.4, 2.4, 2.8]);
    let phi = [dvector![2.0, 0.6, 0.0], dvector![-1.0, 1.6, 0.5]];
    let normal = phi[0].cross(&phi[1]).normalize();
    let y = &t - &normal * normal.dot(&t);
    Plot::in_3d(["t₁", "t₂", "t₃"], azimuth, 22.0)
        .plane(&phi[0], &phi[1], "S")
        .arrow(&origin, &phi[0])
        .tag("φ₁")
        .colour(Colour::Green)
        .arrow(&origin, &phi[1])
        .tag("φ₂")
        .colour(Colour::Green)
        .arrow(&origin, &t)
        .tag("t")
        .arrow(&origin, &y)
        .tag("y = Φw")
        .colour(Colour::Blue)
        .segment(&y, &t)
        .tag("t − y")
        .colour(Colour::Red)
        .dashed()
        .right_angle(&y, &origin, &t)
}

pub fn projection() -> Result<Figure> {
    projection_from(25.0).figure(
        "A vector above a plane, and its shadow.",
        "The projection y of t on to the span S.",
    )
}

pub fn turntable() -> Result<Figure> {
    let views = [0.0, 70.0, 160.0, 290.0].map(|azimuth| {
        projection_from(azimuth)
            .turntable()
            .title(format!("{azimuth}°"))
    });
    Figure::panels(
        views,
        "One scene from four sides.",
        "A turntable keeps its scale as it turns.",
    )
}
