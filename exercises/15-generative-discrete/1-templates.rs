//! # Learn by counting
//!
//! Fit the templates of Bernoulli naive Bayes: for each class k and feature i, the probability
//! μₖᵢ that the feature is 1. Smooth them, by imagining `s` more examples in each class in which
//! the feature is 1, and `s` more in which it is 0.
//!
//! - `x` is N × D, with one row per example. Every entry is 0 or 1.
//! - `labels` holds the class of each row, from 0 to K − 1.
//! - `classes` is K. A class may have no examples.
//! - `s` is above 0, and need not be a whole number.
//!
//! Return the K × D matrix of μₖᵢ, with a row for each class. For example:
//!
//! ```rust
//! let x = dmatrix![1.0, 0.0; 1.0, 1.0; 0.0, 1.0];
//! let labels = vec![0, 0, 1];
//! let classes = 2;
//! let s = 1.0;
//! let expected = dmatrix![3.0 / 4.0, 2.0 / 4.0; 1.0 / 3.0, 2.0 / 3.0];
//! ```
//!
//! ## Hints
//!
//! 1. For one class and one feature, this is a coin. How many heads have you seen or imagined, and
//!    how many tosses?
//! 2. Count Nₖ, the rows of class k, and Nₖᵢ, those of them with a 1 in column i.
//! 3. μₖᵢ = (Nₖᵢ + s) / (Nₖ + 2s). Build the result with
//!    `Matrix::from_fn(classes, x.ncols(), |k, i| …)`.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The smoothed probability of a 1, for each class (row) and feature (column).
pub fn templates(x: &Matrix, labels: &[usize], classes: usize, s: f64) -> Matrix {
    Matrix::from_fn(classes, x.ncols(), |k, i| {
        let (ones, size) = counts(x, labels, k, i);
        // The imagined ones and the imagined zeros both add to the total.
        (ones + s) / (size + 2.0 * s)
    })
}

/// Nₖᵢ and Nₖ.
fn counts(x: &Matrix, labels: &[usize], k: usize, i: usize) -> (f64, f64) {
    let rows = (0..labels.len()).filter(|&n| labels[n] == k);
    (rows.clone().map(|n| x[(n, i)]).sum(), rows.count() as f64)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-9);

    type Input = (Matrix, Vec<usize>, usize, f64);

    fn examples(random: &mut Random, sizes: &[usize], features: usize, s: f64) -> Input {
        let (x, labels) = random.classes(sizes, features);
        (
            x.map(|entry| f64::from(entry > 0.0)),
            labels,
            sizes.len(),
            s,
        )
    }

    /// two classes, with s = 1
    pub fn input_laplace(random: &mut Random, size: usize) -> Input {
        examples(random, &[size + 2, 2 * size], size + 1, 1.0)
    }

    /// other values of s, and a class with no examples
    pub fn input_general(random: &mut Random, size: usize) -> Input {
        let mut sizes = [size + 2, 2 * size, 0];
        sizes.rotate_left(size % 3);
        examples(random, &sizes, size + 1, 0.4 * size as f64)
    }

    fn each(x: &Matrix, labels: &[usize], classes: usize, f: impl Fn(f64, f64) -> f64) -> Matrix {
        Matrix::from_fn(classes, x.ncols(), |k, i| {
            let (ones, size) = counts(x, labels, k, i);
            f(ones, size)
        })
    }

    /// The total grows by 2s, not s: there are imagined zeros as well as imagined ones.
    pub fn mistake_only_ones(x: &Matrix, labels: &[usize], classes: usize, s: f64) -> Matrix {
        each(x, labels, classes, |ones, size| (ones + s) / (size + s))
    }

    /// This divides by the size of the whole data set. μₖᵢ is a probability within class k, so
    /// count only that class's rows.
    pub fn mistake_all_rows(x: &Matrix, labels: &[usize], classes: usize, s: f64) -> Matrix {
        let total = x.nrows() as f64 + 2.0 * s;
        each(x, labels, classes, |ones, _| (ones + s) / total)
    }

    /// The 2 in the denominator is the number of values that a feature can take. It is not the
    /// number of classes.
    pub fn mistake_classes(x: &Matrix, labels: &[usize], classes: usize, s: f64) -> Matrix {
        let imagined = classes as f64 * s;
        each(x, labels, classes, |ones, size| {
            (ones + s) / (size + imagined)
        })
    }

    /// Counts the ones and the zeros with two matrix products.
    pub fn alternative_products(x: &Matrix, labels: &[usize], classes: usize, s: f64) -> Matrix {
        let t = Matrix::identity(classes, classes).select_columns(labels);
        let ones = (&t * x).add_scalar(s);
        let zeros = (&t * x.map(|entry| 1.0 - entry)).add_scalar(s);
        ones.component_div(&(&ones + zeros))
    }
}
