//! Checks that every public function makes once, on entry.

use super::{all_finite, column, norm, sum};
use crate::{Error, Matrix, Result, Vector};

/// The most numbers that the crate will put in one matrix: 2 GB of `f64`.
pub const MAX_ELEMENTS: usize = 250_000_000;

/// Column-major values with `rows` rows hold no NaN or infinity.
pub(crate) fn finite(what: &'static str, values: &[f64], rows: usize) -> Result<()> {
    if all_finite(values) {
        return Ok(());
    }
    match values.iter().position(|value| !value.is_finite()) {
        None => Ok(()),
        Some(at) => Err(Error::NotFinite {
            what,
            row: at % rows,
            column: at / rows,
            value: values[at],
        }),
    }
}

/// A matrix has rows, columns and finite entries.
pub(crate) fn matrix(what: &'static str, a: &Matrix) -> Result<()> {
    not_empty(what, a)?;
    finite(what, a.as_slice(), a.nrows())
}

/// The same check, for the price of none. `pass` reads all of `a` and fails if it meets NaN or an
/// infinity, and only then is `a` searched for one.
pub(crate) fn blame<T>(
    what: &'static str,
    a: &Matrix,
    pass: impl FnOnce() -> Result<T>,
) -> Result<T> {
    not_empty(what, a)?;
    pass().or_else(|error| matrix(what, a).and(Err(error)))
}

pub(crate) fn not_empty(what: &'static str, a: &Matrix) -> Result<()> {
    let (rows, columns) = a.shape();
    if a.is_empty() {
        return Err(Error::invalid(format!(
            "{what} is empty ({rows} × {columns}); it needs at least one row and one column"
        )));
    }
    Ok(())
}

/// A vector has entries, all finite.
pub(crate) fn vector(what: &'static str, v: &Vector) -> Result<()> {
    if v.is_empty() {
        return Err(Error::invalid(format!(
            "{what} is empty; it needs at least one value"
        )));
    }
    finite(what, v.as_slice(), v.len())
}

pub(crate) fn same_size(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    Err(Error::ShapeMismatch {
        what,
        expected,
        found,
    })
}

/// A design matrix and column-major targets with `rows` rows can be fitted.
pub(crate) fn regression(phi: &Matrix, t: &[f64], rows: usize) -> Result<()> {
    matrix("the design matrix", phi)?;
    targets(phi, t, rows)
}

/// The same, without reading the design matrix.
pub(crate) fn targets(phi: &Matrix, t: &[f64], rows: usize) -> Result<()> {
    same_size("each row needs one target", phi.nrows(), rows)?;
    finite("the targets", t, rows)
}

/// A linear model of Φ can reach the mean of the targets `t`. Centred columns cannot, whatever the
/// weights. Other faults of the input are left to the fit's own checks.
pub(crate) fn intercept(phi: &Matrix, t: &[f64]) -> Result<()> {
    let n = t.len() as f64;
    // The squared cosine of the angle to the vector of ones.
    let compute_alignment = |values: &[f64]| match norm(values) {
        0.0 => 0.0,
        length => (sum(values) / length).powi(2) / n,
    };
    // A fold of data that was centred beforehand is off centre by less than a random sample, whose
    // columns have alignments of 1/N. A few rows can be that close by chance.
    const EXACTLY_CENTRED: f64 = 1e-12;
    let centred_limit = match t.len() {
        ..20 => EXACTLY_CENTRED,
        _ => (0.7 * phi.ncols() as f64 / n).max(0.1),
    };
    let mut alignment = 0.0;
    let is_centred = (0..phi.ncols()).all(|j| {
        alignment += compute_alignment(column(phi, j));
        alignment < centred_limit
    });
    // In standard deviations. Exact centring is deliberate, so any mean beyond noise is a mistake.
    let mean_limit: f64 = match alignment < EXACTLY_CENTRED {
        true => (4.0 / n.sqrt()).clamp(0.1, 1.2),
        false => 1.2,
    };
    let is_far = || compute_alignment(t) > mean_limit.powi(2) / (1.0 + mean_limit.powi(2));
    if is_centred && !phi.is_empty() && phi.nrows() == t.len() && is_far() {
        return Err(Error::invalid(format!(
            "the targets have mean {}, but the design matrix has only centred columns and no \
             intercept, so every prediction would miss by about that much; add `.bias_column()` to \
             the Pipeline, call `with_bias_column`, or subtract the targets' mean",
            sum(t) / n
        )));
    }
    Ok(())
}

/// New rows suit a model that was fitted to `columns` columns.
pub(crate) fn inputs(x: &Matrix, count: usize) -> Result<()> {
    columns(x, count)?;
    finite("the inputs", x.as_slice(), x.nrows())
}

/// The same, without reading the rows.
pub(crate) fn columns(x: &Matrix, count: usize) -> Result<()> {
    let rule = "the inputs need the same columns as those that the model was made for";
    same_size(rule, count, x.ncols())
}

/// A setting meets its `rule`, which completes the sentence "`name` must be …".
pub(crate) fn setting(name: &str, value: f64, holds: bool, rule: &str) -> Result<()> {
    if holds && value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{name} must be {rule}, but it is {value}"
    )))
}

pub(crate) fn number(name: &str, value: f64) -> Result<()> {
    setting(name, value, true, "a finite number")
}

pub(crate) fn fraction(name: &str, value: f64) -> Result<()> {
    setting(name, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

pub(crate) fn positive(name: &str, value: f64) -> Result<()> {
    setting(name, value, value > 0.0, "a finite number above 0")
}

pub(crate) fn non_negative(name: &str, value: f64) -> Result<()> {
    setting(name, value, value >= 0.0, "a finite number, 0 or more")
}

/// Each of `indices` names one of `count` things of this `kind`.
pub(crate) fn indices(kind: &str, indices: &[usize], count: usize) -> Result<()> {
    match indices.iter().find(|&&index| index >= count) {
        None => Ok(()),
        Some(index) => Err(Error::invalid(format!(
            "there is no {kind} {index}: there are {count}, counted from 0"
        ))),
    }
}

/// A matrix of this shape is within [`MAX_ELEMENTS`].
pub(crate) fn size(what: &str, rows: usize, columns: usize, remedy: &str) -> Result<()> {
    if rows.max(1).saturating_mul(columns) <= MAX_ELEMENTS {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "{what} would need {rows} × {columns} numbers, and the limit is {MAX_ELEMENTS} (2 GB); \
         {remedy}"
    )))
}

/// A result computed from finite inputs is itself finite.
pub(crate) fn no_overflow(what: &'static str, values: &[f64]) -> Result<()> {
    if all_finite(values) {
        Ok(())
    } else {
        Err(Error::Overflow(what))
    }
}

/// Values are probabilities that sum to one.
pub(crate) fn distribution(what: impl Fn() -> String, values: &[f64]) -> Result<()> {
    let total: f64 = values.iter().sum();
    let fault = match values.iter().find(|p| !(0.0..=1.0 + 1e-6).contains(*p)) {
        Some(p) => format!("one is {p}"),
        None if (total - 1.0).abs() > 1e-6 => format!("they sum to {total}"),
        None => return Ok(()),
    };
    Err(Error::invalid(format!(
        "{} must be probabilities that sum to 1, but {fault}",
        what()
    )))
}

/// Every row is a distribution over the classes.
pub(crate) fn posteriors(posteriors: &Matrix) -> Result<()> {
    let by_row = posteriors.transpose();
    (0..posteriors.nrows()).try_for_each(|n| {
        let what = || format!("the posteriors in row {n}");
        distribution(what, column(&by_row, n))
    })
}

/// There is a prior for each of `classes` classes, and they sum to one.
pub(crate) fn priors(priors: &Vector, classes: usize) -> Result<()> {
    same_size("each class needs one prior", classes, priors.len())?;
    distribution(|| "the priors".into(), priors.as_slice())
}

/// There is something to measure, and a prediction for each row of it.
pub(crate) fn paired(truths: usize, predictions: usize) -> Result<()> {
    if truths == 0 {
        return Err(Error::invalid(
            "there are no rows to measure the predictions on",
        ));
    }
    same_size("each row needs one prediction", truths, predictions)
}
