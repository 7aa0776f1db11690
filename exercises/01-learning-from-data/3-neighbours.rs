//! # Ask the neighbours
//!
//! Here is a model with no weights: to predict at x, average the targets of the k readings whose
//! inputs are nearest to x. With k = 1 its training error is zero, because every reading is its
//! own nearest neighbour. That tells us nothing.
//!
//! Mark it honestly, without a test set. Hide each reading in turn, and predict it from the k
//! nearest of the *others*. Return the root-mean-square of those N misses.
//!
//! - `x` and `t` hold the N inputs, in no particular order, and their targets.
//! - `k` is from 1 to N − 1. No two readings are equally far from a third.
//!
//! For example, these readings are predicted as 2, 1 and 2, so the misses are 1, −1 and −5:
//!
//! ```rust
//! let x = dvector![0.0, 1.0, 3.0];
//! let t = dvector![1.0, 2.0, 7.0];
//! let k = 1;
//! let expected = 3.0;
//! ```
//!
//! ## Hints
//!
//! 1. For reading n, make a `Vec` of all the other indices, and sort it by distance from `x[n]`.
//! 2. `others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)))` sorts by an `f64`.
//! 3. The prediction is the mean of `t` over `others[..k]`. Square its miss, average over n, and
//!    take the root.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The RMS error of k nearest neighbours, when each reading is hidden from its own prediction.
pub fn hidden_error(x: &Vector, t: &Vector, k: usize) -> f64 {
    // Leaving n out of its own neighbours is what makes it a test reading.
    rms(t, |n| mean_target(t, &by_distance(x, n)[1..=k]))
}

/// Every index, nearest to reading n first. That first one is n itself.
fn by_distance(x: &Vector, n: usize) -> Vec<usize> {
    let distance = |m: usize| (x[m] - x[n]).abs();
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    order
}

fn mean_target(t: &Vector, chosen: &[usize]) -> f64 {
    chosen.iter().map(|&m| t[m]).sum::<f64>() / chosen.len() as f64
}

fn rms(t: &Vector, prediction: impl Fn(usize) -> f64) -> f64 {
    let squares: f64 = (0..t.len()).map(|n| (prediction(n) - t[n]).powi(2)).sum();
    (squares / t.len() as f64).sqrt()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-8);

    fn readings(random: &mut Random, n: usize, k: usize) -> (Vector, Vector, usize) {
        let x = Vector::from_fn(n, |_, _| random.uniform(0.0, 6.0));
        let t = x.map(f64::sin) + 0.3 * random.vector(n);
        (x, t, k)
    }

    /// one neighbour
    pub fn input_one(random: &mut Random, size: usize) -> (Vector, Vector, usize) {
        readings(random, size + 2, 1)
    }

    /// several neighbours
    pub fn input_several(random: &mut Random, size: usize) -> (Vector, Vector, usize) {
        readings(random, 2 * size + 3, size + 1)
    }

    /// Each reading is among its own neighbours, so this is the training error. Hide it first.
    pub fn mistake_sees_itself(x: &Vector, t: &Vector, k: usize) -> f64 {
        rms(t, |n| mean_target(t, &by_distance(x, n)[..k]))
    }

    /// The neighbours are chosen by their targets, which peeks at the hidden answer. Measure
    /// distance between inputs.
    pub fn mistake_nearest_targets(_x: &Vector, t: &Vector, k: usize) -> f64 {
        hidden_error(t, t, k)
    }

    /// This is the mean square of the misses. Take its root.
    pub fn mistake_no_root(x: &Vector, t: &Vector, k: usize) -> f64 {
        hidden_error(x, t, k).powi(2)
    }

    /// No sorting: a reading is a neighbour if at most k readings, n included, are nearer.
    pub fn alternative_counting(x: &Vector, t: &Vector, k: usize) -> f64 {
        rms(t, |n| {
            let distances = x.add_scalar(-x[n]).abs();
            let nearer = |m: usize| distances.iter().filter(|&&d| d < distances[m]).count();
            let chosen = (0..x.len()).filter(|&m| m != n && nearer(m) <= k);
            chosen.map(|m| t[m]).sum::<f64>() / k as f64
        })
    }
}
