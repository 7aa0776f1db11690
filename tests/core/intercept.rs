//! A regression keeps its intercept through preprocessing, or says how to add one.

use foml::prelude::*;

use crate::support::assert_refused;

/// t = 100 + x.
fn create_line() -> (Matrix, Vector) {
    let x = dmatrix![1.0; 2.0; 3.0; 4.0; 5.0];
    let t = x.column(0).add_scalar(100.0);
    (x, t)
}

#[test]
fn constant_column_survives_every_centring_step() -> Result<()> {
    let (x, t) = create_line();
    let steps: [fn(Pipeline) -> Pipeline; 5] = [
        Pipeline::standardise,
        |steps| steps.pca(1),
        |steps| steps.whiten(Whiten::pca()),
        |steps| steps.whiten(Whiten::zca()),
        |steps| steps.standardise().pca(1).standardise(),
    ];
    for add_step in steps {
        let from_basis = add_step(Pipeline::new().bias_column());
        let model = from_basis.fit(&x, |z| Ridge::new(1e-12).fit(z, &t))?;
        assert_close!(model.predict(&dmatrix![10.0])?, 110.0);

        let with_constant = x.clone().insert_column(1, 7.0);
        let model =
            add_step(Pipeline::new()).fit(&with_constant, |z| Lasso::new(1e-12).fit(z, &t))?;
        assert_close!(model.predict(&dmatrix![10.0, 7.0])?, 110.0);
    }
    Ok(())
}

#[test]
fn pipeline_adds_no_column_when_none_is_lost() -> Result<()> {
    let (x, _) = create_line();
    let count_columns =
        |steps: Pipeline| Ok::<_, Error>(*steps.fit(&x, |z| Ok(z.ncols()))?.model());
    assert_eq!(count_columns(Pipeline::new().standardise().pca(1))?, 1);
    assert_eq!(
        count_columns(Pipeline::new().bias_column().standardise())?,
        2
    );
    assert_eq!(
        count_columns(Pipeline::new().bias_column().pca(1).bias_column())?,
        2
    );
    Ok(())
}

#[test]
fn centred_features_without_intercept_are_refused_unless_targets_are_centred() -> Result<()> {
    let (x, t) = create_line();
    let (z, lambdas, remedy) = (x.add_scalar(-3.0), dvector![1.0], &[".bias_column()"]);
    assert_refused(LeastSquares::new().fit(&z, &t), remedy);
    assert_refused(LeastSquares::new().fit_outputs(&z, &t.to_matrix()), remedy);
    assert_refused(Ridge::new(1.0).fit(&z, &t), remedy);
    assert_refused(Ridge::path(&z, &t, &lambdas), remedy);
    assert_refused(Lasso::new(1.0).fit(&z, &t), remedy);
    assert_refused(Lasso::path(&z, &t, &lambdas), remedy);
    assert_refused(BayesianRegression::new(1.0, 1.0).fit(&z, &t), remedy);
    assert_refused(GradientDescent::new(0.01).least_squares(&z, &t), remedy);

    assert_close!(
        LeastSquares::new()
            .fit(&z, &t.add_scalar(-103.0))?
            .weights(),
        1.0
    );
    assert_close!(project(&z, &t)?, [-2.0, -1.0, 0.0, 1.0, 2.0]);
    // A line through the origin: Σxt / Σx².
    assert_close!(LeastSquares::new().fit(&x, &t)?.weights(), 1555.0 / 55.0);
    Ok(())
}

#[test]
fn missing_intercept_is_found_with_skewed_targets_and_in_folds() -> Result<()> {
    let x = linspace(0.0, 5.0, 100).map(f64::exp).to_matrix();
    let t: Vector = x.column(0) * 1000.0;
    let model = Pipeline::new()
        .standardise()
        .fit(&x, |z| Ridge::new(1e-6).fit(z, &t));
    assert_refused(model, &[".bias_column()"]);

    let z = centre(&Random::new(1).normal_matrix(60, 40))?;
    let t = z.column(0).add_scalar(500.0);
    let scores = Folds::random(60, 5, 1)?.rmse(&z, &t, |z, t| Ridge::new(1e-6).fit(z, t));
    assert_refused(scores, &[".bias_column()"]);
    Ok(())
}

#[test]
fn r_squared_is_centred_whenever_the_columns_span_a_constant() -> Result<()> {
    let t = dvector![11.0, 9.0, 13.0, 11.0];
    let compute_r_squared = |phi: &Matrix| LeastSquares::new().fit(phi, &t)?.r_squared();
    let one_hot = Labels::new("aabb".chars()).one_of_k();
    assert_close!(compute_r_squared(&one_hot)?, 1.0 - 4.0 / 8.0);
    assert_close!(
        compute_r_squared(&dmatrix![5.0, 0.0; 5.0, 0.0; 5.0, 1.0; 5.0, 1.0])?,
        0.5
    );
    assert_close!(
        compute_r_squared(&dmatrix![1.0; 1.0; 0.0; 0.0])?,
        200.0 / 492.0
    );
    // The residuals (0, 0, 1, −1) sum to zero, yet the span has no constant.
    assert_close!(
        compute_r_squared(&dmatrix![11.0; 9.0; 12.0; 12.0])?,
        1.0 - 2.0 / 492.0
    );
    Ok(())
}
