//! # A Newton step with a prior
//!
//! Take one full Newton–Raphson step from `w` on the penalised error
//!
//! E(w) = cross-entropy + ½λ(w₁² + w₂² + …).
//!
//! The cross-entropy is a sum over the points. The penalty leaves out the bias w₀.
//!
//! - `phi` is the N × M design matrix, whose first column is all ones.
//! - `t` holds the N targets, each 0 or 1.
//! - `w` holds the M weights, with the bias first.
//! - `lambda` is λ > 0.
//!
//! Return the new weights. For example, here ∇E = (0, −1), and the Hessian is diagonal with the
//! entries ½ and 2:
//!
//! ```rust
//! let phi = dmatrix![1.0, -1.0; 1.0, 1.0];
//! let t = dvector![0.0, 1.0];
//! let w = dvector![0.0, 0.0];
//! let lambda = 1.5;
//! let expected = dvector![0.0, 0.5];
//! ```
//!
//! ## Hints
//!
//! 1. The step is w − H⁻¹∇E. The penalty adds a term to *both* ∇E and H.
//! 2. Write the penalty as ½wᵀPw, where P is λI with its first entry set to 0.
//! 3. ∇E = Φᵀ(y − t) + Pw and H = ΦᵀRΦ + P, with R = diag(yₙ(1 − yₙ)). Then
//!    `hessian.lu().solve(&gradient)` gives H⁻¹∇E.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights after one Newton–Raphson step on the penalised cross-entropy.
pub fn newton_step(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
    let (gradient, hessian) = derivatives(phi, t, w);
    // The penalty ½wᵀPw has gradient Pw and Hessian P.
    let p = penalty(w.len(), lambda);
    w - solve(hessian + &p, gradient + &p * w)
}

/// The gradient and Hessian of the cross-entropy alone.
fn derivatives(phi: &Matrix, t: &Vector, w: &Vector) -> (Vector, Matrix) {
    let y = (phi * w).map(|a| 1.0 / (1.0 + (-a).exp()));
    let r = Matrix::from_diagonal(&y.map(|y| y * (1.0 - y)));
    (phi.transpose() * (y - t), phi.transpose() * r * phi)
}

/// λI, but with 0 for the bias.
fn penalty(size: usize, lambda: f64) -> Matrix {
    Matrix::from_fn(size, size, |i, j| lambda * f64::from(i == j && i > 0))
}

fn solve(hessian: Matrix, gradient: Vector) -> Vector {
    let factor = hessian.cholesky().expect("H is positive definite");
    factor.solve(&gradient)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-9);

    /// the first step, from w = 0
    pub fn input_first(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64) {
        let phi = random.design(3 + 2 * size, size).insert_column(0, 1.0);
        let t = Vector::from_fn(phi.nrows(), |n, _| f64::from(n % 3 == 0));
        let lambda = 0.5 * (1 + random.index(6)) as f64;
        (phi, t, Vector::zeros(size + 1), lambda)
    }

    /// a later step
    pub fn input_later(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64) {
        let (phi, t, _, lambda) = input_first(random, size);
        (phi, t, 0.5 * random.vector(size + 1), lambda)
    }

    /// This penalises the bias too. Then the fit would depend on where each input has its zero.
    pub fn mistake_bias_penalised(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
        let (gradient, hessian) = derivatives(phi, t, w);
        let p = Matrix::identity(w.len(), w.len()) * lambda;
        w - solve(hessian + p, gradient + w * lambda)
    }

    /// The penalty is in the Hessian but not in the gradient. Such steps are shorter, but they
    /// still head for the unpenalised optimum.
    pub fn mistake_hessian_only(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
        let (gradient, hessian) = derivatives(phi, t, w);
        w - solve(hessian + penalty(w.len(), lambda), gradient)
    }

    /// The Hessian lacks R. Each point adds curvature in proportion to yₙ(1 − yₙ).
    pub fn mistake_unweighted(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
        let p = penalty(w.len(), lambda);
        w - solve(phi.tr_mul(phi) + &p, derivatives(phi, t, w).0 + &p * w)
    }

    /// This is the change in the weights. Return the new weights, w − H⁻¹∇E.
    pub fn mistake_change_only(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
        newton_step(phi, t, w, lambda) - w
    }

    /// Weighted ridge regression on the working targets.
    pub fn alternative_reweighted(phi: &Matrix, t: &Vector, w: &Vector, lambda: f64) -> Vector {
        let a = phi * w;
        let y = a.map(|a| 0.5 + 0.5 * (0.5 * a).tanh());
        let r = y.map(|y| y - y * y);
        let weighted = phi.transpose() * Matrix::from_diagonal(&r);
        let system = &weighted * phi + penalty(w.len(), lambda);
        system.try_inverse().unwrap() * weighted * (a + (t - y).component_div(&r))
    }
}
