//! Reading a column as classes.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::numerals::{is_number, truth_value};
use super::spelling::{is_missing, is_placeholder, single_spaced};
use super::{Column, MISSING, Table};
use crate::data::quoted;
use crate::{Labels, Result};

/// More categories than this with a single row each suggest identifiers, if the mean is under
/// two rows per category.
const MAX_SINGLETONS: usize = 10;

/// More distinct quantities than this suggest measurements.
const MAX_NUMERIC_CLASSES: usize = 20;

impl Table {
    /// A column of classes. If all are numbers, 1 and 1.0 are the same class.
    ///
    /// Measurements and identifiers are refused, unless named in
    /// [`with_categories`](Self::with_categories).
    pub fn labels(&self, name: &str) -> Result<Labels> {
        self.labels_in(&self.columns[self.position(name)?])
    }

    pub(super) fn labels_in(&self, column: &Column) -> Result<Labels> {
        // Each different text is looked at once, however many rows hold it.
        let (first_rows, positions) = column.cells.distinct();
        let texts = || first_rows.iter().map(|&row| (row, column.cells.get(row)));
        let spelled = |name: &dyn Fn(usize, &str) -> String| {
            Labels::new(texts().map(|(row, cell)| name(row, cell))).select_rows(&positions)
        };
        let lacks_value = |cell: &str| lacks_category(cell, column.is_category);
        if let Some((row, _)) = texts().find(|(_, cell)| lacks_value(cell)) {
            return Err(self.cell_error(column, row, MISSING));
        }
        if column.is_category {
            return spelled(&|_, cell| cell.into());
        }
        // Beside "+", a "-" is a sign.
        if let Some((row, _)) = texts().find(|(_, cell)| is_placeholder(cell))
            && !texts().any(|(_, cell)| cell == "+")
        {
            let cause = "may mark a missing value; if so, replace it with an empty cell; if it \
                         is a category, name the column in with_categories";
            return Err(self.cell_error(column, row, cause));
        }
        if texts().all(|(_, cell)| is_number(cell)) {
            // Whole numbers stay as typed, since 007 may be a code and f64 would round a long one.
            let values = self.numbers_in(column)?;
            let name = |row: usize, cell: &str| match cell.parse::<i128>() {
                Ok(_) => cell.to_string(),
                Err(_) => (values[row] + 0.0).to_string(),
            };
            return self.validate_classes(column, spelled(&name)?);
        }
        // One odd cell in a long column of numbers is a slip, not a class.
        let odd = column
            .cells
            .iter()
            .filter(|cell| !is_number(cell))
            .take(2)
            .count();
        if odd == 1 && self.len() >= 10 {
            self.numbers_in(column)?;
        }
        self.validate_classes(column, spelled(&|_, cell| normalise_category(cell))?)
    }

    fn validate_classes(&self, column: &Column, labels: Labels) -> Result<Labels> {
        let (counts, row_count) = (labels.counts(), labels.len());
        let singleton_count = counts.iter().filter(|&&count| count == 1).count();
        let is_measured = counts.len() > MAX_NUMERIC_CLASSES
            && column.holds_quantities()
            && !are_class_codes(labels.classes());
        let is_identifier = singleton_count > MAX_SINGLETONS && 2 * counts.len() > row_count;
        if !is_measured && !is_identifier {
            return self.unambiguous(column, labels);
        }
        let (content, remedy) = match column.holds_quantities() {
            true => ("measurements or dates", "predict it by regression"),
            false => ("identifiers or free text", "leave the column out"),
        };
        let cause = format!(
            "is one of {} distinct values in {row_count} rows, which suggests {content}, not \
             classes; {remedy}, or, if each value is a class, name the column in with_categories",
            counts.len()
        );
        Err(self.cell_error(column, 0, &cause))
    }

    /// "Male", "male" and "male." may be one class typed three ways, or three classes.
    fn unambiguous(&self, column: &Column, labels: Labels) -> Result<Labels> {
        let key = |name: &str| match name.parse::<i128>() {
            Ok(whole) => whole.to_string(),
            Err(_) => {
                let visible = name
                    .trim_end_matches('.')
                    .nfkc()
                    .filter(|c| !c.is_control());
                visible.flat_map(char::to_lowercase).collect()
            }
        };
        let (mut seen, counts) = (HashMap::new(), labels.counts());
        for (k, name) in labels.classes().iter().enumerate() {
            if let Some(other) = seen.insert(key(name), k) {
                let (rare, usual) = if counts[k] < counts[other] {
                    (k, other)
                } else {
                    (other, k)
                };
                let fault = format!(
                    "is almost the same as {}; spell them alike, or, if they are different \
                     classes, name the column in with_categories",
                    quoted(&labels.classes()[usual])
                );
                return Err(self.cell_error(column, labels.rows_of(rare)[0], &fault));
            }
        }
        Ok(labels)
    }
}

/// Whether `cell` is a missing value. `NA` and the like are categories where cells are `is_as_typed`.
pub(super) fn lacks_category(cell: &str, is_as_typed: bool) -> bool {
    cell.is_empty() || (!is_as_typed && is_missing(cell))
}

pub(super) fn normalise_category(cell: &str) -> String {
    match truth_value(cell) {
        Some(_) => cell.to_lowercase(),
        None => single_spaced(cell),
    }
}

/// Whether `classes` are integers that fill at least half of their range, as numbered classes do.
fn are_class_codes(classes: &[String]) -> bool {
    let codes: Option<Vec<i64>> = classes.iter().map(|name| name.parse().ok()).collect();
    let range = codes.and_then(|codes| Some(codes.iter().max()?.abs_diff(*codes.iter().min()?)));
    range.is_some_and(|range| range < 2 * classes.len() as u64)
}
