//! Positive definite systems, as Newton's method meets them.

use super::backend::{cholesky_root, invert_upper};
use super::{dot, solve_lower, solve_upper};
use crate::Matrix;

/// A = LLᵀ, from A's lower triangle.
pub(crate) struct Cholesky {
    lower: Matrix,
    upper: Matrix,
}

impl Cholesky {
    pub fn new(a: &Matrix) -> Option<Self> {
        let upper = cholesky_root(a.clone())?;
        let lower = upper.transpose();
        Some(Self { lower, upper })
    }

    /// Factorises a matrix that only rounding keeps from being positive definite, by adding as
    /// little as will do to its diagonal.
    pub fn damped(a: &Matrix) -> Option<Self> {
        Self::new(a).or_else(|| {
            (-15..0).find_map(|exponent| {
                let damping = a.diagonal().max() * 10f64.powi(exponent);
                let mut damped = a.clone();
                damped.set_diagonal(&a.diagonal().add_scalar(damping));
                Self::new(&damped)
            })
        })
    }

    /// The least Lᵢᵢ², which estimates A's least eigenvalue from above.
    pub fn least_pivot(&self) -> f64 {
        self.lower.diagonal().min().powi(2)
    }

    /// Tr A⁻¹, whose reciprocal bounds A's least eigenvalue from below.
    pub fn inverse_trace(&self) -> f64 {
        let inverse = invert_upper(&self.upper);
        dot(inverse.as_slice(), inverse.as_slice())
    }

    /// A⁻¹B.
    pub fn solve(&self, b: Matrix) -> Matrix {
        solve_upper(&self.upper, solve_lower(&self.lower, b))
    }
}

/// Solves Ax = b until the residual has shrunk by `tolerance`, given only products with A and with
/// a rough inverse of A.
pub(crate) fn conjugate_gradients(
    times: &dyn Fn(&Matrix) -> Matrix,
    precondition: &dyn Fn(&Matrix) -> Matrix,
    b: &Matrix,
    tolerance: f64,
    iterations: usize,
) -> Option<Matrix> {
    let mut x = Matrix::zeros(b.nrows(), b.ncols());
    let mut residual = b.clone();
    let mut direction = precondition(&residual);
    let mut size = residual.dot(&direction);
    let goal = tolerance * tolerance * size;
    for _ in 0..iterations {
        if size <= goal {
            return Some(x);
        }
        let image = times(&direction);
        let length = size / direction.dot(&image);
        if !(length > 0.0 && length.is_finite()) {
            break;
        }
        x += &direction * length;
        residual -= image * length;
        let guess = precondition(&residual);
        let next_size = residual.dot(&guess);
        direction = guess + direction * (next_size / size);
        size = next_size;
    }
    None
}
