//! What `init` hands out.

use std::fs;
use std::process::Command;

use foml_kit::course::Course;
use foml_kit::exercise::{Exercise, listing};
use foml_kit::files::digest;
use serde_json::Value;

use crate::support::{Machine, checkout, notebook, run};

#[test]
fn a_copy_of_the_real_course_is_a_workspace_of_its_own_with_the_same_exercises() {
    let machine = Machine::new();
    let root = machine.path("my course");
    machine
        .foml(checkout(), &["init", root.to_str().unwrap()])
        .exits(0)
        .says("foml lab")
        .says("foml watch")
        .omits("left out");

    let (original, copy) = (
        Course::containing(checkout()).unwrap(),
        Course::containing(&root).unwrap(),
    );
    let mut published = Exercise::all(&original).unwrap();
    published.retain(|exercise| {
        original
            .published()
            .any(|lesson| lesson.name == exercise.lesson)
    });
    assert_eq!(Exercise::all(&copy).unwrap(), published);
    for lesson in original.published() {
        assert_eq!(
            listing(&copy, &lesson.name).unwrap(),
            listing(&original, &lesson.name).unwrap()
        );
    }

    let tree = [
        "tree",
        "--workspace",
        "--locked",
        "--depth=1",
        "--edges=normal",
    ];
    run(Command::new("cargo").args(tree).current_dir(&root))
        .exits(0)
        .says("exercises v")
        .says("foml v")
        .omits("foml-kit");
    let ours = fs::read_to_string(checkout().join("Cargo.lock")).unwrap();
    let theirs = machine.read("my course/Cargo.lock");
    assert!(
        theirs
            .lines()
            .filter(|line| line.starts_with("checksum"))
            .all(|pin| ours.contains(pin))
    );
}

#[test]
fn nothing_of_a_withheld_lesson_reaches_the_copy() {
    let machine = Machine::new();
    for leak in [
        ".ipynb_checkpoints/02-exam-checkpoint.ipynb",
        "02-exam.html",
        "Copy of 02-exam.ipynb",
    ] {
        machine.write(&format!("course/notebooks/{leak}"), "02-exam");
    }
    machine.write("course/notebooks/heights.csv", "1.8");
    machine.write(
        "course/notebooks/01-open.ipynb",
        notebook(r#"Table::read("heights.csv")"#),
    );
    machine.foml("course", &["init", "../copy"]).exits(0);
    for entry in walkdir::WalkDir::new(machine.path("copy")) {
        let path = entry.unwrap().into_path();
        let text = format!(
            "{}{}",
            path.display(),
            fs::read_to_string(&path).unwrap_or_default()
        );
        assert!(
            !text.contains("02-exam") && !text.contains("02-question"),
            "{path:?}"
        );
    }
    assert!(machine.path("copy/notebooks/01-open.ipynb").exists());
    assert_eq!(machine.read("copy/notebooks/heights.csv"), "1.8");
}

#[test]
fn a_copy_inside_the_checkout_works_after_both_have_moved() {
    let machine = Machine::new();
    machine.foml("course", &["init", "my/copy"]).exits(0);
    fs::rename(machine.path("course/my/copy"), machine.path("copy")).unwrap();
    fs::remove_dir_all(machine.path("course")).unwrap();
    machine.check("x.mean()").exits(0);
}

#[test]
fn init_takes_an_empty_folder_but_none_that_holds_work() {
    let machine = Machine::new();
    machine.write("essays/draft.txt", "mine");
    machine
        .foml("course", &["init", "../essays"])
        .exits(1)
        .says("draft.txt");
    machine
        .foml("course", &["init", "../essays/draft.txt"])
        .exits(1)
        .says("is a file");
    assert_eq!(fs::read_dir(machine.path("essays")).unwrap().count(), 1);

    machine.write("copy/.DS_Store", "");
    machine.foml("course", &["init", "../copy"]).exits(0);
    machine.answer("x.mean()");
    machine
        .foml("course", &["init", "../copy"])
        .exits(1)
        .says("already a copy");
    assert!(
        machine
            .read("copy/exercises/01-mean.rs")
            .contains("x.mean()")
    );
}

#[test]
fn a_failed_init_leaves_nothing_behind() {
    let machine = Machine::new();
    machine.write("course/notebooks/01-open.ipynb", "{");
    let before = fs::read_dir(machine.path(".")).unwrap().count();
    machine
        .foml("course", &["init", "../new/copy"])
        .exits(1)
        .says("01-open.ipynb");
    assert_eq!(fs::read_dir(machine.path(".")).unwrap().count(), before);
}

#[test]
fn the_copy_records_what_was_handed_out_and_in_which_format() {
    let machine = Machine::with_copy();
    let receipt: Value = serde_json::from_str(&machine.read("copy/.foml/copy.json")).unwrap();
    assert_eq!(receipt["format"], 1);
    assert_eq!(
        receipt["origin"]["path"],
        dunce::canonicalize(machine.path("course"))
            .unwrap()
            .to_str()
            .unwrap()
    );
    assert_eq!(
        receipt["files"]["exercises/01-mean.rs"],
        digest(machine.read("copy/exercises/01-mean.rs"))
    );

    machine.write("copy/.foml/cases/01-mean.json", r#"{"format": 2}"#);
    machine
        .check("x.mean()")
        .exits(2)
        .says("install a newer foml");
}
