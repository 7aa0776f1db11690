use std::f64::consts::TAU;

use foml::prelude::*;

use crate::support::{assert_digits, assert_refused, expected, wine_regression};

#[test]
fn ridge_matches_exact_arithmetic() -> Result<()> {
    let longley = datasets::longley();
    let path = Ridge::path(
        &with_bias_column(&longley.x),
        &longley.t,
        &dvector![0.0, 3.0],
    )?;
    assert_digits(&path.row(0).transpose(), &expected("longley.weights"), 15);
    assert_digits(&path.row(1).transpose(), &expected("longley.ridge"), 15);
    Ok(())
}

#[test]
fn wide_ridge_matches_its_dual_formula() -> Result<()> {
    let mut random = Random::new(1);
    let (phi, t) = (
        with_bias_column(&random.normal_matrix(5, 30)),
        random.normal_vector(5),
    );
    let dual = inverse(&(&phi * phi.transpose() + Matrix::identity(5, 5) * 0.7))?;
    let fit = Ridge::new(0.7).penalise_intercept().fit(&phi, &t)?;
    assert_close!(fit.weights(), phi.transpose() * &dual * &t);
    assert_close!(fit.degrees_of_freedom(), 5.0 - 0.7 * dual.trace());
    assert_refused(Ridge::new(-1.0).fit(&phi, &t), &["lambda", "0 or more"]);
    Ok(())
}

#[test]
fn the_lasso_matches_scikit_learn() -> Result<()> {
    let (phi, t) = wine_regression();
    let w = Lasso::new(5.0).fit(&phi, &t)?.weights();
    assert_close!(w, expected("wine.lasso"));
    assert_eq!(
        w.map(|w| w == 0.0).as_slice(),
        expected("wine.lasso").map(|w| w == 0.0).as_slice()
    );
    Ok(())
}

#[test]
fn lasso_paths_meet_the_optimality_conditions_on_hard_designs() -> Result<()> {
    let mut random = Random::new(2);
    let t = random.normal_vector(15);
    let twins = random.normal_matrix(15, 3);
    let designs = [
        Basis::polynomial(9).design(&linspace(0.0, 1.0, 15))?,
        with_bias_column(&random.normal_matrix(15, 40)),
        with_bias_column(&stack_columns(&[
            &twins,
            &twins,
            &(&twins * 2.0),
            &twins.column_sum(),
        ])?),
    ];
    for phi in designs {
        let lambdas = logspace(0.0, -6.0, 7) * Lasso::largest_lambda(&phi, &t)?;
        let path = Lasso::path(&phi, &t, &lambdas)?;
        assert!(path.row(0).iter().skip(1).all(|&w| w == 0.0));
        for (w, lambda) in path.row_iter().zip(&lambdas) {
            let pulls = phi.tr_mul(&(&t - &phi * w.transpose())) / *lambda;
            assert_close!(pulls[0], 0.0, 1e-3);
            for (w, pull) in w.iter().zip(&pulls).skip(1) {
                assert_close!(
                    pull,
                    if *w == 0.0 {
                        pull.clamp(-1.0, 1.0)
                    } else {
                        w.signum()
                    },
                    1e-3
                );
            }
        }
    }
    Ok(())
}

#[test]
fn the_evidence_maximum_matches_scikit_learn() -> Result<()> {
    let (phi, t) = wine_regression();
    let fit = BayesianRegression::maximum_evidence().fit(&phi, &t)?;
    assert_digits(
        &[fit.alpha(), fit.beta()],
        &expected("wine.bayes.precisions"),
        7,
    );
    assert_close!(fit.weights(), expected("wine.bayes.weights"), 1e-7);
    let variance = fit.predictive_variance(&phi.rows(0, 5).into())?;
    assert_close!(variance.map(f64::sqrt), expected("wine.bayes.sd"), 1e-7);
    assert_close!(
        fit.log_evidence(),
        expected("wine.bayes.log_evidence"),
        1e-7
    );
    assert_close!(
        fit.alpha() * fit.weights().norm_squared(),
        fit.effective_parameters()
    );
    Ok(())
}

/// ln α, ln β and the log evidence at each local maximum on a grid, by Bishop's equation 3.86.
fn evidence_peaks(phi: &Matrix, t: &Vector) -> Vec<[f64; 3]> {
    let (n, m) = phi.shape();
    let (scatter, phi_t) = (phi.tr_mul(phi), phi.tr_mul(t));
    let at = |ln_alpha: f64, ln_beta: f64| {
        let (alpha, beta) = (ln_alpha.exp(), ln_beta.exp());
        let a = Matrix::identity(m, m) * alpha + &scatter * beta;
        let mean = a.clone().lu().solve(&phi_t).unwrap() * beta;
        let error = beta * (t - phi * &mean).norm_squared() + alpha * mean.norm_squared();
        let volumes = m as f64 * ln_alpha + n as f64 * (beta / TAU).ln() - a.determinant().ln();
        [ln_alpha, ln_beta, 0.5 * (volumes - error)]
    };
    let best_for = |&ln_alpha: &f64| {
        let points = (-10..=10).map(|i| at(ln_alpha, 0.1 * f64::from(i)));
        points.max_by(|a, b| a[2].total_cmp(&b[2])).unwrap()
    };
    let ridge: Vec<_> = linspace(-12.0, 12.0, 49).iter().map(best_for).collect();
    let peaks = ridge.windows(3).filter(|p| p[1][2] > p[0][2].max(p[2][2]));
    peaks.map(|p| p[1]).collect()
}

#[test]
fn the_higher_of_two_evidence_maxima_is_found() -> Result<()> {
    // Far from zero a slope needs a huge intercept. A weak prior allows both, a strong one neither.
    let u = linspace(-1.9, 1.9, 20);
    let phi = with_bias_column(&u.add_scalar(100.0));
    let noise = Vector::from_fn(20, |n, _| (n * 7 % 11) as f64 / 5.0 - 1.0);
    for (slope, higher) in [(0.7, 1), (0.9, 0)] {
        let t = (&u * slope + &noise).add_scalar(2.0);
        let peaks = evidence_peaks(&phi, &t);
        assert_eq!(peaks.len(), 2);
        let [ln_alpha, ln_beta, evidence] = peaks[higher];
        assert!(evidence > peaks[1 - higher][2] + 0.5);

        let fit = BayesianRegression::maximum_evidence().fit(&phi, &t)?;
        assert!((fit.alpha().ln() - ln_alpha).abs() < 0.5);
        assert!((fit.beta().ln() - ln_beta).abs() < 0.1);
        assert!((evidence..evidence + 0.05).contains(&fit.log_evidence()));
    }
    Ok(())
}

#[test]
fn each_sequential_posterior_equals_the_batch_formula() -> Result<()> {
    let mut random = Random::new(3);
    let (phi, t) = (
        with_bias_column(&random.normal_matrix(7, 3)),
        random.normal_vector(7),
    );
    let (alpha, beta) = (2.0, 25.0);
    let mut fit =
        BayesianRegression::new(alpha, beta).fit(&Matrix::zeros(0, 4), &Vector::zeros(0))?;
    assert_close!(
        fit.posterior()?.covariance(),
        Matrix::identity(4, 4) / alpha
    );
    for n in 1..=7 {
        fit = fit.update(&phi.rows(n - 1, 1).into(), &dvector![t[n - 1]])?;
        let (seen, t): (Matrix, Vector) = (phi.rows(0, n).into(), t.rows(0, n).into());
        let s = inverse(&(Matrix::identity(4, 4) * alpha + seen.tr_mul(&seen) * beta))?;
        assert_close!(fit.weights(), &s * seen.tr_mul(&t) * beta);
        assert_close!(fit.posterior()?.covariance(), s);
        let variance = (&phi * &s * phi.transpose())
            .diagonal()
            .add_scalar(1.0 / beta);
        assert_close!(fit.predictive_variance(&phi)?, variance);
        assert_close!(fit.equivalent_kernel(&phi, &seen)? * &t, fit.predict(&phi)?);
        let marginal = Matrix::identity(n, n) / beta + &seen * seen.transpose() / alpha;
        let marginal = Gaussian::new(&Vector::zeros(n), &marginal)?;
        assert_close!(
            fit.log_evidence(),
            marginal.log_density(&t.transpose().to_matrix())?
        );
    }
    Ok(())
}

#[test]
fn evidence_without_a_maximum_is_an_error() {
    let fit = |t: Vector| BayesianRegression::maximum_evidence().fit(&dmatrix![1.0; 2.0; 3.0], &t);
    assert_refused(fit(dvector![0.1, 0.2, 0.3]), &["beta grows"]);
    assert_refused(fit(dvector![1.0, 1.1, -1.0]), &["alpha grows"]);
}

#[test]
fn descent_converges_just_below_two_over_the_largest_eigenvalue() -> Result<()> {
    // ΦᵀΦ = diag(4, 1).
    let (phi, t) = (dmatrix![2.0, 0.0; 0.0, 1.0], dvector![2.0, 3.0]);
    let stable = GradientDescent::new(0.49).least_squares(&phi, &t)?;
    assert_close!(stable.path().row(1), [1.96, 1.47]);
    assert_close!(stable.weights(), [1.0, 3.0], 1e-6);
    assert_eq!(stable.stop(), Stop::Converged);
    for eta in [0.51, 1e200] {
        let unstable = GradientDescent::new(eta).least_squares(&phi, &t)?;
        assert_eq!(unstable.stop(), Stop::Diverged);
        assert!(unstable.errors().iter().all(|error| error.is_finite()));
    }
    Ok(())
}

#[test]
fn stochastic_descent_can_record_every_step() -> Result<()> {
    let (phi, t) = (Matrix::identity(3, 3), dvector![2.0, 2.0, 2.0]);
    let steps = GradientDescent::new(0.5)
        .stochastic(1)
        .epochs(2)
        .record_every_step();
    let descent = steps.least_squares(&phi, &t)?;
    assert_close!(descent.errors(), [6.0, 4.5, 3.0, 1.5, 1.125, 0.75, 0.375]);
    assert_eq!(descent.stop(), Stop::OutOfEpochs);
    assert_refused(
        steps.clone().mini_batch(0, 1).least_squares(&phi, &t),
        &["batch size"],
    );
    assert_refused(
        steps.epochs(usize::MAX).least_squares(&phi, &t),
        &["fewer epochs"],
    );
    let bowl = GradientDescent::new(0.25).minimise(&dvector![8.0], |w| w.dot(w), |w| 2.0 * w)?;
    assert_close!(bowl.path().rows(0, 3), [8.0, 4.0, 2.0]);
    Ok(())
}

#[test]
fn bias_and_variance_add_up_to_the_mean_squared_error() -> Result<()> {
    let split = BiasVariance::new(&dvector![0.0, 1.0], &dmatrix![1.0, 3.0; 1.0, 1.0])?;
    assert_close!([split.bias_squared(), split.variance()], [2.0, 0.5]);
    assert_close!(split.expected_loss(0.25), (1.0 + 9.0) / 4.0 + 0.25);
    Ok(())
}

#[test]
fn a_nearly_repeated_column_costs_penalised_fits_no_digits() -> Result<()> {
    let mut random = Random::new(4);
    let (x, t) = (random.normal_vector(20), random.normal_vector(20));
    let phi = stack_columns(&[&x, &(&x + random.normal_vector(20) * 1e-11)])?;
    let alone = soft_threshold(x.dot(&t), 0.01) / x.norm_squared();
    assert_close!(Lasso::new(0.01).fit(&phi, &t)?.weights().sum(), alone);
    let halves = x.dot(&t) / (2.0 * x.norm_squared() + 1.0);
    assert_close!(
        BayesianRegression::new(1.0, 1.0).fit(&phi, &t)?.weights(),
        halves
    );
    Ok(())
}

#[test]
fn lasso_reaches_its_optimum_on_powers_of_a_year() -> Result<()> {
    let t = Vector::from_fn(21, |i, _| (100.0 * (i as f64 / 3.3).sin()).round() / 10.0);
    let phi = Basis::polynomial(5).design(&linspace(2000.0, 2020.0, 21))?;
    let w = Lasso::new(0.01).fit(&phi, &t)?.weights();
    let error = 0.5 * (&t - &phi * &w).norm_squared() + 0.01 * w.rows(1, 5).lp_norm(1);
    // The least over all 3⁵ patterns of signs, each solved in 120-digit arithmetic.
    assert_close!(error, 4.9271, 1e-4);
    Ok(())
}
