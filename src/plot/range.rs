//! The stretch of values that an axis shows.

use super::input::check_finite;
use super::layer::{Layer, Room};
use crate::{Error, Result};

/// An automatic range leaves this fraction of the data's extent free at each end.
const MARGIN: f64 = 0.05;
/// Ranges stay within this size and its reciprocal, so that sums and ratios cannot overflow.
const HUGE: f64 = 1e304;

/// Two finite values in increasing order, far enough apart to put ticks between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// A span that the user gave.
    pub fn checked(low: f64, high: f64) -> Result<Self> {
        check_finite("both ends of a range", &[low, high])?;
        if low >= high {
            return Err(Error::invalid(format!(
                "a range must run from low to high, but this one runs from {low:?} to {high:?}"
            )));
        }
        Ok(Self::widened(low, high))
    }

    /// The span from `low` to `high`, widened if the two differ only by rounding.
    pub fn widened(low: f64, high: f64) -> Self {
        let (low, high) = (low.clamp(-HUGE, HUGE), high.clamp(-HUGE, HUGE));
        let size = low.abs().max(high.abs());
        if high - low > (1e-13 * size).max(1.0 / HUGE) {
            return Self { low, high };
        }
        let reach = if size > 1e2 / HUGE { size / 2.0 } else { 1.0 };
        Self {
            low: low - reach,
            high: high + reach,
        }
    }

    /// The span of the finite values, if there are any.
    pub fn of(values: &[f64]) -> Option<Self> {
        extremes(values).map(|(low, high)| Self::widened(low, high))
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn at(self, fraction: f64) -> f64 {
        self.low + fraction * self.length()
    }

    pub fn fraction(self, value: f64) -> f64 {
        (value - self.low) / self.length()
    }

    /// The span with the same middle and `factor` times the length.
    pub fn stretched(self, factor: f64) -> Self {
        Self::widened(self.at(0.5 - factor / 2.0), self.at(0.5 + factor / 2.0))
    }
}

/// The least and the greatest of the finite values.
pub(super) fn extremes(values: &[f64]) -> Option<(f64, f64)> {
    let finite = values.iter().copied().filter(|value| value.is_finite());
    finite.clone().reduce(f64::min).zip(finite.reduce(f64::max))
}

/// A settled axis. The span of a log axis holds exponents of ten.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub span: Span,
    pub log: bool,
}

impl Scale {
    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    ///
    /// On a log axis, zero and negative values lie at −∞.
    pub fn fraction(self, value: f64) -> f64 {
        self.span.fraction(position(value, self.log))
    }

    /// The inverse of [`Self::fraction`].
    pub fn value(self, fraction: f64) -> f64 {
        let position = self.span.at(fraction);
        if self.log {
            power_of_ten(position)
        } else {
            position
        }
    }
}

/// Inlined, this is computed for linear axes too and thrown away, which doubles the cost of a contour.
#[inline(never)]
fn power_of_ten(exponent: f64) -> f64 {
    10f64.powf(exponent)
}

/// The value as an axis measures it, which is not finite if the axis cannot show it.
pub(super) fn position(value: f64, log: bool) -> f64 {
    match log {
        true if value <= 0.0 => f64::NEG_INFINITY,
        // Otherwise the rounding errors of values that should all be 1 would fill the axis.
        true if (value - 1.0).abs() < 1e-13 => 0.0,
        true => value.log10(),
        false => value,
    }
}

/// What the user has asked of an axis.
#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    pub label: String,
    pub range: Option<Span>,
    pub log: bool,
    pub integer: bool,
    pub categories: Vec<String>,
}

impl Axis {
    /// The range that was set, or else one that holds coordinate `along` of every layer.
    pub fn scale(&self, layers: &[Layer], along: usize) -> Result<Scale> {
        let log = self.log;
        let span = match self.range {
            Some(range) if log && range.low <= 0.0 => {
                return Err(Error::invalid(format!(
                    "the log axis \"{}\" cannot start at {:?}; give it a range above zero",
                    self.label, range.low
                )));
            }
            Some(range) => Span::widened(position(range.low, log), position(range.high, log)),
            None => self.span_around(layers, along),
        };
        let limit = if log {
            f64::from(f64::MAX_10_EXP)
        } else {
            HUGE
        };
        let span = Span::widened(
            span.low.clamp(-limit, limit),
            span.high.clamp(-limit, limit),
        );
        Ok(Scale { span, log })
    }

    fn span_around(&self, layers: &[Layer], along: usize) -> Span {
        let mut ends = Vec::new();
        for layer in layers
            .iter()
            .filter(|layer| layer.room[along] != Room::Nothing)
        {
            let mut positions = layer.coordinates(along);
            positions
                .iter_mut()
                .for_each(|value| *value = position(*value, self.log));
            if let Some((low, high)) = extremes(&positions) {
                // Markers would be cut in half by the frame.
                let room = if layer.style.marker.is_some() {
                    Room::Margin
                } else {
                    layer.room[along]
                };
                ends.extend([(low, room), (high, room)]);
            }
        }
        let Some(tight) = Span::of(&Vec::from_iter(ends.iter().map(|end| end.0))) else {
            return Span {
                low: 0.0,
                high: 1.0,
            };
        };
        let mut reach = vec![tight.low, tight.high];
        for (end, _) in ends.iter().filter(|(_, room)| *room != Room::Flush) {
            reach.extend([-MARGIN, MARGIN].map(|margin| end + margin * tight.length()));
        }
        if !self.log && ends.iter().any(|(_, room)| *room == Room::Grounded) {
            let on_ground = |end: f64| end.abs() < 1e-9 * tight.length();
            let beneath = |value: f64| {
                if value < 0.0 {
                    on_ground(tight.low)
                } else {
                    on_ground(tight.high)
                }
            };
            reach.retain(|&value| !beneath(value));
            reach.push(0.0);
        }
        Span::of(&reach).unwrap_or(tight)
    }
}
