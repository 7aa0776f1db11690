use foml::prelude::*;

use crate::support::{assert_digits, assert_refused};

#[test]
fn all_ones_matrices_have_one_singular_value() -> Result<()> {
    for (n, m) in [(1, 1), (2, 16), (16, 2), (7, 7), (30, 23), (5, 29)] {
        let ones = Matrix::repeat(n, m, 1.0);
        let Svd {
            u,
            singular_values,
            v,
        } = svd(&ones)?;
        assert_close!(singular_values[0], ((n * m) as f64).sqrt());
        assert_close!(singular_values.sum(), singular_values[0]);
        assert_close!(
            &u * Matrix::from_diagonal(&singular_values) * v.transpose(),
            ones
        );
        assert_close!(u.tr_mul(&u), Matrix::identity(n.min(m), n.min(m)));
        assert_eq!(rank(&ones)?, 1);
    }
    Ok(())
}

#[test]
fn products_of_thin_matrices_have_the_inner_rank_in_any_units() -> Result<()> {
    let mut random = Random::new(1);
    for (n, r, d) in [
        (9, 3, 6),
        (5, 2, 12),
        (40, 11, 12),
        (6, 6, 20),
        (1300, 2, 4),
    ] {
        for _ in 0..5 {
            let a = random.normal_matrix(n, r) * random.normal_matrix(r, d);
            let units = random.uniform_vector(d, -30.0, 30.0).map(f64::exp);
            assert_eq!(rank(&(a * Matrix::from_diagonal(&units)))?, r);
        }
    }
    assert_eq!(rank(&Matrix::zeros(3, 2))?, 0);
    Ok(())
}

#[test]
fn qr_is_orthonormal_and_triangular_in_any_shape_and_rank() -> Result<()> {
    let mut random = Random::new(1);
    // Sizes on both sides of a panel of reflections.
    for (n, m) in [
        (1, 1),
        (1, 4),
        (4, 1),
        (24, 24),
        (60, 25),
        (25, 60),
        (50, 50),
    ] {
        let full = random.normal_matrix(n, m);
        let with_gaps = full.map_with_location(|_, j, a| if j % 3 == 0 { 0.0 } else { a });
        for a in [full, with_gaps, Matrix::repeat(n, m, -1.0)] {
            let Qr { q, r } = thin_qr(&a)?;
            assert_close!(&q * &r, a, 1e-13);
            assert_close!(q.tr_mul(&q), Matrix::identity(n.min(m), n.min(m)), 1e-13);
            assert_eq!(r, r.upper_triangle());
            assert!((0..r.nrows()).all(|i| r[(i, i)] >= 0.0));
        }
    }
    Ok(())
}

#[test]
fn a_tall_matrix_keeps_its_tiny_singular_value() -> Result<()> {
    let q = thin_qr(&Random::new(2).normal_matrix(2000, 2))?.q;
    let a = q * dmatrix![1.0, 1.0; 0.0, 2e-12];
    assert_digits(&condition_number(&a)?, &1e12, 3);
    Ok(())
}

#[test]
fn rounding_does_not_flip_an_eigenvector() -> Result<()> {
    for nudge in [-1e-13, 1e-13] {
        let eigen = symmetric_eigen(&dmatrix![2.0 + nudge, 1.0; 1.0, 2.0])?;
        assert_close!(eigen.vectors * 2f64.sqrt(), dmatrix![1.0, 1.0; 1.0, -1.0]);
    }
    Ok(())
}

#[test]
fn units_do_not_make_a_matrix_singular() -> Result<()> {
    let a = dmatrix![4e40, 2.0; 2.0, 2e-40];
    assert_digits(&inverse(&a)?, &dmatrix![0.5e-40, -0.5; -0.5, 1e40], 14);
    assert_close!(log_determinant(&a)?, 4f64.ln());
    assert_close!(cholesky(&a)?.map(|l| l * 1e20)[(1, 1)], 1.0);
    Ok(())
}

#[test]
fn unusable_matrices_are_named() {
    let singular = dmatrix![0.1, 0.2, 0.3; 0.4, 0.5, 0.6; 0.7, 0.8, 0.9];
    assert_refused(inverse(&singular), &["singular"]);
    assert_refused(cholesky(&singular), &["symmetric"]);
    assert_refused(
        cholesky(&dmatrix![0.1, 0.3; 0.3, 0.9]),
        &["positive definite"],
    );
    assert_refused(
        log_determinant(&dmatrix![0.0, 1.0; 1.0, 0.0]),
        &["negative"],
    );
    assert_refused(solve(&dmatrix![1.0, 2.0], &dvector![1.0]), &["square"]);
    assert_refused(svd(&dmatrix![1.0, f64::NAN]), &["NaN", "row 0, column 1"]);
    assert_refused(column_means(&Matrix::zeros(0, 2)), &["empty"]);
    assert_refused(stack_rows(&[&singular, &[1.0]]), &["columns"]);
}

#[test]
fn covariance_keeps_its_digits_far_from_zero() -> Result<()> {
    let x = dmatrix![0.0; 0.0; 1.0].add_scalar(1e13);
    assert_digits(&covariance(&x)?, &(2.0 / 9.0), 14);
    assert_digits(&centre(&x)?, &[-1.0 / 3.0, -1.0 / 3.0, 2.0 / 3.0], 14);
    Ok(())
}

#[test]
fn a_failed_comparison_says_where() {
    let fault = difference_beyond(
        &dmatrix![1.0, 2.0; 3.0, 4.0],
        &dmatrix![1.0, 2.5; 3.0, 4.0],
        0.1,
    );
    assert!(
        fault
            .unwrap()
            .starts_with("2.0 against 2.5 at row 0, column 1")
    );
    assert!(difference_beyond(&f64::NAN, &f64::NAN, 1.0).is_some());
    assert!(difference_beyond(&[1.0, 1.0], &[1.0; 3], 1.0).is_some());
    assert!(difference_beyond(&Vector::zeros(0), &0.0, 1.0).is_some());
}

#[test]
#[should_panic(expected = "`1.0` is not close to `1.001`")]
fn assert_close_panics_on_a_difference() {
    assert_close!(1.0, 1.001);
}
