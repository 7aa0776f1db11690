//! Live cells, as far as they can be tested without compiling them. `book/tests/live` has the rest.

use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::*;

fn live(source: &str) -> Value {
    let mut cell = figure("A plane.");
    cell["source"] = json!(source);
    cell["metadata"] = json!({"tags": ["live"]});
    cell
}

#[test]
fn without_the_target_figures_are_still_unless_live_ones_are_required() {
    let course = Fixture::new(&[live("plane(resample(1))?")]);
    let build = |flags: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_foml"))
            .args(["book", "build"])
            .args(flags)
            .current_dir(&course.root)
            .env("PATH", course.root.join("no-rust-here"))
            .output()
            .unwrap();
        let advice = String::from_utf8_lossy(&output.stderr);
        assert_has(&advice, &["rustup target add wasm32-unknown-unknown"]);
        output.status.success()
    };
    assert!(!build(&["--require-live"]));
    assert!(!course.root.join("book/site/index.html").exists());
    assert!(build(&[]));
    assert_has(&course.page("08-geometry"), &["<img"]);
    assert_lacks(&course.page("08-geometry"), &["data-live", "<fieldset"]);
}

#[test]
fn a_faulty_control_is_reported_with_its_notebook_and_cell() {
    let course = Fixture::new(&[live(r#"plane(slider("tilt", 9, 0..=5))?"#)]);
    assert_has(
        &course.error(),
        &["08-geometry.ipynb, cell 2", "\"tilt\"", "outside its range"],
    );
}
