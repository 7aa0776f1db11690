//! # A bowl with several constraints
//!
//! Minimise f(w) = ½wᵀAw − bᵀw, subject to the K constraints Cw = d. Use the Lagrangian
//!
//! L(w, λ) = f(w) + λᵀ(d − Cw), where λ is a vector of K multipliers.
//!
//! - `a` is M × M, symmetric and positive definite, and `b` has M entries.
//! - `c` is K × M, with K < M and independent rows, and `d` has K entries.
//!
//! Return the pair (w, λ). With this sign, λₖ is the rate at which the least f grows with dₖ.
//! For example, the point of the line w₁ + w₂ = 2 that is nearest to the origin:
//!
//! ```rust
//! let a = dmatrix![1.0, 0.0; 0.0, 1.0];
//! let b = dvector![0.0, 0.0];
//! let c = dmatrix![1.0, 1.0];
//! let d = dvector![2.0];
//! let expected = (dvector![1.0, 1.0], dvector![1.0]);
//! ```
//!
//! ## Hints
//!
//! 1. Set the gradient of L with respect to w to zero, and solve for w in terms of λ.
//! 2. That gives w = A⁻¹(b + Cᵀλ). Which equation have you not used yet?
//! 3. Put w into Cw = d, to get (CA⁻¹Cᵀ)λ = d − CA⁻¹b. Solve for λ, and then find w.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The minimum w, and its Lagrange multipliers λ.
pub fn minimise(a: &Matrix, b: &Vector, c: &Matrix, d: &Vector) -> (Vector, Vector) {
    let bowl = a.clone().cholesky().expect("A is positive definite");
    // ∇L = Aw − b − Cᵀλ = 0: the free minimum, and a move away from it for each multiplier.
    let (free, moves) = (bowl.solve(b), bowl.solve(&c.transpose()));
    // The multipliers must make up what the free minimum lacks of Cw = d.
    let effects = (c * &moves).cholesky().expect("C has independent rows");
    let lambda = effects.solve(&(d - c * &free));
    (free + moves * &lambda, lambda)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    fn problem(random: &mut Random, m: usize, k: usize) -> (Matrix, Vector, Matrix, Vector) {
        let root = random.matrix(m, m);
        let a = root.transpose() * root + Matrix::identity(m, m);
        let c = random.design(m, k).transpose();
        (a, random.vector(m), c, random.vector(k))
    }

    /// one constraint
    pub fn input_one(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        problem(random, size + 1, 1)
    }

    /// several constraints
    pub fn input_several(random: &mut Random, size: usize) -> (Matrix, Vector, Matrix, Vector) {
        problem(random, size + 2, 2 + size / 2)
    }

    /// Your w is right, but λ has the other sign. The statement's Lagrangian has d − Cw.
    pub fn mistake_sign(a: &Matrix, b: &Vector, c: &Matrix, d: &Vector) -> (Vector, Vector) {
        let (w, lambda) = minimise(a, b, c, d);
        (w, -lambda)
    }

    /// The gradient of ½wᵀAw is Aw, not 2Aw: the half cancels the two.
    pub fn mistake_two(a: &Matrix, b: &Vector, c: &Matrix, d: &Vector) -> (Vector, Vector) {
        minimise(&(2.0 * a), b, c, d)
    }

    /// This minimises ½wᵀAw + bᵀw. The gradient of −bᵀw is −b, so Aw = b + Cᵀλ.
    pub fn mistake_plus_b(a: &Matrix, b: &Vector, c: &Matrix, d: &Vector) -> (Vector, Vector) {
        minimise(a, &-b, c, d)
    }

    /// Both conditions as one system of M + K equations.
    pub fn alternative_blocks(a: &Matrix, b: &Vector, c: &Matrix, d: &Vector) -> (Vector, Vector) {
        let (k, m) = c.shape();
        let mut system = a.clone().resize(m + k, m + k, 0.0);
        system.view_mut((0, m), (m, k)).copy_from(&-c.transpose());
        system.view_mut((m, 0), (k, m)).copy_from(c);
        let right_side = Vector::from_iterator(m + k, b.iter().chain(d).copied());
        let both = system.lu().solve(&right_side).unwrap();
        (both.rows(0, m).into_owned(), both.rows(m, k).into_owned())
    }
}
