//! # Both penalties at once
//!
//! The lasso drops features, and ridge shares the work between features that are alike. The
//! *elastic net* does both, by minimising
//!
//! ½‖t − Φw‖² + λ₁ Σⱼ |wⱼ| + ½λ₂‖w‖².
//!
//! - `phi` is the N × M matrix Φ, and `t` holds the N targets. There is no bias: every weight is
//!   penalised, and nothing is to be centred or rescaled.
//! - `lambda_1` and `lambda_2` are λ₁ and λ₂. Both are positive.
//!
//! Return the M weights, to five decimal places or better. A thousand rounds of coordinate descent
//! are enough. For example, with orthogonal columns:
//!
//! ```rust
//! let phi = dmatrix![2.0, 0.0; 0.0, 1.0];
//! let t = dvector![-5.5, 0.5];
//! let lambda_1 = 1.0;
//! let lambda_2 = 1.0;
//! let expected = dvector![-2.0, 0.0];
//! ```
//!
//! ## Hints
//!
//! 1. Hold all the weights but wⱼ still, and write the error as a function of wⱼ, as the lesson did
//!    for the lasso.
//! 2. The new term is ½λ₂wⱼ². Which of aⱼ and zⱼ does it join?
//! 3. wⱼ = soft(zⱼ, λ₁) / (aⱼ + λ₂), where aⱼ is column j's squared length, and zⱼ is its dot product
//!    with the residual that is left when wⱼ is set to zero.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights of the elastic net.
pub fn elastic_net(phi: &Matrix, t: &Vector, lambda_1: f64, lambda_2: f64) -> Vector {
    // ½λ₂wⱼ² adds to the parabola's curvature, and leaves the corner at zero as it was.
    coordinate_descent(phi, t, 1000, |z, a| soft(z, lambda_1) / (a + lambda_2))
}

fn soft(z: f64, lambda: f64) -> f64 {
    z.signum() * (z.abs() - lambda).max(0.0)
}

/// Sets each weight in turn to `best(zⱼ, aⱼ)`.
fn coordinate_descent(
    phi: &Matrix,
    t: &Vector,
    rounds: usize,
    best: impl Fn(f64, f64) -> f64,
) -> Vector {
    let mut w = Vector::zeros(phi.ncols());
    for _ in 0..rounds {
        for (j, column) in phi.column_iter().enumerate() {
            // With wⱼ at zero, the residual is what the other columns leave unexplained.
            w[j] = 0.0;
            w[j] = best(column.dot(&(t - phi * &w)), column.norm_squared());
        }
    }
    w
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-4).or_absolute(2e-5);

    /// The first column matters most, and λ₁ is too small to remove everything.
    fn inputs(random: &mut Random, phi: Matrix) -> (Matrix, Vector, f64, f64) {
        let t = random.vector(phi.nrows()) + 2.0 * phi.column(0);
        let lambda_1 = 0.25 * phi.tr_mul(&t).amax();
        (phi, t, lambda_1, (3 + random.index(4)) as f64 / 2.0)
    }

    /// unrelated features
    pub fn input_unrelated(random: &mut Random, size: usize) -> (Matrix, Vector, f64, f64) {
        let phi = random.design(2 * size + 3, size + 1);
        inputs(random, phi)
    }

    /// a feature that appears twice
    pub fn input_repeated(random: &mut Random, size: usize) -> (Matrix, Vector, f64, f64) {
        let mut phi = random.design(size + 4, size + 2);
        phi.set_column(1, &phi.column(0).into_owned());
        inputs(random, phi)
    }

    /// This is the lasso's answer divided by 1 + λ₂, which is right only for orthonormal columns.
    /// Put λ₂ into each coordinate's own update.
    pub fn mistake_shrinks_afterwards(
        phi: &Matrix,
        t: &Vector,
        lambda_1: f64,
        lambda_2: f64,
    ) -> Vector {
        elastic_net(phi, t, lambda_1, 0.0) / (1.0 + lambda_2)
    }

    /// The threshold was applied after dividing. It is zⱼ itself that must exceed λ₁.
    pub fn mistake_divides_first(phi: &Matrix, t: &Vector, lambda_1: f64, lambda_2: f64) -> Vector {
        coordinate_descent(phi, t, 1000, |z, a| soft(z / (a + lambda_2), lambda_1))
    }

    /// This is one round. Each update changes what is best for the other weights, so keep going round.
    pub fn mistake_one_round(phi: &Matrix, t: &Vector, lambda_1: f64, lambda_2: f64) -> Vector {
        coordinate_descent(phi, t, 1, |z, a| soft(z, lambda_1) / (a + lambda_2))
    }

    /// Gradient steps on the smooth part, each followed by a soft threshold.
    pub fn alternative_proximal(phi: &Matrix, t: &Vector, lambda_1: f64, lambda_2: f64) -> Vector {
        let eta = 1.0 / (phi.norm_squared() + lambda_2);
        (0..2000).fold(Vector::zeros(phi.ncols()), |w, _| {
            let gradient = phi.tr_mul(&(phi * &w - t)) + lambda_2 * &w;
            (w - eta * gradient).map(|z| soft(z, eta * lambda_1))
        })
    }
}
