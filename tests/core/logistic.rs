use foml::prelude::*;

use crate::support::{assert_digits, assert_refused, clouds, disguised, expected};

fn overlapping_irises() -> Result<Dataset> {
    datasets::iris().select_classes(&["versicolor", "virginica"])
}

/// X̃ᵀ(Y − T) + λW, which is zero at the optimum, in each column's own unit.
fn gradient(model: &LogisticModel, x: &Matrix, labels: &Labels, lambda: f64) -> Result<Matrix> {
    let (x_tilde, mut w) = (with_bias_column(x), model.w_tilde());
    w.row_mut(0).fill(0.0);
    let errors = model.posteriors(x)? - labels.one_of_k();
    let gradient = x_tilde.transpose() * errors.columns(errors.ncols() - w.ncols(), w.ncols());
    Ok((gradient + w * lambda).map_with_location(|i, _, g| g / x_tilde.column(i).amax().max(1.0)))
}

#[test]
fn two_classes_match_statsmodels() -> Result<()> {
    let iris = overlapping_irises()?;
    let model = LogisticRegression::new().fit(&iris.x, &iris.labels)?;
    assert_digits(&model.weights()?, &expected("iris.logistic"), 11);
    Ok(())
}

#[test]
fn softmax_matches_scikit_learn() -> Result<()> {
    let iris = datasets::iris();
    let model = LogisticRegression::new()
        .lambda(2.0)
        .fit(&iris.x, &iris.labels)?;
    assert_close!(model.w_tilde(), expected("iris.softmax"));
    Ok(())
}

#[test]
fn posteriors_ignore_units_origins_and_repeats() -> Result<()> {
    for k in [2, 4] {
        let (x, labels) = clouds(120, 4, k, 0.5);
        let posteriors = |x: &Matrix| LogisticRegression::new().fit(x, &labels)?.posteriors(x);
        assert_close!(posteriors(&disguised(&x))?, posteriors(&x)?);
    }
    Ok(())
}

#[test]
fn whole_and_partial_separation_are_reported() {
    let fit = |x: &Matrix, labels: &Labels| LogisticRegression::new().fit(x, labels);
    for data in [
        datasets::iris(),
        datasets::wine(),
        datasets::breast_cancer(),
    ] {
        assert_refused(fit(&data.x, &data.labels), &["separable", "lambda"]);
    }
    let touching = dmatrix![0.1; 0.2; 0.3; 0.3; 0.4; 0.5];
    assert_refused(
        fit(&touching, &Labels::new("aaabbb".chars())),
        &["separable"],
    );
    let (x, labels) = clouds(200, 3, 2, 0.3);
    let giveaway = Vector::from_fn(200, |n, _| f64::from(n == 7));
    assert_refused(
        fit(&stack_columns(&[&x, &giveaway]).unwrap(), &labels),
        &["separable"],
    );
}

#[test]
fn the_gradient_vanishes_on_hard_problems() -> Result<()> {
    let (cancer, iris) = (datasets::breast_cancer(), datasets::iris());
    let mut outlier = overlapping_irises()?;
    outlier.x[(99, 3)] = 999_999_999.0;
    let problems = [
        ((cancer.x, cancer.labels), 1e-6),
        ((iris.x, iris.labels), 1e-10),
        ((outlier.x, outlier.labels), 0.0),
        (clouds(12, 40, 3, 1.0), 0.1),
        // Too many weights for the whole Hessian.
        (clouds(60, 15, 20, 0.5), 1.0),
    ];
    for ((x, labels), lambda) in problems {
        let model = LogisticRegression::new().lambda(lambda).fit(&x, &labels)?;
        assert_close!(gradient(&model, &x, &labels, lambda)?, 0.0, 1e-8);
    }
    Ok(())
}

#[test]
fn gradient_steps_approach_newtons_answer() -> Result<()> {
    let (x, labels) = clouds(30, 2, 3, 1.0);
    let settings = LogisticRegression::new().lambda(3.0);
    let best = settings.fit(&x, &labels)?;
    let batch = settings.fit_by_descent(&x, &labels, &GradientDescent::new(0.04))?;
    assert_eq!(batch.descent().stop(), Stop::Converged);
    assert_close!(batch.w_tilde(), best.w_tilde(), 1e-6);
    assert_close!(
        batch.descent().errors().min(),
        best.descent().errors().min()
    );
    let steps = GradientDescent::new(0.1)
        .mini_batch(4, 1)
        .decay(0.2)
        .epochs(150);
    assert_close!(
        settings.fit_by_descent(&x, &labels, &steps)?.w_tilde(),
        best.w_tilde(),
        0.02
    );
    Ok(())
}

#[test]
fn one_class_and_a_negative_lambda_are_refused() {
    let (x, same) = (dmatrix![0.0; 1.0], Labels::new(["a", "a"]));
    assert_refused(
        LogisticRegression::new().fit(&x, &same),
        &["\"a\"", "two classes"],
    );
    assert_refused(
        LogisticRegression::new().lambda(-1.0).fit(&x, &same),
        &["lambda", "-1"],
    );
}
