//! The solutions for lessons 7, 9, 10 and 22 agree with the core crate.

use foml::prelude::*;

use crate::against_the_crate::for_many_inputs;

#[test]
fn the_gaussian_design_and_noise_levels_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, centres, _) = crate::gaussian_design::grading::input_space(random, size);
        let phi = crate::gaussian_design::gaussian_design(&x, &centres, &Vector::repeat(size, 1.5));
        assert_close!(phi, Basis::gaussian(&centres, 1.5).design(&x)?);

        let (phi, t) = crate::noise_levels::grading::input_several(random, size);
        let (w, variances) = crate::noise_levels::noise_levels(&phi, &t);
        assert_close!(w, LeastSquares::new().fit_outputs(&phi, &t)?.weights());
        let first = LeastSquares::new().fit(&phi, &t.column(0).into_owned())?;
        let left_over = (phi.nrows() - phi.ncols()) as f64;
        assert_close!(variances[0] * left_over, first.residual_sum_of_squares());
        Ok(())
    })
}

#[test]
fn the_descents_agree_with_the_crates_steps() -> Result<()> {
    for_many_inputs(|random, size| {
        let (phi, t, start, eta, steps) = crate::jump_ahead::grading::input_few(random, size);
        let descent = GradientDescent::new(eta).start(&start);
        let batch = descent
            .clone()
            .epochs(steps as usize)
            .least_squares(&phi, &t)?;
        assert_close!(
            crate::jump_ahead::jump_ahead(&phi, &t, &start, eta, steps),
            batch.weights()
        );

        let order = Random::new(1).permutation(t.len());
        let (shuffled_phi, shuffled_t) = (phi.select_rows(&order), t.select_rows(&order));
        assert_close!(
            crate::one_epoch::one_epoch(&shuffled_phi, &shuffled_t, &start, eta, 2),
            descent
                .mini_batch(2, 1)
                .epochs(1)
                .least_squares(&phi, &t)?
                .weights()
        );
        Ok(())
    })
}

#[test]
fn ridge_and_the_elastic_net_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, t, lambda) = crate::ridge::grading::input_wide(random, size);
        let (bias, w) = crate::ridge::ridge(&x, &t, lambda);
        assert_close!(
            w.insert_row(0, bias),
            Ridge::new(lambda).fit(&with_bias_column(&x), &t)?.weights()
        );

        // Extra rows √λ₂ I with targets of zero turn the lasso into the elastic net.
        let (phi, t, lambda_1, lambda_2) =
            crate::elastic_net::grading::input_repeated(random, size);
        let m = phi.ncols();
        let taller = stack_rows(&[&phi, &(lambda_2.sqrt() * Matrix::identity(m, m))])?;
        let padded = t.clone().insert_rows(t.len(), m, 0.0);
        assert_close!(
            crate::elastic_net::elastic_net(&phi, &t, lambda_1, lambda_2),
            Lasso::new(lambda_1).fit(&taller, &padded)?.weights()
        );
        Ok(())
    })
}

#[test]
fn the_repaired_cross_validation_is_a_pipeline_refitted_in_each_fold() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, t, fold, keep, lambda) = crate::leak::grading::input_all(random, size);
        let (test, train): (Vec<usize>, Vec<usize>) = (0..t.len()).partition(|&n| fold[n] == 0);
        let model = Pipeline::new()
            .standardise()
            .bias_column()
            .fit(&x.select_rows(&train), |phi| {
                Ridge::new(lambda).fit(phi, &t.select_rows(&train))
            })?;
        assert_close!(
            crate::leak::held_out(&x, &t, &fold, keep, lambda).select_rows(&test),
            model.predict(&x.select_rows(&test))?
        );
        Ok(())
    })
}

#[test]
fn the_whitenings_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (train, new, _) = crate::zca::grading::input_full(random, size);
        let whitener = Whiten::zca().fit(&train)?;
        assert_close!(
            crate::zca::zca(&train, &new, 0.0),
            whitener.transform(&new)?
        );
        let white = crate::recolour::recolour(&train, &Matrix::identity(size + 1, size + 1));
        assert_close!(centre(&white)?, whitener.transform(&train)?);

        let (flat, point) = crate::novelty::grading::input_flat(random, size);
        let (within, off) = crate::novelty::novelty(&flat, &point);
        let row = Matrix::from_rows(&[point.transpose()]);
        assert_close!(
            within,
            Whiten::pca()
                .components(size)
                .fit(&flat)?
                .transform(&row)?
                .norm()
        );
        assert_close!(
            off,
            (Pca::new().components(size).fit(&flat)?.reconstruct(&row)? - row).norm()
        );
        Ok(())
    })
}
