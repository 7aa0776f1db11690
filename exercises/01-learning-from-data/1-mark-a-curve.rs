//! # Mark a curve
//!
//! Return the root-mean-square error of the polynomial y(x) = w₀ + w₁x + w₂x² + … on N readings:
//! square each miss, average the squares, and take the root.
//!
//! - `w` holds the weights, with the constant w₀ *first*. There is at least one.
//! - `x` and `t` hold the N ≥ 1 inputs and their targets.
//!
//! For example, y = 1 + 2x gives 1 and 5 here. It misses by 1 and 7, and (1 + 49) / 2 = 5²:
//!
//! ```rust
//! let w = dvector![1.0, 2.0];
//! let x = dvector![0.0, 2.0];
//! let t = dvector![0.0, 12.0];
//! let expected = 5.0;
//! ```
//!
//! ## Hints
//!
//! 1. Use one loop over the readings, `for n in 0..x.len()`, and inside it one over the weights.
//! 2. `x[n].powi(j as i32)` is xₙ to the power j.
//! 3. Divide the total by `x.len() as f64`, and finish with `.sqrt()`.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The root-mean-square error of the polynomial with weights `w`.
pub fn rms_error(w: &Vector, x: &Vector, t: &Vector) -> f64 {
    let mut squares = 0.0;
    for n in 0..x.len() {
        let y: f64 = (0..w.len()).map(|j| w[j] * x[n].powi(j as i32)).sum();
        squares += (y - t[n]).powi(2);
    }
    // The mean lets sets of any size be compared, and the root restores the units of t.
    (squares / x.len() as f64).sqrt()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8);

    /// straight lines
    pub fn input_line(random: &mut Random, size: usize) -> (Vector, Vector, Vector) {
        (
            random.vector(2),
            random.vector(size + 1),
            random.vector(size + 1),
        )
    }

    /// curves of higher degree
    pub fn input_curve(random: &mut Random, size: usize) -> (Vector, Vector, Vector) {
        (
            random.vector(size + 2),
            random.vector(2 * size),
            random.vector(2 * size),
        )
    }

    /// This is the mean square, in squared units. Take its root.
    pub fn mistake_no_root(w: &Vector, x: &Vector, t: &Vector) -> f64 {
        rms_error(w, x, t).powi(2)
    }

    /// The squares are added up but not averaged, so more readings would look like a worse curve.
    pub fn mistake_no_mean(w: &Vector, x: &Vector, t: &Vector) -> f64 {
        rms_error(w, x, t) * (x.len() as f64).sqrt()
    }

    /// The half belongs to E, where it tidies a derivative. The root-mean-square error has none.
    pub fn mistake_half(w: &Vector, x: &Vector, t: &Vector) -> f64 {
        rms_error(w, x, t) * 0.5_f64.sqrt()
    }

    /// Horner's rule, which needs no powers.
    pub fn alternative_horner(w: &Vector, x: &Vector, t: &Vector) -> f64 {
        let y = x.map(|x| w.iter().rev().fold(0.0, |sum, weight| sum * x + weight));
        (y - t).norm() / (x.len() as f64).sqrt()
    }
}
