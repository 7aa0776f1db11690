//! A scratch machine with a small course, and a `foml` on its PATH so that `init` installs nothing.

use std::env::{self, consts::EXE_EXTENSION};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use foml_kit::archive::{Archive, Files};
use foml_kit::files::path_within;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const MEAN: &str = include_str!("mean.rs.txt");

pub const SEED: &str = "5eed5eed5eed5eed5eed5eed5eed5eed";

/// How long to wait for something before calling it a hang.
pub const PATIENCE: Duration = Duration::from_secs(600);

const FOML: &str = env!("CARGO_BIN_EXE_foml");
const KEPT: &str = env!("CARGO_TARGET_TMPDIR");

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A notebook of one cell, which has not been run.
pub fn notebook(code: &str) -> String {
    let cell = json!({"cell_type": "code", "id": "only", "metadata": {}, "source": [code], "execution_count": null, "outputs": []});
    json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}).to_string()
}

/// That notebook as JupyterLab saves it after a run, with the empty cell that Shift+Enter adds.
pub fn ran(unrun: &str, printed: &str) -> String {
    let mut saved: Value = serde_json::from_str(unrun).unwrap();
    let mut added = saved["cells"][0].clone();
    (added["id"], added["source"]) = (json!("added"), json!([]));
    saved["metadata"] =
        json!({"kernelspec": {"name": "rust", "display_name": "Rust", "language": "rust"}});
    saved["cells"][0]["execution_count"] = json!(7);
    saved["cells"][0]["outputs"] =
        json!([{"output_type": "stream", "name": "stdout", "text": [printed]}]);
    saved["cells"].as_array_mut().unwrap().push(added);
    format!("{saved:#}")
}

pub struct Machine {
    /// Lies inside this workspace, which a copy must not be drawn into.
    home: TempDir,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Machine {
    /// Has `course/`, whose lesson `01-open` sets `01-mean` and `01-other`, and whose `02-exam` is withheld.
    pub fn new() -> Self {
        let machine = Self {
            home: tempfile::Builder::new()
                .prefix("Zoë's files ")
                .tempdir_in(KEPT)
                .unwrap(),
        };
        for name in ["Cargo.toml", "Cargo.lock", "LICENSE-MIT"] {
            machine.write(
                &format!("course/{name}"),
                fs::read(checkout().join(name)).unwrap(),
            );
        }
        machine.write("course/src/lib.rs", "");
        machine.write(
            "course/course.toml",
            "title = 'Means'\nlessons = ['01-open', '02-exam']\nwithheld = ['02-exam']",
        );
        for lesson in ["01-open", "02-exam"] {
            machine.write(
                &format!("course/notebooks/{lesson}.ipynb"),
                notebook(lesson),
            );
        }
        for source in ["01-open/1-mean", "01-open/2-other", "02-exam/1-question"] {
            machine.write(&format!("course/exercises/{source}.rs"), MEAN);
        }
        fs::create_dir(machine.path("bin")).unwrap();
        fs::hard_link(FOML, machine.path("bin/foml").with_extension(EXE_EXTENSION)).unwrap();
        machine
    }

    /// Also has `copy/`, a student's copy of that course.
    pub fn with_copy() -> Self {
        let machine = Self::new();
        machine.foml("course", &["init", "../copy"]).exits(0);
        machine
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "no {from:?} in:\n{text}");
        self.write(relative, text.replace(from, to));
    }

    /// Every file of a zip or a folder.
    pub fn contents(&self, relative: &str) -> Files {
        let top = self.path(relative);
        if top.is_file() {
            let mut zip = Archive::open(&top, 100).unwrap();
            let paths = Vec::from_iter(zip.paths().map(str::to_owned));
            return Files::from_iter(
                paths
                    .into_iter()
                    .map(|path| (path.clone(), zip.read(&path).unwrap())),
            );
        }
        let entries = walkdir::WalkDir::new(&top).into_iter();
        let files = entries
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file());
        Files::from_iter(
            files.map(|file| (path_within(&top, &file).unwrap(), fs::read(file).unwrap())),
        )
    }

    /// Writes the assignment `private/NAME`, whose one exercise is `NAME-mean`.
    pub fn assign(&self, name: &str) {
        self.write(&format!("private/{name}/mean.rs"), MEAN);
        self.write(
            &format!("private/{name}/assignment.toml"),
            format!(
                "format = 1\nname = '{name}'\ntitle = 'Averages'\nexercises = ['mean.rs']\n\
                 due = '2099-01-30 23:59'\ntime_zone = 'UTC'\nseed = '{SEED}'\n[late]\npercent_per_day = 10\n"
            ),
        );
    }

    /// Runs `foml teach release` on that assignment, which writes `private/NAME/NAME.zip`.
    pub fn release(&self, name: &str, options: &[&str]) -> Output {
        let folder = format!("../private/{name}");
        self.foml(
            "course",
            &[&["teach", "release", &folder], options].concat(),
        )
    }

    /// Runs git with none of this computer's settings.
    pub fn git(&self, folder: &str, arguments: &[&str]) -> Output {
        let author = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"];
        let mut git = self.program("git", folder, &[&author, arguments].concat());
        git.env("GIT_CONFIG_GLOBAL", self.path("no settings"));
        run(git.env("GIT_CONFIG_NOSYSTEM", "1")).exits(0)
    }

    /// Makes these the course's lessons.
    pub fn publish(&self, lessons: &[&str]) {
        self.write(
            "course/course.toml",
            format!("title = 'Means'\nlessons = {lessons:?}"),
        );
    }

    pub fn command(&self, folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
        self.program(FOML, folder, arguments)
    }

    pub fn program(&self, program: &str, folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let path = [self.path("bin")]
            .into_iter()
            .chain(env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.path(folder))
            .env("PATH", env::join_paths(path).unwrap())
            .env("CARGO_INSTALL_ROOT", self.home.path())
            .env("FOML_CACHE", Path::new(KEPT).join("exercise-cache"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn foml(&self, folder: impl AsRef<Path>, arguments: &[&str]) -> Output {
        run(&mut self.command(folder, arguments))
    }

    /// Answers `01-mean` with a function whose body starts on line 3.
    pub fn answer(&self, body: &str) {
        let code = format!(
            "use nalgebra::DVector;\npub fn mean(x: &DVector<f64>) -> f64 {{\n{body}\n}}\n"
        );
        self.write("copy/exercises/01-mean.rs", code);
    }

    pub fn check(&self, body: &str) -> Output {
        self.answer(body);
        self.foml("copy", &["check", "01-mean"])
    }
}

pub fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    Output {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Output {
    fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr).replace('\\', "/")
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
