//! # Classify with measurements missing
//!
//! A Gaussian classifier with separate covariances was fitted to complete records. Now a record
//! arrives in which some measurements were never taken, for reasons unrelated to the case. A
//! generative model needs no refitting and no guesses: find the exact posterior of each class,
//! given only the measurements that are there.
//!
//! - `priors` holds the K priors, which are positive and add up to 1.
//! - `means` is K × D, with the mean of class k in row k.
//! - `covariances` holds K positive definite D × D matrices.
//! - `x` has D entries: `Some(value)` for a measurement, and `None` for a missing one. At least
//!   one is present. Read entry i with `if let Some(value) = x[i] { … }`.
//!
//! Return the K posteriors. For example, this record is at the mean of both classes in the one
//! feature that was measured, and in that feature class 1 is twice as wide:
//!
//! ```rust
//! let priors = dvector![0.5, 0.5];
//! let means = dmatrix![1.0, 0.0; 1.0, 5.0];
//! let covariances = vec![dmatrix![1.0, 0.5; 0.5, 1.0], dmatrix![4.0, 0.0; 0.0, 9.0]];
//! let x = vec![Some(1.0), None];
//! let expected = dvector![2.0, 1.0] / 3.0;
//! ```
//!
//! ## Hints
//!
//! 1. Bayes' rule needs the density of what was observed. By the sum rule, that is the class's
//!    density with the missing features integrated out.
//! 2. Lesson 4 found the marginal of a Gaussian: keep the observed entries of the mean, and the
//!    observed rows and columns of the covariance. See `select_rows` and `select_columns`.
//! 3. With those smaller μₖ and Σₖ, take the softmax of
//!    aₖ = −½(x − μₖ)ᵀΣₖ⁻¹(x − μₖ) − ½ ln |Σₖ| + ln πₖ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// p(Cₖ | the observed entries of x), for each class.
pub fn posteriors(
    priors: &Vector,
    means: &Matrix,
    covariances: &[Matrix],
    x: &[Option<f64>],
) -> Vector {
    let seen: Vec<usize> = (0..x.len()).filter(|&i| x[i].is_some()).collect();
    let values = Vector::from_iterator(seen.len(), x.iter().flatten().copied());
    let activations = Vector::from_fn(priors.len(), |k, _| {
        // Integrating features out of a Gaussian just deletes their rows and columns.
        let mean = means.row(k).transpose().select_rows(&seen);
        let sigma = covariances[k].select_rows(&seen).select_columns(&seen);
        log_density(&(&values - mean), sigma) + priors[k].ln()
    });
    let weights = activations.add_scalar(-activations.max()).map(f64::exp);
    &weights / weights.sum()
}

/// The log of a Gaussian density, without the term in 2π that all classes share.
fn log_density(deviation: &Vector, sigma: Matrix) -> f64 {
    let factor = sigma.cholesky().expect("Σ is positive definite");
    -0.5 * deviation.dot(&factor.solve(deviation)) - 0.5 * factor.determinant().ln()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-7);

    type Input = (Vector, Matrix, Vec<Matrix>, Vec<Option<f64>>);

    fn record(random: &mut Random, classes: usize, features: usize, missing: usize) -> Input {
        let shares = Vector::from_fn(classes, |_, _| (1 + random.index(5)) as f64);
        let covariance = |_| {
            let root = random.matrix(features, features);
            &root * root.transpose() + Matrix::identity(features, features)
        };
        let covariances = (0..classes).map(covariance).collect();
        let mut x: Vec<_> = (0..features)
            .map(|i| (i >= missing).then(|| random.normal()))
            .collect();
        x.rotate_left(random.index(features));
        let means = random.matrix(classes, features);
        (&shares / shares.sum(), means, covariances, x)
    }

    /// complete records
    pub fn input_complete(random: &mut Random, size: usize) -> Input {
        record(random, 2 + size / 3, 1 + size / 2, 0)
    }

    /// one measurement missing
    pub fn input_one(random: &mut Random, size: usize) -> Input {
        record(random, 2 + size / 3, 1 + size, 1)
    }

    /// only one measurement present
    pub fn input_most(random: &mut Random, size: usize) -> Input {
        record(random, 2 + size / 2, 2 + size, 1 + size)
    }

    /// several missing and several present
    pub fn input_several(random: &mut Random, size: usize) -> Input {
        record(random, 2 + size / 2, 3 + size, 2 + size / 3)
    }

    /// Bayes' rule, from each class's density given its deviation (0 where missing) and covariance.
    fn bayes(
        (priors, means, covariances, x): (&Vector, &Matrix, &[Matrix], &[Option<f64>]),
        density: impl Fn(Vector, &Matrix, &[usize]) -> f64,
    ) -> Vector {
        let seen: Vec<usize> = (0..x.len()).filter(|&i| x[i].is_some()).collect();
        let joint = Vector::from_fn(priors.len(), |k, _| {
            let deviation =
                Vector::from_fn(x.len(), |i, _| x[i].map_or(0.0, |v| v - means[(k, i)]));
            priors[k] * density(deviation, &covariances[k], &seen)
        });
        &joint / joint.sum()
    }

    fn block(matrix: &Matrix, seen: &[usize]) -> Matrix {
        matrix.select_rows(seen).select_columns(seen)
    }

    fn inverse(matrix: &Matrix) -> Matrix {
        matrix.clone().try_inverse().unwrap()
    }

    /// This treats a missing measurement as a measurement of 0, which invents evidence.
    pub fn mistake_zeros(p: &Vector, m: &Matrix, c: &[Matrix], x: &[Option<f64>]) -> Vector {
        let filled: Vec<_> = x.iter().map(|entry| entry.or(Some(0.0))).collect();
        posteriors(p, m, c, &filled)
    }

    /// Filling a gap with the class's mean claims that it was measured, and was exactly typical.
    /// Integrate over all the values that it might have had.
    pub fn mistake_means(p: &Vector, m: &Matrix, c: &[Matrix], x: &[Option<f64>]) -> Vector {
        bayes((p, m, c, x), |d, sigma, _| {
            log_density(&d, sigma.clone()).exp()
        })
    }

    /// This takes a block of Σ⁻¹, which belongs to a conditional. For a marginal, take the block
    /// of Σ first, and invert afterwards.
    pub fn mistake_precision(p: &Vector, m: &Matrix, c: &[Matrix], x: &[Option<f64>]) -> Vector {
        bayes((p, m, c, x), |d, sigma, seen| {
            let conditional = inverse(&block(&inverse(sigma), seen));
            log_density(&d.select_rows(seen), conditional).exp()
        })
    }

    /// The term −½ ln |Σₖ| is missing. It cancels only when the classes share one covariance.
    pub fn mistake_no_volume(p: &Vector, m: &Matrix, c: &[Matrix], x: &[Option<f64>]) -> Vector {
        bayes((p, m, c, x), |d, sigma, seen| {
            let (d, sigma) = (d.select_rows(seen), block(sigma, seen));
            (-0.5 * d.dot(&(inverse(&sigma) * &d))).exp()
        })
    }

    /// Plain densities, with an explicit inverse and determinant.
    pub fn alternative_plain(p: &Vector, m: &Matrix, c: &[Matrix], x: &[Option<f64>]) -> Vector {
        bayes((p, m, c, x), |d, sigma, seen| {
            let (d, sigma) = (d.select_rows(seen), block(sigma, seen));
            let volume = (&sigma * std::f64::consts::TAU).determinant().sqrt();
            (-0.5 * d.dot(&(inverse(&sigma) * &d))).exp() / volume
        })
    }
}
