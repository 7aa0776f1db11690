//! Solving with a square matrix, its inverse and its determinant.

use nalgebra::{DefaultAllocator, Dim, Dyn, LU, OMatrix, allocator::Allocator};

use super::ToMatrix;
use super::simd::unit_of;
use crate::{Error, Matrix, Result, Vector, check};

/// At this condition number, rounding the entries could make the matrix singular.
const SINGULAR: f64 = 1.0 / f64::EPSILON;

/// The $x$ with $Ax = b$, where $b$ is a vector or a matrix. A singular $A$ is an error.
///
/// ```
/// # use foml::prelude::*;
/// let x = solve(&dmatrix![2.0, 1.0; 1.0, 3.0], &dvector![4.0, 7.0])?;
/// assert_close!(x, [1.0, 2.0]);
/// # Ok::<(), Error>(())
/// ```
pub fn solve<C: Dim>(a: &Matrix, b: &OMatrix<f64, Dyn, C>) -> Result<OMatrix<f64, Dyn, C>>
where
    DefaultAllocator: Allocator<Dyn, C>,
{
    let solution = Balanced::new(a)?.solve(b.to_matrix())?;
    let mut x = b.clone();
    x.copy_from_slice(solution.as_slice());
    Ok(x)
}

/// $A⁻¹$. A singular $A$ is an error.
pub fn inverse(a: &Matrix) -> Result<Matrix> {
    Balanced::new(a)?.solve(Matrix::identity(a.nrows(), a.nrows()))
}

/// $ln det A$, which stays in range when $det A$ would not. The determinant must be positive.
pub fn log_determinant(a: &Matrix) -> Result<f64> {
    let Balanced { lu, rows, columns } = Balanced::new(a)?;
    let pivots = lu.u().diagonal();
    if lu.p().determinant::<f64>() * pivots.map(f64::signum).product() < 0.0 {
        return Err(Error::invalid(
            "the determinant is negative, so it has no logarithm; \
             a covariance or precision matrix must be positive definite",
        ));
    }
    let factors = pivots.iter().chain(&rows).chain(&columns);
    Ok(factors.map(|factor| factor.abs().ln()).sum())
}

pub(super) fn check_square(a: &Matrix) -> Result<()> {
    check::matrix("the matrix", a)?;
    let rule = "the matrix must be square, with as many columns as rows";
    check::same_size(rule, a.nrows(), a.ncols())
}

/// A = diag(rows) · LU · diag(columns), scaled so that units do not make it look singular.
struct Balanced {
    lu: LU<f64, Dyn, Dyn>,
    rows: Vector,
    columns: Vector,
}

impl Balanced {
    fn new(a: &Matrix) -> Result<Self> {
        check_square(a)?;
        let n = a.nrows();
        let mut a = a.clone();
        let (mut rows, mut columns) = (Vector::repeat(n, 1.0), Vector::repeat(n, 1.0));
        // Ruiz's scaling: each round halves the exponent of every row's and column's largest entry.
        for _ in 0..12 {
            let r = Vector::from_fn(n, |i, _| unit_of(&[a.row(i).amax().sqrt()]));
            let c = Vector::from_fn(n, |j, _| unit_of(&[a.column(j).amax().sqrt()]));
            if r.iter().chain(&c).all(|&unit| unit == 1.0) {
                break;
            }
            a = a.map_with_location(|i, j, value| value / r[i] / c[j]);
            rows.component_mul_assign(&r);
            columns.component_mul_assign(&c);
        }
        let one_norm = |a: &Matrix| a.abs().row_sum().max();
        let size = one_norm(&a);
        let lu = a.lu();
        match lu.try_inverse() {
            Some(inverse) if size * one_norm(&inverse) < SINGULAR => Ok(Self { lu, rows, columns }),
            _ => Err(Error::Singular(
                "the matrix is singular to within rounding, because its columns are dependent; \
                 drop the redundant ones, or use LeastSquares for the shortest solution"
                    .into(),
            )),
        }
    }

    fn solve(&self, b: Matrix) -> Result<Matrix> {
        let rule = "the right-hand side needs as many rows as the matrix";
        check::same_size(rule, self.rows.len(), b.nrows())?;
        check::matrix("the right-hand side", &b)?;
        let mut x = b.map_with_location(|i, _, value| value / self.rows[i]);
        self.lu.solve_mut(&mut x);
        let x = x.map_with_location(|i, _, value| value / self.columns[i]);
        check::no_overflow("the solution", x.as_slice())?;
        Ok(x)
    }
}
