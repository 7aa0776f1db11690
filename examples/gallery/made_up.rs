//! Numbers to draw.

use std::f64::consts::TAU;

use foml::prelude::*;

pub fn noise(rows: usize, columns: usize, seed: u64) -> Matrix {
    Random::new(seed).normal_matrix(rows, columns)
}

pub fn gaussian(x: f64, mean: f64) -> f64 {
    (-0.5 * (x - mean).powi(2)).exp() / TAU.sqrt()
}

/// Forty points round each row of `centres`.
pub fn clusters(centres: &Matrix) -> (Matrix, Labels) {
    let n = 40 * centres.nrows();
    let x = Matrix::from_fn(n, 2, |i, j| centres[(i / 40, j)]) + noise(n, 2, 3) * 0.7;
    (x, Labels::new((0..n).map(|i| ["C₁", "C₂", "C₃"][i / 40])))
}
