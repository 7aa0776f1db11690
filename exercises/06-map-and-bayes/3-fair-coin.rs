//! # Is the coin fair?
//!
//! There are two accounts of a sequence of tosses. In the first, the coin is fair. In the second,
//! its chance μ of heads was drawn once from Beta(a, b), and then used for every toss. Return
//!
//! ln p(tosses | second account) − ln p(tosses | fair),
//!
//! which is positive when the tosses favour the second. Each probability is that of this exact
//! sequence, in this order. For the second account it is the denominator of Bayes' rule, with μ
//! integrated out.
//!
//! - `heads` holds from 1 to 2,000 tosses, with true for heads.
//! - `a` and `b` are positive. They are the imagined heads and tails.
//!
//! For example, two heads have probability 1/3 under a flat prior, and 1/4 if the coin is fair:
//!
//! ```rust
//! let heads = vec![true, true];
//! let a = 1.0;
//! let b = 1.0;
//! let expected = (4.0_f64 / 3.0).ln();
//! ```
//!
//! ## Hints
//!
//! 1. You need no integral and no gamma function. By the product rule,
//!    p(x₁, x₂, x₃, …) = p(x₁) p(x₂ | x₁) p(x₃ | x₁, x₂) ….
//! 2. Each factor is a predictive probability, under the posterior from the tosses before it.
//! 3. Go through the tosses. Add ln(a / (a + b)) for heads or ln(b / (a + b)) for tails, and only
//!    then add 1 to a or to b. Keep to logarithms, because a long product rounds to zero.

/// The logarithm of how many times more probable the tosses are under the second account.
pub fn log_evidence_ratio(heads: &[bool], a: f64, b: f64) -> f64 {
    // Tails first, so that a toss converts to its own index.
    let mut counts = [b, a];
    let mut total = 0.0;
    for &toss in heads {
        let side = usize::from(toss);
        // Predict each toss before learning from it. The fair coin always says ½.
        let predicted = counts[side] / (counts[0] + counts[1]);
        total += (predicted / 0.5).ln();
        counts[side] += 1.0;
    }
    total
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-8);

    fn problem(random: &mut Random, tosses: usize) -> (Vec<bool>, f64, f64) {
        let mu = random.uniform(0.3, 0.7);
        let heads = (0..tosses).map(|_| random.uniform(0.0, 1.0) < mu).collect();
        let mut imagined = || (1 + random.index(8)) as f64 / 2.0;
        (heads, imagined(), imagined())
    }

    /// a few tosses
    pub fn input_short(random: &mut Random, size: usize) -> (Vec<bool>, f64, f64) {
        problem(random, 2 * size + 1)
    }

    /// so many tosses that their probability rounds to zero
    pub fn input_long(random: &mut Random, size: usize) -> (Vec<bool>, f64, f64) {
        problem(random, 1500 + 100 * size)
    }

    fn tally(heads: &[bool]) -> (usize, usize) {
        let ones = heads.iter().filter(|&&toss| toss).count();
        (ones, heads.len() - ones)
    }

    /// The log ratio for a coin whose μ is known.
    fn with_known(heads: &[bool], mu: f64) -> f64 {
        let (ones, zeros) = tally(heads);
        ones as f64 * (2.0 * mu).ln() + zeros as f64 * (2.0 - 2.0 * mu).ln()
    }

    /// This predicts every toss from the prior. The tosses share one μ, so each tells you
    /// something about the next: update a and b as you go.
    pub fn mistake_never_learns(heads: &[bool], a: f64, b: f64) -> f64 {
        with_known(heads, a / (a + b))
    }

    /// This predicts every toss from the final posterior, which has already seen it. Use only the
    /// tosses that came before.
    pub fn mistake_hindsight(heads: &[bool], a: f64, b: f64) -> f64 {
        with_known(
            heads,
            (a + tally(heads).0 as f64) / (a + b + heads.len() as f64),
        )
    }

    /// This is the log probability under the second account alone. Subtract that of the fair
    /// coin, N ln ½.
    pub fn mistake_no_comparison(heads: &[bool], a: f64, b: f64) -> f64 {
        log_evidence_ratio(heads, a, b) + heads.len() as f64 * 0.5_f64.ln()
    }

    /// The ratio of the two beta constants, using Γ(x + n) / Γ(x) = x (x + 1) … (x + n − 1).
    pub fn alternative_constants(heads: &[bool], a: f64, b: f64) -> f64 {
        let rising = |x: f64, n: usize| (0..n).map(|i| (x + i as f64).ln()).sum::<f64>();
        let ((ones, zeros), n) = (tally(heads), heads.len());
        rising(a, ones) + rising(b, zeros) - rising(a + b, n) + n as f64 * 2.0_f64.ln()
    }
}
