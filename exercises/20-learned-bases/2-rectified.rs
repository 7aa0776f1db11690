//! # Back-propagate through rectified units
//!
//! Many networks use the *rectified linear unit* h(a) = max(a, 0) in place of tanh. Find the
//! gradient of such a network, with one hidden layer and one sigmoid output:
//!
//! zₙⱼ = h(column j of W₁ · x̃ₙ), and yₙ = σ(w₂ · z̃ₙ),
//!
//! where a tilde puts a 1 first. The error is the cross-entropy, summed over the points, with no
//! penalty. No hidden activation is exactly 0.
//!
//! - `x` is the N × D matrix of inputs, with no column of ones, and `t` holds the targets, 0 or 1.
//! - `w1` is (D + 1) × M. Column j holds the weights into hidden unit j, with its bias first.
//! - `w2` holds the M + 1 weights into the output, with the bias first.
//!
//! Return ∂E/∂W₁ and ∂E/∂w₂, shaped like `w1` and `w2`. For example, here z = (3, 0) and y = ½:
//!
//! ```rust
//! let x = dmatrix![2.0];
//! let t = dvector![1.0];
//! let w1 = dmatrix![1.0, 1.0; 1.0, -1.0];
//! let w2 = dvector![-6.0, 2.0, 5.0];
//! let expected = (dmatrix![-1.0, 0.0; -2.0, 0.0], dvector![-0.5, -1.5, 0.0]);
//! ```
//!
//! ## Hints
//!
//! 1. Only one thing in the lesson's derivation depended on tanh: the factor h′(a).
//! 2. h′ is 1 where the unit is positive and 0 elsewhere. The output's δ is still y − t.
//! 3. Hidden unit j, counted from 0, has δₙⱼ = h′ × `w2[j + 1]` × (yₙ − tₙ). The gradients are X̃ᵀ
//!    times the hidden δs, and Z̃ᵀ times the output δs.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The gradient of the cross-entropy with respect to each layer's weights.
pub fn gradients(x: &Matrix, t: &Vector, w1: &Matrix, w2: &Vector) -> (Matrix, Vector) {
    // A unit that is off has no effect on the output, so no error flows back through it.
    back_propagate(x, t, w1, w2, |z| f64::from(z > 0.0))
}

/// `slope` gives h′ from a hidden unit's value.
fn back_propagate(
    x: &Matrix,
    t: &Vector,
    w1: &Matrix,
    w2: &Vector,
    slope: fn(f64) -> f64,
) -> (Matrix, Vector) {
    let x_tilde = x.clone().insert_column(0, 1.0);
    let z = (&x_tilde * w1).map(|a| a.max(0.0));
    let z_tilde = z.clone().insert_column(0, 1.0);
    let output_deltas = (&z_tilde * w2).map(|a| 1.0 / (1.0 + (-a).exp())) - t;
    // w2[0] is the bias, so unit j's outgoing weight is w2[j + 1].
    let hidden_deltas = z.map_with_location(|n, j, z| slope(z) * w2[j + 1] * output_deltas[n]);
    (
        x_tilde.tr_mul(&hidden_deltas),
        z_tilde.tr_mul(&output_deltas),
    )
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-7);

    /// A network with some units on and some off, and none near its corner.
    fn network(random: &mut Random, rows: usize, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        loop {
            let (x, w1) = (
                random.matrix(rows, 1 + size / 2),
                random.matrix(2 + size / 2, size + 1),
            );
            let a = x.clone().insert_column(0, 1.0) * &w1;
            if a.amin() > 0.01 && a.min() < 0.0 && a.max() > 0.0 {
                let t = Vector::from_fn(rows, |_, _| random.index(2) as f64);
                return (x, t, w1, 0.5 * random.vector(size + 2));
            }
        }
    }

    /// one point
    pub fn input_single(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        network(random, 1, size)
    }

    /// several points
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        network(random, 2 + size, size)
    }

    /// The hidden δs lack the factor h′(a). A unit that is off passes no error back.
    pub fn mistake_no_slope(x: &Matrix, t: &Vector, w1: &Matrix, w2: &Vector) -> (Matrix, Vector) {
        back_propagate(x, t, w1, w2, |_| 1.0)
    }

    /// 1 − z² is the slope of tanh. The slope of max(a, 0) is 1 or 0.
    pub fn mistake_tanh_slope(
        x: &Matrix,
        t: &Vector,
        w1: &Matrix,
        w2: &Vector,
    ) -> (Matrix, Vector) {
        back_propagate(x, t, w1, w2, |z| 1.0 - z * z)
    }

    /// The hidden δs are multiplied by the unit's value h(a). The chain rule asks for its slope.
    pub fn mistake_value(x: &Matrix, t: &Vector, w1: &Matrix, w2: &Vector) -> (Matrix, Vector) {
        back_propagate(x, t, w1, w2, |z| z)
    }

    /// This averages over the points. The error is a sum, and so is its gradient.
    pub fn mistake_mean(x: &Matrix, t: &Vector, w1: &Matrix, w2: &Vector) -> (Matrix, Vector) {
        let (first, second) = gradients(x, t, w1, w2);
        (first / t.len() as f64, second / t.len() as f64)
    }

    /// Central differences.
    pub fn alternative_differences(
        x: &Matrix,
        t: &Vector,
        w1: &Matrix,
        w2: &Vector,
    ) -> (Matrix, Vector) {
        let error = |w1: &Matrix, w2: &Vector| {
            let z = (x.clone().insert_column(0, 1.0) * w1).map(|a| a.max(0.0));
            let a = z.insert_column(0, 1.0) * w2;
            a.map(|a| a.exp().ln_1p()).sum() - t.dot(&a)
        };
        let derivative = |index: usize| {
            let moved = |by: f64| {
                let (mut w1, mut w2) = (w1.clone(), w2.clone());
                *w1.iter_mut().chain(&mut w2).nth(index).unwrap() += by;
                error(&w1, &w2)
            };
            (moved(1e-5) - moved(-1e-5)) / 2e-5
        };
        (
            w1.map_with_location(|i, j, _| derivative(i + j * w1.nrows())),
            w2.map_with_location(|j, _, _| derivative(w1.len() + j)),
        )
    }
}
