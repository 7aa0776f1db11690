//! `foml teach release`: an assignment as one zip, with nothing in it that students may not see.

use std::fs;
use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};

use super::assignment::Assignment;
use super::privacy::ensure_private;
use super::verify::{USUAL_SEEDS, of_assignment};
use crate::contents::RELEASES;
use crate::exercise::{points_in_words, store};
use crate::files::{is_zip, replace};
use crate::student::release::{Release, Task, Terms};
use crate::toolchain::read_version;

/// In the assignment's directory: the Rust version that its students check their answers with.
const RELEASED_RUST_FILE: &str = ".released-rust";

pub fn release(path: &Path, out: Option<&Path>, allows_bundled: bool) -> Result<()> {
    let assignment = Assignment::load(path)?;
    let folder = assignment
        .folder()
        .context("a release needs an assignment's file")?;
    ensure_private(folder)?;
    for source in assignment.sources() {
        if source.is_bundled(assignment.course()) {
            ensure!(
                allows_bundled,
                "{} is one of the course's exercises, and its solution is public. To set it for marks all the same, add --allow-bundled",
                source.exercise.id
            );
        } else {
            ensure_private(&source.path)?;
        }
    }
    let mut release = prepare(&assignment)?;

    let name = &assignment.name;
    let zip = match out.unwrap_or(folder) {
        file if is_zip(file) => file.to_owned(),
        folder => folder.join(format!("{name}.zip")),
    };
    if zip.exists() {
        let earlier = Release::unzip(&zip).context("the release would replace another file")?;
        follow(&mut release, &earlier)
            .with_context(|| format!("the release would replace {}", zip.display()))?;
    }
    replace(&zip, release.zip()?)?;
    replace(
        &folder.join(RELEASED_RUST_FILE),
        read_version(&assignment.course().root)?,
    )?;

    let terms = &release.terms;
    let points = points_in_words(assignment.points());
    println!("\n{} ({points})\n{}", terms.title, terms.deadline());
    if !terms.is_open() {
        println!("That time has passed.");
    }
    println!(
        "\nWrote {}\nStudents add it with `foml update {}`. In your course's {RELEASES}/ folder, it is published with the course.",
        zip.display(),
        zip.file_name().unwrap_or_default().display()
    );
    Ok(())
}

/// Outside the instructor's course, grading would otherwise fall back on the default version.
pub fn ensure_released_rust(assignment: &Assignment) -> Result<()> {
    let path = assignment
        .folder()
        .map(|directory| directory.join(RELEASED_RUST_FILE));
    let Some(path) = path.filter(|path| path.exists()) else {
        return Ok(());
    };
    let released = fs::read_to_string(path)?;
    let current = read_version(&assignment.course().root)?;
    ensure!(
        released.trim() == current,
        "{} was released for Rust {released}, but would be graded with Rust {current}; run this in \
         the course that students have, or release it again if that course has changed its Rust",
        assignment.name
    );
    Ok(())
}

fn prepare(assignment: &Assignment) -> Result<Release> {
    let deadline = assignment
        .deadline
        .as_ref()
        .context("a release needs a due date")?;
    let cases = of_assignment(assignment, &[], USUAL_SEEDS)?;
    let cases = cases.context("nothing was released, because an exercise is not sound")?;
    let tasks = assignment.sources().iter().zip(cases);
    let tasks = Vec::from_iter(tasks.map(|(source, cases)| Task {
        exercise: source.exercise.without_solution(),
        cases,
    }));
    let terms = Terms {
        name: assignment.name.clone(),
        title: assignment.title.clone(),
        due: deadline.due.timestamp(),
        due_in_words: deadline.due_in_words(),
        late_policy: deadline.late.in_words(),
        released: Timestamp::now(),
        exercises: tasks.iter().map(|task| task.exercise.id.clone()).collect(),
    };
    Ok(Release { terms, tasks })
}

/// Dates `release` as `earlier` if nothing has changed, and otherwise after it, whatever the clocks say.
fn follow(release: &mut Release, earlier: &Release) -> Result<()> {
    let Terms { name, released, .. } = &earlier.terms;
    ensure!(*name == release.terms.name, "that is the release of {name}");
    let now = std::mem::replace(&mut release.terms.released, *released);
    if store::encode(release)? != store::encode(earlier)? {
        release.terms.released = now.max(released.checked_add(SignedDuration::from_millis(1))?);
    }
    Ok(())
}
