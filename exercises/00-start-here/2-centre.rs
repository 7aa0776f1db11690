//! # Centre the columns
//!
//! In a data matrix, each row is one observation and each column is one feature. Subtract from
//! every entry of `x` the mean of its own column, so that each column then adds up to zero.
//!
//! Return a matrix of the same shape. For example, the columns here have the means 2 and 20:
//!
//! ```rust
//! let x = dmatrix![1.0, 10.0; 2.0, 10.0; 3.0, 40.0];
//! let expected = dmatrix![-1.0, -10.0; 0.0, -10.0; 1.0, 20.0];
//! ```
//!
//! ## Hints
//!
//! 1. `x` is only lent to you, so you cannot change it. Start from `let mut centred = x.clone();`.
//! 2. `x.column(j).mean()` is the mean of column j, and `centred[(n, j)]` is the entry in row n of
//!    that column. The sizes are `x.nrows()` and `x.ncols()`.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// `x` with each column's mean subtracted from that column.
pub fn centre(x: &Matrix) -> Matrix {
    // `x` is borrowed, so the changes go into a copy.
    let mut centred = x.clone();
    for j in 0..x.ncols() {
        let mean = x.column(j).mean();
        for n in 0..x.nrows() {
            centred[(n, j)] -= mean;
        }
    }
    centred
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 0;
    pub const RULE: Rule = Rule::relative(1e-9);

    /// more rows than columns
    pub fn input_tall(random: &mut Random, size: usize) -> Matrix {
        random.matrix(size + 2, size + 1)
    }

    /// more columns than rows
    pub fn input_wide(random: &mut Random, size: usize) -> Matrix {
        random.matrix(size + 1, size + 3)
    }

    /// This centres each row. A feature is a column, and in `x[(n, j)]` the column comes second.
    pub fn mistake_rows(x: &Matrix) -> Matrix {
        centre(&x.transpose()).transpose()
    }

    /// This subtracts one mean, that of the whole matrix. Each column needs its own.
    pub fn mistake_overall(x: &Matrix) -> Matrix {
        x.add_scalar(-x.mean())
    }

    /// The column's mean was worked out again after each subtraction, so it kept changing. Take
    /// it once for each column, before you change that column.
    pub fn mistake_moving_mean(x: &Matrix) -> Matrix {
        let mut centred = x.clone();
        for j in 0..x.ncols() {
            for n in 0..x.nrows() {
                centred[(n, j)] -= centred.column(j).mean();
            }
        }
        centred
    }

    /// A column of ones times the row of means.
    pub fn alternative_outer_product(x: &Matrix) -> Matrix {
        x - Matrix::repeat(x.nrows(), 1, 1.0) * x.row_mean()
    }
}
