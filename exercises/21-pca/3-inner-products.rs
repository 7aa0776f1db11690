//! # PCA from inner products alone
//!
//! A few patients, each with a million measurements: when N < D, the N × N matrix of inner
//! products is far smaller than the data. It is also all that PCA needs. Without seeing the
//! points, or even D, find their coordinates zₙᵢ = uᵢᵀ(xₙ − x̄) on the first M principal directions,
//! the unit vectors uᵢ.
//!
//! - `gram` is the N × N matrix K with Kₙₘ = xₙᵀxₘ. The points were *not* centred first.
//! - `m` is M, at least 1. The M largest variances are positive, and differ from all the others.
//!
//! Return the N × M matrix of the zₙᵢ, with a row for each point and the direction of greatest
//! variance in column 0. Either sign of each column is right. For example, the points
//! (1, 0, 0, 0), (1, 1, 0, 0) and (1, 5, 0, 0) lie on a line, at −2, −1 and 3 from their mean:
//!
//! ```rust
//! let gram = dmatrix![1.0, 1.0, 1.0; 1.0, 2.0, 6.0; 1.0, 6.0, 26.0];
//! let m = 1;
//! let expected = dmatrix![-2.0; -1.0; 3.0];
//! ```
//!
//! Use `symmetric_eigen`. The matrices that arise here are singular, and nalgebra's SVD can be
//! wrong on those.
//!
//! ## Hints
//!
//! 1. There are two steps: get the inner products of the *centred* points from K, and get the
//!    coordinates from those. For the first, expand (xₙ − x̄)ᵀ(xₘ − x̄).
//! 2. Centring is multiplication from the left by C = I − 11ᵀ/N, so the centred points X have
//!    XXᵀ = CKC. If v is a unit eigenvector of XXᵀ with eigenvalue μ, then Xᵀv points along a
//!    principal direction. How long is Xᵀv?
//! 3. ‖Xᵀv‖² = μ, so u = Xᵀv / √μ, and the coordinates are Xu = √μ v. Sort the eigenvalues yourself:
//!    nalgebra does not.

use nalgebra::DMatrix;

type Matrix = DMatrix<f64>;

/// The points' coordinates on their first `m` principal directions, from their inner products.
pub fn coordinates(gram: &Matrix, m: usize) -> Matrix {
    let n = gram.nrows();
    // C subtracts the mean row, so the centred points X have XXᵀ = CKC.
    let c = Matrix::identity(n, n).add_scalar(-1.0 / n as f64);
    leading_factors(&c * gram * &c, m)
}

/// If XXᵀv = μv with ‖v‖ = 1, then u = Xᵀv / √μ is a principal direction, and Xu = √μ v.
fn leading_factors(inner_products: Matrix, m: usize) -> Matrix {
    let eigen = inner_products.symmetric_eigen();
    let (mu, v) = (eigen.eigenvalues, eigen.eigenvectors);
    let mut order: Vec<usize> = (0..mu.len()).collect();
    order.sort_by(|&i, &j| mu[j].total_cmp(&mu[i]));
    Matrix::from_fn(mu.len(), m, |n, i| mu[order[i]].sqrt() * v[(n, order[i])])
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).up_to_sign();

    fn gram(random: &mut Random, points: usize) -> Matrix {
        let variances = random.spectrum(points - 1);
        let x = random.cloud(points, 3 * points, &variances);
        &x * x.transpose()
    }

    /// the first direction alone
    pub fn input_one(random: &mut Random, size: usize) -> (Matrix, usize) {
        (gram(random, size + 3), 1)
    }

    /// several directions, in order of variance
    pub fn input_several(random: &mut Random, size: usize) -> (Matrix, usize) {
        (gram(random, size + 3), size + 1)
    }

    /// K holds the inner products of the uncentred points, so these directions are measured from
    /// the origin. Work out the inner products of the centred points first.
    pub fn mistake_not_centred(gram: &Matrix, m: usize) -> Matrix {
        leading_factors(gram.clone(), m)
    }

    /// These columns are unit eigenvectors, so every direction seems to have the same variance.
    /// Each still needs its scale.
    pub fn mistake_unit_columns(gram: &Matrix, m: usize) -> Matrix {
        let z = coordinates(gram, m);
        z.map_with_location(|_, i, entry| entry / z.column(i).norm())
    }

    /// Every coordinate is too small by a factor of √N. A column's mean square is the variance
    /// λ, so its length is √(Nλ), not √λ.
    pub fn mistake_root_n(gram: &Matrix, m: usize) -> Matrix {
        coordinates(gram, m) / (gram.nrows() as f64).sqrt()
    }

    /// Each eigenvector is scaled by its eigenvalue. The eigenvalue is a sum of squared
    /// coordinates, so the scale is its square root.
    pub fn mistake_no_root(gram: &Matrix, m: usize) -> Matrix {
        let z = coordinates(gram, m);
        z.map_with_location(|_, i, entry| entry * z.column(i).norm())
    }

    /// Invents points with the same inner products, and does ordinary PCA on them.
    pub fn alternative_stand_in_points(gram: &Matrix, m: usize) -> Matrix {
        let eigen = gram.clone().symmetric_eigen();
        let x = eigen.eigenvectors
            * Matrix::from_diagonal(&eigen.eigenvalues.map(|mu| mu.max(0.0).sqrt()));
        let centred = x.map_with_location(|_, d, entry| entry - x.column(d).mean());
        let u = leading_factors(centred.transpose() * &centred, m);
        centred * u.map_with_location(|_, i, entry| entry / u.column(i).norm())
    }
}
