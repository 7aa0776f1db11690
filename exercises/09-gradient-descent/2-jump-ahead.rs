//! # Billions of steps at once
//!
//! Where is batch gradient descent on E(w) = ½‖t − Φw‖² after τ steps of w ← w − η∇E? There may be
//! billions of them, far too many to take, and the descent need not have converged.
//!
//! - `phi` is the N × M design matrix, with independent columns, and `t` holds the N targets.
//! - `start` holds the M weights at step 0.
//! - `eta` is the step size η. It is below the limit at which the descent diverges.
//! - `steps` is τ, which may be too large for an `i32`.
//!
//! Return the weights after τ steps, to five significant digits or better. For example, here each
//! step halves the distance to the minimum at 8:
//!
//! ```rust
//! let phi = dmatrix![1.0; 1.0];
//! let t = dvector![7.0, 9.0];
//! let start = dvector![0.0];
//! let eta = 0.25;
//! let steps = 3;
//! let expected = dvector![7.0];
//! ```
//!
//! ## Hints
//!
//! 1. Follow the displacement from the least-squares weights, and not the weights themselves.
//! 2. Along an eigenvector of ΦᵀΦ, each step multiplies the displacement by 1 − ηλᵢ.
//! 3. `h.symmetric_eigen()` has the fields `eigenvalues` and `eigenvectors` (U, in columns). Take
//!    the displacement to Uᵀ(w − w_ML), scale each entry using `powf(steps as f64)`, and go back.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights after `steps` steps of batch gradient descent.
pub fn jump_ahead(phi: &Matrix, t: &Vector, start: &Vector, eta: f64, steps: u64) -> Vector {
    let best = least_squares(phi, t);
    let eigen = phi.tr_mul(phi).symmetric_eigen();
    // Along each eigenvector, the displacement is multiplied by the same factor at every step.
    let factors = eigen
        .eigenvalues
        .map(|lambda| (1.0 - eta * lambda).powf(steps as f64));
    let displacement = eigen.eigenvectors.tr_mul(&(start - &best));
    best + eigen.eigenvectors * displacement.component_mul(&factors)
}

fn least_squares(phi: &Matrix, t: &Vector) -> Vector {
    phi.tr_mul(phi)
        .lu()
        .solve(&phi.tr_mul(t))
        .expect("the columns are independent")
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-4);

    /// `reach` is η times the largest eigenvalue.
    fn inputs(
        random: &mut Random,
        size: usize,
        reach: f64,
        steps: u64,
    ) -> (Matrix, Vector, Vector, f64, u64) {
        let phi = random.design(2 * size + 3, 2 + size / 2);
        let eta = reach / phi.tr_mul(&phi).symmetric_eigenvalues().max();
        (
            phi,
            random.vector(2 * size + 3),
            random.vector(2 + size / 2),
            eta,
            steps,
        )
    }

    /// a few long steps, which overshoot
    pub fn input_few(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64, u64) {
        inputs(random, size, 1.9, size as u64 + 1)
    }

    /// billions of tiny steps
    pub fn input_billions(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64, u64) {
        inputs(random, size, 2e-10, (size as u64 + 4) * 1_000_000_000)
    }

    /// These are the least-squares weights, where the descent is heading. It has not arrived yet.
    pub fn mistake_converged(
        phi: &Matrix,
        t: &Vector,
        _start: &Vector,
        _eta: f64,
        _steps: u64,
    ) -> Vector {
        least_squares(phi, t)
    }

    /// The factors were applied to the weights. They shrink the displacement from the minimum, so
    /// subtract the least-squares weights first and add them back afterwards.
    pub fn mistake_shrinks_to_zero(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        steps: u64,
    ) -> Vector {
        jump_ahead(phi, &(t * 0.0), start, eta, steps)
    }

    /// This descent starts from zero, and not from `start`.
    pub fn mistake_from_zero(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        steps: u64,
    ) -> Vector {
        jump_ahead(phi, t, &(start * 0.0), eta, steps)
    }

    /// The power of I − ηH, by repeated squaring.
    pub fn alternative_squaring(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        steps: u64,
    ) -> Vector {
        let best = least_squares(phi, t);
        let mut power = Matrix::identity(best.len(), best.len()) - eta * phi.tr_mul(phi);
        let mut displacement = start - &best;
        for bit in 0..=steps.ilog2() {
            if (steps >> bit) & 1 == 1 {
                displacement = &power * displacement;
            }
            power = &power * &power;
        }
        best + displacement
    }
}
