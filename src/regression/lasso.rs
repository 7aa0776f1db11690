//! The lasso: least squares with a penalty that sets some weights to exactly zero.

use super::lasso_solver::Problem;
use super::{LinearModel, lasso_shortlist};
use crate::linalg::intercept_column;
use crate::{Matrix, Result, Vector, check};

/// Minimises $½‖t − Φw‖² + λ‖w‖₁$, except that the intercept is not penalised.
///
/// Coordinate descent by [`soft_threshold`] finds which weights are zero, and the rest then solve a
/// linear system, so the answer is exact and not merely close.
///
/// ```
/// # use foml::prelude::*;
/// let phi = with_bias_column(&dmatrix![1.0, 1.0; 1.0, -1.0; -1.0, 1.0; -1.0, -1.0]);
/// let t = &phi * dvector![5.0, 2.0, 0.5];
/// assert_close!(Lasso::new(4.0).fit(&phi, &t)?.weights(), [5.0, 1.0, 0.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lasso {
    lambda: f64,
    spares_intercept: bool,
}

/// $sign(z) max(|z| − λ, 0)$: the $w$ that minimises $½(w − z)² + λ|w|$.
pub fn soft_threshold(z: f64, lambda: f64) -> f64 {
    if z.abs() <= lambda {
        0.0
    } else {
        z - lambda.copysign(z)
    }
}

impl Lasso {
    /// The lasso with this $λ ≥ 0$.
    pub fn new(lambda: f64) -> Self {
        Self {
            lambda,
            spares_intercept: true,
        }
    }

    /// Treats a column of ones like any other.
    pub fn penalise_intercept(self) -> Self {
        Self {
            spares_intercept: false,
            ..self
        }
    }

    /// Fits the targets `t`.
    pub fn fit(&self, phi: &Matrix, t: &Vector) -> Result<LinearModel> {
        check::non_negative("lambda", self.lambda)?;
        check::intercept(phi, t.as_slice())?;
        let intercept = intercept_column(phi).filter(|_| self.spares_intercept);
        LinearModel::new(
            &match lasso_shortlist::solve(phi, t, intercept, self.lambda)? {
                Some(weights) => weights,
                None => Problem::new(phi, t, intercept)?.solve(self.lambda)?,
            },
        )
    }

    /// The weights for each of `lambdas`, one $λ$ to a row. Each fit starts from the one before.
    pub fn path(phi: &Matrix, t: &Vector, lambdas: &Vector) -> Result<Matrix> {
        let mut problem = Problem::new(phi, t, intercept_column(phi))?;
        super::path(phi, t, lambdas, &mut |lambda| problem.solve(lambda))
    }

    /// The least $λ$ at which every weight but the intercept is zero: $maxⱼ |φⱼᵀ(t − t̄)|$.
    pub fn largest_lambda(phi: &Matrix, t: &Vector) -> Result<f64> {
        Ok(Problem::new(phi, t, intercept_column(phi))?.lambda)
    }
}
