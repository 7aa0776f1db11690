//! # When only the averages were kept
//!
//! A winery measures bottles that are independent and Gaussian, with unknown mean μ and variance
//! σ². It records only the average of each batch, and how many bottles the batch held. Return the
//! μ and σ² that maximise the likelihood of the recorded averages.
//!
//! - `averages` holds the averages of N ≥ 2 batches, which are not all equal.
//! - `sizes` holds the number of bottles in each batch, at least 1.
//!
//! The variance to return is that of a *single bottle*. For example:
//!
//! ```rust
//! let averages = dvector![10.0, 14.0];
//! let sizes = vec![1, 3];
//! let expected = (13.0, 6.0);
//! ```
//!
//! ## Hints
//!
//! 1. What is the distribution of the average xₙ of mₙ bottles? It is Gaussian, with variance
//!    σ² / mₙ.
//! 2. Up to a constant, the log likelihood is −Σₙ mₙ(xₙ − μ)² / 2σ² − (N / 2) ln σ².
//! 3. So μ is the average of the xₙ weighted by the mₙ, and σ² = Σₙ mₙ(xₙ − μ)² / N.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The maximum-likelihood mean and variance of one bottle.
pub fn fit_batches(averages: &Vector, sizes: &[usize]) -> (f64, f64) {
    let m = as_numbers(sizes);
    // A batch's precision is proportional to its size, so large batches count for more.
    let mean = m.dot(averages) / m.sum();
    let squares = averages.map(|x| (x - mean).powi(2));
    // Each batch puts one −½ ln σ² into the log likelihood, however large it is.
    (mean, m.dot(&squares) / averages.len() as f64)
}

fn as_numbers(sizes: &[usize]) -> Vector {
    Vector::from_fn(sizes.len(), |n, _| sizes[n] as f64)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-9);

    /// batches of one size
    pub fn input_equal(random: &mut Random, size: usize) -> (Vector, Vec<usize>) {
        let averages = random.vector(size + 3).add_scalar(12.0);
        (averages, vec![size + 1; size + 3])
    }

    /// batches of different sizes
    pub fn input_unequal(random: &mut Random, size: usize) -> (Vector, Vec<usize>) {
        let sizes = (0..size + 3).map(|n| 1 + 3 * n + random.index(3)).collect();
        (random.vector(size + 3).add_scalar(12.0), sizes)
    }

    /// This treats each average as one bottle. An average of m bottles has m times the precision.
    pub fn mistake_unweighted(averages: &Vector, sizes: &[usize]) -> (f64, f64) {
        fit_batches(averages, &vec![1; sizes.len()])
    }

    /// This divides by the number of bottles, as if every bottle equalled its batch's average.
    /// Count the terms in ln σ²: there is one for each batch.
    pub fn mistake_bottles(averages: &Vector, sizes: &[usize]) -> (f64, f64) {
        let (mean, variance) = fit_batches(averages, sizes);
        (mean, variance / as_numbers(sizes).mean())
    }

    /// This divides by N − 1. The maximum-likelihood estimate divides by N.
    pub fn mistake_unbiased(averages: &Vector, sizes: &[usize]) -> (f64, f64) {
        let ((mean, variance), n) = (fit_batches(averages, sizes), sizes.len() as f64);
        (mean, variance * n / (n - 1.0))
    }

    /// Multiplying by √mₙ gives every batch the same noise, which leaves ordinary least squares.
    pub fn alternative_rescaled(averages: &Vector, sizes: &[usize]) -> (f64, f64) {
        let roots = as_numbers(sizes).map(f64::sqrt);
        let t = roots.component_mul(averages);
        let mean = roots.dot(&t) / roots.norm_squared();
        (mean, (t - roots * mean).norm_squared() / sizes.len() as f64)
    }
}
