//! Large data takes other routes than small. Repeating every row of a small data set makes it large
//! and leaves its answers alone, so both routes meet the same outside values.

use foml::prelude::*;

use crate::support::{
    assert_digits, assert_refused, clouds, disguised, every_tenth_row, expected, wine_regression,
};

/// The row numbers of `times` copies of `n` rows, with each row's copies together.
fn repeats(n: usize, times: usize) -> Vec<usize> {
    (0..n * times).map(|row| row / times).collect()
}

fn repeated(phi: &Matrix, t: &Vector, times: usize) -> (Matrix, Vector) {
    let rows = repeats(t.len(), times);
    (phi.select_rows(&rows), t.select_rows(&rows))
}

/// Constant columns add to a problem's size and to nothing else.
fn padded(x: &Matrix) -> Matrix {
    x.clone().resize_horizontally(40, 0.1)
}

#[test]
fn least_squares_keeps_its_digits_on_either_side_of_each_switch() -> Result<()> {
    let longley = datasets::longley();
    // QR, then Cholesky with exact refinement, then Cholesky with one ordinary step.
    for (times, digits) in [(900, 15), (1000, 15), (1800, 11)] {
        let (phi, t) = repeated(&with_bias_column(&longley.x), &longley.t, times);
        let fit = LeastSquares::new().fit(&phi, &t)?;
        assert_digits(&fit.weights(), &expected("longley.weights"), digits);
        assert_close!(fit.r_squared()?, expected("longley.r_squared"));
        let freedom = (t.len() - 7) as f64 / 9.0;
        let errors = fit.standard_errors()? * freedom.sqrt();
        assert_digits(&errors, &expected("longley.standard_errors"), 7);
        let ridge = Ridge::new(3.0 * times as f64).fit(&phi, &t)?;
        assert_digits(&ridge.weights(), &expected("longley.ridge"), 11);
    }
    Ok(())
}

#[test]
fn an_ill_conditioned_polynomial_is_still_exact() -> Result<()> {
    let phi = Basis::polynomial(10).design(&Vector::from_fn(40, |n, _| n as f64 / 8.0 + 3.0))?;
    let (phi, t) = repeated(&phi, &Vector::from_fn(40, |n, _| (n * 37 % 17) as f64), 700);
    let fit = LeastSquares::new().fit(&phi, &t)?;
    assert_eq!(fit.rank(), 11);
    assert_digits(&fit.weights(), &expected("powers.weights"), 14);
    Ok(())
}

#[test]
fn the_rank_is_judged_from_the_data_and_not_from_its_scatter() -> Result<()> {
    let mut random = Random::new(1);
    let (x, noise) = (random.normal_matrix(3000, 30), random.normal_vector(3000));
    let (a, b) = (x.column(3), x.column(20));
    for (extra, wanted) in [
        (a + b * 0.3, 31),
        (a.add_scalar(1e9), 31),
        (a + &noise * 1e-12, 32),
    ] {
        let last = with_bias_column(&stack_columns(&[&x, &extra])?);
        let first = with_bias_column(&stack_columns(&[&extra, &x])?);
        assert_eq!([rank(&last)?, rank(&first)?], [wanted; 2]);
    }
    // Too many doubtful columns to treat apart, and several panels of reflections.
    let mixed = &x * random.normal_matrix(30, 110);
    let fit = LeastSquares::new().fit(&mixed, &a.into())?;
    assert_eq!(fit.rank(), 30);
    assert_close!(fit.predict(&mixed)?, a);
    Ok(())
}

#[test]
fn a_repeated_column_shares_its_weight() -> Result<()> {
    let x = Random::new(2).normal_matrix(8000, 25);
    let phi = with_bias_column(&stack_columns(&[&(x.column(0) * 3.0), &x])?);
    let t = (x.column(0) * 10.0).add_scalar(5.0);
    let wanted = dvector![5.0, 3.0, 1.0].resize_vertically(27, 0.0);
    assert_close!(LeastSquares::new().fit(&phi, &t)?.weights(), wanted, 1e-13);
    for lambda in [1e-9, 500.0, 1e12] {
        let fit = Ridge::new(lambda).fit(&phi, &t)?;
        let squares = singular_values(&centre(&phi)?)?.map(|sigma| sigma * sigma);
        let freedom = squares.map(|s| s / (s + lambda)).sum();
        assert_digits(&(fit.degrees_of_freedom() - 1.0), &freedom, 8);
        assert_digits(&(fit.weights()[1] / fit.weights()[2]), &3.0, 10);
    }
    Ok(())
}

#[test]
fn lasso_and_bayesian_regression_match_scikit_learn() -> Result<()> {
    let (small, small_t) = wine_regression();
    let (phi, t) = repeated(&small, &small_t, 100);
    assert_close!(
        Lasso::new(500.0).fit(&phi, &t)?.weights(),
        expected("wine.lasso")
    );
    let precisions = expected("wine.bayes.precisions");
    let settings = BayesianRegression::new(precisions[0], precisions[1] / 100.0);
    let fit = settings.fit(&phi, &t)?;
    assert_close!(fit.weights(), expected("wine.bayes.weights"));
    let noise = 99.0 / precisions[1];
    let variances = fit.predictive_variance(&small.rows(0, 5).into())?;
    assert_close!(
        variances.map(|v| (v - noise).sqrt()),
        expected("wine.bayes.sd")
    );
    Ok(())
}

#[test]
fn a_lasso_path_through_correlated_columns_is_optimal_at_every_step() -> Result<()> {
    let mut random = Random::new(3);
    let x = random.normal_matrix(700, 40) * random.normal_matrix(40, 40).add_scalar(1.0);
    let t = &x * random.normal_vector(40) + random.normal_vector(700);
    let phi = with_bias_column(&x);
    let lambdas = logspace(0.0, -6.0, 25) * Lasso::largest_lambda(&phi, &t)?;
    for (w, lambda) in Lasso::path(&phi, &t, &lambdas)?.row_iter().zip(&lambdas) {
        let pulls = phi.tr_mul(&(&t - &phi * w.transpose())) / *lambda;
        for j in 1..41 {
            let allowed = if w[j] == 0.0 {
                pulls[j].clamp(-1.0, 1.0)
            } else {
                w[j].signum()
            };
            assert_close!(pulls[j], allowed, 1e-7);
        }
    }
    Ok(())
}

#[test]
fn many_idle_columns_leave_the_lasso_alone() -> Result<()> {
    // The wines' columns are correlated enough that the first shortlist can be wrong.
    let (wine, t) = wine_regression();
    let idle = Random::new(4).normal_matrix(178, 300) * 1e-3;
    let phi = stack_columns(&[&idle, &wine])?;
    let w = Lasso::new(5.0).fit(&phi, &t)?.weights();
    assert_close!(w.rows(300, 13), expected("wine.lasso"));
    assert_eq!(w.rows(0, 300).amax(), 0.0);

    // The last column matters only once the two before it, which nearly cancel, have settled.
    let z = Random::new(5).normal_matrix(178, 3);
    let hidden = &z * dmatrix![1.0, 1.0, 0.0; 0.0, 0.1, 0.3; 0.0, 0.0, 0.1];
    let (t, few) = (
        z.column(0) + z.column(1) - z.column(2) * 3.0,
        Lasso::new(1.0),
    );
    let w = few.fit(&stack_columns(&[&idle, &hidden])?, &t)?.weights();
    assert_close!(w.rows(300, 3), few.fit(&hidden, &t)?.weights());
    Ok(())
}

#[test]
fn means_and_spreads_survive_a_misleading_sample_and_extreme_units() -> Result<()> {
    // The mean is first guessed from every 256th row, and these rows are unlike the rest.
    let spikes = Vector::from_fn(8192, |n, _| f64::from(n % 64 == 0));
    let lone = Vector::from_fn(8192, |n, _| f64::from(n == 77));
    let x = stack_columns(&[
        &spikes.add_scalar(1e12),
        &(&spikes * 1e200),
        &(lone * 1e-200),
    ])?;
    assert_digits(
        &column_means(&x)?,
        &[1e12 + 1.0 / 64.0, 1e200 / 64.0, 1e-200 / 8192.0],
        13,
    );
    let (of_spikes, of_lone) = (63f64.sqrt() / 64.0, 8191f64.sqrt() / 8192.0);
    let wanted = [of_spikes, of_spikes * 1e200, of_lone * 1e-200];
    assert_digits(&column_standard_deviations(&x)?, &wanted, 13);
    Ok(())
}

#[test]
fn gaussian_classes_match_scikit_learn_in_any_units() -> Result<()> {
    let iris = datasets::iris();
    let cases = [
        (GaussianClasses::shared(), 20, "iris.shared"),
        (GaussianClasses::separate(), 0, "iris.separate"),
        (GaussianClasses::diagonal(), 0, "iris.diagonal"),
    ];
    for (form, first, key) in cases {
        let rows = &repeats(150, 20)[first * 20..];
        let mut x = padded(&disguised(&iris.x));
        if key == "iris.diagonal" {
            x = x.remove_column(5);
        }
        let model = form.fit(&x.select_rows(rows), &iris.labels.select_rows(rows)?)?;
        assert_close!(model.posteriors(&every_tenth_row(&x))?, expected(key));
    }
    Ok(())
}

#[test]
fn the_least_squares_classifier_is_a_regression_on_one_of_k_targets() -> Result<()> {
    let (plain, labels) = clouds(2000, 24, 7, 0.5);
    let correlated = plain.map_with_location(|n, _, x| x + 30.0 * plain[(n, 0)] + 1e3);
    let with_giveaway = stack_columns(&[&plain, &labels.indicator(2)])?;
    for x in [plain, correlated, with_giveaway] {
        let q = thin_qr(&with_bias_column(&x))?.q;
        let model = LeastSquaresClassifier::new().fit(&x, &labels)?;
        assert_close!(model.outputs(&x)?, &q * q.tr_mul(&labels.one_of_k()), 1e-10);
    }
    Ok(())
}

#[test]
fn small_eigenvalues_keep_their_digits() -> Result<()> {
    let units = [-40, 40, 0, -20].map(|power| 2f64.powi(power));
    let x = datasets::iris().x.map_with_location(|_, j, x| x * units[j]);
    let pca = Pca::new().fit(&padded(&x).select_rows(&repeats(150, 10)))?;
    assert_digits(
        &pca.eigenvalues().rows(0, 4),
        &expected("iris.graded_eigenvalues"),
        12,
    );

    // Columns of one size whose scatter cannot show the least eigenvalue, which is 10⁻¹².
    let signs = Matrix::from_fn(1024, 2, |n, j| if (n >> j) % 2 == 0 { 1.0 } else { -1.0 });
    let turned = signs * dmatrix![0.6, 0.8; -0.8e-6, 0.6e-6];
    let pca = Pca::new().fit(&padded(&turned))?;
    assert_digits(&pca.eigenvalues().rows(0, 2), &[1.0, 1e-12], 9);
    Ok(())
}

#[test]
fn logistic_regression_matches_statsmodels_and_scikit_learn() -> Result<()> {
    let iris = datasets::iris();
    let many = iris.select_rows(&repeats(150, 20))?;
    let softmax = LogisticRegression::new()
        .lambda(40.0)
        .fit(&padded(&many.x), &many.labels)?;
    let wanted = expected("iris.softmax").resize_vertically(41, 0.0);
    assert_close!(softmax.w_tilde(), wanted, 1e-6);

    let two = iris.select_rows(&repeats(150, 64)[50 * 64..])?;
    let model = LogisticRegression::new().fit(&padded(&two.x), &two.labels)?;
    assert_digits(&model.weights()?.rows(0, 5), &expected("iris.logistic"), 7);
    Ok(())
}

#[test]
fn logistic_posteriors_are_newtons_in_any_units() -> Result<()> {
    let (x, labels) = clouds(120, 4, 3, 0.5);
    let nearly_a_repeat = x.map_with_location(|n, j, value| match j {
        3 => x[(n, 0)] + 1e-6 * value,
        _ => value,
    });
    let rows = repeats(120, 21);
    let huge = x.map(|x| x * 1e160);
    for (x, lambda) in [
        (disguised(&x), 0.0),
        (disguised(&x), 1e-3),
        (nearly_a_repeat, 0.0),
        (huge, 1.0),
    ] {
        let fit = |lambda, x: &Matrix, labels: &Labels| {
            LogisticRegression::new().lambda(lambda).fit(x, labels)
        };
        let large = fit(
            21.0 * lambda,
            &padded(&x).select_rows(&rows),
            &labels.select_rows(&rows)?,
        )?;
        assert_close!(
            large.posteriors(&padded(&x))?,
            fit(lambda, &x, &labels)?.posteriors(&x)?,
            1e-6
        );
    }
    Ok(())
}

#[test]
fn the_gradient_vanishes_with_many_columns_or_many_classes() -> Result<()> {
    for (x, labels) in [clouds(30, 4000, 3, 0.05), clouds(400, 10, 40, 1.0)] {
        let model = LogisticRegression::new().lambda(2.0).fit(&x, &labels)?;
        let mut slopes = model.w_tilde();
        slopes.row_mut(0).fill(0.0);
        let errors = model.posteriors(&x)? - labels.one_of_k();
        assert_close!(with_bias_column(&x).tr_mul(&errors), slopes * -2.0, 1e-6);
    }
    Ok(())
}

#[test]
fn wide_covariances_give_the_textbook_densities_and_axes() -> Result<()> {
    // More columns than one band of a product, and than faer solves without dividing the problem.
    let (x, labels) = clouds(600, 140, 2, 0.02);
    let model = GaussianClasses::separate().fit(&x, &labels)?;
    let log_density = |k: usize| {
        let rows = x.select_rows(&labels.rows_of(k));
        let centred = rows.map_with_location(|_, j, x| x - rows.column(j).mean());
        let lu = (centred.transpose() * &centred / 300.0).lu();
        let from_mean = (x.row(0) - rows.row_mean()).transpose();
        -0.5 * (from_mean.dot(&lu.solve(&from_mean).unwrap()) + lu.determinant().ln())
    };
    let y = model.posteriors(&x.rows(0, 2).into())?;
    assert_close!(
        (y[(0, 0)] / y[(0, 1)]).ln(),
        log_density(0) - log_density(1)
    );

    let pca = Pca::new().fit(&x)?;
    let wanted = Matrix::from_diagonal(&pca.eigenvalues());
    assert_close!(covariance(&pca.scores(&x)?)?, wanted);
    assert_close!(pca.reconstruct(&x)?, x);
    Ok(())
}

#[test]
fn wide_data_gives_the_answers_of_the_dual_formulas() -> Result<()> {
    let mut random = Random::new(6);
    let (plain, t) = (random.normal_matrix(40, 700), random.normal_vector(40));
    let lopsided = plain.map_with_location(|_, j, x| if j == 5 { x * 300.0 } else { x });
    // XXᵀ cannot show whether these rows are independent, so they are factorised.
    let nearly_a_repeat = plain.map_with_location(|n, j, x| match n {
        1 => plain[(0, j)] + 1e-3 * x,
        _ => x,
    });
    for (x, tolerance) in [(plain, 1e-13), (lopsided, 1e-11), (nearly_a_repeat, 1e-7)] {
        let centred = x.map_with_location(|_, j, value| value - x.column(j).mean());
        let (kernel, phi) = (&centred * centred.transpose(), with_bias_column(&x));
        for lambda in [0.0, 50.0] {
            // Adding 11ᵀ makes the kernel invertible, and does nothing to centred targets.
            let lu = (kernel.add_scalar(1.0) + Matrix::identity(40, 40) * lambda).lu();
            let wanted = centred.tr_mul(&lu.solve(&t.add_scalar(-t.mean())).unwrap());
            let fit = Ridge::new(lambda).fit(&phi, &t)?;
            assert_close!(fit.weights().rows(1, 700), wanted, tolerance);
            let freedom = 1.0 + lu.solve(&kernel).unwrap().trace();
            assert_close!(fit.degrees_of_freedom(), freedom, 1e-8);
        }
        let pca = Pca::new().fit(&x)?;
        assert_eq!(pca.rank(), 39);
        let (u, sigmas) = (pca.components(), pca.eigenvalues().map(f64::sqrt));
        assert_close!(u.tr_mul(&u), Matrix::identity(40, 40), 1e-10);
        let scores = pca.keep(39)?.scores(&x)?;
        let whitened = scores.map_with_location(|_, i, z| z / sigmas[i]);
        assert_close!(covariance(&whitened)?, Matrix::identity(39, 39), 1e-10);
        assert_close!(pca.reconstruct(&x)?, x);
    }
    Ok(())
}

#[test]
fn a_product_that_is_shared_between_threads_is_whole() -> Result<()> {
    // These two products are each large enough to be halved: one is tall, and the other wide.
    let x = Random::new(7).normal_matrix(2400, 120);
    let fit = BayesianRegression::new(1.0, 1.0).fit(&x, &x.column(0).into())?;
    let (few, t) = (x.rows(0, 120).into_owned(), x.column(0));
    let predictions = fit.predict(&few)?;
    assert_close!(fit.equivalent_kernel(&few, &x)? * t, predictions);
    assert_close!(fit.equivalent_kernel(&x, &few)?.tr_mul(&t), predictions);
    Ok(())
}

#[test]
fn separation_is_reported_and_a_faint_prior_mends_it() -> Result<()> {
    let (x, labels) = clouds(2600, 62, 2, 0.1);
    let rare = Vector::from_fn(2600, |n, _| f64::from(n == 7));
    let (partly, wholly) = (stack_columns(&[&x, &rare])?, clouds(2600, 62, 2, 2.0).0);
    for x in [&partly, &wholly] {
        assert_refused(
            LogisticRegression::new().fit(x, &labels),
            &["separable", "wholly or in part"],
        );
    }
    // The rare column's weight balances its one row's error against the prior.
    let model = LogisticRegression::new()
        .lambda(1e-9)
        .fit(&partly, &labels)?;
    let error = model.posteriors(&partly)?[(7, 0)];
    assert_digits(&error, &(1e-9 * model.weights()?[63]), 3);
    Ok(())
}

#[test]
fn every_pass_finds_a_value_that_is_not_finite() -> Result<()> {
    let (clean, labels) = clouds(3000, 20, 2, 0.1);
    let t = labels.indicator(0);
    let (line, classes) = (
        Ridge::new(1.0).fit(&clean, &t)?,
        GaussianClasses::shared().fit(&clean, &labels)?,
    );
    for bad in [f64::NAN, f64::NEG_INFINITY] {
        let mut x = clean.clone();
        x[(2999, 17)] = bad;
        let logistic = LogisticRegression::new();
        let outcomes = [
            LeastSquares::new().fit(&x, &t).map(drop),
            Lasso::new(1.0).fit(&x, &t).map(drop),
            BayesianRegression::new(1.0, 1.0).fit(&x, &t).map(drop),
            LeastSquaresClassifier::new().fit(&x, &labels).map(drop),
            GaussianClasses::separate().fit(&x, &labels).map(drop),
            NaiveBayes::categorical().fit(&x, &labels).map(drop),
            logistic.fit(&x, &labels).map(drop),
            logistic.lambda(1.0).fit(&x, &labels).map(drop),
            Pca::new().fit(&x).map(drop),
            line.predict(&x).map(drop),
            classes.predict(&x).map(drop),
        ];
        for outcome in outcomes {
            assert_refused(outcome, &["row 2999, column 17", "finite"]);
        }
    }
    Ok(())
}
