//! # A quadratic form of the misses
//!
//! Return the gradient, with respect to w, of E(w) = rᵀAr, where r = Φw − t. There is no factor ½.
//!
//! - `phi` is the N × M matrix Φ, `t` has N entries, and `w` has M.
//! - `a` is the N × N matrix A. It need *not* be symmetric.
//!
//! For example, here r = (1, 2), and E = r₁² + r₁r₂ + r₂² = 7w²:
//!
//! ```rust
//! let phi = dmatrix![1.0; 2.0];
//! let t = dvector![0.0, 0.0];
//! let a = dmatrix![1.0, 1.0; 0.0, 1.0];
//! let w = dvector![1.0];
//! let expected = dvector![14.0];
//! ```
//!
//! ## Hints
//!
//! 1. Find the gradient with respect to r first.
//! 2. Gradients travel backwards through the transposed Jacobian. What is the Jacobian of r?
//! 3. The answer is Φᵀ(A + Aᵀ)r.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The gradient of (Φw − t)ᵀA(Φw − t) at w.
pub fn gradient(phi: &Matrix, t: &Vector, a: &Matrix, w: &Vector) -> Vector {
    let r = phi * w - t;
    // The gradient with respect to r, carried back through r's Jacobian, which is Φ.
    phi.transpose() * ((a + a.transpose()) * r)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-7);

    /// a symmetric A
    pub fn input_symmetric(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        let (phi, t, a, w) = input_general(random, size);
        (phi, t, &a + a.transpose(), w)
    }

    /// an A that is not symmetric
    pub fn input_general(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        let n = size + 2;
        let (phi, a) = (random.design(n, size), random.matrix(n, n));
        (phi, random.vector(n), a, random.vector(size))
    }

    /// The gradient of rᵀAr is 2Ar only when A is symmetric. The nudge appears on both sides of A.
    pub fn mistake_twice_a(phi: &Matrix, t: &Vector, a: &Matrix, w: &Vector) -> Vector {
        2.0 * phi.transpose() * a * (phi * w - t)
    }

    /// This is the gradient of ½rᵀAr. Here E has no factor ½.
    pub fn mistake_half(phi: &Matrix, t: &Vector, a: &Matrix, w: &Vector) -> Vector {
        gradient(phi, t, a, w) / 2.0
    }

    /// This points downhill. If you write the misses as t − Φw, their Jacobian is −Φ.
    pub fn mistake_sign(phi: &Matrix, t: &Vector, a: &Matrix, w: &Vector) -> Vector {
        -gradient(phi, t, a, w)
    }

    /// Central differences, which are exact for a quadratic.
    pub fn alternative_differences(phi: &Matrix, t: &Vector, a: &Matrix, w: &Vector) -> Vector {
        let form = |r: Vector| r.dot(&(a * &r));
        let r = phi * w - t;
        w.map_with_location(|j, _, _| (form(&r + phi.column(j)) - form(&r - phi.column(j))) / 2.0)
    }
}
