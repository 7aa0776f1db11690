//! # Ridge with a free bias
//!
//! Find the bias w₀ and the weights w that minimise
//!
//! ½ Σₙ (tₙ − w₀ − wᵀxₙ)² + ½λ‖w‖².
//!
//! - `x` is N × D, with one observation to a row and no column of ones. It is not centred, and D may
//!   exceed N. Do not rescale its columns.
//! - `t` holds the N targets.
//! - `lambda` is λ, which is positive.
//!
//! Return w₀ and the D weights. For example, least squares would give these points a slope of 2:
//!
//! ```rust
//! let x = dmatrix![1.0; 3.0];
//! let t = dvector![10.0, 14.0];
//! let lambda = 2.0;
//! let expected = (10.0, dvector![1.0]);
//! ```
//!
//! ## Hints
//!
//! 1. The bias is not penalised. What does its own equation say?
//! 2. It says w₀ = t̄ − wᵀx̄, and substituting that leaves a problem in centred data.
//! 3. `x.row_mean()` is x̄ as a row. With X and t centred, solve (XᵀX + λI) w = Xᵀt.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The bias and the weights of ridge regression.
pub fn ridge(x: &Matrix, t: &Vector, lambda: f64) -> (f64, Vector) {
    let mean = x.row_mean_tr();
    let centred = x.map_with_location(|_, i, entry| entry - mean[i]);
    let w = penalised(&centred, &t.add_scalar(-t.mean()), lambda);
    // The bias makes the average output equal the average target.
    (t.mean() - w.dot(&mean), w)
}

/// Solves (XᵀX + λI) w = Xᵀt.
fn penalised(x: &Matrix, t: &Vector, lambda: f64) -> Vector {
    let hessian = x.tr_mul(x) + lambda * Matrix::identity(x.ncols(), x.ncols());
    hessian.lu().solve(&x.tr_mul(t)).expect("λ is positive")
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    fn inputs(random: &mut Random, n: usize, d: usize) -> (Matrix, Vector, f64) {
        let lambda = (1 + random.index(8)) as f64 / 2.0;
        (
            random.matrix(n, d).add_scalar(2.0),
            random.vector(n).add_scalar(10.0),
            lambda,
        )
    }

    /// more observations than weights
    pub fn input_tall(random: &mut Random, size: usize) -> (Matrix, Vector, f64) {
        inputs(random, 2 * size + 2, size)
    }

    /// more weights than observations
    pub fn input_wide(random: &mut Random, size: usize) -> (Matrix, Vector, f64) {
        inputs(random, size + 2, 2 * size + 3)
    }

    /// The bias has been penalised with the rest, which drags the predictions towards zero.
    pub fn mistake_penalised_bias(x: &Matrix, t: &Vector, lambda: f64) -> (f64, Vector) {
        let w = penalised(&x.clone().insert_column(0, 1.0), t, lambda);
        (w[0], w.remove_row(0))
    }

    /// The weights are right, but t̄ is the bias for centred inputs. For the inputs as given, take
    /// away what the weights add at x̄.
    pub fn mistake_centred_bias(x: &Matrix, t: &Vector, lambda: f64) -> (f64, Vector) {
        (t.mean(), ridge(x, t, lambda).1)
    }

    /// The penalty is twice as strong as it should be. The gradient of ½λ‖w‖² is λw.
    pub fn mistake_doubled(x: &Matrix, t: &Vector, lambda: f64) -> (f64, Vector) {
        ridge(x, t, 2.0 * lambda)
    }

    /// One system for all the weights, with a zero in the penalty's first place.
    pub fn alternative_one_system(x: &Matrix, t: &Vector, lambda: f64) -> (f64, Vector) {
        let phi = x.clone().insert_column(0, 1.0);
        let penalty = Matrix::from_diagonal(&Vector::repeat(x.ncols(), lambda).insert_row(0, 0.0));
        let w = (phi.tr_mul(&phi) + penalty).try_inverse().unwrap() * phi.tr_mul(t);
        (w[0], w.remove_row(0))
    }
}
