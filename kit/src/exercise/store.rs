//! The `.foml` folder of a student's copy: JSON files, each marked with the version of its format.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Exercise, is_id};
use crate::course::Course;
use crate::files::{files_in, plain_text};

/// Raise this when an older `foml` would misread a file, and keep reading the older formats.
const FORMAT: u32 = 1;

/// Where the copy came from, and what was handed out.
pub const RECEIPT: &str = ".foml/copy.json";
/// The name that the student hands work in under.
pub const STUDENT: &str = ".foml/student.json";
/// A whole newer copy, from when an update has prepared it until all of it is in place.
pub const INCOMING: &str = ".foml/incoming";
/// The package that `cargo test` runs.
pub const CHECKS: &str = ".foml/checks";
/// The terms of each assignment.
pub const ASSIGNMENTS: &str = ".foml/assignments";
/// Each lesson's notebook as it was handed out, for the book to fall back on.
pub const LESSONS: &str = ".foml/lessons";
const EXERCISES: &str = ".foml/exercises";

pub fn exercise_path(id: &str) -> String {
    format!("{EXERCISES}/{id}.json")
}

pub fn is_exercise_path(path: &str) -> bool {
    Path::new(path).starts_with(EXERCISES)
}

pub fn lesson_path(name: &str) -> String {
    format!("{LESSONS}/{name}.json")
}

pub fn cases_path(id: &str) -> String {
    format!(".foml/cases/{id}.json")
}

pub fn assignment_path(name: &str) -> String {
    format!("{ASSIGNMENTS}/{name}.json")
}

pub fn progress_path(id: &str) -> String {
    format!(".foml/progress/{id}.json")
}

/// Whether a handed-out file is `foml`'s own, and not for the student to edit.
pub fn is_internal(path: &str) -> bool {
    path.starts_with(".foml/")
}

pub fn is_copy(root: &Path) -> bool {
    root.join(RECEIPT).is_file()
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

pub fn encode(content: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(&Versioned {
        format: FORMAT,
        content,
    })? + "\n")
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    let text = plain_text(text);
    let Versioned::<Anything> { format, .. } = serde_json::from_str(&text)?;
    ensure!(
        format <= FORMAT,
        "it is in format {format}, and this foml knows only format {FORMAT}; install a newer foml"
    );
    Ok(serde_json::from_str::<Versioned<T>>(&text)?.content)
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || decode(&fs::read_to_string(path)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The exercises that were handed out, in teaching order, and then the assignments' own.
pub(super) fn exercises(course: &Course) -> Result<Vec<Exercise>> {
    let mut all = Vec::new();
    for path in files_in(&course.root.join(EXERCISES), "json")? {
        let exercise: Exercise = read(&path)?;
        ensure!(is_id(&exercise.id), "{} has no valid ID", path.display());
        // A file-syncing service leaves duplicates under other names.
        if path.ends_with(exercise_path(&exercise.id)) {
            all.push(exercise);
        }
    }
    let place = |name: &str| course.lessons.iter().position(|lesson| lesson.name == name);
    all.sort_by_key(|exercise| {
        (
            place(&exercise.lesson).unwrap_or(usize::MAX),
            exercise.lesson.clone(),
            exercise.position,
        )
    });
    Ok(all)
}
