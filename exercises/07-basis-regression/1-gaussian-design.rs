//! # Bumps in several dimensions
//!
//! Build the design matrix Φ for Gaussian basis functions of D inputs, each with its own width:
//!
//! φ₀(x) = 1, and φⱼ(x) = exp(−‖x − μⱼ‖² / (2sⱼ²)) for j = 1, …, M − 1.
//!
//! - `x` is N × D, with one input to a row.
//! - `centres` is (M − 1) × D, with one centre μⱼ to a row.
//! - `widths` holds the M − 1 positive widths sⱼ, in the same order.
//!
//! Return the N × M matrix Φ, with the column of ones first. For example, the second point here
//! is 5 from the centre, which is one width:
//!
//! ```rust
//! let x = dmatrix![1.0, 1.0; 4.0, 5.0];
//! let centres = dmatrix![1.0, 1.0];
//! let widths = dvector![5.0];
//! let expected = dmatrix![1.0, 1.0; 1.0, (-0.5_f64).exp()];
//! ```
//!
//! ## Hints
//!
//! 1. `Matrix::from_fn(rows, columns, |n, j| …)` builds a matrix from a formula for its entries.
//! 2. Column 0 is the bias, so column j belongs to row j − 1 of `centres`.
//! 3. The squared distance is `(x.row(n) - centres.row(j - 1)).norm_squared()`.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The design matrix of a constant and one Gaussian for each centre.
pub fn gaussian_design(x: &Matrix, centres: &Matrix, widths: &Vector) -> Matrix {
    let bumps = Matrix::from_fn(x.nrows(), centres.nrows(), |n, j| {
        let squared_distance = (x.row(n) - centres.row(j)).norm_squared();
        (-squared_distance / (2.0 * widths[j].powi(2))).exp()
    });
    // φ₀ = 1 goes in front.
    bumps.insert_column(0, 1.0)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-9);

    fn inputs(random: &mut Random, size: usize, d: usize) -> (Matrix, Matrix, Vector) {
        let widths = random.vector(size).map(|s| 1.25 + s.abs());
        (random.matrix(size + 2, d), random.matrix(size, d), widths)
    }

    /// one input
    pub fn input_line(random: &mut Random, size: usize) -> (Matrix, Matrix, Vector) {
        inputs(random, size, 1)
    }

    /// several inputs
    pub fn input_space(random: &mut Random, size: usize) -> (Matrix, Matrix, Vector) {
        inputs(random, size, 2 + size / 2)
    }

    /// The column of ones is missing. Without φ₀ = 1, the model must fall to zero away from its
    /// centres.
    pub fn mistake_no_bias(x: &Matrix, centres: &Matrix, widths: &Vector) -> Matrix {
        gaussian_design(x, centres, widths).remove_column(0)
    }

    /// The exponent divides by 2s. A width is a distance, like a standard deviation, so it must be
    /// squared to match the squared distance above it.
    pub fn mistake_width_not_squared(x: &Matrix, centres: &Matrix, widths: &Vector) -> Matrix {
        gaussian_design(x, centres, &widths.map(f64::sqrt))
    }

    /// The 2 in 2s² is missing, so every bump is too narrow.
    pub fn mistake_no_half(x: &Matrix, centres: &Matrix, widths: &Vector) -> Matrix {
        gaussian_design(x, centres, &(widths / 2f64.sqrt()))
    }

    /// A product of one bump for each input.
    pub fn alternative_product(x: &Matrix, centres: &Matrix, widths: &Vector) -> Matrix {
        Matrix::from_fn(x.nrows(), centres.nrows(), |n, j| {
            let z = (x.row(n) - centres.row(j)) / widths[j];
            z.map(|z| (-0.5 * z * z).exp()).product()
        })
        .insert_column(0, 1.0)
    }
}
