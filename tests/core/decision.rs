use foml::prelude::*;

use crate::support::{assert_refused, clouds};

#[test]
fn zero_one_loss_picks_the_maximum_posterior() -> Result<()> {
    let posteriors = softmax(&Random::new(1).normal_matrix(20, 3))?;
    let classes = ["c", "a", "b"].map(String::from);
    let loss = Matrix::identity(3, 3).map(|same| 1.0 - same);
    assert_close!(risks(&posteriors, &loss)?, posteriors.map(|p| 1.0 - p));
    assert_eq!(
        minimum_risk(&classes, &posteriors, &loss)?,
        maximum_posterior(&classes, &posteriors)?
    );
    assert_eq!(
        maximum_posterior(&classes, &dmatrix![0.5, 0.3, 0.2])?.names(),
        ["c"]
    );
    assert_refused(risks(&dmatrix![1.2, -0.2], &loss), &["probabilities"]);
    Ok(())
}

#[test]
fn doubtful_rows_are_rejected() -> Result<()> {
    let posteriors = dmatrix![0.9, 0.1; 0.4, 0.6; 0.2, 0.8];
    assert_eq!(reject_option(&posteriors, 0.6)?, [Some(0), None, Some(1)]);
    let curve = reject_curve(
        &Labels::new("aab".chars()),
        &posteriors,
        &dvector![0.0, 0.7, 1.0],
    )?;
    assert_close!(curve.rejected * 3.0, [0.0, 1.0, 3.0]);
    assert_close!(curve.error_rates * 3.0, [1.0, 0.0, 0.0]);
    Ok(())
}

#[test]
fn changing_priors_and_combining_models_agree_with_a_generative_model() -> Result<()> {
    let (x, labels) = clouds(31, 2, 3, 1.0);
    let posteriors = |x: &Matrix| GaussianClasses::diagonal().fit(x, &labels)?.posteriors(x);
    let (model, new) = (
        GaussianClasses::diagonal().fit(&x, &labels)?,
        dvector![0.0, 0.1, 0.9],
    );
    let changed = change_priors(&posteriors(&x)?, &model.priors(), &new)?;
    assert_close!(changed, model.with_priors(&new)?.posteriors(&x)?);
    let (a, b) = (
        posteriors(&x.column(0).to_matrix())?,
        posteriors(&x.column(1).to_matrix())?,
    );
    assert_close!(
        combine_posteriors(&[&a, &b], &model.priors())?,
        posteriors(&x)?
    );
    let certain = [&dmatrix![1.0, 0.0], &dmatrix![0.0, 1.0]];
    assert_refused(
        combine_posteriors(&certain, &dvector![0.5, 0.5]),
        &["every class"],
    );
    Ok(())
}

#[test]
fn the_mean_and_median_of_an_exponential_are_found_on_a_grid() -> Result<()> {
    let t = linspace(0.001, 19.999, 10_000);
    let density = t.map(|t| (-t).exp());
    assert_close!(best_under_squared_loss(&t, &density)?, 1.0, 1e-5);
    assert_close!(best_under_absolute_loss(&t, &density)?, 2f64.ln(), 2e-3);
    assert_close!(
        best_under_absolute_loss(&linspace(9.0, 0.0, 10), &Vector::repeat(10, 0.1))?,
        4.5
    );
    Ok(())
}
