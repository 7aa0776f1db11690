//! What gradient descent and the perceptron report when they stop.

use foml::prelude::*;

use crate::support::assert_refused;

#[test]
fn descent_does_not_converge_on_the_floor_of_a_valley() -> Result<()> {
    let t = dvector![101.0, 103.0, 105.0, 107.0];
    for origin in [2020.0, 1.7e9] {
        let phi = with_bias_column(&linspace(origin, origin + 3.0, 4));
        let steps = GradientDescent::new(0.04 / (origin * origin));
        assert_eq!(steps.least_squares(&phi, &t)?.stop(), Stop::OutOfEpochs);
    }
    // A large intercept, or a small unit, hides the slope's share of the first gradient.
    for (unit, offset) in [(0.01, 1e9), (1e-9, 0.0)] {
        let phi = with_bias_column(&(dvector![-3.0, -1.0, 1.0, 3.0] * unit));
        let descent = GradientDescent::new(0.2).least_squares(&phi, &t.add_scalar(offset))?;
        assert_eq!(descent.stop(), Stop::OutOfEpochs);
    }
    let valley = GradientDescent::new(1e-10).minimise(
        &dvector![1.0, 1.0],
        |w| 0.5 * (1e10 * w[0] * w[0] + w[1] * w[1]),
        |w| dvector![1e10 * w[0], w[1]],
    )?;
    assert_eq!(valley.stop(), Stop::OutOfEpochs);
    Ok(())
}

#[test]
fn descent_converges_with_zero_weights_and_dependent_columns() -> Result<()> {
    let x = dvector![-1.0, 0.0, 1.0];
    let phi = with_bias_column(&stack_columns(&[&x, &x, &x.map(|x| x * x), &(&x * 0.0)])?);
    let descent = GradientDescent::new(0.2).least_squares(&phi, &dvector![1.0, 3.0, 5.0])?;
    assert_eq!(descent.stop(), Stop::Converged);
    assert_close!(descent.weights(), [3.0, 1.0, 1.0, 0.0, 0.0], 1e-6);

    let x = dmatrix![0.0; 0.0; 0.0; 0.0; 1.0; 1.0; 1.0; 1.0; 1.0];
    let labels = Labels::new("aabcabbcc".chars());
    let softmax =
        LogisticRegression::new().fit_by_descent(&x, &labels, &GradientDescent::new(0.3))?;
    assert_eq!(softmax.descent().stop(), Stop::Converged);
    assert_close!(softmax.posteriors(&dmatrix![1.0])?, [0.2, 0.4, 0.4], 1e-6);
    Ok(())
}

#[test]
fn diverged_classifier_is_an_error() {
    let Dataset { x, labels, .. } = datasets::iris();
    // Without a penalty the weights oscillate, and never overflow.
    for (lambda, epochs) in [(1.0, 1000), (1.0, 3), (0.0, 3)] {
        let steps = GradientDescent::new(10.0).epochs(epochs);
        let logistic = LogisticRegression::new().lambda(lambda);
        assert_refused(
            logistic.fit_by_descent(&x, &labels, &steps),
            &["diverged", "below 10"],
        );
        assert_refused(
            Network::new(3, 1).lambda(lambda).fit(&x, &labels, &steps),
            &["diverged"],
        );
    }
}

#[test]
fn minimise_refuses_batches() {
    let steps = GradientDescent::new(0.1).stochastic(1);
    assert_refused(
        steps.minimise(&dvector![1.0], |w| w.dot(w), |w| 2.0 * w),
        &["stochastic"],
    );
}

#[test]
fn converged_perceptron_classifies_every_training_row() -> Result<()> {
    let mut random = Random::new(1);
    let mut converged_count = 0;
    for labels in ["aba", "abc"].map(|names| Labels::new(names.chars())) {
        for _ in 0..1500 {
            // Tenths give margins that are 0 but for rounding.
            let x = Matrix::from_fn(3, 2, |_, _| random.uniform(-10.0, 10.0).round() / 10.0);
            let model = Perceptron::new().epochs(50).fit(&x, &labels)?;
            if model.stop() == Stop::Converged {
                converged_count += 1;
                assert_eq!(model.predict(&x)?, labels, "{x}");
            }
        }
    }
    assert!(converged_count > 1000);
    let (x, labels) = (
        dmatrix![-0.7, -0.1; -1.0, -1.0; -0.4, -1.0],
        Labels::new("aba".chars()),
    );
    assert_eq!(Perceptron::new().fit(&x, &labels)?.predict(&x)?, labels);
    Ok(())
}

#[test]
fn finite_differences_divide_by_the_representable_step() -> Result<()> {
    let central = FiniteDifferences::new().step(1e-6);
    assert_close!(central.derivative(|x| x, 1.7e9)?, 1.0);
    assert_close!(central.forward().derivative(|x| x, 1.7e9)?, 1.0);
    assert_refused(central.derivative(|x| x, 1.7e12), &["larger step"]);
    Ok(())
}
