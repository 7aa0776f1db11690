//! # Weigh several clues
//!
//! An object belongs to one of K classes. You observe it several times, and each observation has
//! one of M outcomes. The observations are independent *given the class*. Return the posterior
//! probability of each class.
//!
//! - `prior` holds the K prior probabilities, which are all positive.
//! - `likelihood` is M × K. Entry (i, k) is p(outcome i | class k), and is positive.
//! - `seen` lists the outcomes observed, from 0 to M − 1. It has from 1 to 10 entries.
//!
//! For example, a test that is positive (outcome 1) twice:
//!
//! ```rust
//! let prior = dvector![0.99, 0.01];
//! let likelihood = dmatrix![0.95, 0.1; 0.05, 0.9];
//! let seen = vec![1, 1];
//! let expected = dvector![11.0, 36.0] / 47.0;
//! ```
//!
//! ## Hints
//!
//! 1. The posterior is proportional to the likelihood times the prior.
//! 2. Independent observations have likelihoods that multiply. The prior comes in only once.
//! 3. Start from a copy of the prior. For each outcome i in `seen`, multiply entry k by
//!    `likelihood[(i, k)]`. At the end, divide by the sum.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// p(class | all the outcomes seen).
pub fn posterior(prior: &Vector, likelihood: &Matrix, seen: &[usize]) -> Vector {
    // The product rule gives the joint probability of each class and these outcomes.
    let joint = Vector::from_fn(prior.len(), |k, _| {
        prior[k] * seen.iter().map(|&i| likelihood[(i, k)]).product::<f64>()
    });
    // By the sum rule, its total is the probability of the outcomes.
    &joint / joint.sum()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8);

    fn normalised(weights: Vector) -> Vector {
        &weights / weights.sum()
    }

    fn problem(random: &mut Random, size: usize, clues: usize) -> (Vector, Matrix, Vec<usize>) {
        let (classes, outcomes) = (2 + size / 2, 2 + size);
        let mut shares = |n| normalised(Vector::from_fn(n, |_, _| random.uniform(0.2, 1.0)));
        let prior = shares(classes);
        let columns: Vec<Vector> = (0..classes).map(|_| shares(outcomes)).collect();
        let seen = (0..clues).map(|_| random.index(outcomes)).collect();
        (prior, Matrix::from_columns(&columns), seen)
    }

    /// one observation
    pub fn input_one(random: &mut Random, size: usize) -> (Vector, Matrix, Vec<usize>) {
        problem(random, size, 1)
    }

    /// several observations
    pub fn input_several(random: &mut Random, size: usize) -> (Vector, Matrix, Vec<usize>) {
        problem(random, size, 2 * size)
    }

    /// The prior had no effect. A class that explains the data well may still be too rare to be
    /// the likely one.
    pub fn mistake_no_prior(prior: &Vector, likelihood: &Matrix, seen: &[usize]) -> Vector {
        posterior(&Vector::repeat(prior.len(), 1.0), likelihood, seen)
    }

    /// This is the joint probability of class and outcomes. Divide by its sum to condition on the
    /// outcomes.
    pub fn mistake_joint(prior: &Vector, likelihood: &Matrix, seen: &[usize]) -> Vector {
        prior.component_mul(&likelihood.select_rows(seen).row_product().transpose())
    }

    /// Multiplying one posterior for each observation counts the prior again every time. Multiply
    /// the likelihoods, and use the prior once.
    pub fn mistake_prior_each_time(prior: &Vector, likelihood: &Matrix, seen: &[usize]) -> Vector {
        posterior(&prior.map(|p| p.powi(seen.len() as i32)), likelihood, seen)
    }

    /// Each posterior serves as the next prior.
    pub fn alternative_in_turn(prior: &Vector, likelihood: &Matrix, seen: &[usize]) -> Vector {
        seen.iter().fold(prior.clone(), |belief, &i| {
            normalised(belief.component_mul(&likelihood.row(i).transpose()))
        })
    }
}
