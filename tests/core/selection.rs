use foml::prelude::*;

use crate::support::{assert_refused, clouds, expected, wine_regression};

#[test]
fn measures_match_scikit_learn() -> Result<()> {
    let Dataset { x, labels, .. } = datasets::breast_cancer();
    let score = x
        .column(4)
        .map(|smoothness| (smoothness * 500.0).floor() / 101.0);
    assert_close!(
        Roc::new(&labels, "malignant", &score)?.auc(),
        expected("cancer.auc")
    );
    let posteriors = stack_columns(&[&score.map(|p| 1.0 - p), &score])?;
    assert_close!(log_loss(&labels, &posteriors)?, expected("cancer.log_loss"));
    let bins = Calibration::new(&labels, "malignant", &score, 5)?;
    assert_close!(
        stack_columns(&[&bins.predicted, &bins.observed])?,
        expected("cancer.calibration")
    );
    assert_refused(
        Roc::new(&labels, "Malignant", &score),
        &["\"benign\", \"malignant\""],
    );
    assert_refused(
        log_loss(&labels, &(posteriors * 0.5)),
        &["row 0", "sum to 1"],
    );
    Ok(())
}

#[test]
fn labels_are_compared_by_name_when_their_classes_differ() -> Result<()> {
    let (truth, predictions) = (Labels::new("bcc".chars()), Labels::new("bac".chars()));
    assert_eq!(error_count(&truth, &predictions)?, 1);
    assert_close!(accuracy(&truth, &predictions)?, 2.0 / 3.0);
    let table = ConfusionMatrix::new(&truth, &predictions)?;
    assert_eq!(
        table.counts(),
        dmatrix![0.0, 0.0, 0.0; 0.0, 1.0, 0.0; 1.0, 0.0, 1.0]
    );
    assert_close!(
        table.average_loss(&dmatrix![0.0, 1.0, 1.0; 1.0, 0.0, 1.0; 9.0, 1.0, 0.0])?,
        3.0
    );
    assert_refused(table.recall("a"), &["undefined"]);
    Ok(())
}

#[test]
fn splits_and_folds_share_out_every_row_and_class() -> Result<()> {
    let labels = Labels::repeated(&[("a", 31), ("b", 7), ("c", 1)]);
    let split = Split::stratified(&labels, 0.25, 1)?;
    assert_eq!(labels.select_rows(&split.test)?.counts(), [8, 2, 0]);
    assert_eq!(Split::random(39, 0.25, 1)?.train.len(), 29);
    assert_ne!(Split::random(39, 0.25, 1)?, Split::random(39, 0.25, 2)?);
    let mut held_out = Vec::new();
    for Split { train, test } in Folds::stratified(&labels, 4, 1)?.splits() {
        let counts = labels.select_rows(&test)?.counts();
        assert!((7..=8).contains(&counts[0]) && (1..=2).contains(&counts[1]));
        assert!(train.len() + test.len() == 39 && train.iter().all(|row| !test.contains(row)));
        held_out.extend(test);
    }
    held_out.sort_unstable();
    assert_eq!(held_out, (0..39).collect::<Vec<_>>());
    assert_refused(Split::random(3, 0.01, 1), &["empty"]);
    assert_refused(Folds::random(3, 4, 1), &["from 2"]);
    Ok(())
}

#[test]
fn leaving_one_out_matches_the_leverage_formula() -> Result<()> {
    let (phi, t) = wine_regression();
    let (phi, t): (Matrix, Vector) = (phi.view((0, 0), (25, 4)).into(), t.rows(0, 25).into());
    let residuals = LeastSquares::new().fit(&phi, &t)?.residuals();
    let errors = residuals.zip_map(&leverage(&phi)?, |r, h| r.abs() / (1.0 - h));
    let scores =
        Folds::random(25, 25, 1)?.rmse(&phi, &t, |phi, t| LeastSquares::new().fit(phi, t))?;
    assert_close!(scores.mean(), errors.mean());
    assert_close!(scores.standard_error(), (errors.variance() / 24.0).sqrt());
    Ok(())
}

#[test]
fn preprocessing_is_refitted_on_each_folds_training_rows() -> Result<()> {
    let (x, labels) = clouds(40, 3, 2, 1.0);
    let steps = Pipeline::new().whiten(Whiten::zca()).pca(2);
    let mut fits = 0;
    let loss = Folds::stratified(&labels, 4, 1)?.log_loss(&x, &labels, |x, labels| {
        steps.fit(x, |z| {
            fits += 1;
            assert_eq!(z.nrows(), 30);
            assert_close!(covariance(z)?, Matrix::identity(2, 2));
            LogisticRegression::new().lambda(1e12).fit(z, labels)
        })
    })?;
    assert_eq!(fits, 4);
    assert_close!(loss.each(), 2f64.ln());
    Ok(())
}

#[test]
fn stratified_split_tests_rare_classes() -> Result<()> {
    let count_test_rows = |labels: &Labels, fraction, seed| {
        Ok::<_, Error>(
            labels
                .select_rows(&Split::stratified(labels, fraction, seed)?.test)?
                .counts(),
        )
    };
    let mut totals = [0; 10];
    for seed in 0..50 {
        assert_eq!(
            count_test_rows(&Labels::repeated(&[("a", 23), ("b", 4)]), 0.2, seed)?,
            [4, 1]
        );
        assert_eq!(
            count_test_rows(&Labels::repeated(&[("a", 100), ("b", 2)]), 0.2, seed)?,
            [20, 1]
        );
        // Four test rows cannot cover ten classes, so the seed chooses.
        let counts = count_test_rows(&Labels::new((0..20).map(|row| row % 10)), 0.2, seed)?;
        assert_eq!(counts.iter().sum::<usize>(), 4);
        totals
            .iter_mut()
            .zip(counts)
            .for_each(|(total, count)| *total += count);
    }
    assert!(totals.iter().all(|&total| total > 10), "{totals:?}");
    Ok(())
}

#[test]
fn log_loss_of_a_confident_mistake_is_finite() -> Result<()> {
    let (x, labels) = (
        dmatrix![-1.0; 1.0; 99.0; 101.0],
        Labels::new("aabb".chars()),
    );
    let lda = GaussianClasses::shared().fit(&x, &labels)?;
    let piped = Pipeline::new()
        .standardise()
        .fit(&x, |z| GaussianClasses::separate().fit(z, &labels))?;
    // The log odds of "b" are 100x − 5000.
    assert_close!(lda.log_posteriors(&dmatrix![100.0])?, [-5000.0, 0.0]);
    assert_close!(piped.log_posteriors(&dmatrix![100.0])?, [-5000.0, 0.0]);
    let folds = Folds::stratified(&labels, 2, 1)?;
    let scores = folds.log_loss(
        &Matrix::repeat(4, 1, 100.0),
        &labels,
        |_, _| Ok(lda.clone()),
    )?;
    assert_close!(scores.mean(), 2500.0);

    // The weights are −ln 2 and ln 4.
    let (x, labels) = (
        dmatrix![0.0; 0.0; 0.0; 1.0; 1.0; 1.0],
        Labels::new("aababb".chars()),
    );
    let logistic = LogisticRegression::new().fit(&x, &labels)?;
    assert_close!(
        logistic.log_posteriors(&dmatrix![1000.5])?,
        [-1000.0 * 4f64.ln(), 0.0]
    );
    let network = Network::new(2, 1).fit(&x, &labels, &GradientDescent::new(0.1).epochs(5))?;
    let naive_bayes = NaiveBayes::bernoulli().fit(&x, &labels)?;
    for model in [&network as &dyn PosteriorModel, &naive_bayes] {
        assert_close!(
            model.log_posteriors(&x)?.map(f64::exp),
            model.posteriors(&x)?
        );
    }
    Ok(())
}

#[test]
fn every_calibration_edge_belongs_to_the_bin_below() -> Result<()> {
    for bins in 1..=100 {
        let edges = (1..=bins).map(|k| k as f64 / bins as f64);
        let lower = (0..bins).map(|k| (k as f64 / bins as f64).next_up());
        let probabilities = Vec::from_iter(edges.chain(lower));
        let truth = Labels::repeated(&[("a", 2 * bins)]);
        assert_eq!(
            Calibration::new(&truth, "a", &probabilities, bins)?.counts,
            vec![2; bins]
        );
    }
    Ok(())
}
