//! A regression problem in as few rows as it has columns.

use super::columns::Columns;
use super::simd::shifted_dot;
use super::{Deviations, Origin, Problem, above, column, column_vector, update};
use crate::{Matrix, Result, Vector, check};

/// At most M + 2 rows with the same ‖t − Φw‖² as all N, whatever w is.
#[derive(Clone, Debug)]
pub(crate) struct Compressed {
    pub phi: Matrix,
    pub t: Vector,
    /// The origin from which the rows of [Φ t] were measured.
    pub centre: Vector,
}

impl Compressed {
    /// Checks the data too.
    pub fn new(phi: &Matrix, t: &Vector, origin: Origin) -> Result<Self> {
        Self::of_columns(phi, &Vec::from_iter(0..phi.ncols()), t, origin)
    }

    /// The same for some of Φ's columns.
    pub fn of_columns(phi: &Matrix, chosen: &[usize], t: &Vector, origin: Origin) -> Result<Self> {
        let (n, m) = (phi.nrows(), chosen.len());
        // Far from zero all columns point the same way. Taking the mean out, and giving it a row of
        // its own, lets large data keep to the quick route.
        let sets_mean_apart = matches!(origin, Origin::Zero) && Deviations::is_large((n, m + 1));
        let from = if sets_mean_apart {
            Origin::Mean
        } else {
            origin
        };
        let both = Deviations::of_regression(phi, chosen, t.as_slice(), t.len(), from, true)?;
        let (mut r, mut centre) = (both.unscaled(both.factor().r), both.centre());
        if sets_mean_apart {
            r = above(&r, &(both.centres() * (n as f64).sqrt()));
            centre.fill(0.0);
        }
        let rows = r.nrows().max(1);
        let r = r.resize_vertically(rows, 0.0);
        Ok(Self {
            t: column_vector(&r, m),
            phi: r.remove_column(m),
            centre,
        })
    }

    /// Least squares on these rows, with no intercept.
    pub fn problem(&self) -> Result<Problem<'_>> {
        Problem::new(&self.phi, self.t.as_slice(), self.t.len(), None)
    }

    /// The rows of both, which were measured from zero.
    pub fn joined(&self, other: &Self) -> Result<Self> {
        let t = Vector::from_vec([self.t.as_slice(), other.t.as_slice()].concat());
        Self::new(&above(&self.phi, &other.phi), &t, Origin::Zero)
    }
}

impl<'a> Deviations<'a> {
    /// The chosen columns of Φ, followed by column-major targets with `rows` rows. Checks both.
    pub fn of_regression(
        phi: &'a Matrix,
        chosen: &[usize],
        t: &'a [f64],
        rows: usize,
        origin: Origin,
        will_factorise: bool,
    ) -> Result<Self> {
        check::blame("the design matrix", phi, || {
            check::targets(phi, t, rows)?;
            let features = chosen.iter().map(|&j| column(phi, j));
            let both = Columns::new(features.chain(t.chunks(rows)).collect(), rows);
            Self::measure(both, origin, will_factorise)
        })
    }

    /// The product of `v` with column `j`, for all rows measured from one origin.
    pub fn dot_column(&self, j: usize, v: &[f64]) -> f64 {
        match self.spreads[j] {
            0.0 => 0.0,
            _ => shifted_dot(self.columns.values[j], self.columns.centres[j], v),
        }
    }

    /// Adds a multiple of such a column to `v`.
    pub fn add_column(&self, j: usize, multiple: f64, v: &mut [f64]) {
        let (centre, remainder) = (self.columns.centres[j], self.columns.remainders[j]);
        if multiple != 0.0 && self.spreads[j] > 0.0 {
            update(v, self.columns.values[j], move |v, x| {
                v + multiple * (x - centre - remainder)
            });
        }
    }
}
