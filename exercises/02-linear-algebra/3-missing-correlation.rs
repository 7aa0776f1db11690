//! # The missing correlation
//!
//! Two surveys asked the same K questions, and each asked one more of its own: p in the first,
//! and q in the second. Nobody answered both p and q, so their correlation c was never measured.
//! Find the range of c for which the whole (K + 2) × (K + 2) table is positive semidefinite.
//!
//! - `shared` is the K × K table of correlations among the shared questions, with K ≥ 1. It is
//!   positive definite, with ones on its diagonal.
//! - `p` and `q` hold the correlations of p and of q with each shared question.
//!
//! Some c is always possible. Return the pair (lowest, highest). For example, with one shared
//! question the range is 0.8 × 0.6 ± 0.6 × 0.8:
//!
//! ```rust
//! let shared = dmatrix![1.0];
//! let p = dvector![0.8];
//! let q = dvector![0.6];
//! let expected = (0.0, 0.96);
//! ```
//!
//! ## Hints
//!
//! 1. Write the table in blocks, with p and q in one group and the shared questions in the other.
//! 2. The table is positive semidefinite exactly when the Schur complement of `shared` is. That
//!    is a 2 × 2 matrix, whatever K is.
//! 3. With R = `shared`, its diagonal holds 1 − pᵀR⁻¹p and 1 − qᵀR⁻¹q, and its other entry is
//!    c − pᵀR⁻¹q. Find the two values of c at which its determinant is zero.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The lowest and highest possible correlation between p and q.
pub fn correlation_range(shared: &Matrix, p: &Vector, q: &Vector) -> (f64, f64) {
    let factor = shared.clone().cholesky().expect("positive definite");
    let through_shared = |a: &Vector, b: &Vector| a.dot(&factor.solve(b));
    // The Schur complement's diagonal: the variance that the shared questions leave unexplained.
    let (left_in_p, left_in_q) = (1.0 - through_shared(p, p), 1.0 - through_shared(q, q));
    // Its determinant is left_in_p × left_in_q − (c − centre)², which must not be negative.
    let centre = through_shared(p, q);
    let half_width = (left_in_p * left_in_q).sqrt();
    (centre - half_width, centre + half_width)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    /// Cosines between independent columns always make a positive definite table.
    fn surveys(random: &mut Random, k: usize) -> (Matrix, Vector, Vector) {
        let columns = random.design(k + 4, k + 2);
        let mut table = columns.map_with_location(|_, j, entry| entry / columns.column(j).norm());
        table = table.transpose() * table;
        table.fill_diagonal(1.0);
        let with_shared = |j: usize| table.column(j).rows(0, k).into_owned();
        let shared = table.view((0, 0), (k, k)).into_owned();
        (shared, with_shared(k), with_shared(k + 1))
    }

    /// one shared question
    pub fn input_one(random: &mut Random, _size: usize) -> (Matrix, Vector, Vector) {
        surveys(random, 1)
    }

    /// several shared questions
    pub fn input_several(random: &mut Random, size: usize) -> (Matrix, Vector, Vector) {
        surveys(random, size + 1)
    }

    /// This treats the shared questions as uncorrelated, so it counts what they have in common
    /// more than once. The Schur complement has the inverse of `shared` in the middle.
    pub fn mistake_uncorrelated(_shared: &Matrix, p: &Vector, q: &Vector) -> (f64, f64) {
        correlation_range(&Matrix::identity(p.len(), p.len()), p, q)
    }

    /// The centre is right, but the product of the two diagonal entries bounds the *square* of
    /// the distance from it.
    pub fn mistake_no_root(shared: &Matrix, p: &Vector, q: &Vector) -> (f64, f64) {
        let (low, high) = correlation_range(shared, p, q);
        let (centre, square) = ((low + high) / 2.0, ((high - low) / 2.0).powi(2));
        (centre - square, centre + square)
    }

    /// This applies the lesson's formula to each shared question alone. Together they explain more
    /// of p and q than any one does, and leave a narrower range.
    pub fn mistake_one_at_a_time(_shared: &Matrix, p: &Vector, q: &Vector) -> (f64, f64) {
        let half_widths = p.zip_map(q, |a, b| ((1.0 - a * a) * (1.0 - b * b)).sqrt());
        let centres = p.component_mul(q);
        (
            (&centres - &half_widths).max(),
            (centres + half_widths).min(),
        )
    }

    /// The whole table's determinant is a quadratic in c, which three values fix.
    pub fn alternative_roots(shared: &Matrix, p: &Vector, q: &Vector) -> (f64, f64) {
        let k = p.len();
        let determinant = |c: f64| {
            let entry = |i: usize, j: usize| match (i.min(j), i.max(j)) {
                (i, j) if i == j => 1.0,
                (i, j) if j < k => shared[(i, j)],
                (i, j) if i < k => [p, q][j - k][i],
                _ => c,
            };
            Matrix::from_fn(k + 2, k + 2, entry).determinant()
        };
        let [below, at, above] = [-1.0, 0.0, 1.0].map(determinant);
        let (a, b) = ((above + below) / 2.0 - at, (above - below) / 2.0);
        let root = (b * b - 4.0 * a * at).sqrt();
        ((root - b) / (2.0 * a), (-root - b) / (2.0 * a))
    }
}
