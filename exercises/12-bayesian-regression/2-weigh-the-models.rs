//! # Weigh the models
//!
//! Several models compete to explain the same N targets. Each has its own design matrix Φ, with its
//! own number of columns M. In each, the weights have the prior N(0, I/α), the bias included, and
//! the noise is Gaussian with precision β. Before the data, all the models are equally probable.
//! How probable is each one afterwards?
//!
//! - `designs` holds the N × M design matrix of each model.
//! - `t` holds the targets. With a few hundred, the evidence can be too small for an `f64`.
//! - `alpha` and `beta` are α and β.
//!
//! Return the posterior probabilities, in the order of `designs`. For example, these two models
//! give the one target a variance of 1 and of 4, so their densities at 0 are in the ratio 2 to 1:
//!
//! ```rust
//! let designs = vec![dmatrix![1.0], dmatrix![1.0, 2.0, 1.0, 1.0]];
//! let t = dvector![0.0];
//! let alpha = 2.0;
//! let beta = 2.0;
//! let expected = dvector![2.0, 1.0] / 3.0;
//! ```
//!
//! ## Hints
//!
//! 1. By Bayes' rule, the probabilities are in proportion to the evidences. Work with their
//!    logarithms, and drop only the terms that are the same for every model.
//! 2. With A = αI + βΦᵀΦ and m = βA⁻¹Φᵀt, what remains of the log evidence is
//!    ½M ln α − ½β‖t − Φm‖² − ½α‖m‖² − ½ ln det A.
//! 3. Subtract the largest log evidence from them all before you take exponentials. That changes
//!    no ratio, and makes the largest exponential 1.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The posterior probability of each model.
pub fn weigh_the_models(designs: &[Matrix], t: &Vector, alpha: f64, beta: f64) -> Vector {
    normalise(Vector::from_fn(designs.len(), |i, _| {
        let (error, log_determinant) = error_and_log_determinant(&designs[i], t, alpha, beta);
        // The terms in N are the same for every model, so they cancel. The term in M does not.
        0.5 * designs[i].ncols() as f64 * alpha.ln() - error - 0.5 * log_determinant
    }))
}

/// E(m), the penalised error at the posterior mean, and ln det A.
fn error_and_log_determinant(phi: &Matrix, t: &Vector, alpha: f64, beta: f64) -> (f64, f64) {
    let a = alpha * Matrix::identity(phi.ncols(), phi.ncols()) + beta * phi.transpose() * phi;
    let factor = a.cholesky().expect("α > 0 makes A positive definite");
    let m = factor.solve(&(beta * phi.transpose() * t));
    let error = 0.5 * beta * (t - phi * &m).norm_squared() + 0.5 * alpha * m.norm_squared();
    (error, factor.ln_determinant())
}

/// Probabilities in proportion to the exponentials of `logs`.
fn normalise(logs: Vector) -> Vector {
    // Relative to the largest, the exponentials cannot all round to zero.
    let ratios = logs.add_scalar(-logs.max()).map(f64::exp);
    &ratios / ratios.sum()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6);

    type Input = (Vec<Matrix>, Vector, f64, f64);

    /// Polynomials of rising degree, and targets from the simplest, so that none is ruled out.
    fn nested(random: &mut Random, n: usize, models: usize, beta: f64) -> Input {
        let phi = random.polynomial(n, models);
        let t = (random.vector(n) / beta.sqrt()).add_scalar(random.normal());
        let designs = (1..=models).map(|m| phi.columns(0, m).into_owned());
        (designs.collect(), t, (2 + random.index(4)) as f64, beta)
    }

    /// rival sets of features, of one size
    pub fn input_rivals(random: &mut Random, size: usize) -> Input {
        let designs = (0..=size).map(|_| random.matrix(size + 2, 2)).collect();
        (designs, random.vector(size + 2), 2.0, 0.5)
    }

    /// polynomials of rising degree
    pub fn input_degrees(random: &mut Random, size: usize) -> Input {
        nested(random, 2 * size + 2, size + 1, 4.0)
    }

    /// so many targets that the evidence underflows
    pub fn input_long(random: &mut Random, size: usize) -> Input {
        // Noise with a standard deviation of 100 puts the log evidence near −6N.
        nested(random, 40 * size, 2, 1e-4)
    }

    /// The probabilities from `score`, a function of M, E(m) and ln det A.
    fn by_score(
        designs: &[Matrix],
        t: &Vector,
        alpha: f64,
        beta: f64,
        score: impl Fn(f64, f64, f64) -> f64,
    ) -> Vector {
        normalise(Vector::from_fn(designs.len(), |i, _| {
            let (error, log_determinant) = error_and_log_determinant(&designs[i], t, alpha, beta);
            score(designs[i].ncols() as f64, error, log_determinant)
        }))
    }

    /// This compares the models at their best weights alone, so an extra column can never hurt. The
    /// evidence integrates over the weights, which brings in ln det A and M ln α.
    pub fn mistake_best_fit(designs: &[Matrix], t: &Vector, alpha: f64, beta: f64) -> Vector {
        by_score(designs, t, alpha, beta, |_, error, _| -error)
    }

    /// The term ½M ln α is missing. It normalises the prior, and it is no constant here, because M
    /// differs from model to model.
    pub fn mistake_prior_constant(designs: &[Matrix], t: &Vector, alpha: f64, beta: f64) -> Vector {
        by_score(designs, t, alpha, beta, |_, error, log| -error - 0.5 * log)
    }

    /// The log determinant has the wrong sign. A is the posterior's precision, so a large
    /// determinant means that few weights fit, and that lowers the evidence.
    pub fn mistake_sign(designs: &[Matrix], t: &Vector, alpha: f64, beta: f64) -> Vector {
        by_score(designs, t, alpha, beta, |m, error, log| {
            0.5 * (m * alpha.ln() + log) - error
        })
    }

    /// The density of t under N(0, I/β + ΦΦᵀ/α).
    pub fn alternative_marginal(designs: &[Matrix], t: &Vector, alpha: f64, beta: f64) -> Vector {
        normalise(Vector::from_fn(designs.len(), |i, _| {
            let noise = Matrix::identity(t.len(), t.len()) / beta;
            let factor = (noise + &designs[i] * designs[i].transpose() / alpha)
                .cholesky()
                .unwrap();
            -0.5 * (factor.ln_determinant() + t.dot(&factor.solve(t)))
        }))
    }
}
