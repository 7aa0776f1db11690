//! # Train a perceptron
//!
//! Start from w = 0 and visit the rows in order, first to last, `epochs` times over. Point n is a
//! mistake if tₙwᵀφₙ ≤ 0, so a point exactly on the boundary counts as one. After each mistake,
//! and before looking at the next row, set w ← w + tₙφₙ.
//!
//! - `phi` is the N × M design matrix, with φₙ in row n. It already holds any column of ones.
//! - `t` holds the N targets, each +1 or −1. The classes need not be separable.
//! - `epochs` is at least 1.
//!
//! Return the last weights and the total number of updates. For example, here the weights go from
//! (0, 0) to (1, 2) and (0, 1) in the first epoch, and to (−1, 0) in the second:
//!
//! ```rust
//! let phi = dmatrix![1.0, 2.0; 1.0, 1.0];
//! let t = dvector![1.0, -1.0];
//! let epochs = 2;
//! let expected = (dvector![-1.0, 0.0], 3);
//! ```
//!
//! ## Hints
//!
//! 1. You need a loop over the rows inside a loop over the epochs, and two `mut` variables.
//! 2. `phi.row(n).transpose()` is φₙ as a column, and `w.dot(&…)` is an inner product.
//! 3. Work out the margin with the weights as they are *now*. With `<` in place of `<=`, the
//!    weights would never leave 0.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The perceptron's weights after `epochs` passes, and the number of updates that it made.
pub fn train(phi: &Matrix, t: &Vector, epochs: usize) -> (Vector, usize) {
    let mut w = Vector::zeros(phi.ncols());
    let mut updates = 0;
    for _ in 0..epochs {
        for n in 0..phi.nrows() {
            // tₙφₙ both measures the margin and mends it.
            let signed = phi.row(n).transpose() * t[n];
            if w.dot(&signed) <= 0.0 {
                w += signed;
                updates += 1;
            }
        }
    }
    (w, updates)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-9).or_absolute(1e-9);

    /// Whole numbers, so that a margin of zero is exactly zero by any method.
    fn design(random: &mut Random, size: usize) -> Matrix {
        let x = random.matrix(4 + 3 * size, 1 + size / 2);
        x.map(|entry| (2.0 * entry).round()).insert_column(0, 1.0)
    }

    /// separable classes
    pub fn input_separable(random: &mut Random, size: usize) -> (Matrix, Vector, usize) {
        let phi = design(random, size);
        let t = phi.column(1).map(|x| (x - 0.5).signum());
        (phi, t, 2 * size)
    }

    /// overlapping classes
    pub fn input_overlapping(random: &mut Random, size: usize) -> (Matrix, Vector, usize) {
        let phi = design(random, size);
        let t = random.vector(phi.nrows()).map(f64::signum);
        (phi, t, 1 + size)
    }

    fn signed_rows(phi: &Matrix, t: &Vector) -> Matrix {
        Matrix::from_diagonal(t) * phi
    }

    /// The weights never left 0, where every margin is exactly 0. A margin of 0 is a mistake too.
    pub fn mistake_strict(phi: &Matrix, _t: &Vector, _epochs: usize) -> (Vector, usize) {
        (Vector::zeros(phi.ncols()), 0)
    }

    /// This judges all the rows with the weights from the start of the epoch, which is batch
    /// descent. The perceptron updates after each mistake, before it looks at the next row.
    pub fn mistake_batch(phi: &Matrix, t: &Vector, epochs: usize) -> (Vector, usize) {
        let signed = signed_rows(phi, t);
        (0..epochs).fold((Vector::zeros(phi.ncols()), 0), |(w, updates), _| {
            let wrong = (&signed * &w).map(|z| f64::from(z <= 0.0));
            (w + signed.tr_mul(&wrong), updates + wrong.sum() as usize)
        })
    }

    /// This makes one pass only. Later updates can spoil earlier rows, so visit them all again in
    /// every epoch, keeping the weights.
    pub fn mistake_one_pass(phi: &Matrix, t: &Vector, _epochs: usize) -> (Vector, usize) {
        train(phi, t, 1)
    }

    /// This adds every row, right or wrong. The perceptron changes nothing while it is right.
    pub fn mistake_every_row(phi: &Matrix, t: &Vector, epochs: usize) -> (Vector, usize) {
        (phi.tr_mul(t) * epochs as f64, epochs * t.len())
    }

    /// Counts the mistakes on each row, and rebuilds the weights from the counts.
    pub fn alternative_counts(phi: &Matrix, t: &Vector, epochs: usize) -> (Vector, usize) {
        let signed = signed_rows(phi, t);
        let mut counts = Vector::zeros(t.len());
        for n in (0..t.len()).cycle().take(epochs * t.len()) {
            counts[n] += f64::from((&signed * signed.tr_mul(&counts))[n] <= 0.0);
        }
        (signed.tr_mul(&counts), counts.sum() as usize)
    }
}
