//! # Give a rare class its say
//!
//! Least squares counts every point alike, so it can serve a common class well and never predict
//! a rare one. Make every *class* count alike instead: find the W̃ that minimises
//!
//! ½ Σₙ rₙ ‖W̃ᵀx̃ₙ − tₙ‖², where rₙ = 1 / (the number of points in the class of point n).
//!
//! As before, x̃ₙ is point n with a 1 put *first*, and tₙ is its 1-of-K code of ones and zeros.
//!
//! - `x` is the N × D matrix X, with one row per point. The columns of X̃ are linearly independent.
//! - `labels` holds the class of each row, from 0 to K − 1.
//! - `classes` is K, at least 2. Every class has a point.
//!
//! Return the (D + 1) × K matrix W̃: column k is class k's weights, and row 0 holds the biases.
//! For example, here the two outputs cross at x = 1, halfway between the means of the classes:
//!
//! ```rust
//! let x = dmatrix![-1.0; 1.0; 2.0];
//! let labels = vec![0, 0, 1];
//! let classes = 2;
//! let expected = dmatrix![5.0, 1.0; -2.0, 2.0] / 6.0;
//! ```
//!
//! ## Hints
//!
//! 1. Set the gradient to zero, as the lesson did, and keep rₙ inside the sum. Or look for a way
//!    to make this an ordinary least-squares problem.
//! 2. With R = diag(r₀, r₁, …), the gradient vanishes where X̃ᵀRX̃W̃ = X̃ᵀRT.
//! 3. rₙ‖a‖² = ‖√rₙ a‖². So multiply row n of X̃, its leading 1 included, and row n of T by √rₙ,
//!    and fit as usual.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The least-squares weights W̃ when every class carries the same total weight.
pub fn balanced_fit(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
    let x_tilde = x.clone().insert_column(0, 1.0);
    let t = Matrix::from_fn(x.nrows(), classes, |n, k| f64::from(labels[n] == k));
    // rₙ‖a‖² = ‖√rₙ a‖², so scaling each row by √rₙ leaves an ordinary sum of squares.
    let (q, r) = scale_rows(&x_tilde, labels).qr().unpack();
    let right_side = q.transpose() * scale_rows(&t, labels);
    r.solve_upper_triangular(&right_side)
        .expect("the columns are independent")
}

/// Multiplies row n by √rₙ.
fn scale_rows(matrix: &Matrix, labels: &[usize]) -> Matrix {
    let class_size = |n: usize| labels.iter().filter(|&&label| label == labels[n]).count();
    matrix.map_with_location(|n, _, entry| entry / (class_size(n) as f64).sqrt())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// a common class and a rare one
    pub fn input_two(random: &mut Random, size: usize) -> (Matrix, Vec<usize>, usize) {
        let mut counts = [5 * size, 2];
        counts.rotate_left(size % 2);
        let (x, labels) = random.classes(&counts, 1 + size / 2);
        (x, labels, 2)
    }

    /// several classes of different sizes
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Vec<usize>, usize) {
        let counts: Vec<_> = (0..size + 2).map(|k| 1 + 2 * k + random.index(2)).collect();
        let (x, labels) = random.classes(&counts, 2 + size / 2);
        (x, labels, counts.len())
    }

    /// X̃ and T, with no scaling.
    fn plain(x: &Matrix, labels: &[usize], classes: usize) -> (Matrix, Matrix) {
        let t = Matrix::identity(classes, classes).select_rows(labels);
        (x.clone().insert_column(0, 1.0), t)
    }

    fn solve(design: Matrix, t: Matrix) -> Matrix {
        (design.transpose() * &design)
            .lu()
            .solve(&(design.transpose() * t))
            .unwrap()
    }

    /// Multiplies row n by rₙ.
    fn weigh(matrix: &Matrix, labels: &[usize]) -> Matrix {
        scale_rows(&scale_rows(matrix, labels), labels)
    }

    /// This is the ordinary fit, in which every point counts alike. The weights rₙ had no effect.
    pub fn mistake_unweighted(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(x, labels, classes);
        solve(x_tilde, t)
    }

    /// Multiplying the rows by rₙ weights their squared errors by rₙ², so the rare classes now
    /// count for too much.
    pub fn mistake_no_root(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(x, labels, classes);
        solve(weigh(&x_tilde, labels), weigh(&t, labels))
    }

    /// Only T carries the weights. That changes what the outputs aim at, not how much each error
    /// counts: X̃ needs them too.
    pub fn mistake_targets_only(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(x, labels, classes);
        solve(x_tilde, weigh(&t, labels))
    }

    /// The column of ones was added after the rows were scaled. It belongs to x̃ₙ, so it must be
    /// scaled with the rest.
    pub fn mistake_ones_not_scaled(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(&scale_rows(x, labels), labels, classes);
        solve(x_tilde, scale_rows(&t, labels))
    }

    /// The weighted normal equations, X̃ᵀRX̃W̃ = X̃ᵀRT.
    pub fn alternative_normal_equations(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(x, labels, classes);
        let weighted = weigh(&x_tilde, labels).transpose();
        (&weighted * x_tilde).try_inverse().unwrap() * weighted * t
    }

    /// The pseudo-inverse of the scaled rows.
    pub fn alternative_pseudo_inverse(x: &Matrix, labels: &[usize], classes: usize) -> Matrix {
        let (x_tilde, t) = plain(x, labels, classes);
        scale_rows(&x_tilde, labels).pseudo_inverse(1e-12).unwrap() * scale_rows(&t, labels)
    }
}
