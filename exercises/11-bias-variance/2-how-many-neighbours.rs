//! # How many neighbours?
//!
//! Here is a method with no weights at all: to predict at x₀, average the targets of the k
//! training inputs that are nearest to x₀. Find its expected loss exactly, with no simulation.
//!
//! The N training inputs are fixed. Their targets are tₙ = h(xₙ) + εₙ, where the εₙ are
//! independent, with mean 0 and standard deviation σ. The prediction is scored by its squared
//! distance from a *new* target at x₀, which has noise of its own with the same σ.
//!
//! - `x` holds the inputs, in no special order. No two are equally far from x₀.
//! - `h` holds h(xₙ) for each of them.
//! - `x0` is x₀, and `h0` is h(x₀).
//! - `sigma` is σ.
//!
//! Return the N expected losses, for k = 1, 2, …, N in that order. For example, here the neighbours
//! have h = 3, then 1, then 8. The second cancels the bias of the first, and the third is too far:
//!
//! ```rust
//! let x = dvector![0.0, 4.0, 1.5];
//! let h = dvector![1.0, 8.0, 3.0];
//! let x0 = 1.0;
//! let h0 = 2.0;
//! let sigma = 3.0;
//! let expected = dvector![19.0, 13.5, 16.0];
//! ```
//!
//! ## Hints
//!
//! 1. The loss is bias² + variance + noise. Write the prediction as a part that is the same for
//!    every data set, plus a part made of the εₙ.
//! 2. The average prediction is the mean of h over the k neighbours. What is the variance of the
//!    mean of k independent errors?
//! 3. Sort the positions `0..N` with `order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)))`.
//!    Then the loss is (the mean of the first k values of h − h₀)² + σ²/k + σ².

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The expected squared loss at `x0` of the mean of the k nearest targets, for each k.
pub fn neighbour_losses(x: &Vector, h: &Vector, x0: f64, h0: f64, sigma: f64) -> Vector {
    let sorted = nearest_first(x, h, x0);
    let noise = sigma * sigma;
    Vector::from_fn(x.len(), |i, _| {
        let k = i + 1;
        // The noise averages to zero, so the average prediction is the mean of h.
        let bias = sorted.rows(0, k).mean() - h0;
        // Each of k independent errors enters with weight 1/k, which gives k σ²/k².
        let variance = noise / k as f64;
        bias * bias + variance + noise
    })
}

/// The values of `h`, from that of the input nearest to `x0` to that of the furthest.
fn nearest_first(x: &Vector, h: &Vector, x0: f64) -> Vector {
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&a, &b| (x[a] - x0).abs().total_cmp(&(x[b] - x0).abs()));
    h.select_rows(&order)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-8);

    type Input = (Vector, Vector, f64, f64, f64);

    /// Distinct multiples of 0.1, shuffled. An x₀ of 0.03 past one of them leaves no ties.
    fn sample(random: &mut Random, size: usize, x0: f64, h: impl Fn(f64) -> f64) -> Input {
        let mut free: Vec<f64> = (-20..=20).map(|i| f64::from(i) / 10.0).collect();
        let x = Vector::from_fn(2 * size + 1, |_, _| free.remove(random.index(free.len())));
        let sigma = (2 + random.index(7)) as f64 / 10.0;
        (x.clone(), x.map(&h), x0, h(x0), sigma)
    }

    /// a point among the inputs, on a straight line
    pub fn input_line(random: &mut Random, size: usize) -> Input {
        let slope = 1.0 + random.normal().abs();
        sample(random, size, 0.03, |x| 1.0 + slope * x)
    }

    /// a point near the peak of a curve
    pub fn input_peak(random: &mut Random, size: usize) -> Input {
        sample(random, size, 0.53, |x| 2.0 - (x - 0.5).powi(2))
    }

    /// a point beyond the last input
    pub fn input_edge(random: &mut Random, size: usize) -> Input {
        sample(random, size, 2.53, |x| (2.0 * x).sin())
    }

    /// These are bias² + variance alone. The new target has noise of its own, which no method can
    /// predict.
    pub fn mistake_no_noise(x: &Vector, h: &Vector, x0: f64, h0: f64, sigma: f64) -> Vector {
        neighbour_losses(x, h, x0, h0, sigma).add_scalar(-sigma * sigma)
    }

    /// The variance here is σ²/k². That is the share of one neighbour, and there are k of them.
    pub fn mistake_one_share(x: &Vector, h: &Vector, x0: f64, h0: f64, sigma: f64) -> Vector {
        neighbour_losses(x, h, x0, h0, sigma).map_with_location(|i, _, loss| {
            let k = (i + 1) as f64;
            loss - sigma * sigma / k + (sigma / k).powi(2)
        })
    }

    /// This averages the neighbours' squared biases. The prediction averages them first, so a
    /// neighbour that is too high can cancel one that is too low.
    pub fn mistake_no_cancelling(x: &Vector, h: &Vector, x0: f64, h0: f64, sigma: f64) -> Vector {
        let squares = nearest_first(x, h, x0).map(|h| (h - h0).powi(2));
        Vector::from_fn(x.len(), |i, _| {
            squares.rows(0, i + 1).mean() + sigma * sigma * (1.0 + 1.0 / (i + 1) as f64)
        })
    }

    /// These neighbours are the nearest in h. The method cannot see h: it chooses them by |x − x₀|.
    pub fn mistake_nearest_in_h(_x: &Vector, h: &Vector, _x0: f64, h0: f64, sigma: f64) -> Vector {
        neighbour_losses(h, h, h0, h0, sigma)
    }

    /// The prediction is a weighted sum of the targets, ℓᵀt, with mean ℓᵀh and variance σ²‖ℓ‖².
    pub fn alternative_weights(x: &Vector, h: &Vector, x0: f64, h0: f64, sigma: f64) -> Vector {
        let distances = x.map(|x| (x - x0).abs());
        let ranks = distances.map(|d| distances.iter().filter(|&&other| other < d).count());
        Vector::from_fn(x.len(), |i, _| {
            let weights = ranks.map(|rank| f64::from(rank <= i) / (i + 1) as f64);
            (weights.dot(h) - h0).powi(2) + sigma * sigma * (weights.norm_squared() + 1.0)
        })
    }
}
