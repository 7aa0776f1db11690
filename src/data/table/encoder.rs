//! From a table's columns to a matrix of features.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::classes::{lacks_category, normalise_category};
use super::decimal_mark::TrainingFormat;
use super::{MISSING, Table};
use crate::data::{Dataset, RegressionDataset, listed, quoted};
use crate::linalg::in_parallel;
use crate::{Matrix, Result, check};

/// Turns chosen columns into features: a column of numbers stays as it is, and a column of text
/// becomes one 0-or-1 column for each category. It remembers the categories and the decimal mark,
/// so that another table gets the same features in the same order.
///
/// ```
/// # use foml::prelude::*;
/// let encoder = Table::parse("size,colour\n1,red\n2,blue\n")?.encoder(&["size", "colour"])?;
/// assert_eq!(encoder.feature_names(), ["size", "colour=blue", "colour=red"]);
/// assert_eq!(encoder.transform(&Table::parse("colour,size\nred,7\n")?)?, dmatrix![7.0, 0.0, 1.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Encoder {
    inputs: Vec<Input>,
}

#[derive(Clone, Debug)]
struct Input {
    name: String,
    encoding: Encoding,
}

#[derive(Clone, Debug)]
enum Encoding {
    Number(TrainingFormat),
    OneHot {
        categories: Vec<String>,
        is_as_typed: bool,
    },
}

impl Table {
    /// Learns which of these columns are text, and their categories.
    pub fn encoder(&self, names: &[impl AsRef<str>]) -> Result<Encoder> {
        let positions = self.positions(names)?;
        let table_mark = LazyLock::new(|| self.infer_table_mark());
        let input = |i: usize| {
            let column = &self.columns[positions[i]];
            let encoding = match column.is_numeric() {
                true => Encoding::Number(TrainingFormat {
                    mark: self.infer_mark(column, None)?.or_else(|| *table_mark),
                    separator: self.separator,
                }),
                false => Encoding::OneHot {
                    categories: self.labels_in(column)?.classes().to_vec(),
                    is_as_typed: column.is_category,
                },
            };
            let name = column.name.clone();
            Ok(Input { name, encoding })
        };
        let inputs = Result::from_iter(in_parallel(positions.len(), self.len(), &input))?;
        Ok(Encoder { inputs })
    }

    /// [Encoded](Encoder) features, with the classes in the column `target`.
    pub fn dataset(&self, features: &[impl AsRef<str>], target: &str) -> Result<Dataset> {
        let (x, feature_names) = self.features(features, target)?;
        Ok(Dataset {
            x,
            feature_names,
            labels: self.labels(target)?,
        })
    }

    /// [Encoded](Encoder) features, with the numbers in the column `target`.
    pub fn regression_dataset(
        &self,
        features: &[impl AsRef<str>],
        target: &str,
    ) -> Result<RegressionDataset> {
        let (x, feature_names) = self.features(features, target)?;
        let target_name = self.columns[self.position(target)?].name.clone();
        Ok(RegressionDataset {
            x,
            feature_names,
            t: self.numbers(target)?,
            target_name,
        })
    }

    fn features(&self, names: &[impl AsRef<str>], target: &str) -> Result<(Matrix, Vec<String>)> {
        if self.positions(names)?.contains(&self.position(target)?) {
            return Err(self.error(format!(
                "column {} is both the target and a feature, which gives the answer away; \
                 leave it out of the features",
                quoted(target)
            )));
        }
        let encoder = self.encoder(names)?;
        Ok((encoder.transform(self)?, encoder.feature_names()))
    }
}

impl Input {
    fn width(&self) -> usize {
        match &self.encoding {
            Encoding::Number(_) => 1,
            Encoding::OneHot { categories, .. } => categories.len(),
        }
    }

    /// Writes this input's features, one column after another, over zeros.
    fn write(&self, table: &Table, values: &mut [f64]) -> Result<()> {
        let column = &table.columns[table.position(&self.name)?];
        let (categories, is_as_typed) = match &self.encoding {
            Encoding::Number(format) => return table.write_numbers(column, Some(*format), values),
            Encoding::OneHot {
                categories,
                is_as_typed,
            } => (categories, *is_as_typed),
        };
        // However this table's cells look, they are the categories that training found.
        let index_of: HashMap<&String, usize> = categories.iter().zip(0..).collect();
        let find_category = |row: usize| {
            let cell = column.cells.get(row);
            let name = match is_as_typed {
                true => cell.to_string(),
                false => normalise_category(cell),
            };
            index_of.get(&name).copied().ok_or_else(|| {
                let cause = match lacks_category(cell, is_as_typed) {
                    true => MISSING.into(),
                    false => format!(
                        "is not among the categories seen in training: {}; correct it, or drop \
                         the row",
                        listed(categories)
                    ),
                };
                table.cell_error(column, row, &cause)
            })
        };
        let (first_rows, positions) = column.cells.distinct();
        let indices: Vec<usize> = first_rows
            .into_iter()
            .map(find_category)
            .collect::<Result<_>>()?;
        for (row, position) in positions.into_iter().enumerate() {
            values[indices[position] * table.len() + row] = 1.0;
        }
        Ok(())
    }
}

impl Encoder {
    /// The name of each feature; `colour=red` for a category.
    pub fn feature_names(&self) -> Vec<String> {
        let names = |Input { name, encoding }: &Input| match encoding {
            Encoding::Number(_) => vec![name.clone()],
            Encoding::OneHot { categories, .. } => categories
                .iter()
                .map(|category| format!("{name}={category}"))
                .collect(),
        };
        self.inputs.iter().flat_map(names).collect()
    }

    /// The features of each row of `table`. A category that was not learned is an error.
    pub fn transform(&self, table: &Table) -> Result<Matrix> {
        let width = self.inputs.iter().map(Input::width).sum();
        let widest = self.inputs.iter().max_by_key(|input| input.width());
        let remedy = widest.map_or(String::new(), |input| {
            format!(
                "leave out column {}, which makes {} of them",
                quoted(&input.name),
                input.width()
            )
        });
        check::size("the features", table.len(), width, &remedy)?;

        let widths: Vec<usize> = self.inputs.iter().map(Input::width).collect();
        table.side_by_side(&widths, &|i, values| self.inputs[i].write(table, values))
    }
}
