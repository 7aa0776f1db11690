//! How an instructor's course reaches students: `teach init`, `teach publish`, `init --from`, `update`.

use std::fs;

use foml_kit::archive::{Files, pack};

use crate::support::{Machine, checkout, notebook, run};

fn commit(machine: &Machine, folder: &str) -> String {
    machine.git(folder, &["init"]);
    machine.git(folder, &["add", "--all"]);
    machine.git(folder, &["commit", "--message=Publish"]);
    let path = machine
        .path(folder)
        .display()
        .to_string()
        .replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/'))
}

#[test]
fn a_course_published_by_git_brings_lessons_and_assignments_to_a_plain_update() {
    let machine = Machine::new();
    let publish = || {
        machine
            .foml("course", &["teach", "publish", "../public"])
            .exits(0);
        commit(&machine, "public")
    };
    machine.write("course/data/old.csv", "1");
    machine.edit(
        "course/course.toml",
        "withheld",
        "publish = ['data']\nwithheld",
    );
    let url = publish();
    machine
        .git("public", &["ls-files"])
        .says("01-open.ipynb")
        .omits("02-")
        .omits("01-open/");
    machine
        .foml(".", &["init", "copy", "--from", &url])
        .exits(0);
    machine.check("x.mean()").exits(0);

    machine.publish(&["01-open", "02-exam"]);
    fs::remove_file(machine.path("course/data/old.csv")).unwrap();
    machine.assign("hw1");
    machine.release("hw1", &["--out", "assignments"]).exits(0);
    publish();
    assert!(!machine.path("public/data").exists());
    machine
        .foml("copy", &["update"])
        .exits(0)
        .says("added    notebooks/02-exam.ipynb")
        .says("removed  data/old.csv")
        .says("New assignment hw1")
        .says("up to date with file://");
    machine.foml("copy", &["list"]).says("Total: 3 of 12");

    // Renewing the command from another checkout keeps the instructor's course.
    machine.publish(&["01-open"]);
    machine
        .foml("course", &["update", "--copy", "../copy"])
        .exits(0)
        .says("file://")
        .omits("removed");
    machine
        .foml("course", &["teach", "publish", "../copy"])
        .exits(1)
        .says("student's copy");
}

#[test]
fn a_repository_of_the_sources_and_githubs_zip_of_it_give_the_same_copy_as_the_checkout() {
    let machine = Machine::with_copy();
    let enclosed = machine.contents("course").into_iter();
    let mut zip =
        Files::from_iter(enclosed.map(|(path, bytes)| (format!("ml-main/{path}"), bytes)));
    zip.insert("__MACOSX/ml-main/._course.toml".into(), Vec::new());
    machine.write("ml-main.zip", pack(&zip).unwrap());
    machine
        .foml("course", &["teach", "publish", "../published.zip"])
        .exits(0);
    let handed_out = |folder| {
        let mut files = machine.contents(folder);
        files.remove(".foml/copy.json");
        files
    };
    let url = commit(&machine, "course");
    for (folder, from) in [("a", "ml-main.zip"), ("b", &url), ("c", "published.zip")] {
        machine
            .foml(".", &["init", folder, "--from", from])
            .exits(0);
        assert!(handed_out(folder) == handed_out("copy"), "{from}");
    }
}

#[test]
fn a_copy_remembers_the_last_zip_of_its_course() {
    let machine = Machine::new();
    machine.write(
        "course/course.toml",
        "title = 'Means'\nlessons = ['01-open']\nshow_solutions = false",
    );
    let publish = |zip: &str| machine.foml("course", &["teach", "publish", zip]).exits(0);
    publish("../first.zip");
    let published = machine.contents("first.zip");
    assert!(
        !published
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains("secret_total"))
    );
    machine
        .foml(".", &["init", "copy", "--from", "first.zip"])
        .exits(0);
    fs::remove_file(machine.path("first.zip")).unwrap();
    machine
        .foml("copy", &["update"])
        .exits(1)
        .says("latest zip");

    publish("../second.zip");
    machine.foml("copy", &["update", "../second.zip"]).exits(0);
    machine.write("course/notebooks/01-open.ipynb", notebook("corrected"));
    publish("../second.zip");
    machine
        .foml("copy", &["update"])
        .exits(0)
        .says("updated  notebooks/01-open.ipynb");
}

#[test]
fn what_is_not_a_safe_zip_or_a_git_url_is_refused() {
    let machine = Machine::new();
    let refuses = |from: &str, complaint| {
        machine
            .foml(".", &["init", "copy", &format!("--from={from}")])
            .exits(1)
            .says(complaint);
        assert!(!machine.path("copy").exists());
    };
    for from in [
        "--upload-pack=x",
        "-oProxyCommand=x:y",
        "ext::x",
        "missing.zip",
    ] {
        refuses(from, "nor a git URL");
    }
    let missing = commit(&machine, "course") + "-missing";
    refuses(&missing, "git cannot fetch");
    refuses(&(missing.clone() + ".zip"), "download");
    refuses(
        &missing.replace("file://", "file://ada:secret@"),
        "password",
    );

    let mut files = machine.contents("course");
    files.insert("src/../../escaped.txt".into(), Vec::new());
    machine.write("escaping.zip", pack(&files).unwrap());
    refuses("escaping.zip", "leads outside");

    machine
        .foml("course", &["teach", "publish", "../public"])
        .exits(0);
    machine.write("public/foml", "another program");
    machine.edit("public/.foml/copy.json", "\"src/lib.rs\"", "\"foml\"");
    refuses("public", "cannot be a file of a course");

    #[cfg(unix)]
    {
        machine.write("diary.txt", "mine");
        std::os::unix::fs::symlink(
            machine.path("diary.txt"),
            machine.path("course/src/diary.txt"),
        )
        .unwrap();
        refuses(&commit(&machine, "course"), "is a link");
    }
}

#[test]
fn an_instructors_own_course_stands_alone_and_its_book_builds_in_a_students_copy() {
    let machine = Machine::new();
    let own = machine.path("own");
    machine
        .foml(checkout(), &["teach", "init", own.to_str().unwrap()])
        .exits(0);
    assert!(own.join("exercises/08-least-squares-geometry").is_dir());
    run(&mut machine.program("cargo", "own", &["tree", "--depth=0"]))
        .exits(0)
        .says("foml v");

    machine.edit(
        "own/course.toml",
        "withheld = []",
        "withheld = ['22-whitening']",
    );
    machine.foml("own", &["init", "../copy"]).exits(0);
    // The book's own tests have compiled the library's dependencies in the usual cache.
    let mut build = machine.command("copy", &["book", "build", "--still"]);
    run(build.env("FOML_CACHE", foml_kit::cache::root().unwrap())).exits(0);
    let page = machine.read("copy/book/site/08-least-squares-geometry.html");
    assert!(page.contains("foml check 08-projection"));
    assert!(!machine.path("copy/book/site/22-whitening.html").exists());

    let (lesson, page) = ("copy/notebooks/21-pca.ipynb", "copy/book/site/21-pca.html");
    machine.edit(lesson, "## Further reading", "## My notes");
    run(&mut build).exits(0);
    assert!(machine.read(page).contains("My notes"));
    machine.edit(lesson, "## My notes", "## My $notes");
    run(&mut build).exits(0).says("as they were handed out");
    assert!(machine.read(page).contains("Further reading"));
}

#[test]
fn a_course_is_published_under_names_that_every_system_can_use() {
    let machine = Machine::new();
    let publish = || machine.foml("course", &["teach", "publish", "../course.zip"]);
    machine.write("course/data/cafe\u{301}.csv", "1");
    machine.write("course/notebooks/02-EXAM.pdf", "withheld");
    machine.edit(
        "course/course.toml",
        "withheld",
        "publish = ['data/', 'notebooks']\nwithheld",
    );
    publish().exits(0);
    machine
        .foml(".", &["init", "copy", "--from", "course.zip"])
        .exits(0);
    assert_eq!(machine.read("copy/data/caf\u{e9}.csv"), "1");
    assert!(!machine.path("copy/notebooks/02-EXAM.pdf").exists());

    // Only here can all of these be made.
    if cfg!(target_os = "linux") {
        for name in ["aux.csv", "why?.csv", "CAF\u{c9}.csv"] {
            let path = format!("course/data/{name}");
            machine.write(&path, "");
            publish().exits(1).says(name).says("Windows");
            fs::remove_file(machine.path(path)).unwrap();
        }
    }
    machine.publish(&["01-open", "03-mistyped"]);
    publish().exits(1).says("03-mistyped.ipynb");
}
