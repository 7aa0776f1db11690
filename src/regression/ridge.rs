//! Ridge regression: least squares with a Gaussian prior on the weights.

use super::LinearModel;
use crate::display::{Report, display_as_report, format_number};
use crate::linalg::{Problem, column_vector, intercept_column};
use crate::{Matrix, Regressor, Result, Vector, check};

/// Minimises $½‖t − Φw‖² + ½λ‖w‖²$, so $w = (ΦᵀΦ + λI)⁻¹Φᵀt$, except that the intercept is not
/// penalised. The penalty depends on each column's unit, so standardise unlike columns first.
///
/// ```
/// # use foml::prelude::*;
/// let phi = with_bias_column(&[-1.0, 0.0, 1.0]);
/// let fit = Ridge::new(2.0).fit(&phi, &dvector![99.0, 100.0, 101.0])?;
/// assert_close!(fit.weights(), [100.0, 0.5]);
/// assert_close!(fit.degrees_of_freedom(), 1.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ridge {
    lambda: f64,
    spares_intercept: bool,
}

/// The ridge weights for one $λ$.
#[derive(Clone, Debug)]
pub struct RidgeFit {
    model: LinearModel,
    degrees_of_freedom: f64,
}

impl Ridge {
    /// Ridge regression with this $λ ≥ 0$.
    pub fn new(lambda: f64) -> Self {
        Self {
            lambda,
            spares_intercept: true,
        }
    }

    /// Treats a column of ones like any other, as the prior $N(0, α⁻¹I)$ does.
    pub fn penalise_intercept(self) -> Self {
        Self {
            spares_intercept: false,
            ..self
        }
    }

    /// Fits the targets `t`.
    pub fn fit(&self, phi: &Matrix, t: &Vector) -> Result<RidgeFit> {
        check::non_negative("lambda", self.lambda)?;
        check::intercept(phi, t.as_slice())?;
        let intercept = intercept_column(phi).filter(|_| self.spares_intercept);
        let problem = Problem::new(phi, t.as_slice(), t.len(), intercept)?;
        // The trace is that of Φ(ΦᵀΦ + λI)⁻¹Φᵀ, for the penalised columns.
        let (solution, trace) = problem.ridge(self.lambda)?;
        Ok(RidgeFit {
            model: LinearModel::new(&column_vector(&solution.weights(), 0))?,
            degrees_of_freedom: trace + f64::from(intercept.is_some()),
        })
    }

    /// The weights for each of `lambdas`, one $λ$ to a row.
    pub fn path(phi: &Matrix, t: &Vector, lambdas: &Vector) -> Result<Matrix> {
        let problem = Problem::new(phi, t.as_slice(), t.len(), intercept_column(phi))?;
        super::path(phi, t, lambdas, &mut |lambda| {
            check::non_negative("lambda", lambda)?;
            Ok(column_vector(&problem.ridge(lambda)?.0.weights(), 0))
        })
    }
}

impl RidgeFit {
    /// $w$, with one weight for each column of $Φ$.
    pub fn weights(&self) -> Vector {
        self.model.weights()
    }

    /// The effective number of weights, $∑ᵢ σᵢ² / (σᵢ² + λ)$, plus one for an unpenalised intercept.
    pub fn degrees_of_freedom(&self) -> f64 {
        self.degrees_of_freedom
    }

    /// The weights and the effective degrees of freedom.
    pub fn report(&self) -> Report {
        let freedom = format_number(self.degrees_of_freedom);
        self.model
            .report()
            .title(format!("Ridge: {freedom} effective degrees of freedom"))
    }
}

impl Regressor for RidgeFit {
    fn predict(&self, phi: &Matrix) -> Result<Vector> {
        self.model.predict(phi)
    }
}

display_as_report!(RidgeFit);
