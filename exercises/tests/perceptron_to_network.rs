//! The solutions for lessons 18 to 20 agree with the crate's perceptron, logistic regression and
//! network.

use foml::prelude::*;

use crate::against_the_crate::for_many_inputs;
use crate::author;

fn labels_of(t: &Vector) -> Labels {
    Labels::new(t.iter().map(|&t| t > 0.0))
}

/// Points with whole coordinates, so that zero margins are exact, and targets of both signs.
fn whole_points(random: &mut author::Random, size: usize) -> (Matrix, Vector) {
    let (x, classes) = random.classes(&[2 + size, 3 * size], 2);
    let t = Vector::from_fn(x.nrows(), |n, _| 2.0 * classes[n] as f64 - 1.0);
    (x.map(f64::round), t)
}

/// The crate's network with exactly these weights.
fn network(w1: &Matrix, w2: &Matrix) -> Result<NetworkModel> {
    let weights = Vector::from_vec([w1.as_slice(), w2.as_slice()].concat());
    let no_steps = GradientDescent::new(0.1).epochs(0).start(&weights);
    let x = Matrix::identity(w2.ncols(), w1.nrows() - 1);
    Network::new(w1.ncols(), 0).fit(&x, &Labels::new(0..w2.ncols()), &no_steps)
}

#[test]
fn training_makes_the_same_updates_as_the_crates_perceptron() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, t) = whole_points(random, size);
        let fit = Perceptron::new().epochs(size).fit(&x, &labels_of(&t))?;
        let (w, updates) = crate::train::train(&with_bias_column(&x), &t, size);
        assert_close!(w, fit.w_tilde());
        assert_eq!(updates, fit.updates());
        Ok(())
    })
}

#[test]
fn the_kernel_perceptron_equals_the_crates_on_every_product_of_two_inputs() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, t) = whole_points(random, size);
        // The nine products x̃ᵢx̃ⱼ have the inner product (x̃ᵀx̃′)². The crate adds the first, 1.
        let x_tilde = with_bias_column(&x);
        let products = Matrix::from_fn(x.nrows(), 9, |n, j| {
            x_tilde[(n, j / 3)] * x_tilde[(n, j % 3)]
        });
        let fit = Perceptron::new()
            .epochs(4)
            .fit(&products.remove_column(0), &labels_of(&t))?;
        let mut counts = vec![0; x.nrows()];
        fit.updated_rows().into_iter().for_each(|n| counts[n] += 1);
        assert_eq!(crate::kernel::mistake_counts(&x, &t, 2, 4), counts);
        Ok(())
    })
}

#[test]
fn the_cross_entropy_and_the_newton_step_are_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (phi, t, zero, lambda) = crate::newton_step::grading::input_first(random, size);
        let (x, labels) = (phi.clone().remove_column(0), labels_of(&t));
        let model = LogisticRegression::new().lambda(lambda).fit(&x, &labels)?;
        let path = model.descent().path();
        let first = crate::newton_step::newton_step(&phi, &t, &zero, lambda);
        let second = crate::newton_step::newton_step(&phi, &t, &first, lambda);
        assert_close!(second, path.row(2).transpose());

        let w = model.weights()?;
        let (error, gradient) = crate::cross_entropy::cross_entropy(&phi, &t, &w);
        assert_close!(
            error / t.len() as f64,
            log_loss(&labels, &model.posteriors(&x)?)?
        );
        assert_close!(gradient.rows(1, size), -lambda * w.rows(1, size), 1e-6);
        Ok(())
    })
}

#[test]
fn the_forward_pass_and_its_sensitivity_are_the_crates_networks() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, w1, w2) = crate::forward::grading::input_many(random, size);
        let model = network(&w1, &w2)?;
        assert_close!(crate::forward::forward(&x, &w1, &w2), model.posteriors(&x)?);

        let posteriors = |point: &Vector| {
            let row = Matrix::from_row_slice(1, point.len(), point.as_slice());
            model.posteriors(&row).unwrap().row(0).transpose()
        };
        let point = x.row(0).transpose();
        assert_close!(
            crate::sensitivity::sensitivity(&point, &w1, &w2),
            FiniteDifferences::new().jacobian(posteriors, &point)?,
            1e-7
        );
        Ok(())
    })
}
