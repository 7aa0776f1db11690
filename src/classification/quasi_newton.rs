//! Limited-memory BFGS, for problems whose Hessian is too dear to form at every step.
//!
//! A step s that changes the gradient by y shows that Hs ≈ y. The last few such pairs correct a
//! rough guess at H⁻¹, so that an iteration costs one pass over the data.

use std::collections::VecDeque;

use super::cross_entropy::posteriors;
use super::iterates::{Iterates, Outcome};
use crate::Matrix;
use crate::descent::Stop;
use crate::linalg::{Cholesky, Features, add_scaled, column, dot, update};

const REMEMBERED: usize = 20;

const MAX_ITERATIONS: usize = 1000;

/// Without a prior, slow progress usually means separable classes, which Newton's method can show.
const MAX_WITHOUT_PRIOR: usize = 100;

/// Minimises the penalised error from V = 0. Only an optimum that is proved counts as converged.
pub(super) fn minimise(z: &Features, classes: &[usize], outputs: usize) -> Outcome {
    let (n, m) = z.shape();
    let mut at = Iterates::new(z, classes, Matrix::zeros(m, outputs));
    let mut inverse = InverseHessian {
        pairs: VecDeque::new(),
        shared: None,
        scale: if outputs == 1 { 4.0 } else { outputs as f64 } / n as f64,
    };
    // About this many passes cost as much as one M × M matrix.
    let price = 1 + m / (40 + 5 * outputs);
    let (mut promises, mut next_measurement) = (Vec::new(), price);
    let has_prior = z.lambda > 0.0;
    // For wide data such a matrix would be larger than the data, and is never formed.
    let is_tall = n >= m;

    for iteration in 0..if has_prior {
        MAX_ITERATIONS
    } else {
        MAX_WITHOUT_PRIOR
    } {
        if is_tall && iteration >= next_measurement && steps_left(&promises) > 2.0 * price as f64 {
            inverse.measure(z, &at.v);
            next_measurement = 2 * iteration + 2;
            promises.clear();
        }
        let step = -inverse.times(&at.gradient);
        let promise = at.promise(&step);
        if promise <= 1.0 {
            // The prior alone curves the error enough that it can fall by ½ gᵀP⁻¹g at most. A few
            // more steps may be the cheapest way to make that bound small.
            let most_fall = z.over_penalty(&at.gradient) / at.error;
            if most_fall < 1e-9 {
                return at.finish(&step);
            } else if (is_tall && most_fall > 1e-5) || promise < 1e-6 {
                return match is_tall && is_near_optimum(z, &at) {
                    true => at.finish(&step),
                    false => break,
                };
            }
        }
        promises.push(promise);
        let (v, gradient) = (at.v.clone(), at.gradient.clone());
        if !at.advance(&step) {
            break;
        }
        inverse.learn(&at.v - v, &at.gradient - gradient);
    }
    at.stop(Stop::OutOfEpochs)
}

/// How many more steps it will take, at the recent rate, for the promise to fall to 1.
fn steps_left(promises: &[f64]) -> f64 {
    match promises[promises.len().saturating_sub(5)..] {
        [first, ref between @ .., last] if last < first => {
            last.ln() / (first / last).ln() * (between.len() + 1) as f64
        }
        _ => f64::INFINITY,
    }
}

/// Σₙ rₙzₙzₙᵀ + P, where `weights` makes r from the posteriors.
fn curvature(z: &Features, v: &Matrix, weights: fn(&Matrix) -> Vec<f64>) -> Option<Matrix> {
    let gram = z.grams(v, 1, &|a, add| add(&weights(&posteriors(a)))).pop();
    gram.map(|gram| z.with_penalty(gram))
}

/// The Hessian is at least L for every class, with rₙ = yₙ(1 − yₙ) for two classes and minₖ yₙₖ for
/// more. So Newton's step changes no activation by more than ‖zₙ‖ ‖g‖ in the norm of L⁻¹. If that is
/// well below 1, the curvature holds all along the step, and an optimum lies near its end.
fn is_near_optimum(z: &Features, at: &Iterates) -> bool {
    let least = |y: &Matrix| {
        let mut least = column(y, 0).to_vec();
        match y.ncols() {
            2 => update(&mut least, column(y, 1), |y_0, y_1| y_0 * y_1),
            k => (1..k).for_each(|k| update(&mut least, column(y, k), f64::min)),
        }
        least
    };
    let bound = curvature(z, &at.v, least).and_then(|l| Cholesky::new(&l));
    bound.is_some_and(|l| {
        let gradient = at.gradient.dot(&l.solve(at.gradient.clone()));
        gradient * z.longest_row() * l.inverse_trace() < 0.01
    })
}

struct InverseHessian {
    /// s, y and sᵀy, oldest first.
    pairs: VecDeque<(Matrix, Matrix, f64)>,
    /// The rough guess is `scale` times the inverse of this, or of I, for every class.
    shared: Option<Cholesky>,
    scale: f64,
}

impl InverseHessian {
    /// Takes the Hessian's average block as the guess. For two classes it is the whole Hessian.
    fn measure(&mut self, z: &Features, v: &Matrix) {
        let average = |y: &Matrix| {
            let share = (if y.ncols() == 2 { 2 } else { y.ncols() - 1 } as f64).recip();
            let mut r = vec![0.0; y.nrows()];
            for k in 0..y.ncols() {
                update(&mut r, column(y, k), move |r, y| r + share * y * (1.0 - y));
            }
            r
        };
        if let Some(shared) = curvature(z, v, average).and_then(|h| Cholesky::damped(&h)) {
            (self.shared, self.scale) = (Some(shared), 1.0);
            if v.ncols() == 1 {
                self.pairs.clear();
            }
        }
    }

    fn guess(&self, g: Matrix) -> Matrix {
        match &self.shared {
            Some(shared) => shared.solve(g),
            None => g,
        }
    }

    fn learn(&mut self, s: Matrix, y: Matrix) {
        let s_y = s.dot(&y);
        if s_y > 0.0 {
            self.scale = s_y / y.dot(&self.guess(y.clone()));
            if self.pairs.len() == REMEMBERED {
                self.pairs.pop_front();
            }
            self.pairs.push_back((s, y, s_y));
        }
    }

    /// Each pair turns the guess G into (I − syᵀ/sᵀy) G (I − ysᵀ/sᵀy) + ssᵀ/sᵀy, which maps y to s.
    fn times(&self, g: &Matrix) -> Matrix {
        let (mut g, mut shares) = (g.clone(), Vec::new());
        for (s, y, s_y) in self.pairs.iter().rev() {
            let share = dot(s.as_slice(), g.as_slice()) / s_y;
            add_scaled(g.as_mut_slice(), -share, y.as_slice());
            shares.push(share);
        }
        let mut step = self.guess(g) * self.scale;
        for ((s, y, s_y), share) in self.pairs.iter().zip(shares.iter().rev()) {
            let excess = dot(y.as_slice(), step.as_slice()) / s_y;
            add_scaled(step.as_mut_slice(), share - excess, s.as_slice());
        }
        step
    }
}
