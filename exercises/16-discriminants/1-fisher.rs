//! # Fisher's direction
//!
//! Find the direction w that best separates two classes: the one that maximises the squared gap
//! between their projected means, divided by the sum of squares of all the projected points about
//! their own class's mean.
//!
//! - `first` and `second` hold the points of the two classes, one to a row, with D columns each.
//!   They may have different numbers of rows. Their means differ, and the within-class scatter is
//!   invertible.
//!
//! Return w with length 1, and with the sign that gives `second` the larger projected mean. For
//! example, these means differ by (3, 1), but the points stray from them three times as far in x₁
//! as in x₂:
//!
//! ```rust
//! let first = dmatrix![-3.0, 0.0; 3.0, 0.0];
//! let second = dmatrix![3.0, 0.0; 3.0, 2.0];
//! let expected = dvector![1.0, 3.0] / 10.0_f64.sqrt();
//! ```
//!
//! ## Hints
//!
//! 1. You need the step d from the first mean to the second, and the scatter S_W.
//!    `first.row_mean_tr()` is a mean, as a column.
//! 2. If Z holds a class's deviations from its own mean, one to a row, it adds ZᵀZ to S_W.
//! 3. Solve S_W w = d, and normalise. The sign is then right, because wᵀd = wᵀS_W w > 0.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The unit vector that maximises Fisher's criterion, pointing towards the second class.
pub fn fisher_direction(first: &Matrix, second: &Matrix) -> Vector {
    let d = second.row_mean_tr() - first.row_mean_tr();
    // Scatters are sums, so a larger class has a larger say.
    let within = scatter(first) + scatter(second);
    let factor = within.cholesky().expect("S_W is invertible");
    factor.solve(&d).normalize()
}

/// The sum of (x − mean)(x − mean)ᵀ over the rows.
fn scatter(rows: &Matrix) -> Matrix {
    let mean = rows.row_mean();
    let deviations = rows.map_with_location(|_, i, entry| entry - mean[i]);
    deviations.transpose() * deviations
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6);

    fn classes(random: &mut Random, sizes: [usize; 2], features: usize) -> (Matrix, Matrix) {
        let [first, second] = sizes.map(|rows| {
            let variances = random.spectrum(features);
            random.cloud(rows, features, &variances)
        });
        (first, second)
    }

    /// classes of equal size, in the plane
    pub fn input_plane(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        classes(random, [size + 3, size + 3], 2)
    }

    /// classes of different sizes, with more features
    pub fn input_unequal(random: &mut Random, size: usize) -> (Matrix, Matrix) {
        classes(random, [size + 4, 3 * size + 5], size + 1)
    }

    fn gap(first: &Matrix, second: &Matrix) -> Vector {
        second.row_mean_tr() - first.row_mean_tr()
    }

    /// This is the line between the means. It makes the gap widest, but ignores the spread.
    pub fn mistake_means_only(first: &Matrix, second: &Matrix) -> Vector {
        gap(first, second).normalize()
    }

    /// This adds the two covariances, so a small class counts as much as a large one. S_W is a sum
    /// over the points: do not divide each class's part by its size.
    pub fn mistake_covariances(first: &Matrix, second: &Matrix) -> Vector {
        let sum = scatter(first) / first.nrows() as f64 + scatter(second) / second.nrows() as f64;
        (sum.try_inverse().unwrap() * gap(first, second)).normalize()
    }

    /// Multiplying by S_W turns w towards the directions of most spread. Use its inverse.
    pub fn mistake_no_inverse(first: &Matrix, second: &Matrix) -> Vector {
        ((scatter(first) + scatter(second)) * gap(first, second)).normalize()
    }

    /// The line is right, but w points at the first class. Take d = m₂ − m₁.
    pub fn mistake_reversed(first: &Matrix, second: &Matrix) -> Vector {
        -fisher_direction(first, second)
    }

    /// The total scatter is S_W plus a multiple of ddᵀ, and gives the same direction.
    pub fn alternative_total_scatter(first: &Matrix, second: &Matrix) -> Vector {
        let rows: Vec<_> = first.row_iter().chain(second.row_iter()).collect();
        let total = scatter(&Matrix::from_rows(&rows));
        (total.try_inverse().unwrap() * gap(first, second)).normalize()
    }
}
