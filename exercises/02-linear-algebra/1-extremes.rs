//! # The extremes of a quadratic form
//!
//! Find the least and the greatest value of vᵀAv over all vectors v of length 1.
//!
//! - `a` is a D × D matrix with D ≥ 2. It need *not* be symmetric.
//!
//! Return the pair (least, greatest). For a symmetric matrix `m`, nalgebra's
//! `m.symmetric_eigenvalues()` gives the eigenvalues, in no particular order.
//! For example, here vᵀAv = v₁² + 4v₁v₂ + v₂², which is the lesson's saddle:
//!
//! ```rust
//! let a = dmatrix![1.0, 4.0; 0.0, 1.0];
//! let expected = (-1.0, 3.0);
//! ```
//!
//! ## Hints
//!
//! 1. The lesson bounds a quadratic form by two eigenvalues, but only for a symmetric matrix.
//! 2. Which symmetric matrix has the same quadratic form as A?
//! 3. Take the eigenvalues of ½(A + Aᵀ). A vector has the methods `min` and `max`.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The least and greatest values of vᵀAv over unit vectors v.
pub fn extremes(a: &Matrix) -> (f64, f64) {
    // The form sees Aᵢⱼ and Aⱼᵢ only through their sum.
    let symmetric = (a + a.transpose()) / 2.0;
    let eigenvalues = symmetric.symmetric_eigenvalues();
    (eigenvalues.min(), eigenvalues.max())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    /// symmetric matrices
    pub fn input_symmetric(random: &mut Random, size: usize) -> Matrix {
        let a = input_general(random, size);
        &a + a.transpose()
    }

    /// matrices that are not symmetric
    pub fn input_general(random: &mut Random, size: usize) -> Matrix {
        random.matrix(size + 1, size + 1)
    }

    /// `symmetric_eigenvalues` takes your word that the matrix is symmetric, and reads only its
    /// lower triangle. The quadratic form depends on both triangles.
    pub fn mistake_not_symmetrised(a: &Matrix) -> (f64, f64) {
        let eigenvalues = a.symmetric_eigenvalues();
        (eigenvalues.min(), eigenvalues.max())
    }

    /// These are twice too large: A + Aᵀ counts every term of the form twice.
    pub fn mistake_no_half(a: &Matrix) -> (f64, f64) {
        extremes(&(a * 2.0))
    }

    /// The diagonal holds the form's values along the axes only. Other directions can go further.
    pub fn mistake_diagonal(a: &Matrix) -> (f64, f64) {
        (a.diagonal().min(), a.diagonal().max())
    }

    /// The form itself, at each eigenvector.
    pub fn alternative_at_the_eigenvectors(a: &Matrix) -> (f64, f64) {
        let u = (a + a.transpose()).symmetric_eigen().eigenvectors;
        let values = (u.transpose() * a * u).diagonal();
        (values.min(), values.max())
    }
}
