//! # A perceptron with no weights
//!
//! All the products of up to 5 of 64 pixels make more than eleven million basis functions. Yet,
//! with a suitable constant in front of each, their inner product takes one line:
//!
//! φ(x)ᵀφ(x′) = (1 + xᵀx′)ᵈ, where d is the degree.
//!
//! Run the perceptron in that basis without ever forming φ or w. As in the lesson, start from
//! w = 0, visit the rows in order `epochs` times over, and after each mistake, tₙwᵀφ(xₙ) ≤ 0, add
//! tₙφ(xₙ) to w. The basis already includes a constant, so add no bias of your own.
//!
//! - `x` is the N × D matrix of inputs, with one row per point.
//! - `t` holds the N targets, each +1 or −1.
//! - `degree` is d, and `epochs` is the number of passes. Both are at least 1.
//!
//! Return the number of mistakes made on each row, over all the passes. For example, here the
//! first pass errs on both rows, and the second on the first row alone:
//!
//! ```rust
//! let x = dmatrix![0.0; 1.0];
//! let t = dvector![1.0, -1.0];
//! let degree = 2;
//! let epochs = 2;
//! let expected = vec![2, 1];
//! ```
//!
//! ## Hints
//!
//! 1. If row m has caused cₘ mistakes so far, what is w?
//! 2. w = Σₘ cₘtₘφ(xₘ). Put that into wᵀφ(xₙ), and only inner products are left.
//! 3. Row n is a mistake if tₙ Σₘ cₘtₘ(1 + xₘᵀxₙ)ᵈ ≤ 0, and the update adds 1 to cₙ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// How many mistakes the perceptron makes on each row, in the polynomial basis of this degree.
pub fn mistake_counts(x: &Matrix, t: &Vector, degree: i32, epochs: usize) -> Vec<usize> {
    let kernel = (x * x.transpose()).map(|product| (1.0 + product).powi(degree));
    count_mistakes(&kernel, t, epochs)
}

/// The perceptron, given only the inner products φₘᵀφₙ.
fn count_mistakes(kernel: &Matrix, t: &Vector, epochs: usize) -> Vec<usize> {
    let mut counts = vec![0; t.len()];
    for _ in 0..epochs {
        for n in 0..t.len() {
            // w = Σₘ cₘtₘφₘ, so wᵀφₙ = Σₘ cₘtₘ φₘᵀφₙ.
            let term = |m: usize| counts[m] as f64 * t[m] * kernel[(m, n)];
            let activation: f64 = (0..t.len()).map(term).sum();
            if t[n] * activation <= 0.0 {
                counts[n] += 1;
            }
        }
    }
    counts
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-9);

    /// Whole numbers, so that a margin of zero is exactly zero by any method.
    fn points(random: &mut Random, rows: usize, columns: usize) -> Matrix {
        random.matrix(rows, columns).map(|x| (1.5 * x).round())
    }

    /// a class inside a circle, with degree 2
    pub fn input_circle(random: &mut Random, size: usize) -> (Matrix, Vector, i32, usize) {
        let x = points(random, 4 + 3 * size, 2);
        let t = Vector::from_fn(x.nrows(), |n, _| (x.row(n).norm() - 1.5).signum());
        (x, t, 2, 1 + size)
    }

    /// more inputs, and higher degrees
    pub fn input_wide(random: &mut Random, size: usize) -> (Matrix, Vector, i32, usize) {
        let x = points(random, 5 + 3 * size, 1 + size * size);
        let t = random.vector(x.nrows()).map(f64::signum);
        (x, t, 3 + size as i32 / 2, 4)
    }

    /// The degree had no effect: this is the ordinary perceptron, with a straight boundary.
    pub fn mistake_linear(x: &Matrix, t: &Vector, _degree: i32, epochs: usize) -> Vec<usize> {
        mistake_counts(x, t, 1, epochs)
    }

    /// This uses (xᵀx′)ᵈ. Without the 1, the basis has no constant and no terms of lower degree.
    pub fn mistake_no_one(x: &Matrix, t: &Vector, degree: i32, epochs: usize) -> Vec<usize> {
        count_mistakes(&(x * x.transpose()).map(|p| p.powi(degree)), t, epochs)
    }

    /// The sum lacks tₘ. Each mistake on row m added tₘφₘ to w, so its term is cₘtₘφₘᵀφₙ.
    pub fn mistake_no_targets(x: &Matrix, t: &Vector, degree: i32, epochs: usize) -> Vec<usize> {
        let products = x * x.transpose();
        let kernel = products.map_with_location(|m, _, p| t[m] * (1.0 + p).powi(degree));
        count_mistakes(&kernel, t, epochs)
    }

    /// Keeps every row's activation up to date, in place of summing afresh.
    pub fn alternative_running(x: &Matrix, t: &Vector, degree: i32, epochs: usize) -> Vec<usize> {
        let (mut counts, mut activations) = (vec![0; t.len()], Vector::zeros(t.len()));
        for n in (0..t.len()).cycle().take(epochs * t.len()) {
            if t[n] * activations[n] <= 0.0 {
                counts[n] += 1;
                activations += (x * x.row(n).transpose()).map(|p| t[n] * (1.0 + p).powi(degree));
            }
        }
        counts
    }
}
