//! Keeps solutions, hidden cases and marks out of the places that students are given.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::contents::{HANDED_OUT, SOURCES, misplaced};
use crate::course::{COURSE_FILE, Course};
use crate::exercise::store;
use crate::files::replace;
use crate::text::pattern;

const GITIGNORE: &str = ".gitignore";

/// Refuses an assignment's folder or file anywhere in a course, whose repository may be shared.
pub fn ensure_private(path: &Path) -> Result<()> {
    match place_in_a_course(path)? {
        Some((_, inside)) if !inside.starts_with("target") => Err(misplaced(path).into()),
        _ => Ok(()),
    }
}

/// Refuses to write `what` where it would go out with a course.
pub fn ensure_unpublished(path: &Path, what: &str) -> Result<()> {
    if let Some((course, inside)) = place_in_a_course(path)? {
        let mut parts = HANDED_OUT.iter().chain(&SOURCES);
        let overlaps =
            |part: &&str| inside.starts_with(part) || Path::new(part).starts_with(&inside);
        ensure!(
            !store::is_copy(&course.root) && !parts.any(overlaps),
            "in {}, {what} could reach students; give --out a place outside the course",
            path.display()
        );
    }
    Ok(())
}

/// Makes git ignore all of `directory`, wherever it is moved, unless it has rules of its own.
pub fn gitignore_directory(directory: &Path) -> Result<()> {
    let path = directory.join(GITIGNORE);
    if path.exists() {
        return Ok(());
    }
    let comment =
        "# Keeps these files out of git. To commit them to a private repository, delete the *.";
    replace(&path, format!("{comment}\n*\n"))
}

/// Makes git ignore the file at `path`, if that is in a repository, or in a course that may become one.
pub fn gitignore_file(path: &Path) -> Result<()> {
    let path = std::path::absolute(path)?;
    let (directory, name) = path
        .parent()
        .zip(path.file_name())
        .context("no file name")?;
    let directory = dunce::canonicalize(directory)?;
    let is_root = |root: &Path| {
        [".git", COURSE_FILE]
            .iter()
            .any(|name| root.join(name).exists())
    };
    if !directory.ancestors().any(is_root) {
        return Ok(());
    }
    let name = name.to_string_lossy();
    let rule = format!("/{}", pattern(r"[\\*?\[ ]").replace_all(&name, r"\$0"));
    let rules_path = directory.join(GITIGNORE);
    let mut rules = match rules_path.exists() {
        true => fs::read_to_string(&rules_path)?,
        false => String::new(),
    };
    if rules.lines().any(|line| line == rule) {
        return Ok(());
    }
    if !rules.is_empty() && !rules.ends_with('\n') {
        rules.push('\n');
    }
    replace(&rules_path, rules + &rule + "\n")
}

/// The course that holds `path`, which need not exist yet, and the path from its top.
fn place_in_a_course(path: &Path) -> Result<Option<(Course, PathBuf)>> {
    let whole = std::path::absolute(path)?;
    let existing = whole.ancestors().find(|folder| folder.exists());
    let existing = existing.context("no such drive")?;
    let Some(course) = Course::around(existing)? else {
        return Ok(None);
    };
    let real = dunce::canonicalize(existing)?.join(whole.strip_prefix(existing)?);
    let inside = real.strip_prefix(&course.root)?.to_owned();
    Ok(Some((course, inside)))
}
