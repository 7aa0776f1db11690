//! # The best point on the ROC curve
//!
//! A test gives each case a score, and raises the alarm when the score is at or above a threshold.
//! You have tried it on a sample, and will now use it on a population in which a share
//! `prevalence` of the cases are positive. A missed positive costs `miss`, a false alarm costs 1,
//! and a right answer costs nothing.
//!
//! Take each threshold's true-positive and false-positive rates from the sample. Return the least
//! expected cost per case, in the population, that any threshold achieves. The threshold may be
//! any number, so it may raise the alarm always, or never.
//!
//! - `scores` has one score for each case, in no special order. Some may be equal.
//! - `positive` says which cases are positive. Both kinds occur.
//! - `prevalence` is strictly between 0 and 1, and `miss` is above 0.
//!
//! For example, the threshold 4 here misses half the positives and raises no false alarm, at a
//! cost of 0.1 × 5 × ½. The threshold 2 misses none, but costs 0.9 × ½:
//!
//! ```rust
//! let scores = dvector![1.0, 2.0, 3.0, 4.0];
//! let positive = vec![false, true, false, true];
//! let prevalence = 0.1;
//! let miss = 5.0;
//! let expected = 0.25;
//! ```
//!
//! ## Hints
//!
//! 1. The two rates carry over from the sample to the population. The share of positives does not.
//! 2. A case is a miss with probability prevalence × (1 − TPR), and a false alarm with probability
//!    (1 − prevalence) × FPR.
//! 3. The rates change only at the scores. Try each score as the threshold, and `f64::INFINITY`.

use nalgebra::DVector;

type Vector = DVector<f64>;

/// The expected cost per case at the best threshold.
pub fn least_cost(scores: &Vector, positive: &[bool], prevalence: f64, miss: f64) -> f64 {
    let cost_at = |threshold: f64| {
        let tpr = alarm_rate(scores, positive, true, threshold);
        let fpr = alarm_rate(scores, positive, false, threshold);
        prevalence * (1.0 - tpr) * miss + (1.0 - prevalence) * fpr
    };
    // The lowest score always raises the alarm, and an infinite threshold never does.
    let costs = scores.iter().map(|&score| cost_at(score));
    costs.fold(cost_at(f64::INFINITY), f64::min)
}

/// Among the cases of one kind, the share that raise the alarm.
fn alarm_rate(scores: &Vector, positive: &[bool], kind: bool, threshold: f64) -> f64 {
    let cases = (0..scores.len()).filter(|&n| positive[n] == kind);
    let alarms = cases.clone().filter(|&n| scores[n] >= threshold);
    alarms.count() as f64 / cases.count() as f64
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 3;
    pub const RULE: Rule = Rule::relative(1e-9).or_absolute(1e-12);

    type Input = (Vector, Vec<bool>, f64, f64);

    /// different scores
    pub fn input_distinct(random: &mut Random, size: usize) -> Input {
        let positive: Vec<bool> = (0..4 + 3 * size).map(|n| n % 3 == 1).collect();
        let mut scores = Vector::zeros(positive.len());
        for n in 0..positive.len() {
            // The small last term keeps rounded scores apart.
            scores[n] = random.normal() + 0.8 * f64::from(positive[n]) + 1e-4 * n as f64;
        }
        // One pair is out of order, so that no threshold is perfect.
        if scores[0] < scores[1] {
            scores.swap_rows(0, 1);
        }
        let prevalence = (10 + random.index(20)) as f64 / 100.0;
        (scores, positive, prevalence, (2 + random.index(6)) as f64)
    }

    /// scores with ties
    pub fn input_tied(random: &mut Random, size: usize) -> Input {
        let (scores, positive, prevalence, miss) = input_distinct(random, size);
        // One case of each kind shares the top score, and no threshold can part them.
        let mut scores = scores.map(f64::floor);
        let top = scores.max();
        (scores[1], scores[2]) = (top, top);
        (scores, positive, prevalence / size as f64, miss)
    }

    /// a very rare condition
    pub fn input_rare(random: &mut Random, size: usize) -> Input {
        let (mut scores, positive, prevalence, miss) = input_distinct(random, size);
        if size % 2 == 1 {
            scores[0] = scores.max() + 1.0;
        }
        (scores, positive, prevalence / 100.0, miss)
    }

    /// The cost after each case in turn joins the alarms, from the highest score down.
    fn sweep(scores: &Vector, positive: &[bool], prevalence: f64, miss: f64) -> Vec<(f64, f64)> {
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&m, &n| scores[n].total_cmp(&scores[m]));
        let positives = positive.iter().filter(|&&is| is).count() as f64;
        let negatives = scores.len() as f64 - positives;
        let mut cost = prevalence * miss;
        let mut steps = vec![(f64::INFINITY, cost)];
        for n in order {
            if positive[n] {
                cost -= prevalence * miss / positives;
            } else {
                cost += (1.0 - prevalence) / negatives;
            }
            steps.push((scores[n], cost));
        }
        steps
    }

    fn least_after_ties(steps: &[(f64, f64)]) -> f64 {
        let groups = steps.chunk_by(|a, b| a.0 == b.0);
        let costs = groups.map(|tied| tied[tied.len() - 1].1);
        costs.fold(f64::INFINITY, f64::min)
    }

    /// This is the cost in the sample. The population has another share of positives, so weight
    /// the two rates by `prevalence` and 1 − `prevalence`.
    pub fn mistake_sample_share(scores: &Vector, positive: &[bool], _: f64, miss: f64) -> f64 {
        let share = positive.iter().filter(|&&is| is).count() as f64 / scores.len() as f64;
        least_cost(scores, positive, share, miss)
    }

    /// One threshold is missing: above every score. For a rare condition, never raising the alarm
    /// can be the cheapest rule.
    pub fn mistake_some_alarm(scores: &Vector, positive: &[bool], share: f64, miss: f64) -> f64 {
        least_after_ties(&sweep(scores, positive, share, miss)[1..])
    }

    /// This cuts the sorted list between two equal scores, which no threshold can do. Tied cases
    /// raise the alarm together.
    pub fn mistake_split_ties(scores: &Vector, positive: &[bool], share: f64, miss: f64) -> f64 {
        let steps = sweep(scores, positive, share, miss);
        steps.iter().map(|step| step.1).fold(f64::MAX, f64::min)
    }

    /// Sorts once, and updates the cost as the threshold falls.
    pub fn alternative_sweep(scores: &Vector, positive: &[bool], share: f64, miss: f64) -> f64 {
        least_after_ties(&sweep(scores, positive, share, miss))
    }
}
