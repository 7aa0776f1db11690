//! `foml teach gradescope`: an autograder in Gradescope's format.
//!
//! This program may have been built for another system, so the zip holds source: the files of the
//! kit that grade one submission, which `setup.sh` builds. It holds cases, and no solution or seed.

pub mod autograder;

use std::fs;
use std::path::PathBuf;

use anstream::println;
use anyhow::{Context, Result};
use toml::Table;

use super::grade::{Marking, tasks};
use super::privacy::{ensure_unpublished, gitignore_file};
use crate::archive::{self, Files};
use crate::cache;
use crate::course::{COURSE_FILE, Course};
use crate::exercise::compiler::{Compiler, HARNESS};
use crate::exercise::points_in_words;
use crate::student::Original;
use crate::toolchain::{self, TOOLCHAIN_FILE, format_toolchain_file};
use autograder::{PAPER, Paper};

macro_rules! sources {
    ($($folder:literal: $($name:ident)*;)*) => {
        &[$($((
            concat!($folder, stringify!($name), ".rs"),
            include_str!(concat!("../../", $folder, stringify!($name), ".rs")),
        ),)*)*]
    };
}

/// The modules that main.rs.txt declares.
const SOURCES: &[(&str, &str)] = sources! {
    "": archive cache files parallel process supervise text toolchain;
    "exercise/": cases compare compiler diagnostic explain judge program public signature value;
    "sandbox/": mod calls files linux meter scratch user;
    "student/": stamp;
    "teach/grade/": grader;
    "teach/gradescope/": autograder;
    "teach/intake/": mod answers contents names tree;
    "teach/marks/": result;
};

/// Those of the kit's libraries that these use.
const LIBRARIES: &str = "anstream anstyle anyhow digest-io dirs dunce encoding_rs hex landlock libc \
    process-wrap regex rustix seccompiler serde serde_json sha2 tempfile toml \
    unicode-normalization walkdir which zip";

#[derive(clap::Args)]
#[command(after_help = "Example: foml teach gradescope --assignment hw1 --out hw1-autograder.zip")]
pub struct Args {
    #[command(flatten)]
    marking: Marking,
    /// The zip to write. It holds the hidden cases, so keep it from students
    #[arg(long, value_name = "ZIP", default_value = "autograder.zip")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure_unpublished(&self.out, "the hidden cases")?;
        let assignment = self.marking.assignment()?;
        let paper = Paper {
            tasks: tasks::record(&assignment, &Compiler::prepare(assignment.course())?)?,
            assignment: assignment.name.clone(),
            time: self.marking.time(),
        };
        let mut files = grader(&toolchain::read_version(&assignment.course().root)?)?;
        let pins = |course: &Course| fs::read(course.root.join("Cargo.lock"));
        // In an instructor's own course, cargo drops the versions of the kit's libraries.
        files.insert("grader/Cargo.lock".into(), pins(&Original::own()?.course)?);
        files.insert("Cargo.lock".into(), pins(assignment.course())?);
        files.insert(PAPER.into(), serde_json::to_vec(&paper)?);
        let written = fs::create_dir_all(self.out.with_file_name("")).map_err(Into::into);
        written
            .and_then(|()| gitignore_file(&self.out))
            .and_then(|()| cache::write_private(&self.out, archive::pack(&files)?))
            .with_context(|| format!("cannot write {}", self.out.display()))?;
        let points = points_in_words(assignment.points());
        println!(
            "Wrote {}. Upload it as the autograder of a Gradescope assignment worth {points}.\n\
             It holds the hidden cases, so keep it from students.",
            self.out.display()
        );
        Ok(())
    }
}

/// The part of the zip that is the same for every assignment of a course on Rust `rust_version`.
fn grader(rust_version: &str) -> Result<Files> {
    let mut files = Files::new();
    let mut add = |path: &str, text: &str| {
        // A checkout on Windows may have CRLF, which bash cannot run.
        files.insert(path.to_owned(), text.replace("\r\n", "\n").into_bytes());
    };
    add(TOOLCHAIN_FILE, &format_toolchain_file(rust_version));
    add(
        "setup.sh",
        &include_str!("setup.sh").replace("@RUST_VERSION@", rust_version),
    );
    add("run_autograder", include_str!("run_autograder"));
    add("grader/Cargo.toml", &manifest()?.to_string());
    add(
        "grader/src/main.rs",
        &include_str!("main.rs.txt").replace("@COURSE_FILE@", COURSE_FILE),
    );
    for (path, text) in SOURCES {
        add(&format!("grader/src/{path}"), text);
    }
    for (name, text) in HARNESS {
        let name = name.replace("Cargo.toml", "manifest.toml");
        add(&format!("grader/harness/{name}"), text);
    }
    Ok(files)
}

/// Takes each library's version and features from the kit's own manifest.
fn manifest() -> Result<Table> {
    let kit: Table = include_str!("../../../Cargo.toml").parse()?;
    let targets = kit["target"].as_table().into_iter().flat_map(Table::values);
    let lists = Vec::from_iter(targets.map(|target| target.get("dependencies")));
    let mut libraries = Table::new();
    for name in LIBRARIES.split_whitespace() {
        let mut lists = lists.iter().copied().chain([kit.get("dependencies")]);
        let library = lists.find_map(|list| list?.get(name));
        let library = library.with_context(|| format!("the kit does not use {name}"))?;
        libraries.insert(name.to_owned(), library.clone());
    }
    let rust_version = env!("CARGO_PKG_RUST_VERSION");
    Ok(toml::toml! {
        dependencies = libraries

        [package]
        name = "autograder"
        edition = "2024"
        rust-version = rust_version

        [profile.dev]
        debug = false
        incremental = false

        [workspace]
    })
}
