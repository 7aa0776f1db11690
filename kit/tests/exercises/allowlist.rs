//! Only what a published lesson or page refers to, or course.toml lists, reaches students.

use std::fs;
use std::process::Command;

use foml_kit::archive::Files;

use crate::support::{Machine, Output, notebook, run};

const SECRET: &str = "CANARY";

const UNPUBLISHED: [&str; 10] = [
    "notebooks/solutions-02-exam.pdf",
    "notebooks/Copy of 02-exam.ipynb.orig",
    "notebooks/answers.pdf",
    "notebooks/draft.ipynb",
    "data/exam.csv",
    "src/lib.rs.bak",
    "book/src/exam.md.bak",
    "book/src/exam.pdf",
    "book/theme/fonts/exam.pdf",
    "book/live/exam.txt",
];

const PUBLISHED: [&str; 6] = [
    "data/worked.csv",
    "book/src/final-project-rules.md",
    "data/heights.csv",
    "data/bundled.csv",
    "book/src/week 1/syllabus.pdf",
    "notebooks/extra/formulas.pdf",
];

/// A course whose withheld lesson and unreferenced files all hold `SECRET`.
fn create_course() -> Machine {
    let machine = Machine::new();
    for (paths, content) in [(&UNPUBLISHED[..], SECRET), (&PUBLISHED, "public")] {
        for path in paths {
            machine.write(&format!("course/{path}"), content);
        }
    }
    let open = r#"read("../data/heights.csv", "solutions-02-exam.pdf", "draft.ipynb")"#;
    machine.write("course/notebooks/01-open.ipynb", notebook(open));
    let exam = format!(r#"read("../data/exam.csv") // {SECRET}"#);
    machine.write("course/notebooks/02-exam.ipynb", notebook(&exam));
    machine.edit(
        "course/exercises/02-exam/1-question.rs",
        "secret_total",
        SECRET,
    );
    machine.edit("course/course.toml", "'02-exam']", "'02-exam', 'project']");
    let statement = "//! [Data](../data/worked.csv)\n//!\n//! ## Hints";
    machine.edit(
        "course/exercises/01-open/1-mean.rs",
        "//! ## Hints",
        statement,
    );
    let library = r#"pub const DATA: &str = include_str!("../data/bundled.csv");"#;
    machine.write("course/src/lib.rs", library);
    machine.write(
        "course/book/src/SUMMARY.md",
        "[Home](index.md)\n[Rules](final-project-rules.md)",
    );
    machine.write(
        "course/book/src/index.md",
        "[Syllabus](week%201/syllabus.pdf)",
    );
    let settings = format!("publish = ['notebooks/extra'] # {SECRET}\nwithheld");
    machine.edit("course/course.toml", "withheld", &settings);
    machine
}

#[track_caller]
fn assert_only_published_files(files: &Files) {
    assert!(
        PUBLISHED.iter().all(|path| files.contains_key(*path)),
        "{:?}",
        files.keys()
    );
    for (path, bytes) in files {
        assert!(!String::from_utf8_lossy(bytes).contains(SECRET), "{path}");
    }
}

#[test]
fn publish_and_init_omit_unreferenced_files_and_list_them() {
    let machine = create_course();
    let commands = [
        (&["teach", "publish", "../course.zip"][..], "course.zip"),
        (&["init", "../copy", "--from", "."], "copy"),
    ];
    for (arguments, output_path) in commands {
        let output = machine.foml("course", arguments).exits(0);
        assert_only_published_files(&machine.contents(output_path));
        assert!(
            UNPUBLISHED.iter().all(|path| output.stderr.contains(path)),
            "{}",
            output.stderr
        );
    }

    for entry in ["notebooks/extar", "exercises", "../private", "."] {
        let settings = format!("title = 'T'\nlessons = ['01-open']\npublish = [{entry:?}]");
        machine.write("course/course.toml", settings);
        machine
            .foml("course", commands[0].0)
            .exits(1)
            .says(entry)
            .says("matches no");
    }
}

/// Runs the kit's build script as cargo does for a release build, in `directory`.
fn run_build_script(machine: &Machine, directory: &str) -> Output {
    for path in [directory, "out"] {
        fs::create_dir_all(machine.path(path)).unwrap();
    }
    run(Command::new(env!("FOML_BUILD_SCRIPT"))
        .current_dir(machine.path(directory))
        .env("PROFILE", "release")
        .env("OUT_DIR", machine.path("out")))
}

#[test]
fn release_build_packs_only_the_published_course() {
    let machine = create_course();
    run_build_script(&machine, "course/kit").exits(0);
    let archive = fs::read(machine.path("out/course.tar")).unwrap();
    assert!(!String::from_utf8_lossy(&archive).contains("02-exam\""));
    tar::Archive::new(&archive[..])
        .unpack(machine.path("packed"))
        .unwrap();
    assert_only_published_files(&machine.contents("packed"));
    machine.foml("packed", &["init", "../copy"]).exits(0);
    machine.check("x.mean()").exits(0);

    machine.edit(
        "course/course.toml",
        "withheld",
        "show_solutions = false\nwithheld",
    );
    run_build_script(&machine, "course/kit").exits(0);
    assert_eq!(machine.read("out/course.tar"), "");
}

#[test]
fn package_of_a_course_with_withheld_lessons_does_not_build() {
    let machine = Machine::new();
    let mut staged = tar::Builder::new(Vec::new());
    staged.append_dir_all("", machine.path("course")).unwrap();
    machine.write("package/course.tar", staged.into_inner().unwrap());
    run_build_script(&machine, "package")
        .exits(1)
        .says("02-exam");
}
