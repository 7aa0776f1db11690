//! Features together with their names and their labels or targets.

use super::listed;
use crate::display::{Report, display_as_report};
use crate::{Error, Labels, Matrix, Result, Vector, check};

/// Observations with a class each.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The $N × D$ features.
    pub x: Matrix,
    /// The name of each column of `x`.
    pub feature_names: Vec<String>,
    /// The class of each row.
    pub labels: Labels,
}

/// Observations with a number to predict for each.
#[derive(Clone, Debug)]
pub struct RegressionDataset {
    /// The $N × D$ features.
    pub x: Matrix,
    /// The name of each column of `x`.
    pub feature_names: Vec<String>,
    /// The target of each row.
    pub t: Vector,
    /// What the target measures.
    pub target_name: String,
}

impl Dataset {
    /// The given rows, in that order.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        Ok(Self {
            x: rows_of(&self.x, rows)?,
            feature_names: self.feature_names.clone(),
            labels: self.labels.select_rows(rows)?,
        })
    }

    /// The named features, in that order.
    pub fn select_features(&self, names: &[&str]) -> Result<Self> {
        let (x, feature_names) = features_of(&self.x, &self.feature_names, names)?;
        Ok(Self {
            x,
            feature_names,
            labels: self.labels.clone(),
        })
    }

    /// The rows of the named classes, which become the only classes.
    pub fn select_classes(&self, names: &[&str]) -> Result<Self> {
        let kept = names.iter().map(|name| self.labels.index_of(name));
        let kept: Vec<usize> = kept.collect::<Result<_>>()?;
        let is_kept = |&n: &usize| kept.contains(&self.labels.indices()[n]);
        let rows: Vec<usize> = (0..self.labels.len()).filter(is_kept).collect();
        let mut subset = self.select_rows(&rows)?;
        subset.labels = subset.labels.without_empty_classes();
        Ok(subset)
    }

    /// The first and last rows.
    pub fn report(&self) -> Report {
        overview(&self.x, &self.feature_names).text("class", self.labels.names())
    }
}

impl RegressionDataset {
    /// The given rows, in that order.
    pub fn select_rows(&self, rows: &[usize]) -> Result<Self> {
        check::indices("row", rows, self.t.len())?;
        Ok(Self {
            x: rows_of(&self.x, rows)?,
            feature_names: self.feature_names.clone(),
            t: self.t.select_rows(rows),
            target_name: self.target_name.clone(),
        })
    }

    /// The named features, in that order.
    pub fn select_features(&self, names: &[&str]) -> Result<Self> {
        let (x, feature_names) = features_of(&self.x, &self.feature_names, names)?;
        Ok(Self {
            x,
            feature_names,
            t: self.t.clone(),
            target_name: self.target_name.clone(),
        })
    }

    /// The first and last rows.
    pub fn report(&self) -> Report {
        overview(&self.x, &self.feature_names).numbers(&self.target_name, &self.t)
    }
}

display_as_report!(Dataset, RegressionDataset);

fn rows_of(x: &Matrix, rows: &[usize]) -> Result<Matrix> {
    check::indices("row", rows, x.nrows())?;
    Ok(x.select_rows(rows))
}

fn features_of(x: &Matrix, all: &[String], names: &[&str]) -> Result<(Matrix, Vec<String>)> {
    check::same_size("each column needs one name", x.ncols(), all.len())?;
    let position = |name: &&str| {
        all.iter().position(|known| known == name).ok_or_else(|| {
            let all = listed(all);
            Error::invalid(format!(
                "there is no feature {name:?}; the features are {all}"
            ))
        })
    };
    let columns: Vec<usize> = names.iter().map(position).collect::<Result<_>>()?;
    let names = columns.iter().map(|&j| all[j].clone()).collect();
    Ok((x.select_columns(&columns), names))
}

fn overview(x: &Matrix, names: &[String]) -> Report {
    let title = format!("{} rows, {} features", x.nrows(), x.ncols());
    let columns = names.iter().zip(x.column_iter());
    columns.fold(Report::new().title(title), |report, (name, values)| {
        report.numbers(name, &values)
    })
}
