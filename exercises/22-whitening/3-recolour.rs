//! # From one covariance to another
//!
//! A model was trained on one laboratory's measurements, and must now work on another's. We can
//! *recolour* the new data, so that they have the covariance that the model expects. Many linear
//! maps do that. Find the one that moves the points least, in mean squared distance.
//!
//! You may use this fact, of which ZCA is the case C = I: the best map is y = x̄ + A (x − x̄), where
//! A is the only *symmetric positive definite* matrix that gives the right covariance.
//!
//! - `x` is N × D, with one point to a row. Its covariance S divides by N, and is positive definite.
//! - `target` is the D × D covariance C that is wanted, also positive definite.
//!
//! Return the moved points, one to a row. Their mean stays where it was. For example, here S = I:
//!
//! ```rust
//! let x = dmatrix![2.0, 1.0; 2.0, -1.0; 0.0, 1.0; 0.0, -1.0];
//! let target = dmatrix![5.0, 4.0; 4.0, 5.0];
//! let expected = dmatrix![4.0, 3.0; 2.0, -1.0; 0.0, 1.0; -2.0, -3.0];
//! ```
//!
//! ## Hints
//!
//! 1. You need ASA = C. Whitening and then colouring, C^(1/2) S^(−1/2), gives the right covariance,
//!    but a product of symmetric matrices is seldom symmetric.
//! 2. Write R for S^(1/2), and multiply ASA = C by R on both sides. The left side is now the square
//!    of a symmetric matrix.
//! 3. (RAR)² = RCR, so A = R⁻¹ (RCR)^(1/2) R⁻¹. To raise a symmetric matrix to a power, raise its
//!    eigenvalues to that power and keep its eigenvectors.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The points nearest to `x` that a linear map about their mean can give the covariance `target`.
pub fn recolour(x: &Matrix, target: &Matrix) -> Matrix {
    let s = covariance(x);
    let (root, inverse_root) = (power(&s, 0.5), power(&s, -0.5));
    // With R = S^(1/2), ASA = C becomes (RAR)² = RCR, which has one positive definite root.
    let a = &inverse_root * power(&(&root * target * &root), 0.5) * &inverse_root;
    about_the_mean(x, &a)
}

fn centre(x: &Matrix) -> Matrix {
    let mean = x.row_mean();
    x.map_with_location(|_, i, entry| entry - mean[i])
}

fn covariance(x: &Matrix) -> Matrix {
    centre(x).tr_mul(&centre(x)) / x.nrows() as f64
}

/// A power of a symmetric positive definite matrix.
fn power(matrix: &Matrix, exponent: f64) -> Matrix {
    let mut eigen = matrix.clone().symmetric_eigen();
    eigen.eigenvalues = eigen.eigenvalues.map(|lambda| lambda.powf(exponent));
    eigen.recompose()
}

/// x̄ + A (x − x̄) for each row.
fn about_the_mean(x: &Matrix, a: &Matrix) -> Matrix {
    x - centre(x) + centre(x) * a.transpose()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6);

    fn cloud(random: &mut Random, d: usize) -> Matrix {
        let variances = random.spectrum(d);
        random.cloud(2 * d + 1, d, &variances)
    }

    /// uncorrelated targets
    pub fn input_diagonal(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        let variances = random.vector(size + 1).map(|entry| 0.5 + entry.abs());
        (cloud(random, size + 1), Matrix::from_diagonal(&variances))
    }

    /// correlated targets
    pub fn input_correlated(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        (
            cloud(random, size + 1),
            covariance(&cloud(random, size + 1)),
        )
    }

    /// Whitening by ZCA and then colouring gives the right covariance, but the whole map is not
    /// symmetric. It turns the cloud a little, and so moves it further than it need.
    pub fn mistake_two_stages(x: &Matrix, target: &Matrix) -> Matrix {
        about_the_mean(x, &(power(target, 0.5) * power(&covariance(x), -0.5)))
    }

    /// Cholesky factors give the right covariance, but the map is triangular, and not symmetric.
    pub fn mistake_cholesky(x: &Matrix, target: &Matrix) -> Matrix {
        let factor = |matrix: Matrix| matrix.cholesky().unwrap().l();
        about_the_mean(
            x,
            &(factor(target.clone()) * factor(covariance(x)).try_inverse().unwrap()),
        )
    }

    /// The map is right, but the points have been left centred on the origin. Add the mean back.
    pub fn mistake_mean_lost(x: &Matrix, target: &Matrix) -> Matrix {
        centre(&recolour(x, target))
    }

    /// The same matrix, from the target's side.
    pub fn alternative_from_target(x: &Matrix, target: &Matrix) -> Matrix {
        let root = power(target, 0.5);
        about_the_mean(
            x,
            &(&root * power(&(&root * covariance(x) * &root), -0.5) * &root),
        )
    }
}
