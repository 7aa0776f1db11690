//! Whether predicted probabilities can be taken at their word.

use super::roc::outcomes;
use crate::display::{Report, display_as_report};
use crate::linalg::ToMatrix;
use crate::{Labels, Result, Vector, check};

/// Rows grouped by their predicted probability, beside how often the class then occurred.
/// A calibrated model has the two equal. Empty bins are left out.
///
/// ```
/// # use foml::prelude::*;
/// let bins = Calibration::new(&Labels::new("abbb".chars()), "b", &[0.1, 0.3, 0.8, 1.0], 2)?;
/// assert_close!(bins.predicted, [0.2, 0.9]);
/// assert_close!(bins.observed, [0.5, 1.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The mean predicted probability in each bin.
    pub predicted: Vector,
    /// The fraction of each bin that is in the class.
    pub observed: Vector,
    /// The number of rows in each bin.
    pub counts: Vec<usize>,
}

impl Calibration {
    /// Cuts [0, 1] into `bins` equal parts. An edge belongs to the bin below it.
    pub fn new(
        truth: &Labels,
        positive: &str,
        probabilities: &dyn ToMatrix,
        bins: usize,
    ) -> Result<Self> {
        check::positive("the number of bins", bins as f64)?;
        let mut rows = outcomes(truth, positive, probabilities)?;
        rows.iter()
            .try_for_each(|row| check::fraction("every probability", row.0))?;
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The product can round across an edge, so the nearest edge is compared with p itself.
        let bin = |p: f64| {
            let edge = (p * bins as f64).round();
            (edge + f64::from(p > edge / bins as f64)).max(1.0)
        };
        let groups: Vec<_> = rows.chunk_by(|a, b| bin(a.0) == bin(b.0)).collect();
        let means = |part: fn(&(f64, f64)) -> f64| {
            Vector::from_fn(groups.len(), |i, _| {
                groups[i].iter().map(part).sum::<f64>() / groups[i].len() as f64
            })
        };
        Ok(Self {
            predicted: means(|row| row.0),
            observed: means(|row| row.1),
            counts: groups.iter().map(|group| group.len()).collect(),
        })
    }

    /// One line for each bin.
    pub fn report(&self) -> Report {
        let table = Report::new().numbers("predicted", &self.predicted);
        table
            .numbers("observed", &self.observed)
            .text("rows", &self.counts)
    }
}

display_as_report!(Calibration);
