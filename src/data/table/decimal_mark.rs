//! Deciding whether a column's decimal mark is a point or a comma.

use super::numerals::is_number;
use super::{Column, DecimalMark, Table};
use crate::Result;

/// How the table that an encoder was fitted on wrote a column's numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrainingFormat {
    pub mark: Option<DecimalMark>,
    pub separator: Option<u8>,
}

impl Table {
    /// The column's decimal mark, or `None` if no cell has one. A cell such as 1.234 parses with
    /// either mark, so it is resolved by the rest of its column, then by the other columns, then
    /// by `training`, and last by the separator.
    pub(super) fn infer_mark(
        &self,
        column: &Column,
        training: Option<TrainingFormat>,
    ) -> Result<Option<DecimalMark>> {
        use DecimalMark::{Comma, Point};
        if column.is_computed {
            return Ok(Some(Point));
        }
        if let Some(mark) = self.declared_mark.or_else(|| column.get_shown_mark()) {
            return Ok(Some(mark));
        }
        let is_ambiguous = |cell: &str| cell.contains(['.', ',']) && is_number(cell);
        let find_ambiguous = || column.cells.iter().position(is_ambiguous);
        let Some(row) = column.has_marks().then(find_ambiguous).flatten() else {
            return Ok(None);
        };
        let (mut marks, mut separator) = (self.list_shown_marks(), self.separator);
        if let Some(training) = training.filter(|_| marks.is_empty()) {
            // A file of one column shows no separator of its own.
            let read_columns = self.columns.iter().filter(|other| !other.is_computed);
            if separator.is_some() && read_columns.count() == 1 {
                separator = training.separator;
            }
            if training.mark.is_some() && separator == training.separator {
                return Ok(training.mark);
            }
            marks.extend(training.mark);
        }
        // A file has semicolons because its numbers have commas, and the other way round.
        match (&marks[..], column.cells.contain(','), separator) {
            ([Point], false, _) | ([Point], true, Some(b',' | b'\t')) => Ok(Some(Point)),
            ([Comma], true, _) | ([Comma], false, Some(b';' | b'\t')) => Ok(Some(Comma)),
            ([], true, Some(b';')) => Ok(Some(Comma)),
            ([], false, _) if separator != Some(b';') => Ok(Some(Point)),
            _ => Err(self.cell_error(
                column,
                row,
                "could have a decimal mark or a thousands separator, and the other numbers do \
                 not show which; name the decimal mark with with_decimal_mark",
            )),
        }
    }

    /// The mark that was declared, or else that all the numeric columns agree on.
    pub(super) fn infer_table_mark(&self) -> Option<DecimalMark> {
        self.declared_mark
            .or_else(|| match self.list_shown_marks()[..] {
                [mark] => Some(mark),
                _ => None,
            })
    }

    /// The marks that the numeric columns show: exactly one if they agree.
    fn list_shown_marks(&self) -> Vec<DecimalMark> {
        let columns = self.columns.iter().filter(|column| !column.is_computed);
        let get_mark = |column: &Column| column.get_shown_mark().filter(|_| column.is_numeric());
        let mut marks: Vec<DecimalMark> = columns.filter_map(get_mark).collect();
        marks.dedup();
        marks
    }
}

impl Column {
    fn has_marks(&self) -> bool {
        self.cells.contain('.') || self.cells.contain(',')
    }

    /// The majority mark among the first 99 cells that parse with only one.
    pub(super) fn get_shown_mark(&self) -> Option<DecimalMark> {
        *self.shown_mark.get_or_init(|| {
            let marks = self.cells.iter().filter_map(DecimalMark::shown_by);
            let shown: Vec<_> = self.has_marks().then(|| marks.take(99).collect())?;
            let count = |mark: &DecimalMark| shown.iter().filter(|&shown| shown == mark).count();
            shown.iter().rev().copied().max_by_key(count)
        })
    }
}
