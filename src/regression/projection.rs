//! Least squares as orthogonal projection onto the span of the columns of $Φ$.

use crate::linalg::{
    Deviations, Origin, Problem, Reflected, Span, intercept_column, product,
    product_with_transpose, squared_row_norms,
};
use crate::{Matrix, Result, Vector, check};

/// The point $y = Φw$ nearest to `t`.
pub fn project(phi: &Matrix, t: &Vector) -> Result<Vector> {
    let problem = Problem::new(phi, t.as_slice(), t.len(), intercept_column(phi))?;
    Ok(t - problem.residuals(&problem.least_squares()?)?)
}

/// The $N × N$ projection matrix $H = Φ(ΦᵀΦ)⁻¹Φᵀ$, which turns $t$ into $y$. It depends only on the span,
/// so dependent columns do no harm.
///
/// ```
/// # use foml::prelude::*;
/// let h = hat_matrix(&Basis::polynomial(1).design(&[0.0, 1.0, 5.0])?)?;
/// assert_close!(&h * &h, h);
/// assert_close!(h.trace(), 2.0);
/// # Ok::<(), Error>(())
/// ```
pub fn hat_matrix(phi: &Matrix) -> Result<Matrix> {
    let remedy = "use project for Ht, or leverage for its diagonal";
    check::size("the hat matrix", phi.nrows(), phi.nrows(), remedy)?;
    let q = orthonormal_basis(phi)?;
    Ok(product_with_transpose(&q, &q))
}

/// The diagonal of $H$: how far each fitted value follows its own target. It sums to the rank of $Φ$.
pub fn leverage(phi: &Matrix) -> Result<Vector> {
    Ok(squared_row_norms(&orthonormal_basis(phi)?))
}

/// Q, with orthonormal columns that span those of Φ, so that H = QQᵀ.
fn orthonormal_basis(phi: &Matrix) -> Result<Matrix> {
    check::matrix("the design matrix", phi)?;
    let intercept = intercept_column(phi);
    let columns = Deviations::new(phi, Origin::for_intercept(intercept))?;
    let mut q = product(&columns.to_matrix(), &Span::new(&columns)?.inverse_root);
    if intercept.is_some() {
        q = q.insert_column(0, 1.0);
    }
    // An ill-conditioned Φ leaves these only roughly orthogonal, and QR finishes the job.
    Ok(Reflected::new(q).q())
}
