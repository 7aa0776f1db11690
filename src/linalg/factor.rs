//! A square root of the data's scatter, by the cheapest method that is accurate for it.

use super::backend::{cholesky_root, invert_upper};
use super::deviations::NOISE_MARGIN;
use super::simd::{dot, update};
use super::tall_qr::absorb;
use super::{
    Deviations, GrowingCholesky, Origin, Reflected, column, column_mut, norm, product, spread_rows,
    transposed_product, zeros,
};
use crate::{Matrix, Result};

/// Cholesky's factor of ZᵀZ has a relative error of about ε Tr (ZᵀZ)⁻¹; this bounds the trace.
pub(super) const LARGEST_INFLATION: f64 = 1e6;

/// R with RᵀR = ZᵀZ, where Z is the varying columns scaled to length one. It is square and upper
/// triangular, unless Z has fewer rows than columns and serves as it is.
pub(super) struct Factor {
    pub r: Matrix,
    /// R⁻¹, if it is small enough to prove that the columns are independent.
    pub inverse: Option<Matrix>,
}

impl Deviations<'_> {
    pub(super) fn factor(&self) -> Factor {
        let d = self.varying.len();
        let cosines = self.cosines.as_ref();
        let (r, inverse) = match cosines.and_then(|cosines| accurate_root(corner(cosines, d))) {
            Some((r, inverse)) => (r, Some(inverse)),
            None => {
                let r = cosines.and_then(|cosines| self.factor_by_residuals(cosines));
                let r = r.unwrap_or_else(|| self.factor_by_qr());
                let inverse = (d <= self.freedom).then(|| invert_upper(&r));
                (r, inverse)
            }
        };
        let is_proof = |inverse: &Matrix| self.stands_clear(norm(inverse.as_slice()).recip());
        Factor {
            r,
            inverse: inverse.filter(is_proof),
        }
    }

    /// Whether a lower bound on Z's singular values puts every column clear of its noise.
    pub(super) fn stands_clear(&self, least: f64) -> bool {
        let noise = self.noise.iter().copied().fold(0.0, f64::max);
        least > 2.0 * NOISE_MARGIN * (self.varying.len() as f64).sqrt() * noise
    }

    fn factor_by_qr(&self) -> Matrix {
        let (n, z) = (self.columns.shape().0, self.z());
        if n < z.len() {
            let mut all = Matrix::default();
            self.columns.load(&z, 0..n, &mut all);
            return all;
        }
        self.columns.sum(&z, (z.len(), z.len()), &absorb, &merged)
    }

    /// ZᵀZ is still accurate for the sound columns Z₁. If the doubtful ones are few, regress them on
    /// those, Z₂ = Z₁C + E, and factorise the residuals E, which come from the data itself.
    fn factor_by_residuals(&self, cosines: &Matrix) -> Option<Matrix> {
        let (d, z) = (self.varying.len(), self.z());
        // This decides only where to look more closely, and not the rank.
        let mut trial = GrowingCholesky::default();
        let (sound, doubtful): (Vec<_>, Vec<_>) =
            (0..d).partition(|&j| trial.add(j, &|i| cosines[(j, i)]));
        let (s, q) = (sound.len(), doubtful.len());
        if q == 0 || 4 * q > d {
            return None;
        }
        let part = |rows: &[usize], columns: &[usize]| {
            let cosine = |i: usize, j: usize| cosines[(i.max(j), i.min(j))];
            Matrix::from_fn(rows.len(), columns.len(), |i, j| {
                cosine(rows[i], columns[j])
            })
        };
        let (root, inverse) = accurate_root(part(&sound, &sound))?;
        let regress = |z1_z2: &Matrix| product(&inverse, &transposed_product(&inverse, z1_z2));
        // E = Z[−C; I], with the rows in Z's order.
        let to_residuals = |c: &Matrix| {
            let mut map = Matrix::from_fn(d, q, |i, j| f64::from(i == doubtful[j]));
            for (row, &i) in c.row_iter().zip(&sound) {
                map.set_row(i, &-row);
            }
            map
        };
        // Refining C once leaves E orthogonal to Z₁, to within the data's own rounding.
        let mut c = regress(&part(&sound, &doubtful));
        let map = to_residuals(&c);
        let add =
            |sum: &mut Matrix, z: &mut Matrix| *sum += transposed_product(z, &product(z, &map));
        let missed = self.columns.sum(&z, (d, q), &add, &|a, b| a + b);
        c += regress(&missed.select_rows(&sound));
        let map = to_residuals(&c);
        let add = |r: &mut Matrix, z: &mut Matrix| absorb(r, &mut product(z, &map));
        let of_residuals = self.columns.sum(&z, (q, q), &add, &merged);

        let (mut r, explained) = (zeros(d, d), product(&root, &c));
        for (i, &j) in sound.iter().enumerate() {
            column_mut(&mut r, j)[..s].copy_from_slice(column(&root, i));
        }
        for (i, &j) in doubtful.iter().enumerate() {
            let both = [column(&explained, i), column(&of_residuals, i)].concat();
            column_mut(&mut r, j).copy_from_slice(&both);
        }
        Some(if doubtful[0] == s {
            r
        } else {
            Reflected::new(r).r()
        })
    }

    /// B with BBᵀ = (XᵀX + λI)⁻¹ on the varying columns, if λ alone makes that well conditioned, so
    /// that the rank does not matter.
    pub(super) fn ridge_root(&self, lambda: f64) -> Option<Matrix> {
        let d = self.varying.len();
        let mut a = corner(self.cosines.as_ref()?, d);
        for (i, (_, scale)) in self.z().into_iter().enumerate() {
            a[(i, i)] += lambda * scale * scale;
        }
        let (_, inverse) = accurate_root(a)?;
        let inflation = dot(inverse.as_slice(), inverse.as_slice());
        (norm(&self.noise) * inflation < 1e-6).then(|| self.unscaled_inverse(inverse))
    }

    /// A factor of Z in the caller's units, with zeros for the constant columns.
    pub(super) fn unscaled(&self, r: Matrix) -> Matrix {
        let mut full = r.resize_horizontally(self.spreads.len(), 0.0);
        for (position, &j) in self.varying.iter().enumerate().rev() {
            full.swap_columns(position, j);
            let (r, spread) = (column_mut(&mut full, j), self.spreads[j]);
            r.iter_mut().for_each(|r| *r *= spread);
        }
        full
    }

    /// The same for an inverse factor, which has a row for each column.
    pub(super) fn unscaled_inverse(&self, mut inverse: Matrix) -> Matrix {
        let spreads = self.spreads.select_rows(&self.varying);
        for j in 0..inverse.ncols() {
            update(column_mut(&mut inverse, j), spreads.as_slice(), |b, s| {
                b / s
            });
        }
        self.in_all_columns(inverse)
    }

    /// Spreads one row per varying column out to one row per column.
    pub(super) fn in_all_columns(&self, rows: Matrix) -> Matrix {
        spread_rows(rows, &self.varying, self.spreads.len())
    }
}

fn merged(mut first: Matrix, mut second: Matrix) -> Matrix {
    absorb(&mut first, &mut second);
    first
}

/// The top left d × d entries.
fn corner(a: &Matrix, d: usize) -> Matrix {
    let columns: Vec<&[f64]> = (0..d).map(|j| &column(a, j)[..d]).collect();
    Matrix::from_vec(d, d, columns.concat())
}

/// Cholesky's R, and R⁻¹, unless that shows R to be inaccurate.
fn accurate_root(cosines: Matrix) -> Option<(Matrix, Matrix)> {
    let r = cholesky_root(cosines)?;
    let inverse = invert_upper(&r);
    let inflation = dot(inverse.as_slice(), inverse.as_slice());
    (inflation < LARGEST_INFLATION).then_some((r, inverse))
}

/// R with RᵀR = AᵀA, and R⁻¹, for columns that are known to be independent.
pub(super) fn square_factor(a: &Matrix) -> Result<(Matrix, Matrix)> {
    let columns = Deviations::new(a, Origin::Zero)?;
    let Factor { r, inverse } = columns.factor();
    if r.nrows() != a.ncols() {
        return Err(crate::Error::Overflow("the ratio of two columns' sizes"));
    }
    let inverse = inverse.unwrap_or_else(|| invert_upper(&r));
    Ok((columns.unscaled(r), columns.unscaled_inverse(inverse)))
}
