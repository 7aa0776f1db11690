//! # The least risk
//!
//! For each of N cases, choose the action with the least expected loss. There are K classes and J
//! actions, and J need not equal K: "ask an expert" is an action, but it is no class.
//!
//! - `posteriors` is N × K. Row n holds p(Cₖ | xₙ), and adds up to 1.
//! - `loss` is K × J. Entry (k, j) is the cost of action j when the truth is class k.
//!
//! Return the N actions, counted from 0, and the mean of their expected losses. There are no ties.
//! For example, the expected losses here are (0.5, 0.95) in the first case and (2, 0.8) in the
//! second, so the second is treated as class 1 although class 0 is more probable:
//!
//! ```rust
//! let posteriors = dmatrix![0.95, 0.05; 0.8, 0.2];
//! let loss = dmatrix![0.0, 1.0; 10.0, 0.0];
//! let expected = (vec![0, 1], 0.65);
//! ```
//!
//! ## Hints
//!
//! 1. For one case and one action, average the action's cost over the classes that could be true.
//! 2. That is Σₖ p(Cₖ | xₙ) Lₖⱼ: entry (n, j) of a product of two matrices.
//! 3. `risks.row(n).transpose().argmin()` gives the position and the value of the least in row n.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The best action for each case, and the mean expected loss of taking them.
pub fn least_risk(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
    // Entry (n, j) is Σₖ p(Cₖ | xₙ) Lₖⱼ, the expected loss of action j in case n.
    let risks = posteriors * loss;
    let (mut actions, mut total) = (Vec::new(), 0.0);
    for row in risks.row_iter() {
        let (action, risk) = row.transpose().argmin();
        actions.push(action);
        total += risk;
    }
    (actions, total / risks.nrows() as f64)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-8);

    /// Posteriors for which no two actions are close.
    fn cases(random: &mut Random, n: usize, loss: Matrix) -> (Matrix, Matrix) {
        let mut rows = Vec::new();
        while rows.len() < n {
            let odds = (1.5 * random.vector(loss.nrows()))
                .map(f64::exp)
                .transpose();
            let row = &odds / odds.sum();
            let risks = &row * &loss;
            if risks
                .iter()
                .filter(|&&risk| risk < risks.min() + 1e-3)
                .count()
                == 1
            {
                rows.push(row);
            }
        }
        (Matrix::from_rows(&rows), loss)
    }

    /// Being right is free, and one way of being wrong costs more than its opposite.
    fn lopsided(random: &mut Random, classes: usize) -> Matrix {
        Matrix::from_fn(classes, classes, |k, j| {
            let least = if k > j { 5 } else { 1 };
            f64::from(k != j) * (least + random.index(4)) as f64
        })
    }

    /// an action for each class
    pub fn input_square(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        let loss = lopsided(random, 2 + size / 2);
        cases(random, 2 * size, loss)
    }

    /// one more action, at a fixed price
    pub fn input_with_reject(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        let classes = 2 + size / 2;
        let loss = lopsided(random, classes).insert_column(classes, 0.7);
        cases(random, 3 * size, loss)
    }

    /// These are the most probable classes. They are the best actions only if all mistakes cost
    /// the same.
    pub fn mistake_most_probable(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
        let actions = least_risk(posteriors, &-Matrix::identity(loss.nrows(), loss.nrows())).0;
        let risks = posteriors * loss;
        let total: f64 = (0..actions.len()).map(|n| risks[(n, actions[n])]).sum();
        (actions, total / risks.nrows() as f64)
    }

    /// The loss matrix was read the wrong way round. Its rows are the truth and its columns are the
    /// actions, so the sum runs down a column.
    pub fn mistake_transposed(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
        if loss.is_square() {
            least_risk(posteriors, &loss.transpose())
        } else {
            least_risk(posteriors, loss)
        }
    }

    /// Only the first K actions were considered. There is one for every column of the loss matrix.
    pub fn mistake_classes_only(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
        least_risk(posteriors, &loss.columns(0, loss.nrows()).into_owned())
    }

    /// The actions are right, but the number is their total expected loss. Divide by N.
    pub fn mistake_total(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
        let (actions, mean) = least_risk(posteriors, loss);
        (actions, mean * posteriors.nrows() as f64)
    }

    /// The sums written out, one case at a time.
    pub fn alternative_sums(posteriors: &Matrix, loss: &Matrix) -> (Vec<usize>, f64) {
        let risk = |n: usize, j: usize| -> f64 {
            (0..loss.nrows())
                .map(|k| posteriors[(n, k)] * loss[(k, j)])
                .sum()
        };
        let best = |n| (0..loss.ncols()).min_by(|&a, &b| risk(n, a).total_cmp(&risk(n, b)));
        let actions: Vec<usize> = (0..posteriors.nrows()).filter_map(best).collect();
        let total: f64 = (0..actions.len()).map(|n| risk(n, actions[n])).sum();
        (actions, total / posteriors.nrows() as f64)
    }
}
