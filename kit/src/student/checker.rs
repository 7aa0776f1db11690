//! Compiles a student's file, runs it on the cases, and saves the result.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::progress::{LastCheck, Progress, Score, read_code};
use super::report;
use crate::cache;
use crate::course::Course;
use crate::exercise::cases::Cases;
use crate::exercise::compiler::{Builds, Compiler};
use crate::exercise::judge::{Status, Verdict};
use crate::exercise::{Exercise, explain, program, store};
use crate::files::digest;
use crate::parallel::{cores, side_by_side};

/// Exercises share these, so a copy's size does not grow with the number of exercises.
const BUILD_FOLDERS: usize = 4;

#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub score: Score,
    /// The explanation of the score.
    pub details: String,
}

/// A pass, kept so that checking everything compiles only what has not passed as it stands.
#[derive(Serialize, Deserialize)]
struct Pass {
    /// A digest of all that the result depends on.
    of: String,
    checked: Checked,
}

pub struct Checker {
    course: Course,
    /// Prepared when first needed: untouched stubs need none.
    compiler: Mutex<Option<Arc<Compiler>>>,
}

impl Checked {
    fn zero(status: Status, details: String) -> Self {
        let score = Score::zero(status);
        Self { score, details }
    }

    pub fn has_passed(&self) -> bool {
        self.score.status == Status::Passed
    }

    pub fn in_full(&self, exercise: &Exercise) -> String {
        let headline = report::headline(exercise, self.score);
        format!("{headline}\n{}", self.details)
            .trim_end()
            .to_owned()
    }
}

impl Checker {
    pub fn new(course: &Course) -> Self {
        Self {
            course: course.clone(),
            compiler: Mutex::new(None),
        }
    }

    pub fn check_all(&self, exercises: &[Exercise]) -> Result<Vec<Checked>> {
        let results = side_by_side(exercises, cores().min(BUILD_FOLDERS), |exercise| {
            let checked = self.check(exercise);
            report::passing_note(&format!("Checked {}", exercise.id));
            checked
        });
        report::passing_note("");
        results.into_iter().collect()
    }

    pub fn check(&self, exercise: &Exercise) -> Result<Checked> {
        let code = read_code(&self.course, exercise);
        let path = exercise.path();
        let checked = match &code {
            Ok(code) if *code == exercise.stub => Checked::zero(Status::Todo, explain::todo(&path)),
            Ok(code) => self.recall_or_run(exercise, code)?,
            Err(error) => Checked::zero(
                Status::CompileError,
                format!("\n{path} {}", unreadable(exercise, error)),
            ),
        };
        let last = LastCheck {
            code: digest(code.unwrap_or_default()),
            score: checked.score,
            outdated: false,
        };
        Progress::update(&self.course, &exercise.id, |progress| {
            progress.last_check = Some(last)
        })?;
        Ok(checked)
    }

    pub fn compiler(&self) -> Result<Arc<Compiler>> {
        let mut compiler = self.compiler.lock().expect("preparing does not panic");
        Ok(match &*compiler {
            Some(prepared) => prepared.clone(),
            None => compiler
                .insert(Compiler::prepare(&self.course)?.into())
                .clone(),
        })
    }

    fn recall_or_run(&self, exercise: &Exercise, code: &str) -> Result<Checked> {
        let cases = self.course.root.join(store::cases_path(&exercise.id));
        let recorded = fs::read_to_string(&cases).unwrap_or_default();
        // Code that passed with one version of Rust or nalgebra may not compile with another.
        let version = env!("CARGO_PKG_VERSION").to_owned() + &self.compiler()?.version();
        let of = digest(format!(
            "{version}{}{}{code}{recorded}",
            exercise.points, exercise.signature
        ));
        let memo = self.products().join(format!("passes/{}.json", exercise.id));
        if let Ok(pass) = store::read::<Pass>(&memo)
            && pass.of == of
        {
            return Ok(pass.checked);
        }

        let checked = self.run(exercise, code, &store::read(&cases)?)?;
        if !checked.has_passed() {
            return Ok(checked);
        }
        let pass = Pass { of, checked };
        fs::create_dir_all(self.products().join("passes"))?;
        fs::write(memo, store::encode(&pass)?)?;
        Ok(pass.checked)
    }

    fn run(&self, exercise: &Exercise, code: &str, cases: &Cases) -> Result<Checked> {
        let compiler = self.compiler()?;
        let (folder, _lock) = self.free_build_folder()?;
        let compiled = program::build_answer(&compiler, &folder, Builds::Often, exercise, code)?;
        let Some(executable) = &compiled.executable else {
            let errors = explain::errors(exercise, &compiled.diagnostics);
            return Ok(Checked::zero(Status::CompileError, errors));
        };
        let runs = program::run(executable, 0, cases)?;
        let verdict = Verdict::new(cases, &runs);
        let attempt = explain::Attempt {
            exercise,
            code,
            cases,
            runs: &runs,
            diagnostics: &compiled.diagnostics,
        };
        Ok(Checked {
            score: Score {
                status: verdict.status(),
                points: verdict.points(exercise.points),
            },
            details: attempt.explain(&verdict),
        })
    }

    /// The first, unless it is in use: it holds the student's last build, which speeds up the next.
    fn free_build_folder(&self) -> Result<(PathBuf, File)> {
        loop {
            for number in 0..BUILD_FOLDERS {
                let folder = self.products().join(format!("build-{number}"));
                if let Some(lock) = cache::try_lock(&folder)? {
                    return Ok((folder, lock));
                }
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn products(&self) -> PathBuf {
        self.course.root.join("target").join("exercises")
    }
}

fn unreadable(exercise: &Exercise, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => format!(
            "is missing. If you moved or renamed it, put it back. `foml reset {}` gives you a new one.",
            exercise.id
        ),
        ErrorKind::InvalidData => {
            "is not saved as UTF-8, which Rust needs. Save it again in that encoding.".to_owned()
        }
        _ => format!("cannot be read: {error}"),
    }
}
