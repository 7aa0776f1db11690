//! # Smooth some counts
//!
//! You have counted how often each of K outcomes occurred, and your prior on their probabilities
//! is Dir(α). Return two vectors: the MAP estimate of the probabilities, and then the predictive
//! distribution of the next outcome.
//!
//! - `counts` holds the K counts, some of which may be zero.
//! - `alpha` holds the K parameters of the prior, each above 1.
//!
//! For example:
//!
//! ```rust
//! let counts = vec![3, 1, 0];
//! let alpha = dvector![2.0, 2.0, 2.0];
//! let expected = (dvector![4.0, 2.0, 1.0] / 7.0, dvector![0.5, 0.3, 0.2]);
//! ```
//!
//! ## Hints
//!
//! 1. The posterior is a Dirichlet distribution too. What are its parameters?
//! 2. The MAP estimate is the posterior's peak, and the predictive distribution is its mean.
//! 3. They are proportional to Nₖ + αₖ − 1 and to Nₖ + αₖ. Divide each vector by its own sum.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The MAP estimate and the predictive distribution.
pub fn smooth(counts: &[usize], alpha: &Vector) -> (Vector, Vector) {
    let posterior = alpha.map_with_location(|k, _, imagined| imagined + counts[k] as f64);
    // The density's exponents are one less than its parameters, and they decide its peak.
    let exponents = posterior.add_scalar(-1.0);
    (&exponents / exponents.sum(), &posterior / posterior.sum())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-9);

    /// the same α for every outcome
    pub fn input_even(random: &mut Random, size: usize) -> (Vec<usize>, Vector) {
        let (counts, alpha) = input_uneven(random, size);
        (counts, Vector::repeat(alpha.len(), alpha[0]))
    }

    /// a different α for each outcome
    pub fn input_uneven(random: &mut Random, size: usize) -> (Vec<usize>, Vector) {
        let mut counts = vec![1 + random.index(9), 0];
        counts.extend((1..size).map(|_| random.index(9)));
        let alpha = Vector::from_fn(size + 1, |_, _| 1.5 + random.index(8) as f64 / 2.0);
        (counts, alpha)
    }

    /// Both answers are the posterior's mean. Its peak uses the exponents, Nₖ + αₖ − 1.
    pub fn mistake_mean_twice(counts: &[usize], alpha: &Vector) -> (Vector, Vector) {
        let mean = smooth(counts, alpha).1;
        (mean.clone(), mean)
    }

    /// This predicts with the MAP estimate. The predictive distribution averages over the whole
    /// posterior, so it is the mean and not the peak.
    pub fn mistake_peak_twice(counts: &[usize], alpha: &Vector) -> (Vector, Vector) {
        let peak = smooth(counts, alpha).0;
        (peak.clone(), peak)
    }

    /// These do not add up to one. The imagined counts belong in the denominator too.
    pub fn mistake_real_total(counts: &[usize], alpha: &Vector) -> (Vector, Vector) {
        let n = counts.iter().sum::<usize>() as f64;
        let posterior = alpha.map_with_location(|k, _, imagined| imagined + counts[k] as f64);
        (posterior.add_scalar(-1.0) / n, posterior / n)
    }

    /// A weighted average of the observed shares and the prior's own answer.
    pub fn alternative_blend(counts: &[usize], alpha: &Vector) -> (Vector, Vector) {
        let seen = Vector::from_fn(counts.len(), |k, _| counts[k] as f64);
        let blend = |imagined: &Vector| {
            let trust = seen.sum() / (seen.sum() + imagined.sum());
            trust * &seen / seen.sum() + (1.0 - trust) * imagined / imagined.sum()
        };
        (blend(&alpha.add_scalar(-1.0)), blend(alpha))
    }
}
