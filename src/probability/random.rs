//! Random numbers from a seed and a portable generator.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

use crate::{Matrix, Vector};

/// A seeded source of random numbers (ChaCha with 8 rounds).
///
/// ```
/// # use foml::prelude::*;
/// let mut random = Random::new(7);
/// let x = random.uniform_vector(10, 0.0, 1.0);
/// let t = x.map(f64::sin) + 0.3 * random.normal_vector(10);
/// assert_eq!(x, Random::new(7).uniform_vector(10, 0.0, 1.0));
/// assert_eq!(t.len(), 10);
/// ```
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// A generator that always gives the same numbers for the same seed.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One draw from any distribution in [`rand_distr`].
    pub fn draw<T>(&mut self, distribution: impl Distribution<T>) -> T {
        distribution.sample(&mut self.0)
    }

    /// A number spread evenly between `low` and `high`.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    /// A draw from the standard normal distribution, $N(0, 1)$.
    pub fn normal(&mut self) -> f64 {
        self.draw(StandardNormal)
    }

    /// `n` numbers spread evenly between `low` and `high`.
    pub fn uniform_vector(&mut self, n: usize, low: f64, high: f64) -> Vector {
        Vector::from_fn(n, |_, _| self.uniform(low, high))
    }

    /// `n` draws from $N(0, 1)$. Multiply by $σ$ for noise of that standard deviation.
    pub fn normal_vector(&mut self, n: usize) -> Vector {
        Vector::from_fn(n, |_, _| self.normal())
    }

    /// `n` draws that are 1 with probability `mu`, and otherwise 0.
    pub fn bernoulli_vector(&mut self, n: usize, mu: f64) -> Vector {
        self.uniform_vector(n, 0.0, 1.0).map(|u| f64::from(u < mu))
    }

    /// Uniform numbers, drawn row by row so that asking for more rows keeps the first ones.
    pub fn uniform_matrix(&mut self, rows: usize, columns: usize, low: f64, high: f64) -> Matrix {
        Matrix::from_fn(columns, rows, |_, _| self.uniform(low, high)).transpose()
    }

    /// Draws from $N(0, 1)$, row by row so that asking for more rows keeps the first ones.
    pub fn normal_matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        Matrix::from_fn(columns, rows, |_, _| self.normal()).transpose()
    }

    /// A position, drawn with these probabilities.
    pub(crate) fn pick(&mut self, probabilities: &[f64]) -> usize {
        let mut left = self.uniform(0.0, probabilities.iter().sum());
        let used_up = probabilities.iter().position(|p| {
            left -= p;
            left < 0.0
        });
        used_up.unwrap_or(probabilities.len() - 1)
    }

    /// The numbers 0 to `n` − 1 in a random order.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..n).collect();
        order.shuffle(&mut self.0);
        order
    }
}
