//! Whether two runs of a cell show the same thing, allowing for rounding between processors.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use jupyter_protocol::MediaType;
use nbformat::v4::Output;
use regex::{Captures, Regex};

use crate::text::pattern;

/// Numbers this close agree, however many digits were printed.
const RELATIVE_TOLERANCE: f64 = 1e-9;
/// Numbers this small are what rounding left of a zero.
const ROUND_OFF: f64 = 1e-10;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[-−]?[0-9]+(?:\.[0-9]+)?(?:e[-−+]?[0-9]+)?|\S|\n"));
static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"data:image/svg\+xml;base64,([A-Za-z0-9+/=]+)"));

/// Describes the first difference between a cell's stored and fresh outputs, if there is one.
pub fn difference(stored: &[Output], fresh: &[Output]) -> Option<String> {
    let (stored, fresh) = (by_kind(stored), by_kind(fresh));
    if !stored.keys().eq(fresh.keys()) {
        let (stored, fresh) = (stored.keys(), fresh.keys());
        return Some(format!("  stored: {stored:?}\n  now:    {fresh:?}"));
    }
    // Plain text sorts last and is the easiest to read, so it is reported first.
    let mut pairs = stored.values().zip(fresh.values()).rev();
    pairs.find_map(|(stored, fresh)| text_difference(stored, fresh))
}

/// Jupyter cuts a stream into messages wherever it likes, so the pieces are joined.
fn by_kind(outputs: &[Output]) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::<String, String>::new();
    let mut add = |kind: &str, text: &str| texts.entry(kind.to_owned()).or_default().push_str(text);
    for output in outputs {
        let forms = match output {
            Output::ExecuteResult(result) => &result.data.content,
            Output::DisplayData(display) => &display.data.content,
            Output::Stream { name, text } => {
                add(name, &text.0);
                continue;
            }
            Output::Error(error) => {
                add("error", &error.evalue);
                continue;
            }
        };
        for form in forms {
            match form {
                MediaType::Plain(text) | MediaType::Html(text) | MediaType::Svg(text) => {
                    add(form.mime_type(), &with_figures_decoded(text));
                }
                other => add(other.mime_type(), &format!("{other:?}")),
            }
        }
    }
    texts
}

fn with_figures_decoded(html: &str) -> String {
    let decode = |found: &Captures| match BASE64_STANDARD.decode(&found[1]) {
        Ok(svg) => String::from_utf8_lossy_owned(svg),
        Err(_) => found[0].to_owned(),
    };
    FIGURE.replace_all(html, decode).into_owned()
}

fn text_difference(stored: &str, fresh: &str) -> Option<String> {
    let (mut stored_tokens, mut fresh_tokens) = (TOKEN.find_iter(stored), TOKEN.find_iter(fresh));
    loop {
        match (stored_tokens.next(), fresh_tokens.next()) {
            (None, None) => return None,
            (Some(a), Some(b)) if tokens_agree(a.as_str(), b.as_str()) => {}
            (a, b) => {
                let stored = excerpt(stored, a.map_or(stored.len(), |token| token.start()));
                let fresh = excerpt(fresh, b.map_or(fresh.len(), |token| token.start()));
                return Some(format!("  stored: {stored:?}\n  now:    {fresh:?}"));
            }
        }
    }
}

fn tokens_agree(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (Some(a), Some(b)) = (Printed::parse(a), Printed::parse(b)) else {
        return false;
    };
    // Two whole numbers are counts, which rounding does not change.
    let Some(last_digit) = a
        .last_digit
        .into_iter()
        .chain(b.last_digit)
        .reduce(f64::min)
    else {
        return a.value == 0.0 && b.value == 0.0;
    };
    let size = a.value.abs().max(b.value.abs());
    size < ROUND_OFF || (a.value - b.value).abs() <= last_digit * 1.001 + RELATIVE_TOLERANCE * size
}

struct Printed {
    value: f64,
    /// The worth of one unit in the last digit, unless the number was printed as a whole number.
    last_digit: Option<f64>,
}

impl Printed {
    fn parse(token: &str) -> Option<Self> {
        let token = token.replace('−', "-");
        let (digits, exponent) = token.split_once('e').unwrap_or((&token, "0"));
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        let power = exponent.parse::<f64>().ok()? - decimals as f64;
        Some(Self {
            value: token.parse().ok().filter(|value: &f64| value.is_finite())?,
            last_digit: token.contains(['.', 'e']).then(|| 10f64.powf(power)),
        })
    }
}

fn excerpt(text: &str, at: usize) -> &str {
    &text[text.floor_char_boundary(at.saturating_sub(50))..text.ceil_char_boundary(at + 30)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(svg: &str) -> String {
        let encoded = BASE64_STANDARD.encode(svg);
        with_figures_decoded(&format!(
            "<img src=\"data:image/svg+xml;base64,{encoded}\">"
        ))
    }

    #[test]
    fn rounding_is_no_difference() {
        for (stored, fresh) in [
            ("w = 0.30000000000000004", "w = 0.3"),
            ("1234.567890123456", "1234.567890123471"),
            ("error 0.12", "error 0.13"),
            ("residual 2.2e-16", "residual −8.9e−15"),
            ("residual 0", "residual 1.1e-16"),
            ("[ 0.000, 1.000]", "[-0.000, 1.000]"),
            ("9.999", "10.000"),
        ] {
            assert_eq!(text_difference(stored, fresh), None);
        }
    }

    #[test]
    fn changed_numbers_counts_and_words_are_differences() {
        for (stored, fresh) in [
            ("error 0.12", "error 0.14"),
            ("3 errors", "4 errors"),
            ("0.500", "−0.500"),
            ("1.0e-3", "1.0e-4"),
            ("2.2e-16", "2.2e-7"),
            ("1 2", "12"),
            ("0.5", "NaN"),
            ("setosa", "virginica"),
            ("one\n", "one\ntwo\n"),
        ] {
            assert!(
                text_difference(stored, fresh).is_some(),
                "{stored} = {fresh}"
            );
        }
    }

    #[test]
    fn figures_are_compared_by_what_they_draw() {
        let stored = figure("<path d=\"M10.0 20.5L30.0 40.0\"/>");
        let nudged = figure("<path d=\"M10.0 20.4L30.0 40.0\"/>");
        let moved = figure("<path d=\"M10.0 23.5L30.0 40.0\"/>");
        assert_eq!(text_difference(&stored, &nudged), None);
        assert!(text_difference(&stored, &moved).unwrap().contains("23.5"));
    }
}
