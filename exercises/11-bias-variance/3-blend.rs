//! # The best blend
//!
//! J methods each predict the same number h. They are trained on the same data, so their
//! predictions y₁, …, y_J tend to err together. A blend Σⱼ aⱼyⱼ, whose weights add up to 1, can
//! still beat them all. Find the weights with the least 𝔼[(Σⱼ aⱼyⱼ − h)²], where the expectation
//! is over data sets. A weight may be negative.
//!
//! - `bias` holds bⱼ = 𝔼[yⱼ] − h for each method.
//! - `covariance` is the J × J covariance matrix C of the predictions. It is positive definite.
//!
//! Return the weights, and that least expected squared error. For example, here the first method
//! alone has an error of 1, and the second has an error of 2² + 1 = 5:
//!
//! ```rust
//! let bias = dvector![0.0, 2.0];
//! let covariance = dmatrix![1.0, 0.5; 0.5, 1.0];
//! let expected = (dvector![0.9, 0.1], 0.95);
//! ```
//!
//! ## Hints
//!
//! 1. The blend is a method too. Write its bias and its variance in terms of a, b and C.
//! 2. Its bias is aᵀb and its variance is aᵀCa, so its error is aᵀAa with A = bbᵀ + C. Minimise
//!    that subject to aᵀ1 = 1, with a Lagrange multiplier.
//! 3. At the minimum, Aa is a multiple of 1. So solve Av = 1, and scale v to add up to 1.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights of the best blend, and its bias² + variance.
pub fn best_blend(bias: &Vector, covariance: &Matrix) -> (Vector, f64) {
    // The blend's bias² + variance is (aᵀb)² + aᵀCa = aᵀAa.
    let second_moments = bias * bias.transpose() + covariance;
    // The constraint's gradient is 1, so at the minimum Aa is a multiple of 1.
    let factor = second_moments.cholesky().expect("A is positive definite");
    let v = factor.solve(&Vector::repeat(bias.len(), 1.0));
    // With a = v / Σv, the error aᵀAa is aᵀ1 / Σv = 1 / Σv.
    (&v / v.sum(), 1.0 / v.sum())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6);

    fn correlated(random: &mut Random, methods: usize) -> Matrix {
        let shared = random.matrix(methods, 2);
        &shared * shared.transpose() + Matrix::identity(methods, methods) * 0.5
    }

    /// unbiased methods that err together
    pub fn input_unbiased(random: &mut Random, size: usize) -> (Vector, Matrix) {
        (Vector::zeros(size + 1), correlated(random, size + 1))
    }

    /// biased methods that err independently
    pub fn input_independent(random: &mut Random, size: usize) -> (Vector, Matrix) {
        let variances = random.vector(size + 1).map(|v| 0.5 + v.abs());
        (random.vector(size + 1), Matrix::from_diagonal(&variances))
    }

    /// biased methods that err together
    pub fn input_both(random: &mut Random, size: usize) -> (Vector, Matrix) {
        (random.vector(size + 1), correlated(random, size + 1))
    }

    /// This blend has the least variance. The error to minimise includes the blend's squared bias.
    pub fn mistake_variance_only(bias: &Vector, covariance: &Matrix) -> (Vector, f64) {
        best_blend(&(bias * 0.0), covariance)
    }

    /// This charges each method for its own bias, Σ aⱼ²bⱼ². The blend has a single bias, Σ aⱼbⱼ,
    /// in which biases of opposite signs cancel. Square that.
    pub fn mistake_separate_biases(bias: &Vector, covariance: &Matrix) -> (Vector, f64) {
        let squares = Matrix::from_diagonal(&bias.component_mul(bias));
        best_blend(&(bias * 0.0), &(covariance + squares))
    }

    /// Weighting each method by one over its own error is best only if the errors are unrelated.
    /// Two methods that make the same errors should share one vote.
    pub fn mistake_inverse_errors(bias: &Vector, covariance: &Matrix) -> (Vector, f64) {
        let v = (bias.component_mul(bias) + covariance.diagonal()).map(f64::recip);
        (&v / v.sum(), 1.0 / v.sum())
    }

    /// Removes the constraint by writing a = e₁ + Dz, where each column of D adds up to zero.
    pub fn alternative_eliminate(bias: &Vector, covariance: &Matrix) -> (Vector, f64) {
        let j = bias.len();
        let moments = bias * bias.transpose() + covariance;
        let d = Matrix::identity(j - 1, j - 1).insert_row(0, -1.0);
        let curvature = (d.transpose() * &moments * &d).try_inverse().unwrap();
        let mut a = -&d * curvature * d.transpose() * moments.column(0);
        a[0] += 1.0;
        let error = a.dot(bias).powi(2) + a.dot(&(covariance * &a));
        (a, error)
    }
}
