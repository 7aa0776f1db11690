//! # A determinant too small to hold
//!
//! Return `Some` of ln |A|, the natural logarithm of the determinant, if A is positive definite,
//! and `None` if it is not.
//!
//! - `a` is a symmetric D × D matrix. None of its eigenvalues is close to zero beside the others.
//! - Its entries may be so small or so large that |A| itself does not fit in an `f64`.
//!
//! You may use nalgebra's factorisations, or write your own. For example, this determinant is 16:
//!
//! ```rust
//! let a = dmatrix![4.0, 2.0; 2.0, 5.0];
//! let expected = Some(16.0_f64.ln());
//! ```
//!
//! ## Hints
//!
//! 1. One factorisation from the lesson both tests the matrix and gives its determinant.
//! 2. The logarithm of a product is a sum of logarithms, and the sum stays in range.
//! 3. `a.clone().cholesky()` is `None` unless A is positive definite. Otherwise its `l()` is L,
//!    and ln |A| = 2 Σᵢ ln Lᵢᵢ.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// ln |A|, or `None` if A is not positive definite.
pub fn log_volume(a: &Matrix) -> Option<f64> {
    // The factor exists exactly when A is positive definite; `?` passes a `None` on.
    let l = a.clone().cholesky()?.l();
    // |A| = |L|², and |L| is the product of the diagonal. Take logarithms before combining.
    Some(2.0 * l.diagonal().map(f64::ln).sum())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    /// A symmetric matrix with this many negative eigenvalues.
    fn symmetric(random: &mut Random, d: usize, negative: usize) -> Matrix {
        let u = random.orthonormal(d, d);
        let mut lambda = Matrix::zeros(d, d);
        for i in 0..d {
            lambda[(i, i)] = random.uniform(1.0, 4.0) * if i < negative { -0.2 } else { 1.0 };
        }
        let a = &u * lambda * u.transpose();
        (&a + a.transpose()) / 2.0
    }

    /// positive definite matrices
    pub fn input_definite(random: &mut Random, size: usize) -> Matrix {
        symmetric(random, size + 1, 0)
    }

    /// some matrices that are not positive definite
    pub fn input_mixed(random: &mut Random, size: usize) -> Matrix {
        symmetric(random, size + 2, [0, 2, 0, 1, 2][size % 5])
    }

    /// very small and very large entries
    pub fn input_extreme(random: &mut Random, size: usize) -> Matrix {
        symmetric(random, size + 4, 0) * [1e80, 1e-80][size % 2]
    }

    /// The determinant overflows or underflows before its logarithm is taken. Add up logarithms
    /// instead of multiplying first.
    pub fn mistake_product_first(a: &Matrix) -> Option<f64> {
        Some(a.clone().cholesky()?.determinant().ln())
    }

    /// This is ln |L|, half of the answer: A = LLᵀ has two such factors.
    pub fn mistake_one_factor(a: &Matrix) -> Option<f64> {
        Some(log_volume(a)? / 2.0)
    }

    /// A positive determinant does not make a matrix positive definite: two negative eigenvalues
    /// have a positive product.
    pub fn mistake_sign_of_determinant(a: &Matrix) -> Option<f64> {
        let eigenvalues = a.symmetric_eigenvalues();
        let is_positive = eigenvalues.map(f64::signum).product() > 0.0;
        is_positive.then(|| eigenvalues.abs().map(f64::ln).sum())
    }

    /// The sum of the eigenvalues' logarithms.
    pub fn alternative_eigenvalues(a: &Matrix) -> Option<f64> {
        let eigenvalues = a.symmetric_eigenvalues();
        (eigenvalues.min() > 0.0).then(|| eigenvalues.map(f64::ln).sum())
    }
}
