//! Preprocessing that is fitted with a model and travels with it.

use std::borrow::Cow;
use std::sync::Arc;

use crate::basis::Basis;
use crate::linalg::column;
use crate::reduction::{Pca, Standardise, Whiten};
use crate::{Classifier, Labels, Matrix, PosteriorModel, Regressor, Result, Transform, Vector};

type FittedStep = Arc<dyn Transform + Send + Sync>;

/// A list of steps to fit to the training inputs, in order, before a model.
///
/// An intercept survives every step. If centring removes a constant column other than zero, and
/// no later basis restores it, the model's features end with a column of ones.
///
/// ```
/// # use foml::prelude::*;
/// let (x, t) = (dmatrix![1990.0; 2000.0; 2010.0], dvector![1.0, 0.0, 1.0]);
/// let steps = Pipeline::new().standardise().basis(&Basis::polynomial(2));
/// let model = steps.fit(&x, |phi| LeastSquares::new().fit(phi, &t))?;
/// assert_close!(model.predict(&dmatrix![2020.0])?, 4.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
enum Step {
    Standardise,
    Pca(Pca),
    Whiten(Whiten),
    Basis(Basis),
}

/// A model behind its fitted preprocessing. It takes raw inputs.
#[derive(Clone)]
pub struct Piped<M> {
    steps: Vec<FittedStep>,
    model: M,
}

impl Pipeline {
    /// No steps yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// Gives each column that varies mean 0 and variance 1.
    pub fn standardise(self) -> Self {
        self.then(Step::Standardise)
    }

    /// Keeps the scores on the first `components` principal axes.
    pub fn pca(self, components: usize) -> Self {
        self.then(Step::Pca(Pca::new().components(components)))
    }

    /// Gives the features the identity as their covariance.
    pub fn whiten(self, whiten: Whiten) -> Self {
        self.then(Step::Whiten(whiten))
    }

    /// Replaces the features with their design matrix.
    pub fn basis(self, basis: &Basis) -> Self {
        self.then(Step::Basis(basis.clone()))
    }

    /// Puts a column of ones in front, as a regression needs for its intercept.
    pub fn bias_column(self) -> Self {
        self.basis(&Basis::polynomial(1))
    }

    /// Fits each step to `x`, then hands the transformed rows to `fit`.
    pub fn fit<M>(&self, x: &Matrix, fit: impl FnOnce(&Matrix) -> Result<M>) -> Result<Piped<M>> {
        let (steps, features) = self.fit_steps(x)?;
        Ok(Piped {
            steps,
            model: fit(&features)?,
        })
    }

    fn fit_steps<'a>(&self, x: &'a Matrix) -> Result<(Vec<FittedStep>, Cow<'a, Matrix>)> {
        let (mut steps, mut x) = (Vec::new(), Cow::Borrowed(x));
        let mut has_had_constant = false;
        for step in &self.steps {
            has_had_constant |= has_constant_column(&x);
            let fitted: FittedStep = match step {
                Step::Standardise => Arc::new(Standardise::new().fit(&x)?),
                Step::Pca(pca) => Arc::new(pca.fit(&x)?),
                Step::Whiten(whiten) => Arc::new(whiten.fit(&x)?),
                Step::Basis(basis) => Arc::new(basis.clone()),
            };
            x = Cow::Owned(fitted.transform(&x)?);
            steps.push(fitted);
        }
        if has_had_constant && !has_constant_column(&x) {
            x = Cow::Owned(AppendOnes.transform(&x)?);
            steps.push(Arc::new(AppendOnes));
        }
        Ok((steps, x))
    }
}

fn has_constant_column(x: &Matrix) -> bool {
    (0..x.ncols()).any(|j| match column(x, j) {
        [first, rest @ ..] => *first != 0.0 && rest.iter().all(|value| value == first),
        [] => false,
    })
}

/// The column goes last, so that each principal component keeps its index.
struct AppendOnes;

impl Transform for AppendOnes {
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        Ok(x.clone().insert_column(x.ncols(), 1.0))
    }
}

impl<M> Piped<M> {
    /// The model itself, which takes transformed features.
    pub fn model(&self) -> &M {
        &self.model
    }
}

impl<M> Transform for Piped<M> {
    /// The features that the model sees.
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        let apply = |x: Cow<Matrix>, step: &FittedStep| step.transform(&x).map(Cow::Owned);
        Ok(self
            .steps
            .iter()
            .try_fold(Cow::Borrowed(x), apply)?
            .into_owned())
    }
}

impl<M: Regressor> Regressor for Piped<M> {
    fn predict(&self, x: &Matrix) -> Result<Vector> {
        self.model.predict(&self.transform(x)?)
    }
}

impl<M: Classifier> Classifier for Piped<M> {
    fn classes(&self) -> &[String] {
        self.model.classes()
    }

    fn predict(&self, x: &Matrix) -> Result<Labels> {
        self.model.predict(&self.transform(x)?)
    }
}

impl<M: PosteriorModel> PosteriorModel for Piped<M> {
    fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
        self.model.posteriors(&self.transform(x)?)
    }

    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        self.model.log_posteriors(&self.transform(x)?)
    }
}

impl<M: std::fmt::Debug> std::fmt::Debug for Piped<M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} preprocessing step(s), then {:?}",
            self.steps.len(),
            self.model
        )
    }
}
