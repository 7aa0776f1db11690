//! `teach verify` accepts the course's exercises, and refuses each kind of unsound one.

use foml_kit::course::Course;
use foml_kit::exercise::Exercise;

use crate::support::{MEAN, Machine, checkout};

#[test]
fn every_exercise_of_the_course_is_sound() {
    Machine::new()
        .foml(checkout(), &["teach", "verify"])
        .exits(0)
        .omits("skipped");
}

#[test]
fn each_kind_of_unsound_exercise_is_refused_by_name() {
    let flaws = [
        (
            "example",
            "let expected = 3.0",
            "let expected = 4.0",
            "the worked example expects",
        ),
        (
            "harmless",
            "x.sum() / (x.len() - 1) as f64",
            "x.mean()",
            "`mistake_n_minus_one` passes",
        ),
        (
            "twins",
            "x.sum() / (x.len() - 1) as f64",
            "x.sum()",
            "gets the feedback of `mistake_sum`",
        ),
        (
            "panics",
            "x.sum() / (x.len() - 1) as f64",
            "x[99]",
            "`mistake_n_minus_one` must return a value",
        ),
        ("lonely", "pub fn mistake_sum", "fn sum", "two or more"),
        (
            "wrong",
            "x.mean()",
            "x.max()",
            "`alternative_library` fails",
        ),
        (
            "constant",
            "random.vector(10 * size)",
            "DVector::repeat(size, 1.0)",
            "a constant would pass every input from `input_long`",
        ),
        (
            "nan",
            "random.vector(10 * size)",
            "random.vector(size + 1) * f64::NAN",
            "returns NaN",
        ),
    ];
    let machine = Machine::new();
    for (name, right, wrong, _) in flaws {
        machine.write(
            &format!("course/exercises/01-open/3-{name}.rs"),
            MEAN.replace(right, wrong),
        );
    }
    machine.write("course/exercises/01-opne/1-lost.rs", MEAN);
    let output = machine
        .foml("course", &["teach", "verify"])
        .exits(1)
        .says("ok      01-mean")
        .says("1-lost.rs");
    for (name, .., complaint) in flaws {
        let report = output
            .stdout
            .split("FAILED  ")
            .find(|report| report.starts_with(&format!("01-{name}:")));
        assert!(
            report.is_some_and(|report| report.contains(complaint)),
            "{name}: {}",
            output.stdout
        );
    }
}

#[test]
fn the_manuals_example_is_a_sound_exercise() {
    let manual = std::fs::read_to_string(checkout().join("docs/writing-exercises.md")).unwrap();
    let source = manual
        .split("````")
        .nth(1)
        .unwrap()
        .strip_prefix("rust")
        .unwrap();
    let machine = Machine::new();
    machine.write("course/exercises/01-open/3-variance.rs", source);
    machine
        .foml("course", &["teach", "verify", "01-variance"])
        .exits(0)
        .says("ok      01-variance")
        .omits("01-mean");
}

#[test]
fn a_source_that_lacks_a_part_is_refused_with_the_parts_name() {
    let machine = Machine::new();
    for (right, wrong, complaint) in [
        ("//! # The mean", "//! The mean", "# Its title"),
        ("## Hints", "## Tips", "## Hints"),
        ("```rust", "```", "worked example"),
        ("POINTS", "MARKS", "POINTS"),
        ("mistake_sum", "mitsake_sum", "`mitsake_sum` is public"),
        (
            "/// This is the sum.",
            "",
            "`mistake_sum` needs a `///` comment",
        ),
        ("use nalgebra::DVector;", "use nalgebra:DVector;", "line 16"),
    ] {
        machine.write(
            "course/exercises/01-open/1-mean.rs",
            MEAN.replace(right, wrong),
        );
        machine
            .foml("course", &["teach", "verify"])
            .exits(1)
            .says("1-mean.rs")
            .says(complaint);
    }
}

#[test]
fn a_source_saved_on_windows_gives_the_same_exercise() {
    let machine = Machine::new();
    let read = || Exercise::all(&Course::containing(&machine.path("course")).unwrap()).unwrap();
    let clean = read();
    machine.write(
        "course/exercises/01-open/1-mean.rs",
        format!("\u{feff}{}", MEAN.replace('\n', "\r\n")),
    );
    assert_eq!(read(), clean);
}

#[test]
fn a_change_to_a_file_that_a_source_includes_is_noticed() {
    let machine = Machine::new();
    machine.edit(
        "course/exercises/01-open/1-mean.rs",
        "x.mean()",
        "x.mean() * include!(\"scale.txt\")",
    );
    for (scale, code) in [("1.0", 0), ("2.0", 1)] {
        machine.write("course/exercises/01-open/scale.txt", scale);
        machine
            .foml("course", &["teach", "verify", "01-mean"])
            .exits(code);
    }
}
