//! Gradient descent: batch, mini-batch and stochastic.

use std::fmt;

use crate::calculus::estimate_distance_to_minimum;
use crate::display::{Report, display_as_report};
use crate::probability::Random;
use crate::{Error, Matrix, Result, Vector, check};

/// An error this many times larger than at the start means that the steps are running away.
const RUNAWAY: f64 = 1e12;

/// Settings for $w ← w − η ∇E(w)$, where $E = ∑ₙ Eₙ$ is a sum, not a mean, over the rows in a batch.
///
/// Batch descent on a quadratic converges when $η < 2 / λ_max$, the Hessian's largest eigenvalue.
///
/// ```
/// # use foml::prelude::*;
/// let phi = with_bias_column(&[-1.0, 0.0, 1.0]);
/// let descent = GradientDescent::new(0.3).least_squares(&phi, &dvector![1.0, 3.0, 5.0])?;
/// assert_eq!(descent.stop(), Stop::Converged);
/// assert_close!(descent.weights(), [3.0, 2.0], 1e-6);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GradientDescent {
    pub(crate) eta: f64,
    epochs: usize,
    tolerance: f64,
    batches: Option<(usize, u64)>,
    decay: f64,
    start: Option<Vector>,
    every_step: bool,
}

/// Why a step-by-step method stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached a stationary point, to within the tolerance.
    Converged,
    /// It used all its epochs.
    OutOfEpochs,
    /// The error grew without bound, because the step size is too large.
    Diverged,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Converged => "converged",
            Self::OutOfEpochs => "ran out of epochs",
            Self::Diverged => "diverged",
        })
    }
}

/// The points that a descent visited, from its start, and why it stopped. All are finite.
#[derive(Clone, Debug)]
pub struct Descent {
    pub(crate) points: Vec<Vector>,
    pub(crate) errors: Vec<f64>,
    pub(crate) stop: Stop,
}

/// An error that is a sum over rows.
pub(crate) struct Objective<'a> {
    pub rows: usize,
    pub error: &'a dyn Fn(&Vector) -> f64,
    /// The gradient of the terms for some rows, or for all of them.
    pub gradient: &'a dyn Fn(&Vector, Option<&[usize]>) -> Vector,
}

impl GradientDescent {
    /// Batch descent with step size $η$, for at most 1,000 epochs.
    pub fn new(eta: f64) -> Self {
        Self {
            eta,
            epochs: 1000,
            tolerance: 1e-8,
            batches: None,
            decay: 0.0,
            start: None,
            every_step: false,
        }
    }

    /// Sets the most passes through the data.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Stops once $‖∇E‖$ is this fraction of its first value, and the curvature shows each weight to
    /// have a relative error below its square root. The default is $10⁻⁸$.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Steps after every `size` rows, which are shuffled afresh in each epoch.
    pub fn mini_batch(self, size: usize, seed: u64) -> Self {
        let batches = Some((size, seed));
        Self { batches, ..self }
    }

    /// Steps after every row.
    pub fn stochastic(self, seed: u64) -> Self {
        self.mini_batch(1, seed)
    }

    /// Shrinks the step size to $η / (1 + decay × epoch)$, so that stochastic steps settle.
    pub fn decay(self, decay: f64) -> Self {
        Self { decay, ..self }
    }

    /// Starts from these weights, and not from the model's own starting point.
    pub fn start(self, weights: &Vector) -> Self {
        let start = Some(weights.clone());
        Self { start, ..self }
    }

    /// Records the path after every step, and not only after every epoch.
    pub fn record_every_step(self) -> Self {
        Self {
            every_step: true,
            ..self
        }
    }

    /// Minimises $E(w) = ½‖t − Φw‖²$, from $w = 0$.
    pub fn least_squares(&self, phi: &Matrix, t: &Vector) -> Result<Descent> {
        check::regression(phi, t.as_slice(), t.len())?;
        check::intercept(phi, t.as_slice())?;
        let gradient = |phi: &Matrix, t: &Vector, w: &Vector| phi.tr_mul(&(phi * w - t));
        let objective = Objective {
            rows: t.len(),
            error: &|w| 0.5 * (t - phi * w).norm_squared(),
            gradient: &|w, batch| match batch {
                None => gradient(phi, t, w),
                Some(rows) => gradient(&phi.select_rows(rows), &t.select_rows(rows), w),
            },
        };
        self.run(Vector::zeros(phi.ncols()), &objective)
    }

    /// Minimises a function of your own from `start`, given its gradient.
    pub fn minimise(
        &self,
        start: &Vector,
        error: impl Fn(&Vector) -> f64,
        gradient: impl Fn(&Vector) -> Vector,
    ) -> Result<Descent> {
        if let Some((size, _)) = self.batches {
            return Err(Error::invalid(format!(
                "`minimise` has the whole gradient and no rows, so it cannot take batches of \
                 {size}; remove `stochastic` or `mini_batch`"
            )));
        }
        let objective = Objective {
            rows: 1,
            error: &error,
            gradient: &|w, _| gradient(w),
        };
        self.run(start.clone(), &objective)
    }

    pub(crate) fn run(&self, usual_start: Vector, objective: &Objective) -> Result<Descent> {
        let mut w = self.checked_start(usual_start, objective.rows)?;
        let gradient = |w: &Vector, batch: Option<&[usize]>| {
            let gradient = (objective.gradient)(w, batch);
            check::same_size(
                "the gradient needs an entry per weight",
                w.len(),
                gradient.len(),
            )
            .map(|()| gradient)
        };
        let mut full_gradient = gradient(&w, None)?;
        let (first_error, first_slope) = ((objective.error)(&w), full_gradient.norm());
        check::no_overflow(
            "the error or gradient at the start",
            &[first_error, first_slope],
        )?;
        let mut descent = Descent {
            points: vec![w.clone()],
            errors: vec![first_error],
            stop: Stop::Diverged,
        };
        let ceiling = RUNAWAY * (first_error.abs() + self.eta * first_slope.powi(2));
        let mut record = |w: &Vector| {
            let error = (objective.error)(w);
            let is_sound = error.is_finite() && error <= ceiling && w.norm().is_finite();
            if is_sound {
                descent.points.push(w.clone());
                descent.errors.push(error);
            }
            is_sound
        };

        let mut batches = self.batches.map(|(size, seed)| (size, Random::new(seed)));
        let (start, mut slope_limit) = (w.clone(), self.tolerance * first_slope);
        let mut epoch = 0;
        descent.stop = 'epochs: loop {
            let slope = full_gradient.norm();
            if slope <= slope_limit {
                // The floor of a long valley has a small gradient too.
                let allowed = w.abs().sup(&start.abs()) * self.tolerance.sqrt();
                let full = |w: &Vector| (objective.gradient)(w, None);
                let distance = estimate_distance_to_minimum(&full, &w, &allowed);
                if distance <= 1.0 {
                    break Stop::Converged;
                }
                slope_limit = slope / distance.clamp(2.0, 1e3);
            }
            if epoch == self.epochs {
                break Stop::OutOfEpochs;
            }
            let eta = self.eta / (1.0 + self.decay * epoch as f64);
            if let Some((size, random)) = &mut batches {
                for (step, rows) in random.permutation(objective.rows).chunks(*size).enumerate() {
                    if self.every_step && step > 0 && !record(&w) {
                        break 'epochs Stop::Diverged;
                    }
                    w -= eta * gradient(&w, Some(rows))?;
                }
            } else {
                w -= eta * &full_gradient;
            }
            if !record(&w) {
                break Stop::Diverged;
            }
            full_gradient = gradient(&w, None)?;
            epoch += 1;
        };
        Ok(descent)
    }

    fn checked_start(&self, usual: Vector, rows: usize) -> Result<Vector> {
        check::positive("the step size eta", self.eta)?;
        check::non_negative("the decay", self.decay)?;
        check::non_negative("the tolerance", self.tolerance)?;
        let size = self.batches.map_or(rows, |(size, _)| size);
        check::positive("the batch size", size as f64)?;
        let per_epoch = if self.every_step {
            rows.div_ceil(size)
        } else {
            1
        };
        let points = self.epochs.saturating_mul(per_epoch);
        check::size("the path", points, usual.len(), "use fewer epochs")?;
        let start = self.start.as_ref().unwrap_or(&usual);
        check::same_size(
            "the start needs a value per weight",
            usual.len(),
            start.len(),
        )?;
        check::vector("the starting point", start)?;
        Ok(start.clone())
    }
}

impl Descent {
    /// The last point.
    pub fn weights(&self) -> Vector {
        self.points[self.steps()].clone()
    }

    /// Every recorded point, one to a row.
    pub fn path(&self) -> Matrix {
        Matrix::from_columns(&self.points).transpose()
    }

    /// The error on all the data at each recorded point.
    pub fn errors(&self) -> Vector {
        Vector::from_column_slice(&self.errors)
    }

    /// The number of points recorded after the start.
    pub fn steps(&self) -> usize {
        self.points.len() - 1
    }

    /// Why the descent stopped.
    pub fn stop(&self) -> Stop {
        self.stop
    }

    /// The number of steps, and the first and last errors.
    pub fn report(&self) -> Report {
        Report::values(&[
            ("steps", self.steps() as f64),
            ("first error", self.errors[0]),
            ("last error", self.errors[self.steps()]),
        ])
        .title(format!("The descent {}", self.stop))
    }
}

display_as_report!(Descent);
