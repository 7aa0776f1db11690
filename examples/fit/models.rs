//! Fitting the chosen model, and describing it in JSON.

use std::time::Instant;

use foml::prelude::*;
use serde_json::{Value, json};

use super::options::{Model, Options};

/// Runs the fit alone against the clock, then describes the model.
fn timed<M>(
    fit: impl FnOnce() -> Result<M>,
    describe: impl FnOnce(&M) -> Result<Value>,
) -> Result<Value> {
    let start = Instant::now();
    let model = fit()?;
    let seconds = start.elapsed().as_secs_f64();
    let mut result = describe(&model)?;
    result["fit_seconds"] = json!(seconds);
    Ok(result)
}

pub fn regress(options: &Options, phi: &Matrix, t: &Vector, test: &Matrix) -> Result<Value> {
    let describe = |weights: Vector, model: &dyn Regressor| {
        Ok(json!({ "weights": weights.as_slice(), "predictions": model.predict(test)?.as_slice() }))
    };
    // Without an intercept, a feature that happens to be all ones is a feature like any other.
    let lambda = options.lambda.unwrap_or(0.0);
    let (mut ridge, mut lasso) = (Ridge::new(lambda), Lasso::new(lambda));
    if options.no_intercept {
        (ridge, lasso) = (ridge.penalise_intercept(), lasso.penalise_intercept());
    }
    match options.model {
        Model::LeastSquares if !options.no_intercept => timed(
            || LeastSquares::new().fit(phi, t),
            |fit| describe(fit.weights(), fit),
        ),
        Model::Lasso => timed(|| lasso.fit(phi, t), |fit| describe(fit.weights(), fit)),
        Model::Bayesian => {
            let settings = match options.alpha.zip(options.beta) {
                Some((alpha, beta)) => BayesianRegression::new(alpha, beta),
                None => BayesianRegression::maximum_evidence(),
            };
            timed(
                || settings.fit(phi, t),
                |fit| {
                    let mut result = describe(fit.weights(), fit)?;
                    result["predictive_sd"] =
                        json!(fit.predictive_variance(test)?.map(f64::sqrt).as_slice());
                    result["log_evidence"] = json!(fit.log_evidence());
                    (result["alpha"], result["beta"]) = (json!(fit.alpha()), json!(fit.beta()));
                    Ok(result)
                },
            )
        }
        _ => timed(|| ridge.fit(phi, t), |fit| describe(fit.weights(), fit)),
    }
}

pub fn classify(options: &Options, x: &Matrix, labels: &Labels, test: &Matrix) -> Result<Value> {
    let decisions = |model: &dyn Classifier| {
        Ok(json!({ "classes": model.classes(), "predictions": model.predict(test)?.names() }))
    };
    let with_posteriors = |model: &dyn PosteriorModel| {
        let mut result = decisions(model)?;
        result["probabilities"] = rows(&model.posteriors(test)?);
        Ok(result)
    };
    let gaussian = |settings: GaussianClasses| {
        let settings = settings.shrinkage(options.shrinkage.unwrap_or(0.0));
        timed(|| settings.fit(x, labels), |model| with_posteriors(model))
    };
    match options.model {
        Model::Lda => gaussian(GaussianClasses::shared()),
        Model::Qda => gaussian(GaussianClasses::separate()),
        Model::GaussianNb => gaussian(GaussianClasses::diagonal()),
        Model::BernoulliNb => timed(
            || NaiveBayes::bernoulli().fit(x, labels),
            |model| with_posteriors(model),
        ),
        Model::Logistic => {
            let settings = LogisticRegression::new().lambda(options.lambda.unwrap_or(0.0));
            timed(
                || settings.fit(x, labels),
                |model| {
                    let mut result = with_posteriors(model)?;
                    if model.classes().len() == 2 {
                        result["weights"] = json!(model.weights()?.as_slice());
                    }
                    Ok(result)
                },
            )
        }
        Model::Perceptron => timed(
            || Perceptron::new().fit(x, labels),
            |model| {
                let mut result = decisions(model)?;
                result["converged"] = json!(model.stop() == Stop::Converged);
                Ok(result)
            },
        ),
        _ => timed(
            || LeastSquaresClassifier::new().fit(x, labels),
            |model| decisions(model),
        ),
    }
}

pub fn reduce(options: &Options, x: &Matrix, test: &Matrix) -> Result<Value> {
    let describe = |eigenvalues: Vector, model: &dyn Transform| {
        let scores = model.transform(test)?;
        Ok(
            json!({ "eigenvalues": eigenvalues.as_slice()[..scores.ncols()], "scores": rows(&scores) }),
        )
    };
    if options.model == Model::Pca {
        let pca = options
            .components
            .map_or(Pca::new(), |m| Pca::new().components(m));
        timed(|| pca.fit(x), |fit| describe(fit.eigenvalues(), fit))
    } else {
        let whiten = options
            .components
            .map_or(Whiten::pca(), |m| Whiten::pca().components(m));
        timed(|| whiten.fit(x), |fit| describe(fit.eigenvalues(), fit))
    }
}

fn rows(matrix: &Matrix) -> Value {
    matrix
        .row_iter()
        .map(|row| Value::from_iter(row.iter().copied()))
        .collect()
}
