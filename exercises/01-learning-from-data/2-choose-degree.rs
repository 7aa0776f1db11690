//! # Let held-out data choose
//!
//! Try every degree from 0 to `highest`, both included. Fit each to the training readings, and
//! return the degree with the least root-mean-square error on the validation readings.
//!
//! - `x` and `t` are the training set. It has more than `highest` different inputs.
//! - `x_valid` and `t_valid` are the validation set.
//!
//! There are no ties. The functions `fit` and `predict` are written for you. For example, the
//! parabola through these three points predicts −2 at x = 3, the line 3, and the constant 2:
//!
//! ```rust
//! let x = dvector![0.0, 1.0, 2.0];
//! let t = dvector![1.0, 3.0, 2.0];
//! let x_valid = dvector![3.0];
//! let t_valid = dvector![3.2];
//! let highest = 2;
//! let expected = 1;
//! ```
//!
//! ## Hints
//!
//! 1. Which readings may `fit` see, and which must do the marking?
//! 2. Loop over `0..=highest`, and remember the best degree and its error so far.
//! 3. `(predict(&w, x_valid) - t_valid).norm()` ranks the degrees just as the RMS error does.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The least-squares weights of a polynomial, from the lesson's linear equations.
pub fn fit(degree: usize, x: &Vector, t: &Vector) -> Vector {
    let power = |i: usize| x.map(|x| x.powi(i as i32));
    let a = Matrix::from_fn(degree + 1, degree + 1, |i, j| power(i + j).sum());
    let b = Vector::from_fn(degree + 1, |i, _| power(i).dot(t));
    a.lu().solve(&b).expect("too few readings for this degree")
}

/// The value of the polynomial at each input.
pub fn predict(w: &Vector, x: &Vector) -> Vector {
    x.map(|x| (0..w.len()).map(|j| w[j] * x.powi(j as i32)).sum())
}

/// The degree that does best on the validation set.
pub fn choose(x: &Vector, t: &Vector, x_valid: &Vector, t_valid: &Vector, highest: usize) -> usize {
    let errors = Vector::from_fn(highest + 1, |degree, _| {
        // One set makes the curve, and the other marks it.
        let w = fit(degree, x, t);
        (predict(&w, x_valid) - t_valid).norm()
    });
    errors.imin()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-8);

    /// Noisy readings of a curve, drawn until its own degree wins by a clear margin.
    fn readings(
        random: &mut Random,
        degree: usize,
        highest: usize,
    ) -> (Vector, Vector, Vector, Vector, usize) {
        loop {
            let w = 2.0 * random.vector(degree + 1);
            let [(x, t), (x_valid, t_valid)] = [highest + 2, highest + 4].map(|n| {
                let x = random.polynomial(n, 2).column(1).into_owned();
                let t = predict(&w, &x) + 0.1 * random.vector(n);
                (x, t)
            });
            let error = |d| (predict(&fit(d, &x, &t), &x_valid) - &t_valid).norm();
            if (0..=highest).all(|d| d == degree || error(d) > 1.02 * error(degree)) {
                return (x, t, x_valid, t_valid, highest);
            }
        }
    }

    /// simple curves, which high degrees over-fit
    pub fn input_simple(
        random: &mut Random,
        size: usize,
    ) -> (Vector, Vector, Vector, Vector, usize) {
        readings(random, (size + 3) % 4, 5)
    }

    /// curves that may need the highest degree
    pub fn input_bendy(
        random: &mut Random,
        size: usize,
    ) -> (Vector, Vector, Vector, Vector, usize) {
        readings(random, size.div_ceil(2), 1 + size / 2)
    }

    /// The highest degree always wins when the same readings both make the curve and mark it. Fit
    /// to the training set, and measure on the validation set.
    pub fn mistake_same_readings(
        x: &Vector,
        t: &Vector,
        _x_valid: &Vector,
        _t_valid: &Vector,
        highest: usize,
    ) -> usize {
        choose(x, t, x, t, highest)
    }

    /// The degree `highest` is never tried. `0..highest` stops before it; `0..=highest` includes it.
    pub fn mistake_stops_short(
        x: &Vector,
        t: &Vector,
        x_valid: &Vector,
        t_valid: &Vector,
        highest: usize,
    ) -> usize {
        choose(x, t, x_valid, t_valid, highest - 1)
    }

    /// This is the number of weights, which is one more than the degree.
    pub fn mistake_weights(
        x: &Vector,
        t: &Vector,
        x_valid: &Vector,
        t_valid: &Vector,
        highest: usize,
    ) -> usize {
        choose(x, t, x_valid, t_valid, highest) + 1
    }

    /// Keeps the best so far, by mean squared error.
    pub fn alternative_loop(
        x: &Vector,
        t: &Vector,
        x_valid: &Vector,
        t_valid: &Vector,
        highest: usize,
    ) -> usize {
        let error = |d| {
            (predict(&fit(d, x, t), x_valid) - t_valid)
                .map(|r| r * r)
                .mean()
        };
        (1..=highest).fold(0, |best, d| if error(d) < error(best) { d } else { best })
    }
}
