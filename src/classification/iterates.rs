//! The points that a minimiser of the cross-entropy visits.

use super::cross_entropy::penalised_error;
use crate::Matrix;
use crate::descent::Stop;
use crate::linalg::{Affine, Features};

/// The current weights V, and the model and error at every step so far.
pub(super) struct Iterates<'a> {
    z: &'a Features<'a>,
    classes: &'a [usize],
    pub v: Matrix,
    pub error: f64,
    pub gradient: Matrix,
    visited: Vec<(Affine, f64)>,
}

/// Every iterate with its error, and whether the last is the optimum.
pub(super) type Outcome = (Vec<(Affine, f64)>, Stop);

impl<'a> Iterates<'a> {
    pub fn new(z: &'a Features, classes: &'a [usize], v: Matrix) -> Self {
        let (error, gradient) = penalised_error(z, &v, classes);
        Self {
            visited: vec![(z.map(&v), error)],
            z,
            classes,
            v,
            error,
            gradient,
        }
    }

    /// A full step can overshoot far from the optimum, so halve it until the error falls. Returns
    /// whether it did.
    pub fn advance(&mut self, step: &Matrix) -> bool {
        let rounding = 64.0 * f64::EPSILON * self.error;
        for halvings in 0..60 {
            let v = &self.v + step * 0.5f64.powi(halvings);
            let (error, gradient) = penalised_error(self.z, &v, self.classes);
            if error <= self.error + rounding {
                self.visited.push((self.z.map(&v), error));
                (self.v, self.error, self.gradient) = (v, error, gradient);
                return true;
            }
        }
        false
    }

    /// Twice the fall that a Newton step promises, as a multiple of the error's own rounding.
    pub fn promise(&self, step: &Matrix) -> f64 {
        -self.gradient.dot(step) / (f64::EPSILON * self.error).max(f64::MIN_POSITIVE)
    }

    /// Takes a last step, too small to change the error.
    pub fn finish(mut self, step: &Matrix) -> Outcome {
        self.visited
            .push((self.z.map(&(self.v + step)), self.error));
        (self.visited, Stop::Converged)
    }

    pub fn stop(self, why: Stop) -> Outcome {
        (self.visited, why)
    }
}
