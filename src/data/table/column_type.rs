//! Deciding whether a column holds numbers or categories.

use std::collections::HashSet;

use super::Column;
use super::numerals::{is_number, is_year, starts_like_number, truth_value};
use super::spelling::{is_missing, is_placeholder};

/// English, German, French and Spanish. Other languages share most of their abbreviations.
const MONTH_NAMES: &str = "january february march april may june july august september october \
    november december januar februar märz mrz juni juli oktober dezember janvier février mars \
    avril mai juin juillet août septembre octobre novembre décembre enero febrero marzo abril \
    mayo junio julio agosto septiembre octubre noviembre diciembre";

/// Currencies that are written in letters before the amount.
const CURRENCY_NAMES: &str = "aed ars aud bdt brl cad chf clp cny cop czk dkk egp eur fr gbp hkd \
    huf idr ils inr jpy kes kr krw ksh mxn myr ngn nok nzd php pkr pln rm rmb rp rs rub sar sek \
    sgd thb tk try twd uah usd vnd zar zł";

impl Column {
    /// Whether the column is read as numbers when it is a feature.
    pub(super) fn is_numeric(&self) -> bool {
        !self.is_category && self.holds_quantities()
    }

    /// Whether the cells were meant as numbers, even if some or all cannot be parsed. Those are
    /// then reported, instead of each becoming a category.
    pub(super) fn holds_quantities(&self) -> bool {
        *self.holds_quantities.get_or_init(|| {
            let values = self.cells.iter().filter(|cell| !is_missing(cell));
            if is_half_quantities(values.clone(), starts_like_number) {
                return true;
            }
            // A marker such as "absent" can fill most rows, but is only one distinct value.
            let distinct: HashSet<&str> = values.clone().collect();
            let informative = distinct
                .iter()
                .copied()
                .filter(|cell| !is_placeholder(cell));
            let quantities: HashSet<&str> =
                informative.clone().filter(|c| is_quantity(c)).collect();
            let is_listed = |cell: &str| quantities.contains(cell);
            distinct.iter().all(|cell| truth_value(cell).is_some())
                || !quantities.is_empty()
                    && (is_half_quantities(informative, is_listed)
                        || is_half_quantities(values, is_listed))
        })
    }
}

/// Whether at least half of `cells` satisfy `is_quantity`.
pub(super) fn is_half_quantities<'a>(
    cells: impl Iterator<Item = &'a str>,
    is_quantity: impl Fn(&str) -> bool,
) -> bool {
    let votes = cells.map(|cell| if is_quantity(cell) { 1 } else { -1 });
    votes.sum::<i64>() >= 0
}

fn is_quantity(cell: &str) -> bool {
    starts_like_number(cell) || is_price(cell) || is_date_or_time(cell)
}

/// Why `cell`, which is neither a number nor a missing value, cannot be parsed, and the remedy.
pub(super) fn explain_non_number(cell: &str) -> &'static str {
    if is_placeholder(cell) {
        "if it marks a missing value, replace it with an empty cell"
    } else if is_date_or_time(cell) {
        "convert dates and times to numbers, such as days since the first"
    } else if is_quantity(cell) {
        "correct it, and remove any unit, currency or percent sign"
    } else {
        "correct it, or replace it with an empty cell if it marks a missing value"
    }
}

/// An amount after a currency that starts with a letter: "US$5", "Rs. 10", "Kč 10,50".
fn is_price(cell: &str) -> bool {
    let Some(digit_index) = cell.find(char::is_numeric) else {
        return false;
    };
    let (prefix, amount) = cell.split_at(digit_index);
    let name = prefix.trim_matches(|c: char| !c.is_alphabetic());
    let is_currency = prefix.contains(['$', '£', '¥', '€'])
        || (CURRENCY_NAMES.split(' ')).any(|currency| currency.eq_ignore_ascii_case(name));
    let has_cents = matches!(amount.as_bytes(), [.., b'.' | b',', _, _]);
    (is_currency || (has_cents && name.chars().count() <= 3)) && is_number(amount)
}

/// A number with a month ("Sep-63"), a year with a period ("Q1 2020", "FY2020"), or digits
/// joined as in "2020-01-31" and "Mon 12:30".
fn is_date_or_time(cell: &str) -> bool {
    const PERIOD_NAMES: [&str; 8] = ["q", "h", "w", "m", "fy", "cw", "week", "quarter"];
    if !cell.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let lowercase = cell.to_lowercase();
    let mut words = lowercase.split(|c: char| !c.is_alphabetic());
    let is_month =
        |word: &str| word.len() >= 3 && MONTH_NAMES.split(' ').any(|month| month.starts_with(word));
    let has_year = (cell.split(|c: char| !c.is_ascii_digit())).any(is_year);
    let count_joins = |separator: u8| {
        let is_join = |[left, middle, right]: &&[u8; 3]| {
            left.is_ascii_digit() && *middle == separator && right.is_ascii_digit()
        };
        cell.as_bytes().array_windows().filter(is_join).count()
    };
    words.any(|word| is_month(word) || (has_year && PERIOD_NAMES.contains(&word)))
        || count_joins(b':') > 0
        || count_joins(b'/') == 2
        || (has_year && (count_joins(b'-') > 0 || count_joins(b'.') == 2))
}
