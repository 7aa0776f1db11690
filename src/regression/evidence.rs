//! The α and β that maximise the evidence of a Bayesian linear regression.
//!
//! For a given ratio λ = α/β the best β has a closed form, which leaves a search in one dimension.
//! Scanning all of it finds the highest maximum, which re-estimating from a guess can miss.

use crate::linalg::{Compressed, Problem, product};
use crate::{Error, Result, Vector, check};

/// The scan's spacing, in ln λ.
const SPACING: f64 = 0.25;

/// How far, in ln λ, the scan goes past the eigenvalues. Further out, either λ or every eigenvalue is
/// negligible, and the evidence turns at most once.
const REACH: f64 = 6.0;

/// How far the search goes past the data's own scales. The evidence is level out there.
const MARGIN: f64 = 25.0;

/// The problem along Φ's principal axes, where the weights are independent.
struct Spectrum {
    /// σᵢ², the eigenvalues of ΦᵀΦ. They and λ are in a unit that keeps them from overflowing.
    eigenvalues: Vector,
    /// cᵢ², the square of t's component along each axis.
    signals: Vector,
    /// The part of ‖t‖² that no weights can explain.
    unexplained: f64,
    n: f64,
}

pub(super) fn best_precisions(
    seen: &Compressed,
    problem: &Problem,
    n: usize,
) -> Result<(f64, f64)> {
    let (span, residuals) = (
        problem.span()?,
        problem.residuals(&problem.least_squares()?)?,
    );
    if span.rank() == 0 {
        return Err(no_signal());
    }
    let axes = span.principal_axes()?;
    let along_axes = axes
        .u
        .tr_mul(&product(&seen.phi, &span.inverse_root).tr_mul(&seen.t));
    let unit = axes.singular_values.max().sqrt() * axes.singular_values.min().sqrt();
    let spectrum = Spectrum {
        eigenvalues: axes.singular_values.map(|sigma| (sigma / unit).powi(2)),
        signals: along_axes.map(|c| c * c),
        unexplained: residuals.norm_squared(),
        n: n as f64,
    };
    let total = spectrum.signals.sum() + spectrum.unexplained;
    check::no_overflow("the targets' sum of squares", &[total])?;
    check::no_overflow(
        "the ratio of two eigenvalues",
        spectrum.eigenvalues.as_slice(),
    )?;
    if total == 0.0 {
        return Err(no_signal());
    }
    let is_exact = spectrum.unexplained <= (32.0 * f64::EPSILON).powi(2) * total;
    if is_exact && span.rank() < n {
        return Err(no_noise());
    }

    // A faint noise calls for a λ far below the smallest eigenvalue.
    let faintness = if is_exact {
        0.0
    } else {
        (spectrum.unexplained / total / spectrum.n).ln()
    };
    let (least, most) = (
        spectrum.eigenvalues.min().ln(),
        spectrum.eigenvalues.max().ln(),
    );
    let (low, high) = (least + faintness - MARGIN, most + MARGIN);
    let scan = (0..).map(|i| least - REACH + SPACING * f64::from(i));
    let scan = scan.take_while(|&s| s < most + REACH);
    let grid = [low].into_iter().chain(scan).chain([high]);
    let slopes: Vec<(f64, f64)> = grid.map(|s| (s, spectrum.slope(s))).collect();
    let peaks = slopes
        .array_windows()
        .filter(|[(_, before), (_, after)]| *before > 0.0 && *after <= 0.0);
    let best = peaks
        .map(|&[(rising, _), (falling, _)]| spectrum.peak_between(rising, falling))
        .max_by(|&a, &b| {
            spectrum
                .log_evidence(a)
                .total_cmp(&spectrum.log_evidence(b))
        });

    let (at_low, at_high) = (spectrum.log_evidence(low), spectrum.log_evidence(high));
    match best.filter(|&s| spectrum.log_evidence(s) > at_low.max(at_high) + 1e-9) {
        Some(s) => {
            let beta = spectrum.n / spectrum.misfit(s);
            Ok((s.exp() * unit * beta * unit, beta))
        }
        None if at_low > at_high => Err(no_noise()),
        None => Err(no_signal()),
    }
}

impl Spectrum {
    /// λ / (λ + σᵢ²) for each axis: the share of its component that the prior holds back.
    fn shrinkage(&self, log_lambda: f64) -> Vector {
        let lambda = log_lambda.exp();
        self.eigenvalues.map(|e| lambda / (lambda + e))
    }

    /// ‖t − Φm‖² + λ‖m‖², which is N/β at the best β.
    fn misfit(&self, log_lambda: f64) -> f64 {
        self.unexplained + self.signals.dot(&self.shrinkage(log_lambda))
    }

    /// Twice the log evidence at the best β, less a constant.
    fn log_evidence(&self, log_lambda: f64) -> f64 {
        self.shrinkage(log_lambda).map(f64::ln).sum() - self.n * self.misfit(log_lambda).ln()
    }

    /// The derivative of that in ln λ. It is γ − α‖m‖², so a peak has the familiar α = γ / ‖m‖².
    fn slope(&self, log_lambda: f64) -> f64 {
        let lambda = log_lambda.exp();
        let (mut gamma, mut penalty, mut misfit) = (0.0, 0.0, self.unexplained);
        for (e, signal) in self
            .eigenvalues
            .as_slice()
            .iter()
            .zip(self.signals.as_slice())
        {
            let share = (lambda + e).recip();
            let (kept, held_back) = (e * share, lambda * share);
            gamma += kept;
            penalty += signal * kept * held_back;
            misfit += signal * held_back;
        }
        gamma - self.n * penalty / misfit
    }

    fn peak_between(&self, mut rising: f64, mut falling: f64) -> f64 {
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = rising.midpoint(falling);
            if self.slope(middle) > 0.0 {
                rising = middle;
            } else {
                falling = middle;
            }
        }
        rising
    }
}

fn no_signal() -> Error {
    Error::NotConverged(
        "the evidence has no maximum: it is highest as alpha grows without limit, because these \
         basis functions explain too little of the targets to pay for their weights; standardise \
         or change them, or set alpha and beta yourself"
            .into(),
    )
}

fn no_noise() -> Error {
    Error::NotConverged(
        "the evidence has no maximum: it is highest as beta grows without limit, because the model \
         fits the targets exactly; add rows, or set alpha and beta yourself"
            .into(),
    )
}
