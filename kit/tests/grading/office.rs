//! An instructor's folder, with an assignment of their own, `submissions/` and `out/`.

#![allow(
    dead_code,
    reason = "the benchmark, and systems that cannot grade, use only some of it"
)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const SEED: &str = "a seed that only these tests know about";

/// An exercise of two groups, and pieces of Rust from which to make answers to it.
#[derive(Clone, Copy)]
pub struct Question {
    pub name: &'static str,
    pub points: f64,
    pub source: &'static str,
    pub signature: &'static str,
    /// Two right bodies, and neither is the solution's.
    pub right: [&'static str; 2],
    /// A body that makes a known mistake, and that mistake's feedback.
    pub mistake: (&'static str, &'static str),
    pub is_second_group: &'static str,
}

pub const MEAN: Question = Question {
    name: "mean",
    points: 2.0,
    source: include_str!("hw/mean.rs.txt"),
    signature: "mean(x: &DVector<f64>) -> f64",
    right: [
        "x.mean()",
        "x.iter().map(|entry| entry / x.len() as f64).sum::<f64>()",
    ],
    mistake: ("x.iter().sum::<f64>()", "This is the total."),
    is_second_group: "x.len() >= 10",
};

pub const RIDGE: Question = Question {
    name: "ridge",
    points: 5.0,
    source: include_str!("hw/ridge.rs.txt"),
    signature: "ridge(phi: &DMatrix<f64>, t: &DVector<f64>, lambda: f64) -> DVector<f64>",
    right: [
        "(phi.transpose() * phi + lambda * DMatrix::identity(phi.ncols(), phi.ncols())).cholesky().unwrap().solve(&phi.tr_mul(t))",
        "phi.transpose() * (phi * phi.transpose() + lambda * DMatrix::identity(t.len(), t.len())).try_inverse().unwrap() * t",
    ],
    mistake: (
        "phi.tr_mul(phi).try_inverse().unwrap() * phi.tr_mul(t)",
        "This leaves out the penalty.",
    ),
    is_second_group: "phi.ncols() > 2",
};

pub const CENTRE: Question = Question {
    name: "centre",
    points: 3.0,
    source: include_str!("hw/centre.rs.txt"),
    signature: "centre(x: &DMatrix<f64>) -> DMatrix<f64>",
    right: [
        "x - DVector::repeat(x.nrows(), 1.0) * x.row_mean()",
        "let mut y = x.clone(); for mut row in y.row_iter_mut() { row -= x.row_mean(); } y",
    ],
    mistake: (
        "x.map(|entry| entry - x.mean())",
        "This subtracts the mean of all the entries.",
    ),
    is_second_group: "x.ncols() > 2",
};

impl Question {
    pub fn id(&self) -> String {
        format!("hw-{}", self.name)
    }

    pub fn answer(&self, body: &str) -> String {
        let signature = self.signature;
        format!(
            "#![allow(unused)]\nuse nalgebra::{{DMatrix, DVector}};\npub fn {signature} {{\n{body}\n}}\n"
        )
    }
}

pub struct Office {
    home: TempDir,
}

impl Office {
    pub fn new(questions: &[Question]) -> Self {
        let home = tempfile::Builder::new().prefix("Zoë's class ").tempdir();
        let office = Self {
            home: home.unwrap(),
        };
        for question in questions {
            office.write(&format!("hw/{}.rs", question.name), question.source);
        }
        let files = Vec::from_iter(questions.iter().map(|it| format!("{}.rs", it.name)));
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        office.write(
            "hw/assignment.toml",
            format!(
                "format = 1\nname = 'hw'\ntitle = 'Homework'\nexercises = {files:?}\ncourse = {checkout:?}\n\
                 due = '2030-01-31 23:59'\ntime_zone = 'UTC'\nseed = '{SEED}'\n[late]\npercent_per_day = 0"
            ),
        );
        office
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.home.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "no {from:?} in {relative}");
        self.write(relative, text.replace(from, to));
    }

    pub fn hand_in(&self, student: &str, question: Question, body: &str) -> PathBuf {
        let file = format!("submissions/{student}/exercises/{}.rs", question.id());
        self.write(&file, question.answer(body))
    }

    pub fn foml(&self, arguments: &[&str]) -> Command {
        let mut foml = Command::new(env!("CARGO_BIN_EXE_foml"));
        foml.args(arguments)
            .current_dir(&self.home)
            .env("FOML_CACHE", cache());
        foml
    }

    pub fn grade(&self, time_limit: &str) -> Command {
        let mut grade = self.foml(&["teach", "grade", "submissions", "--assignment", "hw"]);
        grade.args(["--out", "out", "--time-limit", time_limit]);
        grade
    }

    /// Makes `copy/`, a student's copy of an empty course, and adds the release at `release_path`.
    pub fn create_student_copy(&self, release_path: &str) {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        for name in ["Cargo.toml", "Cargo.lock"] {
            self.write(
                &format!("course/{name}"),
                fs::read(checkout.join(name)).unwrap(),
            );
        }
        self.write("course/src/lib.rs", "");
        self.write("course/course.toml", "title = 'Empty'\nlessons = []");
        let mut init = self.foml(&["init", "copy", "--from", "course"]);
        success(init.env("CARGO_INSTALL_ROOT", self.path("")));
        let mut update = self.foml(&["update", &format!("../{release_path}")]);
        success(update.current_dir(self.path("copy")));
    }

    /// One column of grades.csv, by student. A student who was not graded has no mark.
    pub fn marks(&self, column: &str) -> BTreeMap<String, Option<f64>> {
        let mut table = csv::Reader::from_path(self.path("out/grades.csv")).unwrap();
        let rows = table
            .deserialize::<BTreeMap<String, String>>()
            .map(Result::unwrap);
        rows.map(|row| (row["student"].clone(), row[column].parse().ok()))
            .collect()
    }

    /// The text of every file in a folder.
    pub fn all_text(&self, folder: &str) -> String {
        let entries = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten();
        entries
            .filter_map(|entry| fs::read_to_string(entry.path()).ok())
            .collect()
    }
}

/// Shared with the exercises' tests, so that nalgebra is built once.
pub fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("exercise-cache")
}

/// What the command printed on both streams.
#[track_caller]
pub fn success(command: &mut Command) -> String {
    printed(command, true)
}

#[track_caller]
pub fn failure(command: &mut Command) -> String {
    printed(command, false)
}

#[track_caller]
fn printed(command: &mut Command, succeeds: bool) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.success(), succeeds, "{printed}");
    printed
}
