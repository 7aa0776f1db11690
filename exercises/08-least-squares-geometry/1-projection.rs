//! # Project onto the span
//!
//! Least squares replaces the targets t by the nearest point y in the span of the columns of Φ.
//! Find that point.
//!
//! - `phi` is the N × M design matrix Φ, with one row per observation. N > M, and the columns are
//!   linearly independent. Use them as they are: do not add a column of ones.
//! - `t` holds the N targets.
//!
//! Return y, a vector of length N. For example, the best line through (0, 6), (1, 0) and (2, 0)
//! is 5 − 3x, so:
//!
//! ```rust
//! let phi = dmatrix![1.0, 0.0; 1.0, 1.0; 1.0, 2.0];
//! let t = dvector![6.0, 0.0, 0.0];
//! let expected = dvector![5.0, 2.0, -1.0];
//! ```
//!
//! ## Hints
//!
//! 1. Every point of the span is Φw for some w. At the nearest one, the residual t − Φw is
//!    perpendicular to every column of Φ. Write that as one equation.
//! 2. Either solve ΦᵀΦw = Φᵀt and return Φw, or take an orthonormal basis Q of the span and
//!    return QQᵀt.
//! 3. `phi.clone().qr().q()` is such a Q. Multiply references, as in `&q * t`, so that a matrix
//!    is not moved while you still need it.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The orthogonal projection of `t` onto the span of the columns of `phi`.
pub fn projection(phi: &Matrix, t: &Vector) -> Vector {
    // Φ = QR, and the columns of Q are an orthonormal basis of the same span.
    let q = phi.clone().qr().q();
    // Qᵀt holds the coordinates of y in that basis.
    &q * (q.transpose() * t)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// small random designs
    pub fn input_small(random: &mut Random, size: usize) -> (Matrix, Vector) {
        (random.design(size + 3, size + 1), random.vector(size + 3))
    }

    /// polynomial designs, whose columns are far from perpendicular
    pub fn input_polynomial(random: &mut Random, size: usize) -> (Matrix, Vector) {
        (
            random.polynomial(5 * size, size + 1),
            random.vector(5 * size),
        )
    }

    /// This is w, the M weights. The projection is the point y = Φw, which has N entries.
    pub fn mistake_weights(phi: &Matrix, t: &Vector) -> Vector {
        (phi.transpose() * phi).try_inverse().unwrap() * phi.transpose() * t
    }

    /// This is the residual t − y, the part of t that lies outside the span. Return y itself.
    pub fn mistake_residual(phi: &Matrix, t: &Vector) -> Vector {
        t - projection(phi, t)
    }

    /// ΦΦᵀt is the projection only when the columns of Φ are orthonormal, and these are not.
    pub fn mistake_orthonormal(phi: &Matrix, t: &Vector) -> Vector {
        phi * phi.transpose() * t
    }

    /// This adds up the projections onto each column alone. That counts twice whatever two
    /// columns share, so it is right only when they are perpendicular.
    pub fn mistake_column_by_column(phi: &Matrix, t: &Vector) -> Vector {
        phi.column_iter()
            .map(|column| column * column.dot(t) / column.norm_squared())
            .sum()
    }

    /// The normal equations, with an explicit inverse.
    pub fn alternative_normal_equations(phi: &Matrix, t: &Vector) -> Vector {
        phi * mistake_weights(phi, t)
    }

    /// The SVD, which many students reach for first.
    pub fn alternative_svd(phi: &Matrix, t: &Vector) -> Vector {
        phi * phi.clone().svd(true, true).solve(t, 1e-12).unwrap()
    }
}
