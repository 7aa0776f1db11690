//! k-fold cross-validation.

use super::split::{shuffled, shuffled_by_class};
use super::{Split, error_rate, rmse};
use crate::display::{Report, display_as_report};
use crate::linalg::copy_rows;
use crate::{Classifier, Error, Labels, Matrix, PosteriorModel, Regressor, Result, Vector, check};

/// A division of the rows into $k$ folds. Each in turn is held out while a model is fitted to the rest.
///
/// The `fit` closure sees only the training rows, so whatever it does, a [`Pipeline`](super::Pipeline)
/// included, is redone in every fold and cannot learn from the held-out rows.
///
/// ```
/// # use foml::prelude::*;
/// let wine = datasets::wine();
/// let steps = Pipeline::new().standardise().pca(2);
/// let errors = Folds::stratified(&wine.labels, 5, 1)?.error_rate(&wine.x, &wine.labels, |x, labels| {
///     steps.fit(x, |z| GaussianClasses::shared().fit(z, labels))
/// })?;
/// assert!(errors.mean() < 0.1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Folds {
    fold_of_row: Vec<usize>,
    k: usize,
}

type Score<'a> = dyn FnMut(&Split, &Matrix, &Matrix) -> Result<f64> + 'a;

/// One score from each fold.
#[derive(Clone, Debug)]
pub struct FoldScores(Vector);

impl Folds {
    /// `k` random folds of `n` rows, whose sizes differ by at most one. $k = n$ leaves one row out.
    pub fn random(n: usize, k: usize, seed: u64) -> Result<Self> {
        Self::dealt(&shuffled(n, seed)?.concat(), k)
    }

    /// `k` random folds that share out each class as evenly as possible.
    pub fn stratified(labels: &Labels, k: usize, seed: u64) -> Result<Self> {
        Self::dealt(&shuffled_by_class(labels, seed).concat(), k)
    }

    fn dealt(order: &[usize], k: usize) -> Result<Self> {
        let n = order.len();
        if !(2..=n).contains(&k) {
            return Err(Error::invalid(format!(
                "the number of folds must be from 2 to the number of rows, {n}, but it is {k}"
            )));
        }
        let mut fold_of_row = vec![0; n];
        for (turn, &row) in order.iter().enumerate() {
            fold_of_row[row] = turn % k;
        }
        Ok(Self { fold_of_row, k })
    }

    fn split(&self, fold: usize) -> Split {
        Split::by(self.fold_of_row.len(), &|row| self.fold_of_row[row] == fold)
    }

    /// The training and held-out rows of each fold.
    pub fn splits(&self) -> Vec<Split> {
        (0..self.k).map(|fold| self.split(fold)).collect()
    }

    /// Any score of your own, for each fold.
    pub fn scores(&self, mut score: impl FnMut(&Split) -> Result<f64>) -> Result<FoldScores> {
        let mut scores = Vector::zeros(self.k);
        for fold in 0..self.k {
            scores[fold] = score(&self.split(fold))?;
            check::number(&format!("the score of fold {fold}"), scores[fold])?;
        }
        Ok(FoldScores(scores))
    }

    /// The root-mean-square error on each held-out fold.
    pub fn rmse<M: Regressor>(
        &self,
        x: &Matrix,
        t: &Vector,
        mut fit: impl FnMut(&Matrix, &Vector) -> Result<M>,
    ) -> Result<FoldScores> {
        self.each_split(x, t.len(), &mut |Split { train, test }, x_train, x_test| {
            let model = fit(x_train, &t.select_rows(train))?;
            rmse(&t.select_rows(test), &model.predict(x_test)?)
        })
    }

    /// The fraction of each held-out fold that is misclassified.
    pub fn error_rate<M: Classifier>(
        &self,
        x: &Matrix,
        labels: &Labels,
        fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
    ) -> Result<FoldScores> {
        self.classify(x, labels, fit, |model, x, truth| {
            error_rate(truth, &model.predict(x)?)
        })
    }

    /// The mean cross-entropy on each held-out fold.
    pub fn log_loss<M: PosteriorModel>(
        &self,
        x: &Matrix,
        labels: &Labels,
        fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
    ) -> Result<FoldScores> {
        self.classify(x, labels, fit, |model, x, truth| {
            let logs = model.log_posteriors(x)?;
            check::paired(truth.len(), logs.nrows())?;
            check::same_size(
                "each class needs one column",
                model.classes().len(),
                logs.ncols(),
            )?;
            let columns = truth
                .find_indices_in(model.classes())?
                .into_iter()
                .enumerate();
            Ok(columns.map(|(n, k)| -logs[(n, k)]).sum::<f64>() / truth.len() as f64)
        })
    }

    fn classify<M>(
        &self,
        x: &Matrix,
        labels: &Labels,
        mut fit: impl FnMut(&Matrix, &Labels) -> Result<M>,
        measure: fn(&M, &Matrix, &Labels) -> Result<f64>,
    ) -> Result<FoldScores> {
        self.each_split(
            x,
            labels.len(),
            &mut |Split { train, test }, x_train, x_test| {
                let model = fit(x_train, &labels.select_rows(train)?)?;
                measure(&model, x_test, &labels.select_rows(test)?)
            },
        )
    }

    /// Scores each split, given its training and held-out rows of `x`.
    fn each_split(&self, x: &Matrix, targets: usize, score: &mut Score) -> Result<FoldScores> {
        check::matrix("the data", x)?;
        let rule = "the data needs the number of rows that the folds were made for";
        check::same_size(rule, self.fold_of_row.len(), x.nrows())?;
        check::same_size("each row needs one target", x.nrows(), targets)?;
        let mut copies = [Matrix::default(), Matrix::default()];
        self.scores(|split| {
            copy_rows(x, &[&split.train, &split.test], &mut copies);
            score(split, &copies[0], &copies[1])
        })
    }
}

impl FoldScores {
    /// The score of each fold.
    pub fn each(&self) -> Vector {
        self.0.clone()
    }

    /// The mean score.
    pub fn mean(&self) -> f64 {
        self.0.mean()
    }

    /// The scores' standard deviation over $√k$. Folds share training rows, so it is only a guide.
    pub fn standard_error(&self) -> f64 {
        let k = self.0.len() as f64;
        self.0.add_scalar(-self.mean()).norm() / (k * (k - 1.0)).sqrt()
    }

    /// The mean and its standard error.
    pub fn report(&self) -> Report {
        Report::values(&[
            ("mean", self.mean()),
            ("standard error", self.standard_error()),
        ])
        .title(format!("{}-fold cross-validation", self.0.len()))
    }
}

display_as_report!(FoldScores);
