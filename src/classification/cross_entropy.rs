//! The cross-entropy error of sigmoid and softmax outputs.
//!
//! Activations have a column for each class, or for two classes a single column: the second
//! class's activation, with the first class's fixed at 0.

use crate::Matrix;
use crate::linalg::{Features, column, column_mut, sum, update, zeros};
use crate::probability::{exponentiate_rows, softmax_rows};

/// The number of activations for K classes.
pub(super) fn output_count(classes: usize) -> usize {
    if classes == 2 { 1 } else { classes }
}

/// One activation for every class. softmax(0, a) is (1 − σ(a), σ(a)).
pub(super) fn per_class(a: Matrix) -> Matrix {
    if a.ncols() > 1 {
        return a;
    }
    let mut both = zeros(a.nrows(), 2);
    column_mut(&mut both, 1).copy_from_slice(a.as_slice());
    both
}

/// The N × K posteriors.
pub(super) fn posteriors(a: Matrix) -> Matrix {
    softmax_rows(per_class(a))
}

/// E = −Σₙ ln p(the class of row n), and ∂E/∂a = Y − T with a column for each activation.
///
/// A row that is almost certainly right has an error of almost 0. To keep its digits, both are
/// written in terms of the rival classes' share, which is 1 − y without the subtraction.
pub(super) fn cross_entropy(a: Matrix, classes: &[usize]) -> (f64, Matrix) {
    let (n, outputs) = a.shape();
    let mut e = per_class(a);
    let own_place = |row: usize| classes[row] * n + row;
    let own_a: Vec<f64> = (0..n).map(|row| e[own_place(row)]).collect();
    let largest = exponentiate_rows(&mut e.as_mut_slice().chunks_mut(n.max(1)).collect::<Vec<_>>());
    let own = (0..n).map(|row| std::mem::take(&mut e[own_place(row)]));
    let own: Vec<f64> = own.collect();
    let rivals = row_sums(&e);

    // Each row's error is (largest − own a) + ln(1 + u), where 1 + u is the sum of its exponentials.
    let (mut gaps, mut u, mut totals) = (largest, own.clone(), own);
    update(&mut gaps, &own_a, |largest, own| largest - own);
    update(&mut u, &rivals, |own, rivals| own - 1.0 + rivals);
    update(&mut totals, &rivals, |own, rivals| own + rivals);
    // One logarithm serves several rows, as (1 + u)(1 + v) = 1 + (u + v + uv).
    let log = |u: &[f64]| u.iter().fold(0.0, |u: f64, v| u + v + u * v).ln_1p();
    let error = sum(&gaps) + u.chunks(16).map(log).sum::<f64>();

    (0..n).for_each(|row| e[own_place(row)] = -rivals[row]);
    let mut errors = zeros(n, outputs);
    for k in 0..outputs {
        let errors = column_mut(&mut errors, k);
        errors.copy_from_slice(column(&e, e.ncols() - outputs + k));
        update(errors, &totals, |e, total| e / total);
    }
    (error, errors)
}

/// E(V) = cross-entropy(ZV) + ½ Tr VᵀPV, and its gradient Zᵀ(Y − T) + PV.
pub(super) fn penalised_error(z: &Features, v: &Matrix, classes: &[usize]) -> (f64, Matrix) {
    let (error, gradient) = z.sums(v, v.ncols(), &|rows, a| cross_entropy(a, &classes[rows]));
    let pull = z.penalty_times(v);
    (error + 0.5 * v.dot(&pull), gradient + pull)
}

pub(super) fn row_sums(a: &Matrix) -> Vec<f64> {
    let mut sums = vec![0.0; a.nrows()];
    (0..a.ncols()).for_each(|k| update(&mut sums, column(a, k), |sum, a| sum + a));
    sums
}
