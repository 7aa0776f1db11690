use foml::prelude::*;

use crate::support::{assert_refused, expected};

/// The midpoint rule.
fn integral(f: impl Fn(f64) -> f64, from: f64, to: f64) -> f64 {
    let width = (to - from) / 4000.0;
    (0..4000)
        .map(|i| f(from + (f64::from(i) + 0.5) * width) * width)
        .sum()
}

fn joint() -> Result<Gaussian> {
    Gaussian::new(
        &dvector![1.0, 2.0, 3.0],
        &dmatrix![4.0, 2.0, 1.0; 2.0, 3.0, 0.5; 1.0, 0.5, 2.0],
    )
}

#[test]
fn a_seed_always_gives_the_same_numbers() {
    let mut random = Random::new(0);
    assert_eq!(
        random.clone().normal_matrix(2, 3),
        random.clone().normal_matrix(5, 3).rows(0, 2)
    );
    assert_ne!(random.normal(), Random::new(1).normal());
    assert_close!(random.bernoulli_vector(20_000, 0.3).mean(), 0.3, 0.01);
}

#[test]
fn a_joint_density_is_a_marginal_times_a_conditional() -> Result<()> {
    let joint = joint()?;
    let marginal = joint.marginal(&[2, 0])?;
    assert_close!(marginal.covariance(), dmatrix![2.0, 1.0; 1.0, 4.0]);
    let conditional = joint.conditional(&[2, 0], &dvector![0.5, -1.0])?;
    assert_close!(
        joint.log_density(&dmatrix![-1.0, 4.0, 0.5])?,
        marginal.log_density(&dmatrix![0.5, -1.0])? + conditional.log_density(&dmatrix![4.0])?
    );
    assert_close!(conditional.covariance(), 1.0 / joint.precision()[(1, 1)]);
    Ok(())
}

#[test]
fn the_log_density_survives_a_determinant_that_underflows() -> Result<()> {
    let narrow = Gaussian::isotropic(&Vector::zeros(50), 1e-20)?;
    let wanted = -25.0 * (std::f64::consts::TAU * 1e-20).ln();
    assert_close!(narrow.log_density(&Matrix::zeros(1, 50))?, wanted);
    Ok(())
}

#[test]
fn fitting_a_large_sample_recovers_the_gaussian() -> Result<()> {
    let sample = joint()?.sample(20_000, &mut Random::new(1))?;
    let fitted = Gaussian::fit(&sample)?;
    assert_close!(fitted.mean(), joint()?.mean(), 0.05);
    assert_close!(fitted.covariance(), joint()?.covariance(), 0.05);
    assert_refused(
        Gaussian::fit(&sample.rows(0, 3).into()),
        &["singular", "2 of 3"],
    );
    Ok(())
}

#[test]
fn the_linear_gaussian_posterior_matches_its_formula() -> Result<()> {
    let (prior, a, y) = (
        joint()?,
        dmatrix![1.0, 0.0, 2.0; -1.0, 3.0, 1.0],
        dvector![4.0, -2.0],
    );
    let noise = Gaussian::new(&dvector![0.5, 1.0], &dmatrix![1.0, 0.2; 0.2, 0.5])?;
    let covariance = inverse(&(prior.precision() + a.transpose() * noise.precision() * &a))?;
    let pull = a.transpose() * noise.precision() * (&y - noise.mean());
    let posterior = prior.linear_posterior(&a, &noise, &y)?;
    assert_close!(
        posterior.mean(),
        &covariance * (pull + prior.precision() * prior.mean())
    );
    assert_close!(posterior.covariance(), covariance);
    let spread = noise.covariance() + &a * prior.covariance() * a.transpose();
    assert_close!(prior.linear_marginal(&a, &noise)?.covariance(), spread);
    Ok(())
}

#[test]
fn densities_integrate_to_their_moments() -> Result<()> {
    let (beta, gamma) = (Beta::new(3.0, 5.0)?, Gamma::new(100.0, 1e4)?);
    let spread = integral(|mu| (mu - beta.mean()).powi(2) * beta.density(mu), 0.0, 1.0);
    assert_close!(spread, beta.variance(), 1e-8);
    assert_close!(integral(|x| x * gamma.density(x), 0.0, 0.03), gamma.mean());
    let spread = integral(|x| (x - 0.01).powi(2) * gamma.density(x), 0.0, 0.03);
    assert_close!(spread / gamma.variance(), 1.0);
    let normal = Normal::new(1.0, 4.0)?;
    assert_close!(
        integral(|x| normal.density(x), -20.0, 2.0),
        normal.cdf(2.0),
        1e-6
    );
    let flat = Dirichlet::new(&dvector![1.0, 1.0, 1.0])?;
    assert_close!(flat.log_density(&dvector![0.0, 0.4, 0.6])?, 2f64.ln());
    Ok(())
}

#[test]
fn a_predictive_density_is_the_ratio_of_bayes_rule() -> Result<()> {
    // p(x) = p(x | θ) p(θ) / p(θ | x), whatever θ is.
    let (x, mu, lambda) = (1.7, 0.4, 2.5);
    let likelihood = Normal::new(mu, 1.0 / lambda)?.density(x);
    let normal = Normal::new(-1.0, 3.0)?;
    let ratio = normal.density(mu) / normal.update_mean(&dvector![x], 1.0 / lambda)?.density(mu);
    assert_close!(
        normal.predictive(1.0 / lambda)?.density(x),
        likelihood * ratio
    );
    let gamma = Gamma::new(2.0, 3.0)?;
    let ratio = gamma.density(lambda) / gamma.update_precision(&dvector![x], mu)?.density(lambda);
    assert_close!(gamma.predictive(mu)?.density(x), likelihood * ratio);
    let both = NormalGamma::new(-1.0, 0.7, gamma)?;
    let ratio = both.density(mu, lambda) / both.update(&dvector![x])?.density(mu, lambda);
    assert_close!(both.predictive()?.density(x), likelihood * ratio);
    let marginal = integral(|lambda| both.density(mu, lambda), 0.0, 12.0);
    assert_close!(both.mean()?.density(mu), marginal, 1e-7);
    assert_close!(
        FiniteDifferences::new().derivative(|l| both.density(-1.0, l), both.mode().1)?,
        0.0
    );
    Ok(())
}

#[test]
fn sequential_updates_equal_one_batch() -> Result<()> {
    let x = Random::new(2).normal_vector(9).add_scalar(3.0);
    let prior = NormalGamma::new(0.0, 1.0, Gamma::new(1.0, 2.0)?)?;
    let stepwise = x
        .iter()
        .try_fold(prior, |belief, &x| belief.update(&dvector![x]))?;
    assert_close!(
        stepwise.density(2.5, 0.6),
        prior.update(&x)?.density(2.5, 0.6)
    );
    assert_eq!(prior.update(&Vector::zeros(0))?, prior);
    let coin = Beta::new(1.0, 2.0)?
        .update(&dvector![1.0, 0.0])?
        .update(&dvector![1.0])?;
    assert_eq!(coin.parameters(), (3.0, 3.0));
    Ok(())
}

#[test]
fn a_die_is_estimated_from_its_rolls() -> Result<()> {
    let die = Categorical::new(&dvector![0.2, 0.0, 0.8])?;
    let rolls = die.sample(10_000, &mut Random::new(3))?;
    assert_close!(
        Categorical::fit(&rolls)?.probabilities(),
        die.probabilities(),
        0.01
    );
    assert_close!(
        die.log_likelihood(&rolls)? / 1e4,
        0.2 * 0.2f64.ln() + 0.8 * 0.8f64.ln(),
        0.02
    );
    assert_close!(
        Dirichlet::new(&dvector![1.0, 1.0, 1.0])?
            .update(&rolls)?
            .mean()[1],
        1.0 / 10_003.0
    );
    Ok(())
}

#[test]
fn impossible_parameters_are_refused() -> Result<()> {
    assert_refused(Bernoulli::fit(&dvector![0.0, 2.0]), &["0 or 1", "entry 1"]);
    assert_refused(Beta::new(1.0, 1.0)?.mode(), &["no maximum"]);
    assert_refused(Categorical::new(&dvector![0.5, 0.6]), &["sum to 1.1"]);
    assert_refused(Normal::fit(&dvector![0.1, 0.1, 0.1]), &["same"]);
    assert_refused(Gamma::new(f64::NAN, 1.0), &["shape", "NaN"]);
    assert_refused(joint()?.marginal(&[0, 0]), &["only once"]);
    assert_refused(
        joint()?.conditional(&[3], &dvector![0.0]),
        &["no coordinate 3"],
    );
    Ok(())
}

#[test]
fn finite_differences_match_known_derivatives() -> Result<()> {
    let (check, a) = (FiniteDifferences::new(), dmatrix![2.0, 1.0; -0.5, 3.0]);
    let numerical = check.matrix_gradient(|a| log_determinant(a).unwrap(), &a)?;
    assert_close!(numerical, inverse(&a)?.transpose(), 1e-8);
    assert_close!(check.jacobian(|x| &a * x, &dvector![1.0, 2.0])?, a, 1e-8);
    assert_close!(check.step(0.1).forward().derivative(|x| x * x, 1.0)?, 2.1);
    assert_refused(check.derivative(f64::ln, 0.0), &["not finite"]);
    Ok(())
}

#[test]
fn log_densities_match_mpmath_however_large_the_parameters() -> Result<()> {
    for row in expected("log_densities").row_iter() {
        let (n, x) = (row[0], row[1]);
        // Rounding x alone changes a density by about ε√n.
        let tolerance = 1e-13 + 1e-15 * n.sqrt();
        assert_close!(StudentT::new(0.0, 3.0, n)?.log_density(x), row[2], 1e-13);
        assert_close!(Beta::new(n, 3.0 * n)?.log_density(x), row[3], tolerance);
        let dirichlet = Dirichlet::new(&dvector![n, 3.0 * n])?;
        assert_close!(
            dirichlet.log_density(&dvector![x, 1.0 - x])?,
            row[3],
            tolerance
        );
        assert_close!(Gamma::new(n, 4.0 * n)?.log_density(x), row[4], tolerance);
    }
    let normal_peak = std::f64::consts::TAU.sqrt().recip();
    assert_close!(StudentT::new(0.0, 1.0, 1e300)?.density(0.0), normal_peak);
    Ok(())
}

#[test]
fn functions_of_nan_are_nan() -> Result<()> {
    let (nan, gamma) = (f64::NAN, Gamma::new(1.0, 2.0)?);
    let values = [
        log_sum_exp(&[nan]),
        log_sum_exp(&[f64::INFINITY, nan]),
        Beta::new(1.0, 1.0)?.density(nan),
        Beta::new(20.0, 20.0)?.density(nan),
        gamma.density(nan),
        NormalGamma::new(0.0, 1.0, gamma)?.density(0.0, nan),
        NormalGamma::new(0.0, 1.0, gamma)?.density(nan, -1.0),
        StudentT::new(0.0, 1.0, 1.0)?.density(nan),
        Normal::new(0.0, 1.0)?.cdf(nan),
        sigmoid(nan),
        soft_threshold(nan, 1.0),
    ];
    assert!(values.iter().all(|value| value.is_nan()), "{values:?}");
    for outside in [-0.5, 1.5, f64::INFINITY, f64::NEG_INFINITY] {
        assert_eq!(Beta::new(0.5, 0.5)?.density(outside), 0.0);
    }
    Ok(())
}

#[test]
fn gaussian_refuses_singular_and_asymmetric_covariances_in_any_units() -> Result<()> {
    let (mut random, zero) = (Random::new(1), Vector::zeros(3));
    let units = Matrix::from_diagonal(&dvector![1e8, 1.0, 1e-8]);
    for _ in 0..2000 {
        let a = Matrix::from_fn(3, 2, |_, _| random.uniform(-5.0, 5.0).round());
        let singular = &a * a.transpose();
        assert_refused(Gaussian::new(&zero, &singular), &["not positive definite"]);
        Gaussian::new(
            &zero,
            &(&units * (singular + Matrix::identity(3, 3) * 1e-9) * &units),
        )?;
    }
    let asymmetric = dmatrix![1e16, 1e7, 1e7; 1e7, 1.0, 0.04; 1e7, -0.04, 1.0];
    assert_refused(Gaussian::new(&zero, &asymmetric), &["symmetric", "(2, 1)"]);
    Ok(())
}
