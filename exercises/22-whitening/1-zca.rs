//! # Whiten new data
//!
//! Learn a damped ZCA whitening from some training points, and apply it to new ones:
//!
//! z = U (Λ + εI)^(−1/2) Uᵀ (x − x̄),
//!
//! where x̄ is the training mean, and S = UΛUᵀ is the training covariance, which divides by N.
//!
//! - `train` is N × D and `new` has D columns. Both have one point to a row.
//! - `epsilon` is ε, which is positive. S may be singular.
//!
//! Return the whitened `new`, one point to a row. For example, here the variances are 3 and 0:
//!
//! ```rust
//! let train = dmatrix![0.0, 5.0; 0.0, 5.0; 0.0, 5.0; 4.0, 5.0];
//! let new = dmatrix![7.0, 6.0];
//! let epsilon = 1.0;
//! let expected = dmatrix![3.0, 1.0];
//! ```
//!
//! ## Hints
//!
//! 1. Take x̄ and S from `train` alone. `train.row_mean()` is x̄ as a row.
//! 2. `s.symmetric_eigen()` has the fields `eigenvalues` and `eigenvectors`. Their order and signs
//!    do not matter here, because U appears twice.
//! 3. The matrix W is symmetric, so the answer is the deviations of `new` from x̄, times W.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The rows of `new`, whitened by the mean and covariance of `train`.
pub fn zca(train: &Matrix, new: &Matrix, epsilon: f64) -> Matrix {
    deviations(new, train) * stretch(train, |lambda| 1.0 / (lambda + epsilon).sqrt())
}

/// The rows of `x`, less the mean of `train`.
fn deviations(x: &Matrix, train: &Matrix) -> Matrix {
    let mean = train.row_mean();
    x.map_with_location(|_, i, entry| entry - mean[i])
}

/// Turns to the principal axes, multiplies axis i by `factor(λᵢ)`, and turns back.
fn stretch(train: &Matrix, factor: impl Fn(f64) -> f64) -> Matrix {
    let centred = deviations(train, train);
    let eigen = (centred.tr_mul(&centred) / train.nrows() as f64).symmetric_eigen();
    let u = eigen.eigenvectors;
    &u * Matrix::from_diagonal(&eigen.eigenvalues.map(factor)) * u.transpose()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6);

    fn inputs(random: &mut Random, d: usize, rank: usize) -> (Matrix, Matrix, f64) {
        let variances = random.spectrum(rank);
        (
            random.cloud(2 * rank + 2, d, &variances),
            random.matrix(3, d),
            (1 + random.index(5)) as f64 / 10.0,
        )
    }

    /// variance in every direction
    pub fn input_full(random: &mut Random, size: usize) -> (Matrix, Matrix, f64) {
        inputs(random, size + 1, size + 1)
    }

    /// a flat cloud
    pub fn input_flat(random: &mut Random, size: usize) -> (Matrix, Matrix, f64) {
        inputs(random, size + 2, size)
    }

    /// The new points were centred on their own mean. They must go through the very same map as the
    /// training points, so subtract the training mean.
    pub fn mistake_own_mean(train: &Matrix, new: &Matrix, epsilon: f64) -> Matrix {
        deviations(new, new) * stretch(train, |lambda| 1.0 / (lambda + epsilon).sqrt())
    }

    /// This divides by the variances. To bring a variance to 1, divide by its square root.
    pub fn mistake_no_root(train: &Matrix, new: &Matrix, epsilon: f64) -> Matrix {
        deviations(new, train) * stretch(train, |lambda| 1.0 / (lambda + epsilon))
    }

    /// This covariance divides by N − 1. Ours divides by N.
    pub fn mistake_unbiased(train: &Matrix, new: &Matrix, epsilon: f64) -> Matrix {
        let n = train.nrows() as f64;
        deviations(new, train)
            * stretch(train, |lambda| {
                1.0 / (lambda * n / (n - 1.0) + epsilon).sqrt()
            })
    }

    /// The square root of S + εI by Newton's iteration, with no eigenvectors.
    pub fn alternative_iteration(train: &Matrix, new: &Matrix, epsilon: f64) -> Matrix {
        let centred = deviations(train, train);
        let mut inverse_root = Matrix::identity(train.ncols(), train.ncols());
        let mut root = centred.tr_mul(&centred) / train.nrows() as f64 + epsilon * &inverse_root;
        let inverse = |a: &Matrix| a.clone().try_inverse().unwrap();
        for _ in 0..20 {
            (root, inverse_root) = (
                (&root + inverse(&inverse_root)) / 2.0,
                (&inverse_root + inverse(&root)) / 2.0,
            );
        }
        deviations(new, train) * inverse_root
    }
}
