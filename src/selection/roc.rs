//! The receiver operating characteristic.

use crate::display::{Report, display_as_report};
use crate::linalg::ToMatrix;
use crate::{Error, Labels, Result, Vector, check};

/// The rates of true and false alarms as the threshold on a score falls, from (0, 0) to (1, 1).
///
/// ```
/// # use foml::prelude::*;
/// let roc = Roc::new(&Labels::new("aabb".chars()), "b", &[0.1, 0.6, 0.5, 0.9])?;
/// assert_close!(roc.true_positive_rates, [0.0, 0.5, 0.5, 1.0, 1.0]);
/// assert_close!(roc.auc(), 0.75);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roc {
    /// $∞$, then each distinct score in descending order. A score at or above it raises the alarm.
    pub thresholds: Vector,
    /// At each threshold, the fraction of the other rows that raise the alarm.
    pub false_positive_rates: Vector,
    /// At each threshold, the fraction of the positive rows that raise the alarm.
    pub true_positive_rates: Vector,
}

impl Roc {
    /// The curve for telling the class `positive` from all others, by one score for each row.
    pub fn new(truth: &Labels, positive: &str, scores: &dyn ToMatrix) -> Result<Self> {
        let mut rows = outcomes(truth, positive, scores)?;
        let positives: f64 = rows.iter().map(|row| row.1).sum();
        let negatives = rows.len() as f64 - positives;
        if positives == 0.0 || negatives == 0.0 {
            return Err(Error::invalid(format!(
                "a ROC curve needs some rows in class {positive:?} and some outside it"
            )));
        }
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut points = vec![[f64::INFINITY, 0.0, 0.0]];
        let (mut alarms, mut hits) = (0.0, 0.0);
        // Tied scores cross the threshold together, so their order cannot matter.
        for tied in rows.chunk_by(|a, b| a.0 == b.0) {
            alarms += tied.len() as f64;
            hits += tied.iter().map(|row| row.1).sum::<f64>();
            points.push([tied[0].0, (alarms - hits) / negatives, hits / positives]);
        }
        let part = |j: usize| Vector::from_fn(points.len(), |i, _| points[i][j]);
        Ok(Self {
            thresholds: part(0),
            false_positive_rates: part(1),
            true_positive_rates: part(2),
        })
    }

    /// The area under the curve: the chance that a positive row outscores another, with ties as half.
    pub fn auc(&self) -> f64 {
        let x = self.false_positive_rates.as_slice().windows(2);
        let y = self.true_positive_rates.as_slice().windows(2);
        x.zip(y)
            .map(|(x, y)| (x[1] - x[0]) * y[0].midpoint(y[1]))
            .sum()
    }

    /// The area.
    pub fn report(&self) -> Report {
        Report::values(&[("area under the ROC curve", self.auc())])
    }
}

display_as_report!(Roc);

/// Each row's score, and 1 if it is in the class `positive` or else 0.
pub(super) fn outcomes(
    truth: &Labels,
    positive: &str,
    scores: &dyn ToMatrix,
) -> Result<Vec<(f64, f64)>> {
    let scores = scores.to_matrix();
    check::paired(truth.len(), scores.nrows())?;
    let rule = "pass only the positive class's column of scores";
    check::same_size(rule, 1, scores.ncols())?;
    check::matrix("the scores", &scores)?;
    let is_positive = truth.indicator(truth.index_of(positive)?);
    Ok(scores
        .iter()
        .copied()
        .zip(is_positive.iter().copied())
        .collect())
}
