//! # A noise level for each output
//!
//! K targets share one design matrix, but each is measured by a different instrument, so each has
//! its own noise variance. Find the maximum-likelihood weights, and an *unbiased* estimate of each
//! variance.
//!
//! - `phi` is the N × M design matrix, with N > M and independent columns. Use it as it is: if the
//!   model has a bias, its column is already there.
//! - `t` is the N × K matrix T, with one column for each output.
//!
//! Return the M × K matrix W, and the K variances. For example, with a straight line:
//!
//! ```rust
//! let phi = dmatrix![1.0, 0.0; 1.0, 1.0; 1.0, 2.0];
//! let t = dmatrix![0.0, 1.0; 4.0, 3.0; 2.0, 5.0];
//! let expected = (dmatrix![1.0, 1.0; 1.0, 2.0], dvector![6.0, 0.0]);
//! ```
//!
//! ## Hints
//!
//! 1. Write the log likelihood with a precision βₖ for each output. Does βₖ affect which weights
//!    are best for output k?
//! 2. It does not, so ΦᵀΦW = ΦᵀT still holds. `a.lu().solve(&b)` solves for a matrix `b` too.
//! 3. Each column of T − ΦW has an expected sum of squares of (N − M) / βₖ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights, and an unbiased estimate of each output's noise variance.
pub fn noise_levels(phi: &Matrix, t: &Matrix) -> (Matrix, Vector) {
    // Each βₖ only scales its own output's error, so it cannot move that output's minimum.
    let w = phi
        .tr_mul(phi)
        .lu()
        .solve(&phi.tr_mul(t))
        .expect("the columns are independent");
    let residuals = t - phi * &w;
    // Each of an output's M weights absorbs one observation's worth of its noise.
    let left_over = (phi.nrows() - phi.ncols()) as f64;
    let variances = Vector::from_fn(t.ncols(), |k, _| {
        residuals.column(k).norm_squared() / left_over
    });
    (w, variances)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    /// one output
    pub fn input_one(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        (
            random.polynomial(2 * size + 3, 2 + size / 2),
            random.matrix(2 * size + 3, 1),
        )
    }

    /// several outputs
    pub fn input_several(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        let n = 2 * size + 4;
        let t = random
            .matrix(n, 2 + size / 2)
            .map_with_location(|_, k, t| t * (k + 1) as f64);
        (random.design(n, size + 1), t)
    }

    fn with_divisor(phi: &Matrix, t: &Matrix, divisor: usize) -> (Matrix, Vector) {
        let (w, variances) = noise_levels(phi, t);
        (
            w,
            variances * (phi.nrows() - phi.ncols()) as f64 / divisor as f64,
        )
    }

    /// Dividing by N gives the maximum-likelihood variance, which is too small on average, because
    /// the weights have fitted some of the noise.
    pub fn mistake_maximum_likelihood(phi: &Matrix, t: &Matrix) -> (Matrix, Vector) {
        with_divisor(phi, t, phi.nrows())
    }

    /// N − 1 is right when only a mean has been fitted. Here each output has M weights.
    pub fn mistake_one_weight(phi: &Matrix, t: &Matrix) -> (Matrix, Vector) {
        with_divisor(phi, t, phi.nrows() - 1)
    }

    /// The outputs have been pooled into one variance. Each needs its own, from its own column of
    /// residuals.
    pub fn mistake_pooled(phi: &Matrix, t: &Matrix) -> (Matrix, Vector) {
        let (w, variances) = noise_levels(phi, t);
        (w, Vector::repeat(t.ncols(), variances.mean()))
    }

    /// QR, and Pythagoras for the residuals.
    pub fn alternative_qr(phi: &Matrix, t: &Matrix) -> (Matrix, Vector) {
        let (q, r) = phi.clone().qr().unpack();
        let along = q.tr_mul(t);
        let squares = (t.tr_mul(t) - along.tr_mul(&along)).diagonal();
        (
            r.solve_upper_triangular(&along).unwrap(),
            squares / (phi.nrows() - phi.ncols()) as f64,
        )
    }
}
