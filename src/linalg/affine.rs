//! A linear map with an offset, applied from a point near the data.

use super::{Block, above, all_finite, column_mut};
use crate::{Matrix, Result, Vector, check};

/// y(x) = offset + slopesᵀ(x − origin). Subtracting first keeps the digits of data far from zero.
#[derive(Clone, Debug)]
pub(crate) struct Affine {
    pub origin: Vector,
    /// D × K.
    pub slopes: Matrix,
    /// y(origin).
    pub offset: Vector,
}

impl Affine {
    /// The map (x − origin) ↦ slopesᵀ(x − origin).
    pub fn through(origin: Vector, slopes: Matrix) -> Self {
        let offset = Vector::zeros(slopes.ncols());
        Self {
            origin,
            slopes,
            offset,
        }
    }

    /// The map z ↦ offset + slopesᵀz.
    pub fn onto(offset: Vector, slopes: Matrix) -> Self {
        Self {
            origin: Vector::zeros(slopes.nrows()),
            slopes,
            offset,
        }
    }

    /// The map whose first row of `rows` is the offset, and whose other rows are the slopes.
    pub fn from_rows(origin: Vector, rows: Matrix) -> Self {
        Self {
            origin,
            offset: rows.row(0).transpose(),
            slopes: rows.remove_row(0),
        }
    }

    /// W̃, (D + 1) × K, with the biases y(0) in its first row.
    pub fn w_tilde(&self) -> Matrix {
        let biases = &self.offset - self.slopes.tr_mul(&self.origin);
        let biases = Matrix::from_row_slice(1, biases.len(), biases.as_slice());
        above(&biases, &self.slopes)
    }

    /// The N × K outputs for the rows of `x`.
    pub fn apply(&self, x: &Matrix) -> Result<Matrix> {
        let (d, k) = self.slopes.shape();
        check::columns(x, d)?;
        check::size("the outputs", x.nrows(), k, "pass fewer rows at a time")?;
        let y = Block::map(x, self.origin.as_slice(), k, &|block| self.outputs(block));
        // NaN or an infinity in a row spoils all its outputs, so x needs no pass of its own.
        if k == 0 || !all_finite(y.as_slice()) {
            check::inputs(x, d)?;
            check::no_overflow("the model's output", y.as_slice())?;
        }
        Ok(y)
    }

    /// The outputs for rows that are measured from `origin`.
    pub(super) fn outputs(&self, block: &mut Block) -> Matrix {
        let mut y = block.times(&self.slopes);
        for (k, offset) in self.offset.iter().enumerate() {
            column_mut(&mut y, k).iter_mut().for_each(|y| *y += offset);
        }
        y
    }
}
