//! `foml teach verify`, on an assignment or on the course.

use std::path::{Path, PathBuf};

use anstream::println;
use anyhow::{Result, ensure};

use super::assignment::Assignment;
use super::editor;
use crate::contents::ASSIGNMENT_FILE;
use crate::course::Course;
use crate::exercise::Source;
use crate::exercise::cases::Cases;
use crate::exercise::verify::{Purpose, verify};
use crate::files::files_in;

pub const USUAL_SEEDS: u64 = 5;

/// `named` is exercises, after an assignment's folder or file if that is not the working folder's.
/// Returns whether all are sound.
pub fn run(named: &[String], seeds: u64) -> Result<bool> {
    let is_assignment = |path: &Path| {
        path.join(ASSIGNMENT_FILE).is_file() || path.extension().is_some_and(|end| end == "toml")
    };
    let (file, ids) = match named.split_first() {
        Some((first, rest)) if is_assignment(Path::new(first)) => {
            (Some(PathBuf::from(first)), rest)
        }
        Some((first, _))
            if first.ends_with(".rs") && is_assignment(&Path::new(first).with_file_name("")) =>
        {
            (
                Some(Path::new(first).with_file_name(ASSIGNMENT_FILE)),
                named,
            )
        }
        _ => (Assignment::file_here()?, named),
    };
    let Some(file) = file else {
        return of_course(&Course::here()?, ids, seeds);
    };
    let assignment = Assignment::load(&file)?;
    editor::refresh(&assignment)?;
    Ok(of_assignment(&assignment, ids, seeds)?.is_some())
}

/// Returns each exercise's visible cases, if all are sound.
pub fn of_assignment(
    assignment: &Assignment,
    ids: &[String],
    seeds: u64,
) -> Result<Option<Vec<Cases>>> {
    let mut sources = assignment.sources().to_vec();
    if !ids.is_empty() {
        sources = Source::chosen(&sources, ids)?;
    } else if let Some(folder) = assignment.folder() {
        mention_strays(
            files_in(folder, "rs")?,
            &sources,
            "the assignment does not list it",
        );
    }
    verify(assignment.course(), &sources, seeds, Purpose::Marks)
}

fn of_course(course: &Course, ids: &[String], seeds: u64) -> Result<bool> {
    let mut sources = Source::all(course)?;
    ensure!(
        !sources.is_empty(),
        "there are no exercise sources, such as exercises/LESSON/1-name.rs, in {}",
        course.root.display()
    );
    if ids.is_empty() {
        let entries = walkdir::WalkDir::new(course.root.join("exercises")).max_depth(2);
        let numbered = (entries.into_iter().flatten())
            .filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit())
            .map(|entry| entry.into_path())
            .filter(|path| path.extension().is_some_and(|end| end == "rs"));
        mention_strays(
            numbered,
            &sources,
            "its folder is not named after a lesson in course.toml",
        );
    } else {
        sources = Source::chosen(&sources, ids)?;
    }
    Ok(verify(course, &sources, seeds, Purpose::Practice)?.is_some())
}

/// They would otherwise be left out in silence.
fn mention_strays(files: impl IntoIterator<Item = PathBuf>, sources: &[Source], why: &str) {
    for file in files {
        if sources.iter().all(|source| source.path != file) {
            println!("skipped {}: {why}", file.display());
        }
    }
}
