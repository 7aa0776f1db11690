use clap::Parser;
use foml::prelude::*;
use serde_json::{Value, json};

use crate::support::{assert_digits, assert_refused, expected};

#[allow(dead_code, reason = "the tests call `run`, and not `main`")]
#[path = "../../examples/fit/main.rs"]
mod fit;

/// Tests run in the package's folder, where `data/` is.
fn fit(arguments: &str) -> Result<Value> {
    fit::run(&fit::Options::parse_from(
        format!("fit {arguments}").split(' '),
    ))
}

#[test]
fn a_regression_prints_its_weights_at_full_precision() -> Result<()> {
    let result = fit("least-squares data/longley.csv --target Employed")?;
    let weights: Vec<f64> = serde_json::from_value(result["weights"].clone()).unwrap();
    assert_digits(&weights, &expected("longley.weights"), 15);
    Ok(())
}

#[test]
fn a_classifier_takes_text_features_and_drops_rows_on_request() -> Result<()> {
    let command = "lda data/penguins.csv --target species --features island,body_mass_g";
    assert_refused(fit(command), &["penguins.csv: line 5", "missing"]);
    let result = fit(&format!(
        "{command} --drop-missing --test data/penguins.csv"
    ))?;
    assert_eq!(result["rows"], 342);
    assert_eq!(result["classes"], json!(["Adelie", "Chinstrap", "Gentoo"]));
    assert_eq!(result["predictions"][0], "Adelie");
    assert_refused(fit(&format!("{command} --lambda 1")), &["no --lambda"]);
    Ok(())
}

#[test]
fn a_test_file_is_read_with_the_training_file_s_mark_and_categories() -> Result<()> {
    let directory = tempfile::tempdir().unwrap();
    let [train, test] = ["train.csv", "test.csv"].map(|name| directory.path().join(name));
    // y = x / 10 + 0.5, plus 100 on a paved road.
    let rows = "x;road;y\n1.200;NA;120,5\n900;NA;90,5\n1.500;paved;250,5\n";
    std::fs::write(&train, rows).unwrap();
    std::fs::write(&test, "x;road\n2.000;NA\n1.000;\n").unwrap();
    let options = "--target y --with-categories road --drop-missing --test".split(' ');
    let [train, test] = [&train, &test].map(|path| path.to_str().unwrap());
    let arguments = ["fit", "least-squares", train]
        .into_iter()
        .chain(options)
        .chain([test]);
    let result = fit::run(&fit::Options::parse_from(arguments))?;
    let predictions: Vec<f64> = serde_json::from_value(result["predictions"].clone()).unwrap();
    assert_digits(&predictions, &[200.5], 10);
    Ok(())
}
