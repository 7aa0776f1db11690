//! Which columns are independent, and the directions in which the data varies if some are not.

use super::deviations::NOISE_MARGIN;
use super::factor::Factor;
use super::{
    Deviations, Reflected, add_scaled, column, column_mut, dot, norm, solve_upper, spread_rows,
};
use crate::Matrix;

impl Deviations<'_> {
    /// Columns of X that span the rest, in ascending order.
    pub fn independent_columns(&self) -> Vec<usize> {
        let mut pivots = self.pivots(&self.factor());
        pivots.sort_unstable();
        pivots.into_iter().map(|at| self.varying[at]).collect()
    }

    /// Gram–Schmidt with pivoting: keep taking the column whose unexplained part stands highest above
    /// its own noise, until none stands clear of it. Returns their positions in Z.
    pub(super) fn pivots(&self, factor: &Factor) -> Vec<usize> {
        if factor.inverse.is_some() {
            return (0..self.varying.len()).collect();
        }
        let mut rest = factor.r.clone();
        let mut candidates: Vec<usize> = (0..rest.ncols()).collect();
        let mut pivots = Vec::new();
        while pivots.len() < self.freedom.min(rest.nrows()) {
            let signal = |&j: &usize| norm(column(&rest, j)) / self.noise[j];
            let signals: Vec<f64> = candidates.iter().map(signal).collect();
            let best = signals.iter().copied().fold(0.0, f64::max);
            // Each column already taken brings its own noise into the comparison.
            if best <= NOISE_MARGIN * (pivots.len() as f64 + 1.0).sqrt() {
                break;
            }
            // Near-ties go to the earliest column, so that rounding does not choose between twins.
            let earliest = signals.iter().position(|&s| s >= 0.999 * best);
            let pivot = candidates.remove(earliest.unwrap_or_default());
            let unit = rest.column(pivot).normalize();
            for &j in &candidates {
                let values = column_mut(&mut rest, j);
                add_scaled(values, -dot(values, unit.as_slice()), unit.as_slice());
            }
            pivots.push(pivot);
        }
        pivots
    }

    /// Writes each other column as a combination of the pivots, X = X_pivots [I C], and returns an
    /// orthonormal basis for the rows of [I C], given the factor `r`.
    pub(super) fn row_space(&self, r: &Matrix, mut pivots: Vec<usize>) -> Matrix {
        // With the largest columns first, no direction mixes a small column into a large one.
        let spread = |position: usize| self.spreads[self.varying[position]];
        pivots.sort_by(|&a, &b| spread(b).total_cmp(&spread(a)));
        let rank = pivots.len();
        let others = (0..r.ncols()).filter(|j| !pivots.contains(j));
        let order: Vec<usize> = pivots.iter().copied().chain(others).collect();
        let ordered = Reflected::new(r.select_columns(&order))
            .r()
            .resize_vertically(rank, 0.0);
        let c = solve_upper(&ordered.columns(0, rank).into_owned(), ordered);
        let mut basis = Matrix::from_fn(order.len(), rank, |j, i| {
            // A coefficient that is only noise could be magnified without limit by a change of units.
            let is_noise = c[(i, j)].abs() < 16.0 * NOISE_MARGIN * self.noise[order[j]].min(1e-5);
            match (j < rank, is_noise) {
                (true, _) => f64::from(i == j),
                (false, true) => 0.0,
                (false, false) => c[(i, j)] * spread(order[j]) / spread(order[i]),
            }
        });
        // A pivot that no other column involves is a direction already.
        let is_involved = |&i: &usize| column(&basis, i)[rank..].iter().any(|&c| c != 0.0);
        let involved: Vec<usize> = (0..rank).filter(is_involved).collect();
        let orthonormal = Reflected::new(basis.select_columns(&involved)).q();
        for (direction, &i) in orthonormal.column_iter().zip(&involved) {
            basis.set_column(i, &direction);
        }
        self.in_all_columns(spread_rows(basis, &order, order.len()))
    }
}
