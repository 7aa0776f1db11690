//! # From two Gaussians to a sigmoid
//!
//! Model two classes as Gaussians with one shared covariance, and fit the priors, the means and
//! the covariance by maximum likelihood. The posterior of class 1 is then σ(wᵀx + w₀). Find w
//! and w₀.
//!
//! - `x` is the N × D matrix X, with one row per point.
//! - `labels` holds the class of each row, 0 or 1. Both occur, and the shared covariance is
//!   invertible.
//!
//! Return (w, w₀), so that wᵀx + w₀ = ln p(class 1 | x) − ln p(class 0 | x). For example, here the
//! means are 0 and 4, the shared variance is 10/6, and class 1 is twice as common:
//!
//! ```rust
//! let x = dmatrix![-1.0; 1.0; 2.0; 4.0; 4.0; 6.0];
//! let labels = vec![0, 0, 1, 1, 1, 1];
//! let expected = (dvector![2.4], -4.8 + 2.0_f64.ln());
//! ```
//!
//! ## Hints
//!
//! 1. You need three things from each class: its size, its mean, and its points' deviations from
//!    that mean. `x.row(n).transpose()` is point n as a column.
//! 2. Σ is the average of (xₙ − μₖ)(xₙ − μₖ)ᵀ over all N points, each about its own class's mean.
//! 3. Solve Σw = μ₁ − μ₀. Then w₀ = −wᵀ(μ₀ + μ₁)/2 + ln(N₁/N₀).

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights and bias of the log odds of class 1 against class 0.
pub fn log_odds(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
    let pooled = (scatter(&class(x, labels, 0)) + scatter(&class(x, labels, 1))) / x.nrows() as f64;
    with_covariance(x, labels, pooled)
}

fn with_covariance(x: &Matrix, labels: &[usize], sigma: Matrix) -> (Vector, f64) {
    let (zero, one) = (class(x, labels, 0), class(x, labels, 1));
    let (mu_0, mu_1) = (zero.row_mean_tr(), one.row_mean_tr());
    let factor = sigma.cholesky().expect("the covariance is invertible");
    let w = factor.solve(&(&mu_1 - &mu_0));
    // Midway between the means the densities are equal, and only the priors are left.
    let prior_odds = one.nrows() as f64 / zero.nrows() as f64;
    let w_0 = -w.dot(&(mu_0 + mu_1)) / 2.0 + prior_odds.ln();
    (w, w_0)
}

/// The rows of class k.
fn class(x: &Matrix, labels: &[usize], k: usize) -> Matrix {
    let rows: Vec<usize> = (0..labels.len()).filter(|&n| labels[n] == k).collect();
    x.select_rows(&rows)
}

/// The sum of (x − mean)(x − mean)ᵀ over the rows.
fn scatter(rows: &Matrix) -> Matrix {
    let mean = rows.row_mean();
    let deviations = rows.map_with_location(|_, i, entry| entry - mean[i]);
    deviations.transpose() * deviations
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    /// classes of equal size
    pub fn input_equal(random: &mut Random, size: usize) -> (Matrix, Vec<usize>) {
        random.classes(&[size + 3, size + 3], 1 + size / 2)
    }

    /// classes of different sizes
    pub fn input_unequal(random: &mut Random, size: usize) -> (Matrix, Vec<usize>) {
        let mut counts = [3, 2 * size + 3];
        counts.rotate_left(size % 2);
        random.classes(&counts, 1 + size / 2)
    }

    fn prior_log_odds(labels: &[usize]) -> f64 {
        let ones: usize = labels.iter().sum();
        (ones as f64 / (labels.len() - ones) as f64).ln()
    }

    /// The priors are missing. They add ln(N₁/N₀) to the bias.
    pub fn mistake_no_priors(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        let (w, w_0) = log_odds(x, labels);
        (w, w_0 - prior_log_odds(labels))
    }

    /// This is the covariance of all the inputs, which includes the gap between the classes.
    /// Measure each point from the mean of its own class.
    pub fn mistake_total_covariance(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        with_covariance(x, labels, scatter(x) / x.nrows() as f64)
    }

    /// The two classes' covariances count equally here. Maximum likelihood weights each by Nₖ/N.
    pub fn mistake_plain_average(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        let [zero, one] = [0, 1]
            .map(|k| class(x, labels, k))
            .map(|rows| scatter(&rows) / rows.nrows() as f64);
        with_covariance(x, labels, (zero + one) / 2.0)
    }

    /// This divides the scatter by N − 2. The maximum-likelihood estimate divides by N.
    pub fn mistake_unbiased(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        let within = scatter(&class(x, labels, 0)) + scatter(&class(x, labels, 1));
        with_covariance(x, labels, within / (x.nrows() - 2) as f64)
    }

    /// These are the log odds of class 0 against class 1. Subtract the other way round.
    pub fn mistake_reversed(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        let (w, w_0) = log_odds(x, labels);
        (-w, -w_0)
    }

    /// One activation for each class, from an explicit inverse, and then their difference.
    pub fn alternative_activations(x: &Matrix, labels: &[usize]) -> (Vector, f64) {
        let within = scatter(&class(x, labels, 0)) + scatter(&class(x, labels, 1));
        let precision = (within / x.nrows() as f64).try_inverse().unwrap();
        let [mu_0, mu_1] = [0, 1].map(|k| class(x, labels, k).row_mean_tr());
        let (for_0, for_1) = (&precision * &mu_0, &precision * &mu_1);
        let bias = 0.5 * (for_0.dot(&mu_0) - for_1.dot(&mu_1)) + prior_log_odds(labels);
        (for_1 - for_0, bias)
    }
}
