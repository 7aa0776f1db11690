//! Double-double arithmetic: about 32 digits, for the sums that refinement depends on.

use std::ops::{Add, Mul};

/// The number `high + low`, where `low` is what rounding to `high` leaves over.
#[derive(Clone, Copy, Default)]
pub(crate) struct Double {
    pub high: f64,
    pub low: f64,
}

impl Double {
    /// a + b without error (Knuth's two-sum).
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let b_part = high - a;
        let low = (a - (high - b_part)) + (b - b_part);
        Self { high, low }
    }

    /// A step of a long sum. `low` may outgrow its share, until the next `+`.
    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        let Self { high, low } = Self::sum(self.high, other.high);
        let low = self.low + (low + other.low);
        Self { high, low }
    }
}

impl From<f64> for Double {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let leading = Self::sum(self.high, other.high);
        Self::sum(leading.high, leading.low + self.low + other.low)
    }
}

impl Mul<f64> for Double {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let high = self.high * factor;
        // A fused multiply-add rounds once, so it recovers exactly what the product lost.
        let low = self.high.mul_add(factor, -high) + self.low * factor;
        Self { high, low }
    }
}
