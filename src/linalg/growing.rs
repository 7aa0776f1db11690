//! A Cholesky factor that follows a changing set of columns.

use super::{add_scaled, dot};

/// A column is turned away if those in the set leave less than this of its square unexplained.
const LEAST_PIVOT: f64 = 1e-4;

/// L with LLᵀ = ZᵀZ, for a set of columns Z of length one. Adding or removing a column costs D²,
/// where starting again would cost D³.
#[derive(Default)]
pub(crate) struct GrowingCholesky {
    pub members: Vec<usize>,
    /// The rows of L, each up to the diagonal.
    rows: Vec<Vec<f64>>,
}

impl GrowingCholesky {
    /// Adds column `j`, given its product with any member, unless it nearly depends on them.
    pub fn add(&mut self, j: usize, cosine: &dyn Fn(usize) -> f64) -> bool {
        let mut row = self.forward(self.members.iter().map(|&i| cosine(i)).collect());
        let pivot = 1.0 - dot(&row, &row);
        if pivot >= LEAST_PIVOT {
            row.push(pivot.sqrt());
            self.rows.push(row);
            self.members.push(j);
        }
        pivot >= LEAST_PIVOT
    }

    /// Removes the members that are not wanted.
    pub fn retain(&mut self, is_wanted: &dyn Fn(usize) -> bool) {
        while let Some(place) = self.members.iter().rposition(|&j| !is_wanted(j)) {
            self.members.remove(place);
            self.rows.remove(place);
            // Each later row is now one too long. Rotating pairs of L's columns mends that.
            let mut rotations: Vec<(f64, f64)> = Vec::new();
            for row in &mut self.rows[place..] {
                for (i, (cos, sin)) in (place..).zip(&rotations) {
                    let (a, b) = (row[i], row[i + 1]);
                    (row[i], row[i + 1]) = (cos * a + sin * b, cos * b - sin * a);
                }
                let last = row.len() - 2;
                let length = row[last].hypot(row[last + 1]);
                rotations.push((row[last] / length, row[last + 1] / length));
                row[last] = length;
                row.pop();
            }
        }
    }

    /// L⁻¹b.
    fn forward(&self, mut b: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.rows.iter().enumerate() {
            b[i] = (b[i] - dot(&row[..i], &b[..i])) / row[i];
        }
        b
    }

    /// (ZᵀZ)⁻¹b, in the order of `members`.
    pub fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let mut x = self.forward(b);
        for (i, row) in self.rows.iter().enumerate().rev() {
            x[i] /= row[i];
            let found = x[i];
            add_scaled(&mut x[..i], -found, &row[..i]);
        }
        x
    }
}
