//! # Cross-entropy, however sure the model is
//!
//! Return the cross-entropy of a logistic model, and its gradient with respect to w:
//!
//! E(w) = −Σₙ { tₙ ln yₙ + (1 − tₙ) ln(1 − yₙ) }, where yₙ = σ(aₙ) and aₙ = wᵀφₙ.
//!
//! It is a sum and not a mean, and there is no penalty. Some activations are as large as ±1000,
//! where σ rounds to exactly 0 or 1. The error is finite there, and your answer must be too.
//!
//! - `phi` is the N × M design matrix. It already holds any column of ones.
//! - `t` holds the N targets, each 0 or 1.
//! - `w` holds the M weights.
//!
//! For example, here the first point has y = ½, and the second is wrong with a = 1000:
//!
//! ```rust
//! let phi = dmatrix![1.0, 0.0; 1.0, 2.0];
//! let t = dvector![1.0, 0.0];
//! let w = dvector![0.0, 500.0];
//! let expected = (2.0_f64.ln() + 1000.0, dvector![0.5, 2.0]);
//! ```
//!
//! ## Hints
//!
//! 1. The gradient is Φᵀ(y − t), and needs no special care. The trouble is ln 0 in the error.
//! 2. Never take the logarithm of y. One point's error is ln(1 + eᵃ) − ta.
//! 3. e¹⁰⁰⁰ overflows, but ln(1 + eᵃ) = max(a, 0) + ln(1 + exp(−|a|)), whose exponent is never
//!    positive.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The cross-entropy E(w) and its gradient.
pub fn cross_entropy(phi: &Matrix, t: &Vector, w: &Vector) -> (f64, Vector) {
    let a = phi * w;
    // ln(1 + eᵃ), with the large part taken outside the logarithm.
    let softplus = a.map(|a| a.max(0.0) + (-a.abs()).exp().ln_1p());
    let y = a.map(|a| 1.0 / (1.0 + (-a).exp()));
    (softplus.sum() - t.dot(&a), phi.transpose() * (y - t))
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-7).or_absolute(1e-9);

    /// moderate activations
    pub fn input_moderate(random: &mut Random, size: usize) -> (Matrix, Vector, Vector) {
        let phi = random.matrix(2 + 2 * size, size).insert_column(0, 1.0);
        let t = Vector::from_fn(phi.nrows(), |_, _| random.index(2) as f64);
        (phi, t, 0.5 * random.vector(size + 1))
    }

    /// a model that is very sure, and sometimes wrong
    pub fn input_extreme(random: &mut Random, size: usize) -> (Matrix, Vector, Vector) {
        let (phi, mut t, mut w) = input_moderate(random, size);
        w[0] += 0.001; // so that some activation is not zero
        let a = &phi * &w;
        t[a.iamax()] = f64::from(a[a.iamax()] < 0.0);
        (phi, t, w * (1000.0 / a.amax()))
    }

    /// This is the mean over the points. The error and its gradient are sums.
    pub fn mistake_mean(phi: &Matrix, t: &Vector, w: &Vector) -> (f64, Vector) {
        let (error, gradient) = cross_entropy(phi, t, w);
        (error / t.len() as f64, gradient / t.len() as f64)
    }

    /// Φᵀ(t − y) is the gradient of the log likelihood. The error is its negative.
    pub fn mistake_uphill(phi: &Matrix, t: &Vector, w: &Vector) -> (f64, Vector) {
        let (error, gradient) = cross_entropy(phi, t, w);
        (error, -gradient)
    }

    /// The gradient has a factor y(1 − y) too many. The sigmoid's slope cancels against the
    /// derivative of the logarithm, and leaves y − t.
    pub fn mistake_extra_slope(phi: &Matrix, t: &Vector, w: &Vector) -> (f64, Vector) {
        let y = (phi * w).map(|a| 1.0 / (1.0 + (-a).exp()));
        let deltas = y.zip_map(t, |y, t| (y - t) * y * (1.0 - y));
        (cross_entropy(phi, t, w).0, phi.tr_mul(&deltas))
    }

    /// Works with the margins z, and treats the two signs separately.
    pub fn alternative_margins(phi: &Matrix, t: &Vector, w: &Vector) -> (f64, Vector) {
        let signs = t.map(|t| 2.0 * t - 1.0);
        let margins = (phi * w).component_mul(&signs);
        let loss = |z: f64| match z > 0.0 {
            true => (1.0 + (-z).exp()).ln(),
            false => (1.0 + z.exp()).ln() - z,
        };
        let deltas = margins.zip_map(&signs, |z, sign| -sign / (1.0 + z.exp()));
        (margins.map(loss).sum(), phi.tr_mul(&deltas))
    }
}
