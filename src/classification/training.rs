//! Gradient descent on the penalised cross-entropy, for any model that can give its gradient.

use super::cross_entropy::cross_entropy;
use crate::descent::{Descent, GradientDescent, Objective, Stop};
use crate::linalg::with_bias_column;
use crate::{Error, Labels, Matrix, Result, Vector, check};

/// A map from inputs to activations, with all its weights in one vector.
pub(super) trait Differentiable {
    fn activations(&self, x_tilde: &Matrix, w: &Vector) -> Matrix;

    /// The gradient of the cross-entropy of these rows.
    fn gradient(&self, x_tilde: &Matrix, classes: &[usize], w: &Vector) -> Vector;

    /// 1 for each weight that the penalty covers, and 0 for each bias.
    fn penalised(&self) -> Vector;
}

/// E(w) = cross-entropy + ½ Σᵢ λᵢwᵢ².
pub(super) struct Training<'a> {
    model: &'a dyn Differentiable,
    x_tilde: Matrix,
    classes: Vec<usize>,
    class_count: usize,
    lambdas: Vector,
}

impl<'a> Training<'a> {
    pub fn new(
        model: &'a dyn Differentiable,
        x: &Matrix,
        labels: &Labels,
        lambda: f64,
    ) -> Result<Self> {
        check::non_negative("lambda", lambda)?;
        check::same_size("each row needs one label", x.nrows(), labels.len())?;
        Ok(Self {
            model,
            x_tilde: with_bias_column(x),
            classes: labels.indices().to_vec(),
            class_count: labels.classes().len(),
            lambdas: model.penalised() * lambda,
        })
    }

    pub fn error(&self, w: &Vector) -> f64 {
        let (of_data, _) = cross_entropy(self.model.activations(&self.x_tilde, w), &self.classes);
        of_data + 0.5 * w.dot(&self.lambdas.component_mul(w))
    }

    pub fn gradient(&self, w: &Vector, batch: Option<&[usize]>) -> Vector {
        let of_penalty = self.lambdas.component_mul(w);
        let Some(rows) = batch else {
            return self.model.gradient(&self.x_tilde, &self.classes, w) + of_penalty;
        };
        let classes: Vec<usize> = rows.iter().map(|&n| self.classes[n]).collect();
        // Each row carries an equal share of the penalty.
        let share = rows.len() as f64 / self.classes.len() as f64;
        self.model
            .gradient(&self.x_tilde.select_rows(rows), &classes, w)
            + share * of_penalty
    }

    pub fn descend(&self, start: Vector, steps: &GradientDescent) -> Result<Descent> {
        let objective = Objective {
            rows: self.classes.len(),
            error: &|w| self.error(w),
            gradient: &|w, batch| self.gradient(w, batch),
        };
        let descent = steps.run(start, &objective)?;
        // The cross-entropy's gradient is bounded, so steps that are too long can oscillate far
        // above the error of guessing without ever overflowing.
        let error_of_guessing = self.classes.len() as f64 * (self.class_count as f64).ln();
        let (first, last) = (descent.errors[0], descent.errors[descent.steps()]);
        if descent.stop == Stop::Diverged || last > 2.0 * first.max(error_of_guessing) {
            return Err(Error::NotConverged(format!(
                "gradient descent diverged: the error went from {first:.3e} to {last:.3e}; use a \
                 step size eta below {}, or standardise the features",
                steps.eta
            )));
        }
        Ok(descent)
    }
}
