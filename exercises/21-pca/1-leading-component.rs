//! # The direction of greatest variance
//!
//! Find the first principal component of a set of points: the unit vector u₁ along which their
//! projections vary most, and that variance λ₁.
//!
//! - `x` is an N × D matrix with one row per point, and N > D. It has not been centred. One
//!   direction has clearly more variance than any perpendicular to it.
//! - Variances divide by N, not N − 1.
//!
//! Return u₁, of length D, and λ₁. Either sign of u₁ is right. For example, two of these points
//! lie 5 from the mean (1, 1) along (0.6, 0.8), and two project onto the mean, so λ₁ = 50 / 4:
//!
//! ```rust
//! let x = dmatrix![4.0, 5.0; -2.0, -3.0; 1.8, 0.4; 0.2, 1.6];
//! let expected = (dvector![0.6, 0.8], 12.5);
//! ```
//!
//! ## Hints
//!
//! 1. The variance along a unit vector u is uᵀSu, where S is the covariance matrix. Which u makes
//!    that largest?
//! 2. `x.row_mean()` is the mean point, as a row. Subtract it from every row to get C, and then
//!    S = CᵀC / N.
//! 3. `s.symmetric_eigen()` has `eigenvalues`, in no particular order, and `eigenvectors`, one in
//!    each column. `.imax()` finds the largest entry, and `.column(i).into_owned()` copies a column.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The first principal direction of the rows of `x`, and the variance along it.
pub fn leading_component(x: &Matrix) -> (Vector, f64) {
    let mean = x.row_mean();
    let centred = x.map_with_location(|_, d, entry| entry - mean[d]);
    let s = centred.transpose() * &centred / x.nrows() as f64;
    // Among unit vectors, uᵀSu is greatest at the eigenvector with the largest eigenvalue.
    // nalgebra does not sort them.
    let eigen = s.symmetric_eigen();
    let (largest, variance) = eigen.eigenvalues.argmax();
    (eigen.eigenvectors.column(largest).into_owned(), variance)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    // Loose enough for power iteration.
    pub const RULE: Rule = Rule::relative(1e-5).up_to_sign();

    /// points in the plane
    pub fn input_plane(random: &mut Random, size: usize) -> Matrix {
        let variances = random.spectrum(2);
        random.cloud(size + 4, 2, &variances)
    }

    /// more dimensions
    pub fn input_space(random: &mut Random, size: usize) -> Matrix {
        loop {
            let variances = random.spectrum(size + 2);
            let x = random.cloud(4 * size + 2, size + 2, &variances);
            // Once, make sure that nalgebra does not happen to list the largest eigenvalue first.
            if size > 1 || mistake_unsorted(&x).1 < 0.9 * variances[0] {
                return x;
            }
        }
    }

    fn centre(x: &Matrix) -> Matrix {
        x - Vector::repeat(x.nrows(), 1.0) * x.row_mean()
    }

    fn covariance(x: &Matrix) -> Matrix {
        centre(x).transpose() * centre(x) / x.nrows() as f64
    }

    /// The points were not centred, so this direction leans towards their mean. Variance is
    /// measured from the mean, not from the origin.
    pub fn mistake_not_centred(x: &Matrix) -> (Vector, f64) {
        let eigen = (x.transpose() * x / x.nrows() as f64).symmetric_eigen();
        let (largest, value) = eigen.eigenvalues.argmax();
        (eigen.eigenvectors.column(largest).into(), value)
    }

    /// The direction is right, but the variance divides by N − 1. Here it divides by N.
    pub fn mistake_n_minus_one(x: &Matrix) -> (Vector, f64) {
        let (direction, total) = mistake_not_divided(x);
        (direction, total / (x.nrows() - 1) as f64)
    }

    /// The direction is right, but this is the sum of the squared projections. The variance is
    /// their mean.
    pub fn mistake_not_divided(x: &Matrix) -> (Vector, f64) {
        let (direction, variance) = leading_component(x);
        (direction, variance * x.nrows() as f64)
    }

    /// This takes the first eigenvalue that nalgebra lists, but `symmetric_eigen` does not sort
    /// them. Look for the largest.
    pub fn mistake_unsorted(x: &Matrix) -> (Vector, f64) {
        let eigen = covariance(x).symmetric_eigen();
        (eigen.eigenvectors.column(0).into(), eigen.eigenvalues[0])
    }

    /// The variance is right, but this is a row of `eigenvectors`. Each eigenvector is a column.
    pub fn mistake_row(x: &Matrix) -> (Vector, f64) {
        let eigen = covariance(x).symmetric_eigen();
        let (largest, variance) = eigen.eigenvalues.argmax();
        (eigen.eigenvectors.row(largest).transpose(), variance)
    }

    /// Power iteration.
    pub fn alternative_power_iteration(x: &Matrix) -> (Vector, f64) {
        let s = covariance(x);
        let start = Vector::from_fn(x.ncols(), |d, _| (d as f64).cos());
        let u = (0..100).fold(start, |u, _| (&s * u).normalize());
        let variance = u.dot(&(s * &u));
        (u, variance)
    }

    /// The SVD of the centred points.
    pub fn alternative_svd(x: &Matrix) -> (Vector, f64) {
        let svd = centre(x).svd(false, true);
        let variance = svd.singular_values[0].powi(2) / x.nrows() as f64;
        (svd.v_t.unwrap().row(0).transpose(), variance)
    }
}
