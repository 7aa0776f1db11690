//! Text that is typed in several ways and means one thing.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

pub(super) fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "?"
            | "NA"
            | "na"
            | "N/A"
            | "n/a"
            | "#N/A"
            | "NaN"
            | "nan"
            | "NULL"
            | "null"
            | "<NA>"
            | "NaT"
            | "\\N"
    )
}

/// Text that often, but not always, marks a missing value: "..", "-", "n.a." or a spreadsheet's
/// "#DIV/0!".
pub(super) fn is_placeholder(cell: &str) -> bool {
    const ABBREVIATIONS: [&str; 6] = ["n.a.", "n.a", "n/a", "n.d.", "#na", "(null)"];
    cell.chars().all(|c| ".…-–—−_?:".contains(c))
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
        || ABBREVIATIONS
            .iter()
            .any(|text| cell.eq_ignore_ascii_case(text))
}

/// One spelling for each accented letter, whichever system typed it.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    // Every character whose bytes are below this, as those of é and ß are, is composed already.
    const FIRST_COMBINING: u8 = 0xcc;
    let is_plain = text.bytes().fold(0, u8::max) < FIRST_COMBINING;
    if is_plain || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        text.into()
    } else {
        text.nfc().collect()
    }
}

/// One plain space between words.
pub(super) fn single_spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
