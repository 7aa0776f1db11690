//! Assignments in a student's copy.

use std::fs;

use foml_kit::archive::pack;
use serde_json::Value;

use crate::support::{Machine, Output, notebook, run};

const ANSWER: &str = "copy/exercises/hw1-mean.rs";
const SETTINGS: &str = "private/hw1/assignment.toml";

fn add(machine: &Machine, name: &str) -> Output {
    machine.foml(
        "copy",
        &["update", &format!("../private/{name}/{name}.zip")],
    )
}

fn with_assignment() -> Machine {
    let machine = Machine::with_copy();
    machine.assign("hw1");
    machine.release("hw1", &[]).exits(0);
    add(&machine, "hw1").exits(0);
    machine
}

#[test]
fn an_assignment_joins_a_copy_whose_course_is_out_of_reach_and_every_command_knows_it() {
    let machine = Machine::with_copy();
    machine.check("x.mean()").exits(0);
    machine.assign("hw1");
    machine.release("hw1", &[]).exits(0);
    machine.rename("course", "gone");
    let before = machine.contents("copy");
    add(&machine, "hw1")
        .exits(0)
        .says("New assignment hw1: Averages")
        .says("Due Friday 30 January 2099, 23:59 (UTC)")
        .omits("checked again");
    let after = machine.contents("copy");
    let changed = before.keys().filter(|path| before[*path] != after[*path]);
    assert_eq!(
        Vec::from_iter(changed),
        [
            ".foml/checks/checks.rs",
            ".foml/copy.json",
            "exercises/lib.rs"
        ]
    );

    let foml = |arguments: &[&str]| machine.foml("copy", arguments);
    foml(&["list"])
        .says("Assignment hw1, Averages: 0 of 3 points")
        .says("loses 10%")
        .says("Total: 3 of 9")
        .says("Next: edit exercises/hw1-mean.rs");
    foml(&["hint", "hw1-mean"]).exits(0).says("Add them up.");
    foml(&["solution", "hw1-mean"])
        .exits(1)
        .says("part of the assignment hw1");
    foml(&["solution", "01-mean"]).exits(0);
    machine.edit(ANSWER, "todo!()", "x.sum()");
    foml(&["check", "hw1"])
        .exits(1)
        .says("This is the sum.")
        .omits("01-other");
    foml(&["reset", "hw1-mean"])
        .exits(0)
        .says("backups/hw1-mean.1.rs");
    machine.edit(ANSWER, "todo!()", "x.mean()");
    foml(&["check", "hw1"]).exits(0).says("Total: 3 of 3");
    let mut cargo = machine.program("cargo", "copy", &["test", "hw1"]);
    run(cargo.env_remove("CARGO_TARGET_DIR"))
        .exits(0)
        .says("exercise_hw1_mean ... ok");
}

#[test]
fn a_correction_keeps_the_students_work_and_no_earlier_release_undoes_it() {
    let machine = with_assignment();
    machine.write(
        "course/assignments/hw1.zip",
        fs::read(machine.path("private/hw1/hw1.zip")).unwrap(),
    );
    machine.edit(
        ANSWER,
        "todo!()",
        "if x.len() < 9 { x.mean() } else { 0.0 }",
    );
    machine.foml("copy", &["check", "hw1"]).says("1.5 of 3");
    let work = machine.read(ANSWER);

    machine.edit(
        "private/hw1/mean.rs",
        "Return the mean",
        "Return the arithmetic mean",
    );
    machine.edit("private/hw1/mean.rs", "u32 = 3", "u32 = 4");
    machine.edit(SETTINGS, "2099-01-30", "2099-02-02");
    machine.release("hw1", &[]).exits(0);
    add(&machine, "hw1")
        .exits(0)
        .says("Corrected assignment hw1")
        .says("2 of 4");
    assert!(
        machine
            .read("copy/exercises/hw1-mean.new.rs")
            .contains("arithmetic")
    );

    machine
        .foml("copy", &["update", "../course/assignments/hw1.zip"])
        .exits(1)
        .says("later release");
    machine
        .foml("copy", &["update"])
        .exits(0)
        .omits("assignment");
    fs::remove_dir_all(machine.path("course/assignments")).unwrap();
    machine.write("course/src/lib.rs", "// new");
    machine
        .foml("copy", &["update"])
        .exits(0)
        .says("updated  src/lib.rs")
        .omits("hw1");
    machine
        .foml("copy", &["list"])
        .says("2 February")
        .says("Averages: 2 of 4");
    assert_eq!(machine.read(ANSWER), work);
}

#[test]
fn one_of_the_courses_exercises_needs_a_flag_and_keeps_the_answer_that_the_student_has() {
    let machine = Machine::with_copy();
    machine.check("x.mean()").exits(0);
    machine.assign("hw1");
    machine.edit(
        SETTINGS,
        "['mean.rs']",
        "['01-mean', '02-question']\ncourse = '../../course'",
    );
    machine.release("hw1", &[]).exits(1).says("--allow-bundled");
    machine.release("hw1", &["--allow-bundled"]).exits(0);
    add(&machine, "hw1")
        .exits(0)
        .says("added    exercises/02-question.rs");
    machine.foml("copy", &["update"]).exits(0);
    machine
        .foml("copy", &["list"])
        .says("Averages: 3 of 6")
        .says("Total: 3 of 9");
    machine.foml("copy", &["solution", "01-mean"]).exits(1);

    machine.edit(SETTINGS, "'01-mean', '02-question'", "'mean.rs'");
    machine.edit(
        "private/hw1/mean.rs",
        "mean(x: &DVector<f64>) -> f64 {\n    secret",
        "average(x: &DVector<f64>) -> f64 {\n    secret",
    );
    machine.edit("private/hw1/mean.rs", "# The mean", "# The average");
    machine.release("hw1", &[]).exits(0);
    add(&machine, "hw1")
        .exits(0)
        .says("removed  exercises/02-question.rs");
    machine
        .foml("copy", &["list"])
        .says("01-open: 3 of 6")
        .says("Averages: 0 of 3");
}

#[test]
fn submit_packs_the_one_assignment_and_asks_when_there_are_several() {
    let machine = with_assignment();
    machine.write("copy/notebooks/mine.ipynb", notebook("my project"));
    let submit = |arguments: &[&str]| {
        machine.foml(
            "copy",
            &[&["submit", "--student", "Ada"], arguments].concat(),
        )
    };
    let handed_in = |zip: &str, assignment: &str, paths: &[&str]| {
        let mut files = machine.contents(zip);
        let stamp: Value =
            serde_json::from_slice(&files.remove("submission.json").unwrap()).unwrap();
        assert_eq!(stamp["assignment"], assignment);
        assert_eq!(Vec::from_iter(files.keys()), paths);
    };
    submit(&[])
        .exits(0)
        .says("Due Friday")
        .says("Total: 0 of 3");
    handed_in(
        "copy/submission-hw1-ada.zip",
        "hw1",
        &["exercises/hw1-mean.rs"],
    );

    machine.assign("hw2");
    machine.release("hw2", &[]).exits(0);
    add(&machine, "hw2").exits(0).omits("renamed");
    submit(&[])
        .exits(1)
        .says("foml submit hw1")
        .says("foml submit hw2");
    submit(&["hw3"]).exits(1).says("no assignment \"hw3\"");
    submit(&["HW2"]).exits(0);
    handed_in(
        "copy/submission-hw2-ada.zip",
        "hw2",
        &["exercises/hw2-mean.rs"],
    );
    submit(&["course"]).exits(0);
    let practice = [
        "exercises/01-mean.rs",
        "exercises/01-other.rs",
        "notebooks/mine.ipynb",
    ];
    handed_in("copy/submission-ada.zip", "course", &practice);
}

#[test]
fn a_release_may_come_unpacked_and_a_wrong_file_changes_nothing() {
    let machine = Machine::with_copy();
    machine.assign("hw1");
    machine.release("hw1", &[]).exits(0);
    let release = machine.contents("private/hw1/hw1.zip");
    let before = machine.contents("copy");

    let mut escaping = release.clone();
    for bytes in escaping.values_mut() {
        *bytes = String::from_utf8_lossy(bytes)
            .replace("hw1-mean", "../../hw1-mean")
            .into();
    }
    for (bytes, complaint) in [
        (b"<html>Sign in</html>".to_vec(), "not a zip"),
        (
            pack(&machine.contents("private")).unwrap(),
            "neither a course",
        ),
        (pack(&escaping).unwrap(), "not valid"),
        (pack(&before).unwrap(), "a student's copy"),
    ] {
        machine.write("wrong.zip", bytes);
        machine
            .foml("copy", &["update", "../wrong.zip"])
            .exits(1)
            .says(complaint);
    }
    assert_eq!(machine.contents("copy"), before);
    machine
        .foml(".", &["init", "new", "--from", "private/hw1/hw1.zip"])
        .exits(1)
        .says("foml update ZIP");

    for (path, bytes) in release {
        machine.write(&format!("Downloads/hw1 (2)/{path}"), bytes);
    }
    machine
        .foml("copy", &["update", "../Downloads/hw1 (2)"])
        .exits(0)
        .says("New assignment");
}
