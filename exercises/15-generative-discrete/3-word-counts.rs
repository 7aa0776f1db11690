//! # A spam filter that counts words
//!
//! The lesson's model asks only whether each feature is present. For text, a better one uses how
//! often each word occurs. To write a message, it draws a class, and then draws each word in turn,
//! independently, from that class's one distribution over a vocabulary of V words. The length of
//! a message says nothing about its class.
//!
//! Fit this model, and return the log odds ln p(spam | message) − ln p(not spam | message).
//!
//! - `counts` is N × V. Entry (n, v) is how often word v occurs in training message n.
//! - `spam` says which training messages are spam. Both kinds occur. Each class's prior is its
//!   share of the messages, with no smoothing.
//! - `s` is above 0. Estimate each class's distribution over words as if every word had occurred
//!   `s` more times in that class.
//! - `message` holds the V counts of the new message, which may be thousands of words long.
//!
//! For example, here spam uses the two words with probabilities 3/4 and 1/4, and other messages
//! with 1/3 and 2/3. So the odds are (3/4)² (1/4) to (1/3)² (2/3):
//!
//! ```rust
//! let counts = dmatrix![2.0, 0.0; 1.0, 3.0];
//! let spam = vec![true, false];
//! let s = 1.0;
//! let message = dvector![2.0, 1.0];
//! let expected = (243.0_f64 / 128.0).ln();
//! ```
//!
//! ## Hints
//!
//! 1. Each class has one categorical distribution, and every word of every message in that class
//!    is one draw from it. How many values can a draw take, and how many draws have you seen?
//! 2. If word v occurs Nₖᵥ times in class k, then μₖᵥ = (Nₖᵥ + s) / (Σᵤ Nₖᵤ + Vs).
//! 3. A message with counts xᵥ has the likelihood Πᵥ μₖᵥ^xᵥ, which underflows. Its logarithm does
//!    not: aₖ = Σᵥ xᵥ ln μₖᵥ + ln πₖ.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The log odds that `message` is spam.
pub fn spam_log_odds(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
    let activation = |kind: bool| {
        let rows = class(counts, spam, kind);
        // All the class's messages are poured into one bag of words.
        let bag = rows.row_sum_tr().add_scalar(s);
        let mu = &bag / bag.sum();
        let prior = rows.nrows() as f64 / counts.nrows() as f64;
        // Each occurrence of a word is one more factor in the likelihood.
        message.dot(&mu.map(f64::ln)) + prior.ln()
    };
    activation(true) - activation(false)
}

/// The messages of one kind.
fn class(counts: &Matrix, spam: &[bool], kind: bool) -> Matrix {
    let rows: Vec<usize> = (0..spam.len()).filter(|&n| spam[n] == kind).collect();
    counts.select_rows(&rows)
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-8).or_absolute(1e-8);

    type Input = (Matrix, Vec<bool>, f64, Vector);

    /// short messages
    pub fn input_short(random: &mut Random, size: usize) -> Input {
        let spam: Vec<bool> = (0..2 * size + 1).map(|n| n % 3 == 1).collect();
        let mut counts = Matrix::from_fn(spam.len(), size + 2, |_, _| random.index(4) as f64);
        counts.column_mut(0).add_scalar_mut(1.0);
        let mut message = Vector::from_fn(size + 2, |_, _| random.index(3) as f64);
        message[random.index(size + 2)] += 2.0;
        (counts, spam, 0.5 * size as f64, message)
    }

    /// long messages, with a word that no training spam has
    pub fn input_long(random: &mut Random, size: usize) -> Input {
        let (mut counts, spam, s, message) = input_short(random, size);
        for n in (0..spam.len()).filter(|&n| spam[n]) {
            counts[(n, 1)] = 0.0;
        }
        (counts, spam, s, message.add_scalar(1.0) * 500.0)
    }

    /// The log odds, from each class's activation given its messages.
    fn difference(counts: &Matrix, spam: &[bool], activation: impl Fn(Matrix) -> f64) -> f64 {
        activation(class(counts, spam, true)) - activation(class(counts, spam, false))
    }

    /// A word that occurs three times was drawn three times, so its log probability counts three
    /// times. This counts it once.
    pub fn mistake_presence(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
        spam_log_odds(counts, spam, s, &message.map(|count| count.min(1.0)))
    }

    /// These word probabilities do not add up to 1. Each of the V words gains s, so the total
    /// gains Vs, not 2s.
    pub fn mistake_two_values(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
        difference(counts, spam, |rows| {
            let mu = rows.row_sum_tr().add_scalar(s) / (rows.sum() + 2.0 * s);
            message.dot(&mu.map(f64::ln)) + (rows.nrows() as f64).ln()
        })
    }

    /// The priors are missing. Add the log of each class's share of the messages.
    pub fn mistake_no_priors(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
        let priors = difference(counts, spam, |rows| (rows.nrows() as f64).ln());
        spam_log_odds(counts, spam, s, message) - priors
    }

    /// The product of a long message's probabilities is rounded to 0. Add their logarithms.
    pub fn mistake_product(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
        difference(counts, spam, |rows| {
            let bag = rows.row_sum_tr().add_scalar(s);
            let factors = (&bag / bag.sum()).zip_map(message, f64::powf);
            (factors.product() * rows.nrows() as f64).ln()
        })
    }

    /// As a linear model, with one weight for each word.
    pub fn alternative_linear(counts: &Matrix, spam: &[bool], s: f64, message: &Vector) -> f64 {
        let [yes, no] = [true, false].map(|kind| class(counts, spam, kind));
        let [in_yes, in_no] = [&yes, &no].map(|rows| rows.row_sum_tr().add_scalar(s));
        let ratios = in_yes.component_div(&in_no) * (in_no.sum() / in_yes.sum());
        ratios.map(f64::ln).dot(message) + (yes.nrows() as f64 / no.nrows() as f64).ln()
    }
}
