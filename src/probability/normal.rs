//! The Gaussian distribution in one dimension.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::erf::erfc;

use crate::display::{Report, display_as_report};
use crate::linalg::{ToMatrix, column_means, column_standard_deviations};
use crate::{Error, Result, Vector, check};

/// $N(x | μ, σ²) = (2πσ²)^(−1/2) exp{−(x − μ)² / 2σ²}$. It is also the conjugate prior for a mean.
///
/// ```
/// # use foml::prelude::*;
/// let x = dvector![1.0, 3.0];
/// assert_eq!(Normal::fit(&x)?, Normal::new(2.0, 1.0)?);
///
/// let posterior = Normal::new(0.0, 1.0)?.update_mean(&x, 2.0)?;
/// assert_close!([posterior.mean(), posterior.variance()], [1.0, 0.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    mean: f64,
    variance: f64,
}

/// A sample's size, mean, and sum of squares about the mean. An empty sample gives zeros.
pub(super) fn summary(x: &Vector) -> Result<(f64, f64, f64)> {
    if x.is_empty() {
        return Ok((0.0, 0.0, 0.0));
    }
    let (n, x) = (x.len() as f64, x.to_matrix());
    let squares = n * column_standard_deviations(&x)?[0].powi(2);
    Ok((n, column_means(&x)?[0], squares))
}

impl Normal {
    /// The distribution with this mean and this variance (not standard deviation).
    pub fn new(mean: f64, variance: f64) -> Result<Self> {
        check::number("the mean", mean)?;
        check::positive("the variance", variance)?;
        Ok(Self { mean, variance })
    }

    /// Maximum likelihood: the sample's mean, and its variance with divisor $N$.
    pub fn fit(x: &Vector) -> Result<Self> {
        check::vector("the sample", x)?;
        let (n, mean, squares) = summary(x)?;
        if squares == 0.0 {
            return Err(Error::Singular(
                "every value is the same, so the likelihood has no maximum as the variance \
                 shrinks; add data, or put a Gamma prior on the precision"
                    .into(),
            ));
        }
        Self::new(mean, squares / n)
    }

    /// $μ$, which is also the mode and the median.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// $σ²$.
    pub fn variance(&self) -> f64 {
        self.variance
    }

    /// $ln N(x | μ, σ²)$.
    pub fn log_density(&self, x: f64) -> f64 {
        -0.5 * (TAU.ln() + self.variance.ln() + (x - self.mean).powi(2) / self.variance)
    }

    /// $N(x | μ, σ²)$.
    pub fn density(&self, x: f64) -> f64 {
        self.log_density(x).exp()
    }

    /// The probability of a value below `x`.
    pub fn cdf(&self, x: f64) -> f64 {
        0.5 * erfc((self.mean - x) / (SQRT_2 * self.variance.sqrt()))
    }

    /// $∑ₙ ln N(xₙ | μ, σ²)$.
    pub fn log_likelihood(&self, x: &Vector) -> Result<f64> {
        check::vector("the sample", x)?;
        Ok(x.iter().map(|&x| self.log_density(x)).sum())
    }

    /// Takes this as the prior for the mean of data with a known variance, and returns the
    /// posterior. Precisions add, and the mean moves towards $x̄$ by the data's share of them.
    pub fn update_mean(&self, x: &Vector, noise_variance: f64) -> Result<Self> {
        check::positive("the noise variance", noise_variance)?;
        let (n, sample_mean, _) = summary(x)?;
        let precision = 1.0 / self.variance + n / noise_variance;
        let share = n / noise_variance / precision;
        Self::new(
            self.mean + share * (sample_mean - self.mean),
            1.0 / precision,
        )
    }

    /// Takes this as belief about a mean, and returns the distribution of the next observation.
    pub fn predictive(&self, noise_variance: f64) -> Result<Self> {
        check::positive("the noise variance", noise_variance)?;
        Self::new(self.mean, self.variance + noise_variance)
    }

    /// The parameters.
    pub fn report(&self) -> Report {
        Report::values(&[("mean", self.mean), ("variance", self.variance)]).title("Normal")
    }
}

display_as_report!(Normal);
