//! # The covariance of a whole population
//!
//! A population is made of K groups, such as species. You know each group's share, mean and
//! covariance, but you no longer have the data. Return the D × D covariance of an individual drawn
//! from the whole population.
//!
//! - `shares` holds the K probabilities πₖ, which add up to one.
//! - `means` is K × D, with the mean μₖ of group k in row k.
//! - `covariances` holds the K matrices Σₖ.
//!
//! In this example the two features are positively correlated within each group, and negatively
//! over all, like the penguins' bills:
//!
//! ```rust
//! let shares = dvector![0.5, 0.5];
//! let means = dmatrix![0.0, 4.0; 4.0, 0.0];
//! let covariances = vec![dmatrix![2.0, 1.0; 1.0, 2.0], dmatrix![2.0, 1.0; 1.0, 2.0]];
//! let expected = dmatrix![6.0, -3.0; -3.0, 6.0];
//! ```
//!
//! ## Hints
//!
//! 1. By the sum and product rules, p(x) = Σₖ πₖ p(x | k). So any expectation is the weighted
//!    average of the groups' expectations. Find the overall mean μ first.
//! 2. The groups' covariances cannot just be averaged, since each is measured from its own mean.
//!    But E[xxᵀ] can be.
//! 3. Within group k, E[xxᵀ] = Σₖ + μₖμₖᵀ. Average that, and subtract μμᵀ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The covariance of x when its group is not known.
pub fn total_covariance(shares: &Vector, means: &Matrix, covariances: &[Matrix]) -> Matrix {
    let mean = shares.transpose() * means;
    let mut total = Matrix::zeros(means.ncols(), means.ncols());
    for (k, within) in covariances.iter().enumerate() {
        // Write x − μ = (x − μₖ) + (μₖ − μ). The cross terms average to zero within the group.
        let offset = means.row(k) - &mean;
        total += shares[k] * (within + offset.transpose() * &offset);
    }
    total
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-8);

    fn groups(random: &mut Random, k: usize, d: usize) -> (Vector, Matrix, Vec<Matrix>) {
        let sizes = Vector::from_fn(k, |_, _| random.uniform(0.1, 1.0));
        let roots: Vec<Matrix> = (0..k).map(|_| random.design(d + 2, d)).collect();
        let covariances = roots.iter().map(|root| root.transpose() * root).collect();
        (&sizes / sizes.sum(), 3.0 * random.matrix(k, d), covariances)
    }

    /// one feature
    pub fn input_one(random: &mut Random, size: usize) -> (Vector, Matrix, Vec<Matrix>) {
        groups(random, size + 1, 1)
    }

    /// several features
    pub fn input_several(random: &mut Random, size: usize) -> (Vector, Matrix, Vec<Matrix>) {
        groups(random, 2 + size / 2, size + 1)
    }

    /// This is only the spread within the groups. The distances between their means add to it.
    pub fn mistake_within(shares: &Vector, means: &Matrix, covariances: &[Matrix]) -> Matrix {
        total_covariance(shares, &(means * 0.0), covariances)
    }

    /// This treats the groups as equally common. Weight each by its share.
    pub fn mistake_equal(shares: &Vector, means: &Matrix, covariances: &[Matrix]) -> Matrix {
        let equal = shares.map(|_| 1.0 / shares.len() as f64);
        total_covariance(&equal, means, covariances)
    }

    /// This is E[xxᵀ], the spread about the origin. A covariance is measured from the overall mean.
    pub fn mistake_origin(shares: &Vector, means: &Matrix, covariances: &[Matrix]) -> Matrix {
        (0..shares.len())
            .map(|k| shares[k] * (&covariances[k] + means.row(k).transpose() * means.row(k)))
            .sum()
    }

    /// The second moment, less the outer product of the mean.
    pub fn alternative_moments(shares: &Vector, means: &Matrix, covariances: &[Matrix]) -> Matrix {
        let mean = means.transpose() * shares;
        mistake_origin(shares, means, covariances) - &mean * mean.transpose()
    }
}
