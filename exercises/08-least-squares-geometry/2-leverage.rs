//! # How hard each point pulls
//!
//! Raise one target tₙ by 1, keep the others, and fit again by least squares. The fitted value yₙ
//! at that same point rises by some amount hₙ, called the point's *leverage*. Near 0, the fit
//! ignores the point; near 1, the fit follows it wherever it goes. Find every point's leverage.
//! You are not given t, because you will find that you do not need it.
//!
//! - `phi` is the N × M design matrix Φ, with one row per observation. N > M, and the columns are
//!   linearly independent. Use them as they are: do not add a column of ones.
//!
//! Return the vector of h₀, h₁, …, in the order of the rows. For example, with a line fitted at
//! x = 0, 1, 2 and 3, the two ends pull hardest:
//!
//! ```rust
//! let phi = dmatrix![1.0, 0.0; 1.0, 1.0; 1.0, 2.0; 1.0, 3.0];
//! let expected = dvector![0.7, 0.3, 0.3, 0.7];
//! ```
//!
//! ## Hints
//!
//! 1. The fit is linear in the targets: y = Ht, where H is the hat matrix. Write out yₙ as a sum,
//!    and see which term changes.
//! 2. The leverages are the diagonal of H = Φ(ΦᵀΦ)⁻¹Φᵀ. They add up to M, which makes a good check.
//! 3. With Φ = QR, H = QQᵀ, so hₙ is the squared length of row n of Q: `q.row(n).norm_squared()`.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The leverage of each row of `phi`.
pub fn leverage(phi: &Matrix) -> Vector {
    // y = Ht, so ∂yₙ/∂tₙ = Hₙₙ, whatever t is.
    let q = phi.clone().qr().q();
    // H = QQᵀ has N² entries, but its diagonal needs only the rows of Q.
    Vector::from_fn(phi.nrows(), |n, _| q.row(n).norm_squared())
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// small random designs
    pub fn input_small(random: &mut Random, size: usize) -> Matrix {
        random.design(size + 4, size + 1)
    }

    /// polynomial designs
    pub fn input_polynomial(random: &mut Random, size: usize) -> Matrix {
        random.polynomial(5 * size, size + 1)
    }

    /// one point far from the rest
    pub fn input_far_point(random: &mut Random, size: usize) -> Matrix {
        let mut x = random.design(4 * size + 2, size);
        x.row_mut(random.index(4 * size)).add_scalar_mut(20.0);
        x.insert_column(0, 1.0)
    }

    fn hat(phi: &Matrix) -> Matrix {
        phi * (phi.transpose() * phi).try_inverse().unwrap() * phi.transpose()
    }

    /// This is the diagonal of ΦΦᵀ, which would change with the units of a column. The hat matrix
    /// has (ΦᵀΦ)⁻¹ in the middle.
    pub fn mistake_no_inverse(phi: &Matrix) -> Vector {
        (phi * phi.transpose()).diagonal()
    }

    /// This is how far yₙ moves when every target rises by 1. Only tₙ rises.
    pub fn mistake_row_sums(phi: &Matrix) -> Vector {
        hat(phi).column_sum()
    }

    /// These are the square roots of the leverages. Hₙₙ is the squared length of row n of Q.
    pub fn mistake_not_squared(phi: &Matrix) -> Vector {
        leverage(phi).map(f64::sqrt)
    }

    /// The diagonal of the whole hat matrix.
    pub fn alternative_hat_matrix(phi: &Matrix) -> Vector {
        hat(phi).diagonal()
    }

    /// H is Φ times its pseudo-inverse.
    pub fn alternative_pseudo_inverse(phi: &Matrix) -> Vector {
        (phi * phi.clone().pseudo_inverse(1e-12).unwrap()).diagonal()
    }
}
