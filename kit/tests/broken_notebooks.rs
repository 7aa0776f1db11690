//! The notebook checker against notebooks that are broken on purpose.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use foml_kit::{kernel, notebook};
use serde_json::{Value, json};
use tempfile::TempDir;

const LIMIT: Duration = Duration::from_secs(notebook::CELL_SECONDS);

struct Sample {
    path: PathBuf,
    folder: TempDir,
}

impl Sample {
    /// A title and then one code cell for each piece of code, so the first of those is cell 2.
    fn new(code: &[&str]) -> Self {
        let title =
            json!({"cell_type": "markdown", "id": "title", "metadata": {}, "source": "# A"});
        let cells = code.iter().zip(2..).map(|(source, number)| {
            json!({"cell_type": "code", "id": format!("c{number}"), "metadata": {"scrolled": true},
                   "execution_count": 17, "source": source, "outputs": []})
        });
        let cells: Vec<_> = [title].into_iter().chain(cells).collect();
        let content = json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells});
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("leçon one.ipynb");
        fs::write(&path, content.to_string()).unwrap();
        Self { path, folder }
    }

    fn foml(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_foml"));
        command.arg("notebooks").args(arguments).arg(&self.path);
        // Cargo sets these for tests, but an installed `foml` has to manage without them.
        command.env_remove("LD_LIBRARY_PATH");
        command.env_remove("DYLD_FALLBACK_LIBRARY_PATH");
        command.output().unwrap()
    }

    fn assert_fails(&self, arguments: &[&str], cell: usize, phrases: &[&str]) {
        let before = self.text();
        let output = self.foml(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        let place = format!("leçon one.ipynb, cell {cell} (c{cell})");
        for phrase in phrases.iter().chain([&place.as_str()]) {
            assert!(message.contains(phrase), "no {phrase:?} in:\n{message}");
        }
        assert_eq!(self.text(), before, "a failing notebook was rewritten");
    }

    fn assert_succeeds(&self, action: &str, verdict: &str) {
        let output = self.foml(&[action]);
        assert!(output.status.success(), "{output:?}");
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(printed, format!("leçon one.ipynb: {verdict}\n"));
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}

#[test]
fn a_compile_error_fails_with_the_authors_own_line() {
    let sample = Sample::new(&["let a = 1;", "let b = a;\nlet c: i32 = \"one\";"]);
    sample.assert_fails(
        &["check"],
        3,
        &["does not compile", "mismatched types", "2 │ let c: i32"],
    );
}

#[test]
fn a_panic_fails_and_refresh_does_not_store_it() {
    let sample = Sample::new(&["let a = 1;", "assert_eq!(a, 2, \"a wrong claim\");", "a"]);
    for action in ["check", "refresh"] {
        sample.assert_fails(
            &[action],
            3,
            &[
                "stopped before its end",
                "The cell panicked",
                "a wrong claim",
            ],
        );
    }
}

#[test]
fn a_panic_that_prints_nothing_fails() {
    let sample = Sample::new(&["std::panic::set_hook(Box::new(|_| {}));", "assert!(1 > 2);"]);
    sample.assert_fails(&["check"], 3, &["stopped before its end"]);
}

#[test]
fn a_failed_question_mark_fails() {
    let sample = Sample::new(&["\"seven\".parse::<u8>()?"]);
    sample.assert_fails(&["check"], 2, &["stopped before its end", "invalid digit"]);
}

#[test]
fn a_return_that_skips_an_assert_fails() {
    let sample = Sample::new(&["if \"7\".parse::<u8>()? == 7 { return Ok(()); }\nassert!(1 > 2);"]);
    sample.assert_fails(&["check"], 2, &[]);
}

#[test]
fn an_endless_loop_times_out() {
    Sample::new(&["loop {}"]).assert_fails(
        &["check", "--timeout", "8"],
        2,
        &["timed out after 8 s"],
    );
}

#[test]
fn a_crash_fails() {
    let sample = Sample::new(&["eprintln!(\"last words\"); std::process::exit(3);"]);
    sample.assert_fails(&["check"], 2, &["crashed", "last words"]);
}

#[test]
fn a_dead_kernel_fails() {
    Sample::new(&["let a = 1;", ":quit"]).assert_fails(&["check"], 3, &["the kernel died"]);
}

#[test]
fn refresh_stores_each_output_under_its_own_cell_and_check_notices_a_change() {
    let sample = Sample::new(&[
        "for i in 1..=2 { println!(\"line {i}\"); }\neprintln!(\"aside\");",
        "",
        "std::fs::read_to_string(\"number.txt\")?.parse::<f64>()? + 0.25",
    ]);
    let set_number = |text| fs::write(sample.folder.path().join("number.txt"), text).unwrap();
    set_number("1.0");
    sample.assert_succeeds("refresh", "rewritten");

    let cells = &serde_json::from_str::<Value>(&sample.text()).unwrap()["cells"];
    assert_eq!(
        cells[1]["outputs"],
        json!([
            {"output_type": "stream", "name": "stdout", "text": ["line 1\n", "line 2\n"]},
            {"output_type": "stream", "name": "stderr", "text": ["aside\n"]},
        ])
    );
    assert_eq!(cells[1]["metadata"], json!({}));
    assert_eq!(cells[2]["execution_count"], Value::Null);
    assert_eq!(
        cells[3]["outputs"],
        json!([{"output_type": "execute_result", "execution_count": 2, "metadata": {},
                "data": {"text/plain": ["1.25"]}}])
    );
    sample.assert_succeeds("refresh", "unchanged");

    set_number("1.0000000000000004");
    sample.assert_succeeds("check", "ok");
    set_number("1.5");
    sample.assert_fails(
        &["check"],
        4,
        &["differs from the stored one", "1.25", "1.75"],
    );
}

/// The kernel only now and then sends such a message late, so one failed assert proves little.
#[test]
fn every_one_of_forty_failed_asserts_is_caught_with_its_own_message() {
    kernel::set_up(None).unwrap();
    let mut client = kernel::Client::start(Path::new(&std::env::temp_dir())).unwrap();
    // The standard panic message, without the pause that our own kernel adds for students.
    client
        .execute("drop(std::panic::take_hook());", LIMIT)
        .unwrap();
    for round in 0..40 {
        let cell = format!("assert!(1 > 2, \"claim number {round}.\");");
        let failure = notebook::run_cells(&mut client, &[cell], LIMIT).unwrap_err();
        let message = failure.to_string();
        assert!(
            message.contains(&format!("claim number {round}.")),
            "{message}"
        );
        assert_eq!(message.matches("claim number").count(), 1, "{message}");
    }
}
