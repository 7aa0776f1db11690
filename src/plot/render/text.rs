//! Measuring and marking up text, with no font at hand.

/// The size of ticks and legends, in pixels.
pub const SMALL: f64 = 13.0;
/// The size of axis labels and titles.
pub const NORMAL: f64 = 14.5;

const SCRIPT_SIZE: f64 = 0.76;
/// Raised and lowered characters, their plain forms, and how far down they sit, in ems.
const SCRIPTS: [(&str, &str, f64); 2] = [
    ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵀᵏᴺᴹᴰ", "0123456789+−()niTkNMD", -0.38),
    (
        "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ",
        "0123456789+−()aehijklmnoprstx",
        0.22,
    ),
];

/// A character's plain form, and how far below the line it sits.
fn unscript(c: char) -> (char, f64) {
    if c.is_ascii() {
        return (c, 0.0);
    }
    let plain = SCRIPTS.iter().find_map(|(scripts, plain, drop)| {
        let (_, plain) = scripts
            .chars()
            .zip(plain.chars())
            .find(|pair| pair.0 == c)?;
        Some((plain, *drop))
    });
    plain.unwrap_or((c, 0.0))
}

/// A slight overestimate of a character's width in Helvetica or Arial, in ems.
fn char_width(c: char) -> f64 {
    let (c, drop) = unscript(c);
    let width = match c {
        '\u{300}'..='\u{36f}' => 0.0,
        'i' | 'j' | 'l' | '|' | '\'' => 0.25,
        ' ' | '.' | ',' | ':' | ';' | '!' | 'f' | 't' | 'I' | '/' => 0.3,
        'r' | '(' | ')' | '[' | ']' | '-' => 0.35,
        'm' | 'M' | 'w' | '%' => 0.86,
        'W' | '@' | '…' | '—' | '\u{2e80}'.. => 1.05,
        '\u{2190}'.. if c != '−' => 0.85,
        _ if c.is_uppercase() => 0.75,
        _ if c.is_ascii() => 0.57,
        _ => 0.63,
    };
    if drop == 0.0 {
        width
    } else {
        width * SCRIPT_SIZE
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(char_width).sum::<f64>()
}

/// The width of the widest of `texts`.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts
        .into_iter()
        .map(|text| width(text, size))
        .fold(0.0, f64::max)
}

/// The text, cut short with an ellipsis if it is wider than `room`.
pub fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let mut used = width("…", size);
    let fits = |&c: &char| {
        used += size * char_width(c);
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Breaks text between words into lines no wider than `room`.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(shorten(word, size, room)),
        }
    }
    lines
}

/// Makes text safe in XML and HTML, whether as content or in double quotes.
pub fn escape(text: &str) -> String {
    // XML has no way to write most control characters.
    let printable = text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    html_escape::encode_double_quoted_attribute(&printable).into_owned()
}

/// The content of a `<text>` element.
///
/// Few fonts have every subscript and superscript, so they are set as small, shifted plain
/// characters. Otherwise the three parts of 10⁻²⁴ can come from different fonts.
pub fn markup(text: &str, size: f64) -> String {
    let characters = Vec::from_iter(text.chars().map(unscript));
    let mut markup = String::new();
    let mut level = 0.0;
    for run in characters.chunk_by(|a, b| a.1 == b.1) {
        let (plain, drop) = (
            escape(&String::from_iter(run.iter().map(|c| c.0))),
            run[0].1,
        );
        let (shift, small) = ((drop - level) * size, size * SCRIPT_SIZE);
        markup += &match (drop == 0.0, level == 0.0) {
            (true, true) => plain,
            (true, false) => format!("<tspan dy=\"{shift:.1}\">{plain}</tspan>"),
            (false, _) => {
                format!("<tspan dy=\"{shift:.1}\" font-size=\"{small:.1}\">{plain}</tspan>")
            }
        };
        level = drop;
    }
    markup
}
