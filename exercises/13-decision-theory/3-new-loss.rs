//! # A decision under a new loss
//!
//! A power station must fix tomorrow's output y before it knows the demand t. Both a surplus and a
//! shortage cost more than in proportion to their size, but not equally:
//!
//! - if y ≥ t, the loss is `surplus` × (y − t)²;
//! - if y < t, the loss is `shortage` × (t − y)².
//!
//! Both prices are positive. The demand takes one of the distinct values in `demands`, which are
//! in no special order, with the positive `probabilities`, which add up to 1.
//!
//! Return the y with the least expected loss, to six significant digits or better. It can be any
//! real number. For example, here the slope of the expected loss is (y − 10) − 3(20 − y):
//!
//! ```rust
//! let demands = dvector![20.0, 10.0];
//! let probabilities = dvector![0.5, 0.5];
//! let surplus = 1.0;
//! let shortage = 3.0;
//! let expected = 17.5;
//! ```
//!
//! ## Hints
//!
//! 1. Do as the lesson did for the mean and the median: differentiate the expected loss with
//!    respect to y. With equal prices, you should get the mean.
//! 2. Half the slope is Σᵢ pᵢcᵢ(y − tᵢ), where cᵢ is `surplus` if tᵢ ≤ y and `shortage` if not. So
//!    y is a weighted mean of the demands, but the weights depend on y.
//! 3. The slope only ever rises with y. It is negative at the least demand and positive at the
//!    greatest, so halve that interval 60 times, always keeping the half where the sign changes.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The output with the least expected loss.
pub fn best_output(demands: &Vector, probabilities: &Vector, surplus: f64, shortage: f64) -> f64 {
    // Half the derivative of the expected loss. It is continuous, and it rises with y.
    let slope = |y: f64| {
        let price = |t: f64| if y >= t { surplus } else { shortage };
        probabilities.dot(&demands.map(|t| price(t) * (y - t)))
    };
    // Its one zero lies between the extreme demands. Sixty halvings use up an f64's digits.
    let (mut low, mut high) = (demands.min(), demands.max());
    for _ in 0..60 {
        let middle = 0.5 * (low + high);
        if slope(middle) < 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-5);

    type Input = (Vector, Vector, f64, f64);

    fn forecast(random: &mut Random, count: usize, surplus: f64, shortage: f64) -> Input {
        let mut free: Vec<f64> = (10..100).map(f64::from).collect();
        let demands = Vector::from_fn(count, |_, _| free.remove(random.index(free.len())));
        let odds = Vector::from_fn(count, |_, _| (1 + random.index(9)) as f64);
        (demands, &odds / odds.sum(), surplus, shortage)
    }

    /// two possible demands
    pub fn input_two(random: &mut Random, size: usize) -> Input {
        forecast(random, 2, 1.0, (size + 1) as f64)
    }

    /// many demands, and a dear shortage
    pub fn input_shortage(random: &mut Random, size: usize) -> Input {
        forecast(random, 3 * size, 2.0, (10 * size) as f64)
    }

    /// many demands, and a dear surplus
    pub fn input_surplus(random: &mut Random, size: usize) -> Input {
        forecast(random, 3 * size, (8 * size) as f64, 0.5)
    }

    /// The mean of the demands, each weighted by its probability and by its price at this y.
    fn reweighted(demands: &Vector, probabilities: &Vector, prices: [f64; 2], y: f64) -> f64 {
        let weights = demands
            .map(|t| prices[usize::from(y < t)])
            .component_mul(probabilities);
        weights.dot(demands) / weights.sum()
    }

    /// This is the mean, which is best only when the two prices are equal. Lean away from the
    /// dearer mistake.
    pub fn mistake_mean(
        demands: &Vector,
        probabilities: &Vector,
        _surplus: f64,
        _shortage: f64,
    ) -> f64 {
        probabilities.dot(demands)
    }

    /// The prices are the wrong way round. A shortage is y < t, and a dear one should push y up.
    pub fn mistake_swapped(
        demands: &Vector,
        probabilities: &Vector,
        surplus: f64,
        shortage: f64,
    ) -> f64 {
        best_output(demands, probabilities, shortage, surplus)
    }

    /// This is the best of the listed demands. With a squared loss the best output usually lies
    /// between two of them, as a mean does.
    pub fn mistake_listed_only(
        demands: &Vector,
        probabilities: &Vector,
        surplus: f64,
        shortage: f64,
    ) -> f64 {
        let loss = |y: f64, t: f64| (if y >= t { surplus } else { shortage }) * (y - t).powi(2);
        demands[demands
            .map(|y| probabilities.dot(&demands.map(|t| loss(y, t))))
            .imin()]
    }

    /// The prices were assigned by which side of the *mean* each demand is on. What counts is its
    /// side of the answer, and moving y can carry it past some of the demands.
    pub fn mistake_sides_of_the_mean(
        demands: &Vector,
        probabilities: &Vector,
        surplus: f64,
        shortage: f64,
    ) -> f64 {
        reweighted(
            demands,
            probabilities,
            [surplus, shortage],
            probabilities.dot(demands),
        )
    }

    /// Takes the weighted mean again and again, until no demand changes sides.
    pub fn alternative_reweighting(
        demands: &Vector,
        probabilities: &Vector,
        surplus: f64,
        shortage: f64,
    ) -> f64 {
        (0..=demands.len()).fold(probabilities.dot(demands), |y, _| {
            reweighted(demands, probabilities, [surplus, shortage], y)
        })
    }

    /// Searches the expected loss itself, with no derivative.
    pub fn alternative_thirds(
        demands: &Vector,
        probabilities: &Vector,
        surplus: f64,
        shortage: f64,
    ) -> f64 {
        let loss = |y: f64, t: f64| (if y >= t { surplus } else { shortage }) * (y - t).powi(2);
        let risk = |y| probabilities.dot(&demands.map(|t| loss(y, t)));
        let (mut low, mut high) = (demands.min(), demands.max());
        while high - low > 1e-7 {
            let third = (high - low) / 3.0;
            if risk(low + third) < risk(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        low
    }
}
