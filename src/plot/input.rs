//! What a plot accepts as numbers and as points.
//!
//! Each trait copies its argument into one plain type, so that little code is generic.

use std::ops::{Range, RangeInclusive};

use nalgebra::{Dim, RawStorage};

use super::Point;
use crate::check::same_size;
use crate::{Error, Result};

/// The most numbers that one series may hold.
const MAX_VALUES: usize = 5_000_000;

/// A number that can be plotted: `f64`, `usize` or `i32`.
pub trait Number: Copy {
    /// The number as a coordinate.
    fn coordinate(self) -> f64;

    /// The number of this type that is nearest to a coordinate.
    fn from_coordinate(coordinate: f64) -> Self;
}

/// A series of numbers, or the coordinates of one point.
///
/// It can be a vector, a row or column of a matrix, an array, slice or `Vec` of [`Number`]s,
/// a range such as `1..=10`, a pair `(x, y)`, or a reference to any of these.
pub trait Values {
    /// A copy of the numbers.
    fn plot_values(&self) -> Result<Vec<f64>>;
}

/// Several points: the rows of a matrix, or an array, slice or `Vec` of [`Values`].
pub trait PointRows {
    /// The coordinates of each point.
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>>;
}

impl Number for f64 {
    fn coordinate(self) -> f64 {
        self
    }

    fn from_coordinate(coordinate: f64) -> Self {
        coordinate
    }
}

impl Number for usize {
    fn coordinate(self) -> f64 {
        self as f64
    }

    fn from_coordinate(coordinate: f64) -> Self {
        coordinate.round() as Self
    }
}

impl Number for i32 {
    fn coordinate(self) -> f64 {
        self.into()
    }

    fn from_coordinate(coordinate: f64) -> Self {
        coordinate.round() as Self
    }
}

fn gather(values: &mut dyn Iterator<Item = f64>) -> Result<Vec<f64>> {
    if values.size_hint().0 > MAX_VALUES {
        return Err(Error::TooLarge(format!(
            "a series may hold up to {MAX_VALUES} values; plot a sample of them"
        )));
    }
    Ok(values.collect())
}

impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> Values for nalgebra::Matrix<f64, R, C, S> {
    fn plot_values(&self) -> Result<Vec<f64>> {
        check_single_line(self.nrows(), self.ncols())?;
        gather(&mut self.iter().copied())
    }
}

fn check_single_line(rows: usize, columns: usize) -> Result<()> {
    if rows > 1 && columns > 1 {
        return Err(Error::invalid(format!(
            "expected a single row or column but got a {rows}×{columns} matrix; pick one with `.column(j)`"
        )));
    }
    Ok(())
}

impl<T: Number> Values for [T] {
    fn plot_values(&self) -> Result<Vec<f64>> {
        gather(&mut self.iter().map(|value| value.coordinate()))
    }
}

impl<T: Number, const N: usize> Values for [T; N] {
    fn plot_values(&self) -> Result<Vec<f64>> {
        self.as_slice().plot_values()
    }
}

impl<T: Number> Values for Vec<T> {
    fn plot_values(&self) -> Result<Vec<f64>> {
        self.as_slice().plot_values()
    }
}

impl<X: Number, Y: Number> Values for (X, Y) {
    fn plot_values(&self) -> Result<Vec<f64>> {
        Ok(vec![self.0.coordinate(), self.1.coordinate()])
    }
}

impl Values for Range<usize> {
    fn plot_values(&self) -> Result<Vec<f64>> {
        gather(&mut self.clone().map(Number::coordinate))
    }
}

impl Values for RangeInclusive<usize> {
    fn plot_values(&self) -> Result<Vec<f64>> {
        gather(&mut self.clone().map(Number::coordinate))
    }
}

impl<T: Values + ?Sized> Values for &T {
    fn plot_values(&self) -> Result<Vec<f64>> {
        (**self).plot_values()
    }
}

impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> PointRows for nalgebra::Matrix<f64, R, C, S> {
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>> {
        Ok(rows_of(self.shape(), &|i, j| self[(i, j)]))
    }
}

fn rows_of((rows, columns): (usize, usize), entry: &dyn Fn(usize, usize) -> f64) -> Vec<Vec<f64>> {
    (0..rows)
        .map(|i| (0..columns).map(|j| entry(i, j)).collect())
        .collect()
}

impl<T: Values> PointRows for [T] {
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>> {
        self.iter().map(Values::plot_values).collect()
    }
}

impl<T: Values, const N: usize> PointRows for [T; N] {
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>> {
        self.as_slice().plot_rows()
    }
}

impl<T: Values> PointRows for Vec<T> {
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>> {
        self.as_slice().plot_rows()
    }
}

impl<T: PointRows + ?Sized> PointRows for &T {
    fn plot_rows(&self) -> Result<Vec<Vec<f64>>> {
        (**self).plot_rows()
    }
}

/// Fails if one of `values`, which `what` describes, is NaN or infinite.
pub(super) fn check_finite(what: &str, values: &[f64]) -> Result<()> {
    match values.iter().find(|value| !value.is_finite()) {
        Some(value) => Err(Error::invalid(format!(
            "{what} must be finite, but found {value}"
        ))),
        None => Ok(()),
    }
}

/// Pairs each x with its y.
pub(super) fn pair_up(x: &[f64], y: &[f64]) -> Result<Vec<Point>> {
    same_size("there must be one y for each x", x.len(), y.len())?;
    Ok(x.iter().zip(y).map(|(&x, &y)| Point::new(x, y)).collect())
}

/// Copies names of any printable type. An endless supply, such as `0..`, is cut off.
pub(super) fn strings(names: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    const MAX_NAMES: usize = 100_000;
    names
        .into_iter()
        .take(MAX_NAMES)
        .map(|name| name.to_string())
        .collect()
}
