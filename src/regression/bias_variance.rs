//! The bias–variance decomposition, by simulation.

use crate::display::{Report, display_as_report};
use crate::probability::Random;
use crate::{Matrix, Result, Vector, check};

/// Expected squared loss = bias² + variance + noise, averaged over a set of test inputs.
///
/// With $ȳ$ the average prediction of models fitted to different data sets, and $h$ the true function,
/// bias² is the mean of $(ȳ − h)²$ and the variance is the mean of $(y − ȳ)²$.
///
/// ```
/// # use foml::prelude::*;
/// // Estimate 2 by half the mean of four noisy readings.
/// let split = BiasVariance::simulate(&dvector![2.0], 4000, 1, |random| {
///     Ok(dvector![0.5 * random.normal_vector(4).add_scalar(2.0).mean()])
/// })?;
/// assert_close!([split.bias_squared(), split.variance()], [1.0, 1.0 / 16.0], 0.02);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BiasVariance {
    truth: Vector,
    predictions: Matrix,
}

impl BiasVariance {
    /// From $h$ at each test input, and predictions with a row per input and a column per data set.
    pub fn new(truth: &Vector, predictions: &Matrix) -> Result<Self> {
        check::vector("the true function", truth)?;
        check::matrix("the matrix of predictions", predictions)?;
        check::same_size(ONE_EACH, truth.len(), predictions.nrows())?;
        Ok(Self {
            truth: truth.clone(),
            predictions: predictions.clone(),
        })
    }

    /// Calls `experiment` once for each of `sets` data sets. It should draw data, fit a model, and
    /// predict at the test inputs. The same seed gives every model the same data sets.
    pub fn simulate(
        truth: &Vector,
        sets: usize,
        seed: u64,
        mut experiment: impl FnMut(&mut Random) -> Result<Vector>,
    ) -> Result<Self> {
        check::size(
            "the predictions",
            truth.len(),
            sets,
            "simulate fewer data sets",
        )?;
        let mut random = Random::new(seed);
        let mut predictions = Matrix::zeros(truth.len(), sets);
        for set in 0..sets {
            let y = experiment(&mut random)?;
            check::same_size(ONE_EACH, truth.len(), y.len())?;
            predictions.set_column(set, &y);
        }
        Self::new(truth, &predictions)
    }

    /// Every model's predictions, one model to a column.
    pub fn predictions(&self) -> Matrix {
        self.predictions.clone()
    }

    /// $ȳ$ at each test input.
    pub fn average(&self) -> Vector {
        self.predictions.column_mean()
    }

    /// How far the average model is from the truth.
    pub fn bias_squared(&self) -> f64 {
        (self.average() - &self.truth).norm_squared() / self.truth.len() as f64
    }

    /// How far single models are from the average model.
    pub fn variance(&self) -> f64 {
        let average = self.average();
        self.predictions
            .map_with_location(|n, _, y| (y - average[n]).powi(2))
            .mean()
    }

    /// bias² + variance + the variance of the noise.
    pub fn expected_loss(&self, noise_variance: f64) -> f64 {
        self.bias_squared() + self.variance() + noise_variance
    }

    /// The two terms.
    pub fn report(&self) -> Report {
        Report::values(&[
            ("bias²", self.bias_squared()),
            ("variance", self.variance()),
        ])
    }
}

const ONE_EACH: &str = "each test input needs one prediction from each model";

display_as_report!(BiasVariance);
