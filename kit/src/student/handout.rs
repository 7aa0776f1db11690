//! Every file of a fresh copy, worked out in full before any of it reaches the student's folder.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use super::copied;
use super::deliver::write;
use super::fetch::is_needed;
use super::original::Original;
use super::receipt::{Origin, Receipt};
use super::release::{Release, Task, Terms};
use crate::archive::Files;
use crate::contents::RELEASES;
use crate::course::Course;
use crate::exercise::compiler::{Compiler, cargo};
use crate::exercise::program::MACROS;
use crate::exercise::record::{Recorder, VISIBLE_SEED};
use crate::exercise::{Exercise, Source, store};
use crate::files::files_in;
use crate::parallel::{cores, side_by_side};
use crate::toolchain::Toolchain;

const TESTS: &str = ".foml/checks/checks.rs";

pub struct Handout {
    /// Of every file but those that `tasks` and `releases` give.
    pub receipt: Receipt,
    /// Those files, or none if they are to stay as they are.
    files: Files,
    /// The lessons' exercises, in teaching order.
    pub tasks: Vec<Task>,
    releases: BTreeMap<String, Release>,
}

impl Handout {
    pub fn prepare(original: &Original) -> Result<Self> {
        let course = &original.course;
        let mut handout = match store::is_copy(&course.root) {
            true => Self::from_published(course)?,
            false => Self::from_sources(course)?,
        };
        handout.receipt.origin = original.origin.clone();
        for zip in files_in(&course.root.join(RELEASES), "zip")? {
            handout.add_release(Release::unzip(&zip)?);
        }
        Ok(handout)
    }

    /// What a copy has been handed, as the start of an update that leaves its lessons alone.
    pub fn of_copy(copy: &Course) -> Result<Self> {
        let mut receipt = Receipt::of(&copy.root)?;
        receipt.files.retain(|path, _| !is_of_exercises(path));
        let mut tasks = Vec::new();
        for exercise in Exercise::all(copy)? {
            if copy.has_lesson(&exercise.lesson) {
                tasks.push(Task::read(&copy.root, exercise)?);
            }
        }
        let mut handout = Self::new(receipt, Files::new(), tasks);
        handout.keep_assignments_of(copy)?;
        Ok(handout)
    }

    fn new(receipt: Receipt, files: Files, tasks: Vec<Task>) -> Self {
        let releases = BTreeMap::new();
        Self {
            receipt,
            files,
            tasks,
            releases,
        }
    }

    /// What `foml teach publish` wrote is a copy already.
    fn from_published(course: &Course) -> Result<Self> {
        let mut handout = Self::of_copy(course)?;
        for path in handout.receipt.files.keys() {
            ensure!(is_needed(path), "{path:?} cannot be a file of a course");
            let bytes = fs::read(course.root.join(path));
            let bytes = bytes.with_context(|| format!("the published course lacks {path}"))?;
            handout.files.insert(path.clone(), bytes);
        }
        handout.receipt = Receipt::issue(&course.root, handout.files.keys())?;
        Ok(handout)
    }

    fn from_sources(course: &Course) -> Result<Self> {
        let mut files = copied::for_students(course)?;
        let tasks = record(course)?;

        // Any cargo command fits the lock file to the smaller workspace, and keeps its versions.
        let trial = tempfile::tempdir()?;
        write(&files, trial.path())?;
        write(&files_of(&[])?, trial.path())?;
        let toolchain = Toolchain::find(Some(course))?;
        cargo(
            &toolchain,
            trial.path(),
            &["tree", "--depth=0", "--package=exercises"],
        )?;
        files.insert(
            "Cargo.lock".into(),
            fs::read(trial.path().join("Cargo.lock"))?,
        );
        Ok(Self::new(
            Receipt::issue(trial.path(), files.keys())?,
            files,
            tasks,
        ))
    }

    /// Returns false, and adds nothing, if a later release of that assignment is here.
    pub fn add_release(&mut self, release: Release) -> bool {
        let Terms { name, released, .. } = &release.terms;
        let known = self.releases.get(name);
        let is_latest = known.is_none_or(|known| known.terms.released <= *released);
        if is_latest {
            self.releases.insert(name.clone(), release);
        }
        is_latest
    }

    /// Adds the copy's assignments, except those of which this has the same release or a later one.
    pub fn keep_assignments_of(&mut self, copy: &Course) -> Result<()> {
        for terms in Terms::all(copy)? {
            let known = self.releases.get(&terms.name);
            if known.is_some_and(|known| known.terms.released >= terms.released) {
                continue;
            }
            let read = |id: &String| {
                let exercise = store::read(&copy.root.join(store::exercise_path(id)))?;
                Task::read(&copy.root, exercise)
            };
            let tasks = terms.exercises.iter().map(read).collect::<Result<_>>();
            let tasks = tasks.with_context(|| {
                let record = store::assignment_path(&terms.name);
                format!("delete {record}, then add the assignment again with `foml update`")
            })?;
            self.add_release(Release { terms, tasks });
        }
        Ok(())
    }

    /// The files to hand out, with their receipt.
    pub fn finish(&self) -> Result<Files> {
        let mut tasks = Vec::from_iter(&self.tasks);
        let mut releases = Vec::from_iter(self.releases.values());
        releases.sort_by_key(|release| release.terms.released);
        // A lesson's exercise that is set for marks must be as it will be marked.
        for task in releases.iter().flat_map(|release| &release.tasks) {
            let Exercise { id, lesson, .. } = &task.exercise;
            let Some(twin) = tasks.iter_mut().find(|other| other.exercise.id == *id) else {
                tasks.push(task);
                continue;
            };
            let theirs = &twin.exercise.lesson;
            ensure!(
                theirs == lesson
                    || ![theirs, lesson]
                        .iter()
                        .any(|name| self.releases.contains_key(*name)),
                "{theirs} and {lesson} each have an exercise called {id}; the instructor must rename one"
            );
            *twin = task;
        }
        let mut files = files_of(&tasks)?;
        for Release { terms, .. } in releases {
            files.insert(
                store::assignment_path(&terms.name),
                store::encode(terms)?.into(),
            );
        }
        let mut receipt = self.receipt.clone();
        receipt.add(&files);
        files.extend(self.files.clone());
        files.insert(store::RECEIPT.into(), store::encode(&receipt)?.into());
        Ok(files)
    }

    /// The same for every student, so it says nothing of the instructor's computer.
    pub fn published(course: &Course) -> Result<Files> {
        let mut handout = Self::prepare(&Original::checkout(&course.root)?)?;
        handout.receipt.origin = Origin::Published;
        handout.finish()
    }
}

/// The exercises of the published lessons.
fn record(course: &Course) -> Result<Vec<Task>> {
    let mut sources = Source::all(course)?;
    sources.retain(|source| {
        course
            .published()
            .any(|lesson| lesson.name == source.exercise.lesson)
    });
    let recorder = Recorder::build(&Compiler::prepare(course)?, &sources)?;
    let numbered = Vec::from_iter(sources.iter().enumerate());
    let tasks = side_by_side(&numbered, cores(), |(index, source)| {
        Ok(Task {
            exercise: source.exercise.as_published(course),
            cases: recorder.record(*index, VISIBLE_SEED)?.cases,
        })
    });
    tasks.into_iter().collect()
}

fn files_of(tasks: &[&Task]) -> Result<Files> {
    let mut files = Files::new();
    let mut add = |path: String, text: String| files.insert(path, text.into());
    let mut library = format!(
        "//! Lets rust-analyzer find the exercises. `foml check` does not use this file.\n\n\
         // Every stub would warn of these.\n#![allow(dead_code, unused_variables)]\n\n{MACROS}"
    );
    let mut checks = include_str!("checks.rs.txt").to_owned();
    let by_id = BTreeMap::from_iter(tasks.iter().map(|task| (&task.exercise.id, task)));
    for (id, Task { exercise, cases }) in by_id {
        add(exercise.path(), exercise.stub.clone());
        add(store::exercise_path(id), store::encode(exercise)?);
        add(store::cases_path(id), store::encode(cases)?);
        let name = format!("exercise_{}", id.replace('-', "_"));
        library += &format!("\n#[path = \"{id}.rs\"]\npub mod {name};\n");
        checks += &format!("\n#[test]\nfn {name}() {{\n    check(\"{id}\");\n}}\n");
    }
    add("exercises/lib.rs".to_owned(), library);
    add(TESTS.to_owned(), checks);
    Ok(files)
}

/// Whether this file of a copy is one that `finish` makes from the exercises and assignments.
fn is_of_exercises(path: &str) -> bool {
    (path.starts_with("exercises/") || store::is_internal(path))
        && !path.ends_with("/Cargo.toml")
        && !path.starts_with(store::LESSONS)
}
