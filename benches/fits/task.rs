//! What is timed, as a user of the crate would call it.

use clap::ValueEnum;
use foml::prelude::*;

use crate::Outcome;
use crate::problem::Problem;
use crate::timing::{SHOWN, least_time};

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
pub enum Task {
    LeastSquares,
    Ridge,
    Lasso,
    Bayesian,
    LsClassifier,
    Lda,
    Qda,
    GaussianNb,
    BernoulliNb,
    Logistic,
    Softmax,
    Pca,
    PredictRidge,
    PredictLda,
    PredictQda,
    PredictGaussianNb,
    PredictSoftmax,
    PcaScores,
    CvRidge,
    CvLda,
    LassoPath,
    /// Reading a file of numbers into a matrix; only when named
    Csv,
}

pub struct Timing {
    pub seconds: f64,
    /// What a peer must reproduce, column by column.
    pub answer: Vec<f64>,
}

impl Task {
    pub fn group(others: bool) -> Vec<Self> {
        let all = Self::value_variants().iter().copied();
        all.filter(|&task| task != Self::Csv && (task > Self::Pca) == others)
            .collect()
    }

    pub fn time(self, problem: &Problem) -> Outcome<Timing> {
        let Problem { x, phi, t, .. } = problem;
        let (bits, classes) = (&problem.bits, &problem.classes);
        let logistic = LogisticRegression::new().lambda(1.0);
        let (ridge, lda) = (Ridge::new(1.0), GaussianClasses::shared());
        let (qda, naive) = (GaussianClasses::separate(), GaussianClasses::diagonal());
        let timing = match self {
            Self::LeastSquares => regressor(phi, || LeastSquares::new().fit(phi, t)),
            Self::Ridge => regressor(phi, || ridge.fit(phi, t)),
            Self::Lasso => regressor(phi, || {
                Lasso::new(problem.largest_lambda / 100.0).fit(phi, t)
            }),
            Self::Bayesian => regressor(phi, || BayesianRegression::maximum_evidence().fit(phi, t)),
            Self::LsClassifier => timed(
                || LeastSquaresClassifier::new().fit(x, classes),
                |model| model.outputs(&top(x)),
            ),
            Self::Lda => classifier(x, || lda.fit(x, classes)),
            Self::Qda => classifier(x, || qda.fit(x, classes)),
            Self::GaussianNb => classifier(x, || naive.fit(x, classes)),
            Self::BernoulliNb => classifier(bits, || NaiveBayes::bernoulli().fit(bits, classes)),
            Self::Logistic => classifier(x, || logistic.fit(x, &problem.two_classes)),
            Self::Softmax => classifier(x, || logistic.fit(x, classes)),
            Self::Pca => timed(|| Pca::new().fit(x), |pca| Ok(column(&pca.eigenvalues()))),
            Self::PredictRidge => {
                let model = ridge.fit(phi, t)?;
                timed(|| model.predict(phi), |y| Ok(column(&y)))
            }
            Self::PredictLda => posteriors(x, &lda.fit(x, classes)?),
            Self::PredictQda => posteriors(x, &qda.fit(x, classes)?),
            Self::PredictGaussianNb => posteriors(x, &naive.fit(x, classes)?),
            Self::PredictSoftmax => posteriors(x, &logistic.fit(x, classes)?),
            Self::PcaScores => {
                let pca = Pca::new().components(x.ncols().min(10)).fit(x)?;
                // A component's sign is arbitrary.
                timed(|| pca.scores(x), |scores| Ok(top(&scores).abs()))
            }
            Self::CvRidge => {
                let folds = saved_folds(problem)?;
                let run = || folds.rmse(phi, t, |phi, t| ridge.fit(phi, t));
                timed(run, |scores| Ok(column(&scores.each())))
            }
            Self::CvLda => {
                let folds = saved_folds(problem)?;
                let run = || folds.error_rate(x, classes, |x, labels| lda.fit(x, labels));
                timed(run, |scores| Ok(column(&scores.each())))
            }
            Self::LassoPath => {
                let shrink = |i: usize| 10f64.powf(-3.0 * i as f64 / 99.0);
                let lambdas = Vector::from_fn(100, |i, _| problem.largest_lambda * shrink(i));
                timed(
                    || Lasso::path(phi, t, &lambdas),
                    |w| Ok(top(phi) * w.transpose()),
                )
            }
            Self::Csv => {
                let path = problem.save_csv()?;
                let read = || Table::read(&path).and_then(|table| table.matrix(&table.names()));
                timed(read, Ok)
            }
        };
        Ok(timing?)
    }
}

fn timed<T>(
    run: impl FnMut() -> Result<T>,
    answer: impl FnOnce(T) -> Result<Matrix>,
) -> Result<Timing> {
    let (seconds, result) = least_time(run);
    let answer = top(&answer(result?)?).as_slice().to_vec();
    Ok(Timing { seconds, answer })
}

fn regressor<M: Regressor>(phi: &Matrix, fit: impl FnMut() -> Result<M>) -> Result<Timing> {
    timed(fit, |model| Ok(column(&model.predict(&top(phi))?)))
}

fn classifier<M: PosteriorModel>(x: &Matrix, fit: impl FnMut() -> Result<M>) -> Result<Timing> {
    timed(fit, |model| model.posteriors(&top(x)))
}

fn posteriors(x: &Matrix, model: &dyn PosteriorModel) -> Result<Timing> {
    timed(|| model.posteriors(x), Ok)
}

/// Five folds, with each row's fold written down for the peers.
fn saved_folds(problem: &Problem) -> Outcome<Folds> {
    let folds = Folds::stratified(&problem.classes, 5, 1)?;
    let mut fold_of = vec![0; problem.t.len()];
    for (split, fold) in folds.splits().iter().zip(0u8..) {
        split.test.iter().for_each(|&row| fold_of[row] = fold);
    }
    std::fs::write(problem.folder.path().join("folds"), fold_of)?;
    Ok(folds)
}

fn top(x: &Matrix) -> Matrix {
    x.rows(0, x.nrows().min(SHOWN)).into()
}

fn column(values: &Vector) -> Matrix {
    Matrix::from_column_slice(values.len(), 1, values.as_slice())
}
