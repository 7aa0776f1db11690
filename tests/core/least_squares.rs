use foml::prelude::*;

use crate::support::{assert_digits, assert_refused, disguised, expected};

fn weights(x: &Matrix, t: &Vector) -> Result<Vector> {
    Ok(LeastSquares::new().fit(&with_bias_column(x), t)?.weights())
}

#[test]
fn longley_matches_exact_arithmetic_and_statsmodels() -> Result<()> {
    let longley = datasets::longley();
    let phi = with_bias_column(&longley.x);
    let fit = LeastSquares::new().fit(&phi, &longley.t)?;
    assert_digits(&fit.weights(), &expected("longley.weights"), 15);
    assert_digits(
        &fit.standard_errors()?,
        &expected("longley.standard_errors"),
        7,
    );
    assert_close!(fit.r_squared()?, expected("longley.r_squared"));
    assert_close!(leverage(&phi)?, expected("longley.leverage"));
    Ok(())
}

#[test]
fn an_ill_conditioned_polynomial_with_a_large_residual_is_exact() -> Result<()> {
    let phi = Basis::polynomial(10).design(&Vector::from_fn(40, |n, _| n as f64 / 8.0 + 3.0))?;
    let fit = LeastSquares::new().fit(&phi, &Vector::from_fn(40, |n, _| (n * 37 % 17) as f64))?;
    assert_eq!(fit.rank(), 11);
    assert_digits(&fit.weights(), &expected("powers.weights"), 14);
    Ok(())
}

#[test]
fn residuals_are_orthogonal_to_the_columns_at_every_shape() -> Result<()> {
    let mut random = Random::new(3);
    for (n, d) in [(1, 1), (2, 5), (30, 4), (1100, 3), (6000, 35)] {
        let phi = with_bias_column(&random.normal_matrix(n, d).add_scalar(5.0));
        let t = random.normal_vector(n);
        let fit = LeastSquares::new().fit(&phi, &t)?;
        assert_close!(phi.tr_mul(&fit.residuals()), 0.0);
        assert_close!(fit.fitted(), fit.predict(&phi)?);
        assert_eq!(fit.rank(), n.min(d + 1));
    }
    Ok(())
}

#[test]
fn fitted_values_ignore_units_origins_repeats_and_row_order() -> Result<()> {
    let mut random = Random::new(4);
    let (x, t) = (random.normal_matrix(25, 4), random.normal_vector(25));
    let plain = project(&with_bias_column(&x), &t)?;
    let (phi, order) = (with_bias_column(&disguised(&x)), random.permutation(25));
    let fit = LeastSquares::new().fit(&phi.select_rows(&order), &t.select_rows(&order))?;
    assert_eq!(fit.rank(), 5);
    assert_close!(fit.predict(&phi)?, plain);
    assert_close!(hat_matrix(&phi)? * &t, plain);
    Ok(())
}

#[test]
fn dependent_columns_get_the_shortest_slopes_in_the_callers_units() -> Result<()> {
    let mut random = Random::new(5);
    let (a, b) = (random.normal_vector(20), random.normal_vector(20));
    let shifted = stack_columns(&[&a, &a.add_scalar(1e9)])?;
    assert_digits(&weights(&shifted, &(2.0 * &a))?, &[-1e9, 1.0, 1.0], 6);
    let scaled = stack_columns(&[&a, &(&b * 1e-12), &(&a * 3.0)])?;
    assert_digits(
        &weights(&scaled, &(10.0 * &a + &b))?.remove_row(0),
        &[1.0, 1e12, 3.0],
        12,
    );
    let wide = LeastSquares::new().fit(&dmatrix![3.0, 2.0, 6.0], &dvector![49.0])?;
    assert_close!(wide.weights(), [3.0, 2.0, 6.0]);
    Ok(())
}

#[test]
fn extreme_magnitudes_neither_overflow_nor_underflow() -> Result<()> {
    for unit in [1e-200, 1e200] {
        let found = weights(
            &(dmatrix![0.0; 1.0; 2.0] * unit),
            &(dvector![0.0, 2.0, 1.0] * unit),
        )?;
        assert_digits(&found, &[0.5 * unit, 0.5], 14);
    }
    Ok(())
}

#[test]
fn constant_columns_alone_give_the_mean() -> Result<()> {
    assert_close!(
        weights(&dmatrix![0.0, 7.0; 0.0, 7.0], &dvector![1.0, 2.0])?,
        [1.5, 0.0, 0.0]
    );
    assert_close!(hat_matrix(&Matrix::zeros(2, 1))?, 0.0);
    Ok(())
}

#[test]
fn several_outputs_recover_their_own_weights() -> Result<()> {
    let phi = with_bias_column(&Random::new(6).normal_matrix(8, 2));
    let w = dmatrix![1.0, -4e6; 2.0, 5e6; 3.0, 6e6];
    let fit = LeastSquares::new().fit_outputs(&phi, &(&phi * &w))?;
    assert_close!(fit.weights(), w);
    assert_close!(fit.predict(&phi)?, &phi * &w);
    Ok(())
}

#[test]
fn bases_match_their_formulas() -> Result<()> {
    let products = Basis::polynomial(2).design(&dmatrix![2.0, 3.0])?;
    assert_close!(products, [1.0, 2.0, 3.0, 4.0, 6.0, 9.0]);
    let bump = Basis::gaussian(&dmatrix![1.0, 1.0], 5.0).design(&dmatrix![4.0, 5.0])?;
    assert_close!(bump, [1.0, (-0.5f64).exp()]);
    let step = Basis::sigmoidal(&[0.0], 2.0).design(&[2.0 * 3f64.ln()])?;
    assert_close!(step, [1.0, 0.75]);
    Ok(())
}

#[test]
fn bad_problems_are_refused() -> Result<()> {
    let x = dmatrix![1.0; 2.0];
    assert_refused(weights(&x, &dvector![1.0]), &["one target", "2", "1"]);
    assert_refused(
        weights(&x, &dvector![1.0, f64::INFINITY]),
        &["inf", "targets", "row 1"],
    );
    assert_refused(Basis::polynomial(usize::MAX).design(&x), &["limit"]);
    assert_refused(
        Basis::polynomial(9).design(&Matrix::zeros(1, 60)),
        &["limit"],
    );
    assert_refused(
        Basis::polynomial(90_000).design(&Vector::zeros(9000)),
        &["limit"],
    );
    assert_refused(Basis::polynomial(2).design(&[1e200]), &["overflow"]);
    assert_refused(Basis::gaussian(&[0.0], 0.0).design(&x), &["width"]);
    let exact = LeastSquares::new().fit(&with_bias_column(&x), &dvector![3.0, 3.0])?;
    assert_refused(exact.standard_errors(), &["more rows"]);
    assert_refused(exact.r_squared(), &["same"]);
    assert_refused(exact.predict(&x), &["columns"]);
    Ok(())
}
