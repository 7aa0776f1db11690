//! # One epoch of mini-batches
//!
//! Make one pass of mini-batch gradient descent on E(w) = ½‖t − Φw‖². Take the rows in the order
//! given, `batch` at a time; the last batch may be smaller. Each step subtracts η times the *sum*
//! of the batch's gradients, all evaluated at the weights from before that step.
//!
//! - `phi` is the N × M design matrix, and `t` holds the N targets.
//! - `start` holds the M weights to start from.
//! - `eta` is the step size η, and `batch` is from 1 to N.
//!
//! Return the weights after the pass. For example, here the first batch moves w from 0 to 1.5, and
//! the row that is left over moves it to 2:
//!
//! ```rust
//! let phi = dmatrix![1.0; 1.0; 1.0];
//! let t = dvector![2.0, 4.0, 3.5];
//! let start = dvector![0.0];
//! let eta = 0.25;
//! let batch = 2;
//! let expected = dvector![2.0];
//! ```
//!
//! ## Hints
//!
//! 1. One row's gradient is (wᵀφₙ − tₙ) φₙ.
//! 2. `(0..n).step_by(batch)` gives the first row of each batch, and `phi.rows(first, count)` is a
//!    view of `count` rows.
//! 3. With the batch's rows as Φ and t, the step is w ← w − ηΦᵀ(Φw − t).

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The weights after one pass through the rows.
pub fn one_epoch(phi: &Matrix, t: &Vector, start: &Vector, eta: f64, batch: usize) -> Vector {
    let mut w = start.clone();
    for first in (0..t.len()).step_by(batch) {
        let count = batch.min(t.len() - first);
        let (phi, t) = (phi.rows(first, count), t.rows(first, count));
        // The product with Φᵀ adds up the rows' gradients.
        w -= eta * phi.tr_mul(&(phi * &w - t));
    }
    w
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-9).or_absolute(1e-12);

    fn inputs(
        random: &mut Random,
        n: usize,
        m: usize,
        batch: usize,
    ) -> (Matrix, Vector, Vector, f64, usize) {
        let eta = (2 + random.index(8)) as f64 / 100.0;
        (
            random.matrix(n, m),
            random.vector(n),
            random.vector(m),
            eta,
            batch,
        )
    }

    /// batches that divide the rows evenly
    pub fn input_even(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64, usize) {
        inputs(random, 3 * size, 2, size)
    }

    /// a smaller last batch
    pub fn input_uneven(random: &mut Random, size: usize) -> (Matrix, Vector, Vector, f64, usize) {
        inputs(random, 3 * size + 2, size + 1, size + 1)
    }

    /// This follows each batch's mean gradient. Our error is a sum, so its gradient is a sum too.
    pub fn mistake_mean(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        batch: usize,
    ) -> Vector {
        (0..t.len()).step_by(batch).fold(start.clone(), |w, first| {
            let count = batch.min(t.len() - first);
            let (phi, t) = (phi.rows(first, count).into(), t.rows(first, count).into());
            one_epoch(&phi, &t, &w, eta / count as f64, count)
        })
    }

    /// The weights move after every row. Within a batch, all the gradients are taken at the same
    /// weights.
    pub fn mistake_every_row(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        _batch: usize,
    ) -> Vector {
        one_epoch(phi, t, start, eta, 1)
    }

    /// The rows after the last full batch were never used.
    pub fn mistake_drops_last(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        batch: usize,
    ) -> Vector {
        let used = t.len() / batch * batch;
        one_epoch(
            &phi.rows(0, used).into(),
            &t.rows(0, used).into(),
            start,
            eta,
            batch,
        )
    }

    /// These steps go uphill. The gradient is Φᵀ(Φw − t), and we subtract it.
    pub fn mistake_uphill(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        batch: usize,
    ) -> Vector {
        one_epoch(phi, t, start, -eta, batch)
    }

    /// Row by row, remembering the weights from the start of the batch.
    pub fn alternative_rows(
        phi: &Matrix,
        t: &Vector,
        start: &Vector,
        eta: f64,
        batch: usize,
    ) -> Vector {
        let (mut w, mut before) = (start.clone(), start.clone());
        for n in 0..t.len() {
            if n % batch == 0 {
                before = w.clone();
            }
            let row = phi.row(n).transpose();
            w += eta * (t[n] - row.dot(&before)) * row;
        }
        w
    }
}
