//! Building a table of results and saving it.

use std::path::Path;

use super::formula::escape_formula;
use super::source::check_size;
use super::{Column, DecimalMark, Table};
use crate::data::quoted;
use crate::linalg::ToMatrix;
use crate::{Error, Result, check};

impl Table {
    /// Adds a column of text, such as [`Labels::names`](crate::Labels::names).
    pub fn with_text(
        self,
        name: &str,
        cells: impl IntoIterator<Item = impl ToString>,
    ) -> Result<Self> {
        let cells = Vec::from_iter(cells.into_iter().map(|cell| cell.to_string()));
        let longest = cells.iter().map(String::len).max().unwrap_or(0);
        check_size(Path::new("a cell"), longest as u64)?;
        let column = Column {
            cells: cells.iter().collect(),
            ..Column::default()
        };
        self.with(name, column)
    }

    /// Adds a column of numbers, at full precision.
    pub fn with_numbers(self, name: &str, values: &dyn ToMatrix) -> Result<Self> {
        let values = values.to_matrix();
        check::same_size("add one column of numbers at a time", 1, values.ncols())?;
        check::finite("the new column", values.as_slice(), values.nrows())?;
        let column = Column {
            cells: values.iter().map(|&value| spelled(value)).collect(),
            is_computed: true,
            ..Column::default()
        };
        self.with(name, column)
    }

    fn with(mut self, name: &str, mut column: Column) -> Result<Self> {
        if name.trim().is_empty() || self.columns.iter().any(|column| column.name == name) {
            let name = quoted(name);
            return Err(Error::invalid(format!(
                "a new column needs a name of its own, not {name}"
            )));
        }
        if self.columns.is_empty() {
            self.lines = (2..).take(column.cells.len()).collect();
        }
        check::same_size(
            "a new column needs a value for each row",
            self.len(),
            column.cells.len(),
        )?;
        (column.name, column.heading) = (name.into(), name.into());
        self.columns.push(column);
        Ok(self)
    }

    /// The table as CSV, with each cell as it was read or given. Text that a spreadsheet would run
    /// as a formula gets an apostrophe in front, which reading removes.
    ///
    /// A table that was read with decimal commas keeps them, in added numbers too, and has
    /// semicolons between its cells.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let table = Table::new().with_text("id", ["a, b", "=1+1"])?.with_numbers("y", &[0.5, -2.0])?;
    /// assert_eq!(table.to_csv()?, "id,y\n\"a, b\",0.5\n'=1+1,-2\n");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_csv(&self) -> Result<String> {
        let has_decimal_commas = match self.separator {
            None | Some(b',') => self.declared_mark == Some(DecimalMark::Comma),
            Some(b';') => self.infer_table_mark() != Some(DecimalMark::Point),
            Some(_) => self.infer_table_mark() == Some(DecimalMark::Comma),
        };
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(if has_decimal_commas { b';' } else { b',' });
        // In a file of one column, any separator inside a cell would be taken for the file's.
        if let [column] = &self.columns[..]
            && (",;\t".chars()).any(|c| column.cells.contain(c) || column.heading.contains(c))
        {
            builder.quote_style(csv::QuoteStyle::Always);
        }
        let failed =
            |cause: &dyn std::fmt::Display| Error::Table(format!("cannot write CSV: {cause}"));
        let mut writer = builder.from_writer(Vec::new());
        let headings = self
            .columns
            .iter()
            .map(|column| escape_formula(&column.heading));
        writer
            .write_record(headings)
            .map_err(|cause| failed(&cause))?;
        for row in 0..self.len() {
            let is_blank = |column: &Column| column.cells.get(row).trim().is_empty();
            let is_empty_row = self.columns.iter().all(is_blank);
            // The reader skips an empty row unless its first cell is quoted, which `csv` does
            // only for a row of one cell.
            if is_empty_row && self.columns.len() > 1 {
                let mut bytes = writer.into_inner().map_err(|cause| failed(&cause))?;
                bytes.extend(b"\"\"");
                writer = builder.from_writer(bytes);
            }
            let cells = self
                .columns
                .iter()
                .map(|column| match column.cells.get(row) {
                    _ if is_empty_row => String::new(),
                    cell if column.is_computed && has_decimal_commas => cell.replace('.', ","),
                    cell => escape_formula(cell),
                });
            writer.write_record(cells).map_err(|cause| failed(&cause))?;
        }
        let bytes = writer.into_inner().map_err(|cause| failed(&cause))?;
        String::from_utf8(bytes).map_err(|cause| failed(&cause))
    }

    /// Writes [`to_csv`](Self::to_csv) to a file, replacing any file of that name.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.to_csv()?;
        // Excel reads accents correctly only after a byte-order mark.
        let text = if text.is_ascii() {
            text
        } else {
            format!("\u{feff}{text}")
        };
        std::fs::write(&path, text).map_err(|cause| Error::file("write", path.as_ref(), cause))
    }
}

/// The shortest text that reads back as exactly this number.
fn spelled(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").into()
}
