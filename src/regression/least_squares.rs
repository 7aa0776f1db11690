//! Least squares: the maximum-likelihood weights under Gaussian noise.

use super::linear_model::{LinearModel, outputs, weight_names};
use crate::display::{Report, display_as_report, format_number};
use crate::linalg::{
    Deviations, Origin, Problem, Span, ToMatrix, column, column_means, column_vector,
    intercept_column, norm,
};
use crate::{Error, Matrix, Regressor, Result, Vector, check};

/// Minimises $E(w) = ½‖t − Φw‖²$, whose solution satisfies the normal equations $ΦᵀΦw = Φᵀt$.
///
/// If Φ's columns are dependent, many weights fit equally well, and this picks the shortest, not
/// counting the intercept.
///
/// ```
/// # use foml::prelude::*;
/// let phi = Basis::polynomial(1).design(&[0.0, 1.0, 2.0])?;
/// let fit = LeastSquares::new().fit(&phi, &dvector![0.0, 2.0, 1.0])?;
/// assert_close!(fit.weights(), [0.5, 0.5]);
/// assert_close!(phi.transpose() * fit.residuals(), 0.0);
/// assert_close!(fit.r_squared()?, 0.25);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LeastSquares;

/// The least-squares weights for one target, and how well they fit.
#[derive(Clone, Debug)]
pub struct LeastSquaresFit {
    model: LinearModel,
    t: Vector,
    residuals: Vector,
    rank: usize,
    /// ‖t − t̄‖ if the columns span a constant, and otherwise ‖t‖.
    total_spread: f64,
    /// The square roots of the diagonal of (ΦᵀΦ)⁻¹.
    sensitivities: Vector,
}

/// The least-squares weights for $K$ targets at once.
#[derive(Clone, Debug)]
pub struct MultiOutputFit {
    weights: Matrix,
}

impl LeastSquares {
    /// Least squares has no settings.
    pub fn new() -> Self {
        Self
    }

    /// Fits the targets `t`.
    pub fn fit(&self, phi: &Matrix, t: &Vector) -> Result<LeastSquaresFit> {
        check::intercept(phi, t.as_slice())?;
        let intercept = intercept_column(phi);
        let problem = Problem::new(phi, t.as_slice(), t.len(), intercept)?;
        let (span, solution) = (problem.span()?, problem.least_squares()?);

        // (ΦᵀΦ)⁻¹ = BBᵀ for the slopes, and w₀ = t̄ − φ̄ᵀw inherits their variance.
        let b = &span.inverse_root;
        let row_length = |j, _| norm(b.row(j).into_owned().as_slice());
        let mut sensitivities = Vector::from_fn(phi.ncols(), row_length);
        if let Some(j) = intercept {
            let inherited = b.tr_mul(&solution.map.origin).norm();
            sensitivities[j] = inherited.hypot((t.len() as f64).sqrt().recip());
        }
        let residuals = problem.residuals(&solution)?;
        let rank = span.rank() + usize::from(intercept.is_some());
        let total_spread = match intercept.is_none() && spans_constant(phi, t, &residuals, rank)? {
            true => norm(t.add_scalar(-column_means(&t.to_matrix())?[0]).as_slice()),
            false => problem.target_spreads[0],
        };
        Ok(LeastSquaresFit {
            model: LinearModel::new(&column_vector(&solution.weights(), 0))?,
            t: t.clone(),
            residuals,
            rank,
            total_spread,
            sensitivities,
        })
    }

    /// Fits each column of the $N × K$ targets `t`. The $K$ problems share $Φ$ and nothing else.
    pub fn fit_outputs(&self, phi: &Matrix, t: &Matrix) -> Result<MultiOutputFit> {
        let problem = Problem::new(phi, t.as_slice(), t.nrows(), intercept_column(phi))?;
        check::not_empty("the target matrix", t)?;
        (0..t.ncols()).try_for_each(|k| check::intercept(phi, column(t, k)))?;
        let weights = problem.least_squares()?.weights();
        Ok(MultiOutputFit { weights })
    }
}

/// Whether a combination of Φ's columns is constant, as the sum of one-hot columns is. Centring
/// then lowers the `rank`.
fn spans_constant(phi: &Matrix, t: &Vector, residuals: &Vector, rank: usize) -> Result<bool> {
    // Residuals are orthogonal to the span, so a non-zero mean rules it out without a factorisation.
    Ok(residuals.mean().abs() <= 1e-6 * t.amax()
        && (rank == t.len() || Span::new(&Deviations::new(phi, Origin::Mean)?)?.rank() < rank))
}

impl LeastSquaresFit {
    /// $w$, with one weight for each column of $Φ$.
    pub fn weights(&self) -> Vector {
        self.model.weights()
    }

    /// $y = Φw$, the projection of $t$ onto the span of the columns of $Φ$.
    pub fn fitted(&self) -> Vector {
        &self.t - &self.residuals
    }

    /// $t − y$, which is orthogonal to every column of $Φ$.
    pub fn residuals(&self) -> Vector {
        self.residuals.clone()
    }

    /// $‖t − y‖²$.
    pub fn residual_sum_of_squares(&self) -> f64 {
        self.residuals.norm_squared()
    }

    /// The number of independent columns in $Φ$, which is the dimension of their span.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The maximum-likelihood noise variance, $1/β = ‖t − y‖² / N$.
    pub fn noise_variance(&self) -> f64 {
        self.residual_sum_of_squares() / self.t.len() as f64
    }

    /// $R² = 1 − ‖t − y‖² / ‖t − t̄‖²$. If no combination of the columns is constant, $‖t‖²$ replaces
    /// $‖t − t̄‖²$.
    pub fn r_squared(&self) -> Result<f64> {
        if self.total_spread == 0.0 {
            return Err(Error::invalid(
                "every target is the same, so there is no variation for R² to measure",
            ));
        }
        Ok(1.0 - (norm(self.residuals.as_slice()) / self.total_spread).powi(2))
    }

    /// Each weight's standard error, $s √(((ΦᵀΦ)⁻¹)ⱼⱼ)$, where $s² = ‖t − y‖² / (N − rank)$.
    /// With dependent columns they are those of the shortest weights.
    pub fn standard_errors(&self) -> Result<Vector> {
        let n = self.t.len();
        if n == self.rank {
            return Err(Error::invalid(format!(
                "the fit passes through all {n} rows, which leaves nothing to estimate the noise \
                 from; standard errors need more rows than independent columns"
            )));
        }
        let s = norm(self.residuals.as_slice()) / ((n - self.rank) as f64).sqrt();
        Ok(&self.sensitivities * s)
    }

    /// The weights, with their standard errors and $R²$ where those exist.
    pub fn report(&self) -> Report {
        let mut title = format!("Least squares: N = {}, rank {}", self.t.len(), self.rank);
        if let Ok(r_squared) = self.r_squared() {
            title += &format!(", R² = {}", format_number(r_squared));
        }
        let report = self.model.report().title(title);
        match self.standard_errors() {
            Ok(errors) => report.numbers("standard error", &errors),
            Err(_) => report,
        }
    }
}

impl Regressor for LeastSquaresFit {
    fn predict(&self, phi: &Matrix) -> Result<Vector> {
        self.model.predict(phi)
    }
}

impl MultiOutputFit {
    /// $W$, $M × K$, with one column for each output.
    pub fn weights(&self) -> Matrix {
        self.weights.clone()
    }

    /// $Y = ΦW$.
    pub fn predict(&self, phi: &Matrix) -> Result<Matrix> {
        outputs(phi, &self.weights)
    }

    /// The weights.
    pub fn report(&self) -> Report {
        Report::new()
            .numbers("output", &self.weights)
            .row_names(weight_names(self.weights.nrows()))
    }
}

display_as_report!(LeastSquaresFit, MultiOutputFit);
