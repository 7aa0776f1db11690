//! # Two ways to be strange
//!
//! When the training points lie in a flat subspace, a new point can be unusual in two ways: it can
//! be far out *within* the subspace, or it can be *off* it. Whitening measures the first and is
//! blind to the second. Measure both.
//!
//! - `train` is N × D, with one point to a row. Its covariance divides by N. Each eigenvalue is
//!   either zero, apart from rounding, or more than 10⁻⁴ times the largest. The data may be on any
//!   scale.
//! - `point` holds the D coordinates of the new point.
//!
//! Return two distances, not their squares: the length of the point after whitening along the
//! directions that have variance, and its ordinary distance from the subspace through the mean that
//! those directions span. For example, here the standard deviation along the line is 2:
//!
//! ```rust
//! let train = dmatrix![-1.0, 5.0; 3.0, 5.0];
//! let point = dvector![7.0, 9.0];
//! let expected = (3.0, 4.0);
//! ```
//!
//! ## Hints
//!
//! 1. Find the score of `point` − x̄ on every eigenvector of the covariance.
//! 2. Sort the eigenvectors into two kinds by their eigenvalues. A computed zero is tiny, of either
//!    sign, and in proportion to the largest eigenvalue, so compare it with that.
//! 3. For λᵢ above 10⁻⁸ times the largest, add score²/λᵢ to one sum. For the rest, add score² to
//!    another. Return the two square roots.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The whitened distance within the data's subspace, and the plain distance from that subspace.
pub fn novelty(train: &Matrix, point: &Vector) -> (f64, f64) {
    let (lambda, scores) = principal_scores(train, point);
    // Rounding errors scale with the data, so the cut-off must too.
    distances(&lambda, &scores, 1e-8 * lambda.max())
}

fn covariance(train: &Matrix) -> Matrix {
    let mean = train.row_mean();
    let centred = train.map_with_location(|_, i, entry| entry - mean[i]);
    centred.tr_mul(&centred) / train.nrows() as f64
}

/// The eigenvalues, and the point's score on each eigenvector.
fn principal_scores(train: &Matrix, point: &Vector) -> (Vector, Vector) {
    let eigen = covariance(train).symmetric_eigen();
    (
        eigen.eigenvalues,
        eigen.eigenvectors.tr_mul(&(point - train.row_mean_tr())),
    )
}

fn distances(lambda: &Vector, scores: &Vector, cut_off: f64) -> (f64, f64) {
    let (mut within, mut off) = (0.0, 0.0);
    for (&lambda, score) in lambda.iter().zip(scores) {
        if lambda > cut_off {
            within += score * score / lambda;
        } else {
            off += score * score;
        }
    }
    (within.sqrt(), off.sqrt())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-5);

    fn inputs(random: &mut Random, size: usize, scale: f64) -> (Matrix, Vector) {
        let (variances, d) = (random.spectrum(size), size + 1 + size / 2);
        (
            scale * random.cloud(2 * size + 2, d, &variances),
            scale * random.vector(d),
        )
    }

    /// a flat cloud
    pub fn input_flat(random: &mut Random, size: usize) -> (Matrix, Vector) {
        inputs(random, size, 1.0)
    }

    /// very small and very large units
    pub fn input_units(random: &mut Random, size: usize) -> (Matrix, Vector) {
        inputs(random, size, [1e7, 1e-7][size % 2])
    }

    /// These are the squares of the distances.
    pub fn mistake_squared(train: &Matrix, point: &Vector) -> (f64, f64) {
        let (within, off) = novelty(train, point);
        (within * within, off * off)
    }

    /// The point was measured from the origin. Subtract the training mean from it first.
    pub fn mistake_not_centred(train: &Matrix, point: &Vector) -> (f64, f64) {
        novelty(train, &(point + train.row_mean_tr()))
    }

    /// The first distance is in the data's own units. Divide each score by its standard deviation.
    pub fn mistake_not_whitened(train: &Matrix, point: &Vector) -> (f64, f64) {
        let off = novelty(train, point).1;
        (
            ((point - train.row_mean_tr()).norm_squared() - off * off).sqrt(),
            off,
        )
    }

    /// The pseudo-inverse of S, which also gives the projection.
    pub fn alternative_projection(train: &Matrix, point: &Vector) -> (f64, f64) {
        let s = covariance(train);
        let mut eigen = s.clone().symmetric_eigen();
        eigen.eigenvalues.apply(|lambda| {
            *lambda = if *lambda > 1e-6 * s.trace() {
                1.0 / *lambda
            } else {
                0.0
            }
        });
        let deviation = point - train.row_mean_tr();
        let solved = eigen.recompose() * &deviation;
        (
            deviation.dot(&solved).sqrt(),
            (deviation - s * solved).norm(),
        )
    }
}
