use foml::prelude::*;

use crate::support::{assert_digits, assert_refused, disguised, expected};

#[test]
fn the_digits_match_scikit_learn() -> Result<()> {
    let x = datasets::digits().x;
    let pca = Pca::new().fit(&x)?;
    assert_eq!((pca.rank(), pca.eigenvalues().len()), (61, 64));
    assert_digits(
        &pca.eigenvalues().rows(0, 10),
        &expected("digits.eigenvalues"),
        12,
    );
    assert_close!(
        pca.keep(10)?.scores(&x.rows(0, 2).into())?,
        expected("digits.scores")
    );
    assert_close!(
        pca.components().tr_mul(&pca.components()),
        Matrix::identity(64, 64)
    );
    Ok(())
}

#[test]
fn the_error_is_the_sum_of_the_discarded_eigenvalues_at_every_shape() -> Result<()> {
    let mut random = Random::new(7);
    for (n, d) in [(1, 3), (20, 4), (5, 30), (6, 6)] {
        let x = random.normal_matrix(n, d).add_scalar(3.0);
        let eigenvalues = symmetric_eigen(&covariance(&x)?)?.values;
        for m in 0..=n.min(d) {
            let pca = Pca::new().components(m).fit(&x)?;
            let error = (&x - pca.reconstruct(&x)?).norm_squared() / n as f64;
            assert_close!(error, eigenvalues.rows(m, d - m).sum());
            assert_close!(error, pca.residual_error());
        }
        assert_refused(Pca::new().components(n.min(d) + 1).fit(&x), &["min(N, D)"]);
    }
    Ok(())
}

#[test]
fn small_eigenvalues_survive_columns_in_far_larger_units() -> Result<()> {
    let units = dvector![-40.0, 40.0, 0.0, -20.0].map(f64::exp2);
    let pca = Pca::new().fit(&(datasets::iris().x * Matrix::from_diagonal(&units)))?;
    assert_digits(&pca.eigenvalues(), &expected("iris.graded_eigenvalues"), 12);
    Ok(())
}

#[test]
fn whitening_matches_its_formula() -> Result<()> {
    let x = datasets::iris().x;
    let Eigen { values, vectors } = symmetric_eigen(&covariance(&x)?)?;
    let pca = &vectors * Matrix::from_diagonal(&values.map(|lambda| lambda.powf(-0.5)));
    assert_close!(Whiten::pca().fit(&x)?.matrix(), pca);
    assert_close!(
        Whiten::pca().components(2).fit(&x)?.matrix(),
        pca.columns(0, 2)
    );
    assert_close!(Whiten::zca().fit(&x)?.matrix(), pca * vectors.transpose());
    Ok(())
}

#[test]
fn whitening_keeps_every_real_direction_and_invents_none() -> Result<()> {
    let x = disguised(&datasets::iris().x);
    let whitener = Whiten::pca().fit(&x)?;
    let z = whitener.transform(&x)?;
    assert_close!(covariance(&z)?, Matrix::identity(4, 4));
    assert_digits(&whitener.inverse_transform(&z)?, &x, 13);
    let zca = Whiten::zca().fit(&x)?.transform(&x)?;
    assert_close!(
        symmetric_eigen(&covariance(&zca)?)?.values,
        [1.0, 1.0, 1.0, 1.0, 0.0, 0.0]
    );
    assert_refused(Whiten::pca().fit(&Matrix::repeat(3, 2, 0.1)), &["varies"]);
    Ok(())
}

#[test]
fn standardising_can_be_undone() -> Result<()> {
    let x = disguised(&datasets::iris().x);
    let standardiser = Standardise::new().fit(&x)?;
    let z = standardiser.transform(&x)?;
    assert_close!(covariance(&z)?.diagonal(), [0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    assert_digits(&standardiser.inverse_transform(&z)?, &x, 14);
    Ok(())
}
