//! `foml update`: brings a copy up to date with the course that it came from, or adds an assignment.
//!
//! The whole new course is first written to a folder inside the copy, its receipt last. Its files are
//! then put in place, by steps that can be repeated, and moving the receipt ends the update. So
//! whenever it is killed, either nothing has changed or the next command can finish the work.

use std::fs::{self, File};
use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, ensure};

use super::agenda::exercises_of;
use super::checker::Checker;
use super::fetch::{Fetched, fetch, latest};
use super::handout::Handout;
use super::merge::{Change, merge};
use super::original::Original;
use super::progress::Progress;
use super::receipt::{Origin, Receipt};
use super::release::{Release, Terms};
use super::report;
use super::{deliver, install};
use crate::archive::Files;
use crate::cache;
use crate::course::Course;
use crate::exercise::store;

/// The course that holds `folder`, with no update half done.
pub fn open(folder: &Path) -> Result<Course> {
    let course = Course::containing(folder)?;
    if !is_under_way(&course.root) {
        return Ok(course);
    }
    finish(&course.root)?;
    Course::containing(&course.root)
}

/// Updates the copy around the working folder: from a zip, folder or git URL, or else from its origin.
pub fn update_here(copy: &Course, from: Option<&Path>) -> Result<()> {
    let root = &copy.root;
    ensure!(
        store::is_copy(root),
        "{} is the course itself; run `foml update` in your copy, or `cargo foml update --copy DIR` here",
        root.display()
    );
    match from.map(fetch).transpose()? {
        None => update(root, &latest(&Receipt::of(root)?)?),
        Some(Fetched::Course(original)) => update(root, &original),
        Some(Fetched::Assignment(release)) => add_assignment(root, release),
    }
}

/// Renews the `foml` command of the copy at `folder`, and updates it from the course in hand.
pub fn update_elsewhere(folder: &Path, from: Option<&Path>) -> Result<()> {
    let copy = open(folder)?;
    ensure!(
        store::is_copy(&copy.root),
        "{} is not a student's copy of the course",
        folder.display()
    );
    let receipt = Receipt::of(&copy.root)?;
    install::provide_command(&copy.root)?.announce();
    // The checkout that a newer foml is built in must not displace an instructor's course.
    if from.is_some() || !matches!(receipt.origin, Origin::Checkout { .. } | Origin::BuiltIn) {
        return update_here(&copy, from);
    }
    update(&copy.root, &Original::find()?)
}

fn update(root: &Path, original: &Original) -> Result<()> {
    let mut handout = Handout::prepare(original).context(
        "cannot prepare the new course, so your copy is unchanged. If the course needs a newer foml, \
         run `cargo foml update --copy DIR` in a checkout of the latest",
    )?;
    let has_changed = bring_in(root, |copy| {
        handout.keep_assignments_of(copy)?;
        handout.finish()
    })?;
    let (origin, advice) = match &original.origin {
        Origin::Checkout { path } | Origin::Download { path } => {
            let advice = match path.join(".git").exists() {
                true => " For anything newer, run `git pull` there first.",
                false => " If you have a newer zip, run `foml update ZIP`.",
            };
            (path.display().to_string(), advice)
        }
        Origin::Git { url } => (url.clone(), ""),
        Origin::BuiltIn | Origin::Published => ("the course in this foml".to_owned(), ""),
    };
    println!(
        "Your copy is up to date with {origin} (version {}).{}",
        Receipt::of(root)?.course_version(),
        if has_changed { "" } else { advice }
    );
    Ok(())
}

/// Needs nothing from the course's origin, which may be out of reach.
fn add_assignment(root: &Path, release: Release) -> Result<()> {
    let name = release.terms.name.clone();
    bring_in(root, |copy| {
        let mut handout = Handout::of_copy(copy)?;
        ensure!(
            handout.add_release(release),
            "your copy has a later release of {name} than that one, so nothing was changed"
        );
        handout.finish()
    })?;
    println!(
        "Your copy has {name}. Work on it with `foml watch {name}`, and pack it with `foml submit {name}`."
    );
    Ok(())
}

/// Merges in the files that `prepare` makes from the copy as it is. Returns whether that changed anything.
fn bring_in(root: &Path, prepare: impl FnOnce(&Course) -> Result<Files>) -> Result<bool> {
    let (changes, known) = {
        let _lock = lock(root)?;
        let mut changes = put_in_place(root)?;
        let copy = Course::containing(root)?;
        let known = Terms::all(&copy)?;
        deliver::write(&prepare(&copy)?, &root.join(store::INCOMING))?;
        changes.extend(put_in_place(root)?);
        (changes, known)
    };
    if !changes.is_empty() {
        println!("{}", describe(&changes));
    }
    let copy = Course::containing(root)?;
    check_again(&copy)?;
    let mut has_changed = !changes.is_empty();
    for terms in Terms::all(&copy)? {
        let news = match known.iter().find(|known| known.name == terms.name) {
            None => "New assignment",
            Some(known) if known.released != terms.released => "Corrected assignment",
            Some(_) => continue,
        };
        println!(
            "{news} {}: {}\n{}\n",
            terms.name,
            terms.title,
            terms.deadline()
        );
        has_changed = true;
    }
    Ok(has_changed)
}

pub fn is_under_way(root: &Path) -> bool {
    store::is_copy(&root.join(store::INCOMING))
}

/// Completes an update that was killed, or waits for one that is running.
fn finish(root: &Path) -> Result<()> {
    let _lock = lock(root)?;
    let changes = put_in_place(root).context("cannot finish an update that was interrupted")?;
    if !changes.is_empty() {
        eprintln!(
            "Finished an update that was interrupted.\n{}",
            describe(&changes)
        );
    }
    Ok(())
}

fn lock(root: &Path) -> Result<File> {
    cache::lock(&root.join("target").join("update"))
}

/// Brings in the incoming course if all of it is there, and clears its folder either way.
fn put_in_place(root: &Path) -> Result<Vec<Change>> {
    let incoming = root.join(store::INCOMING);
    let mut changes = Vec::new();
    if is_under_way(root) {
        changes = merge(&Course::containing(root)?, &incoming)?;
        fs::rename(incoming.join(store::RECEIPT), root.join(store::RECEIPT))?;
    }
    if incoming.exists() {
        fs::remove_dir_all(incoming)?;
    }
    Ok(changes)
}

/// Marks afresh the answers whose cases have changed.
fn check_again(course: &Course) -> Result<()> {
    let mut outdated = Vec::new();
    for exercise in exercises_of(course)? {
        let last = Progress::read(course, &exercise.id)?.last_check;
        if last.is_some_and(|last| last.outdated) {
            outdated.push(exercise);
        }
    }
    if !outdated.is_empty() {
        println!("These exercises are now marked differently, so they were checked again:");
        for (exercise, checked) in outdated
            .iter()
            .zip(Checker::new(course).check_all(&outdated)?)
        {
            println!("  {}", report::headline(exercise, checked.score));
        }
        println!();
    }
    Ok(())
}

/// What needs the student's attention comes last, where it will be seen.
fn describe(changes: &[Change]) -> String {
    let (mut done, mut attention) = (String::new(), String::new());
    for change in changes {
        match change {
            Change::Added(path) => done += &format!("  added    {path}\n"),
            Change::Updated(path) => done += &format!("  updated  {path}\n"),
            Change::Removed(path) => done += &format!("  removed  {path}\n"),
            Change::Renamed { from, to } => done += &format!("  renamed  {from} to {to}\n"),
            Change::Beside { path, new } => {
                attention += &format!("  {path}: the new version is beside it, as {new}\n")
            }
            Change::Withdrawn(path) => {
                attention += &format!("  {path}: the course no longer has this file\n")
            }
        }
    }
    if attention.is_empty() {
        return done;
    }
    let gap = if done.is_empty() { "" } else { "\n" };
    format!(
        "{done}{gap}These hold work of yours, so they are as you left them:\n{attention}\
         Carry over what you want from a new version, or move it into the place of yours.\n"
    )
}
