//! Principal axes from the eigenvectors of XᵀX or XXᵀ, for large data where that is accurate.

use super::backend::eigen;
use super::decompose::oriented;
use super::factor::LARGEST_INFLATION;
use super::{Deviations, Reflected, product_with_transpose, transposed_product};
use crate::{Matrix, Vector};

/// X's non-zero singular values σ, in descending order, and their right vectors V.
pub(crate) type Axes = (Vector, Matrix);

impl Deviations<'_> {
    /// For tall data with independent columns: XᵀX = VΣ²Vᵀ.
    pub(super) fn axes_from_columns(&self) -> Option<Axes> {
        let cosines = self.cosines.as_ref()?;
        let (d, unit) = (self.varying.len(), self.spreads.max());
        let sizes = self.spreads.select_rows(&self.varying) / unit;
        if d == 0 || sizes.min().powi(2) * LARGEST_INFLATION < 1.0 {
            return None;
        }
        let scatter = Matrix::from_fn(d, d, |i, j| cosines[(i, j)] * sizes[i] * sizes[j]);
        let (sigmas, v) = self.accurate_eigen(&scatter, d)?;
        Some((sigmas * unit, self.in_all_columns(oriented(v))))
    }

    /// For wide data whose rows are independent but for their means: XXᵀ = UΣ²Uᵀ, and V = XᵀUΣ⁻¹.
    pub(super) fn axes_from_rows(&self) -> Option<Axes> {
        let (n, d) = (self.columns.shape().0, self.varying.len());
        if self.freedom == 0 || !Self::is_large((d, n)) {
            return None;
        }
        let (unit, mut x) = (self.spreads.max(), Matrix::default());
        let scaled: Vec<_> = self.varying.iter().map(|&j| (j, unit.recip())).collect();
        self.columns.load(&scaled, 0..n, &mut x);
        let (sigmas, u) = self.accurate_eigen(&product_with_transpose(&x, &x), self.freedom)?;
        let v = transposed_product(&x, &u.map_with_location(|_, i, u| u / sigmas[i]));
        Some((sigmas * unit, self.in_all_columns(oriented(v))))
    }

    /// The square roots of the first `rank` eigenvalues, and their vectors, for data whose longest
    /// column has length one. Each eigenvalue is off by about ε times the largest, so they are kept
    /// only if the last turns out to be far above that.
    fn accurate_eigen(&self, products: &Matrix, rank: usize) -> Option<(Vector, Matrix)> {
        let (values, vectors) = eigen(products).ok()?;
        let (largest, least) = (values[0], values[rank - 1]);
        let is_accurate = least * LARGEST_INFLATION >= largest && self.stands_clear(least.sqrt());
        let sigmas = values.rows(0, rank).map(f64::sqrt);
        is_accurate.then(|| (sigmas, vectors.resize_horizontally(rank, 0.0)))
    }
}

/// Adds orthonormal axes to those given, until there are `count`.
pub(crate) fn completed(axes: Matrix, count: usize) -> Matrix {
    if axes.ncols() == count {
        return axes;
    }
    let mut all = Reflected::new(axes.clone().resize_horizontally(count, 0.0)).q();
    all.columns_mut(0, axes.ncols()).copy_from(&axes);
    oriented(all)
}
