//! QR, singular value, eigenvalue and Cholesky decompositions.

use super::simd::{larger, unit_of};
use super::{
    Deviations, Origin, Reflected, Span, backend, column, intercept_column, product, solve_lower,
};
use crate::{Error, Matrix, Result, Vector, check};

/// $A = QR$ for an $N × M$ matrix, with $P = min(N, M)$.
#[derive(Clone, Debug)]
pub struct Qr {
    /// $N × P$, with orthonormal columns.
    pub q: Matrix,
    /// $P × M$, upper triangular, with no negative entry on its diagonal.
    pub r: Matrix,
}

/// $A = U diag(σ) Vᵀ$ for an $N × M$ matrix, with $P = min(N, M)$.
#[derive(Clone, Debug)]
pub struct Svd {
    /// $N × P$, with orthonormal columns.
    pub u: Matrix,
    /// $σ$, in descending order.
    pub singular_values: Vector,
    /// $M × P$, with orthonormal columns, each with its largest entry positive.
    pub v: Matrix,
}

impl Svd {
    /// Makes the largest entry of each right vector positive.
    pub(super) fn oriented(mut self) -> Self {
        for i in 0..self.v.ncols() {
            let sign = leading_sign(column(&self.v, i));
            self.u.column_mut(i).scale_mut(sign);
            self.v.column_mut(i).scale_mut(sign);
        }
        self
    }
}

/// $A = U diag(λ) Uᵀ$ for a symmetric matrix.
#[derive(Clone, Debug)]
pub struct Eigen {
    /// $λ$, in descending order.
    pub values: Vector,
    /// $U$, with orthonormal columns, each with its largest entry positive.
    pub vectors: Matrix,
}

/// The thin QR decomposition, by Householder reflections.
///
/// ```
/// # use foml::prelude::*;
/// let qr = thin_qr(&dmatrix![3.0; 4.0])?;
/// assert_close!(qr.q, [0.6, 0.8]);
/// assert_close!(qr.r, 5.0);
/// # Ok::<(), Error>(())
/// ```
pub fn thin_qr(a: &Matrix) -> Result<Qr> {
    check::matrix("the matrix", a)?;
    let units: Vec<f64> = (0..a.ncols()).map(|j| unit_of(column(a, j))).collect();
    let qr = Reflected::new(a.map_with_location(|_, j, a| a / units[j]));
    let (q, r) = (qr.q(), qr.r().map_with_location(|_, j, r| r * units[j]));
    check::no_overflow("the length of a column", r.as_slice())?;
    Ok(Qr { q, r })
}

/// The thin singular value decomposition.
///
/// ```
/// # use foml::prelude::*;
/// let ones = Matrix::from_element(2, 16, 1.0);
/// assert_close!(svd(&ones)?.singular_values, [32f64.sqrt(), 0.0]);
/// # Ok::<(), Error>(())
/// ```
pub fn svd(a: &Matrix) -> Result<Svd> {
    check::matrix("the matrix", a)?;
    let is_wide = a.nrows() < a.ncols();
    let unit = unit_of(a.as_slice());
    let tall = if is_wide { a.transpose() } else { a.clone() } / unit;
    // faer would shorten a tall matrix with its own QR, which drops small singular values.
    let (mut u, values, mut v) = if tall.is_square() {
        backend::square_svd(&tall)?
    } else {
        let Qr { q, r } = thin_qr(&tall)?;
        let (u, values, v) = backend::square_svd(&r)?;
        (product(&q, &u), values, v)
    };
    if is_wide {
        std::mem::swap(&mut u, &mut v);
    }
    let singular_values = values * unit;
    check::no_overflow("a singular value", singular_values.as_slice())?;
    let svd = Svd {
        u,
        singular_values,
        v,
    };
    Ok(svd.oriented())
}

/// The singular values, in descending order.
pub fn singular_values(a: &Matrix) -> Result<Vector> {
    Ok(svd(a)?.singular_values)
}

/// $κ = σ_max / σ_min$. A singular matrix gives infinity or, through rounding, about $10¹⁶$ or more.
pub fn condition_number(a: &Matrix) -> Result<f64> {
    let values = singular_values(a)?;
    if values.min() == 0.0 {
        return Ok(f64::INFINITY);
    }
    Ok(values.max() / values.min())
}

/// The number of independent columns. A column counts if what the others leave unexplained is more
/// than its own rounding error, so units do not matter.
///
/// ```
/// # use foml::prelude::*;
/// assert_eq!(rank(&dmatrix![0.1, 0.3; 0.2, 0.6])?, 1);
/// assert_eq!(rank(&dmatrix![1e20, 0.0; 0.0, 1e-20])?, 2);
/// # Ok::<(), Error>(())
/// ```
pub fn rank(a: &Matrix) -> Result<usize> {
    check::matrix("the matrix", a)?;
    let intercept = intercept_column(a);
    let span = Span::new(&Deviations::new(a, Origin::for_intercept(intercept))?)?;
    Ok(span.rank() + usize::from(intercept.is_some()))
}

/// The eigenvalues and eigenvectors of a symmetric matrix, largest eigenvalue first.
///
/// ```
/// # use foml::prelude::*;
/// let eigen = symmetric_eigen(&dmatrix![2.0, 1.0; 1.0, 2.0])?;
/// assert_close!(eigen.values, [3.0, 1.0]);
/// assert_close!(eigen.vectors, dmatrix![1.0, 1.0; 1.0, -1.0] / 2f64.sqrt());
/// # Ok::<(), Error>(())
/// ```
pub fn symmetric_eigen(a: &Matrix) -> Result<Eigen> {
    super::square::check_square(a)?;
    // A row of zeros may hold rounding error from the largest entries.
    let sizes = Vec::from_iter(a.column_iter().map(|c| c.amax().sqrt()));
    check_symmetric(a, &sizes, 16.0 * f64::EPSILON * a.amax())?;
    let unit = unit_of(a.as_slice());
    let (values, vectors) = backend::eigen(&(a / unit))?;
    let (values, vectors) = (values * unit, oriented(vectors));
    check::no_overflow("an eigenvalue", values.as_slice())?;
    Ok(Eigen { values, vectors })
}

/// The lower-triangular $L$ with $LLᵀ = A$, for a symmetric, positive definite $A$.
pub fn cholesky(a: &Matrix) -> Result<Matrix> {
    super::square::check_square(a)?;
    let sizes = a.diagonal().map(|variance| variance.abs().sqrt());
    check_symmetric(a, sizes.as_slice(), 0.0)?;
    // 1 / (A⁻¹)ᵢᵢ is the part of Aᵢᵢ that the other rows leave unexplained, and must be more than
    // rounding.
    let noise = 4.0 * f64::EPSILON * a.nrows() as f64;
    let is_invertible = |l: &Matrix| {
        let scaled_inverse = solve_lower(l, Matrix::from_diagonal(&sizes));
        scaled_inverse
            .column_iter()
            .all(|c| noise * c.norm_squared() < 1.0)
    };
    backend::cholesky_root(a.clone())
        .map(|r| r.transpose())
        .filter(is_invertible)
        .ok_or_else(|| {
            Error::Singular(
                "the matrix is not positive definite: it has an eigenvalue that is negative or \
                 zero to within rounding; if it is a covariance, drop the redundant columns or \
                 add a little to its diagonal"
                    .into(),
            )
        })
}

/// Entry (i, j) may differ from its mirror by `rounding`, or by a small part of `sizes[i] * sizes[j]`.
fn check_symmetric(a: &Matrix, sizes: &[f64], rounding: f64) -> Result<()> {
    for (i, j) in (0..a.nrows()).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let (lower, upper) = (a[(i, j)], a[(j, i)]);
        if (lower - upper).abs() > rounding.max(1e-8 * sizes[i] * sizes[j]) {
            return Err(Error::invalid(format!(
                "the matrix must be symmetric, but entry ({i}, {j}) is {lower} and entry \
                 ({j}, {i}) is {upper}; its symmetric part is (A + Aᵀ)/2"
            )));
        }
    }
    Ok(())
}

/// The same columns, each with its largest entry positive.
pub(super) fn oriented(mut vectors: Matrix) -> Matrix {
    for i in 0..vectors.ncols() {
        let sign = leading_sign(column(&vectors, i));
        vectors.column_mut(i).scale_mut(sign);
    }
    vectors
}

/// The sign of a vector's largest entry. Near-ties go to the first, so rounding cannot flip it.
fn leading_sign(values: &[f64]) -> f64 {
    let largest = values.iter().map(|value| value.abs()).fold(0.0, larger);
    let leading = values.iter().find(|v| v.abs() >= largest * (1.0 - 1e-6));
    leading.map_or(1.0, |value| value.signum())
}
