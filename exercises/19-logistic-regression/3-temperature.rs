//! # Calm an over-confident model
//!
//! A softmax model ranks the classes well, but its probabilities are too bold, or too timid. One
//! number can mend that without changing a single decision. Multiply all its activations by s > 0,
//! and choose s to minimise the cross-entropy on held-out data:
//!
//! E(s) = −Σₙ ln yₙₖ, where k is the class of point n and yₙₖ = exp(s aₙₖ) / Σⱼ exp(s aₙⱼ).
//!
//! This is *temperature scaling*, with temperature 1/s.
//!
//! - `a` is the N × K matrix of activations on the held-out points. No entry exceeds 30 in size.
//! - `labels` holds the class of each row, from 0 to K − 1.
//!
//! Return the best s, to within 0.01%. It lies between 0.05 and 10. For example, this model
//! claims odds of 9 to 1 but is right only three times in four, and 9 to the power ½ is 3:
//!
//! ```rust
//! let a = dmatrix![1.0, 0.0; 1.0, 0.0; 0.0, 1.0; 0.0, 1.0] * 9.0_f64.ln();
//! let labels = vec![0, 0, 1, 0];
//! let expected = 0.5;
//! ```
//!
//! ## Hints
//!
//! 1. This is softmax regression with a single weight, so E(s) is convex. Find where its slope is 0.
//! 2. The derivative of E with respect to the activation s aₙₖ is yₙₖ − tₙₖ. By the chain rule,
//!    E′(s) = Σₙ Σₖ (yₙₖ − tₙₖ) aₙₖ.
//! 3. E′ rises with s, so bisect: try the middle of the range, keep the half in which E′ changes
//!    sign, and repeat 50 times. Newton's method from s = 1 can overshoot and never come back.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The factor s on the activations that gives the least cross-entropy.
pub fn best_scale(a: &Matrix, labels: &[usize]) -> f64 {
    zero_of(|s| slope(a, labels, s))
}

/// E′(s): for each point, the mean activation under the model less that of the true class.
fn slope(a: &Matrix, labels: &[usize], s: f64) -> f64 {
    let term = |n: usize| {
        let odds = a.row(n).map(|a| (s * a).exp());
        odds.dot(&a.row(n)) / odds.sum() - a[(n, labels[n])]
    };
    (0..a.nrows()).map(term).sum()
}

/// Where a rising function crosses zero, by bisection.
fn zero_of(rising: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.05, 10.0);
    for _ in 0..50 {
        let middle = 0.5 * (low + high);
        if rising(middle) < 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-4);

    /// Activations that favour the true class, and whose best scale is between `low` and `high`.
    fn held_out(random: &mut Random, size: usize, low: f64, high: f64) -> (Matrix, Vec<usize>) {
        let classes = 2 + size / 2;
        loop {
            let labels: Vec<_> = (0..4 + 3 * size).map(|_| random.index(classes)).collect();
            let t = Matrix::identity(classes, classes).select_rows(&labels);
            let a = (t + random.matrix(labels.len(), classes)) * (2.0 / (low + high));
            if a.amax() < 30.0 && (low..high).contains(&best_scale(&a, &labels)) {
                return (a, labels);
            }
        }
    }

    /// an over-confident model
    pub fn input_bold(random: &mut Random, size: usize) -> (Matrix, Vec<usize>) {
        held_out(random, size, 0.1, 0.6)
    }

    /// an under-confident model
    pub fn input_timid(random: &mut Random, size: usize) -> (Matrix, Vec<usize>) {
        held_out(random, size, 1.5, 6.0)
    }

    /// This is the temperature 1/s, by which one divides. Return the factor s.
    pub fn mistake_temperature(a: &Matrix, labels: &[usize]) -> f64 {
        1.0 / best_scale(a, labels)
    }

    /// This gives each class a sigmoid of its own. The classes compete: use the softmax of each row.
    pub fn mistake_sigmoids(a: &Matrix, labels: &[usize]) -> f64 {
        zero_of(|s| {
            let miss =
                |n: usize, k, a: f64| 1.0 / (1.0 + (-s * a).exp()) - f64::from(labels[n] == k);
            a.map_with_location(miss).dot(a)
        })
    }

    /// This scores the model against its own predictions, so it is never wrong and s runs to the
    /// top of the range. Use the true labels.
    pub fn mistake_own_predictions(a: &Matrix, _labels: &[usize]) -> f64 {
        let chosen: Vec<_> = a.row_iter().map(|row| row.transpose().imax()).collect();
        best_scale(a, &chosen)
    }

    /// Narrows the range by comparing values of E, with no derivative.
    pub fn alternative_thirds(a: &Matrix, labels: &[usize]) -> f64 {
        let error = |s: f64| -> f64 {
            let term =
                |n: usize| a.row(n).map(|a| (s * a).exp()).sum().ln() - s * a[(n, labels[n])];
            (0..a.nrows()).map(term).sum()
        };
        let narrow = |(low, high): (f64, f64), _| {
            let third = (high - low) / 3.0;
            match error(low + third) < error(high - third) {
                true => (low, high - third),
                false => (low + third, high),
            }
        };
        (0..60).fold((0.05, 10.0), narrow).0
    }
}
