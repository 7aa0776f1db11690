//! # One versus one
//!
//! K classes hold a contest for each pair, and a point goes to the class that wins the most
//! contests. If several classes share the most wins, the point is ambiguous. Classify some points.
//!
//! - `rules` has a row (w₀, w₁, …) for each pair of classes j < k, with the bias first. Class k wins
//!   if w₀ + wᵀx > 0, and class j wins if not. The pairs come in dictionary order, which for K = 4
//!   is (0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3).
//! - `classes` is K, at least 3.
//! - `x` is N × D, with one row per point and no column of ones. No point is on a boundary.
//!
//! For each point, return `Some(class)`, or `None` if it is ambiguous. For example, at x = 1 below,
//! class 1 beats 0, class 0 beats 2, and class 2 beats 1. At x = 3, class 2 wins both its contests:
//!
//! ```rust
//! let rules = dmatrix![0.0, 1.0; -2.0, 1.0; -0.5, 1.0];
//! let classes = 3;
//! let x = dmatrix![1.0; 3.0];
//! let expected = vec![None, Some(2)];
//! ```
//!
//! ## Hints
//!
//! 1. Take one point at a time, and keep a count of wins for each class.
//! 2. `for j in 0..classes { for k in j + 1..classes { … } }` visits the pairs in order. Move on
//!    one row of `rules` each time.
//! 3. Find the largest count, and then how many classes have it. With five classes or more, the
//!    winner may have lost a contest.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The class with the most wins at each point, or `None` where that is a tie.
pub fn vote(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
    // Only the sign of an output counts, however large it is.
    let wins = tally(rules, classes, x, |_| 1.0);
    (0..x.nrows()).map(|n| sole_leader(&wins, n)).collect()
}

/// The N × K totals, when the winner of a contest with output y is given `prize(y)`.
fn tally(rules: &Matrix, classes: usize, x: &Matrix, prize: fn(f64) -> f64) -> Matrix {
    let outputs = x.clone().insert_column(0, 1.0) * rules.transpose();
    let pairs = (0..classes).flat_map(|j| (j + 1..classes).map(move |k| (j, k)));
    let mut totals = Matrix::zeros(x.nrows(), classes);
    for (rule, (j, k)) in pairs.enumerate() {
        for (n, &y) in outputs.column(rule).iter().enumerate() {
            totals[(n, if y > 0.0 { k } else { j })] += prize(y);
        }
    }
    totals
}

fn sole_leader(totals: &Matrix, n: usize) -> Option<usize> {
    let (leader, most) = totals.row(n).transpose().argmax();
    let leaders = totals.row(n).iter().filter(|&&total| total == most).count();
    (leaders == 1).then_some(leader)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-9);

    fn contests(random: &mut Random, classes: usize, points: usize) -> (Matrix, usize, Matrix) {
        loop {
            let rules = random.matrix(classes * (classes - 1) / 2, 3);
            let x = random.matrix(points, 2);
            let outputs = x.clone().insert_column(0, 1.0) * rules.transpose();
            let answers = vote(&rules, classes, &x);
            let has_both = answers.contains(&None) && answers.iter().any(Option::is_some);
            if has_both && outputs.amin() > 1e-3 {
                return (rules, classes, x);
            }
        }
    }

    /// three classes
    pub fn input_three(random: &mut Random, size: usize) -> (Matrix, usize, Matrix) {
        contests(random, 3, size + 1)
    }

    /// four classes
    pub fn input_four(random: &mut Random, size: usize) -> (Matrix, usize, Matrix) {
        contests(random, 4, 2 * size)
    }

    /// five or six classes
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, usize, Matrix) {
        contests(random, 5 + size / 4, 2 * size)
    }

    /// This hides a tie by choosing the first of the tied classes. Return `None` for it.
    pub fn mistake_first(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
        let wins = tally(rules, classes, x, |_| 1.0);
        let first = wins.row_iter().map(|row| row.transpose().argmax().0);
        first.map(Some).collect()
    }

    /// This asks the winner to win all its contests. It need only win more than any other class.
    pub fn mistake_unbeaten(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
        let (wins, all) = (tally(rules, classes, x, |_| 1.0), (classes - 1) as f64);
        let unbeaten = |n| (0..classes).find(|&k| wins[(n, k)] == all);
        (0..x.nrows()).map(unbeaten).collect()
    }

    /// This adds up the sizes of the outputs. Each rule has its own scale, so they cannot be
    /// compared: give one vote for each win.
    pub fn mistake_sizes(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
        let totals = tally(rules, classes, x, f64::abs);
        (0..x.nrows()).map(|n| sole_leader(&totals, n)).collect()
    }

    /// The votes go to the losers. A positive output is a win for the later class of the pair.
    pub fn mistake_reversed(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
        vote(&-rules, classes, x)
    }

    /// The class with the most wins is the one with the fewest defeats.
    pub fn alternative_defeats(rules: &Matrix, classes: usize, x: &Matrix) -> Vec<Option<usize>> {
        let defeats = tally(&-rules, classes, x, |_| -1.0);
        (0..x.nrows()).map(|n| sole_leader(&defeats, n)).collect()
    }
}
