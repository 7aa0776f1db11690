//! # Some are still running
//!
//! The lifetime of a disk has the density p(x | λ) = λ exp(−λx). You watch N independent disks.
//! Some fail, and the others are still running when you stop watching them. Return the
//! maximum-likelihood rate λ, and the log likelihood (a natural logarithm) at that rate.
//!
//! - `times` holds how long each disk was watched, which is positive.
//! - `failed[n]` is true if disk n failed at `times[n]`, and false if it was still running then.
//!   At least one disk failed.
//!
//! A failure contributes its density to the likelihood. A survivor contributes the *probability*
//! of what you saw. For example:
//!
//! ```rust
//! let times = dvector![0.25, 0.75, 1.0];
//! let failed = vec![true, true, false];
//! let expected = (1.0, -2.0);
//! ```
//!
//! ## Hints
//!
//! 1. All that you know of a survivor is that its lifetime exceeds its time t. Integrate the
//!    density from t to infinity.
//! 2. That probability is exp(−λt). So every disk adds −λt to the log likelihood, and only the
//!    failures add ln λ.
//! 3. With m failures and a total time T, the log likelihood is m ln λ − λT. Differentiate it.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The maximum-likelihood failure rate, and its log likelihood.
pub fn fit_rate(times: &Vector, failed: &[bool]) -> (f64, f64) {
    let failures = failed.iter().filter(|&&has_failed| has_failed).count() as f64;
    // The log likelihood is m ln λ − λT, whose derivative m / λ − T vanishes at m / T.
    let rate = failures / times.sum();
    (rate, failures * rate.ln() - rate * times.sum())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    /// every survivor is watched until the same day
    pub fn input_one_deadline(random: &mut Random, size: usize) -> (Vector, Vec<bool>) {
        let (times, failed) = input_any_times(random, size);
        let until = |n: usize, _| if failed[n] { times[n] } else { 10.0 };
        (Vector::from_fn(failed.len(), until), failed)
    }

    /// survivors are watched for different times
    pub fn input_any_times(random: &mut Random, size: usize) -> (Vector, Vec<bool>) {
        let mut failed = vec![true, false];
        failed.extend((0..2 * size).map(|_| random.index(2) == 0));
        let times = Vector::from_fn(failed.len(), |_, _| (1 + random.index(19)) as f64 / 2.0);
        (times, failed)
    }

    /// This counts the survivors as failing when you stopped watching, so the rate is too high.
    pub fn mistake_all_failed(times: &Vector, failed: &[bool]) -> (f64, f64) {
        fit_rate(times, &vec![true; failed.len()])
    }

    /// This leaves out the survivors. The time that they ran without failing is evidence too.
    pub fn mistake_dropped(times: &Vector, failed: &[bool]) -> (f64, f64) {
        let kept = times.map_with_location(|n, _, time| time * f64::from(failed[n]));
        fit_rate(&kept, failed)
    }

    /// The rate is right, but the log likelihood uses the density for the survivors. They have
    /// the probability exp(−λt), with no factor λ.
    pub fn mistake_density(times: &Vector, failed: &[bool]) -> (f64, f64) {
        let rate = fit_rate(times, failed).0;
        (rate, times.map(|time| rate.ln() - rate * time).sum())
    }

    /// Gives each survivor the remaining life 1 / λ that it can expect, refits, and repeats.
    pub fn alternative_iterated(times: &Vector, failed: &[bool]) -> (f64, f64) {
        let n = failed.len() as f64;
        let survivors = failed.iter().filter(|&&has_failed| !has_failed).count() as f64;
        let rate = (0..1000).fold(1.0, |rate, _| n / (times.sum() + survivors / rate));
        (rate, (n - survivors) * (rate.ln() - 1.0))
    }
}
