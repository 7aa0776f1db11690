//! The only code that names faer. Nothing here is generic, so faer is compiled once, with the
//! crate, and not again in each notebook cell.

use std::ops::Range;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::{triangular_inverse, triangular_solve};
use faer::{Accum, MatMut, MatRef, Par, Side};

use super::threads::both;
use super::{column, zeros};
use crate::{Error, Matrix, Result, Vector};

/// A product of fewer multiplications than this is not worth a second thread.
const SMALL_PRODUCT: usize = 1 << 25;

/// The height of one tile of faer's product with AVX-512, and of two with AVX2.
const BAND: usize = 24;

fn view(a: &Matrix) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(a.as_slice(), a.nrows(), a.ncols())
}

fn view_mut(a: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, columns) = a.shape();
    MatMut::from_column_major_slice_mut(a.as_mut_slice(), rows, columns)
}

fn owned(a: MatRef<'_, f64>) -> Matrix {
    let mut copy = zeros(a.nrows(), a.ncols());
    view_mut(&mut copy).copy_from(a);
    copy
}

/// Writes or adds `scale` times AB to C. A large C is halved by its shape alone, as rows are.
fn accumulate(c: MatMut<f64>, how: Accum, a: MatRef<f64>, b: MatRef<f64>, scale: f64) {
    let (m, n) = c.shape();
    if m < n && (m * n).saturating_mul(a.ncols()) > SMALL_PRODUCT {
        return accumulate(c.transpose_mut(), how, b.transpose(), a.transpose(), scale);
    }
    if m < 8 * BAND || (m * n).saturating_mul(a.ncols()) <= SMALL_PRODUCT {
        return matmul(c, how, a, b, scale, Par::Seq);
    }
    let half = (m / 2).next_multiple_of(2 * BAND);
    let ((mut upper, mut lower), a) = (c.split_at_row_mut(half), a.split_at_row(half));
    both(
        &mut || accumulate(upper.as_mut(), how, a.0, b, scale),
        &mut || accumulate(lower.as_mut(), how, a.1, b, scale),
    );
}

fn multiply(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Matrix {
    let mut c = zeros(a.nrows(), b.ncols());
    accumulate(view_mut(&mut c), Accum::Replace, a, b, 1.0);
    c
}

/// AB.
pub(crate) fn product(a: &Matrix, b: &Matrix) -> Matrix {
    multiply(view(a), view(b))
}

/// AB, without the work for zeros at the foot of B's columns, which is half of it for a triangle.
pub(super) fn trimmed_product(a: &Matrix, b: &Matrix) -> Matrix {
    let mut c = zeros(a.nrows(), b.ncols());
    // A is packed afresh for each band, so there are at most eight.
    for band in bands(b.ncols(), b.ncols().div_ceil(8).next_multiple_of(BAND)) {
        let deeper = |depth: usize, j| {
            let last = column(b, j)[depth..].iter().rposition(|&b| b != 0.0);
            last.map_or(depth, |i| depth + i + 1)
        };
        let depth = band.clone().rev().fold(0, deeper);
        let (a, b) = (view(a).get(.., ..depth), view(b).get(..depth, band.clone()));
        accumulate(
            view_mut(&mut c).get_mut(.., band),
            Accum::Replace,
            a,
            b,
            1.0,
        );
    }
    c
}

fn bands(columns: usize, width: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..columns).step_by(width.max(1));
    starts.map(move |start| start..columns.min(start + width))
}

/// ABᵀ.
pub(crate) fn product_with_transpose(a: &Matrix, b: &Matrix) -> Matrix {
    multiply(view(a), view(b).transpose())
}

/// AᵀB.
pub(crate) fn transposed_product(a: &Matrix, b: &Matrix) -> Matrix {
    multiply(view(a).transpose(), view(b))
}

/// Adds AᵀA to the lower triangle of `gram`.
pub(super) fn add_gram(gram: &mut Matrix, a: &Matrix) {
    add_scaled_gram(gram, a, 1.0);
}

/// Adds `scale` times AᵀA to the lower triangle of `gram`, and to a little of the upper. Bands
/// are quicker than faer's triangular product, most of all when A has few columns.
pub(super) fn add_scaled_gram(gram: &mut Matrix, a: &Matrix, scale: f64) {
    for band in bands(a.ncols(), BAND) {
        let (own, so_far) = (view(a).get(.., band.clone()), view(a).get(.., ..band.end));
        let part = view_mut(gram).get_mut(band.clone(), ..band.end);
        matmul(part, Accum::Add, own.transpose(), so_far, scale, Par::Seq);
    }
}

/// Vᵀ[V B], where V is a panel of A's columns and B is those after it.
pub(super) fn panel_products(a: &Matrix, panel: Range<usize>) -> Matrix {
    let rest = view(a).get(.., panel.start..);
    multiply(view(a).get(.., panel).transpose(), rest)
}

/// Subtracts VW from B, with V and B as in [`panel_products`].
pub(super) fn subtract_panel_product(a: &mut Matrix, panel: Range<usize>, w: &Matrix) {
    let (before, b) = view_mut(a).split_at_col_mut(panel.end);
    let v = before.as_ref().get(.., panel);
    matmul(b, Accum::Add, v, view(w), -1.0, Par::Seq);
}

/// Replaces B with (I − VSVᵀ)B, where B is A's last rows, from the column `first` on.
pub(super) fn reflect_corner(a: &mut Matrix, first: usize, v: &Matrix, s: &Matrix) {
    let top = a.nrows() - v.nrows();
    let b = view_mut(a).get_mut(top.., first..);
    let w = product(s, &multiply(view(v).transpose(), b.as_ref()));
    accumulate(b, Accum::Add, view(v), view(&w), -1.0);
}

/// L⁻¹B for a lower-triangular L.
pub(crate) fn solve_lower(l: &Matrix, mut b: Matrix) -> Matrix {
    triangular_solve::solve_lower_triangular_in_place(view(l), view_mut(&mut b), Par::Seq);
    b
}

/// R⁻¹B for an upper-triangular R.
pub(crate) fn solve_upper(r: &Matrix, mut b: Matrix) -> Matrix {
    triangular_solve::solve_upper_triangular_in_place(view(r), view_mut(&mut b), Par::Seq);
    b
}

/// R⁻¹ for an upper-triangular R.
pub(super) fn invert_upper(r: &Matrix) -> Matrix {
    let mut inverse = zeros(r.nrows(), r.nrows());
    triangular_inverse::invert_upper_triangular(view_mut(&mut inverse), view(r), Par::Seq);
    inverse
}

/// The upper-triangular R with RᵀR = A, from A's lower triangle, unless a pivot is not positive.
pub(super) fn cholesky_root(mut a: Matrix) -> Option<Matrix> {
    let (n, settings) = (a.nrows(), Default::default());
    let mut memory = MemBuffer::new(cholesky_in_place_scratch::<f64>(n, Par::Seq, settings));
    let (l, stack) = (view_mut(&mut a), MemStack::new(&mut memory));
    cholesky_in_place(l, Default::default(), Par::Seq, stack, settings).ok()?;
    let values = a.as_mut_slice();
    for j in 0..n {
        for i in j + 1..n {
            values[i * n + j] = std::mem::take(&mut values[j * n + i]);
        }
    }
    Some(a)
}

/// U, σ (descending) and V of a square matrix.
pub(super) fn square_svd(a: &Matrix) -> Result<(Matrix, Vector, Matrix)> {
    let svd = view(a).svd().map_err(|_| not_converged("SVD"))?;
    let values = Vector::from_fn(a.nrows(), |i, _| svd.S()[i]);
    Ok((owned(svd.U()), values, owned(svd.V())))
}

/// The eigenvalues (descending) and eigenvectors of a symmetric matrix, from its lower triangle.
pub(super) fn eigen(a: &Matrix) -> Result<(Vector, Matrix)> {
    let eigen = view(a)
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| not_converged("eigendecomposition"))?;
    let n = a.nrows();
    let values = Vector::from_fn(n, |i, _| eigen.S()[n - 1 - i]);
    Ok((values, owned(eigen.U().reverse_cols())))
}

pub(super) fn not_converged(what: &str) -> Error {
    Error::NotConverged(format!(
        "the {what} did not converge; rescale the columns to similar sizes"
    ))
}
