use foml::prelude::*;

use crate::support::{assert_refused, clouds, disguised, every_tenth_row, expected};

fn forms() -> [GaussianClasses; 3] {
    [
        GaussianClasses::shared(),
        GaussianClasses::separate(),
        GaussianClasses::diagonal(),
    ]
}

#[test]
fn gaussian_classes_match_scikit_learn_and_scipy() -> Result<()> {
    let iris = datasets::iris();
    let unequal = iris.select_rows(&(20..150).collect::<Vec<_>>())?;
    let cases = [
        (&unequal, "iris.shared"),
        (&iris, "iris.separate"),
        (&iris, "iris.diagonal"),
    ];
    for (form, (data, key)) in forms().into_iter().zip(cases) {
        let model = form.fit(&data.x, &data.labels)?;
        assert_close!(model.posteriors(&every_tenth_row(&iris.x))?, expected(key));
    }
    Ok(())
}

#[test]
fn posteriors_ignore_units_origins_and_redundant_columns() -> Result<()> {
    let (x, labels) = clouds(60, 4, 3, 0.7);
    for (i, form) in forms().into_iter().enumerate() {
        let posteriors = |form: GaussianClasses, x: &Matrix| form.fit(x, &labels)?.posteriors(x);
        // A diagonal covariance cannot see that a column is a repeat, and nor can shrinkage.
        let without_repeat = disguised(&x).remove_column(5);
        let other = if i < 2 {
            disguised(&x)
        } else {
            without_repeat.clone()
        };
        assert_close!(posteriors(form, &other)?, posteriors(form, &x)?);
        let shrunk = form.shrinkage(0.3);
        assert_close!(
            posteriors(shrunk, &without_repeat)?,
            posteriors(shrunk, &x)?
        );
    }
    Ok(())
}

#[test]
fn a_repeated_column_is_ignored_even_if_each_class_would_keep_another_copy() -> Result<()> {
    // Each copy is nearest zero, and so least rounded, in a different class.
    let iris = datasets::iris();
    let [first, second] = [-5.9, -6.6].map(|shift| iris.x.column(0).add_scalar(shift));
    let x = stack_columns(&[&first, &second, &iris.x.columns(1, 3)])?;
    let model = GaussianClasses::separate().fit(&x, &iris.labels)?;
    assert_close!(
        model.posteriors(&every_tenth_row(&x))?,
        expected("iris.separate")
    );
    Ok(())
}

#[test]
fn fitted_classes_agree_with_bayes_rule_on_their_own_densities() -> Result<()> {
    let (x, labels) = clouds(9, 5, 2, 1.0);
    let (pooled, priors) = (within_class_scatter(&x, &labels)? / 9.0, dvector![0.2, 0.8]);
    let shared = GaussianClasses::shared().shrinkage(0.25).fit(&x, &labels)?;
    let diagonal = Matrix::from_diagonal(&pooled.diagonal());
    assert_close!(shared.covariance(1)?, pooled * 0.75 + diagonal * 0.25);
    assert_close!(
        softmax(&shared.linear_discriminant()?.outputs(&x)?)?,
        shared.posteriors(&x)?
    );
    for form in forms() {
        let model = form
            .shrinkage(0.25)
            .fit(&x, &labels)?
            .with_priors(&priors)?;
        let (first, second) = (model.class_density(0)?, model.class_density(1)?);
        let densities = stack_columns(&[&first.density(&x)?, &second.density(&x)?])?;
        assert_close!(model.posteriors(&x)?, bayes_rule(&densities, &priors)?);
        let known = GaussianClassifier::new(&[("1", 0.8, &second), ("0", 0.2, &first)])?;
        assert_close!(known.posteriors(&x)?, model.posteriors(&x)?);
    }
    Ok(())
}

#[test]
fn a_singular_class_is_named_with_its_remedy() -> Result<()> {
    let few = datasets::iris().select_rows(&(47..150).collect::<Vec<_>>())?;
    let refusal = GaussianClasses::separate().fit(&few.x, &few.labels);
    assert_refused(refusal, &["\"setosa\" has 3 row", "shrinkage"]);
    let (x, labels) = (dmatrix![0.0; 0.0; 1.0; 1.0], Labels::new("aabb".chars()));
    for form in forms() {
        assert_refused(form.fit(&x, &labels), &["singular", "shrinkage"]);
        assert_eq!(form.shrinkage(0.1).fit(&x, &labels)?.predict(&x)?, labels);
    }
    Ok(())
}

#[test]
fn constant_features_leave_the_priors() -> Result<()> {
    let (x, labels) = (Matrix::repeat(4, 2, 0.1), Labels::new("abbb".chars()));
    for form in forms() {
        assert_close!(form.fit(&x, &labels)?.posteriors(&x)?.row(0), [0.25, 0.75]);
    }
    assert_close!(
        LogisticRegression::new()
            .fit(&x, &labels)?
            .posteriors(&x)?
            .row(0),
        [0.25, 0.75]
    );
    Ok(())
}

#[test]
fn naive_bayes_matches_scikit_learn() -> Result<()> {
    let digits = datasets::digits();
    let ink = digits.x.map(|pixel| f64::from(pixel > 7.5));
    let (model, first) = (
        NaiveBayes::bernoulli().fit(&ink, &digits.labels)?,
        ink.rows(0, 3).into(),
    );
    assert_close!(model.posteriors(&first)?, expected("digits.bernoulli"));
    assert_close!(
        model.linear_discriminant()?.outputs(&first)?,
        model.log_joint(&first)?
    );
    let sample = model.sample(3, 1000, &mut Random::new(1))?;
    assert_close!(column_means(&sample)?, model.templates()?.row(3), 0.06);

    let iris = datasets::iris();
    let rounded = iris.x.map(f64::round_ties_even);
    let model = NaiveBayes::categorical()
        .smoothing(0.5)
        .fit(&rounded, &iris.labels)?;
    assert_close!(
        model.posteriors(&every_tenth_row(&rounded))?,
        expected("iris.categorical")
    );
    assert_close!(model.probabilities(0)?.column_sum(), 1.0);
    Ok(())
}

#[test]
fn naive_bayes_refuses_what_it_cannot_count() -> Result<()> {
    let labels = Labels::new(["a", "b"]);
    assert_refused(
        NaiveBayes::bernoulli().fit(&dmatrix![0.0; 0.5], &labels),
        &["row 1", "0.5"],
    );
    assert_refused(
        NaiveBayes::categorical().fit(&dmatrix![0.0; 1e18], &labels),
        &["limit"],
    );
    let unsmoothed = NaiveBayes::bernoulli()
        .smoothing(0.0)
        .fit(&Matrix::identity(2, 2), &labels)?;
    assert_close!(unsmoothed.posteriors(&dmatrix![1.0, 0.0])?, [1.0, 0.0]);
    assert_refused(
        unsmoothed.posteriors(&dmatrix![1.0, 1.0]),
        &["probability 0", "smooth"],
    );
    Ok(())
}
