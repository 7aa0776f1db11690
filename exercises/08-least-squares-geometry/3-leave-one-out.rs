//! # Leave one out without refitting
//!
//! A fitted value flatters the model, because the fit has already seen that target. An honest
//! test leaves point n out, fits the other N − 1 by least squares, and predicts tₙ from that fit.
//! This seems to need N fits. Show that it needs none: you are given the hat matrix of the fit to
//! all the points, and not even Φ.
//!
//! - `hat` is the N × N matrix H, so the fit to all the points is y = Ht. Every entry of its
//!   diagonal is below 1.
//! - `t` holds the N targets.
//!
//! Return the N *predictions*, not their errors: entry n comes from the fit that left out point n.
//! For example, when the model is a constant, each prediction is the mean of the other targets:
//!
//! ```rust
//! let hat = Matrix::repeat(4, 4, 0.25);
//! let t = dvector![0.0, 3.0, 6.0, 15.0];
//! let expected = dvector![8.0, 7.0, 6.0, 3.0];
//! ```
//!
//! ## Hints
//!
//! 1. Call the prediction that you want pₙ. Put point n back, but with the target pₙ in place of
//!    tₙ. It lies exactly on the fit to the others. Does the fit move?
//! 2. It does not. So row n of H, applied to t with tₙ replaced by pₙ, gives pₙ again. That is one
//!    equation in one unknown.
//! 3. The equation is pₙ = yₙ − Hₙₙtₙ + Hₙₙpₙ. Solve it for pₙ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// For each point, what the least-squares fit to all the other points predicts there.
pub fn leave_one_out(hat: &Matrix, t: &Vector) -> Vector {
    let y = hat * t;
    // A point with the target pₙ lies on the fit to the others, so adding it changes nothing:
    // pₙ = yₙ − Hₙₙtₙ + Hₙₙpₙ.
    Vector::from_fn(t.len(), |n, _| {
        let leverage = hat[(n, n)];
        (y[n] - leverage * t[n]) / (1.0 - leverage)
    })
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6);

    fn problem(random: &mut Random, phi: Matrix) -> (Matrix, Vector) {
        let q = phi.qr().q();
        (&q * q.transpose(), random.vector(q.nrows()))
    }

    /// random designs
    pub fn input_random(random: &mut Random, size: usize) -> (Matrix, Vector) {
        let phi = random.design(2 * size + 4, size);
        problem(random, phi)
    }

    /// polynomial fits, where the end points have high leverage
    pub fn input_polynomial(random: &mut Random, size: usize) -> (Matrix, Vector) {
        let phi = random.polynomial(2 * size + 3, size + 1);
        problem(random, phi)
    }

    /// These are the fitted values y = Ht, and each of them has seen its own target.
    pub fn mistake_fitted_values(hat: &Matrix, t: &Vector) -> Vector {
        hat * t
    }

    /// This fits with tₙ set to 0, and a target of 0 still pulls the fit towards itself. Which
    /// target would not pull at all?
    pub fn mistake_target_of_zero(hat: &Matrix, t: &Vector) -> Vector {
        hat * t - hat.diagonal().component_mul(t)
    }

    /// These are the leave-one-out errors tₙ − pₙ. You are one step from the predictions pₙ.
    pub fn mistake_errors(hat: &Matrix, t: &Vector) -> Vector {
        t - leave_one_out(hat, t)
    }

    /// This divides the whole of yₙ by 1 − Hₙₙ, but yₙ still holds Hₙₙtₙ, the share of the target
    /// that was to be left out.
    pub fn mistake_own_target_kept(hat: &Matrix, t: &Vector) -> Vector {
        (hat * t).zip_map(&hat.diagonal(), |y, leverage| y / (1.0 - leverage))
    }

    /// The definition: recover a basis of the span from H, then really fit N times.
    pub fn alternative_refit(hat: &Matrix, t: &Vector) -> Vector {
        let eigen = hat.clone().symmetric_eigen();
        let in_span: Vec<_> = (0..t.len())
            .filter(|&i| eigen.eigenvalues[i] > 0.5)
            .collect();
        let phi = hat * eigen.eigenvectors.select_columns(&in_span);
        Vector::from_fn(t.len(), |n, _| {
            let others = phi.clone().remove_row(n);
            let inverse = (others.transpose() * &others).try_inverse().unwrap();
            (&phi * inverse * others.transpose() * t.clone().remove_row(n))[n]
        })
    }
}
