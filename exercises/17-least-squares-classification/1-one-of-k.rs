//! # Fit a classifier by least squares
//!
//! Find the weights W̃ that minimise ½ Tr{(X̃W̃ − T)ᵀ(X̃W̃ − T)}. X̃ is X with a column of ones put
//! *first*. Row n of T is the 1-of-K code of point n: 1 in the column of its class, 0 in the others.
//!
//! - `x` is the N × D matrix X, with one row per point. The columns of X̃ are linearly independent.
//! - `labels` holds the class of each row, from 0 to K − 1.
//! - `classes` is K, at least 2. Every class has a point.
//!
//! Return the (D + 1) × K matrix W̃: column k is class k's weights, and row 0 holds the biases.
//! For example, these points give y₀(x) = 1.1 − 0.4x and y₁(x) = −0.1 + 0.4x:
//!
//! ```rust
//! let x = dmatrix![0.0; 1.0; 2.0; 3.0];
//! let labels = vec![0, 0, 1, 1];
//! let classes = 2;
//! let expected = dmatrix![1.1, -0.1; -0.4, 0.4];
//! ```
//!
//! ## Hints
//!
//! 1. Build X̃ and T first. What remains is K least-squares problems that share one design matrix.
//! 2. `x.clone().insert_column(0, 1.0)` is X̃, and `Matrix::from_fn(rows, columns, |n, k| …)` builds
//!    a matrix from a formula for its entries.
//! 3. W̃ solves X̃ᵀX̃W̃ = X̃ᵀT. Better, with X̃ = QR it solves RW̃ = QᵀT, which is
//!    `qr.r().solve_upper_triangular(&right_side)`. nalgebra's `qr.solve` is for square matrices only.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The least-squares weights W̃ for 1-of-K targets.
pub fn fit(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
    let x_tilde = x.clone().insert_column(0, 1.0);
    let t = Matrix::from_fn(x.nrows(), classes, |n, k| f64::from(labels[n] == k));
    least_squares(x_tilde, t)
}

/// With X̃ = QR, the normal equations X̃ᵀX̃W̃ = X̃ᵀT become RW̃ = QᵀT.
fn least_squares(x_tilde: Matrix, t: Matrix) -> Matrix {
    let (q, r) = x_tilde.qr().unpack();
    r.solve_upper_triangular(&(q.transpose() * t))
        .expect("the columns are independent")
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// two classes
    pub fn input_two(random: &mut Random, size: usize) -> (Matrix, Vec<usize>, usize) {
        let (x, labels) = random.classes(&[size + 2, 2 * size + 1], size);
        (x, labels, 2)
    }

    /// three or more classes
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Vec<usize>, usize) {
        let (x, labels) = random.classes(&vec![size + 1; size + 2], 2 + size / 2);
        (x, labels, size + 2)
    }

    fn targets(labels: &[usize], classes: usize) -> Matrix {
        Matrix::identity(classes, classes).select_rows(labels)
    }

    /// There is no row of biases, so every output is 0 at the origin. Put a column of ones in
    /// front of X.
    pub fn mistake_no_bias(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        least_squares(x.clone(), targets(labels, classes))
    }

    /// The numbers are right, but the biases are in the last row. The column of ones goes first.
    pub fn mistake_bias_last(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        least_squares(
            x.clone().insert_column(x.ncols(), 1.0),
            targets(labels, classes),
        )
    }

    /// This is the transpose of W̃. Each class's weights go in a column.
    pub fn mistake_transposed(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        fit(x, labels, classes).transpose()
    }

    /// These weights fit targets of +1 and −1. The 1-of-K code uses 1 and 0.
    pub fn mistake_plus_minus(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let t = targets(labels, classes).map(|t| 2.0 * t - 1.0);
        least_squares(x.clone().insert_column(0, 1.0), t)
    }

    /// This regresses on the class numbers, as if class 2 were twice class 1. T needs a column
    /// for each class.
    pub fn mistake_class_numbers(x: &Matrix, labels: &[usize], _: usize) -> Matrix {
        let t = Matrix::from_fn(x.nrows(), 1, |n, _| labels[n] as f64);
        least_squares(x.clone().insert_column(0, 1.0), t)
    }

    /// The normal equations.
    pub fn alternative_cholesky(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let x_tilde = x.clone().insert_column(0, 1.0);
        let factor = (x_tilde.transpose() * &x_tilde).cholesky().unwrap();
        factor.solve(&(x_tilde.transpose() * targets(labels, classes)))
    }

    /// The textbook's W̃ = X̃†T.
    pub fn alternative_pseudo_inverse(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let inverse = x
            .clone()
            .insert_column(0, 1.0)
            .pseudo_inverse(1e-12)
            .unwrap();
        inverse * targets(labels, classes)
    }
}
