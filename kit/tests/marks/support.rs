//! An assignment of two exercises, and a grader that reads what an answer should earn from its text.

use std::fs;
use std::path::{Path, PathBuf};

use foml_kit::archive::{Archive, Files, pack};
use foml_kit::exercise::Exercise;
use foml_kit::exercise::judge::Status;
use foml_kit::teach::Assignment;
use foml_kit::teach::intake::{Class, HandIn, Wanted, Work};
use foml_kit::teach::marks::{
    ClassRecord, ExerciseResult, Gradebook, GroupResult, Options, StudentResult, Submission,
};
use tempfile::TempDir;

pub const MEAN: &str = "exercises/hw1-mean.rs";
pub const CENTRE: &str = "exercises/hw1-centre.rs";
pub const RIGHT: &str = "// right\n";
pub const HALF: &str = "// half\n";
pub const MISTAKE: &str = "This divides by `n - 1`.";

/// Due a few hours before the clocks go forward, and out of 3 + 7 points.
const ASSIGNMENT: &str = r#"
format = 1
name = "hw1"
title = "Homework 1"
exercises = ["mean.rs", "centre.rs"]
due = "2027-03-13 23:59"
time_zone = "America/New_York"
seed = "0123456789abcdef0123456789abcdef"
[late]
percent_per_day = 0
"#;

pub struct Term {
    folder: TempDir,
    pub assignment: Assignment,
    pub submissions: PathBuf,
}

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let files = files
        .iter()
        .map(|(path, bytes)| (path.to_string(), bytes.as_ref().to_vec()));
    pack(&Files::from_iter(files)).unwrap()
}

pub fn stamp(student: &str, assignment: &str) -> String {
    serde_json::json!({"format": 1, "student": student, "assignment": assignment}).to_string()
}

/// A zip that earns full marks.
pub fn perfect() -> Vec<u8> {
    zip(&[(MEAN, RIGHT), (CENTRE, RIGHT)])
}

/// `--times none`.
pub fn assume_on_time() -> Options {
    Options {
        times: Some("none".into()),
        ..Options::default()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

impl Term {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("spring térm")
            .tempdir()
            .unwrap();
        let mean = include_str!("../exercises/mean.rs.txt");
        let centre = (mean.replace("# The mean", "# The centre"))
            .replace("pub fn mean", "pub fn centre")
            .replace("u32 = 3", "u32 = 7");
        for (name, text) in [
            ("assignment.toml", ASSIGNMENT),
            ("mean.rs", mean),
            ("centre.rs", &centre),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self {
            assignment: Assignment::load(folder.path()).unwrap(),
            submissions: folder.path().join("in"),
            folder,
        }
    }

    /// One in which each of these files is a zip that earns full marks.
    pub fn of(names: &[&str]) -> Self {
        let term = Self::new();
        for name in names {
            term.hand_in(name, perfect());
        }
        term
    }

    /// Lateness costs 10% a day, and everything after 3 days.
    pub fn with_late_policy(mut self) -> Self {
        let policy = &mut self.assignment.deadline.as_mut().unwrap().late;
        (policy.percent_per_day, policy.cut_off_days) = (10.0, Some(3));
        self
    }

    /// Makes `directory`, with these files in it, the input of the next run.
    pub fn set_input(&mut self, directory: &str, files: &[(&str, Vec<u8>)]) {
        self.submissions = self.path(directory);
        for (name, content) in files {
            self.write(&format!("{directory}/{name}"), content);
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn hand_in(&self, name: &str, content: impl AsRef<[u8]>) {
        self.write(&format!("in/{name}"), content);
    }

    pub fn output(&self, name: &str) -> String {
        fs::read_to_string(self.path("out").join(name)).unwrap()
    }

    pub fn zipped_output(&self, name: &str) -> Files {
        let mut archive = Archive::open(&self.path("out").join(name), 10).unwrap();
        let paths = Vec::from_iter(archive.paths().map(String::from));
        paths
            .into_iter()
            .map(|path| (path.clone(), archive.read(&path).unwrap()))
            .collect()
    }

    /// The rows of `grades.csv`, below its column names.
    pub fn grades(&self) -> Vec<String> {
        self.output("grades.csv")
            .lines()
            .skip(1)
            .map(String::from)
            .collect()
    }

    pub fn roster(&self, content: impl AsRef<[u8]>) -> Options {
        Options {
            roster: Some(self.write("roster.csv", content)),
            ..Options::default()
        }
    }

    pub fn times(&self, content: &str) -> Options {
        Options {
            times: Some(self.write("times.csv", content)),
            ..Options::default()
        }
    }

    pub fn exercises(&self) -> Vec<Exercise> {
        let sources = self.assignment.sources().iter();
        sources.map(|source| source.exercise.clone()).collect()
    }

    pub fn read(&self, hand_in: &HandIn) -> Result<Work, String> {
        hand_in.read(Wanted {
            assignment: &self.assignment.name,
            exercises: &self.exercises(),
        })
    }

    pub fn read_single(&self, path: &Path) -> Result<Work, String> {
        self.read(&HandIn::single(path).unwrap())
    }

    /// What the terminal would show.
    #[track_caller]
    pub fn grade(&self, options: Options) -> String {
        self.forget_and_grade(&[], options)
    }

    #[track_caller]
    pub fn forget_and_grade(&self, students: &[&str], options: Options) -> String {
        let record = self.open_record(students).unwrap();
        let book = Gradebook::prepare(options, &self.path("out"), &self.assignment, &record);
        let get_result = |submission: &Submission| self.get_result(&record, submission);
        book.unwrap().write(get_result).unwrap()
    }

    /// The error that comes before any grading.
    #[track_caller]
    pub fn refusal(&self, options: Options) -> String {
        let prepared = self.open_record(&[]).and_then(|record| {
            Gradebook::prepare(options, &self.path("out"), &self.assignment, &record).map(drop)
        });
        format!(
            "{:#}",
            prepared.expect_err("the instructor's files were accepted")
        )
    }

    /// The stored class, without the `forgotten` students and with the current input.
    pub fn open_record(&self, forgotten: &[&str]) -> anyhow::Result<ClassRecord> {
        let output_directory = self.path("out");
        let mut record = ClassRecord::open(&output_directory, &self.assignment)?;
        for student in forgotten {
            record.forget(student)?;
        }
        record.add(
            Class::scan(&self.submissions, &output_directory)?,
            &self.submissions,
        )?;
        Ok(record)
    }

    pub fn get_result(
        &self,
        record: &ClassRecord,
        submission: &Submission,
    ) -> anyhow::Result<StudentResult> {
        record.get_result(submission, |index, code| {
            let points = self.exercises()[index].points;
            Ok(judge(code.map(String::from), points.into()))
        })
    }
}

fn judge(code: Option<String>, most: f64) -> ExerciseResult {
    let Some(code) = code else {
        return ExerciseResult::zero(Status::Todo, String::new());
    };
    let is_right = code.contains(RIGHT);
    if !is_right && !code.contains(HALF) {
        return ExerciseResult::zero(Status::CompileError, code);
    }
    let group = |description: &str, passed| GroupResult {
        description: description.to_owned(),
        passed,
    };
    ExerciseResult {
        status: if is_right {
            Status::Passed
        } else {
            Status::Failed
        },
        points: if is_right { most } else { most / 2.0 },
        groups: vec![
            group("short vectors", true),
            group("long vectors", is_right),
        ],
        mistake: (!is_right).then(|| MISTAKE.to_owned()),
        details: String::new(),
    }
}
