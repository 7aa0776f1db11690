//! What an exercise's `grading` module works with: seeded inputs, and the rule for comparing.

use harness::prelude::{Matrix, Vector};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

/// How an answer is held against the solution's. Integers, truth values and shapes must be equal.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub relative: f64,
    pub absolute: f64,
    pub either_sign: bool,
}

impl Rule {
    /// Each entry may be off by `tolerance` times the largest entry of its vector or matrix.
    pub const fn relative(tolerance: f64) -> Self {
        Self {
            relative: tolerance,
            absolute: 0.0,
            either_sign: false,
        }
    }

    /// Also allows an error of `tolerance` whatever the size, for answers that can be zero.
    pub const fn or_absolute(self, tolerance: f64) -> Self {
        Self {
            absolute: tolerance,
            ..self
        }
    }

    /// Accepts each vector, and each column of a matrix, with either sign.
    pub const fn up_to_sign(self) -> Self {
        Self {
            either_sign: true,
            ..self
        }
    }
}

/// The only randomness that a generator may use, so that a seed always gives the same cases.
pub struct Random(ChaCha8Rng);

impl Random {
    /// Streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    /// One of 0, 1, …, `count` − 1.
    pub fn index(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// A standard normal number, rounded to two decimals so that a failing input is easy to read.
    pub fn normal(&mut self) -> f64 {
        (100.0 * self.0.sample::<f64, _>(StandardNormal)).round() / 100.0
    }

    pub fn vector(&mut self, length: usize) -> Vector {
        Vector::from_fn(length, |_, _| self.normal())
    }

    pub fn matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        Matrix::from_fn(rows, columns, |_, _| self.normal())
    }

    /// A matrix whose columns are far from dependent: its condition number is below 30.
    pub fn design(&mut self, rows: usize, columns: usize) -> Matrix {
        assert!(
            rows >= columns,
            "{columns} independent columns need as many rows"
        );
        loop {
            let phi = self.matrix(rows, columns);
            let squares = (phi.transpose() * &phi).symmetric_eigenvalues();
            if squares.max() < 900.0 * squares.min() {
                return phi;
            }
        }
    }

    /// A matrix with orthonormal columns.
    pub fn orthonormal(&mut self, rows: usize, columns: usize) -> Matrix {
        self.design(rows, columns).qr().q()
    }

    /// Columns 1, x, x², … for evenly spread, jittered x in [−1, 1].
    pub fn polynomial(&mut self, rows: usize, columns: usize) -> Matrix {
        let x = Vector::from_fn(rows, |n, _| {
            2.0 * (n as f64 + self.uniform(0.2, 0.8)) / rows as f64 - 1.0
        });
        Matrix::from_fn(rows, columns, |n, j| x[n].powi(j as i32))
    }

    /// Points around a centre for each class, and their labels, shuffled. Class k has `counts[k]` rows.
    pub fn classes(&mut self, counts: &[usize], dimensions: usize) -> (Matrix, Vec<usize>) {
        let mut labels: Vec<usize> = (0..counts.len()).flat_map(|k| vec![k; counts[k]]).collect();
        labels.shuffle(&mut self.0);
        let centres = 2.0 * self.matrix(counts.len(), dimensions);
        (
            centres.select_rows(&labels) + self.design(labels.len(), dimensions),
            labels,
        )
    }

    /// Points away from the origin whose covariance has exactly these non-zero eigenvalues.
    pub fn cloud(&mut self, rows: usize, dimensions: usize, variances: &[f64]) -> Matrix {
        let rank = variances.len();
        // Columns orthogonal to the column of ones have zero mean.
        let basis = self.design(rows, rank).insert_column(0, 1.0).qr().q();
        let scores = Matrix::from_fn(rows, rank, |n, i| {
            basis[(n, i + 1)] * (rows as f64 * variances[i]).sqrt()
        });
        let mean = self.vector(dimensions).map(|entry| entry + entry.signum());
        scores * self.orthonormal(dimensions, rank).transpose()
            + Vector::repeat(rows, 1.0) * mean.transpose()
    }

    /// Falling variances, each at most 0.7 of the one before, so that the eigenvectors are well defined.
    pub fn spectrum(&mut self, count: usize) -> Vec<f64> {
        let first = self.uniform(2.0, 9.0);
        let falling =
            std::iter::successors(Some(first), |last| Some(last * self.uniform(0.4, 0.7)));
        falling.take(count).collect()
    }
}
