//! Belief about a Gaussian's precision, alone or together with its mean.

use std::f64::consts::TAU;

use super::Normal;
use super::normal::summary;
use super::special::log_gamma_density;
use crate::display::{Report, display_as_report};
use crate::{Result, Vector, check};

/// $Gam(λ | a, b) = bᵃ λᵃ⁻¹ e^(−bλ) / Γ(a)$, the conjugate prior for a precision $λ = 1/σ²$.
///
/// ```
/// # use foml::prelude::*;
/// let posterior = Gamma::new(2.0, 1.0)?.update_precision(&dvector![1.0, -3.0], 0.0)?;
/// assert_close!(posterior.mean(), 3.0 / 6.0);
/// assert_close!(posterior.mode(), 2.0 / 6.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    a: f64,
    b: f64,
}

/// $p(μ, λ) = N(μ | m, (βλ)⁻¹) Gam(λ | a, b)$, the conjugate prior for a mean and a precision.
///
/// ```
/// # use foml::prelude::*;
/// let prior = NormalGamma::new(0.0, 2.0, Gamma::new(1.0, 1.0)?)?;
/// let posterior = prior.update(&dvector![1.0, 3.0])?;
/// assert_close!(posterior.mean()?.location(), 1.0);
/// assert_eq!(posterior.precision(), Gamma::new(2.0, 4.0)?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalGamma {
    m: f64,
    beta: f64,
    precision: Gamma,
}

/// $St(x | μ, λ, ν) ∝ (1 + λ(x − μ)²/ν)^(−(ν + 1)/2)$: a Gaussian with its precision integrated out.
///
/// ```
/// # use foml::prelude::*;
/// assert_close!(StudentT::new(0.0, 1.0, 1.0)?.density(0.0), 1.0 / std::f64::consts::PI);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StudentT {
    mu: f64,
    lambda: f64,
    nu: f64,
}

impl Gamma {
    /// The distribution with shape `a` and rate `b`.
    pub fn new(a: f64, b: f64) -> Result<Self> {
        check::positive("the shape a", a)?;
        check::positive("the rate b", b)?;
        Ok(Self { a, b })
    }

    /// The posterior given data with a known mean: $a + N/2$ and $b + ½ ∑ (xₙ − μ)²$.
    pub fn update_precision(&self, x: &Vector, mean: f64) -> Result<Self> {
        check::number("the mean", mean)?;
        let (n, sample_mean, squares) = summary(x)?;
        let about_mean = squares + n * (sample_mean - mean).powi(2);
        Self::new(self.a + n / 2.0, self.b + about_mean / 2.0)
    }

    /// $(a, b)$.
    pub fn parameters(&self) -> (f64, f64) {
        (self.a, self.b)
    }

    /// $a / b$.
    pub fn mean(&self) -> f64 {
        self.a / self.b
    }

    /// $a / b²$.
    pub fn variance(&self) -> f64 {
        self.mean() / self.b
    }

    /// The MAP estimate: $(a − 1) / b$, or 0 when $a ≤ 1$.
    pub fn mode(&self) -> f64 {
        (self.a - 1.0).max(0.0) / self.b
    }

    /// The distribution of the next observation, whose mean is known.
    pub fn predictive(&self, mean: f64) -> Result<StudentT> {
        StudentT::new(mean, self.mean(), 2.0 * self.a)
    }

    /// $ln Gam(λ | a, b)$.
    pub fn log_density(&self, lambda: f64) -> f64 {
        log_gamma_density(lambda, self.a, self.b)
    }

    /// $Gam(λ | a, b)$.
    pub fn density(&self, lambda: f64) -> f64 {
        self.log_density(lambda).exp()
    }

    /// The parameters and the mean.
    pub fn report(&self) -> Report {
        Report::values(&[("a", self.a), ("b", self.b), ("mean", self.mean())]).title("Gamma")
    }
}

impl NormalGamma {
    /// The prior whose guess `m` at the mean is worth `beta` observations.
    pub fn new(m: f64, beta: f64, precision: Gamma) -> Result<Self> {
        check::number("the mean m", m)?;
        check::positive("beta", beta)?;
        Ok(Self { m, beta, precision })
    }

    /// The posterior after these observations.
    pub fn update(&self, x: &Vector) -> Result<Self> {
        let (n, sample_mean, squares) = summary(x)?;
        let (beta, gap) = (self.beta + n, sample_mean - self.m);
        let Gamma { a, b } = self.precision;
        // A sample mean far from the prior's guess is evidence of a small precision too.
        let b = b + 0.5 * (squares + self.beta * n / beta * gap * gap);
        Self::new(self.m + n / beta * gap, beta, Gamma::new(a + n / 2.0, b)?)
    }

    /// The marginal distribution of $λ$.
    pub fn precision(&self) -> Gamma {
        self.precision
    }

    /// The marginal distribution of $μ$.
    pub fn mean(&self) -> Result<StudentT> {
        self.student(self.beta)
    }

    /// The joint MAP estimate $(μ, λ)$: $m$, and $(a − ½) / b$ or 0.
    pub fn mode(&self) -> (f64, f64) {
        (self.m, (self.precision.a - 0.5).max(0.0) / self.precision.b)
    }

    /// The distribution of the next observation.
    pub fn predictive(&self) -> Result<StudentT> {
        self.student(self.beta / (self.beta + 1.0))
    }

    fn student(&self, factor: f64) -> Result<StudentT> {
        StudentT::new(
            self.m,
            factor * self.precision.mean(),
            2.0 * self.precision.a,
        )
    }

    /// $p(μ, λ)$.
    pub fn density(&self, mu: f64, lambda: f64) -> f64 {
        if mu.is_nan() || lambda.is_nan() {
            return f64::NAN;
        }
        let given_lambda = Normal::new(self.m, (self.beta * lambda).recip());
        given_lambda.map_or(0.0, |mean| {
            (mean.log_density(mu) + self.precision.log_density(lambda)).exp()
        })
    }

    /// The parameters.
    pub fn report(&self) -> Report {
        let Gamma { a, b } = self.precision;
        Report::values(&[("m", self.m), ("β", self.beta), ("a", a), ("b", b)]).title("Normal-gamma")
    }
}

impl StudentT {
    /// The distribution with location `mu`, precision `lambda` and `nu` degrees of freedom.
    pub fn new(mu: f64, lambda: f64, nu: f64) -> Result<Self> {
        check::number("the location mu", mu)?;
        check::positive("the precision lambda", lambda)?;
        check::positive("the degrees of freedom nu", nu)?;
        Ok(Self { mu, lambda, nu })
    }

    /// $μ$, the centre.
    pub fn location(&self) -> f64 {
        self.mu
    }

    /// $(μ, λ, ν)$.
    pub fn parameters(&self) -> (f64, f64, f64) {
        (self.mu, self.lambda, self.nu)
    }

    /// $ln St(x | μ, λ, ν)$.
    pub fn log_density(&self, x: f64) -> f64 {
        let Self { mu, lambda, nu } = *self;
        // ln Γ(a + ½) − ln Γ(a) − ½ ln a, in a form that does not cancel for large a.
        let a = nu / 2.0;
        let log_ratio = log_gamma_density(1.0, a, a) - log_gamma_density(1.0, a + 0.5, a);
        let constant = 0.5 * (lambda / TAU).ln() + log_ratio;
        constant - (nu + 1.0) / 2.0 * (lambda * (x - mu).powi(2) / nu).ln_1p()
    }

    /// $St(x | μ, λ, ν)$.
    pub fn density(&self, x: f64) -> f64 {
        self.log_density(x).exp()
    }

    /// The parameters.
    pub fn report(&self) -> Report {
        Report::values(&[("μ", self.mu), ("λ", self.lambda), ("ν", self.nu)]).title("Student's t")
    }
}

display_as_report!(Gamma, NormalGamma, StudentT);
