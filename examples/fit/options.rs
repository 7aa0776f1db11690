//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use foml::{Error, Result};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Model {
    LeastSquares,
    Ridge,
    Lasso,
    Bayesian,
    LsClassifier,
    Perceptron,
    Lda,
    Qda,
    GaussianNb,
    BernoulliNb,
    Logistic,
    Pca,
    Whiten,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mark {
    Point,
    Comma,
}

/// Fits a model to a CSV or TSV file and prints the result as JSON.
#[derive(Parser)]
#[command(name = "fit", allow_negative_numbers = true)]
pub struct Options {
    pub model: Model,
    /// The file to learn from
    pub train: PathBuf,
    /// The column to predict
    #[arg(long)]
    pub target: Option<String>,
    /// The columns to predict from [default: all but the target]
    #[arg(long, value_delimiter = ',')]
    pub features: Vec<String>,
    /// Give results for this file's rows, and not for the training rows
    #[arg(long)]
    pub test: Option<PathBuf>,
    /// Leave out rows that lack a value in a column in use
    #[arg(long)]
    pub drop_missing: bool,
    /// Columns to take as categories, exactly as typed
    #[arg(long, value_delimiter = ',')]
    pub with_categories: Vec<String>,
    /// The decimal mark, where the file does not show it
    #[arg(long)]
    pub with_decimal_mark: Option<Mark>,
    /// Expand the features into a polynomial of this degree
    #[arg(long)]
    pub degree: Option<usize>,
    /// Fit a regression through the origin
    #[arg(long)]
    pub no_intercept: bool,
    /// The penalty's strength, for ridge, lasso and logistic
    #[arg(long, required_if_eq_any = [("model", "ridge"), ("model", "lasso")])]
    pub lambda: Option<f64>,
    /// The prior's precision, for bayesian [default: maximise the evidence]
    #[arg(long, requires = "beta")]
    pub alpha: Option<f64>,
    /// The noise's precision, for bayesian
    #[arg(long, requires = "alpha")]
    pub beta: Option<f64>,
    /// From 0 to 1, for lda, qda and gaussian-nb
    #[arg(long)]
    pub shrinkage: Option<f64>,
    /// The number of directions to keep, for pca and whiten
    #[arg(long)]
    pub components: Option<usize>,
}

impl Options {
    pub fn is_regression(&self) -> bool {
        use Model::*;
        matches!(self.model, LeastSquares | Ridge | Lasso | Bayesian)
    }

    /// An option that the model would ignore is a mistake.
    pub fn check(&self) -> Result<()> {
        use Model::*;
        let is = |models: &[Model]| models.contains(&self.model);
        let misplaced = [
            ("--no-intercept", self.no_intercept && !self.is_regression()),
            (
                "--lambda",
                self.lambda.is_some() && !is(&[Ridge, Lasso, Logistic]),
            ),
            ("--alpha", self.alpha.is_some() && !is(&[Bayesian])),
            (
                "--shrinkage",
                self.shrinkage.is_some() && !is(&[Lda, Qda, GaussianNb]),
            ),
            (
                "--components",
                self.components.is_some() && !is(&[Pca, Whiten]),
            ),
        ];
        match misplaced.iter().find(|option| option.1) {
            Some((name, _)) => Err(Error::invalid(format!(
                "this model takes no {name}; see --help"
            ))),
            None => Ok(()),
        }
    }
}
