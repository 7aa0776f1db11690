//! linfa's side of the benchmark. `../peer.rs` describes the exchange.

#[path = "../timing.rs"]
mod timing;

use std::error::Error;
use std::path::Path;
use std::{fs, io};

use linfa::prelude::*;
use linfa_bayes::{BernoulliNb, GaussianNb, NaiveBayes};
use linfa_elasticnet::ElasticNet;
use linfa_linear::LinearRegression;
use linfa_logistic::{LogisticRegression, MultiLogisticRegression};
use linfa_reduction::Pca;
use ndarray::{Array1, Array2, ArrayView2, Axis, s, stack};
use serde_json::{Value, json};

use timing::{SHOWN, least_time};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// linfa's own default, then tighter ones until the answer is the crate's.
const TOLERANCES: [f64; 3] = [1e-4, 1e-7, 1e-10];

fn main() -> Outcome<()> {
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        if let Err(error) = answer(&request) {
            eprintln!("linfa, {}: {error}", request["task"]);
        }
        println!("null");
    }
    Ok(())
}

fn answer(request: &Value) -> Outcome<()> {
    let n = request["rows"].as_u64().ok_or("no rows")? as usize;
    let folder = Path::new(request["folder"].as_str().ok_or("no folder")?);
    let read = |name: &str| -> Outcome<Array2<f64>> {
        let bytes = fs::read(folder.join(name))?;
        let values = bytes.as_chunks().0.iter().map(|b| f64::from_le_bytes(*b));
        let columns = Array2::from_shape_vec((bytes.len() / 8 / n, n), values.collect())?;
        Ok(columns.t().as_standard_layout().into_owned())
    };
    let task = request["task"].as_str().ok_or("no task")?;
    let x = read(if task == "bernoulli-nb" { "bits" } else { "x" })?;
    let t = read("t")?.remove_axis(Axis(1));
    let classes = read("classes")?.remove_axis(Axis(1)).mapv(|k| k as usize);
    let labelled = DatasetView::new(x.view(), classes.view());

    match task {
        "least-squares" => {
            let data = DatasetView::new(x.view(), t.view());
            let (seconds, model) = least_time(|| LinearRegression::new().fit(&data));
            report(seconds, column(model?.predict(&top(&x))));
        }
        "ridge" | "lasso" => {
            let largest = request["largest_lambda"].as_f64().ok_or("no λ")?;
            let (lambda, l1_ratio) = match task {
                "ridge" => (1.0, 0.0),
                _ => (largest / 100.0, 1.0),
            };
            // linfa's intercept is right only for centred columns, and it divides the error by N.
            let centred = &x - &x.mean_axis(Axis(0)).ok_or("no rows")?;
            let data = DatasetView::new(centred.view(), t.view());
            let settings = ElasticNet::params()
                .penalty(lambda / n as f64)
                .l1_ratio(l1_ratio);
            for tolerance in TOLERANCES {
                let settings = settings.clone().tolerance(tolerance);
                let (seconds, model) = least_time(|| settings.fit(&data));
                report(seconds, column(model?.predict(&top(&centred))));
            }
        }
        "gaussian-nb" => {
            let (seconds, model) =
                least_time(|| GaussianNb::params().var_smoothing(0.0).fit(&labelled));
            report(seconds, model?.predict_proba(top(&x)).0);
        }
        "bernoulli-nb" => {
            let (seconds, model) =
                least_time(|| BernoulliNb::params().binarize(None).fit(&labelled));
            report(seconds, model?.predict_proba(top(&x)).0);
        }
        "logistic" => {
            let halves = classes.mapv(|k| k % 2);
            let data = DatasetView::new(x.view(), halves.view());
            for tolerance in TOLERANCES {
                let settings = LogisticRegression::new().gradient_tolerance(tolerance);
                let (seconds, model) = least_time(|| settings.fit(&data));
                let model = model?;
                let p = model.predict_probabilities(&top(&x));
                let second = if model.labels().pos.class == 1 {
                    p
                } else {
                    1.0 - p
                };
                report(seconds, stack![Axis(1), 1.0 - &second, second]);
            }
        }
        "softmax" => {
            for tolerance in TOLERANCES {
                let settings = MultiLogisticRegression::new().gradient_tolerance(tolerance);
                let (seconds, model) = least_time(|| settings.fit(&labelled));
                report(seconds, model?.predict_probabilities(&top(&x)));
            }
        }
        "pca" => {
            let (seconds, model) = least_time(|| Pca::params(x.ncols()).fit(&labelled));
            report(
                seconds,
                column(model?.singular_values().mapv(|s| s * s / n as f64)),
            );
        }
        _ => {}
    }
    Ok(())
}

fn report(seconds: f64, answer: Array2<f64>) {
    let answer: Vec<f64> = top(&answer).t().iter().copied().collect();
    println!(
        "{}",
        json!({ "solver": "", "seconds": seconds, "answer": answer })
    );
}

fn top(x: &Array2<f64>) -> ArrayView2<'_, f64> {
    x.slice(s![..x.nrows().min(SHOWN), ..])
}

fn column(values: Array1<f64>) -> Array2<f64> {
    values.insert_axis(Axis(1))
}
