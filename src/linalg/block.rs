//! A data matrix, one cache-sized block of rows at a time.

use std::ops::Range;

use super::backend::{add_gram, trimmed_product};
use super::simd::{shifted_dot, update};
use super::threads::{BLOCK, LONG_BLOCK, Merge, Strip, blocks, over_rows};
use super::{column, column_mut, product, reshape, squared_row_norms, transposed_product, zeros};
use crate::Matrix;

/// Some rows of X − 1oᵀ. Subtracting the origin o first keeps the digits of data far from zero.
pub(crate) struct Block<'a> {
    x: &'a Matrix,
    origin: &'a [f64],
    pub rows: Range<usize>,
    /// Room for a copy, which the next block takes over.
    copy: Matrix,
    is_copied: bool,
}

impl<'a> Block<'a> {
    pub(super) fn whole(x: &'a Matrix, origin: &'a [f64]) -> Self {
        Self {
            x,
            origin,
            rows: 0..x.nrows(),
            copy: Matrix::default(),
            is_copied: false,
        }
    }

    /// Calls `f` on each block of a share. With one output, `f` is expected to make no copy.
    fn visit(mut self, share: Range<usize>, outputs: usize, f: &mut dyn FnMut(&mut Self)) {
        let origin = self.origin;
        for rows in blocks(share, if outputs == 1 { LONG_BLOCK } else { BLOCK }) {
            self.rows = rows;
            f(self.measured_from(origin));
        }
    }

    /// Adds each block of `x` into a total.
    pub(super) fn sum<T: Send>(
        x: &'a Matrix,
        origin: &'a [f64],
        outputs: usize,
        zero: &(dyn Fn() -> T + Sync),
        add: &(dyn Fn(&mut T, &mut Self) + Sync),
        merge: Merge<T>,
    ) -> T {
        let work = |share, _: Strip| {
            let mut total = zero();
            Self::whole(x, origin).visit(share, outputs, &mut |block| add(&mut total, block));
            total
        };
        over_rows(x.shape(), &mut [], &work, merge)
    }

    /// The N × K matrix whose rows `f` makes from each block of `x`.
    pub fn map(
        x: &'a Matrix,
        origin: &'a [f64],
        k: usize,
        f: &(dyn Fn(&mut Self) -> Matrix + Sync),
    ) -> Matrix {
        let work = |share: Range<usize>, mut strip: Strip| {
            Self::whole(x, origin).visit(share.clone(), k, &mut |block| {
                let (start, made) = (block.rows.start - share.start, f(block));
                for (j, output) in strip.iter_mut().enumerate() {
                    output[start..][..made.nrows()].copy_from_slice(column(&made, j));
                }
            });
        };
        let mut y = zeros(x.nrows(), k);
        let shape = (x.nrows(), x.ncols().max(k));
        over_rows(shape, y.as_mut_slice(), &work, &|(), ()| ());
        y
    }

    /// The same rows, from another origin.
    pub fn measured_from(&mut self, origin: &'a [f64]) -> &mut Self {
        (self.origin, self.is_copied) = (origin, false);
        self
    }

    /// Each column as it is stored, with its origin.
    fn columns(&self) -> impl Iterator<Item = (&'a [f64], f64)> + use<'a> {
        let (x, rows) = (self.x, self.rows.clone());
        let origins = self.origin.iter().enumerate();
        origins.map(move |(j, &origin)| (&column(x, j)[rows.clone()], origin))
    }

    fn copied(&mut self) -> &Matrix {
        if !std::mem::replace(&mut self.is_copied, true) {
            reshape(&mut self.copy, self.rows.len(), self.x.ncols());
            for (j, (x, origin)) in self.columns().enumerate() {
                update(column_mut(&mut self.copy, j), x, move |_, x| x - origin);
            }
        }
        &self.copy
    }

    /// XW. A copy pays for itself only if W has several columns.
    pub(super) fn times(&mut self, w: &Matrix) -> Matrix {
        if w.ncols() != 1 {
            return product(self.copied(), w);
        }
        let mut y = zeros(self.rows.len(), 1);
        for ((x, origin), &w) in self.columns().zip(w.as_slice()) {
            update(y.as_mut_slice(), x, move |y, x| y + (x - origin) * w);
        }
        y
    }

    /// ‖Bᵀx‖² for each row, for a B that is usually triangular.
    pub fn whitened_squares(&mut self, b: &Matrix) -> Vec<f64> {
        squared_row_norms(&trimmed_product(self.copied(), b))
            .data
            .into()
    }

    /// EᵀX.
    pub(super) fn weighted_sums(&mut self, e: &Matrix) -> Matrix {
        if e.ncols() != 1 {
            return transposed_product(e, self.copied());
        }
        let sum = |(x, origin)| shifted_dot(x, origin, e.as_slice());
        Matrix::from_vec(1, self.x.ncols(), self.columns().map(sum).collect())
    }

    /// Σⱼ (sⱼxⱼ)² for each row.
    pub fn scaled_squares(&self, scales: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.rows.len()];
        for ((x, origin), &scale) in self.columns().zip(scales) {
            let square = move |x: f64| ((x - origin) * scale) * ((x - origin) * scale);
            update(&mut sums, x, move |sum, x| sum + square(x));
        }
        sums
    }

    /// Adds Σₙ rₙx̃ₙx̃ₙᵀ to the lower triangle of `gram`, where x̃ = (1, x) and no rₙ is negative.
    pub(super) fn add_weighted_gram(&mut self, r: &[f64], gram: &mut Matrix) {
        self.is_copied = false;
        reshape(&mut self.copy, r.len(), self.x.ncols() + 1);
        let columns = self.columns();
        let (roots, rest) = self.copy.as_mut_slice().split_at_mut(r.len());
        update(roots, r, |_, r| r.sqrt());
        for (weighted, (x, origin)) in rest.chunks_mut(r.len()).zip(columns) {
            weighted.copy_from_slice(roots);
            update(weighted, x, move |root, x| root * (x - origin));
        }
        add_gram(gram, &self.copy);
    }
}
