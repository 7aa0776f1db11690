//! Matrices, vectors and their factorisations.
//!
//! Use [`svd`] from here and never nalgebra's `svd` or `pseudo_inverse`, which give wrong answers
//! on some rank-deficient matrices.
//!
//! Scaling, rank decisions, refinement, blocking and threads all live in this module, so that a
//! model's own file can read like its derivation.

mod affine;
mod axes;
mod backend;
mod block;
mod build;
pub(crate) mod check;
mod close;
mod columns;
mod compressed;
mod decompose;
mod deviations;
mod double;
mod factor;
mod features;
mod growing;
mod jacobi;
mod least_squares;
mod positive;
mod qr;
mod rank;
mod refinement;
mod simd;
mod span;
mod square;
mod statistics;
mod tall_qr;
mod threads;

pub(crate) use affine::Affine;
pub(crate) use axes::completed;
pub(crate) use backend::{
    product, product_with_transpose, solve_lower, solve_upper, transposed_product,
};
pub(crate) use block::Block;
use build::reshape;
pub use build::{ToMatrix, linspace, logspace, stack_columns, stack_rows, with_bias_column};
pub(crate) use build::{above, copy_rows, spread_rows, zeros};
pub use close::difference_beyond;
pub(crate) use compressed::Compressed;
pub use decompose::{
    Eigen, Qr, Svd, cholesky, condition_number, rank, singular_values, svd, symmetric_eigen,
    thin_qr,
};
pub(crate) use deviations::{Deviations, Origin};
pub(crate) use double::Double;
pub(crate) use features::Features;
pub(crate) use growing::GrowingCholesky;
pub(crate) use least_squares::{Problem, intercept_column};
pub(crate) use positive::{Cholesky, conjugate_gradients};
pub(crate) use qr::Reflected;
pub(crate) use simd::{add_scaled, dot, exp_of_difference, larger, norm, sum, update};
pub(crate) use span::Span;
pub use square::{inverse, log_determinant, solve};
pub use statistics::{centre, column_means, column_standard_deviations, covariance};
pub(crate) use threads::{in_parallel, update_rows};

/// A matrix of `f64`. In a data matrix, rows are observations and columns are features.
pub type Matrix = nalgebra::DMatrix<f64>;

/// A column vector of `f64`.
pub type Vector = nalgebra::DVector<f64>;

/// Column `j` as a slice, which is contiguous because storage is column-major.
pub(crate) fn column(a: &Matrix, j: usize) -> &[f64] {
    &a.as_slice()[j * a.nrows()..][..a.nrows()]
}

/// Column `j` as a mutable slice.
pub(crate) fn column_mut(a: &mut Matrix, j: usize) -> &mut [f64] {
    let rows = a.nrows();
    &mut a.as_mut_slice()[j * rows..][..rows]
}

/// Column `j` as a vector of its own.
pub(crate) fn column_vector(a: &Matrix, j: usize) -> Vector {
    Vector::from_column_slice(column(a, j))
}

/// The squared length of each row.
pub(crate) fn squared_row_norms(a: &Matrix) -> Vector {
    let mut sums = Vector::zeros(a.nrows());
    for j in 0..a.ncols() {
        update(sums.as_mut_slice(), column(a, j), |sum, a| sum + a * a);
    }
    sums
}

/// Whether there is no NaN or infinity.
pub(crate) fn all_finite(values: &[f64]) -> bool {
    const PIECE: usize = 1 << 16;
    if values.len() <= PIECE {
        return simd::is_finite(values);
    }
    let pieces: Vec<&[f64]> = values.chunks(PIECE).collect();
    !in_parallel(pieces.len(), PIECE, &|i| simd::is_finite(pieces[i])).contains(&false)
}
