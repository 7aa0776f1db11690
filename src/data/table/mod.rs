//! Tables from, and to, CSV and TSV files.

mod body;
mod cells;
mod classes;
mod column_type;
mod decimal_mark;
mod encoder;
mod formula;
mod layout;
mod numbers;
mod numerals;
mod read;
mod rows;
mod source;
mod spelling;
mod summary_row;
mod write;

pub use encoder::Encoder;
pub use numerals::DecimalMark;
pub use source::MAX_FILE_BYTES;

use std::sync::OnceLock;

use cells::Cells;
use numerals::starts_like_number;
use spelling::{composed, is_missing};

use super::{listed, quoted};
use crate::display::{MAX_ROWS, Report, display_as_report};
use crate::linalg::in_parallel;
use crate::{Error, Result, check};

const MISSING: &str = "is a missing value; fill it in, or drop such rows with drop_missing";

/// Named columns of cells, as read from a CSV or TSV file.
///
/// Cells stay text until a column is asked for, so only the columns in use can cause an error.
/// `docs/data.md` lists the forms of file that are understood.
///
/// ```
/// # use foml::prelude::*;
/// let table = Table::parse("Mass;Sex\n3,5;f\nNA;m\n4,25;m\n")?;
/// assert!(table.numbers("mass").is_err());
///
/// let table = table.drop_missing(&["mass", "sex"])?;
/// assert_eq!(table.numbers("mass")?, dvector![3.5, 4.25]);
/// assert_eq!(table.labels("sex")?.names(), ["f", "m"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
    /// Each row's line in the file, counted from 1, for messages.
    lines: Vec<usize>,
    /// The file's name and a colon, or nothing, to start a message.
    source: String,
    /// `None` for a table that was not read from text.
    separator: Option<u8>,
    declared_mark: Option<DecimalMark>,
}

#[derive(Clone, Debug, Default)]
struct Column {
    name: String,
    /// The header's cell, from which `name` was normalised.
    heading: String,
    cells: Cells,
    /// Whether `with_numbers` formatted the cells, always with decimal points.
    is_computed: bool,
    is_category: bool,
    /// Cached, because every other column may need them to resolve its decimal mark.
    shown_mark: OnceLock<Option<DecimalMark>>,
    holds_quantities: OnceLock<bool>,
}

impl Column {
    /// For each row, whether it has no value. In a column of declared categories `NA` is a value,
    /// unless the categories are numeric codes.
    fn find_missing(&self) -> impl Iterator<Item = bool> {
        let keeps_markers = self.is_category
            && !(self.cells.iter().any(starts_like_number) && self.holds_quantities());
        (self.cells.iter()).map(move |cell| cell.is_empty() || (!keeps_markers && is_missing(cell)))
    }
}

impl Table {
    /// A table with no columns yet, to fill with results and [`save`](Self::save).
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The names of the columns.
    pub fn names(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| column.name.clone())
            .collect()
    }

    /// The names of all the columns but these.
    pub fn names_except(&self, names: &[impl AsRef<str>]) -> Result<Vec<String>> {
        let left_out = self.positions(names)?;
        let kept = (0..self.columns.len()).filter(|j| !left_out.contains(j));
        Ok(kept.map(|j| self.columns[j].name.clone()).collect())
    }

    /// A column's cells as they were typed, missing ones included.
    pub fn text(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.columns[self.position(name)?]
            .cells
            .iter()
            .map(String::from)
            .collect())
    }

    /// The given rows, in that order.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        check::indices("row", rows, self.len())?;
        let select = |j: usize| {
            let column = &self.columns[j];
            Column {
                name: column.name.clone(),
                heading: column.heading.clone(),
                cells: rows.iter().map(|&row| column.cells.get(row)).collect(),
                is_computed: column.is_computed,
                is_category: column.is_category,
                // Rows that are left out may be the only ones that show what 1.234 means.
                shown_mark: column.get_shown_mark().into(),
                holds_quantities: OnceLock::new(),
            }
        };
        Ok(Self {
            columns: in_parallel(self.columns.len(), rows.len(), &select),
            lines: rows.iter().map(|&row| self.lines[row]).collect(),
            source: self.source.clone(),
            separator: self.separator,
            declared_mark: self.declared_mark,
        })
    }

    /// The rows that have a value in every one of these columns. Gaps elsewhere cost no row.
    pub fn drop_missing(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let columns = self.positions(names)?;
        let mut rows: Vec<usize> = (0..self.len()).collect();
        for column in columns.iter().map(|&j| &self.columns[j]) {
            let is_missing: Vec<bool> = column.find_missing().collect();
            rows.retain(|&row| !is_missing[row]);
            if rows.is_empty() {
                let name = quoted(&column.name);
                return Err(self.error(format!(
                    "no row is left once those missing column {name} are dropped; leave that column out"
                )));
            }
        }
        self.select_rows(&rows)
    }

    /// The rows that have no value in this column, such as those still to be predicted.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let table = Table::parse("mass,sex\n1,f\n2,NA\n3,\n")?;
    /// assert_eq!(table.only_missing("sex")?.numbers("mass")?, dvector![2.0, 3.0]);
    /// assert!(table.only_missing("mass")?.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn only_missing(&self, name: &str) -> Result<Self> {
        let is_missing: Vec<bool> = self.columns[self.position(name)?].find_missing().collect();
        let rows: Vec<usize> = (0..self.len()).filter(|&row| is_missing[row]).collect();
        self.select_rows(&rows)
    }

    /// Takes these columns as categories exactly as typed, even where they look like numbers,
    /// dates, identifiers or `NA`, or differ only in letter case.
    pub fn with_categories(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        for j in self.positions(names)? {
            self.columns[j].is_category = true;
        }
        Ok(self)
    }

    /// Says what the decimal mark is, for a file whose numbers, such as 1.234, do not show it.
    pub fn with_decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.declared_mark = Some(mark);
        self
    }

    fn positions(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        names
            .iter()
            .map(|name| self.position(name.as_ref()))
            .collect()
    }

    /// An exact match wins. Failing that, letter case, spaces, `_` and `-` are ignored.
    fn position(&self, name: &str) -> Result<usize> {
        let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.columns.len())
                .filter(|&j| is_match(&self.columns[j].name))
                .collect()
        };
        let key = |name: &str| {
            let name = composed(name.trim_prefix("# "));
            name.to_lowercase().replace([' ', '_', '-'], "")
        };
        let mut found = matching(&|known| known == name);
        if found.is_empty() {
            let wanted = key(name);
            found = matching(&|known| key(known) == wanted);
        }
        let (name, all) = (quoted(name), || listed(&self.names()));
        match found[..] {
            [j] => Ok(j),
            [] => Err(self.error(format!(
                "there is no column {name}; the columns are {}",
                all()
            ))),
            _ => Err(self.error(format!(
                "{} columns could be {name}, among {}; give each a name of its own",
                found.len(),
                all()
            ))),
        }
    }

    fn error(&self, message: String) -> Error {
        Error::Table(format!("{}{message}", self.source))
    }

    fn cell_error(&self, column: &Column, row: usize, fault: &str) -> Error {
        let (line, name) = (self.lines[row], quoted(&column.name));
        self.error(format!(
            "line {line}, column {name}: {} {fault}",
            quoted(column.cells.get(row))
        ))
    }

    /// The first and last rows.
    pub fn report(&self) -> Report {
        let title = format!("{} rows, {} columns", self.len(), self.columns.len());
        // A report leaves out the middle of a long table, so there is no need to copy it.
        let is_near_end = |row: &usize| *row < MAX_ROWS || row + MAX_ROWS >= self.len();
        let rows: Vec<usize> = (0..self.len()).filter(is_near_end).collect();
        let add = |report: Report, column: &Column| {
            report.text(&column.name, rows.iter().map(|&row| column.cells.get(row)))
        };
        self.columns.iter().fold(Report::new().title(title), add)
    }
}

display_as_report!(Table);
