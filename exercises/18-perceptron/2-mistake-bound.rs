//! # Promise a number of mistakes
//!
//! Someone claims that the weights `v` separate a data set. If they do, the convergence theorem
//! promises that the perceptron makes at most (R/γ)² updates on it. Work out that promise.
//!
//! R is the greatest length of a row φₙ. γ is the least distance of a row from the hyperplane
//! vᵀφ = 0, measured in the space of φ, so every entry of `v` and φₙ counts alike.
//!
//! - `phi` is the N × M design matrix. It already holds any column of ones.
//! - `t` holds the N targets, each +1 or −1.
//! - `v` has M entries. It is not zero, and can have any length.
//!
//! Return `Some` of the bound, without rounding it, or `None` if any point has tₙvᵀφₙ ≤ 0. For
//! example, here R = 5 and γ = 2:
//!
//! ```rust
//! let phi = dmatrix![3.0, 4.0; 1.0, -2.0];
//! let t = dvector![1.0, -1.0];
//! let v = dvector![0.0, 10.0];
//! let expected = Some(6.25);
//! ```
//!
//! ## Hints
//!
//! 1. Doubling `v` does not move the hyperplane, so it must not change your answer.
//! 2. The signed distance of point n is tₙvᵀφₙ / ‖v‖. The smallest of these is γ, if it is positive.
//! 3. `(phi * v).component_mul(t).min()` is the least margin, and `phi.row(n).norm()` is ‖φₙ‖.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// (R/γ)² for the separator `v`, or `None` if it does not separate the classes.
pub fn mistake_bound(phi: &Matrix, t: &Vector, v: &Vector) -> Option<f64> {
    // Dividing by ‖v‖ turns margins into distances. One wrong point makes the least negative.
    let gamma = (phi * v).component_mul(t).min() / v.norm();
    let radius = phi.row_iter().map(|row| row.norm()).fold(0.0, f64::max);
    (gamma > 0.0).then(|| (radius / gamma).powi(2))
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-8);

    /// weights that separate the classes
    pub fn input_separating(random: &mut Random, size: usize) -> (Matrix, Vector, Vector) {
        loop {
            let phi = random.matrix(2 + 2 * size, 1 + size).insert_column(0, 1.0);
            let v = 3.0 * random.vector(phi.ncols());
            let activations = &phi * &v;
            if activations.amin() > 0.1 {
                return (phi, activations.map(f64::signum), v);
            }
        }
    }

    /// weights that may get one point wrong
    pub fn input_doubtful(random: &mut Random, size: usize) -> (Matrix, Vector, Vector) {
        let (phi, mut t, v) = input_separating(random, size);
        if size % 2 == 1 {
            t[random.index(phi.nrows())] *= -1.0;
        }
        (phi, t, v)
    }

    /// This takes γ to be the least tₙvᵀφₙ, which grows with the length of v. Divide by ‖v‖ to get
    /// a distance.
    pub fn mistake_not_unit(phi: &Matrix, t: &Vector, v: &Vector) -> Option<f64> {
        mistake_bound(phi, t, v).map(|bound| bound / v.norm_squared())
    }

    /// This is R/γ. The proof gives τγ ≤ R√τ, so the bound on τ is its square.
    pub fn mistake_not_squared(phi: &Matrix, t: &Vector, v: &Vector) -> Option<f64> {
        mistake_bound(phi, t, v).map(f64::sqrt)
    }

    /// This uses |vᵀφₙ|, which hides a point on the wrong side. Multiply by tₙ instead: with a
    /// wrong point, v promises nothing.
    pub fn mistake_unsigned(phi: &Matrix, _t: &Vector, v: &Vector) -> Option<f64> {
        mistake_bound(phi, &(phi * v).map(f64::signum), v)
    }

    /// This leaves the first weight out of ‖v‖. The perceptron updates the bias like any other
    /// weight, so the theorem measures distances in the space of φ, with all M entries.
    pub fn mistake_without_bias(phi: &Matrix, t: &Vector, v: &Vector) -> Option<f64> {
        mistake_bound(phi, t, v).map(|bound| bound * (1.0 - v[0] * v[0] / v.norm_squared()))
    }

    /// Scales v until its least margin is 1. The bound is then R²‖v‖².
    pub fn alternative_unit_margin(phi: &Matrix, t: &Vector, v: &Vector) -> Option<f64> {
        let least = (Matrix::from_diagonal(t) * phi * v).min();
        let radius_squared = (phi * phi.transpose()).diagonal().max();
        (least > 0.0).then(|| radius_squared * (v / least).norm_squared())
    }
}
