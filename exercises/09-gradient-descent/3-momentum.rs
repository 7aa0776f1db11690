//! # Momentum, and its speed limit
//!
//! *Momentum* adds a fraction μ of the last move to each gradient step, so that speed builds up
//! along a valley while the zigzags across it cancel:
//!
//! w(τ + 1) = w(τ) − η∇E(w(τ)) + μ (w(τ) − w(τ − 1)), where E(w) = ½‖t − Φw‖².
//!
//! Work out the *limit* for this method: the step size below which it converges from every start,
//! and above which it does not. Then run it with η equal to half of that limit, from rest at the
//! origin: w(0) = w(−1) = 0.
//!
//! - `phi` is the N × M design matrix, with independent columns, and `t` holds the N targets.
//! - `mu` is μ, with 0 ≤ μ < 1.
//! - `steps` is the number of steps to take, at most 20.
//!
//! Return the limit, and the weights after those steps. For example, here η is 0.75, and the weight
//! goes from 0 to 3 and then to 3 − 1.5 + 1.5:
//!
//! ```rust
//! let phi = dmatrix![1.0; 1.0];
//! let t = dvector![1.0, 3.0];
//! let mu = 0.5;
//! let steps = 2;
//! let expected = (1.5, dvector![3.0]);
//! ```
//!
//! ## Hints
//!
//! 1. As in the lesson, follow the displacement c along one eigenvector of ΦᵀΦ. Its gradient is λc.
//! 2. That gives c(τ + 1) = (1 + μ − ηλ) c(τ) − μ c(τ − 1). Without momentum, the limit was where
//!    c changed sign at every step and kept its size. The same is true here.
//! 3. Put c(τ) = (−1)^τ into the recurrence and solve for η. The largest eigenvalue, from
//!    `symmetric_eigenvalues().max()`, is the first to reach its limit.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The largest stable step size, and the weights after `steps` steps of half that size.
pub fn momentum(phi: &Matrix, t: &Vector, mu: f64, steps: usize) -> (f64, Vector) {
    // c(τ) = r^τ solves the recurrence if r² − (1 + μ − ηλ) r + μ = 0. The roots multiply to μ < 1,
    // so a complex pair is always inside the unit circle. A real root leaves it through r = −1,
    // when ηλ = 2(1 + μ).
    let limit = 2.0 * (1.0 + mu) / steepest(phi);
    (limit, run(phi, t, limit / 2.0, mu, steps))
}

fn steepest(phi: &Matrix) -> f64 {
    phi.tr_mul(phi).symmetric_eigenvalues().max()
}

fn run(phi: &Matrix, t: &Vector, eta: f64, mu: f64, steps: usize) -> Vector {
    let mut w = Vector::zeros(phi.ncols());
    let mut last_move = w.clone();
    for _ in 0..steps {
        last_move = mu * last_move - eta * phi.tr_mul(&(phi * &w - t));
        w += &last_move;
    }
    w
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    /// one weight
    pub fn input_one(random: &mut Random, size: usize) -> (Matrix, Vector, f64, usize) {
        let mu = (2 + random.index(8)) as f64 / 10.0;
        (
            random.design(size + 2, 1),
            random.vector(size + 2),
            mu,
            size + 2,
        )
    }

    /// a narrow valley
    pub fn input_valley(random: &mut Random, size: usize) -> (Matrix, Vector, f64, usize) {
        let (n, mu) = (2 * size + 4, (5 + random.index(5)) as f64 / 10.0);
        (
            random.polynomial(n, size + 2),
            random.vector(n),
            mu,
            4 * size,
        )
    }

    /// 2/λ_max is the limit without momentum. A move that has just overshot is partly cancelled by
    /// the one before it, so momentum allows longer steps.
    pub fn mistake_old_limit(phi: &Matrix, t: &Vector, mu: f64, steps: usize) -> (f64, Vector) {
        let limit = 2.0 / steepest(phi);
        (limit, run(phi, t, limit / 2.0, mu, steps))
    }

    /// Momentum multiplies the speed by 1/(1 − μ) when the gradient keeps its direction. At the limit
    /// the gradient changes sign at every step, so work with that case.
    pub fn mistake_steady_speed(phi: &Matrix, t: &Vector, mu: f64, steps: usize) -> (f64, Vector) {
        let limit = 2.0 * (1.0 - mu) / steepest(phi);
        (limit, run(phi, t, limit / 2.0, mu, steps))
    }

    /// The limit is right, but the steps have no momentum. Check that you keep the previous weights
    /// before you overwrite them.
    pub fn mistake_no_memory(phi: &Matrix, t: &Vector, mu: f64, steps: usize) -> (f64, Vector) {
        let limit = momentum(phi, t, mu, 0).0;
        (limit, run(phi, t, limit / 2.0, 0.0, steps))
    }

    /// The limit by bisection on the size of the recurrence's roots, and the update as stated.
    pub fn alternative_bisection(phi: &Matrix, t: &Vector, mu: f64, steps: usize) -> (f64, Vector) {
        let lambda = steepest(phi);
        let (mut low, mut high) = (0.0, 8.0 / lambda);
        for _ in 0..60 {
            let eta = (low + high) / 2.0;
            let sum = 1.0 + mu - eta * lambda;
            if sum.abs() + (sum * sum - 4.0 * mu).max(0.0).sqrt() < 2.0 {
                low = eta
            } else {
                high = eta
            }
        }
        let (mut before, mut w) = (Vector::zeros(phi.ncols()), Vector::zeros(phi.ncols()));
        for _ in 0..steps {
            let next = &w - low / 2.0 * phi.tr_mul(&(phi * &w - t)) + mu * (&w - before);
            (before, w) = (w, next);
        }
        (low, w)
    }
}
