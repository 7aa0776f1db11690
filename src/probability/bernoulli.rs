//! A coin, and belief about its bias.

use super::Dirichlet;
use super::special::{log_dirichlet_density, log_power};
use crate::display::{Report, display_as_report};
use crate::{Error, Result, Vector, check};

/// $p(x | μ) = μˣ (1 − μ)¹⁻ˣ$ for $x = 0$ or 1.
///
/// ```
/// # use foml::prelude::*;
/// let flips = dvector![1.0, 1.0, 0.0, 1.0];
/// assert_close!(Bernoulli::fit(&flips)?.mean(), 0.75);
/// assert_close!(Bernoulli::new(0.5)?.log_likelihood(&flips)?, -16f64.ln());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bernoulli {
    mu: f64,
}

/// $Beta(μ | a, b) ∝ μᵃ⁻¹ (1 − μ)ᵇ⁻¹$, the conjugate prior for a [`Bernoulli`].
///
/// ```
/// # use foml::prelude::*;
/// let posterior = Beta::new(2.0, 2.0)?.update(&dvector![1.0, 1.0, 1.0])?;
/// assert_close!(posterior.mode()?, 4.0 / 5.0);
/// assert_close!(posterior.predictive().mean(), 5.0 / 7.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beta {
    a: f64,
    b: f64,
}

/// The numbers of ones and of zeros.
fn tally(x: &Vector) -> Result<(f64, f64)> {
    match x.iter().position(|&x| x != 0.0 && x != 1.0) {
        None => Ok((x.sum(), x.len() as f64 - x.sum())),
        Some(n) => Err(Error::invalid(format!(
            "each observation must be 0 or 1, but entry {n} is {}",
            x[n]
        ))),
    }
}

impl Bernoulli {
    /// The coin that shows 1 with probability `mu`.
    pub fn new(mu: f64) -> Result<Self> {
        check::fraction("mu", mu).map(|()| Self { mu })
    }

    /// Maximum likelihood: $μ$ is the fraction of ones.
    pub fn fit(x: &Vector) -> Result<Self> {
        check::vector("the sample", x)?;
        Self::new(tally(x)?.0 / x.len() as f64)
    }

    /// $μ$, the probability of a 1.
    pub fn mean(&self) -> f64 {
        self.mu
    }

    /// $ln p(x₁, …, x_N | μ)$, which is $−∞$ for data that $μ$ rules out.
    pub fn log_likelihood(&self, x: &Vector) -> Result<f64> {
        let (ones, zeros) = tally(x)?;
        Ok(log_power(self.mu, ones) + log_power(1.0 - self.mu, zeros))
    }

    /// The parameter.
    pub fn report(&self) -> Report {
        Report::values(&[("μ", self.mu)]).title("Bernoulli")
    }
}

impl Beta {
    /// The prior worth `a` imagined ones and `b` imagined zeros.
    pub fn new(a: f64, b: f64) -> Result<Self> {
        check::positive("a", a)?;
        check::positive("b", b)?;
        check::no_overflow("a + b", &[a + b]).map(|()| Self { a, b })
    }

    /// The posterior after these zeros and ones.
    pub fn update(&self, x: &Vector) -> Result<Self> {
        let (ones, zeros) = tally(x)?;
        Self::new(self.a + ones, self.b + zeros)
    }

    /// $(a, b)$.
    pub fn parameters(&self) -> (f64, f64) {
        (self.a, self.b)
    }

    /// $a / (a + b)$.
    pub fn mean(&self) -> f64 {
        self.a / (self.a + self.b)
    }

    /// $ab / ((a + b)² (a + b + 1))$.
    pub fn variance(&self) -> f64 {
        let total = self.a + self.b;
        self.mean() * (self.b / total) / (total + 1.0)
    }

    /// The MAP estimate, $(a − 1) / (a + b − 2)$. It needs $a, b ≥ 1$ and not both equal to 1.
    pub fn mode(&self) -> Result<f64> {
        Ok(Dirichlet::new(&nalgebra::dvector![self.a, self.b])?.mode()?[0])
    }

    /// The distribution of the next observation, with $μ$ integrated out.
    pub fn predictive(&self) -> Bernoulli {
        Bernoulli { mu: self.mean() }
    }

    /// $ln Beta(μ | a, b)$.
    pub fn log_density(&self, mu: f64) -> f64 {
        log_dirichlet_density(&[self.a, self.b], &[mu, 1.0 - mu])
    }

    /// $Beta(μ | a, b)$.
    pub fn density(&self, mu: f64) -> f64 {
        self.log_density(mu).exp()
    }

    /// The parameters and the mean.
    pub fn report(&self) -> Report {
        Report::values(&[("a", self.a), ("b", self.b), ("mean", self.mean())]).title("Beta")
    }
}

display_as_report!(Bernoulli, Beta);
