//! # Split the error
//!
//! One method was fitted to each of L data sets, and every fit was evaluated at the same G inputs.
//! Split its mean squared distance from the truth into squared bias and variance.
//!
//! - `fits` is G × L, with L ≥ 2. Row g is one input, and column l is one fit.
//! - `truth` holds the conditional mean h(x) at each of the G inputs.
//!
//! Return (bias², variance), each averaged over the G inputs. Every average over the fits divides
//! by L. For example, here the average fit is (2, 4), which misses the truth by (1, −3):
//!
//! ```rust
//! let fits = dmatrix![1.0, 2.0, 3.0; 2.0, 2.0, 8.0];
//! let truth = dvector![1.0, 7.0];
//! let expected = (5.0, 13.0 / 3.0);
//! ```
//!
//! ## Hints
//!
//! 1. Both numbers are measured from the average fit, which has one value for each input.
//! 2. At one input, the bias is the mean of the row less the truth. Square it before you average
//!    over the inputs.
//! 3. At one input, the variance is the mean squared distance of the row from its own mean. The
//!    truth plays no part in it.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The squared bias and the variance of an ensemble of fits.
pub fn split_the_error(fits: &Matrix, truth: &Vector) -> (f64, f64) {
    // `column_mean` is the mean *of the columns*: the average fit, with an entry for each input.
    let average = fits.column_mean();
    let squared_bias = (&average - truth).map(|bias| bias * bias).mean();
    let variance = fits.map_with_location(|g, _, y| (y - average[g]).powi(2));
    (squared_bias, variance.mean())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8).or_absolute(1e-10);

    /// a few fits at many inputs
    pub fn input_few_fits(random: &mut Random, size: usize) -> (Matrix, Vector) {
        let inputs = 2 * size + 1;
        (random.matrix(inputs, size + 1), random.vector(inputs))
    }

    /// many fits that share a bias
    pub fn input_many_fits(random: &mut Random, size: usize) -> (Matrix, Vector) {
        let (truth, bias) = (random.vector(size + 1), random.vector(size + 1));
        let scatter = random.matrix(size + 1, 4 * size);
        let fits = scatter.map_with_location(|g, _, e| truth[g] + bias[g] + 0.5 * e);
        (fits, truth)
    }

    fn total(fits: &Matrix, truth: &Vector) -> f64 {
        fits.map_with_location(|g, _, y| (y - truth[g]).powi(2))
            .mean()
    }

    /// The first number is the whole error: it squares the miss of each fit. The bias is the miss
    /// of the *average* fit, so average first and square afterwards.
    pub fn mistake_square_first(fits: &Matrix, truth: &Vector) -> (f64, f64) {
        (total(fits, truth), split_the_error(fits, truth).1)
    }

    /// The biases were averaged over the inputs before they were squared, so being too high in one
    /// place makes up for being too low in another. Square the bias at each input.
    pub fn mistake_biases_cancel(fits: &Matrix, truth: &Vector) -> (f64, f64) {
        let squared_bias = (fits.mean() - truth.mean()).powi(2);
        (squared_bias, split_the_error(fits, truth).1)
    }

    /// This is the variance of all the entries together, so it counts the rise and fall of the
    /// curve. Measure how the fits differ from one another at one input, then average.
    pub fn mistake_pooled(fits: &Matrix, truth: &Vector) -> (f64, f64) {
        (split_the_error(fits, truth).0, fits.variance())
    }

    /// The variance divides by L − 1. Only with L do the two parts add up to the mean squared
    /// distance of these fits from the truth.
    pub fn mistake_one_fewer(fits: &Matrix, truth: &Vector) -> (f64, f64) {
        let (squared_bias, variance) = split_the_error(fits, truth);
        let l = fits.ncols() as f64;
        (squared_bias, variance * l / (l - 1.0))
    }

    /// The squared bias is what the variance leaves of the total.
    pub fn alternative_remainder(fits: &Matrix, truth: &Vector) -> (f64, f64) {
        let variance = fits.column_variance().mean();
        (total(fits, truth) - variance, variance)
    }
}
