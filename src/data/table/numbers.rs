//! Reading a column as numbers.

use std::sync::Mutex;

use super::column_type::explain_non_number;
use super::decimal_mark::TrainingFormat;
use super::numerals::{is_number, truth_value};
use super::spelling::is_missing;
use super::{Column, DecimalMark, MISSING, Table};
use crate::linalg::in_parallel;
use crate::{Error, Matrix, Result, Vector, check};

/// Writes the numbered group of a matrix's columns.
type WriteColumns<'a> = dyn Fn(usize, &mut [f64]) -> Result<()> + Sync + 'a;

impl Table {
    /// A column of numbers. TRUE and FALSE count as 1 and 0.
    pub fn numbers(&self, name: &str) -> Result<Vector> {
        self.numbers_in(&self.columns[self.position(name)?])
    }

    /// Columns of numbers, side by side. For text columns too, use an [`Encoder`](super::Encoder).
    pub fn matrix(&self, names: &[impl AsRef<str>]) -> Result<Matrix> {
        check::size("the matrix", self.len(), names.len(), "use fewer columns")?;
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        self.side_by_side(&vec![1; names.len()], &|i, values| {
            self.write_numbers(&self.columns[self.position(names[i])?], None, values)
        })
    }

    /// A matrix of zeros, cut into groups of columns of these widths, for `write` to fill at once.
    pub(super) fn side_by_side(&self, widths: &[usize], write: &WriteColumns) -> Result<Matrix> {
        let (rows, columns) = (self.len(), widths.iter().sum());
        let mut values = vec![0.0; rows * columns];
        let mut rest = &mut values[..];
        let take = |width: &usize| rest.split_off_mut(..rows * width).map(Mutex::new);
        let groups: Vec<_> = widths.iter().filter_map(take).collect();
        let job = |i: usize| write(i, &mut groups[i].lock().expect("a group has one writer"));
        Result::<()>::from_iter(in_parallel(groups.len(), rows, &job))?;
        Ok(Matrix::from_vec(rows, columns, values))
    }

    pub(super) fn numbers_in(&self, column: &Column) -> Result<Vector> {
        let mut values = Vector::zeros(self.len());
        self.write_numbers(column, None, values.as_mut_slice())?;
        Ok(values)
    }

    pub(super) fn write_numbers(
        &self,
        column: &Column,
        training: Option<TrainingFormat>,
        values: &mut [f64],
    ) -> Result<()> {
        let mark = self
            .infer_mark(column, training)?
            .unwrap_or(DecimalMark::Point);
        let mut row = 0;
        for run in column.cells.by_run() {
            for cell in run {
                values[row] = match mark.parse(cell) {
                    Some(number) => number,
                    None => truth_value(cell).ok_or_else(|| self.not_a_number(column, row))?,
                };
                row += 1;
            }
        }
        Ok(())
    }

    fn not_a_number(&self, column: &Column, row: usize) -> Error {
        let cause = match column.cells.get(row) {
            cell if is_missing(cell) => MISSING.into(),
            cell if is_number(cell) => {
                "has another decimal mark than its column; use one throughout".into()
            }
            cell => format!(
                "is not a finite number; {}; if the column holds categories, name it in \
                 with_categories",
                explain_non_number(cell)
            ),
        };
        self.cell_error(column, row, &cause)
    }
}
