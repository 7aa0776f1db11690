//! # Where to measure next
//!
//! You can afford one more noisy measurement, at one of C candidate inputs. What you care about is
//! the value of the function, y = wᵀφ(x), at G other inputs: the goals. For each candidate, find
//! how uncertain you would be about the goals after measuring there. You can tell in advance,
//! because the posterior's covariance does not depend on the target that you will see.
//!
//! - `s` is the M × M covariance S of the weights now. It is positive definite.
//! - `candidates` is C × M, and `goals` is G × M. Each row is the φ(x)ᵀ of one input.
//! - `beta` is the precision β of the noise on a measurement.
//!
//! Return, for each candidate, the posterior variance of y, averaged over the goals. This is the
//! variance of the function, with no noise added. Every candidate starts from the same S.
//!
//! For example, here the first candidate is the more uncertain, but it says nothing about the goal:
//!
//! ```rust
//! let s = dmatrix![4.0, 0.0; 0.0, 1.0];
//! let candidates = dmatrix![1.0, 0.0; 0.0, 1.0];
//! let goals = dmatrix![0.0, 2.0];
//! let beta = 3.0;
//! let expected = dvector![4.0, 1.0];
//! ```
//!
//! ## Hints
//!
//! 1. What does one more row φᵀ add to the precision of the weights?
//! 2. If the weights have covariance S′, a goal with the row gᵀ has variance gᵀS′g.
//! 3. S′ = (S⁻¹ + βφφᵀ)⁻¹. Or avoid the inverses: y at the goal and the new target are jointly
//!    Gaussian, so seeing the target lowers the goal's variance by (gᵀSφ)² / (1/β + φᵀSφ).

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The mean variance that would remain at the goals, after a measurement at each candidate.
pub fn remaining_variance(s: &Matrix, candidates: &Matrix, goals: &Matrix, beta: f64) -> Vector {
    let before = (goals * s * goals.transpose()).diagonal().mean();
    Vector::from_fn(candidates.nrows(), |c, _| {
        let phi = candidates.row(c).transpose();
        // Conditioning one Gaussian variable on another lowers its variance by their squared
        // covariance over the other's variance. The other is the new target, noise and all.
        let covariances = goals * s * &phi;
        let target_variance = 1.0 / beta + phi.dot(&(s * &phi));
        before - covariances.map(|k| k * k).mean() / target_variance
    })
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6);

    type Input = (Matrix, Matrix, Matrix, f64);

    /// one goal, and independent weights
    pub fn input_one_goal(random: &mut Random, size: usize) -> Input {
        let m = size + 1;
        let s = Matrix::from_diagonal(&random.vector(m).map(|v| 0.5 + v.abs()));
        (s, random.matrix(size + 1, m), random.matrix(1, m), 4.0)
    }

    /// many goals, and the posterior of a polynomial
    pub fn input_polynomial(random: &mut Random, size: usize) -> Input {
        let (m, beta) = (2 + size / 2, (2 + random.index(7)) as f64);
        let seen = random.polynomial(size + 1, m);
        let s = invert(&(Matrix::identity(m, m) + beta * seen.transpose() * seen));
        (
            s,
            random.polynomial(size + 2, m),
            random.polynomial(2 * size, m),
            beta,
        )
    }

    fn invert(a: &Matrix) -> Matrix {
        a.clone().try_inverse().unwrap()
    }

    fn after(s: &Matrix, rows: Matrix, goals: &Matrix, beta: f64) -> f64 {
        let updated = invert(&(invert(s) + beta * rows.transpose() * rows));
        (goals * updated * goals.transpose()).diagonal().mean()
    }

    /// These are the variances of new *targets* at the goals. The question is about the function,
    /// so leave out the 1/β.
    pub fn mistake_with_noise(
        s: &Matrix,
        candidates: &Matrix,
        goals: &Matrix,
        beta: f64,
    ) -> Vector {
        remaining_variance(s, candidates, goals, beta).add_scalar(1.0 / beta)
    }

    /// This treats the measurement as exact. It is noisy, so its variance is 1/β + φᵀSφ, and it
    /// teaches you less.
    pub fn mistake_exact(s: &Matrix, candidates: &Matrix, goals: &Matrix, _beta: f64) -> Vector {
        remaining_variance(s, candidates, goals, f64::INFINITY)
    }

    /// Each candidate was measured on top of those before it. They are alternatives, so start again
    /// from S for each.
    pub fn mistake_cumulative(
        s: &Matrix,
        candidates: &Matrix,
        goals: &Matrix,
        beta: f64,
    ) -> Vector {
        Vector::from_fn(candidates.nrows(), |c, _| {
            after(s, candidates.rows(0, c + 1).into_owned(), goals, beta)
        })
    }

    /// The new row adds βφφᵀ to the precision. The factor β is missing, as if the noise had a
    /// variance of 1.
    pub fn mistake_no_beta(s: &Matrix, candidates: &Matrix, goals: &Matrix, _beta: f64) -> Vector {
        remaining_variance(s, candidates, goals, 1.0)
    }

    /// Adds βφφᵀ to the precision, and inverts it.
    pub fn alternative_precision(
        s: &Matrix,
        candidates: &Matrix,
        goals: &Matrix,
        beta: f64,
    ) -> Vector {
        Vector::from_fn(candidates.nrows(), |c, _| {
            after(s, candidates.rows(c, 1).into_owned(), goals, beta)
        })
    }
}
