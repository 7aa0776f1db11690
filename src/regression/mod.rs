//! Linear models $y(x, w) = wᵀφ(x)$ for predicting numbers.
//!
//! Every model here takes the $N × M$ design matrix $Φ$, from a [`Basis`](crate::basis::Basis) or from
//! [`with_bias_column`](crate::linalg::with_bias_column), and has one weight for each column.
//! None adds a column of its own. A column of ones is the intercept. Centred columns without
//! one cannot fit targets whose mean is far from zero, and that is an error.

mod bayesian;
mod bias_variance;
mod evidence;
mod lasso;
mod lasso_shortlist;
mod lasso_solver;
mod least_squares;
mod linear_model;
mod projection;
mod ridge;

pub use bayesian::{BayesianFit, BayesianRegression};
pub use bias_variance::BiasVariance;
pub use lasso::{Lasso, soft_threshold};
pub use least_squares::{LeastSquares, LeastSquaresFit, MultiOutputFit};
pub use linear_model::LinearModel;
pub(crate) use linear_model::weight_names;
pub use projection::{hat_matrix, leverage, project};
pub use ridge::{Ridge, RidgeFit};

use crate::{Matrix, Result, Vector, check};

/// The weights for each λ, one to a row, fitted from the largest λ down.
fn path(
    phi: &Matrix,
    t: &Vector,
    lambdas: &Vector,
    fit: &mut dyn FnMut(f64) -> Result<Vector>,
) -> Result<Matrix> {
    check::intercept(phi, t.as_slice())?;
    check::vector("the list of lambdas", lambdas)?;
    check::size("the path", lambdas.len(), phi.ncols(), "use fewer lambdas")?;
    let mut order: Vec<usize> = (0..lambdas.len()).collect();
    order.sort_by(|&i, &j| lambdas[j].total_cmp(&lambdas[i]));
    let mut path = Matrix::zeros(lambdas.len(), phi.ncols());
    for i in order {
        path.set_row(i, &fit(lambdas[i])?.transpose());
    }
    Ok(path)
}
