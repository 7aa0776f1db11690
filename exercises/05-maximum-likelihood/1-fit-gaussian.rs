//! # Fit a Gaussian
//!
//! Return the maximum-likelihood mean and covariance of a Gaussian, fitted to the rows of the
//! N × D matrix `x`. There are more rows than columns. For example:
//!
//! ```rust
//! let x = dmatrix![0.0, 1.0; 2.0, 1.0; 4.0, 4.0];
//! let expected = (dvector![2.0, 2.0], dmatrix![8.0, 6.0; 6.0, 6.0] / 3.0);
//! ```
//!
//! ## Hints
//!
//! 1. Find the mean first. The covariance is the average of (xₙ − mean)(xₙ − mean)ᵀ.
//! 2. `x.row_mean()` is the average of the rows. It is a row, so transpose it.
//! 3. Subtract the mean from every row to get a matrix C. The covariance is CᵀC / N.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The maximum-likelihood mean and covariance.
pub fn fit_gaussian(x: &Matrix) -> (Vector, Matrix) {
    let mean = x.row_mean().transpose();
    let centred = x.map_with_location(|_, i, entry| entry - mean[i]);
    // CᵀC adds up the outer products of the rows of C.
    (mean, centred.transpose() * &centred / x.nrows() as f64)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8).or_absolute(1e-12);

    /// one feature
    pub fn input_one(random: &mut Random, size: usize) -> Matrix {
        random.design(size + 3, 1).add_scalar(2.0)
    }

    /// several features
    pub fn input_several(random: &mut Random, size: usize) -> Matrix {
        random.design(2 * size + 3, size + 1).add_scalar(2.0)
    }

    /// This divides by N − 1. The maximum-likelihood estimate divides by N, although that makes
    /// it biased.
    pub fn mistake_unbiased(x: &Matrix) -> (Vector, Matrix) {
        let ((mean, covariance), n) = (fit_gaussian(x), x.nrows() as f64);
        (mean, covariance * n / (n - 1.0))
    }

    /// This measures the spread from the origin. Subtract the mean from each row first.
    pub fn mistake_not_centred(x: &Matrix) -> (Vector, Matrix) {
        (fit_gaussian(x).0, x.transpose() * x / x.nrows() as f64)
    }

    /// This is the sum of the outer products. The covariance is their average.
    pub fn mistake_sum(x: &Matrix) -> (Vector, Matrix) {
        let (mean, covariance) = fit_gaussian(x);
        (mean, covariance * x.nrows() as f64)
    }

    /// The second moment, less the outer product of the mean.
    pub fn alternative_moments(x: &Matrix) -> (Vector, Matrix) {
        let (mean, moment) = mistake_not_centred(x);
        let covariance = moment - &mean * mean.transpose();
        (mean, covariance)
    }
}
