//! From activations to probabilities, without overflow.

use crate::linalg::{exp_of_difference, larger, update, update_rows};
use crate::{Matrix, Result, check};

/// The logistic sigmoid, $σ(a) = 1 / (1 + e⁻ᵃ)$.
pub fn sigmoid(a: f64) -> f64 {
    1.0 / (1.0 + (-a).exp())
}

/// $ln ∑ exp(aₖ)$, even where the exponentials would overflow or underflow.
pub fn log_sum_exp(a: &[f64]) -> f64 {
    if a.iter().any(|a| a.is_nan()) {
        return f64::NAN;
    }
    let largest = a.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_infinite() {
        return largest;
    }
    largest + a.iter().map(|a| (a - largest).exp()).sum::<f64>().ln()
}

/// $yₖ = exp(aₖ) / ∑ⱼ exp(aⱼ)$, for each row of activations.
///
/// ```
/// # use foml::prelude::*;
/// assert_close!(softmax(&dmatrix![1000.0, 1000.0 + 3f64.ln()])?, [0.25, 0.75]);
/// # Ok::<(), Error>(())
/// ```
pub fn softmax(activations: &Matrix) -> Result<Matrix> {
    check::finite(
        "the activations",
        activations.as_slice(),
        activations.nrows(),
    )?;
    Ok(softmax_rows(activations.clone()))
}

/// Softmax of rows that each have a finite entry. The others may be −∞.
pub(crate) fn softmax_rows(mut a: Matrix) -> Matrix {
    let classes = a.ncols();
    update_rows(&mut a, classes, &|_, mut columns| {
        let mut totals = exponentiate_rows(&mut columns);
        totals.fill(0.0);
        for column in &columns {
            update(&mut totals, column, |total, e| total + e);
        }
        for column in columns {
            update(column, &totals, |e, total| e / total);
        }
    });
    a
}

/// Adding a constant to a row changes no softmax, so this subtracts each row's largest entry before
/// it takes the exponentials. Returns those largest entries.
pub(crate) fn exponentiate_rows(columns: &mut [&mut [f64]]) -> Vec<f64> {
    let mut largest = columns.first().map_or(Vec::new(), |first| first.to_vec());
    for column in columns.iter().skip(1) {
        update(&mut largest, column, larger);
    }
    for column in columns {
        exp_of_difference(column, &largest);
    }
    largest
}
