//! # A stable log-sum-exp
//!
//! A model has scored N inputs against K classes. Turn its activations aₙₖ = ln p(xₙ, Cₖ) into
//! log posteriors,
//!
//! ln p(Cₖ | xₙ) = aₙₖ − ln Σⱼ exp(aₙⱼ).
//!
//! An `f64` cannot hold exp(a) for a above about 709, and rounds it to 0 below about −745. Your
//! answer must be finite and accurate all the same.
//!
//! - `a` is N × K, with one row per input. Its entries are finite, but may be many thousands above
//!   or below zero, and as far from each other.
//!
//! Return the N × K matrix of log posteriors. For example:
//!
//! ```rust
//! let a = dmatrix![-2000.0, -2000.0; 0.0, -900.0];
//! let expected = dmatrix![0.5_f64.ln(), 0.5_f64.ln(); 0.0, -900.0];
//! ```
//!
//! ## Hints
//!
//! 1. Adding a constant to a whole row does not change its posteriors. Which constant makes every
//!    exponential safe?
//! 2. Subtract the row's own largest entry. Then one term of the sum is exactly 1, and none is more.
//! 3. With bₖ = aₖ − max a, return bₖ − ln Σⱼ exp(bⱼ). Never form the posterior itself: in the
//!    example's last entry it is rounded to 0, and its logarithm is lost.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// ln p(Cₖ | xₙ), from the activations.
pub fn log_posteriors(a: &Matrix) -> Matrix {
    let mut logs = a.clone();
    for mut row in logs.row_iter_mut() {
        // With a largest entry of 0, the sum is between 1 and K.
        row.add_scalar_mut(-row.max());
        let total = row.map(f64::exp).sum();
        row.add_scalar_mut(-total.ln());
    }
    logs
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-9).or_absolute(1e-9);

    /// activations that are all very large, or all very small
    pub fn input_far_from_zero(random: &mut Random, size: usize) -> Matrix {
        let level = [1000.0, -1000.0][size % 2] * size as f64;
        random.matrix(1 + size / 2, size + 1).add_scalar(level)
    }

    /// rows at very different levels
    pub fn input_levels(random: &mut Random, size: usize) -> Matrix {
        let a = random.matrix(size + 1, 2 + size / 2);
        a.map_with_location(|n, _, entry| entry - 2000.0 * n as f64)
    }

    /// one class far behind the others
    pub fn input_far_apart(random: &mut Random, size: usize) -> Matrix {
        let mut a = random.matrix(1 + size / 2, size + 2);
        for n in 0..a.nrows() {
            a[(n, random.index(size + 2))] -= 3000.0;
        }
        a
    }

    /// The formula, with `shift(n)` taken out of the sum of row n.
    fn shifted(a: &Matrix, shift: impl Fn(usize) -> f64) -> Matrix {
        a.map_with_location(|n, _, entry| {
            entry - shift(n) - a.row(n).map(|a| (a - shift(n)).exp()).sum().ln()
        })
    }

    /// The formula is right, but the exponentials overflow or are all rounded to 0. Shift each row
    /// before you take them.
    pub fn mistake_direct(a: &Matrix) -> Matrix {
        shifted(a, |_| 0.0)
    }

    /// One shift for the whole matrix leaves the lower rows to underflow. Each row needs its own.
    pub fn mistake_one_shift(a: &Matrix) -> Matrix {
        shifted(a, |_| a.max())
    }

    /// The softmax is stable, but a tiny posterior is rounded to 0 before you take its logarithm.
    /// Subtract the log of the sum instead of dividing by the sum.
    pub fn mistake_log_of_softmax(a: &Matrix) -> Matrix {
        log_posteriors(a).map(|log| log.exp().ln())
    }

    /// The largest entry was taken out of the sum, and never put back:
    /// ln Σ exp(aⱼ) = max + ln Σ exp(aⱼ − max).
    pub fn mistake_shift_lost(a: &Matrix) -> Matrix {
        log_posteriors(a).map_with_location(|n, _, log| log + a.row(n).max())
    }

    /// Adds one term at a time, with ln(exp p + exp q) = max(p, q) + ln(1 + exp(−|p − q|)).
    pub fn alternative_pairwise(a: &Matrix) -> Matrix {
        let add = |p: f64, q: f64| p.max(q) + (-(p - q).abs()).exp().ln_1p();
        a.map_with_location(|n, _, entry| entry - a.row(n).iter().copied().reduce(add).unwrap())
    }
}
