//! Numbers as people write them.

/// How a column of numbers is written.
#[derive(Clone, Copy, Default)]
pub(super) enum Style {
    /// Decimal places to suit the largest number, and more for one that would lose its digits.
    #[default]
    Automatic,
    Decimals(usize),
    /// Scientific notation with this many digits.
    Scientific(usize),
}

/// A number with three or more significant digits and a true minus sign, for a caption or a sentence.
///
/// ```
/// # use foml::prelude::*;
/// assert_eq!(format_number(-2.0 / 3.0), "−0.667");
/// assert_eq!(format_number(6.626e-34), "6.63e−34");
/// ```
pub fn format_number(value: f64) -> String {
    Style::Automatic.write(&[value]).concat()
}

impl Style {
    /// Writes numbers that belong together.
    pub(super) fn write(self, values: &[f64]) -> Vec<String> {
        // Twelve digits, so that 0.1 + 0.2 is written as 0.3 is.
        let round = |value: &f64| format!("{value:.11e}").parse().unwrap_or(*value);
        let rounded: Vec<f64> = values.iter().map(round).collect();
        let places = automatic_places(&rounded);
        let write = |(&raw, &value): (&f64, &f64)| match self {
            _ if value.is_nan() => "NaN".into(),
            _ if value.is_infinite() => if value > 0.0 { "∞" } else { "-∞" }.into(),
            Self::Scientific(digits) => scientific(raw, digits),
            Self::Decimals(places) => fixed(raw, places),
            Self::Automatic => [places, automatic_places(&[value])]
                .into_iter()
                .find_map(|places| format_if_precise(value, places))
                .unwrap_or_else(|| scientific(value, 3)),
        };
        let written = values.iter().zip(&rounded).map(write);
        written.map(|text| text.replace('-', "−")).collect()
    }
}

/// `value` with this many decimal `places`, if that is exact or shows three significant digits.
fn format_if_precise(value: f64, places: usize) -> Option<String> {
    let text = fixed(value, places);
    let significant = text.trim_start_matches(['-', '0', '.']).replace('.', "");
    let is_precise = significant.len() >= 3 || text.parse() == Ok(value);
    (is_precise && value.abs() < 1e9).then_some(text)
}

fn automatic_places(values: &[f64]) -> usize {
    let ordinary = || values.iter().map(|v| v.abs()).filter(|&v| v < 1e9);
    if ordinary().all(|value| value.fract() == 0.0) {
        return 0;
    }
    match ordinary().fold(0.0, f64::max) {
        1000.0.. => 1,
        10.0.. => 2,
        0.1.. => 3,
        0.01.. => 4,
        0.001.. => 5,
        _ => 3,
    }
}

fn fixed(value: f64, places: usize) -> String {
    let places = places.min(17);
    let text = format!("{value:.places$}");
    if text.bytes().all(|byte| b"-0.".contains(&byte)) {
        return text.replace('-', "");
    }
    text
}

fn scientific(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let places = digits.clamp(1, 17) - 1;
    format!("{value:.places$e}")
}
