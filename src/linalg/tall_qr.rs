//! Householder QR of tall data, which takes its rows a block at a time and keeps only R.

use super::backend::{panel_products, subtract_panel_product};
use super::simd::{add_scaled, dot, norm};
use super::{column, column_mut};
use crate::Matrix;

/// The columns have length one, so less than this is nothing, and its reciprocal could overflow.
pub(super) const NEGLIGIBLE: f64 = 1e-290;

/// Turns the square, upper-triangular `r` into the R of [R; A], whose diagonal is not negative.
pub(super) fn absorb(r: &mut Matrix, a: &mut Matrix) {
    let d = a.ncols();
    let width = if d < 100 { 12 } else { 24 };
    for start in (0..d).step_by(width) {
        let panel = start..d.min(start + width);
        let halves: Vec<f64> = panel.clone().map(|j| reflect(r, a, j, panel.end)).collect();
        if panel.end == d {
            break;
        }
        // The later columns meet all the panel's reflections at once, in two matrix products.
        let products = panel_products(a, panel.clone());
        let mut w = products.columns(width, d - panel.end).into_owned();
        for later in 0..w.ncols() {
            let (w, r) = (column_mut(&mut w, later), column_mut(r, panel.end + later));
            for i in 0..width {
                let overlaps = column(&products, i)[..i].iter().zip(&*w);
                let moved: f64 = overlaps.map(|(overlap, w)| overlap * w).sum();
                w[i] = (r[start + i] + w[i] - moved) / halves[i];
                r[start + i] = w[i] - r[start + i];
            }
        }
        subtract_panel_product(a, panel, &w);
    }
}

/// Reflects column `j` of A into Rⱼⱼ, and does the same to the columns up to `end`. The mirror's
/// normal is u = (eⱼ, v). Leaves v in column `j`, and returns ½‖u‖².
fn reflect(r: &mut Matrix, a: &mut Matrix, j: usize, end: usize) -> f64 {
    let rows = a.nrows();
    let (v, later) = a.as_mut_slice()[j * rows..end * rows].split_at_mut(rows);
    let length = r[(j, j)].hypot(norm(v));
    if length < NEGLIGIBLE {
        v.fill(0.0);
        return 0.5;
    }
    let scale = (r[(j, j)] + length).recip();
    v.iter_mut().for_each(|v| *v *= scale);
    let half = length * scale;
    // Row j changes its sign as well, which keeps the diagonal positive.
    r[(j, j)] = length;
    for (k, values) in (j + 1..).zip(later.chunks_mut(rows)) {
        let w = (r[(j, k)] + dot(v, values)) / half;
        r[(j, k)] = w - r[(j, k)];
        add_scaled(values, -w, v);
    }
    half
}
