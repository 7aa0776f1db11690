//! # Combine noisy sensors
//!
//! Your prior for a hidden vector x of D numbers is Gaussian. Each of M sensors reads one linear
//! function of it, yₘ = aₘᵀx + noise. The noises are Gaussian with mean zero, and independent of x
//! and of each other. Return the mean and covariance of the posterior p(x | y).
//!
//! - `mu` is the prior's mean, and `sigma` is its positive definite *covariance*.
//! - `a` is M × D, with aₘᵀ in row m. There may be fewer sensors than unknowns.
//! - `noise` holds each sensor's *variance*, which is positive.
//! - `y` holds the M readings.
//!
//! For example, with one sensor that reads the sum of two unknowns:
//!
//! ```rust
//! let mu = dvector![1.0, 1.0];
//! let sigma = dmatrix![1.0, 0.0; 0.0, 1.0];
//! let a = dmatrix![1.0, 1.0];
//! let noise = dvector![2.0];
//! let y = dvector![6.0];
//! let expected = (dvector![2.0, 2.0], dmatrix![0.75, -0.25; -0.25, 0.75]);
//! ```
//!
//! ## Hints
//!
//! 1. This is a linear-Gaussian model. The lesson's formula uses precisions, and you have variances.
//! 2. The noise's precision L is diagonal, with the entries 1 / `noise[m]`. The prior's is Λ = Σ⁻¹.
//! 3. The posterior's covariance is (Λ + AᵀLA)⁻¹, and its mean is that times Λμ + AᵀLy.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The posterior's mean and covariance.
pub fn fuse(
    mu: &Vector,
    sigma: &Matrix,
    a: &Matrix,
    noise: &Vector,
    y: &Vector,
) -> (Vector, Matrix) {
    let lambda = invert(sigma.clone());
    let at_l = a.transpose() * Matrix::from_diagonal(&noise.map(f64::recip));
    // Precisions add, and so do the linear terms of the two exponents.
    let covariance = invert(&lambda + &at_l * a);
    (&covariance * (lambda * mu + at_l * y), covariance)
}

fn invert(matrix: Matrix) -> Matrix {
    matrix.try_inverse().expect("it is positive definite")
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-10);

    fn problem(
        random: &mut Random,
        d: usize,
        m: usize,
    ) -> (Vector, Matrix, Matrix, Vector, Vector) {
        let root = random.matrix(d, d);
        let sigma = root.transpose() * root + Matrix::identity(d, d);
        let noise = Vector::from_fn(m, |_, _| 0.3 + random.index(6) as f64 / 2.0);
        (
            random.vector(d),
            sigma,
            random.matrix(m, d),
            noise,
            random.vector(m),
        )
    }

    /// more sensors than unknowns
    pub fn input_many(
        random: &mut Random,
        size: usize,
    ) -> (Vector, Matrix, Matrix, Vector, Vector) {
        problem(random, size, size + 2)
    }

    /// fewer sensors than unknowns
    pub fn input_few(random: &mut Random, size: usize) -> (Vector, Matrix, Matrix, Vector, Vector) {
        problem(random, size + 1, size)
    }

    /// This uses the sensors' variances as precisions, so it trusts the noisiest sensor most.
    pub fn mistake_noise(
        mu: &Vector,
        sigma: &Matrix,
        a: &Matrix,
        noise: &Vector,
        y: &Vector,
    ) -> (Vector, Matrix) {
        fuse(mu, sigma, a, &noise.map(f64::recip), y)
    }

    /// This uses the prior's covariance where its precision belongs. Invert it first.
    pub fn mistake_prior(
        mu: &Vector,
        sigma: &Matrix,
        a: &Matrix,
        noise: &Vector,
        y: &Vector,
    ) -> (Vector, Matrix) {
        fuse(mu, &invert(sigma.clone()), a, noise, y)
    }

    /// The covariance is right, but the mean is pulled towards zero and not towards the prior's
    /// mean. The term Λμ is missing.
    pub fn mistake_zero_mean(
        mu: &Vector,
        sigma: &Matrix,
        a: &Matrix,
        noise: &Vector,
        y: &Vector,
    ) -> (Vector, Matrix) {
        fuse(&(mu * 0.0), sigma, a, noise, y)
    }

    /// One sensor at a time, which needs no inverse.
    pub fn alternative_in_turn(
        mu: &Vector,
        sigma: &Matrix,
        a: &Matrix,
        noise: &Vector,
        y: &Vector,
    ) -> (Vector, Matrix) {
        let (mut mean, mut covariance) = (mu.clone(), sigma.clone());
        for (m, row) in a.row_iter().enumerate() {
            let sensor = row.transpose();
            let shared = &covariance * &sensor;
            let gain = &shared / (sensor.dot(&shared) + noise[m]);
            mean += &gain * (y[m] - sensor.dot(&mean));
            covariance -= gain * shared.transpose();
        }
        (mean, covariance)
    }
}
