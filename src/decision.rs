//! From posterior probabilities to decisions.
//!
//! Posteriors are $N × K$, with a row for each observation and a column for each class, as
//! [`PosteriorModel::posteriors`](crate::PosteriorModel::posteriors) gives them.

use crate::linalg::product;
use crate::probability::{log_sum_exp, softmax_rows};
use crate::{Error, Labels, Matrix, Result, Vector, check};

/// $p(Cₖ | x) ∝ p(x | Cₖ) p(Cₖ)$, from the $N × K$ class densities $p(xₙ | Cₖ)$.
///
/// ```
/// # use foml::prelude::*;
/// assert_close!(bayes_rule(&dmatrix![0.1, 0.9], &dvector![0.9, 0.1])?, [0.5, 0.5]);
/// # Ok::<(), Error>(())
/// ```
pub fn bayes_rule(densities: &Matrix, priors: &Vector) -> Result<Matrix> {
    check::matrix("the matrix of densities", densities)?;
    check::non_negative("every density", densities.min())?;
    check::priors(priors, densities.ncols())?;
    normalised(densities.map_with_location(|_, k, p| p.ln() + priors[k].ln()))
}

/// Posteriors from ln p(x, Cₖ), known up to a constant in each row.
pub(crate) fn normalised(log_joint: Matrix) -> Result<Matrix> {
    let y = softmax_rows(log_joint);
    // A row that is −∞ throughout comes out as 0/0.
    let is_impossible = |&n: &usize| y.as_slice().get(n).is_none_or(|y| y.is_nan());
    match (0..y.nrows()).find(is_impossible) {
        None => Ok(y),
        Some(n) => Err(describe_impossible_row(n)),
    }
}

/// The logarithms of those posteriors, which do not underflow.
pub(crate) fn normalise_logs(mut log_joint: Matrix) -> Result<Matrix> {
    for (n, mut row) in log_joint.row_iter_mut().enumerate() {
        // Subtracting the largest first keeps the digits of the sum.
        let largest = row.max();
        if largest == f64::NEG_INFINITY {
            return Err(describe_impossible_row(n));
        }
        row.add_scalar_mut(-largest);
        let log_total = log_sum_exp(row.clone_owned().as_slice());
        row.add_scalar_mut(-log_total);
    }
    Ok(log_joint)
}

fn describe_impossible_row(n: usize) -> Error {
    Error::invalid(format!(
        "row {n} has probability 0 under every class, so it has no posterior; \
         smooth the estimates so that nothing is ruled out"
    ))
}

/// The most probable class, which makes the fewest mistakes on average.
pub fn maximum_posterior(classes: &[String], posteriors: &Matrix) -> Result<Labels> {
    check::posteriors(posteriors)?;
    Labels::from_largest(classes, posteriors)
}

/// The expected loss $∑ₖ Lₖⱼ p(Cₖ | x)$ of each decision $j$, for each row. $Lₖⱼ$ is the cost of deciding
/// $j$ when the truth is $k$, and may have more columns than classes, such as one for "ask an expert".
pub fn risks(posteriors: &Matrix, loss: &Matrix) -> Result<Matrix> {
    check::posteriors(posteriors)?;
    check::matrix("the loss matrix", loss)?;
    let rule = "the loss matrix needs a row for each class";
    check::same_size(rule, posteriors.ncols(), loss.nrows())?;
    Ok(product(posteriors, loss))
}

/// The decision with the least [risk](risks). `decisions` names the columns of `loss`.
///
/// ```
/// # use foml::prelude::*;
/// let classes = ["healthy".to_string(), "ill".to_string()];
/// // Missing an illness costs 50 times as much as a false alarm.
/// let loss = dmatrix![0.0, 1.0; 50.0, 0.0];
/// assert_eq!(minimum_risk(&classes, &dmatrix![0.9, 0.1], &loss)?.names(), ["ill"]);
/// # Ok::<(), Error>(())
/// ```
pub fn minimum_risk(decisions: &[String], posteriors: &Matrix, loss: &Matrix) -> Result<Labels> {
    Labels::from_largest(decisions, &-risks(posteriors, loss)?)
}

/// For each row, the position of the most probable class, or `None` where its posterior is no more
/// than the threshold $θ$. With $θ$ below $1/K$ nothing is rejected, and with $θ = 1$ everything is.
pub fn reject_option(posteriors: &Matrix, threshold: f64) -> Result<Vec<Option<usize>>> {
    check::posteriors(posteriors)?;
    check::fraction("the threshold", threshold)?;
    let decide = |n: usize| {
        let (k, largest) = posteriors.row(n).transpose().argmax();
        (largest.min(1.0) > threshold).then_some(k)
    };
    Ok((0..posteriors.nrows()).map(decide).collect())
}

/// How mistakes fall as more rows are rejected.
#[derive(Clone, Debug)]
pub struct RejectCurve {
    /// At each threshold, the fraction of rows that are rejected.
    pub rejected: Vector,
    /// At each threshold, the fraction of the accepted rows that are wrong; 0 if none is accepted.
    pub error_rates: Vector,
}

/// The [`reject_option`] at each threshold. `posteriors` has a column for each class of `truth`.
pub fn reject_curve(
    truth: &Labels,
    posteriors: &Matrix,
    thresholds: &Vector,
) -> Result<RejectCurve> {
    truth.check_posteriors(posteriors)?;
    let (mut rejected, mut error_rates) = (thresholds.clone(), thresholds.clone());
    for (i, &threshold) in thresholds.iter().enumerate() {
        let decisions = reject_option(posteriors, threshold)?;
        let accepted = decisions.iter().flatten().count();
        let pairs = decisions.iter().zip(truth.indices());
        let wrong = pairs
            .filter(|&(decision, &k)| decision.is_some_and(|j| j != k))
            .count();
        rejected[i] = (truth.len() - accepted) as f64 / truth.len() as f64;
        error_rates[i] = wrong as f64 / accepted.max(1) as f64;
    }
    Ok(RejectCurve {
        rejected,
        error_rates,
    })
}

/// Posteriors for a population with other class priors than the training data had: divide by the
/// old priors, multiply by the new, and normalise.
pub fn change_priors(posteriors: &Matrix, old: &Vector, new: &Vector) -> Result<Matrix> {
    check::priors(new, posteriors.ncols())?;
    let log_ratios = log_likelihood_ratios(posteriors, old)?;
    normalised(log_ratios.map_with_location(|_, k, ratio| ratio + new[k].ln()))
}

/// Joins models whose inputs are independent given the class:
/// $p(Cₖ | x_A, x_B) ∝ p(Cₖ | x_A) p(Cₖ | x_B) / p(Cₖ)$. Each was trained with these `priors`.
pub fn combine_posteriors(posteriors: &[&Matrix], priors: &Vector) -> Result<Matrix> {
    let Some(first) = posteriors.first() else {
        return Err(Error::invalid(
            "there are no posteriors to combine; pass at least one matrix",
        ));
    };
    let mut log_joint = Matrix::from_fn(first.nrows(), priors.len(), |_, k| priors[k].ln());
    for each in posteriors {
        check::same_size(
            "every model must judge the same rows",
            first.nrows(),
            each.nrows(),
        )?;
        log_joint += log_likelihood_ratios(each, priors)?;
    }
    normalised(log_joint)
}

/// ln p(Cₖ | x) − ln p(Cₖ), which is ln p(x | Cₖ) up to a constant in each row.
fn log_likelihood_ratios(posteriors: &Matrix, priors: &Vector) -> Result<Matrix> {
    check::posteriors(posteriors)?;
    check::priors(priors, posteriors.ncols())?;
    check::positive("every prior that a model was trained with", priors.min())?;
    Ok(posteriors.map_with_location(|_, k, p| p.ln() - priors[k].ln()))
}

/// The prediction with the least expected squared loss: the mean of $t$.
///
/// $t$ takes the `values` with probability in proportion to the `weights`. Pass a grid and a density,
/// or a sample and equal weights.
pub fn best_under_squared_loss(values: &Vector, weights: &Vector) -> Result<f64> {
    Ok(values.dot(&probabilities(values, weights)?))
}

/// The prediction with the least expected absolute loss: the median of $t$. Where an interval is
/// equally good, its middle. The arguments are those of [`best_under_squared_loss`].
///
/// ```
/// # use foml::prelude::*;
/// let (values, weights) = (dvector![1.0, 2.0, 90.0], Vector::repeat(3, 1.0));
/// assert_close!(best_under_squared_loss(&values, &weights)?, 31.0);
/// assert_close!(best_under_absolute_loss(&values, &weights)?, 2.0);
/// # Ok::<(), Error>(())
/// ```
pub fn best_under_absolute_loss(values: &Vector, weights: &Vector) -> Result<f64> {
    let p = probabilities(values, weights)?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&i, &j| values[i].total_cmp(&values[j]));
    let half = 0.5 - f64::EPSILON * values.len() as f64;
    let first_to_reach_half = |order: &mut dyn Iterator<Item = &usize>| {
        let (mut mass, mut value) = (0.0, 0.0);
        while let Some(&i) = order.next().filter(|_| mass < half) {
            (mass, value) = (mass + p[i], values[i]);
        }
        value
    };
    let from_below = first_to_reach_half(&mut order.iter());
    Ok(from_below.midpoint(first_to_reach_half(&mut order.iter().rev())))
}

fn probabilities(values: &Vector, weights: &Vector) -> Result<Vector> {
    check::vector("the list of values", values)?;
    check::same_size("each value needs one weight", values.len(), weights.len())?;
    check::vector("the list of weights", weights)?;
    check::non_negative("every weight", weights.min())?;
    check::positive("the total weight", weights.sum())?;
    Ok(weights / weights.sum())
}
