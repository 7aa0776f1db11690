//! An instructor's private `assignment.toml`, which lies in one folder with its exercises.
//!
//! An exercise `variance.rs` of the assignment `hw1` has the ID `hw1-variance`, and one of the
//! course's keeps its ID. Either way, a student's copy and submission have it at `Exercise::path`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::deadline::{Deadline, LatePolicy};
use super::seed::Seed;
use crate::contents::ASSIGNMENT_FILE;
use crate::course::Course;
use crate::exercise::{Source, is_id};
use crate::files::{is_portable, plain_text};
use crate::student::Original;
use crate::student::stamp::WHOLE_COURSE;

pub(super) const FORMAT: u32 = 1;
const SHORTEST_SEED: usize = 32;
const LONGEST_NAME: usize = 40;

pub struct Assignment {
    /// Such as `hw1`. A submission's stamp names it.
    pub name: String,
    pub title: String,
    /// None if the exercises were chosen on the command line.
    pub deadline: Option<Deadline>,
    pub seed: Seed,
    /// None if the exercises were chosen on the command line.
    pub file: Option<PathBuf>,
    sources: Vec<Source>,
    original: Original,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: u32,
    name: String,
    title: String,
    /// Files, which end in `.rs`, and IDs of the course's exercises.
    exercises: Vec<String>,
    course: Option<PathBuf>,
    /// TOML has dates of its own, so the quotes are optional.
    due: toml::Value,
    time_zone: String,
    seed: Option<Seed>,
    late: LatePolicy,
}

impl Assignment {
    /// Reads an assignment's file, or the `assignment.toml` of a folder, and its exercises.
    pub fn load(path: &Path) -> Result<Self> {
        let file = match path.is_dir() {
            true => path.join(ASSIGNMENT_FILE),
            false => path.to_owned(),
        };
        let file = dunce::canonicalize(&file).with_context(|| {
            format!(
                "there is no assignment at {}; `foml teach new` starts one",
                file.display()
            )
        })?;
        Self::read(&file).with_context(|| format!("in {}", file.display()))
    }

    /// The file of the assignment whose folder holds the working folder, if any does.
    pub fn file_here() -> Result<Option<PathBuf>> {
        let here = std::env::current_dir()?;
        let mut files = here.ancestors().map(|folder| folder.join(ASSIGNMENT_FILE));
        Ok(files.find(|file| file.is_file()))
    }

    /// These exercises, with a fresh seed and no deadline. In an assignment's folder, they may be its own.
    /// It has that assignment's name if any is, and is otherwise the whole course's.
    pub fn only(ids: &[String]) -> Result<Self> {
        let (own, original) = match Self::file_here()? {
            Some(file) => {
                let here = Self::load(&file)?;
                (here.sources, here.original)
            }
            None => (Vec::new(), Original::find()?),
        };
        let course = &original.course;
        let mut all = Source::all(course)?;
        all.retain(|source| own.iter().all(|own| own.exercise.id != source.exercise.id));
        all.extend(own);
        let sources = Source::chosen(&all, ids)?;
        let first_own = sources.iter().find(|source| !source.is_bundled(course));
        Ok(Self {
            name: first_own
                .map_or(WHOLE_COURSE, |source| &source.exercise.lesson)
                .to_owned(),
            title: course.title.clone(),
            deadline: None,
            seed: Seed::fresh(),
            file: None,
            sources,
            original,
        })
    }

    /// The folder that its file is in.
    pub fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// Its exercises, in the instructor's order.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Full marks.
    pub fn points(&self) -> u32 {
        self.sources
            .iter()
            .map(|source| source.exercise.points)
            .sum()
    }

    /// The course whose Cargo.lock pins the libraries, for `Compiler::prepare`.
    pub fn course(&self) -> &Course {
        &self.original.course
    }

    fn read(file: &Path) -> Result<Self> {
        let folder = file.parent().context("a file is in a folder")?;
        let written: Written = toml::from_str(&plain_text(&fs::read_to_string(file)?))?;
        ensure!(
            written.format == FORMAT,
            "it is in format {}, and this foml knows only format {FORMAT}",
            written.format
        );
        check_name(&written.name)?;
        ensure!(!written.title.trim().is_empty(), "the title is empty");
        let due = match &written.due {
            toml::Value::String(text) => text.clone(),
            toml::Value::Datetime(time) => time.to_string(),
            other => other.to_string(),
        };
        let deadline = Deadline::new(&due, &written.time_zone, written.late)?;
        let Some(seed) = written
            .seed
            .clone()
            .filter(|seed| seed.as_str().len() >= SHORTEST_SEED)
        else {
            bail!(
                "it needs a seed of {SHORTEST_SEED} or more random characters. Put back the one that it had, or \
                 for a new assignment, add this above [late]: seed = \"{}\"",
                Seed::fresh().as_str()
            );
        };
        let original = match &written.course {
            Some(course) => Original::checkout(&folder.join(course))?,
            None => Original::find()?,
        };
        Ok(Self {
            sources: written.sources(folder, &original.course)?,
            name: written.name,
            title: written.title,
            deadline: Some(deadline),
            seed,
            file: Some(file.to_owned()),
            original,
        })
    }
}

impl Written {
    fn sources(&self, folder: &Path, course: &Course) -> Result<Vec<Source>> {
        ensure!(!self.exercises.is_empty(), "it lists no exercises");
        ensure!(
            !course.has_lesson(&self.name),
            "a lesson is called {:?} too; give the assignment another name",
            self.name
        );
        let mut sources: Vec<Source> = Vec::new();
        for (position, entry) in (1..).zip(&self.exercises) {
            let source = if entry.ends_with(".rs") {
                Source::own(&folder.join(entry), &self.name, position)?
            } else {
                // Or the working folder would decide which version of the exercise is marked.
                ensure!(
                    self.course.is_some(),
                    "{entry:?} does not end in .rs, so it is taken for one of the course's exercises. \
                     For those, say where the course is, from this file: course = \"../course\""
                );
                Source::chosen(&Source::all(course)?, std::slice::from_ref(entry))?.remove(0)
            };
            let id = &source.exercise.id;
            ensure!(
                sources.iter().all(|other| other.exercise.id != *id),
                "it lists {id} twice"
            );
            sources.push(source);
        }
        Ok(sources)
    }
}

/// A name starts the IDs of the assignment's own exercises, as a number does those of a lesson.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(
        is_id(name) && name.starts_with(char::is_alphabetic) && name.len() <= LONGEST_NAME,
        "an assignment's name is up to {LONGEST_NAME} lower-case letters, digits and hyphens, and starts \
         with a letter, like hw1; {name:?} is not"
    );
    ensure!(
        name != WHOLE_COURSE,
        "{name:?} stands for the whole course; give the assignment another name"
    );
    ensure!(
        is_portable(name),
        "Windows allows no file called {name:?}; give the assignment another name"
    );
    Ok(())
}
