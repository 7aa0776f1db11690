//! # Repair a leaking cross-validation
//!
//! A model standardises the features, keeps the `keep` of them that are most correlated with the
//! target, and fits ridge regression with a free bias. This code is meant to predict each row from
//! a model that has never seen that row's fold. Its scores are too good to be true.
//!
//! ```text
//! let z = standardise(x, x);
//! let z = z.select_columns(&most_correlated(&z, t, keep));
//! let bias = t.mean();
//! Vector::from_fn(t.len(), |n, _| {
//!     let train: Vec<usize> = (0..t.len()).filter(|&m| fold[m] != fold[n]).collect();
//!     let w = slopes(&z.select_rows(&train), &t.select_rows(&train).add_scalar(-bias), lambda);
//!     bias + (z.row(n) * w)[0]
//! })
//! ```
//!
//! Find *every* leak, and write the honest version. The three helpers are correct.
//!
//! - `x` is N × D, and `t` holds the N targets. No feature is constant in any training set.
//! - `fold[n]` is the fold of row n. There are at least two folds.
//! - `keep` is from 1 to D, and `lambda` is positive.
//!
//! Return the N held-out predictions, in the order of the rows. For example, the last two rows here
//! give the model 6 + 2 (x − 6) / 2, which predicts the first two:
//!
//! ```rust
//! let x = dmatrix![0.0; 2.0; 4.0; 8.0];
//! let t = dvector![1.0, 3.0, 2.0, 10.0];
//! let fold = vec![0, 0, 1, 1];
//! let keep = 1;
//! let lambda = 2.0;
//! let expected = dvector![0.0, 2.0, 3.5, 5.5];
//! ```
//!
//! ## Hints
//!
//! 1. Imagine that the held-out rows arrive tomorrow. Which lines could not be run today?
//! 2. Three things are learned before the rows are split: the scaling, the choice of features, and
//!    the bias.
//! 3. Start each fold by selecting the training rows of `x` and `t`, and learn all three from those.
//!    `standardise(&x_train, x)` then puts the held-out rows on the training rows' scale.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The rows of `x`, standardised by the means and standard deviations of the columns of `reference`.
pub fn standardise(reference: &Matrix, x: &Matrix) -> Matrix {
    let (mean, variance) = (reference.row_mean(), reference.row_variance());
    x.map_with_location(|_, i, entry| (entry - mean[i]) / variance[i].sqrt())
}

/// The `keep` columns of the standardised `z` that are most correlated with `t`, of either sign.
pub fn most_correlated(z: &Matrix, t: &Vector, keep: usize) -> Vec<usize> {
    let relevance = z.tr_mul(t).abs();
    let mut columns: Vec<usize> = (0..z.ncols()).collect();
    columns.sort_by(|&i, &j| relevance[j].total_cmp(&relevance[i]));
    columns[..keep].to_vec()
}

/// The ridge weights for centred features `z` and centred targets `t`.
pub fn slopes(z: &Matrix, t: &Vector, lambda: f64) -> Vector {
    let hessian = z.tr_mul(z) + lambda * Matrix::identity(z.ncols(), z.ncols());
    hessian.lu().solve(&z.tr_mul(t)).expect("λ is positive")
}

/// Each row's prediction, from a model that has learned nothing from that row's fold.
pub fn held_out(x: &Matrix, t: &Vector, fold: &[usize], keep: usize, lambda: f64) -> Vector {
    Vector::from_fn(t.len(), |n, _| {
        // Split first. Everything below is learned from these rows alone.
        let train: Vec<usize> = (0..t.len()).filter(|&m| fold[m] != fold[n]).collect();
        let t_train = t.select_rows(&train);
        let z = standardise(&x.select_rows(&train), x);
        let z = z.select_columns(&most_correlated(&z.select_rows(&train), &t_train, keep));
        let bias = t_train.mean();
        let w = slopes(&z.select_rows(&train), &t_train.add_scalar(-bias), lambda);
        bias + (z.row(n) * w)[0]
    })
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-9);

    fn inputs(
        random: &mut Random,
        size: usize,
        d: usize,
        keep: usize,
    ) -> (Matrix, Vector, Vec<usize>, usize, f64) {
        let (n, k) = (2 * size + 8, 2 + size / 2);
        // Unrounded features cannot tie in their correlations.
        let x = Matrix::from_fn(n, d, |_, i| random.uniform(0.0, 2.0 + i as f64));
        (
            x,
            random.vector(n).add_scalar(3.0),
            (0..n).map(|row| row % k).collect(),
            keep,
            size as f64,
        )
    }

    /// every feature is kept
    pub fn input_all(random: &mut Random, size: usize) -> (Matrix, Vector, Vec<usize>, usize, f64) {
        inputs(random, size, size, size)
    }

    /// a few features out of many
    pub fn input_few(random: &mut Random, size: usize) -> (Matrix, Vector, Vec<usize>, usize, f64) {
        inputs(random, size, 3 * size + 2, 1 + size / 2)
    }

    /// The procedure, with the scaling, the features and the bias each learned from all the rows or not.
    fn leaking(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
        leaks: [bool; 3],
    ) -> Vector {
        Vector::from_fn(t.len(), |n, _| {
            let rows = |leak: bool| -> Vec<usize> {
                (0..t.len())
                    .filter(|&m| leak || fold[m] != fold[n])
                    .collect()
            };
            let ([scaling, choosing, averaging], train) = (leaks.map(rows), rows(false));
            let z = standardise(&x.select_rows(&scaling), x);
            let candidates = if leaks[1] {
                standardise(x, x)
            } else {
                z.select_rows(&train)
            };
            let z = z.select_columns(&most_correlated(
                &candidates,
                &t.select_rows(&choosing),
                keep,
            ));
            let bias = t.select_rows(&averaging).mean();
            let w = slopes(
                &z.select_rows(&train),
                &t.select_rows(&train).add_scalar(-bias),
                lambda,
            );
            bias + (z.row(n) * w)[0]
        })
    }

    /// This is the leaking code as it was. Look at what it computes before it splits the rows.
    pub fn mistake_unchanged(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        leaking(x, t, fold, keep, lambda, [true; 3])
    }

    /// The features are now chosen inside the fold, which mends the worst leak. But the scaling and
    /// the bias still come from all the rows.
    pub fn mistake_only_choice_mended(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        leaking(x, t, fold, keep, lambda, [true, false, true])
    }

    /// The features are still chosen with the held-out targets in view. That is the worst of the leaks.
    pub fn mistake_choice_leaks(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        leaking(x, t, fold, keep, lambda, [false, true, false])
    }

    /// The bias is still the mean of all the targets, so every prediction holds a share of its own answer.
    pub fn mistake_bias_leaks(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        leaking(x, t, fold, keep, lambda, [false, false, true])
    }

    /// The means and standard deviations still include the held-out rows. They are learned from
    /// data, so they belong inside the fold.
    pub fn mistake_scaling_leaks(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        leaking(x, t, fold, keep, lambda, [true, false, false])
    }

    /// One fit for each fold.
    pub fn alternative_by_fold(
        x: &Matrix,
        t: &Vector,
        fold: &[usize],
        keep: usize,
        lambda: f64,
    ) -> Vector {
        let mut predictions = Vector::zeros(t.len());
        for f in 0..=*fold.iter().max().unwrap() {
            let (test, train): (Vec<usize>, Vec<usize>) = (0..t.len()).partition(|&n| fold[n] == f);
            let (x_train, t_train) = (x.select_rows(&train), t.select_rows(&train));
            let z = standardise(&x_train, &x_train);
            let columns = most_correlated(&z, &t_train, keep);
            let w = slopes(&z.select_columns(&columns), &t_train, lambda);
            let y = standardise(&x_train, x).select_columns(&columns) * w;
            for n in test {
                predictions[n] = t_train.mean() + y[n];
            }
        }
        predictions
    }
}
