//! Where the core crate computes the same thing by its own route, the solutions agree with it.

use foml::prelude::*;

use crate::author::Random;

/// Calls `compare` with several seeds at each size that a generator may be given.
pub fn for_many_inputs(compare: impl Fn(&mut Random, usize) -> Result<()>) -> Result<()> {
    (0..20).try_for_each(|seed| compare(&mut Random::new(seed, 0), 1 + seed as usize % 5))
}

fn classifier(x: &Matrix, labels: &[usize]) -> Result<LinearDiscriminant> {
    LeastSquaresClassifier::new().fit(x, &Labels::new(labels))
}

#[test]
fn the_polynomial_fit_and_its_error_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, t, _, _, degree) = crate::choose_degree::grading::input_simple(random, size);
        let w = crate::choose_degree::fit(degree, &x, &t);
        let fit = LeastSquares::new().fit(&Basis::polynomial(degree).design(&x)?, &t)?;
        assert_close!(w, fit.weights(), 1e-7);
        assert_close!(
            crate::mark_a_curve::rms_error(&w, &x, &t),
            rmse(&t, &fit.fitted())?
        );
        Ok(())
    })
}

#[test]
fn the_log_volume_and_its_gradient_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let a = crate::log_volume::grading::input_extreme(random, size);
        assert_close!(
            crate::log_volume::log_volume(&a).unwrap(),
            log_determinant(&a)?
        );
        let (s, w) = crate::volume_gradient::grading::input_several(random, size);
        let volume = |w: &Matrix| log_determinant(&(w.transpose() * &s * w)).unwrap();
        let measured = FiniteDifferences::new().matrix_gradient(volume, &w)?;
        assert_close!(
            crate::volume_gradient::volume_gradient(&s, &w),
            measured,
            1e-6
        );
        Ok(())
    })
}

#[test]
fn projection_and_leverage_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (phi, t) = crate::projection::grading::input_polynomial(random, size);
        assert_close!(crate::projection::projection(&phi, &t), project(&phi, &t)?);
        assert_close!(crate::leverage::leverage(&phi), leverage(&phi)?);
        Ok(())
    })
}

#[test]
fn leave_one_out_equals_really_refitting() -> Result<()> {
    for_many_inputs(|random, size| {
        let (phi, t) = crate::projection::grading::input_small(random, size);
        let predictions = crate::leave_one_out::leave_one_out(&hat_matrix(&phi)?, &t);
        for n in 0..t.len() {
            let others =
                LeastSquares::new().fit(&phi.clone().remove_row(n), &t.clone().remove_row(n))?;
            assert_close!(predictions[n], (&phi * others.weights())[n]);
        }
        Ok(())
    })
}

#[test]
fn the_split_of_the_error_is_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (fits, truth) = crate::split_the_error::grading::input_many_fits(random, size);
        let (bias_squared, variance) = crate::split_the_error::split_the_error(&fits, &truth);
        let split = BiasVariance::new(&truth, &fits)?;
        assert_close!(
            [bias_squared, variance],
            [split.bias_squared(), split.variance()]
        );
        Ok(())
    })
}

#[test]
fn the_updated_weights_and_the_variance_that_remains_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (m0, s0, phi, t, beta) = crate::update::grading::input_first_day(random, size);
        let (m, s) = crate::update::update(&m0, &s0, &phi, &t, beta);
        let fit = BayesianRegression::new(1.0 / s0[0], beta).fit(&phi, &t)?;
        assert_close!(m, fit.weights());
        assert_close!(s, fit.posterior()?.covariance());

        let (candidate, goals) = (random.matrix(1, m.len()), random.matrix(3, m.len()));
        let after = fit.update(&candidate, &random.vector(1))?;
        assert_close!(
            crate::measure_next::remaining_variance(&s, &candidate, &goals, beta),
            after.predictive_variance(&goals)?.mean() - 1.0 / beta
        );
        Ok(())
    })
}

#[test]
fn the_odds_of_two_models_are_the_ratio_of_the_crates_evidences() -> Result<()> {
    for_many_inputs(|random, size| {
        let (designs, t, alpha, beta) =
            crate::weigh_the_models::grading::input_degrees(random, size);
        let p = crate::weigh_the_models::weigh_the_models(&designs, &t, alpha, beta);
        let model = BayesianRegression::new(alpha, beta);
        let (simplest, richest) = (model.fit(&designs[0], &t)?, model.fit(&designs[size], &t)?);
        assert_close!(
            (p[0] / p[size]).ln(),
            simplest.log_evidence() - richest.log_evidence()
        );
        Ok(())
    })
}

#[test]
fn the_least_risky_actions_and_the_joined_opinions_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (posteriors, loss) = crate::least_risk::grading::input_with_reject(random, size);
        let names: Vec<String> = (0..loss.ncols()).map(|j| j.to_string()).collect();
        assert_eq!(
            crate::least_risk::least_risk(&posteriors, &loss).0,
            minimum_risk(&names, &posteriors, &loss)?.indices()
        );

        let (reports, old, prior) = crate::second_opinions::grading::input_mixed(random, size);
        let moved = (0..reports.nrows())
            .map(|r| change_priors(&reports.select_rows(&[r]), &old.row(r).transpose(), &prior))
            .collect::<Result<Vec<_>>>()?;
        assert_close!(
            crate::second_opinions::second_opinions(&reports, &old, &prior).transpose(),
            combine_posteriors(&Vec::from_iter(&moved), &prior)?
        );
        Ok(())
    })
}

#[test]
fn the_one_of_k_fit_and_its_decisions_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, labels, classes) = crate::one_of_k::grading::input_many(random, size);
        let (w_tilde, model) = (
            crate::one_of_k::fit(&x, &labels, classes),
            classifier(&x, &labels)?,
        );
        assert_close!(w_tilde, model.w_tilde());
        for (point, class) in x.row_iter().zip(model.predict(&x)?.indices()) {
            assert_eq!(
                crate::boundary::classify(&w_tilde, &point.transpose()).0,
                *class
            );
        }
        Ok(())
    })
}

#[test]
fn the_balanced_fit_equals_repeating_rows_until_the_classes_are_equal() -> Result<()> {
    for_many_inputs(|random, size| {
        let counts = [12, 4, 3];
        let (x, labels) = random.classes(&counts, size);
        let rows: Vec<usize> = (0..labels.len())
            .flat_map(|n| vec![n; 12 / counts[labels[n]]])
            .collect();
        let repeated: Vec<usize> = rows.iter().map(|&n| labels[n]).collect();
        let model = classifier(&x.select_rows(&rows), &repeated)?;
        assert_close!(
            crate::rare_class::balanced_fit(&x, &labels, 3),
            model.w_tilde()
        );
        Ok(())
    })
}

#[test]
fn the_leading_component_is_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let x = crate::leading_component::grading::input_space(random, size);
        let (direction, variance) = crate::leading_component::leading_component(&x);
        let pca = Pca::new().fit(&x)?;
        assert_close!(variance, pca.eigenvalues()[0]);
        assert_close!(
            &direction * direction.dot(&pca.component(0)?),
            pca.component(0)?
        );
        Ok(())
    })
}

#[test]
fn compression_keeps_the_fewest_components_that_the_crate_needs() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, budget) = crate::compress::grading::input_just_short(random, size);
        let (m, rebuilt) = crate::compress::compress(&x, budget);
        let pca = Pca::new().components(m).fit(&x)?;
        assert_close!(rebuilt, pca.reconstruct(&x)?);
        assert!(pca.residual_error() <= budget && budget < pca.keep(m - 1)?.residual_error());
        Ok(())
    })
}

#[test]
fn coordinates_from_inner_products_are_the_crates_scores() -> Result<()> {
    for_many_inputs(|random, size| {
        let variances = random.spectrum(size + 1);
        let x = random.cloud(size + 3, 30, &variances);
        let ours = crate::inner_products::coordinates(&(&x * x.transpose()), size);
        let scores = Pca::new().components(size).fit(&x)?.scores(&x)?;
        let signs = (ours.transpose() * &scores).diagonal().map(f64::signum);
        assert_close!(ours * Matrix::from_diagonal(&signs), scores);
        Ok(())
    })
}

#[test]
fn the_gaussian_fit_and_conditional_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let x = crate::fit_gaussian::grading::input_several(random, size);
        let ((mean, covariance), fitted) =
            (crate::fit_gaussian::fit_gaussian(&x), Gaussian::fit(&x)?);
        assert_close!(mean, fitted.mean());
        assert_close!(covariance, fitted.covariance());

        let (mu, sigma, x, missing) = crate::missing_value::grading::input_several(random, size);
        let (mean, variance) = crate::missing_value::fill_in(&mu, &sigma, &x, missing);
        let given: Vec<usize> = (0..x.len()).filter(|&i| i != missing).collect();
        let conditional =
            Gaussian::new(&mu, &sigma)?.conditional(&given, &x.remove_row(missing))?;
        assert_close!(mean, conditional.mean());
        assert_close!(variance, conditional.covariance());
        Ok(())
    })
}

#[test]
fn smoothed_counts_and_combined_sensors_are_the_crates_posteriors() -> Result<()> {
    for_many_inputs(|random, size| {
        let (counts, alpha) = crate::smoothing::grading::input_uneven(random, size);
        let (map, predictive) = crate::smoothing::smooth(&counts, &alpha);
        let posterior = Dirichlet::new(&alpha)?.update_counts(&counts)?;
        assert_close!(map, posterior.mode()?);
        assert_close!(predictive, posterior.mean());

        let (mu, sigma, a, noise, y) = crate::sensors::grading::input_few(random, size);
        let (mean, covariance) = crate::sensors::fuse(&mu, &sigma, &a, &noise, &y);
        let noise = Gaussian::new(&Vector::zeros(y.len()), &Matrix::from_diagonal(&noise))?;
        let posterior = Gaussian::new(&mu, &sigma)?.linear_posterior(&a, &noise, &y)?;
        assert_close!(mean, posterior.mean());
        assert_close!(covariance, posterior.covariance());
        Ok(())
    })
}
