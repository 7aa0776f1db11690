//! # Compress within a budget
//!
//! Keeping M principal components replaces each point xₙ by x̃ₙ, the nearest point of the
//! M-dimensional principal subspace through the mean. The price is the distortion
//! J = (1/N) Σₙ ‖xₙ − x̃ₙ‖². Find the smallest M whose distortion is at most a given budget, and
//! rebuild the points from that many components.
//!
//! - `x` is an N × D matrix with one row per point, and N > D. It has not been centred.
//! - `budget` is the largest J allowed. It is positive, and never exactly equal to some M's J.
//! - M can be anything from 0, which keeps only the mean, to D, which keeps everything.
//!
//! Return M, and the N × D matrix whose rows are the x̃ₙ, in the coordinates of `x`. For example,
//! these points have J = 5 with M = 0 and J = 0.5 with M = 1:
//!
//! ```rust
//! let x = dmatrix![4.0, 1.0; -2.0, 1.0; 1.0, 2.0; 1.0, 0.0];
//! let budget = 1.0;
//! let expected = (1, dmatrix![4.0, 1.0; -2.0, 1.0; 1.0, 1.0; 1.0, 1.0]);
//! ```
//!
//! ## Hints
//!
//! 1. You can choose M without rebuilding anything. The lesson wrote J in terms of the
//!    eigenvalues of the covariance matrix.
//! 2. J is the sum of the eigenvalues that you discard. So discard the smallest, then the next,
//!    for as long as their sum stays within the budget.
//! 3. Sort the indices with `order.sort_by(|&i, &j| values[i].total_cmp(&values[j]))`, and gather
//!    the kept eigenvectors into U with `select_columns`. Then x̃ₙ = x̄ + UUᵀ(xₙ − x̄).

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The fewest components whose distortion is within `budget`, and the rows of `x` rebuilt from them.
pub fn compress(x: &Matrix, budget: f64) -> (usize, Matrix) {
    let (variances, directions) = principal_axes(x);
    // J is the sum of the discarded eigenvalues. With M = D it is 0, so some M always fits.
    let mut m = 0;
    while variances[m..].iter().sum::<f64>() > budget {
        m += 1;
    }
    // x̃ₙ = x̄ + UUᵀ(xₙ − x̄), written for points that are rows.
    let u = directions.columns(0, m);
    (m, mean_rows(x) + (x - mean_rows(x)) * u * u.transpose())
}

/// The eigenvalues of the covariance, largest first, and their eigenvectors as columns.
fn principal_axes(x: &Matrix) -> (Vec<f64>, Matrix) {
    let centred = x - mean_rows(x);
    let eigen = (centred.transpose() * &centred / x.nrows() as f64).symmetric_eigen();
    let mut order: Vec<usize> = (0..x.ncols()).collect();
    order.sort_by(|&i, &j| eigen.eigenvalues[j].total_cmp(&eigen.eigenvalues[i]));
    let variances = order.iter().map(|&i| eigen.eigenvalues[i]).collect();
    (variances, eigen.eigenvectors.select_columns(&order))
}

/// A matrix shaped like `x`, with the mean point in every row.
fn mean_rows(x: &Matrix) -> Matrix {
    Matrix::from_rows(&vec![x.row_mean(); x.nrows()])
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// Points in `size + 2` dimensions, and `slack` times their distortion with `m` components.
    fn problem(random: &mut Random, size: usize, m: usize, slack: f64) -> (Matrix, f64) {
        let variances = random.spectrum(size + 2);
        let budget = slack * variances[m..].iter().sum::<f64>();
        (random.cloud(3 * size + 3, size + 2, &variances), budget)
    }

    /// budgets that are only just enough for some M
    pub fn input_just_enough(random: &mut Random, size: usize) -> (Matrix, f64) {
        problem(random, size, size, 1.02)
    }

    /// budgets that fall just short for some M
    pub fn input_just_short(random: &mut Random, size: usize) -> (Matrix, f64) {
        problem(random, size, size / 2, 0.98)
    }

    /// budgets that need no components, or all of them
    pub fn input_extremes(random: &mut Random, size: usize) -> (Matrix, f64) {
        match size % 2 {
            0 => problem(random, size, size + 1, 0.5),
            _ => problem(random, size, 0, 1.5),
        }
    }

    fn rebuild(x: &Matrix, directions: &Matrix, m: usize) -> Matrix {
        let mut rebuilt = mean_rows(x);
        for u in directions.column_iter().take(m) {
            rebuilt += (x - mean_rows(x)) * u * u.transpose();
        }
        rebuilt
    }

    /// M is right, but the rebuilt points are centred on the origin. Add the mean back.
    pub fn mistake_mean_not_restored(x: &Matrix, budget: f64) -> (usize, Matrix) {
        let (m, rebuilt) = compress(x, budget);
        (m, rebuilt - mean_rows(x))
    }

    /// This discards every component whose own variance is within the budget. The budget has to
    /// cover all the discarded components together.
    pub fn mistake_each_alone(x: &Matrix, budget: f64) -> (usize, Matrix) {
        let (variances, directions) = principal_axes(x);
        let m = variances
            .iter()
            .filter(|&&variance| variance > budget)
            .count();
        (m, rebuild(x, &directions, m))
    }

    /// The distortion here divides by N − 1, which sometimes costs a component. J divides by N.
    pub fn mistake_n_minus_one(x: &Matrix, budget: f64) -> (usize, Matrix) {
        compress(x, budget * (1.0 - 1.0 / x.nrows() as f64))
    }

    /// This always keeps a component. When the budget covers the whole variance, M = 0 is enough,
    /// and every point becomes the mean.
    pub fn mistake_never_zero(x: &Matrix, budget: f64) -> (usize, Matrix) {
        let m = compress(x, budget).0.max(1);
        (m, rebuild(x, &principal_axes(x).1, m))
    }

    /// Takes the directions from the SVD, and measures J for each M in turn.
    pub fn alternative_measure_each(x: &Matrix, budget: f64) -> (usize, Matrix) {
        let directions = (x - mean_rows(x)).svd(false, true).v_t.unwrap().transpose();
        (0..=x.ncols())
            .map(|m| (m, rebuild(x, &directions, m)))
            .find(|(_, rebuilt)| (x - rebuilt).norm_squared() / x.nrows() as f64 <= budget)
            .unwrap()
    }
}
