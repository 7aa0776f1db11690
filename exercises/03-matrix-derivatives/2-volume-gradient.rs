//! # The gradient of a volume
//!
//! Data with the covariance S are mapped to M scores by the columns of W. The scores have the
//! covariance WᵀSW, and f(W) = ln |WᵀSW| says how much room they fill. Return ∂f/∂W.
//!
//! - `s` is the D × D matrix S, symmetric and positive definite.
//! - `w` is the D × M matrix W, with M ≤ D and independent columns.
//!
//! The answer is D × M, and its entry (i, j) is ∂f/∂Wᵢⱼ. For example, here f = ln(w₁² + 3w₂²):
//!
//! ```rust
//! let s = dmatrix![1.0, 0.0; 0.0, 3.0];
//! let w = dmatrix![1.0; 1.0];
//! let expected = dmatrix![0.5; 1.5];
//! ```
//!
//! ## Hints
//!
//! 1. Write C = WᵀSW. How does C change when W is nudged by Δ?
//! 2. C changes by ΔᵀSW + WᵀSΔ, and ln |C| changes by the trace of C⁻¹ times that.
//! 3. The two traces are equal, and add up to 2 Tr(C⁻¹WᵀSΔ). Transpose what stands before Δ.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The derivative of ln |WᵀSW| with respect to W.
pub fn volume_gradient(s: &Matrix, w: &Matrix) -> Matrix {
    let c = (w.transpose() * s * w).cholesky();
    // A nudge Δ changes f by Tr(GᵀΔ), where Gᵀ = 2C⁻¹WᵀS.
    let g_transposed = 2.0 * c.expect("positive definite").solve(&(w.transpose() * s));
    g_transposed.transpose()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-5);

    fn problem(random: &mut Random, d: usize, m: usize) -> (Matrix, Matrix) {
        let b = random.matrix(d, d);
        (
            b.transpose() * b + Matrix::identity(d, d),
            random.design(d, m),
        )
    }

    /// a single score
    pub fn input_one(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        problem(random, size + 1, 1)
    }

    /// several scores
    pub fn input_several(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        problem(random, size + 2, 2 + size / 2)
    }

    /// This is half of the gradient. W appears twice in WᵀSW, and a nudge moves both.
    pub fn mistake_one_side(s: &Matrix, w: &Matrix) -> Matrix {
        volume_gradient(s, w) / 2.0
    }

    /// This is the gradient of the determinant itself. The logarithm divides it by |WᵀSW|.
    pub fn mistake_no_logarithm(s: &Matrix, w: &Matrix) -> Matrix {
        volume_gradient(s, w) * (w.transpose() * s * w).determinant()
    }

    /// This is the gradient of the trace of WᵀSW. The log-determinant brings in an inverse.
    pub fn mistake_trace(s: &Matrix, w: &Matrix) -> Matrix {
        2.0 * s * w
    }

    /// The formula as it is written, 2SW(WᵀSW)⁻¹.
    pub fn alternative_inverse(s: &Matrix, w: &Matrix) -> Matrix {
        2.0 * s * w * (w.transpose() * s * w).try_inverse().unwrap()
    }
}
