//! Round numbers along an axis, and how to print them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordi64;

use super::range::{Scale, Span};

#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub value: f64,
    pub label: String,
}

impl Tick {
    /// A tick at any value, labelled to three significant figures.
    pub fn rounded(value: f64) -> Self {
        let exponent = value.abs().max(1e-300).log10().floor() as i32 - 2;
        let multiple = (value / times_power_of_ten(1, exponent)).round() as i64;
        Self {
            value,
            label: Digits::new(multiple, exponent).shortest(),
        }
    }
}

/// Evenly spaced round numbers, each `multiples[i]` × 10^`exponent`.
pub(super) struct RoundNumbers {
    multiples: Vec<i64>,
    exponent: i32,
}

impl RoundNumbers {
    /// Divides `span` into about `intervals` parts or fewer, none below 1 if `whole`.
    ///
    /// Plotters chooses among integers here. Its search among floats can go either way when a
    /// range ends on a round number, and gives up on ranges shorter than 10⁻¹⁶.
    pub fn within(span: Span, intervals: usize, whole: bool) -> Self {
        // The odd constants keep every choice away from the round values that ranges often have.
        let exponent = (span.length() * 1.0137).log10().floor() as i32 - 2;
        let exponent = if whole { exponent.max(0) } else { exponent };
        let unit = 10f64.powf(exponent.into());
        let slack = 1.37e-5 * span.length();
        let low = ((span.low - slack) / unit).ceil() as i64;
        let high = ((span.high + slack) / unit).floor() as i64;
        let mut multiples = RangedCoordi64::from(low..high).key_points(intervals + 1);
        multiples.retain(|multiple| (low..=high).contains(multiple));
        Self {
            multiples,
            exponent,
        }
    }

    /// About a dozen or fewer, of which the first and the last enclose `span`.
    pub fn enclosing(span: Span) -> Self {
        let mut round = Self::within(span, 12, false);
        if let [first, second, .., last] = round.multiples[..] {
            let (step, exponent) = (second - first, round.exponent);
            let fraction = |multiple: i64| span.fraction(times_power_of_ten(multiple, exponent));
            round
                .multiples
                .extend((fraction(last) < 0.99863).then_some(last + step));
            round
                .multiples
                .splice(..0, (fraction(first) > 0.00137).then_some(first - step));
        }
        round
    }

    pub fn values(&self) -> Vec<f64> {
        let value = |&multiple: &i64| times_power_of_ten(multiple, self.exponent);
        self.multiples.iter().map(value).collect()
    }

    /// Ticks that all have the same number of decimals, or else all use powers of ten.
    fn ticks(&self) -> Vec<Tick> {
        let digits = self
            .multiples
            .iter()
            .map(|&multiple| Digits::new(multiple, self.exponent));
        let not_zero = digits.clone().filter(|digits| digits.multiple != 0);
        let finest = not_zero
            .clone()
            .map(|digits| digits.exponent)
            .min()
            .unwrap_or(0);
        let largest = not_zero.map(Digits::magnitude).max().unwrap_or(0);
        let plain = largest >= -3 && (largest < 6 || finest < 4);
        let label = |digits: Digits| {
            if plain {
                digits.decimal(finest)
            } else {
                digits.scientific()
            }
        };
        digits
            .map(|digits| Tick {
                value: digits.value(),
                label: label(digits),
            })
            .collect()
    }
}

/// The number `multiple` × 10^`exponent`, with no zeros at the end of `multiple`.
#[derive(Clone, Copy)]
struct Digits {
    multiple: i64,
    exponent: i32,
}

impl Digits {
    fn new(multiple: i64, exponent: i32) -> Self {
        if multiple != 0 && multiple % 10 == 0 {
            return Self::new(multiple / 10, exponent + 1);
        }
        Self { multiple, exponent }
    }

    fn value(self) -> f64 {
        times_power_of_ten(self.multiple, self.exponent)
    }

    /// The power of ten of the first digit.
    fn magnitude(self) -> i32 {
        self.exponent + self.multiple.unsigned_abs().max(1).ilog10() as i32
    }

    /// Prints the digits down to that of 10^`finest`.
    fn decimal(self, finest: i32) -> String {
        let decimals = (-finest).max(0) as usize;
        format!("{:.decimals$}", self.value()).replace('-', "−")
    }

    fn shortest(self) -> String {
        if self.magnitude().abs() < 5 {
            self.decimal(self.exponent)
        } else {
            self.scientific()
        }
    }

    fn scientific(self) -> String {
        let mantissa = Self::new(self.multiple, self.exponent - self.magnitude());
        let power = power_of_ten(self.magnitude());
        match self.multiple {
            0 => "0".into(),
            1 => power,
            -1 => format!("−{power}"),
            _ => format!("{}×{power}", mantissa.decimal(mantissa.exponent)),
        }
    }
}

/// Reading the digits gives the nearest `f64` on every platform, which multiplying does not.
fn times_power_of_ten(multiple: i64, exponent: i32) -> f64 {
    format!("{multiple}e{exponent}").parse().unwrap_or(f64::NAN)
}

fn power_of_ten(exponent: i32) -> String {
    let raise = |c: char| {
        c.to_digit(10)
            .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
            .unwrap_or('⁻')
    };
    format!(
        "10{}",
        String::from_iter(exponent.to_string().chars().map(raise))
    )
}

/// Ticks that divide the axis into about `intervals` parts or fewer.
pub(super) fn ticks(scale: Scale, intervals: usize, whole: bool) -> Vec<Tick> {
    if !scale.log {
        return RoundNumbers::within(scale.span, intervals, whole).ticks();
    }
    let decades = RoundNumbers::within(scale.span, intervals, true).values();
    if decades.len() >= 3 || scale.span.length() > 3.01 {
        let tick = |exponent: i32| Tick {
            value: times_power_of_ten(1, exponent),
            label: power_of_ten(exponent),
        };
        return decades
            .into_iter()
            .map(|exponent| tick(exponent as i32))
            .collect();
    }
    let exponents = scale.span.low.floor() as i32..=scale.span.high.ceil() as i32;
    let one_two_five: Vec<Tick> = exponents
        .flat_map(|exponent| [1, 2, 5].map(|multiple| Digits::new(multiple, exponent)))
        .filter(|digits| (-1e-6..1.0 + 1e-6).contains(&scale.fraction(digits.value())))
        .map(|digits| Tick {
            value: digits.value(),
            label: digits.shortest(),
        })
        .collect();
    if one_two_five.len() >= 3 {
        return one_two_five;
    }
    RoundNumbers::within(
        Span::widened(scale.value(0.0), scale.value(1.0)),
        intervals,
        whole,
    )
    .ticks()
}
