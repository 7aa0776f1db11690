use std::fmt::Debug;

use foml::prelude::*;
use serde_json::Value;

/// An answer that `fixtures/make.py` recorded. A number is 1 × 1 and a list is a column.
pub fn expected(key: &str) -> Matrix {
    let all: Value = serde_json::from_str(include_str!("fixtures/expected.json")).unwrap();
    let list = |value: &Value| value.as_array().cloned().unwrap_or(vec![value.clone()]);
    let rows: Vec<Vec<Value>> = list(&all[key]).iter().map(list).collect();
    Matrix::from_fn(rows.len(), rows[0].len(), |i, j| {
        rows[i][j].as_f64().unwrap()
    })
}

/// Every entry has this many correct significant digits, however small it is.
#[track_caller]
pub fn assert_digits(found: &dyn ToMatrix, wanted: &dyn ToMatrix, digits: i32) {
    let ratios = found.to_matrix().component_div(&wanted.to_matrix());
    assert_close!(ratios, 1.0, 0.1f64.powi(digits));
}

/// The result is an error whose message holds each of the words.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    for word in words {
        assert!(message.contains(word), "{word:?} is not in {message:?}");
    }
}

/// The same features in wildly different units, far from zero, with a constant column and a repeat.
pub fn disguised(x: &Matrix) -> Matrix {
    let units = [1e-9, 1e9, 1.0, 1e-4];
    let moved = x.map_with_location(|_, j, value| (value + 1e4) * units[j % 4]);
    let constant = Vector::repeat(x.nrows(), 0.1);
    stack_columns(&[&constant, &moved, &(moved.column(1) * 3.0)]).unwrap()
}

/// Unit Gaussian clouds of equal size, whose centres are about `spread` apart.
pub fn clouds(n: usize, d: usize, k: usize, spread: f64) -> (Matrix, Labels) {
    let mut random = Random::new(11);
    let centres = random.normal_matrix(k, d) * spread;
    let x = random
        .normal_matrix(n, d)
        .map_with_location(|i, j, z| z + centres[(i % k, j)]);
    (x, Labels::new((0..n).map(|i| i % k)))
}

pub fn every_tenth_row(x: &Matrix) -> Matrix {
    x.select_rows(&(0..x.nrows()).step_by(10).collect::<Vec<_>>())
}

/// The design matrix and targets for predicting a wine's alcohol from its other measurements.
pub fn wine_regression() -> (Matrix, Vector) {
    let x = datasets::wine().x;
    (with_bias_column(&x.columns(1, 12)), x.column(0).into())
}
