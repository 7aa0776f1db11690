//! Householder QR of a whole matrix.
//!
//! faer's QR drops a column at a cut-off of its own, and nalgebra's is several times slower.

use std::ops::Range;

use super::backend::{invert_upper, reflect_corner};
use super::tall_qr::NEGLIGIBLE;
use super::{add_scaled, column_mut, dot, norm, transposed_product, zeros};
use crate::Matrix;

/// This many reflections are applied at once, by matrix products.
const PANEL: usize = 24;

/// A = QR, with Q as a product of reflections.
pub(crate) struct Reflected {
    /// R, above rows of zeros, and before its diagonal is made positive.
    reduced: Matrix,
    /// V and S for each panel, whose reflections multiply to I − VSVᵀ on the rows that remain.
    panels: Vec<(Matrix, Matrix)>,
}

impl Reflected {
    pub fn new(mut a: Matrix) -> Self {
        let (p, mut panels) = (a.nrows().min(a.ncols()), Vec::new());
        for start in (0..p).step_by(PANEL) {
            let end = p.min(start + PANEL);
            let (v, halves) = reduce_panel(&mut a, start..end);
            // S⁻¹ is the upper triangle of VᵀV, with its diagonal halved.
            let mut overlaps = transposed_product(&v, &v);
            overlaps.set_partial_diagonal(halves.into_iter());
            let s = invert_upper(&overlaps);
            reflect_corner(&mut a, end, &v, &s.transpose());
            panels.push((v, s));
        }
        Self { reduced: a, panels }
    }

    fn signs(&self) -> Vec<f64> {
        let p = self.reduced.nrows().min(self.reduced.ncols());
        (0..p).map(|i| self.reduced[(i, i)].signum()).collect()
    }

    /// The first min(N, M) columns of Q.
    pub fn q(&self) -> Matrix {
        let (n, signs) = (self.reduced.nrows(), self.signs());
        let mut q = zeros(n, signs.len());
        q.set_partial_diagonal(signs.into_iter());
        for (v, s) in self.panels.iter().rev() {
            reflect_corner(&mut q, n - v.nrows(), v, s);
        }
        q
    }

    /// The first min(N, M) rows of R, whose diagonal is not negative.
    pub fn r(self) -> Matrix {
        let signs = self.signs();
        let mut r = self.reduced.resize_vertically(signs.len(), 0.0);
        for j in 0..r.ncols() {
            let entries = column_mut(&mut r, j).iter_mut().zip(&signs).take(j + 1);
            entries.for_each(|(r, sign)| *r *= sign);
        }
        r
    }
}

/// Reflects each of the panel's columns onto its diagonal entry. Returns each mirror's normal v, and
/// ½‖v‖².
fn reduce_panel(a: &mut Matrix, panel: Range<usize>) -> (Matrix, Vec<f64>) {
    let n = a.nrows();
    let (mut normals, mut halves) = (zeros(n - panel.start, panel.len()), vec![1.0; panel.len()]);
    for (place, j) in panel.clone().enumerate() {
        let (x, later) = a.as_mut_slice()[j * n..panel.end * n].split_at_mut(n);
        let (x, v) = (&mut x[j..], &mut column_mut(&mut normals, place)[place..]);
        let length = norm(x);
        if length < NEGLIGIBLE {
            x.fill(0.0);
            continue;
        }
        // v is along x minus its image, which has the opposite sign to x₀ so that nothing cancels.
        let image = -length.copysign(x[0]);
        let first = x[0] - image;
        add_scaled(v, first.recip(), x);
        (v[0], halves[place]) = (1.0, length / first.abs());
        x.fill(0.0);
        x[0] = image;
        for values in later.chunks_mut(n) {
            let along = dot(v, &values[j..]) / halves[place];
            add_scaled(&mut values[j..], -along, v);
        }
    }
    (normals, halves)
}
