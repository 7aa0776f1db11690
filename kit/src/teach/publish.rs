//! An instructor's own course: `foml teach init` starts it, and `foml teach publish` hands it out.

use std::collections::BTreeMap;
use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, bail, ensure};

use crate::archive::{self, Files};
use crate::course::Course;
use crate::exercise::store;
use crate::files::{folded, is_portable, is_zip, quoted, remove, replace};
use crate::student::deliver::{deliver, ensure_vacant, write};
use crate::student::handout::Handout;
use crate::student::receipt::Receipt;
use crate::student::{Original, copied};

pub fn init(folder: &Path) -> Result<()> {
    ensure_vacant(folder)?;
    deliver(&copied::for_instructors(&Original::find()?.course)?, folder)?;
    println!(
        "Your course is in {0}, with every lesson and the exercises' sources.\n\
         Edit course.toml and the lessons. Then, to make the zip that students start from:\n\n    \
         cd {0}\n    foml teach publish ../course.zip",
        quoted(folder)
    );
    Ok(())
}

pub fn publish(course: &Course, out: &Path) -> Result<()> {
    let files = Handout::published(course)?;
    ensure_portable(&files)?;
    let from = if is_zip(out) {
        replace(out, archive::pack(&files)?)?;
        println!("Wrote {}", out.display());
        quoted(Path::new(out.file_name().unwrap_or_default()))
    } else {
        mirror(&files, out)?;
        println!("Wrote {}; commit all of it, and push.", out.display());
        "GIT-URL".to_owned()
    };
    let assignments = files
        .keys()
        .filter(|path| path.starts_with(store::ASSIGNMENTS));
    println!(
        "Lessons: {} of {}. Assignments: {}. The solutions of the lessons' exercises are {}.\n\
         Students start with `foml init my-course --from {from}`, and later run `foml update{}`.",
        course.published().count(),
        course.lessons.len(),
        assignments.count(),
        if course.shows_solutions {
            "in it"
        } else {
            "left out"
        },
        if is_zip(out) {
            format!(" {from}")
        } else {
            String::new()
        },
    );
    Ok(())
}

/// Or a student on another system could not make a copy.
fn ensure_portable(files: &Files) -> Result<()> {
    let mut seen = BTreeMap::new();
    for path in files.keys() {
        ensure!(
            path.split('/').all(is_portable),
            "Windows allows no file called {path:?}; rename it"
        );
        if let Some(twin) = seen.insert(folded(path), path) {
            bail!("{twin} and {path} would be one file on macOS and Windows; rename one");
        }
    }
    Ok(())
}

/// Replaces what was published in `folder` before, and leaves the rest, such as `.git`.
fn mirror(files: &Files, folder: &Path) -> Result<()> {
    if !store::is_copy(folder) {
        ensure_vacant(folder)?;
        return deliver(files, folder);
    }
    let earlier = Receipt::of(folder)?;
    ensure!(
        earlier.is_published(),
        "{} is a student's copy; choose a new or empty folder",
        folder.display()
    );
    for path in earlier
        .files
        .keys()
        .filter(|path| !files.contains_key(*path))
    {
        remove(folder, path)?;
    }
    write(files, folder).context("publish again before you commit")
}
