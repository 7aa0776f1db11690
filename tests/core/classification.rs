use foml::prelude::*;

use crate::support::{assert_refused, clouds, disguised, expected};

#[test]
fn classes_sort_as_numbers_only_if_all_are() {
    assert_eq!(Labels::new(["10", "9", "-1"]).classes(), ["-1", "9", "10"]);
    assert_eq!(Labels::new(["10", "9", "x"]).classes(), ["10", "9", "x"]);
}

#[test]
fn the_least_squares_classifier_solves_the_normal_equations() -> Result<()> {
    let Dataset { x, labels, .. } = datasets::iris();
    let model = LeastSquaresClassifier::new().fit(&x, &labels)?;
    let x_tilde = with_bias_column(&x);
    let by_hand = solve(
        &x_tilde.tr_mul(&x_tilde),
        &x_tilde.tr_mul(&labels.one_of_k()),
    )?;
    assert_close!(model.w_tilde(), by_hand);
    assert_close!(model.outputs(&x)?.column_sum(), 1.0);
    let other = LeastSquaresClassifier::new().fit(&disguised(&x), &labels)?;
    assert_close!(other.outputs(&disguised(&x))?, x_tilde * by_hand);
    Ok(())
}

#[test]
fn fisher_matches_scikit_learn() -> Result<()> {
    let iris = datasets::iris().select_rows(&(20..150).collect::<Vec<_>>())?;
    let fisher = Fisher::new().fit(&iris.x, &iris.labels)?;
    assert_close!(fisher.directions().abs(), expected("iris.fisher"));
    let s_w = within_class_scatter(&iris.x, &iris.labels)?;
    let s_b = between_class_scatter(&iris.x, &iris.labels)?;
    assert_close!(&s_w + &s_b, covariance(&iris.x)? * 130.0);
    let w = fisher.direction();
    assert_close!(s_b * &w, s_w * &w * fisher.criteria()[0]);
    Ok(())
}

#[test]
fn fisher_for_two_classes_points_from_the_first_mean_to_the_second() -> Result<()> {
    let (x, labels) = clouds(40, 3, 2, 1.0);
    let means = class_means(&x, &labels)?;
    let difference = (means.row(1) - means.row(0)).transpose();
    let by_hand = solve(&within_class_scatter(&x, &labels)?, &difference)?;
    let fisher = Fisher::new().fit(&x, &labels)?;
    assert_close!(fisher.direction(), by_hand.normalize());
    assert_eq!(fisher.predict(&means)?.names(), ["0", "1"]);
    let (wide, labels) = clouds(6, 9, 2, 1.0);
    assert_refused(Fisher::new().fit(&wide, &labels), &["singular", "Pca"]);
    Ok(())
}

#[test]
fn the_perceptron_follows_its_rule_step_by_step() -> Result<()> {
    let fit = Perceptron::new().fit(&dmatrix![2.0; -1.0; 1.0], &Labels::new("baa".chars()))?;
    assert_close!(
        fit.path().rows(0, 4),
        dmatrix![0.0, 0.0; 1.0, 2.0; 0.0, 1.0; -1.0, 0.0]
    );
    assert_eq!(fit.updated_rows()[..3], [0, 2, 2]);
    assert_eq!(
        (fit.stop(), fit.path().nrows()),
        (Stop::Converged, fit.updates() + 1)
    );
    Ok(())
}

#[test]
fn the_perceptron_separates_several_classes() -> Result<()> {
    let (x, labels) = clouds(40, 5, 4, 5.0);
    assert_eq!(
        Perceptron::new().shuffle(1).fit(&x, &labels)?.predict(&x)?,
        labels
    );
    Ok(())
}

#[test]
fn pairs_that_beat_each_other_in_a_circle_are_ambiguous() -> Result<()> {
    // At x = 1: a beats b, c beats a, and b beats c. At x = −1, b beats a too.
    let mut weights = [[0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]].into_iter();
    let labels = Labels::new("abcc".chars());
    let pairs = Committee::one_versus_one(&Matrix::zeros(4, 1), &labels, |_, labels| {
        let [w0, w1] = weights.next().unwrap();
        assert_eq!(labels.counts()[0], 1);
        LinearDiscriminant::new(&dmatrix![w0, 0.0; w1, 0.0], &["true", "false"])
    })?;
    assert_eq!(pairs.decide(&dmatrix![1.0; -1.0])?, [None, Some(1)]);
    assert_eq!(pairs.predict(&dmatrix![1.0; -1.0])?.names(), ["c", "b"]);
    Ok(())
}

#[test]
fn back_propagation_matches_finite_differences() -> Result<()> {
    for k in [2, 3] {
        let (x, labels) = clouds(12, 2, k, 1.0);
        let steps = GradientDescent::new(0.05).epochs(3);
        let model = Network::new(3, 1).lambda(0.5).fit(&x, &labels, &steps)?;
        let (w, error) = (model.weights(), |w: &Vector| {
            model.error_at(w, &x, &labels).unwrap()
        });
        let numerical = FiniteDifferences::new().gradient(error, &w)?;
        assert_close!(model.gradient_at(&w, &x, &labels)?, numerical, 1e-7);
        let layers = [model.first_layer(), model.second_layer()];
        let penalty: f64 = layers
            .map(|w| 0.25 * w.remove_row(0).norm_squared())
            .iter()
            .sum();
        assert_close!(
            error(&w),
            12.0 * log_loss(&labels, &model.posteriors(&x)?)? + penalty
        );
    }
    Ok(())
}
