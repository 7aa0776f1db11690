//! Fits a model to a CSV file and prints the result as JSON: the crate in an ordinary program.
//!
//! ```text
//! cargo run --release --example fit -- lda data/iris.csv --target species
//! ```

mod models;
mod options;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use foml::prelude::*;
use serde_json::{Value, json};

use models::{classify, reduce, regress};
pub(crate) use options::Options;
use options::{Mark, Model};

fn main() -> ExitCode {
    let options = match Options::try_parse() {
        Ok(options) => options,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => return fail(&error),
    };
    match run(&options).map(|result| writeln!(std::io::stdout(), "{result}")) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => fail(&error),
        // The library's messages name its methods, which here are options.
        Err(error) => fail(
            &error
                .to_string()
                .replace("with drop_missing", "with --drop-missing")
                .replace("in with_categories", "in --with-categories")
                .replace("with with_decimal_mark", "using --with-decimal-mark"),
        ),
    }
}

fn fail(message: &dyn std::fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}

pub(crate) fn run(options: &Options) -> Result<Value> {
    options.check()?;
    let target = options.target.as_slice();
    let table = options.read(&options.train, &options.with_categories)?;
    let features = match options.features.is_empty() {
        true => table.names_except(target)?,
        false => options.features.clone(),
    };
    let learns_target = !matches!(options.model, Model::Pca | Model::Whiten);
    let table = options.complete(
        table,
        &[&features[..], if learns_target { target } else { &[] }].concat(),
    )?;

    let expand = |x: &Matrix| options.expand(x);
    let test = |x: &Matrix| match &options.test {
        None => Ok(x.clone()),
        Some(path) => {
            // The file may lack the target, so only the features are declared as categories.
            let undeclared = table.names_except(&options.with_categories)?;
            let categories =
                table.names_except(&[undeclared, table.names_except(&features)?].concat())?;
            let rows = options.complete(options.read(path, &categories)?, &features)?;
            expand(&table.encoder(&features)?.transform(&rows)?)
        }
    };
    let mut result = match target {
        _ if !learns_target => {
            let x = expand(&table.encoder(&features)?.transform(&table)?)?;
            reduce(options, &x, &test(&x)?)?
        }
        [target] if options.is_regression() => {
            let data = table.regression_dataset(&features, target)?;
            let phi = expand(&data.x)?;
            regress(options, &phi, &data.t, &test(&phi)?)?
        }
        [target] => {
            let data = table.dataset(&features, target)?;
            let x = expand(&data.x)?;
            classify(options, &x, &data.labels, &test(&x)?)?
        }
        _ => return Err(Error::invalid("name the column to predict with --target")),
    };
    result["rows"] = json!(table.len());
    Ok(result)
}

impl Options {
    fn read(&self, path: &Path, categories: &[String]) -> Result<Table> {
        let table = Table::read(path)?.with_categories(categories)?;
        Ok(match self.with_decimal_mark {
            None => table,
            Some(Mark::Point) => table.with_decimal_mark(DecimalMark::Point),
            Some(Mark::Comma) => table.with_decimal_mark(DecimalMark::Comma),
        })
    }

    fn complete(&self, table: Table, in_use: &[String]) -> Result<Table> {
        if self.drop_missing {
            table.drop_missing(in_use)
        } else {
            Ok(table)
        }
    }

    /// The features or their powers, after a column of ones if a regression wants an intercept.
    fn expand(&self, x: &Matrix) -> Result<Matrix> {
        let phi = match self.degree {
            Some(degree) => Basis::polynomial(degree).transform(x)?,
            None => with_bias_column(x),
        };
        let keeps_ones = self.is_regression() && !self.no_intercept;
        Ok(if keeps_ones {
            phi
        } else {
            phi.remove_column(0)
        })
    }
}
