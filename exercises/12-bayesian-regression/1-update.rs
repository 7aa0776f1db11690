//! # Update a belief about the weights
//!
//! Your belief about M weights is the Gaussian N(w | m₀, S₀). It may be what yesterday's data left
//! you with, so m₀ need not be zero, nor S₀ diagonal. Today you observe t = Φw + noise, where the
//! noise is Gaussian and independent from row to row. Find the posterior.
//!
//! - `m0` is m₀, and `s0` is the *covariance* S₀, which is positive definite.
//! - `phi` is the N × M design matrix. N is at least 1, and may be less than M.
//! - `t` holds the N targets.
//! - `beta` is the noise *precision* β, which is one over its variance.
//!
//! Return the posterior's mean and covariance. For example, this observation is of w₀ + w₁:
//!
//! ```rust
//! let m0 = dvector![1.0, 0.0];
//! let s0 = dmatrix![0.5, 0.0; 0.0, 1.0];
//! let phi = dmatrix![1.0, 1.0];
//! let t = dvector![5.0];
//! let beta = 2.0;
//! let expected = (dvector![2.0, 2.0], dmatrix![0.375, -0.25; -0.25, 0.5]);
//! ```
//!
//! ## Hints
//!
//! 1. Add the exponents of the prior and the likelihood. The part that is quadratic in w gives the
//!    posterior's precision, and the linear part gives its precision times its mean.
//! 2. Precisions add: S⁻¹ = S₀⁻¹ + βΦᵀΦ. To invert `a`, use `a.clone().try_inverse().unwrap()`.
//! 3. The mean is S(S₀⁻¹m₀ + βΦᵀt).

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The mean and covariance of the weights once `t` has been seen.
pub fn update(m0: &Vector, s0: &Matrix, phi: &Matrix, t: &Vector, beta: f64) -> (Vector, Matrix) {
    let prior_precision = invert(s0);
    // Precisions add, and so do the means when each is weighted by its precision.
    let s = invert(&(&prior_precision + beta * phi.transpose() * phi));
    let m = &s * (prior_precision * m0 + beta * phi.transpose() * t);
    (m, s)
}

fn invert(a: &Matrix) -> Matrix {
    a.clone().cholesky().expect("positive definite").inverse()
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 2;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-10);

    type Input = (Vector, Matrix, Matrix, Vector, f64);

    fn observe(random: &mut Random, m0: Vector, s0: Matrix, n: usize) -> Input {
        let (phi, t) = (random.matrix(n, m0.len()), random.vector(n));
        (m0, s0, phi, t, (2 + random.index(7)) as f64)
    }

    /// a prior with mean zero and covariance I/α
    pub fn input_first_day(random: &mut Random, size: usize) -> Input {
        let m = size + 1;
        let s0 = Matrix::identity(m, m) / (2 + random.index(4)) as f64;
        observe(random, Vector::zeros(m), s0, 3 * size)
    }

    /// any prior, and fewer observations than weights
    pub fn input_later(random: &mut Random, size: usize) -> Input {
        let m = size + 1;
        let (m0, root) = (random.vector(m), random.matrix(m, m));
        let s0 = &root * root.transpose() + Matrix::identity(m, m);
        observe(random, m0, s0, size)
    }

    /// The prior's mean was left out, as if it were zero. It pulls on the posterior's mean with the
    /// term S₀⁻¹m₀.
    pub fn mistake_zero_mean(
        m0: &Vector,
        s0: &Matrix,
        phi: &Matrix,
        t: &Vector,
        beta: f64,
    ) -> (Vector, Matrix) {
        update(&(m0 * 0.0), s0, phi, t, beta)
    }

    /// S₀ was used where its inverse belongs. It is precisions that add, and S₀ is a covariance.
    pub fn mistake_not_inverted(
        m0: &Vector,
        s0: &Matrix,
        phi: &Matrix,
        t: &Vector,
        beta: f64,
    ) -> (Vector, Matrix) {
        update(m0, &invert(s0), phi, t, beta)
    }

    /// This treats β as the variance of the noise. It is the precision: the larger it is, the more
    /// the data count.
    pub fn mistake_variance(
        m0: &Vector,
        s0: &Matrix,
        phi: &Matrix,
        t: &Vector,
        beta: f64,
    ) -> (Vector, Matrix) {
        update(m0, s0, phi, t, 1.0 / beta)
    }

    /// The mean is right, but the matrix is the posterior's precision. Return its inverse.
    pub fn mistake_precision(
        m0: &Vector,
        s0: &Matrix,
        phi: &Matrix,
        t: &Vector,
        beta: f64,
    ) -> (Vector, Matrix) {
        let (m, s) = update(m0, s0, phi, t, beta);
        (m, invert(&s))
    }

    /// One observation at a time, with no inverse.
    pub fn alternative_sequential(
        m0: &Vector,
        s0: &Matrix,
        phi: &Matrix,
        t: &Vector,
        beta: f64,
    ) -> (Vector, Matrix) {
        let (mut m, mut s) = (m0.clone(), s0.clone());
        for n in 0..t.len() {
            let row = phi.row(n).transpose();
            let shared = &s * &row;
            let gain = &shared / (1.0 / beta + row.dot(&shared));
            m += &gain * (t[n] - row.dot(&m));
            s -= gain * shared.transpose();
        }
        (m, s)
    }
}
