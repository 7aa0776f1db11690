//! Making matrices and vectors.

use nalgebra::{Dim, RawStorage};

use super::threads::update_columns;
use super::{column, column_mut};
use crate::{Matrix, Result, Vector, check};

/// Anything that can be read as a matrix: a number is 1 × 1, and a list is one column.
pub trait ToMatrix {
    /// A copy as a [`Matrix`].
    fn to_matrix(&self) -> Matrix;
}

impl ToMatrix for f64 {
    fn to_matrix(&self) -> Matrix {
        Matrix::from_element(1, 1, *self)
    }
}

impl ToMatrix for [f64] {
    fn to_matrix(&self) -> Matrix {
        Matrix::from_column_slice(self.len(), 1, self)
    }
}

impl<const N: usize> ToMatrix for [f64; N] {
    fn to_matrix(&self) -> Matrix {
        self.as_slice().to_matrix()
    }
}

impl ToMatrix for Vec<f64> {
    fn to_matrix(&self) -> Matrix {
        self.as_slice().to_matrix()
    }
}

impl ToMatrix for Vec<usize> {
    fn to_matrix(&self) -> Matrix {
        Matrix::from_fn(self.len(), 1, |i, _| self[i] as f64)
    }
}

impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> ToMatrix for nalgebra::Matrix<f64, R, C, S> {
    fn to_matrix(&self) -> Matrix {
        let mut values = Vec::with_capacity(self.len());
        for j in 0..self.ncols() {
            values.extend((0..self.nrows()).map(|i| self[(i, j)]));
        }
        Matrix::from_vec(self.nrows(), self.ncols(), values)
    }
}

impl<T: ToMatrix + ?Sized> ToMatrix for &T {
    fn to_matrix(&self) -> Matrix {
        (**self).to_matrix()
    }
}

/// `count` evenly spaced values from `first` to `last`, both included.
///
/// ```
/// # use foml::prelude::*;
/// assert_eq!(linspace(0.0, 1.0, 3), dvector![0.0, 0.5, 1.0]);
/// ```
pub fn linspace(first: f64, last: f64, count: usize) -> Vector {
    Vector::from_fn(count, |i, _| {
        let fraction = i as f64 / (count - 1).max(1) as f64;
        first * (1.0 - fraction) + last * fraction
    })
}

/// `count` values from 10^`first` to 10^`last`, evenly spaced on a logarithmic axis.
pub fn logspace(first: f64, last: f64, count: usize) -> Vector {
    linspace(first, last, count).map(|exponent| 10f64.powf(exponent))
}

/// $X̃$: `x` with a column of ones in front, whose weight is the intercept $w₀$.
pub fn with_bias_column(x: &dyn ToMatrix) -> Matrix {
    x.to_matrix().insert_column(0, 1.0)
}

/// Matrices or vectors side by side.
///
/// ```
/// # use foml::prelude::*;
/// let x = stack_columns(&[&dvector![1.0, 2.0], &dmatrix![3.0; 4.0]])?;
/// assert_eq!(x, dmatrix![1.0, 3.0; 2.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
pub fn stack_columns(parts: &[&dyn ToMatrix]) -> Result<Matrix> {
    let parts: Vec<Matrix> = parts.iter().map(|part| part.to_matrix()).collect();
    let rows = parts.first().map_or(0, Matrix::nrows);
    let mut values = Vec::new();
    for part in &parts {
        let rule = "matrices side by side need the same number of rows";
        check::same_size(rule, rows, part.nrows())?;
        values.extend_from_slice(part.as_slice());
    }
    let columns = parts.iter().map(Matrix::ncols).sum();
    Ok(Matrix::from_vec(rows, columns, values))
}

/// Matrices one above another. A vector counts as a column, so transpose it to add it as a row.
pub fn stack_rows(parts: &[&dyn ToMatrix]) -> Result<Matrix> {
    let mut parts = parts.iter().map(|part| part.to_matrix());
    let first = parts.next().unwrap_or_default();
    parts.try_fold(first, |top, bottom| {
        let rule = "matrices one above another need the same number of columns";
        check::same_size(rule, top.ncols(), bottom.ncols())?;
        Ok(above(&top, &bottom))
    })
}

/// One matrix above another of the same width.
pub(crate) fn above(top: &Matrix, bottom: &Matrix) -> Matrix {
    let mut values = Vec::with_capacity(top.len() + bottom.len());
    for j in 0..top.ncols() {
        values.extend_from_slice(column(top, j));
        values.extend_from_slice(column(bottom, j));
    }
    Matrix::from_vec(top.nrows() + bottom.nrows(), top.ncols(), values)
}

/// Zeros whose memory is not touched until it is used, and then by the thread that uses it.
pub(crate) fn zeros(rows: usize, columns: usize) -> Matrix {
    Matrix::from_vec(rows, columns, vec![0.0; rows * columns])
}

/// Zeros to add to. They are written at once, because fresh memory that is read first has to be
/// supplied twice.
pub(super) fn empty_total(rows: usize, columns: usize) -> Matrix {
    let mut total = zeros(rows, columns);
    total.as_mut_slice().fill(std::hint::black_box(0.0));
    total
}

/// Gives `a` a new shape and arbitrary entries, in the same memory if that is large enough.
pub(super) fn reshape(a: &mut Matrix, rows: usize, columns: usize) {
    let mut values: Vec<f64> = std::mem::take(a).data.into();
    if values.capacity() < rows * columns {
        drop(values);
        *a = zeros(rows, columns);
    } else {
        values.resize(rows * columns, 0.0);
        *a = Matrix::from_vec(rows, columns, values);
    }
}

/// Makes each of `copies` its own list of the rows of `x`, which is read once for all of them. Using
/// their memory again saves most of the time of a large copy.
pub(crate) fn copy_rows(x: &Matrix, lists: &[&[usize]], copies: &mut [Matrix]) {
    for (copy, rows) in copies.iter_mut().zip(lists) {
        if copy.is_empty() {
            // The next fold may have one row more.
            *copy = zeros(rows.len() + 1, x.ncols());
        }
        reshape(copy, rows.len(), x.ncols());
    }
    let copies = copies.iter_mut().map(Matrix::as_mut_slice).collect();
    update_columns(copies, x.shape(), &|j, columns| {
        let from = column(x, j);
        for (to, rows) in columns.into_iter().zip(lists) {
            to.iter_mut().zip(*rows).for_each(|(to, &n)| *to = from[n]);
        }
    });
}

/// A matrix of `count` rows, with those of `a` in the given places and zeros elsewhere.
pub(crate) fn spread_rows(a: Matrix, places: &[usize], count: usize) -> Matrix {
    if places.iter().copied().eq(0..count) {
        return a;
    }
    let (mut all, mut packed) = (a.resize_vertically(count, 0.0), vec![0.0; places.len()]);
    for j in 0..all.ncols() {
        let to = column_mut(&mut all, j);
        packed.copy_from_slice(&to[..places.len()]);
        to.fill(0.0);
        places.iter().zip(&packed).for_each(|(&i, &a)| to[i] = a);
    }
    all
}
