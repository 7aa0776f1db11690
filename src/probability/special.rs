//! Log densities that keep their digits when the parameters are huge.

use std::f64::consts::TAU;

use statrs::function::gamma::ln_gamma;

/// From here, five terms of Stirling's series are exact to rounding.
const MIN_STIRLING_SHAPE: f64 = 15.0;

/// ln(xᵖ), taking 0⁰ to be 1: an outcome that never occurred costs nothing, however unlikely.
pub(super) fn log_power(x: f64, p: f64) -> f64 {
    if p == 0.0 { 0.0 } else { p * x.ln() }
}

/// ln Gam(x | a, b) = a ln b + (a − 1) ln x − bx − ln Γ(a).
pub(super) fn log_gamma_density(x: f64, a: f64, b: f64) -> f64 {
    if x < 0.0 || x == f64::INFINITY {
        return f64::NEG_INFINITY;
    }
    let d = b.mul_add(x, -a) / a;
    if a < MIN_STIRLING_SHAPE || d.abs() > 0.5 {
        return a * b.ln() + log_power(x, a - 1.0) - b * x - ln_gamma(a);
    }
    // Near the mean those terms cancel. Stirling's series for ln Γ(a) lets them cancel exactly.
    let coefficients = [
        1.0 / 12.0,
        -1.0 / 360.0,
        1.0 / 1260.0,
        -1.0 / 1680.0,
        1.0 / 1188.0,
    ];
    let series = coefficients.iter().rfold(0.0, |sum, c| sum / a / a + c) / a;
    0.5 * (a / TAU).ln() - series - a * (d - d.ln_1p()) - x.ln()
}

/// ln Dir(μ | α): independent Gamma variables, given that they sum to one.
pub(super) fn log_dirichlet_density(alpha: &[f64], mu: &[f64]) -> f64 {
    let total: f64 = alpha.iter().sum();
    let terms = alpha
        .iter()
        .zip(mu)
        .map(|(&a, &mu)| log_gamma_density(mu, a, total));
    terms.sum::<f64>() - log_gamma_density(1.0, total, total)
}
