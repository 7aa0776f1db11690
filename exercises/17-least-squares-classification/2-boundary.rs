//! # How far to the boundary?
//!
//! A linear classifier has an output yₖ(x) = wₖ₀ + wₖᵀx for each class, and chooses the class
//! whose output is largest. Least-squares outputs are not probabilities, so they say little about
//! how safe a decision is. Geometry says more. Classify one point, and find the shortest distance
//! that it must move to reach the region of another class.
//!
//! - `w_tilde` is the (D + 1) × K matrix W̃: column k is class k's weights, and row 0 holds the
//!   biases. No two classes have the same wₖ.
//! - `x` is the point, of length D, with no leading 1. It does not lie on a boundary.
//!
//! Return the class, from 0 to K − 1, and the Euclidean distance, which is positive. For example,
//! with y₀ = 0 and y₁ = −5 + 3x₁ + 4x₂, the point (3, 4) is in class 1, and the nearest point of
//! the boundary is (0.6, 0.8):
//!
//! ```rust
//! let w_tilde = dmatrix![0.0, -5.0; 0.0, 3.0; 0.0, 4.0];
//! let x = dvector![3.0, 4.0];
//! let expected = (1, 4.0);
//! ```
//!
//! ## Hints
//!
//! 1. Start with two classes. The boundary is where yₖ(x) − yⱼ(x) = 0. What shape is that, and
//!    which vector is perpendicular to it?
//! 2. It is a hyperplane with normal wₖ − wⱼ. A unit step along the normal changes yₖ − yⱼ by
//!    ‖wₖ − wⱼ‖, so the distance is (yₖ − yⱼ) / ‖wₖ − wⱼ‖. The biases are no part of the normal.
//! 3. With more classes, the point leaves class k as soon as it crosses any one of these K − 1
//!    hyperplanes. `w_tilde.rows(1, x.len())` is W̃ without its biases.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The class of `x`, and its distance from the nearest decision boundary.
pub fn classify(w_tilde: &Matrix, x: &Vector) -> (usize, f64) {
    let y = w_tilde.transpose() * x.clone().insert_row(0, 1.0);
    let k = y.imax();
    // Class k's region is the intersection of the half-spaces yₖ > yⱼ, so the way out is through
    // the nearest of their hyperplanes. That need not be the runner-up's.
    let w = w_tilde.rows(1, x.len());
    let distance = (0..y.len())
        .filter(|&j| j != k)
        .map(|j| (y[k] - y[j]) / (w.column(k) - w.column(j)).norm())
        .fold(f64::INFINITY, f64::min);
    (k, distance)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-6);

    /// Draws until the point is clear of every boundary and `is_wanted` holds.
    fn draw(
        random: &mut Random,
        dimensions: usize,
        classes: usize,
        is_wanted: fn(&Matrix, &Vector) -> bool,
    ) -> (Matrix, Vector) {
        loop {
            let (w_tilde, x) = (
                random.matrix(dimensions + 1, classes),
                random.vector(dimensions),
            );
            let first = w_tilde.row(1);
            let are_distinct = (0..classes).all(|k| (0..k).all(|j| first[j] != first[k]));
            if are_distinct && classify(&w_tilde, &x).1 > 0.01 && is_wanted(&w_tilde, &x) {
                return (w_tilde, x);
            }
        }
    }

    /// two classes
    pub fn input_two(random: &mut Random, size: usize) -> (Matrix, Vector) {
        draw(random, size + 1, 2, |_, _| true)
    }

    /// three classes in the plane, where the outputs are all negative
    pub fn input_negative(random: &mut Random, _: usize) -> (Matrix, Vector) {
        draw(random, 2, 3, |w_tilde, x| outputs(w_tilde, x).max() < 0.0)
    }

    /// many classes, whose outputs change at different rates
    pub fn input_many(random: &mut Random, size: usize) -> (Matrix, Vector) {
        draw(random, 2 + size / 2, size + 3, |w_tilde, x| {
            mistake_runner_up(w_tilde, x).1 > 1.1 * classify(w_tilde, x).1
        })
    }

    fn outputs(w_tilde: &Matrix, x: &Vector) -> Vector {
        w_tilde.transpose() * x.clone().insert_row(0, 1.0)
    }

    /// The winner, the runner-up, and the gap between their outputs.
    fn top_two(w_tilde: &Matrix, x: &Vector) -> (usize, usize, f64) {
        let mut y = outputs(w_tilde, x);
        let (k, best) = y.argmax();
        y[k] = f64::NEG_INFINITY;
        (k, y.imax(), best - y.max())
    }

    /// This is the distance to the boundary with the runner-up. A class that is further behind
    /// can catch up faster, so its boundary can be nearer.
    pub fn mistake_runner_up(w_tilde: &Matrix, x: &Vector) -> (usize, f64) {
        let (k, j, gap) = top_two(w_tilde, x);
        (
            k,
            gap / (w_tilde.column(k) - w_tilde.column(j)).remove_row(0).norm(),
        )
    }

    /// This is the gap between the two largest outputs, which is no distance: doubling W̃ doubles
    /// it, yet moves no boundary.
    pub fn mistake_gap(w_tilde: &Matrix, x: &Vector) -> (usize, f64) {
        let (k, _, gap) = top_two(w_tilde, x);
        (k, gap)
    }

    /// The length that you divide by includes the biases. They shift a boundary but do not turn
    /// it, so they are no part of its normal.
    pub fn mistake_bias_in_normal(w_tilde: &Matrix, x: &Vector) -> (usize, f64) {
        // With a row of zero biases on top, the old biases count as weights of an input fixed at 1.
        classify(
            &w_tilde.clone().insert_row(0, 0.0),
            &x.clone().insert_row(0, 1.0),
        )
    }

    /// Walks to the foot of the perpendicular on each hyperplane, and measures the walk.
    pub fn alternative_nearest_point(w_tilde: &Matrix, x: &Vector) -> (usize, f64) {
        let (k, ..) = top_two(w_tilde, x);
        let walks = (0..w_tilde.ncols()).filter(|&j| j != k).map(|j| {
            let plane = w_tilde.column(j) - w_tilde.column(k);
            let normal = plane.rows(1, x.len());
            let foot = x - normal * (plane[0] + normal.dot(x)) / normal.norm_squared();
            foot.metric_distance(x)
        });
        (k, walks.min_by(f64::total_cmp).unwrap())
    }
}
