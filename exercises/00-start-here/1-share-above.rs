//! # Count, then divide
//!
//! Find the share of the entries of `x` that are strictly greater than `threshold`. `x` has at
//! least one entry.
//!
//! Return a number from 0 to 1. For example, one of these four entries is above 2:
//!
//! ```rust
//! let x = dvector![1.0, 2.0, 3.0, 0.0];
//! let threshold = 2.0;
//! let expected = 0.25;
//! ```
//!
//! ## Hints
//!
//! 1. `for n in 0..x.len() { … }` visits every index, and `x[n]` is that entry. Count with a
//!    variable declared by `let mut`.
//! 2. A count is a whole number, and dividing whole numbers throws the remainder away. Convert both
//!    with `as f64` before you divide.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The share of the entries of `x` that exceed `threshold`.
pub fn share_above(x: &Vector, threshold: f64) -> f64 {
    let count = x.iter().filter(|&&entry| entry > threshold).count();
    // Convert first: as whole numbers, 1 / 4 is 0.
    count as f64 / x.len() as f64
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 0;
    pub const RULE: Rule = Rule::relative(1e-9).or_absolute(1e-12);

    /// a threshold among the entries
    pub fn input_among(random: &mut Random, size: usize) -> (Vector, f64) {
        let x = random.vector(2 * size + 3);
        let threshold = x.mean();
        (x, threshold)
    }

    /// a threshold equal to one of the entries
    pub fn input_equal(random: &mut Random, size: usize) -> (Vector, f64) {
        let mut x = random.vector(2 * size + 3);
        x[1] = x[0] + 1.0;
        let threshold = x[0];
        (x, threshold)
    }

    /// The division was done in whole numbers, which throws the remainder away. Convert the count
    /// and the length with `as f64` before dividing, not after.
    pub fn mistake_whole_division(x: &Vector, threshold: f64) -> f64 {
        share_above(x, threshold).floor()
    }

    /// This also counts the entries that equal the threshold. Use `>`, not `>=`.
    pub fn mistake_not_strict(x: &Vector, threshold: f64) -> f64 {
        1.0 - share_above(&-x, -threshold)
    }

    /// This is the count. Divide it by the number of entries.
    pub fn mistake_count(x: &Vector, threshold: f64) -> f64 {
        share_above(x, threshold) * x.len() as f64
    }

    /// The mean of a vector of ones and zeros.
    pub fn alternative_mean(x: &Vector, threshold: f64) -> f64 {
        x.map(|entry| f64::from(entry > threshold)).mean()
    }
}
