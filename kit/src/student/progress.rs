//! What a student has done on one exercise. Each has a file of its own, replaced in one step.

use std::fs;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::course::Course;
use crate::exercise::judge::Status;
use crate::exercise::{Exercise, store};
use crate::files::{digest, plain_text, replace};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// How many hints have been shown.
    pub hints: usize,
    pub last_check: Option<LastCheck>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LastCheck {
    /// The digest of the code that was checked.
    pub code: String,
    #[serde(flatten)]
    pub score: Score,
    /// Whether an update has since changed how the exercise is marked.
    #[serde(default)]
    pub outdated: bool,
}

/// An exercise with its last score.
pub struct Standing<'a> {
    pub exercise: &'a Exercise,
    pub score: Score,
    /// Why a check might now give another score.
    pub doubt: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Score {
    pub status: Status,
    pub points: f64,
}

impl Score {
    pub fn zero(status: Status) -> Self {
        Self {
            status,
            points: 0.0,
        }
    }
}

impl Progress {
    pub fn read(course: &Course, id: &str) -> Result<Self> {
        let path = course.root.join(store::progress_path(id));
        if !path.exists() {
            return Ok(Self::default());
        }
        store::read(&path)
            .context("deleting this file loses only a count of hints and the last result")
    }

    pub fn update(course: &Course, id: &str, change: impl FnOnce(&mut Self)) -> Result<Self> {
        let _lock = cache::lock(&course.root.join("target").join("progress").join(id))?;
        let mut progress = Self::read(course, id)?;
        let before = store::encode(&progress)?;
        change(&mut progress);
        let after = store::encode(&progress)?;
        if after != before {
            replace(&course.root.join(store::progress_path(id)), after)?;
        }
        Ok(progress)
    }

    /// Marks the last result as one that a check may no longer give.
    pub fn outdate(course: &Course, id: &str) -> Result<()> {
        let mark = |progress: &mut Self| {
            let attempt = progress.last_check.as_mut();
            if let Some(last) = attempt.filter(|last| last.score.status != Status::Todo) {
                last.outdated = true;
            }
        };
        Self::update(course, id, mark).map(drop)
    }
}

impl<'a> Standing<'a> {
    pub fn of(course: &Course, exercise: &'a Exercise) -> Result<Self> {
        const EDITED: Option<&str> = Some("edited, unchecked");
        let code = read_code(course, exercise).unwrap_or_default();
        let (score, doubt) = match Progress::read(course, &exercise.id)?.last_check {
            _ if code == exercise.stub => (Score::zero(Status::Todo), None),
            None => (Score::zero(Status::Todo), EDITED),
            Some(last) if last.code != digest(code) => (last.score, EDITED),
            Some(last) => (last.score, last.outdated.then_some("updated, unchecked")),
        };
        Ok(Self {
            exercise,
            score,
            doubt,
        })
    }

    pub fn of_each(course: &Course, exercises: &'a [Exercise]) -> Result<Vec<Self>> {
        exercises
            .iter()
            .map(|exercise| Self::of(course, exercise))
            .collect()
    }

    pub fn is_solved(&self) -> bool {
        self.score.status == Status::Passed && self.doubt.is_none()
    }
}

/// The student's file as the compiler reads it.
pub fn read_code(course: &Course, exercise: &Exercise) -> std::io::Result<String> {
    Ok(plain_text(&fs::read_to_string(
        course.root.join(exercise.path()),
    )?))
}
