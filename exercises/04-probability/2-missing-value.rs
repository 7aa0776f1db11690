//! # Fill in a missing measurement
//!
//! A vector x of D ≥ 2 measurements is Gaussian, and one of them was lost. Return the mean and the
//! variance of the lost measurement, given all the others.
//!
//! - `mu` is the mean of x, and `sigma` is its positive definite covariance.
//! - `x` holds the measurements. Its entry `missing`, counted from 0, is rubbish: do not use it.
//!
//! For example:
//!
//! ```rust
//! let mu = dvector![60.0, 60.0];
//! let sigma = dmatrix![100.0, 60.0; 60.0, 100.0];
//! let x = dvector![80.0, -999.0];
//! let missing = 1;
//! let expected = (72.0, 64.0);
//! ```
//!
//! ## Hints
//!
//! 1. This is a conditional of a Gaussian. Part a is the one lost entry, and part b is the rest.
//! 2. The form with the precision Λ = Σ⁻¹ is the shorter here, because Λ_aa is a single number.
//!    `sigma.clone().try_inverse().unwrap()` gives Λ.
//! 3. With i for `missing`, the variance is 1 / Λᵢᵢ, and the mean is μᵢ minus the sum over j ≠ i
//!    of Λᵢⱼ (xⱼ − μⱼ) / Λᵢᵢ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The mean and variance of entry `missing`, given the other entries of `x`.
pub fn fill_in(mu: &Vector, sigma: &Matrix, x: &Vector, missing: usize) -> (f64, f64) {
    let precision = sigma.clone().try_inverse().expect("Σ is positive definite");
    let variance = 1.0 / precision[(missing, missing)];
    // With the lost entry zeroed, a whole column of Λ picks out just Λ_ab (x_b − μ_b).
    let mut deviation = x - mu;
    deviation[missing] = 0.0;
    let pull = precision.column(missing).dot(&deviation);
    (mu[missing] - variance * pull, variance)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-9);

    fn problem(random: &mut Random, d: usize) -> (Vector, Matrix, Vector, usize) {
        let root = random.matrix(d, d);
        let sigma = root.transpose() * root + Matrix::identity(d, d);
        let (mut x, missing) = (random.vector(d), random.index(d));
        x[missing] = -999.0;
        (random.vector(d), sigma, x, missing)
    }

    /// two measurements
    pub fn input_pair(random: &mut Random, _size: usize) -> (Vector, Matrix, Vector, usize) {
        problem(random, 2)
    }

    /// several measurements
    pub fn input_several(random: &mut Random, size: usize) -> (Vector, Matrix, Vector, usize) {
        problem(random, size + 2)
    }

    /// The mean is right, but this is the marginal variance. Seeing the other measurements makes
    /// it smaller.
    pub fn mistake_marginal(mu: &Vector, sigma: &Matrix, x: &Vector, missing: usize) -> (f64, f64) {
        (fill_in(mu, sigma, x, missing).0, sigma[(missing, missing)])
    }

    /// The mean moves the wrong way. The correction is added when it is written with Σ, and
    /// subtracted when it is written with Λ.
    pub fn mistake_sign(mu: &Vector, sigma: &Matrix, x: &Vector, missing: usize) -> (f64, f64) {
        fill_in(mu, sigma, &(2.0 * mu - x), missing)
    }

    /// This uses the measurements as they are. What matters is how far each is from its own mean.
    pub fn mistake_raw(mu: &Vector, sigma: &Matrix, x: &Vector, missing: usize) -> (f64, f64) {
        fill_in(mu, sigma, &(x + mu), missing)
    }

    /// The blocks of the covariance.
    pub fn alternative_blocks(
        mu: &Vector,
        sigma: &Matrix,
        x: &Vector,
        missing: usize,
    ) -> (f64, f64) {
        let others = sigma.clone().remove_row(missing);
        let sigma_ba = others.column(missing).into_owned();
        let slopes = others.remove_column(missing).lu().solve(&sigma_ba).unwrap();
        (
            mu[missing] + slopes.dot(&(x - mu).remove_row(missing)),
            sigma[(missing, missing)] - slopes.dot(&sigma_ba),
        )
    }
}
