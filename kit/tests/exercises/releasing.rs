//! An instructor's own exercises: `teach new`, `verify` and `release`, and what stays private.

use std::fs;

use foml_kit::archive::Files;

use crate::support::{MEAN, Machine, SEED, checkout, run};

const SETTINGS: &str = "private/hw1/assignment.toml";

#[test]
fn a_new_exercise_is_sound_and_compiles_for_an_editor() {
    let machine = Machine::new();
    let new = |name| machine.foml("course", &["teach", "new", "../private/HW 1", name]);
    new("weighted_mean").exits(0);
    let file = "private/HW 1/assignment.toml";
    let first = machine.read(file);
    new("second.rs").exits(0);
    new("second").exits(1).says("already");
    new("loop").exits(1).says("function");
    // The seed and the comments stay.
    assert_eq!(machine.read(file).replace(", \"second.rs\"", ""), first);

    machine.write("private/HW 1/draft.rs", "");
    machine
        .foml("private/HW 1", &["teach", "verify"])
        .exits(0)
        .says("ok      hw-1-weighted-mean")
        .says("ok      hw-1-second")
        .says("draft.rs: the assignment does not list it");
    machine
        .foml("course", &["teach", "verify", "../private/HW 1/second.rs"])
        .exits(0)
        .says("hw-1-second")
        .omits("weighted");

    machine.write("private/HW 1/Cargo.lock", machine.read("course/Cargo.lock"));
    let mut check = machine.program("cargo", "private/HW 1", &["check"]);
    check.env("CARGO_TARGET_DIR", machine.path("../editor-target"));
    run(&mut check).exits(0).omits("warning");
}

#[test]
fn each_assignment_gets_a_seed_of_its_own_and_git_ignores_its_folder() {
    let machine = Machine::new();
    let seeds = ["private/hw1", "again/hw1"].map(|folder| {
        machine
            .foml(".", &["teach", "new", folder, "first"])
            .exits(0);
        let settings: toml::Table = machine
            .read(&format!("{folder}/assignment.toml"))
            .parse()
            .unwrap();
        settings["seed"].as_str().unwrap().to_owned()
    });
    assert!(seeds[0] != seeds[1] && seeds[0].len() == 32);
    #[cfg(unix)]
    {
        let folder = machine.path("private/hw1").metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder) & 0o077, 0);
    }

    machine.rename("private/hw1", "course/hw1");
    machine.git("course", &["init"]);
    machine.git("course", &["add", "--all"]);
    machine
        .git("course", &["ls-files"])
        .says("course.toml")
        .omits("hw1");
}

#[test]
fn private_work_inside_a_course_is_refused() {
    let machine = Machine::new();
    add_book(&machine);
    let refuses = |arguments: &[&str]| {
        machine
            .foml("course", arguments)
            .exits(1)
            .says("outside the course")
    };
    refuses(&["teach", "new", "private/hw1", "first"]);
    assert!(!machine.path("course/private").exists());

    machine.assign("hw1");
    machine.edit(
        SETTINGS,
        "'mean.rs'",
        "'../../course/exercises/01-open/1-mean.rs'",
    );
    machine.release("hw1", &[]).exits(1);
    machine.edit(SETTINGS, "../../course/exercises/01-open/1-", "");

    machine.rename("private/hw1", "course/book/src/hw1");
    refuses(&["teach", "release", "book/src/hw1"]);
    refuses(&["teach", "publish", "../course.zip"]);
    refuses(&["init", "../copy"]);
    refuses(&["book", "build"]);
}

/// The real book's settings and theme, around one page.
fn add_book(machine: &Machine) {
    // With no library there is nothing to document, which would take a minute.
    machine.rename("course/src/lib.rs", "course/src/main.rs");
    for part in ["book/theme", "book/live", "book/src/katex"] {
        foml_kit::cache::copy(&checkout().join(part), &machine.path("course").join(part)).unwrap();
    }
    let settings = fs::read(checkout().join("book/book.toml")).unwrap();
    machine.write("course/book/book.toml", settings);
    machine.write(
        "course/book/src/SUMMARY.md",
        "# Summary\n\n[Home](index.md)\n<!-- [Exam](exam.md) -->\n\n- [Lessons]()\n",
    );
    machine.write("course/book/src/index.md", "# Home\n");
    let cell = |id: &str, text: &str, tags: &[&str]| serde_json::json!({"cell_type": "markdown", "id": id, "metadata": {"tags": tags}, "source": [text]});
    let cells = [
        cell("a", "# Open", &[]),
        cell("b", "## Exercises", &["exercises"]),
    ];
    let lesson =
        serde_json::json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells});
    machine.write("course/notebooks/01-open.ipynb", lesson.to_string());
}

fn holds(files: &Files, text: &str) -> bool {
    (files.iter())
        .any(|(path, bytes)| path.contains(text) || String::from_utf8_lossy(bytes).contains(text))
}

#[test]
fn nothing_private_reaches_a_release_a_published_course_a_copy_or_a_book() {
    let machine = Machine::new();
    add_book(&machine);
    machine.write("course/book/src/exam.md", "# CANARY of a page held back");
    machine.write(
        "course/book/src/generated/notebooks/old.txt",
        "CANARY of an earlier build",
    );
    machine.write(
        "course/notebooks/02-exam.ipynb",
        crate::support::notebook("CANARY of a withheld lesson"),
    );
    machine.assign("hw1");
    machine.edit(SETTINGS, "format = 1", "format = 1 # CANARY");
    let source = "private/hw1/mean.rs";
    for (from, to) in [
        ("# The mean", "# The visible title"),
        (
            "    secret_total(x) /",
            "    /* CANARY */ CANARY * secret_total(x) /",
        ),
        ("secret_total", "canary_helper"),
        (
            "use nalgebra::DVector;",
            "use nalgebra::DVector;\nconst CANARY: f64 = 1.0;",
        ),
        ("input_long", "input_canary"),
        (
            "random.vector(3 + size)",
            "random.vector(3 + size) // CANARY",
        ),
        ("mistake_sum", "mistake_canary"),
        (
            "x.sum() / (x.len() - 1)",
            "CANARY * x.sum() / (x.len() - 1)",
        ),
        ("The library's.", "CANARY"),
    ] {
        machine.edit(source, from, to);
    }
    machine.release("hw1", &["--out", "assignments"]).exits(0);
    machine
        .foml("course", &["teach", "publish", "../course.zip"])
        .exits(0);
    machine
        .foml("course", &["book", "build", "--out", "../site"])
        .exits(0);
    machine
        .foml(".", &["init", "copy", "--from", "course.zip"])
        .exits(0);
    machine
        .foml("copy", &["book", "build", "--out", "../copy-site"])
        .exits(0);

    let home = machine.path("private");
    let home = home
        .parent()
        .unwrap()
        .file_name()
        .unwrap()
        .to_str()
        .unwrap();
    for (place, is_book) in [
        ("course/assignments/hw1.zip", false),
        ("course.zip", false),
        ("copy", false),
        ("site", true),
        ("copy-site", true),
    ] {
        let mut files = machine.contents(place);
        // The student's own record of where their zip is.
        if place == "copy" {
            files.remove(".foml/copy.json");
        }
        for secret in ["CANARY", "canary", SEED, home] {
            assert!(!holds(&files, secret), "{secret} is in {place}");
        }
        assert!(holds(&files, "Add them up."), "{place}");
        assert_eq!(holds(&files, "The visible title"), !is_book, "{place}");
    }
}

#[test]
fn a_release_does_not_depend_on_the_seed() {
    let machine = Machine::new();
    machine.assign("hw1");
    let release = || {
        machine.release("hw1", &[]).exits(0);
        fs::read(machine.path("private/hw1/hw1.zip")).unwrap()
    };
    let first = release();
    assert!(machine.read(SETTINGS).contains(SEED));
    machine.edit(SETTINGS, SEED, &"7".repeat(32));
    assert_eq!(release(), first);
}

#[test]
fn an_exercise_that_is_unsound_or_has_no_hidden_cases_is_not_released() {
    let machine = Machine::new();
    machine.assign("hw1");
    for (from, to, complaint) in [
        ("(x.len() - 1)", "x.len()", "`mistake_n_minus_one` passes"),
        (
            "random.vector(10 * size)",
            "DVector::repeat(9, size as f64)",
            "ones that students see",
        ),
    ] {
        machine.write("private/hw1/mean.rs", MEAN.replace(from, to));
        machine
            .release("hw1", &[])
            .exits(1)
            .says(complaint)
            .says("nothing was released");
    }
    assert!(!machine.path("private/hw1/hw1.zip").exists());
}

#[test]
fn a_mistake_in_the_assignments_file_is_named() {
    let machine = Machine::new();
    for (from, to, complaint) in [
        ("percent_per_day", "percent_a_day", "percent_a_day"),
        ("= 10", "= 110", "from 0 to 100"),
        (" 23:59", "", "a date and a time"),
        ("UTC", "Middle/Earth", "Europe/London"),
        (SEED, "42", "seed = \""),
        ("'hw1'", "'course'", "whole course"),
        ("'hw1'", "'../hw1'", "like hw1"),
        ("'mean.rs'", "", "no exercises"),
        ("'mean.rs'", "'mean.rs', './mean.rs'", "twice"),
        ("mean.rs", "maen.rs", "maen.rs"),
        ("mean.rs", "01-mean", "course = "),
        ("format = 1", "format = 2", "format 2"),
    ] {
        machine.assign("hw1");
        machine.edit(SETTINGS, from, to);
        machine
            .release("hw1", &[])
            .exits(1)
            .says("assignment.toml")
            .says(complaint);
    }

    // As Notepad saves it, and with TOML's own kind of date.
    machine.assign("hw1");
    machine.edit(SETTINGS, "'2099-01-30 23:59'", "2099-01-30 23:59:00");
    machine.write(
        SETTINGS,
        format!("\u{feff}{}", machine.read(SETTINGS).replace('\n', "\r\n")),
    );
    machine
        .release("hw1", &[])
        .exits(0)
        .says("Friday 30 January 2099, 23:59 (UTC)");
}
