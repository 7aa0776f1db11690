//! Logistic regression, and softmax regression for more than two classes.

use std::collections::BTreeSet;

use super::cross_entropy::{cross_entropy, output_count, per_class, posteriors};
use super::discriminant::weights_report;
use super::training::{Differentiable, Training};
use super::{classify_by_largest, newton, quasi_newton};
use crate::decision::normalise_logs;
use crate::descent::{Descent, GradientDescent, Stop};
use crate::display::{Report, display_as_report};
use crate::linalg::{
    Affine, Features, column_vector, product, rank, transposed_product, with_bias_column,
};
use crate::{Error, Labels, Matrix, PosteriorModel, Result, Vector, check};

const MAX_REFITS: usize = 5;

/// A problem is large if its Hessian takes more multiplications than this.
const CHEAP_HESSIAN: f64 = 1e7;

/// Models the posterior directly: $p(C₂ | x) = σ(wᵀx + w₀)$ for two classes, and
/// $p(Cₖ | x) = softmax(wₖᵀx + wₖ₀)$ for more.
///
/// It minimises the cross-entropy $−∑ₙ ln p(tₙ | xₙ)$ plus $½λ‖w‖²$, which leaves out the biases and
/// covers all $K$ weight vectors of a softmax. With $λ = 0$, separable classes have no optimum and give
/// [`Error::Separable`].
///
/// ```
/// # use foml::prelude::*;
/// // At x = 0 one row in three is a "b", and at x = 1 two in three.
/// let x = dmatrix![0.0; 0.0; 0.0; 1.0; 1.0; 1.0];
/// let model = LogisticRegression::new().fit(&x, &Labels::new("aababb".chars()))?;
/// assert_close!(model.weights()?, [-2f64.ln(), 4f64.ln()]);
/// assert_close!(model.posteriors(&dmatrix![1.0])?, [1.0 / 3.0, 2.0 / 3.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LogisticRegression {
    lambda: f64,
}

/// A fitted logistic or softmax regression.
#[derive(Clone, Debug)]
pub struct LogisticModel {
    classes: Vec<String>,
    map: Affine,
    descent: Descent,
}

impl LogisticRegression {
    /// Maximum likelihood, with $λ = 0$.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the penalty $½λ‖w‖²$, which is a Gaussian prior of precision $λ$.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda }
    }

    /// Finds the optimum by Newton's method. A large problem tries a quasi-Newton method first.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<LogisticModel> {
        check::non_negative("lambda", self.lambda)?;
        let labels = labels.paired_with(x)?;
        let model = self.minimise(x, &labels)?;
        if model.descent.stop == Stop::Converged {
            return Ok(model);
        }
        self.without_far_outliers(x, &labels, &model).ok_or_else(|| {
            Error::NotConverged(
                "Newton's method found no optimum: some classes are separable or very nearly so, \
                 or a feature has extreme outliers; add a prior, or a stronger one, by raising lambda"
                    .into(),
            )
        })
    }

    /// A row far out on the right side adds nothing to the error, yet squeezes the other rows
    /// together until rounding stalls Newton's method. The optimum without such rows is the optimum
    /// with them, if they still add nothing there and no weight depended on them alone.
    fn without_far_outliers(
        &self,
        x: &Matrix,
        labels: &Labels,
        stalled: &LogisticModel,
    ) -> Option<LogisticModel> {
        let doubtful = |model: &LogisticModel, least: f64| {
            let y = model.posteriors(x).ok()?;
            let rivals = |n: usize| (0..y.ncols()).filter(move |&k| k != labels.indices()[n]);
            let is_doubtful = |&n: &usize| rivals(n).map(|k| y[(n, k)]).sum::<f64>() > least;
            Some((0..x.nrows()).filter(is_doubtful).collect::<BTreeSet<_>>())
        };
        let rank = |x: &Matrix| rank(&with_bias_column(x)).ok();
        let mut near = doubtful(stalled, 1e-8)?;
        for _ in 0..MAX_REFITS {
            let rows = Vec::from_iter(near.iter().copied());
            let (x_near, labels_near) = (x.select_rows(&rows), labels.select_rows(&rows).ok()?);
            if labels_near.counts().contains(&0) || (self.lambda == 0.0 && rank(&x_near) != rank(x))
            {
                return None;
            }
            let model = self.minimise(&x_near, &labels_near).ok()?;
            let needed =
                doubtful(&model, 1e-30).filter(|_| model.descent.stop == Stop::Converged)?;
            if needed.is_subset(&near) {
                return Some(model);
            }
            near.extend(needed);
        }
        None
    }

    fn minimise(&self, x: &Matrix, labels: &Labels) -> Result<LogisticModel> {
        let (classes, outputs) = (labels.indices(), output_count(labels.classes().len()));
        let (mut visited, mut stop) = (Vec::new(), Stop::OutOfEpochs);
        let weights = (x.ncols() + 1) as f64 * outputs as f64;
        if x.nrows() as f64 * weights * weights > CHEAP_HESSIAN {
            let z = Features::standardised(x, self.lambda)?;
            (visited, stop) = quasi_newton::minimise(&z, classes, outputs);
        }
        if stop != Stop::Converged {
            // Newton's steps are the same in any coordinates, so take those in which the first
            // Hessian, ¼XᵀX + λI, is a multiple of I.
            let z = Features::whitened(x, self.lambda)?;
            // Separation shows on the way out, and not once the curvature has gone flat.
            if self.lambda == 0.0 {
                visited.clear();
            }
            let zero = || Matrix::zeros(z.shape().1, outputs);
            let start = visited.pop().map_or_else(zero, |(map, _)| z.weights(&map));
            let rest = newton::minimise(&z, classes, start)?;
            visited.extend(rest.0);
            stop = rest.1;
        }
        let flat = |map: &Affine| Vector::from_column_slice(map.w_tilde().as_slice());
        Ok(LogisticModel {
            classes: labels.classes().to_vec(),
            map: visited[visited.len() - 1].0.clone(),
            descent: Descent {
                errors: visited.iter().map(|&(_, error)| error).collect(),
                points: visited.into_iter().map(|(map, _)| flat(&map)).collect(),
                stop,
            },
        })
    }

    /// Takes gradient steps from $w = 0$, with $∇E = X̃ᵀ(Y − T) + λw$. The model is wherever they
    /// stop, which [`LogisticModel::descent`] explains. Steps that diverge are an error.
    pub fn fit_by_descent(
        &self,
        x: &Matrix,
        labels: &Labels,
        steps: &GradientDescent,
    ) -> Result<LogisticModel> {
        let labels = labels.for_training(x)?;
        let shape = Shape {
            rows: x.ncols() + 1,
            columns: output_count(labels.classes().len()),
        };
        let start = Vector::zeros(shape.rows * shape.columns);
        let descent = Training::new(&shape, x, &labels, self.lambda)?.descend(start, steps)?;
        Ok(LogisticModel {
            classes: labels.classes().to_vec(),
            map: Affine::from_rows(Vector::zeros(x.ncols()), shape.w_tilde(&descent.weights())),
            descent,
        })
    }
}

/// The shape of W̃, whose columns gradient descent sees as one long vector.
struct Shape {
    rows: usize,
    columns: usize,
}

impl Shape {
    fn w_tilde(&self, w: &Vector) -> Matrix {
        Matrix::from_column_slice(self.rows, self.columns, w.as_slice())
    }
}

impl Differentiable for Shape {
    fn activations(&self, x_tilde: &Matrix, w: &Vector) -> Matrix {
        product(x_tilde, &self.w_tilde(w))
    }

    fn gradient(&self, x_tilde: &Matrix, classes: &[usize], w: &Vector) -> Vector {
        let (_, y_minus_t) = cross_entropy(self.activations(x_tilde, w), classes);
        let gradient = transposed_product(x_tilde, &y_minus_t);
        Vector::from_column_slice(gradient.as_slice())
    }

    fn penalised(&self) -> Vector {
        Vector::from_fn(self.rows * self.columns, |i, _| {
            f64::from(i % self.rows > 0)
        })
    }
}

impl LogisticModel {
    /// The weights, with the biases in the first row. Two classes have one column, for the second
    /// class. More have a column each, and the columns sum to zero.
    pub fn w_tilde(&self) -> Matrix {
        self.map.w_tilde()
    }

    /// $(w₀, w₁, …, w_D)$ of a two-class model, for the second class.
    pub fn weights(&self) -> Result<Vector> {
        match self.classes.len() {
            2 => Ok(column_vector(&self.w_tilde(), 0)),
            k => Err(Error::invalid(format!(
                "a model of {k} classes has a weight vector for each; use w_tilde"
            ))),
        }
    }

    /// $A = X̃W̃$, with the columns of [`w_tilde`](Self::w_tilde). For two classes it is the log odds.
    pub fn activations(&self, x: &Matrix) -> Result<Matrix> {
        self.map.apply(x)
    }

    fn scores(&self, x: &Matrix) -> Result<Matrix> {
        Ok(per_class(self.activations(x)?))
    }

    /// The penalised error and the weights ($W̃$, column after column) at each step of the fit.
    pub fn descent(&self) -> Descent {
        self.descent.clone()
    }

    /// The weights.
    pub fn report(&self) -> Report {
        let kind = if self.classes.len() == 2 {
            "Logistic"
        } else {
            "Softmax"
        };
        weights_report(
            &format!("{kind} regression"),
            &self.w_tilde(),
            &self.classes,
        )
    }
}

impl PosteriorModel for LogisticModel {
    fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
        Ok(posteriors(self.activations(x)?))
    }

    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalise_logs(self.scores(x)?)
    }
}

classify_by_largest!(LogisticModel, scores);
display_as_report!(LogisticModel);
