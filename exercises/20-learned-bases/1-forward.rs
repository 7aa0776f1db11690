//! # Run a network forwards
//!
//! A network has D inputs, M hidden units and K classes. Each hidden unit is the tanh of a weighted
//! sum of the inputs plus a bias. Each class's activation is a weighted sum of the hidden units
//! plus a bias, and the posteriors are the softmax of those K activations.
//!
//! - `x` is the N × D matrix of inputs, with one row per point and no column of ones.
//! - `w1` is (D + 1) × M. Column j holds the weights into hidden unit j, with its bias first.
//! - `w2` is (M + 1) × K. Column k holds the weights into class k, with its bias first.
//!
//! Return the N × K posteriors. For example, here the hidden unit is tanh(ln 3) = 0.8, so the
//! activations are 0 and ln 3:
//!
//! ```rust
//! let x = dmatrix![2.0];
//! let w1 = dmatrix![-1.0; 1.0] * 3.0_f64.ln();
//! let w2 = dmatrix![0.0, -3.0; 0.0, 5.0] * 3.0_f64.ln();
//! let expected = dmatrix![0.25, 0.75];
//! ```
//!
//! ## Hints
//!
//! 1. Each layer is one matrix product, once its input has a column of ones in front.
//! 2. `m.insert_column(0, 1.0)` adds that column, and `m.map(f64::tanh)` squashes every entry.
//! 3. Add the second column of ones *after* the tanh. At the end, divide each exp(aₙₖ) by the sum
//!    of its own row.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The posterior of each class, for each row of `x`.
pub fn forward(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
    let z = layer(x, w1).map(f64::tanh);
    softmax(&layer(&z, w2))
}

/// The activations of one layer. The column of ones picks up the biases.
fn layer(inputs: &Matrix, weights: &Matrix) -> Matrix {
    inputs.clone().insert_column(0, 1.0) * weights
}

fn softmax(a: &Matrix) -> Matrix {
    // Taking away a row's largest entry changes no ratio, and rules out overflow.
    let odds = a.map_with_location(|n, _, entry| (entry - a.row(n).max()).exp());
    odds.map_with_location(|n, _, entry| entry / odds.row(n).sum())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8);

    /// one point and two classes
    pub fn input_single(random: &mut Random, size: usize) -> (Matrix, Matrix, Matrix) {
        let x = random.matrix(1, 2);
        (x, random.matrix(3, size), random.matrix(size + 1, 2))
    }

    /// several points and classes
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Matrix, Matrix) {
        let x = random.matrix(size + 1, size);
        (x, random.matrix(size + 1, 3), random.matrix(4, size + 2))
    }

    /// The hidden units lack their tanh. Two linear layers make one linear layer, so this is only
    /// softmax regression.
    pub fn mistake_linear(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
        softmax(&layer(&layer(x, w1), w2))
    }

    /// The column of ones went through the tanh, so the output biases are multiplied by 0.76. Add
    /// it afterwards.
    pub fn mistake_squashed_ones(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
        softmax(&(layer(x, w1).insert_column(0, 1.0).map(f64::tanh) * w2))
    }

    /// The outputs went through a tanh too. That keeps the activations within ±1, so the network
    /// could never be sure. Only the hidden units are squashed.
    pub fn mistake_squashed_outputs(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
        softmax(&layer(&layer(x, w1).map(f64::tanh), w2).map(f64::tanh))
    }

    /// The whole matrix adds up to one. Each point has a posterior of its own, so each row must.
    pub fn mistake_one_total(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
        let odds = layer(&layer(x, w1).map(f64::tanh), w2).map(f64::exp);
        &odds / odds.sum()
    }

    /// One unit at a time, with the biases added separately.
    pub fn alternative_sums(x: &Matrix, w1: &Matrix, w2: &Matrix) -> Matrix {
        let sums = |v: &Matrix, w: &Matrix| {
            Matrix::from_fn(v.nrows(), w.ncols(), |n, j| {
                (0..v.ncols()).fold(w[(0, j)], |sum, i| sum + v[(n, i)] * w[(i + 1, j)])
            })
        };
        let a = sums(&sums(x, w1).map(f64::tanh), w2);
        a.map_with_location(|n, _, own| 1.0 / a.row(n).map(|rival| (rival - own).exp()).sum())
    }
}
