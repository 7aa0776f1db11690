//! `foml reset`: starts an exercise afresh, and keeps the attempt that it replaces.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};

use super::progress::read_code;
use crate::course::Course;
use crate::exercise::Exercise;
use crate::files::replace;

const BACKUPS: &str = "backups";

/// Returns what to tell the student.
pub fn reset(course: &Course, exercise: &Exercise) -> Result<String> {
    let path = exercise.path();
    if read_code(course, exercise).is_ok_and(|code| code == exercise.stub) {
        return Ok(format!("{path} is already as it was handed out."));
    }
    let file = course.root.join(&path);
    let kept = match fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        attempt => {
            let backup = keep(
                course,
                exercise,
                &attempt.with_context(|| format!("cannot read {path}"))?,
            )
            .with_context(|| format!("cannot keep a copy in {BACKUPS}/, so nothing was reset"))?;
            format!(" Your version is in {backup}.")
        }
    };
    replace(&file, &exercise.stub)?;
    Ok(format!("{path} is back to its start.{kept}"))
}

/// Writes the attempt under the first number that is free, and returns its path.
fn keep(course: &Course, exercise: &Exercise, attempt: &[u8]) -> Result<String> {
    fs::create_dir_all(course.root.join(BACKUPS))?;
    let mut number = 1;
    loop {
        let backup = format!("{BACKUPS}/{}.{number}.rs", exercise.id);
        match File::create_new(course.root.join(&backup)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => {
                let mut file = created?;
                file.write_all(attempt)?;
                file.sync_all()?;
                return Ok(backup);
            }
        }
    }
}
