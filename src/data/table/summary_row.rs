//! Refusing a spreadsheet's last row of totals or means, which would be read as an observation.

use super::numerals::is_number;
use super::{Column, DecimalMark, Table};
use crate::Result;

type Aggregate = fn(&[f64]) -> f64;

impl Table {
    pub(super) fn check_summary_row(&self) -> Result<()> {
        let last = self.len() - 1;
        let is_filled = |column: &&Column| !column.cells.get(last).is_empty();
        let Some(label_column) = self.columns.iter().find(is_filled) else {
            return Ok(());
        };
        let label = label_column.cells.get(last);
        let has_number = |column: &&Column| is_number(column.cells.get(last));
        let number_columns = self.columns.iter().filter(has_number);
        let is_confirmed = |aggregate: Aggregate| {
            let is_aggregate = |column: &&Column| ends_with_aggregate(column, aggregate);
            let aggregate_count = number_columns.clone().filter(is_aggregate).count();
            2 * aggregate_count >= number_columns.clone().count() || label_column.is_numeric()
        };
        let is_summary = match label.trim_end_matches(':').to_lowercase().as_str() {
            "total" | "totals" | "grand total" => true,
            // These are also ordinary categories, so the numbers must confirm it.
            "sum" => is_confirmed(|values| values.iter().sum()),
            "average" | "mean" => {
                is_confirmed(|values| values.iter().sum::<f64>() / values.len() as f64)
            }
            _ => false,
        };
        let is_unique = || label_column.cells.iter().position(|cell| cell == label) == Some(last);
        if is_summary && number_columns.count() > 0 && is_unique() {
            let cause = "labels the last row as a summary of the rows above, not an observation; \
                         remove the line, or rename that cell";
            return Err(self.cell_error(label_column, last, cause));
        }
        Ok(())
    }
}

/// Whether the last cell is the `aggregate` of the numbers above it, to its last digit.
fn ends_with_aggregate(column: &Column, aggregate: Aggregate) -> bool {
    let last = column.cells.len() - 1;
    let cell = column.cells.get(last);
    let decimal_count = cell
        .rsplit_once(['.', ','])
        .map_or(0, |parts| parts.1.len());
    let tolerance = 0.5 * 0.1f64.powi(decimal_count as i32);
    DecimalMark::BOTH.into_iter().any(|mark| {
        let cells_above = column.cells.iter().take(last);
        let values: Vec<f64> = cells_above.filter_map(|cell| mark.parse(cell)).collect();
        let expected = aggregate(&values);
        let is_close = |actual: f64| (actual - expected).abs() <= tolerance + 1e-9 * actual.abs();
        mark.parse(cell).is_some_and(is_close)
    })
}
