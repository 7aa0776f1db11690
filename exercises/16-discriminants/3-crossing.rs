//! # Crossing a region
//!
//! A linear discriminant has an output yⱼ(x) = wⱼ₀ + wⱼᵀx for each class, and chooses the largest.
//! Walk in a straight line from a to b, through the points x(s) = a + s(b − a) for s from 0 to 1.
//! Because the region of class k is convex, you are inside it for a single stretch of the walk, or
//! never. Find that stretch exactly, without trying values of s one by one.
//!
//! - `w_tilde` is the (D + 1) × K matrix W̃: column j is class j's weights, and row 0 holds the biases.
//! - `a` and `b` have length D, with no leading 1. Neither lies where two outputs are equal.
//! - `k` is the class, from 0 to K − 1. The walk never merely touches its region.
//!
//! Return `Some((enter, leave))`, the first and last s in the region, with 0 ≤ enter < leave ≤ 1,
//! or `None` if the walk misses it. For example, with the outputs −x, 1 and x, class 1 wins between
//! x = −1 and x = 1:
//!
//! ```rust
//! let w_tilde = dmatrix![0.0, 1.0, 0.0; -1.0, 0.0, 1.0];
//! let a = dvector![-2.0];
//! let b = dvector![3.0];
//! let k = 1;
//! let expected = Some((0.2, 0.6));
//! ```
//!
//! ## Hints
//!
//! 1. Class k must lead every rival at once. Deal with one rival at a time.
//! 2. If its lead over a rival is p at a and q at b, then it is (1 − s)p + sq along the way. There
//!    are four cases, by the signs of p and q. When they differ, the lead is 0 at s = p / (p − q).
//! 3. Start with the stretch from 0 to 1. Overtaking a rival can only delay `enter`, and being
//!    overtaken can only bring `leave` forward. At the end, see whether anything is left.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The values of s between which class k has the largest output.
pub fn crossing(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Option<(f64, f64)> {
    stretch(&leads(w_tilde, a, b, k)).filter(|(enter, leave)| enter < leave)
}

/// The lead of class k over each rival, at a and at b.
fn leads(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Vec<(f64, f64)> {
    let [at_a, at_b] = [a, b].map(|x| w_tilde.transpose() * x.clone().insert_row(0, 1.0));
    let rivals = (0..w_tilde.ncols()).filter(|&j| j != k);
    rivals
        .map(|j| (at_a[k] - at_a[j], at_b[k] - at_b[j]))
        .collect()
}

/// When the last rival is overtaken, and when the first one overtakes.
fn stretch(leads: &[(f64, f64)]) -> Option<(f64, f64)> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for &(p, q) in leads {
        // A lead is linear in s, so it changes sign once at most.
        match (p > 0.0, q > 0.0) {
            (true, true) => {}
            (false, false) => return None,
            (false, true) => enter = enter.max(p / (p - q)),
            (true, false) => leave = leave.min(p / (p - q)),
        }
    }
    Some((enter, leave))
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-8).or_absolute(1e-9);

    type Input = (Matrix, Vector, Vector, usize);
    type Stretch = Option<(f64, f64)>;

    /// A walk, clear of ties, whose unchecked stretch is of the `wanted` kind.
    fn walk(random: &mut Random, size: usize, wanted: impl Fn(Stretch) -> bool) -> Input {
        let (classes, features) = (3 + size / 2, 1 + size / 2);
        loop {
            let w_tilde = random.matrix(features + 1, classes);
            let (a, b) = (random.vector(features), random.vector(features));
            let k = random.index(classes);
            let apart = |&(p, q): &(f64, f64)| p.abs().min(q.abs()).min((p - q).abs()) > 0.01;
            let clear = (0..classes).all(|j| leads(&w_tilde, &a, &b, j).iter().all(apart));
            let found = stretch(&leads(&w_tilde, &a, &b, k));
            if clear && found.is_none_or(|(s, t)| (s - t).abs() > 0.01) && wanted(found) {
                return (w_tilde, a, b, k);
            }
        }
    }

    fn passes_through(found: Stretch) -> bool {
        found.is_some_and(|(enter, leave)| 0.0 < enter && enter < leave && leave < 1.0)
    }

    /// walks that start or end in the region
    pub fn input_ends(random: &mut Random, size: usize) -> Input {
        walk(random, size, |found| {
            found.is_some_and(|(enter, leave)| (enter == 0.0) != (leave == 1.0))
        })
    }

    /// walks that pass through the region, or miss it
    pub fn input_through(random: &mut Random, size: usize) -> Input {
        walk(random, size, |found| match size {
            2 => found.is_none(),
            4 => found.is_some_and(|(enter, leave)| enter > leave),
            _ => passes_through(found),
        })
    }

    /// rivals that stay ahead, or behind, all the way
    pub fn input_shadowed(random: &mut Random, size: usize) -> Input {
        loop {
            let (w_tilde, a, b, k) = walk(random, size, |found| found.is_none() == (size != 3));
            if mistake_crossings_only(&w_tilde, &a, &b, k).is_some() {
                return (w_tilde, a, b, k);
            }
        }
    }

    /// Class k can beat each rival somewhere without beating them all anywhere. If `enter` comes
    /// after `leave`, the walk misses the region.
    pub fn mistake_unchecked(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Stretch {
        stretch(&leads(w_tilde, a, b, k))
    }

    /// Two ends inside a convex region keep the walk inside it, but two ends outside do not keep
    /// the walk outside.
    pub fn mistake_ends_only(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Stretch {
        crossing(w_tilde, a, b, k).filter(|&found| !passes_through(Some(found)))
    }

    /// A rival that is ahead at both ends never crosses class k, but it still matters: it is ahead
    /// all the way.
    pub fn mistake_crossings_only(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Stretch {
        let mut leads = leads(w_tilde, a, b, k);
        leads.retain(|&(p, q)| p * q < 0.0);
        stretch(&leads).filter(|(enter, leave)| enter < leave)
    }

    /// This measures s from b. The walk has s = 0 at a, and s = 1 at b.
    pub fn mistake_backwards(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Stretch {
        crossing(w_tilde, b, a, k)
    }

    /// Cuts the walk wherever class k ties with a rival, and tests the middle of each piece.
    pub fn alternative_pieces(w_tilde: &Matrix, a: &Vector, b: &Vector, k: usize) -> Stretch {
        let leads = leads(w_tilde, a, b, k);
        let ties = leads.iter().map(|(p, q)| (p / (p - q)).clamp(0.0, 1.0));
        let mut cuts: Vec<f64> = ties.chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        let wins = |s: f64| leads.iter().all(|(p, q)| (1.0 - s) * p + s * q > 0.0);
        let mut pieces = cuts.windows(2).map(|cut| (cut[0], cut[1]));
        pieces.find(|&(s, t)| t - s > 1e-9 && wins((s + t) / 2.0))
    }
}
