//! Classes are matched by name, or the call is refused.

use foml::prelude::*;

use crate::support::assert_refused;

fn parse_labels(letters: &str) -> Labels {
    Labels::new(letters.chars())
}

#[test]
fn unsorted_classes_never_read_a_matrix_in_the_wrong_order() -> Result<()> {
    let names = ["well", "ill"].map(String::from);
    let truth = Labels::new(&names);
    assert_refused(truth.with_classes(&names), &["sorted", "\"ill\", \"well\""]);
    let (posteriors, loss) = (dmatrix![0.9, 0.1; 0.2, 0.8], dmatrix![0.0, 1.0; 50.0, 0.0]);
    assert_refused(
        log_loss(&Labels::from_indices(&names, &[0, 1])?, &posteriors),
        &["order"],
    );
    let decisions = minimum_risk(&names, &posteriors, &loss)?;
    assert_eq!(decisions.names(), ["ill", "ill"]);
    assert_refused(
        ConfusionMatrix::new(&truth, &decisions)?.average_loss(&loss),
        &["order"],
    );

    let (posteriors, loss) = (dmatrix![0.1, 0.9; 0.8, 0.2], dmatrix![0.0, 50.0; 1.0, 0.0]);
    let decisions = minimum_risk(truth.classes(), &posteriors, &loss)?;
    assert_close!(
        ConfusionMatrix::new(&truth, &decisions)?.average_loss(&loss)?,
        0.5
    );
    Ok(())
}

#[test]
fn cross_validation_reads_a_models_columns_by_name() -> Result<()> {
    struct UnsortedModel([String; 2]);
    impl Classifier for UnsortedModel {
        fn classes(&self) -> &[String] {
            &self.0
        }
        fn predict(&self, x: &Matrix) -> Result<Labels> {
            Labels::from_largest(&self.0, &self.posteriors(x)?)
        }
    }
    impl PosteriorModel for UnsortedModel {
        fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
            Ok(Matrix::from_fn(x.nrows(), 2, |_, k| [0.25, 0.75][k]))
        }
    }
    let labels = parse_labels("aaaaaabb");
    let fit = |_: &Matrix, _: &Labels| Ok(UnsortedModel(["b", "a"].map(String::from)));
    let loss = Folds::stratified(&labels, 2, 1)?.log_loss(&Matrix::zeros(8, 1), &labels, fit)?;
    assert_close!(loss.mean(), -0.75 * 0.75f64.ln() - 0.25 * 0.25f64.ln());
    Ok(())
}

#[test]
fn dirichlet_and_categorical_match_classes_by_name() -> Result<()> {
    let posterior = Dirichlet::new(&dvector![1.0, 1.0])?.update(&parse_labels("aab"))?;
    assert_close!(posterior.update(&parse_labels("bbb"))?.alpha(), [3.0, 5.0]);
    assert_refused(
        posterior.update(&parse_labels("bbbbc")),
        &["no class \"c\""],
    );
    let predictive = posterior.update_counts(&[0, 0])?.predictive();
    assert_close!(predictive.log_likelihood(&parse_labels("b"))?, 0.4f64.ln());

    let fitted = Categorical::fit(&parse_labels("aaab"))?;
    assert_refused(
        fitted.log_likelihood(&parse_labels("bc")),
        &["no class \"c\""],
    );
    assert_eq!(fitted.sample(5, &mut Random::new(1))?.classes(), ["a", "b"]);
    Ok(())
}

#[test]
fn negative_zero_is_zero() {
    assert_eq!(Labels::new([0.0, -0.0, 1.0]).names(), ["0", "0", "1"]);
}

#[test]
fn labels_without_a_common_class_are_refused() {
    let (truth, predictions) = (Labels::new(["no", "yes"]), Labels::new([0, 1]));
    assert_refused(
        accuracy(&truth, &predictions),
        &["\"yes\"", "\"1\"", "in common"],
    );
    assert_refused(ConfusionMatrix::new(&truth, &predictions), &["in common"]);
}
