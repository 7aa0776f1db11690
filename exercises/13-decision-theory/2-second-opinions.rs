//! # Second opinions
//!
//! R laboratories each run a different test on one specimen, and each reports its posterior over
//! the same K classes. Given the class, the results of the tests are independent. But each
//! laboratory trained its model with class priors of its own, and none of those need be the prior
//! that holds for your specimen. Find its posterior given all the tests.
//!
//! - `reports` is R × K, with R ≥ 1. Row r is the posterior from laboratory r.
//! - `trained_with` is R × K. Row r holds the priors behind that report.
//! - `prior` holds the K priors for your specimen.
//!
//! All the probabilities are positive. Return the K posterior probabilities. For example, the
//! first report here only repeats its own prior, and the second favours class 1 by 3 to 1:
//!
//! ```rust
//! let reports = dmatrix![0.2, 0.8; 0.25, 0.75];
//! let trained_with = dmatrix![0.2, 0.8; 0.5, 0.5];
//! let prior = dvector![0.9, 0.1];
//! let expected = dvector![0.75, 0.25];
//! ```
//!
//! ## Hints
//!
//! 1. A report mixes what the test found with what the laboratory believed beforehand. You want
//!    only the first part.
//! 2. A report divided by its prior is p(result | Cₖ), up to a factor that is the same for every k.
//! 3. Multiply those R ratios together, multiply by your own prior once, and normalise.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The posterior given every laboratory's test.
pub fn second_opinions(reports: &Matrix, trained_with: &Matrix, prior: &Vector) -> Vector {
    // Dividing out each laboratory's prior leaves its likelihood, up to a factor free of k.
    let likelihoods = reports.component_div(trained_with);
    // Independent results multiply, and the prior enters once.
    let joint = Vector::from_fn(prior.len(), |k, _| {
        prior[k] * likelihoods.column(k).product()
    });
    &joint / joint.sum()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-8);

    type Input = (Matrix, Matrix, Vector);

    /// Rows of whole percentages, each at least 5, that add up to 1.
    fn distributions(random: &mut Random, rows: usize, classes: usize) -> Matrix {
        let mut percent = Matrix::repeat(rows, classes, 5.0);
        for r in 0..rows {
            let mut left = 100 - 5 * classes;
            for k in 1..classes {
                let share = random.index(left + 1);
                percent[(r, k)] += share as f64;
                left -= share;
            }
            percent[(r, 0)] += left as f64;
        }
        percent / 100.0
    }

    fn laboratories(random: &mut Random, count: usize, classes: usize) -> Input {
        let prior = distributions(random, 1, classes).row(0).transpose();
        (
            distributions(random, count, classes),
            distributions(random, count, classes),
            prior,
        )
    }

    /// one laboratory, with other priors than yours
    pub fn input_one(random: &mut Random, size: usize) -> Input {
        laboratories(random, 1, 2 + size / 2)
    }

    /// several laboratories that share your priors
    pub fn input_shared(random: &mut Random, size: usize) -> Input {
        let (reports, _, prior) = laboratories(random, size + 1, 2 + size / 2);
        let trained_with = reports.map_with_location(|_, k, _| prior[k]);
        (reports, trained_with, prior)
    }

    /// several laboratories, each with its own priors
    pub fn input_mixed(random: &mut Random, size: usize) -> Input {
        laboratories(random, size + 1, 2 + size / 2)
    }

    /// Each report already holds a prior, and this multiplies them all in. Divide each one out.
    pub fn mistake_priors_kept(reports: &Matrix, _trained_with: &Matrix, prior: &Vector) -> Vector {
        second_opinions(reports, &reports.map(|_| 1.0), prior)
    }

    /// Every report was moved to your prior, and then they were multiplied, so your prior counts
    /// R times. It should count once.
    pub fn mistake_prior_repeated(
        reports: &Matrix,
        trained_with: &Matrix,
        prior: &Vector,
    ) -> Vector {
        second_opinions(
            reports,
            trained_with,
            &prior.map(|p| p.powi(reports.nrows() as i32)),
        )
    }

    /// This averages the corrected reports. Independent tests that agree should leave you surer
    /// than any one of them does, so their likelihoods multiply.
    pub fn mistake_average(reports: &Matrix, trained_with: &Matrix, prior: &Vector) -> Vector {
        let alone = |r| {
            second_opinions(
                &reports.select_rows(&[r]),
                &trained_with.select_rows(&[r]),
                prior,
            )
        };
        (0..reports.nrows()).map(alone).sum::<Vector>() / reports.nrows() as f64
    }

    /// The proportions are right, but they do not add up to 1. Divide by their sum.
    pub fn mistake_not_normalised(
        reports: &Matrix,
        trained_with: &Matrix,
        prior: &Vector,
    ) -> Vector {
        let likelihood = reports.component_div(trained_with).row_product();
        prior.component_mul(&likelihood.transpose())
    }

    /// One report at a time: each posterior is the prior for the next.
    pub fn alternative_in_turn(reports: &Matrix, trained_with: &Matrix, prior: &Vector) -> Vector {
        (0..reports.nrows()).fold(prior.clone(), |belief, r| {
            let joint =
                belief.map_with_location(|k, _, p| p * reports[(r, k)] / trained_with[(r, k)]);
            &joint / joint.sum()
        })
    }
}
