//! One number for how good predictions are. The truth is always the first argument.

use crate::linalg::norm;
use crate::{Labels, Matrix, Result, Vector, check};

/// The root-mean-square error, $√((1/N) ∑ (tₙ − yₙ)²)$.
///
/// ```
/// # use foml::prelude::*;
/// assert_close!(rmse(&dvector![0.0, 0.0], &dvector![1.0, 7.0])?, 5.0);
/// # Ok::<(), Error>(())
/// ```
pub fn rmse(t: &Vector, predictions: &Vector) -> Result<f64> {
    check::paired(t.len(), predictions.len())?;
    check::vector("the targets", t)?;
    check::vector("the predictions", predictions)?;
    let error = norm((t - predictions).as_slice()) / (t.len() as f64).sqrt();
    check::no_overflow("the error", &[error]).map(|()| error)
}

/// The number of rows whose predicted class has another name than the true one.
pub fn error_count(truth: &Labels, predictions: &Labels) -> Result<usize> {
    truth.check_predictions(predictions)?;
    let pairs = truth.indices().iter().zip(predictions.indices());
    Ok(pairs
        .filter(|&(&t, &p)| truth.classes()[t] != predictions.classes()[p])
        .count())
}

/// The fraction of rows that are misclassified.
pub fn error_rate(truth: &Labels, predictions: &Labels) -> Result<f64> {
    Ok(error_count(truth, predictions)? as f64 / truth.len() as f64)
}

/// The fraction of rows that are classified correctly.
pub fn accuracy(truth: &Labels, predictions: &Labels) -> Result<f64> {
    Ok((truth.len() - error_count(truth, predictions)?) as f64 / truth.len() as f64)
}

/// The mean cross-entropy, $−(1/N) ∑ ln p(tₙ | xₙ)$. `posteriors` has a column for each of the
/// `truth`'s classes. It is infinite if a true class was given probability 0.
pub fn log_loss(truth: &Labels, posteriors: &Matrix) -> Result<f64> {
    truth.check_posteriors(posteriors)?;
    let terms = truth.indices().iter().enumerate();
    Ok(terms.map(|(n, &k)| -posteriors[(n, k)].ln()).sum::<f64>() / truth.len() as f64)
}
