//! The same three questions as an nbgrader course, with ten cases for each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::office::success;
use crate::{Answer, Cost, QUESTIONS, answer, check_totals, measure, name};

const PACKAGES: [&str; 2] = ["nbgrader==0.9.6", "numpy==2.4.6"];

/// For each question: the call, its arguments for a size `n`, a right answer and a mistaken one.
const PYTHON: [[&str; 4]; 3] = [
    [
        "mean(x)",
        "x = random.normal(5, 1, 3 + n)",
        "x.mean()",
        "x.sum()",
    ],
    [
        "ridge(phi, t, lam)",
        "phi, t, lam = random.normal(size=(20, n)), random.normal(size=20), 1.5",
        "np.linalg.solve(phi.T @ phi + lam * np.eye(phi.shape[1]), phi.T @ t)",
        "np.linalg.solve(phi.T @ phi, phi.T @ t)",
    ],
    [
        "centre(x)",
        "x = random.normal(size=(10, 1 + n))",
        "x - x.mean(axis=0)",
        "x - x.mean()",
    ],
];

fn cell(id: &str, source: String, points: Option<f64>) -> Value {
    let is_test = points.is_some();
    let mut role = json!({"schema_version": 3, "grade_id": id, "grade": is_test, "locked": is_test, "solution": !is_test});
    if is_test {
        role["points"] = json!(points);
    }
    json!({"cell_type": "code", "id": id, "metadata": {"nbgrader": role}, "source": source, "execution_count": null, "outputs": []})
}

/// `body` gives the function for each question, by its number.
fn notebook(body: impl Fn(usize) -> String) -> String {
    let mut cells = Vec::new();
    for (at, [call, arguments, right, _]) in PYTHON.into_iter().enumerate() {
        let function = format!("import numpy as np\ndef {call}:\n    {}", body(at));
        let test = format!(
            "### BEGIN HIDDEN TESTS\nrandom = np.random.default_rng(1)\nfor n in range(1, 11):\n    \
             {arguments}\n    assert np.allclose({call}, {right})\n### END HIDDEN TESTS"
        );
        cells.push(cell(&format!("answer-{at}"), function, None));
        cells.push(cell(
            &format!("test-{at}"),
            test,
            Some(QUESTIONS[at].points),
        ));
    }
    let kernel = json!({"name": "python3", "display_name": "Python 3", "language": "python"});
    json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells})
        .to_string()
}

/// Returns the folder of its programs.
fn install() -> Result<PathBuf> {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("nbgrader");
    foml_kit::cache::ensure(&venv, &PACKAGES.join(" "), || {
        success(Command::new("python3").args(["-m", "venv"]).arg(&venv));
        success(
            Command::new(venv.join("bin/pip"))
                .arg("install")
                .args(PACKAGES),
        );
        Ok(())
    })?;
    Ok(venv.join("bin"))
}

pub fn autograde(students: usize) -> Result<Cost> {
    let (programs, course) = (install()?, tempfile::tempdir()?);
    let nbgrader = |arguments: &[&str]| {
        let mut nbgrader = Command::new(programs.join("nbgrader"));
        nbgrader.env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
        nbgrader
            .args(arguments)
            .current_dir(&course)
            .env("HOME", course.path());
        nbgrader
    };
    let write = |folder: &str, notebook: String| {
        foml_kit::files::replace(&course.path().join(folder).join("hw/work.ipynb"), notebook)
    };
    write(
        "source",
        notebook(|at| {
            format!(
                "### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION",
                PYTHON[at][2]
            )
        }),
    )?;
    success(&mut nbgrader(&["generate_assignment", "hw"]));
    for student in 0..students {
        write(
            &format!("submitted/{}", name(student)),
            notebook(|at| {
                let value = match answer(student, at) {
                    Answer::Right => PYTHON[at][2],
                    Answer::Mistaken => PYTHON[at][3],
                    Answer::Broken => "undefined",
                };
                format!("student = {student}\n    return {value}")
            }),
        )?;
    }
    let cost = measure(&mut nbgrader(&["autograde", "hw"]))?;

    success(&mut nbgrader(&["export"]));
    let mut table = csv::Reader::from_reader(fs::File::open(course.path().join("grades.csv"))?);
    let rows: Vec<BTreeMap<String, String>> = table.deserialize().collect::<Result<_, _>>()?;
    check_totals(students, &QUESTIONS, |name| {
        rows.iter().find(|row| row["student_id"] == name)?["score"]
            .parse()
            .ok()
    })?;
    Ok(cost)
}
