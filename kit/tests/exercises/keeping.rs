//! What `reset` keeps, and what `submit` hands in.

use std::collections::BTreeMap;
use std::fs::{self, File};

use foml_kit::files::digest;
use serde_json::Value;

use crate::support::{Machine, notebook, ran, run};

fn unzip(machine: &Machine, name: &str) -> BTreeMap<String, String> {
    let text = |(path, bytes)| (path, String::from_utf8(bytes).unwrap());
    machine.contents(name).into_iter().map(text).collect()
}

#[test]
fn each_reset_keeps_its_own_copy_and_the_hints() {
    let machine = Machine::with_copy();
    let file = "copy/exercises/01-mean.rs";
    let stub = machine.read(file);
    machine
        .foml("copy", &["reset", "01-mean"])
        .exits(0)
        .says("already");
    machine.foml("copy", &["hint", "01-mean"]);
    machine.check("x.mean()").exits(0);
    let first = machine.read(file);
    machine
        .foml("copy", &["reset", "01-mean"])
        .exits(0)
        .says("backups/01-mean.1.rs");
    machine.write(file, b"\xff\xfe");
    machine
        .foml("copy", &["reset", "01-mean"])
        .exits(0)
        .says("backups/01-mean.2.rs");
    fs::remove_file(machine.path(file)).unwrap();
    machine.foml("copy", &["reset", "01-mean"]).exits(0);

    assert_eq!(machine.read(file), stub);
    assert_eq!(machine.read("copy/backups/01-mean.1.rs"), first);
    assert_eq!(
        fs::read(machine.path("copy/backups/01-mean.2.rs")).unwrap(),
        b"\xff\xfe"
    );
    machine
        .foml("copy", &["list"])
        .says("Total: 0 of 6")
        .omits("unchecked");
    machine
        .foml("copy", &["hint", "01-mean"])
        .says("Hint 2 of 2");
}

#[test]
fn nothing_is_reset_if_no_copy_can_be_kept() {
    let machine = Machine::with_copy();
    machine.answer("x.mean()");
    machine.write("copy/backups", "a file in the way");
    machine
        .foml("copy", &["reset", "01-mean"])
        .exits(1)
        .says("nothing was reset");
    assert!(
        machine
            .read("copy/exercises/01-mean.rs")
            .contains("x.mean()")
    );
}

#[test]
fn a_submission_holds_the_answers_the_project_and_a_stamp() {
    let machine = Machine::new();
    machine.publish(&["01-open", "project"]);
    machine.write("course/notebooks/project.ipynb", notebook("template"));
    machine.foml("course", &["init", "../copy"]).exits(0);
    machine.answer("x.sum()");
    machine.write(
        "copy/notebooks/project.ipynb",
        ran(&notebook("template"), "only run"),
    );
    machine.write("copy/notebooks/houses.csv", "price");
    for name in [
        "01-open",
        "01-open-Copy1",
        "Untitled",
        "my houses",
        ".ipynb_checkpoints/project-checkpoint",
    ] {
        machine.write(&format!("copy/notebooks/{name}.ipynb"), notebook("my work"));
    }
    machine
        .foml(
            "copy/notebooks",
            &[
                "submit",
                "--student",
                " Zoë  O'Neil/.. ",
                "--with",
                "houses.csv",
            ],
        )
        .exits(0)
        .says("01-mean: failed")
        .says("`--with`: notebooks/Untitled.ipynb")
        .says("`--with`: notebooks/01-open-Copy1.ipynb")
        .omits("01-open.ipynb");

    let name = "copy/submission-zoë-o-neil.zip";
    let mut files = unzip(&machine, name);
    let stamp: Value = serde_json::from_str(&files.remove("submission.json").unwrap()).unwrap();
    assert_eq!(
        Vec::from_iter(files.keys()),
        [
            "exercises/01-mean.rs",
            "exercises/01-other.rs",
            "notebooks/houses.csv",
            "notebooks/my houses.ipynb"
        ]
    );
    for (path, text) in &files {
        assert_eq!(*text, machine.read(&format!("copy/{path}")));
        assert_eq!(stamp["files"][path], digest(text));
    }
    assert_eq!(stamp["format"], 1);
    assert_eq!(stamp["student"], "Zoë O'Neil/..");
    assert_eq!(stamp["assignment"], "course");
    assert_eq!(stamp["course"], "Means");

    // The name is remembered, an edited template counts, and the version follows the course.
    machine.write("copy/notebooks/project.ipynb", notebook("edited"));
    let version = || {
        machine.foml("copy", &["submit"]).exits(0);
        let files = unzip(&machine, name);
        assert_eq!(files["notebooks/project.ipynb"], notebook("edited"));
        serde_json::from_str::<Value>(&files["submission.json"]).unwrap()["course_version"].clone()
    };
    assert_eq!(version(), stamp["course_version"]);
    machine.write("course/src/lib.rs", "// new");
    machine.foml("copy", &["update"]).exits(0);
    assert_ne!(version(), stamp["course_version"]);
}

#[test]
fn a_submission_needs_a_name_and_files_of_the_copy_of_a_sensible_size() {
    let machine = Machine::with_copy();
    let mut submit = machine.command("copy", &["submit"]);
    submit.env("GIT_CONFIG", machine.path("git"));
    run(&mut submit).exits(1).says("--student");
    machine
        .foml("copy", &["submit", "--student", " "])
        .exits(1)
        .says("a name or number");
    File::create(machine.path("copy/huge.csv"))
        .unwrap()
        .set_len(1 << 27)
        .unwrap();
    for (file, complaint) in [
        ("../course/course.toml", "outside your copy"),
        ("notebooks", "is a folder"),
        ("nothing.csv", "cannot open"),
        ("huge.csv", "more than 100 MB"),
    ] {
        machine
            .foml("copy", &["submit", "--student", "Ada", "--with", file])
            .exits(1)
            .says(complaint);
    }
    assert!(!machine.path("copy/submission-ada.zip").exists());
}
