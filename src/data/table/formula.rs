//! Escaping text that a spreadsheet would run as a formula. The two functions are inverses.

use super::numerals::is_number;

pub(super) fn escape_formula(cell: &str) -> String {
    match needs_escape(cell) {
        true => format!("'{cell}"),
        false => cell.into(),
    }
}

pub(super) fn unescape_formula(cell: &str) -> &str {
    let unescaped = cell.strip_prefix('\'');
    unescaped.filter(|rest| needs_escape(rest)).unwrap_or(cell)
}

/// Text that already looks escaped is escaped again, so that it keeps its own apostrophes.
fn needs_escape(cell: &str) -> bool {
    let text = cell.trim_start_matches('\'').trim();
    let has_operand = text.contains(|c| !matches!(c, '+' | '-'));
    text.starts_with(['=', '+', '-', '@']) && has_operand && !is_number(text.trim_suffix('%'))
}
