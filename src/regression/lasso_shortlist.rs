//! The lasso with many columns, of which few matter.
//!
//! Compressing all M columns costs NM². A few sweeps of coordinate descent on the data itself cost
//! NM each, and show which weights are likely to be non-zero. The optimum for those columns alone is
//! the optimum for all, if no other column's pull φⱼᵀr is more than λ.

use super::lasso_solver::Problem;
use super::soft_threshold;
use crate::linalg::{Deviations, Origin, in_parallel};
use crate::{Matrix, Result, Vector, check};

/// With fewer columns than this, compressing them all costs no more than the sweeps.
const MANY_COLUMNS: usize = 300;

const MAX_SWEEPS: i32 = 7;

/// Correlated columns settle too slowly to save anything. The sweeps go on only while each halves
/// the distance that the weights move.
const SLOWEST_RATE: f64 = 0.5;

/// A column whose pull is this close to λ goes on the list, although its weight is still zero.
const NEAR: f64 = 0.65;

const MAX_LISTS: usize = 3;

/// The weights, unless a shortlist would save nothing.
pub(super) fn solve(
    phi: &Matrix,
    t: &Vector,
    intercept: Option<usize>,
    lambda: f64,
) -> Result<Option<Vector>> {
    let (n, m) = phi.shape();
    if m < MANY_COLUMNS || lambda == 0.0 {
        return Ok(None);
    }
    let origin = Origin::for_intercept(intercept);
    let all = Vec::from_iter(0..m);
    let both = Deviations::of_regression(phi, &all, t.as_slice(), t.len(), origin, false)?;
    let residual_at = |w: &Vector| {
        let mut residual = vec![0.0; n];
        both.add_column(m, 1.0, &mut residual);
        (0..m).for_each(|j| both.add_column(j, -w[j], &mut residual));
        residual
    };

    let Some(mut is_listed) = shortlist(&both, residual_at(&Vector::zeros(m)), lambda) else {
        return Ok(None);
    };

    for _ in 0..MAX_LISTS {
        let listed: Vec<usize> = (0..m)
            .filter(|&j| is_listed[j] || Some(j) == intercept)
            .collect();
        if listed.is_empty() || 3 * listed.len() > 2 * m {
            break;
        }
        let found = Problem::of_columns(phi, &listed, t, intercept)?.solve(lambda)?;
        let mut w = Vector::zeros(m);
        listed
            .iter()
            .zip(&found)
            .for_each(|(&j, &found)| w[j] = found);

        let residual = residual_at(&w);
        let pull = |j: usize| {
            if is_listed[j] {
                0.0
            } else {
                both.dot_column(j, &residual).abs()
            }
        };
        let pulls = in_parallel(m, n, &pull);
        check::no_overflow("the lasso's gradient", &pulls)?;
        if pulls.iter().all(|&pull| pull <= lambda) {
            return Ok(Some(w));
        }
        (0..m).for_each(|j| is_listed[j] |= pulls[j] > NEAR * lambda);
    }
    Ok(None)
}

/// Sweeps from w = 0 until few weights are still being switched on or off, and marks the columns
/// that are then in use or close to it. `both` ends with the targets.
fn shortlist(both: &Deviations, mut residual: Vec<f64>, lambda: f64) -> Option<Vec<bool>> {
    let m = both.spreads.len() - 1;
    // Each weight is held as a multiple of its column's length.
    let (mut w, mut is_listed) = (Vector::zeros(m), vec![false; m]);
    for sweep in 0..MAX_SWEEPS {
        let before = w.clone();
        for &j in both.varying.iter().filter(|&&j| j < m) {
            let length = both.spreads[j];
            let pull = both.dot_column(j, &residual) + w[j] * length;
            w[j] = soft_threshold(pull, lambda) / length;
            both.add_column(j, (before[j] - w[j]) / length, &mut residual);
            is_listed[j] = pull.abs() > NEAR * lambda;
        }
        let on = w.iter().filter(|&&w| w != 0.0).count();
        let switched = (0..m).filter(|&j| (before[j] == 0.0) != (w[j] == 0.0));
        if 3 * switched.count() <= on && 2 * on <= m {
            return Some(is_listed);
        } else if (&w - before).norm() > SLOWEST_RATE.powi(sweep) * w.norm() {
            break;
        }
    }
    None
}
