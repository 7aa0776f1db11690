//! # Which inputs matter here?
//!
//! A linear model's weights say how much each input matters. In a network the answer changes from
//! place to place, and back-propagation can find it: carry on past the first layer, to the inputs.
//!
//! The network has tanh hidden units and softmax outputs y₀, y₁, …, one for each of K classes.
//!
//! - `x` is one input, with D entries and no leading 1.
//! - `w1` is (D + 1) × M. Column j holds the weights into hidden unit j, with its bias first.
//! - `w2` is (M + 1) × K. Column k holds the weights into class k, with its bias first.
//!
//! Return the K × D Jacobian of the *posteriors*, whose entry (k, i) is ∂yₖ/∂xᵢ. For example, here
//! the hidden unit is 0, where its slope is 1, and both posteriors are ½:
//!
//! ```rust
//! let x = dvector![1.0, 1.0];
//! let w1 = dmatrix![1.0; 2.0; -3.0];
//! let w2 = dmatrix![0.0, 0.0; 0.0, 4.0];
//! let expected = dmatrix![-2.0, 3.0; 2.0, -3.0];
//! ```
//!
//! ## Hints
//!
//! 1. The network is four maps in a row: linear, tanh, linear, softmax. Multiply their Jacobians,
//!    with the last map on the left.
//! 2. A linear layer's Jacobian is the transpose of its weights, without the biases. That of the
//!    tanh layer is diagonal.
//! 3. The softmax's is not diagonal: it is diag(y) − yyᵀ. As a check, each column of your answer
//!    must add up to 0, because the posteriors always add up to 1.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The derivative of each posterior with respect to each input, at `x`.
pub fn sensitivity(x: &Vector, w1: &Matrix, w2: &Matrix) -> Matrix {
    let (z, y) = forward(x, w1, w2);
    // The chain rule, from the outputs on the left to the inputs on the right.
    softmax_jacobian(&y) * slopes(w2) * tanh_jacobian(&z) * slopes(w1)
}

/// The hidden units and the posteriors.
fn forward(x: &Vector, w1: &Matrix, w2: &Matrix) -> (Vector, Vector) {
    let z = w1.tr_mul(&x.clone().insert_row(0, 1.0)).map(f64::tanh);
    let a = w2.tr_mul(&z.clone().insert_row(0, 1.0));
    let odds = a.add_scalar(-a.max()).map(f64::exp);
    (z, &odds / odds.sum())
}

/// The Jacobian of a linear layer, to which the biases add nothing.
fn slopes(weights: &Matrix) -> Matrix {
    weights.clone().remove_row(0).transpose()
}

fn tanh_jacobian(z: &Vector) -> Matrix {
    Matrix::from_diagonal(&z.map(|z| 1.0 - z * z))
}

fn softmax_jacobian(y: &Vector) -> Matrix {
    Matrix::from_diagonal(y) - y * y.transpose()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    /// two classes
    pub fn input_two(random: &mut Random, size: usize) -> (Vector, Matrix, Matrix) {
        let x = random.vector(3);
        (x, 0.5 * random.matrix(4, size), random.matrix(size + 1, 2))
    }

    /// several classes
    pub fn input_many(random: &mut Random, size: usize) -> (Vector, Matrix, Matrix) {
        let x = random.vector(size + 1);
        (
            x,
            0.5 * random.matrix(size + 2, 3),
            random.matrix(4, size + 2),
        )
    }

    /// These are the derivatives of the output activations. One more step, through the softmax,
    /// leads to the posteriors.
    pub fn mistake_activations(x: &Vector, w1: &Matrix, w2: &Matrix) -> Matrix {
        slopes(w2) * tanh_jacobian(&forward(x, w1, w2).0) * slopes(w1)
    }

    /// This keeps only the diagonal of the softmax's Jacobian, yₖ(1 − yₖ). Raising a rival's
    /// activation lowers yₖ too, at the rate yₖyⱼ.
    pub fn mistake_diagonal(x: &Vector, w1: &Matrix, w2: &Matrix) -> Matrix {
        let diagonal = softmax_jacobian(&forward(x, w1, w2).1).diagonal();
        Matrix::from_diagonal(&diagonal) * mistake_activations(x, w1, w2)
    }

    /// The slope of the hidden units, 1 − z², is missing. A saturated unit passes on almost no
    /// change in its inputs.
    pub fn mistake_no_slope(x: &Vector, w1: &Matrix, w2: &Matrix) -> Matrix {
        softmax_jacobian(&forward(x, w1, w2).1) * slopes(w2) * slopes(w1)
    }

    /// Central differences.
    pub fn alternative_differences(x: &Vector, w1: &Matrix, w2: &Matrix) -> Matrix {
        Matrix::from_fn(w2.ncols(), x.len(), |k, i| {
            let step = Vector::from_fn(x.len(), |j, _| 1e-5 * f64::from(i == j));
            (forward(&(x + &step), w1, w2).1[k] - forward(&(x - &step), w1, w2).1[k]) / 2e-5
        })
    }
}
