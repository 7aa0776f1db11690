//! # Find the nearest row
//!
//! The simplest way to learn is to remember every example, and to answer a new question as the
//! most similar example was answered. Find that example.
//!
//! - `x` is an N × D matrix with one example in each row.
//! - `query` is a vector of length D.
//!
//! Return the index, counting from 0, of the row at the least Euclidean distance from `query`.
//! There are no ties. For example, these rows lie at the distances 5, 3 and √8:
//!
//! ```rust
//! let x = dmatrix![4.0, 5.0; 1.0, 4.0; -1.0, -1.0];
//! let query = dvector![1.0, 1.0];
//! let expected = 2;
//! ```
//!
//! ## Hints
//!
//! 1. Go through the rows, remembering the least distance so far and the row that gave it. Before
//!    the first row, the least distance is `f64::INFINITY`.
//! 2. `x.row(n)` lies flat and `query` stands upright, so one of them needs `.transpose()` before
//!    you subtract. `.norm()` is the length of the difference.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The index of the row of `x` that is nearest to `query`.
pub fn nearest(x: &Matrix, query: &Vector) -> usize {
    // A row is transposed into a column, so that the shapes match.
    let distances = Vector::from_fn(x.nrows(), |n, _| (x.row(n).transpose() - query).norm());
    // The index of the smallest entry.
    distances.imin()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 0;
    pub const RULE: Rule = Rule::relative(1e-9);

    /// examples in the plane
    pub fn input_plane(random: &mut Random, size: usize) -> (Matrix, Vector) {
        (random.matrix(4 * size + 2, 2), random.vector(2))
    }

    /// examples in many dimensions
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Vector) {
        (random.matrix(8 * size, size + 3), random.vector(size + 3))
    }

    /// This is the farthest row. Keep a row when its distance is *less* than the best so far.
    pub fn mistake_farthest(x: &Matrix, query: &Vector) -> usize {
        Vector::from_fn(x.nrows(), |n, _| (x.row(n).transpose() - query).norm()).imax()
    }

    /// This counts the rows from 1. In Rust, the first row has the index 0.
    pub fn mistake_from_one(x: &Matrix, query: &Vector) -> usize {
        nearest(x, query) + 1
    }

    /// The differences were added up before they were squared, so positive and negative ones
    /// cancel. Square each difference first, or use `.norm()`.
    pub fn mistake_sum_first(x: &Matrix, query: &Vector) -> usize {
        x.column_sum().add_scalar(-query.sum()).iamin()
    }

    /// ‖xₙ‖² − 2xₙᵀq differs from the squared distance by the same amount for every row.
    pub fn alternative_expanded(x: &Matrix, query: &Vector) -> usize {
        (x.component_mul(x).column_sum() - x * query * 2.0).imin()
    }
}
