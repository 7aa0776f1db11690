//! An SVD that keeps small singular values accurate when columns have very different units.

use super::backend::not_converged;
use super::simd::vectorised;
use super::{Svd, column, column_mut, dot, norm, svd};
use crate::{Matrix, Result, Vector};

/// The usual SVD is accurate to ε σ₁, which is enough unless column lengths differ by this much.
const WIDE_RANGE: f64 = 1e6;

const MAX_SWEEPS: usize = 60;

/// The SVD of an invertible matrix.
pub(super) fn graded_svd(a: Matrix) -> Result<Svd> {
    let lengths = column_lengths(&a);
    if a.is_empty() {
        let (u, v) = (a.clone(), a);
        let singular_values = lengths;
        Ok(Svd {
            u,
            singular_values,
            v,
        })
    } else if lengths.max() < WIDE_RANGE * lengths.min() {
        svd(&a)
    } else {
        one_sided_jacobi(a)
    }
}

fn column_lengths(a: &Matrix) -> Vector {
    Vector::from_fn(a.ncols(), |j, _| norm(column(a, j)))
}

/// Rotates pairs of columns until all are orthogonal, which leaves AV = UΣ. Each column is held as
/// a length and a direction, so that no product of two can overflow or underflow.
fn one_sided_jacobi(mut u: Matrix) -> Result<Svd> {
    let n = u.ncols();
    let (mut v, mut lengths) = (Matrix::identity(n, n), Vector::repeat(n, 1.0));
    for _ in 0..MAX_SWEEPS {
        for j in 0..n {
            let length = norm(column(&u, j));
            column_mut(&mut u, j).iter_mut().for_each(|u| *u /= length);
            lengths[j] *= length;
        }
        let mut rotated = false;
        for (i, j) in (0..n).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (p, q) = (column(&u, i), column(&u, j));
            let (p_p, p_q, q_q) = (dot(p, p), dot(p, q), dot(q, q));
            if p_q.abs() > f64::EPSILON * n as f64 * (p_p * q_q).sqrt() {
                // The tangent of the smaller angle that makes the two orthogonal.
                let ratio = lengths[j] / lengths[i];
                let zeta = (ratio * q_q - p_p / ratio) / (2.0 * p_q);
                let tangent = zeta.signum() / (zeta.abs() + zeta.hypot(1.0));
                let cosine = tangent.hypot(1.0).recip();
                rotate(&mut u, [i, j], cosine, [tangent * ratio, tangent / ratio]);
                rotate(&mut v, [i, j], cosine, [tangent; 2]);
                rotated = true;
            }
        }
        if !rotated {
            let mut order: Vec<usize> = (0..n).collect();
            order.sort_by(|&i, &j| lengths[j].total_cmp(&lengths[i]));
            return Ok(Svd {
                u: u.select_columns(&order),
                singular_values: lengths.select_rows(&order),
                v: v.select_columns(&order),
            });
        }
    }
    Err(not_converged("SVD"))
}

fn rotate(a: &mut Matrix, [i, j]: [usize; 2], cosine: f64, tangents: [f64; 2]) {
    let n = a.nrows();
    let (left, right) = a.as_mut_slice().split_at_mut(j * n);
    vectorised!({
        let (cosine, [of_q, of_p]) = (cosine, tangents);
        for (p, q) in left[i * n..][..n].iter_mut().zip(right) {
            (*p, *q) = (cosine * (*p - of_q * *q), cosine * (of_p * *p + *q));
        }
    });
}
