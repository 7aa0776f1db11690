//! Where the book is written, the preview server, and the preprocessor that plain mdbook runs.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use mdbook_driver::MDBook;
use mdbook_driver::config::Config;

use crate::fixture::*;

const FOML: &str = env!("CARGO_BIN_EXE_foml");

#[test]
fn a_folder_of_other_work_is_refused_and_left_alone() {
    let course = Fixture::new(&[]);
    course.write("thesis/index.html", "three years");
    for folder in ["thesis", "notebooks", "book", "book/src/new", "."] {
        let error = course
            .build_into(Some(&course.root.join(folder)))
            .unwrap_err();
        assert_has(&error, &["choose"]);
    }
    let left = Vec::from_iter(files_in(&course.root.join("thesis")).map(|(_, text)| text));
    assert_eq!(left, ["three years"]);
}

#[test]
fn rebuilding_keeps_files_that_were_added_beside_the_book() {
    let course = Fixture::new(&[]);
    let build = || {
        let mut command = Command::new(FOML);
        command.args(["book", "build", "--out", "../public"]);
        command
            .current_dir(course.root.join("notebooks"))
            .output()
            .unwrap()
    };
    let read = |name: &str| fs::read_to_string(course.root.join("public").join(name)).unwrap();
    course.withhold(&["21-pca"]);
    assert!(build().status.success());
    course.write("public/.git/HEAD", "mine");
    course.lesson("08-geometry", "# 8. Second edition", &[]);
    assert!(build().status.success());
    assert_has(&read("08-geometry.html"), &["Second edition"]);
    assert_eq!(read(".git/HEAD"), "mine");

    course.write("public/21-pca.html", "coming soon");
    course.withhold(&[]);
    assert!(!build().status.success());
    assert_eq!(read("21-pca.html"), "coming soon");
}

#[test]
fn build_in_the_default_directory_removes_only_what_a_build_wrote() {
    let course = Fixture::new(&[]);
    let site = course.root.join("book/site");
    let own_files = [".git/HEAD", "CNAME", "notes/week-1.html"];
    for name in own_files {
        course.write(site.join(name), "mine");
    }
    for has_manifest in [true, false] {
        course.withhold(&[]);
        course.build_into(Some(&site)).unwrap();
        assert_has(&course.page("21-pca"), &["Eigenfaces"]);
        if !has_manifest {
            fs::remove_file(site.join(".foml-book")).unwrap();
            course.write("book/src/exam.pdf", "Eigenfaces");
            course.write("book/site/exam.pdf", "Eigenfaces");
        }
        course.withhold(&["21-pca"]);
        course.build_into(None).unwrap();
        files_in(&site).for_each(|(_, text)| assert_lacks(&text, &["Eigenfaces"]));
        assert!(own_files.iter().all(|name| course.file(name) == "mine"));
    }
}

#[test]
fn site_holds_no_unreferenced_file() {
    let course = Fixture::new(&[text("[Slides](21-pca-slides.pdf)")]);
    course.withhold(&["21-pca"]);
    let unpublished = [
        "book/src/exam.md.bak",
        "book/src/exam.pdf",
        "book/src/.exam.md.swp",
        "book/theme/fonts/exam.pdf",
    ];
    for path in unpublished.iter().chain(&["notebooks/21-pca-slides.pdf"]) {
        course.write(path, "CANARY");
    }
    course.write("book/src/CNAME", "example.org");
    let settings = fs::read_to_string(course.root.join("course.toml")).unwrap();
    course.write("course.toml", settings + "\npublish = ['book/src/CNAME']");

    let mut build = Command::new(FOML);
    let output = build
        .args(["book", "build"])
        .current_dir(&course.root)
        .output()
        .unwrap();
    assert_has(&String::from_utf8(output.stderr).unwrap(), &unpublished);
    assert_eq!(course.file("CNAME"), "example.org");
    files_in(&course.root.join("book/site")).for_each(|(_, text)| assert_lacks(&text, &["CANARY"]));
    assert!(build_with_mdbook(&course).is_err());
}

#[test]
fn page_cannot_publish_a_withheld_hidden_or_commented_out_file() {
    let course = Fixture::new(&[]);
    course.withhold(&["21-pca"]);
    for name in ["exam.md", "answers-21-pca.md", "21-pca.svg", ".key.txt"] {
        course.write(format!("book/src/{name}"), "CANARY");
    }
    for (page, cause) in [
        ("![Solution](21-pca.svg)", "withheld"),
        ("{{#include answers-21-pca.md}}", "withheld"),
        ("[Key](.key.txt)", "hidden"),
    ] {
        course.write("book/src/index.md", page);
        assert_has(&course.error(), &[cause]);
    }
    course.write(
        "book/src/index.md",
        "# Home\n\n<!--\n{{#include exam.md}}\n-->\n",
    );
    course.build_into(None).unwrap();
    files_in(&course.root.join("book/site")).for_each(|(_, text)| assert_lacks(&text, &["CANARY"]));
    course.write(
        "book/src/SUMMARY.md",
        "[Answers](answers-21-pca.md)\n\n- [Lessons]()",
    );
    assert_has(&course.error(), &["answers-21-pca.md", "withheld"]);
}

fn build_with_mdbook(course: &Fixture) -> anyhow::Result<()> {
    let root = course.root.join("book");
    let mut config = Config::from_disk(root.join("book.toml"))?;
    let command: String = config.get("preprocessor.foml.command")?.unwrap();
    let (_cargo_run, arguments) = command.split_once(" -- ").unwrap();
    config.set("preprocessor.foml.command", format!("{FOML:?} {arguments}"))?;
    MDBook::load_with_config(root, config)?.build()
}

#[test]
fn mdbook_gets_the_same_chapters_by_running_the_preprocessor() {
    let course = Fixture::new(&[text(r"$$x \tag{8.1}$$ is (8.1)."), figure("A plane.")]);
    course.write("book/site/CNAME", "mine");
    build_with_mdbook(&course).unwrap();
    assert_eq!(course.file("CNAME"), "mine");

    // mdBook puts each block on a line of its own.
    let read_site = |directory: &str| {
        let read = |name| fs::read_to_string(course.root.join(directory).join(name)).unwrap();
        let page = String::from_iter(content(&read("08-geometry.html")).lines().map(str::trim));
        (page, read("searchindex.js"))
    };
    let plain = read_site("target/mdbook");
    assert_has(&plain.0, &["<math"]);
    course.build_into(None).unwrap();
    assert_eq!(plain, read_site("book/site"));
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_preview_is_local_and_follows_each_save() {
    let course = Fixture::new(&[text("First draft")]);
    course.write("exercises/08-geometry/README.md", "");
    let mut command = Command::new(FOML);
    command
        .args(["book", "serve", "--port", "0"])
        .current_dir(&course.root);
    let (reader, writer) = std::io::pipe().unwrap();
    command
        .stdin(Stdio::null())
        .stderr(writer.try_clone().unwrap())
        .stdout(writer);
    let _server = Server(command.spawn().unwrap());
    drop(command);
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut wait_for = |words: &str| lines.find(|line| line.contains(words)).unwrap();

    let announcement = wait_for("http://127.0.0.1:");
    let address = announcement.split('/').nth(2).unwrap();
    let get_file = |file: &str, host: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET /{file} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let get = |host: &str| get_file("08-geometry.html", host);
    assert_has(&get(address), &["First draft", "livereload"]);
    assert_has(&get("elsewhere.example"), &["403"]);

    course.lesson("08-geometry", "# 8. Geometry", &[text("$broken")]);
    wait_for("08-geometry.ipynb, cell 2");
    assert_has(&get(address), &["First draft"]);

    course.lesson("08-geometry", "# 8. Geometry", &[text("Second draft")]);
    wait_for("Rebuilt");
    assert_has(&get(address), &["Second draft"]);
    for file in ["print.html", "searchindex.js"] {
        assert_has(&get_file(file, address), &["Second draft"]);
    }

    course.lesson(
        "08-geometry",
        "# 8. Geometry",
        &[text("By (21.1)"), exercise_list()],
    );
    course.write("exercises/08-geometry/1-square.rs", EXERCISE);
    while !get(address).contains("Square it") {
        wait_for("Rebuilt");
    }
    course.write(
        "exercises/08-geometry/1-square.rs",
        EXERCISE.replace("Square it", "Square that"),
    );
    while !get(address).contains("Square that") {
        wait_for("Rebuilt");
    }
    // A lesson that has not changed is still checked against one that has.
    course.lesson("21-pca", "# 21. No equations", &[]);
    wait_for("refers to (21.1)");
}
