//! An assignment as students get it: its terms, and each exercise with its visible cases.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::stamp::WHOLE_COURSE;
use crate::archive::{self, Archive, Files};
use crate::course::Course;
use crate::exercise::cases::Cases;
use crate::exercise::{Exercise, is_id, store};
use crate::files::files_in;

/// The one file of a release's zip that `foml` reads.
pub const RELEASE_FILE: &str = "foml-release.json";
const SIZE_LIMIT_MB: u64 = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    pub name: String,
    pub title: String,
    pub due: Timestamp,
    /// In the class's time zone, whatever the student's computer is set to.
    pub due_in_words: String,
    pub late_policy: String,
    /// Of two releases of an assignment, the later one holds.
    pub released: Timestamp,
    /// IDs, in the instructor's order.
    pub exercises: Vec<String>,
}

/// An exercise with all that is needed to check an answer to it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub exercise: Exercise,
    pub cases: Cases,
}

#[derive(Serialize, Deserialize)]
pub struct Release {
    pub terms: Terms,
    pub tasks: Vec<Task>,
}

impl Terms {
    /// The assignments of a student's copy, the soonest due first.
    pub fn all(course: &Course) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for path in files_in(&course.root.join(store::ASSIGNMENTS), "json")? {
            let terms: Self = store::read(&path)
                .context("delete this file, then add the assignment again with `foml update`")?;
            // A file-syncing service leaves duplicates under other names.
            if path.ends_with(store::assignment_path(&terms.name)) {
                all.push(terms);
            }
        }
        all.sort_by_key(|terms| terms.due);
        Ok(all)
    }

    /// The exercises of the assignment called `name`, if the copy has one.
    pub fn exercises_named(
        course: &Course,
        all: &[Exercise],
        name: &str,
    ) -> Result<Option<Vec<Exercise>>> {
        let mut assignments = Self::all(course)?.into_iter();
        let named = assignments.find(|terms| terms.name.eq_ignore_ascii_case(name));
        Ok(named.map(|terms| terms.among(all)))
    }

    /// Its own of `all`.
    pub fn among(&self, all: &[Exercise]) -> Vec<Exercise> {
        let find = |id: &String| all.iter().find(|exercise| exercise.id == *id).cloned();
        self.exercises.iter().filter_map(find).collect()
    }

    /// By this computer's clock, which decides only what is shown first.
    pub fn is_open(&self) -> bool {
        Timestamp::now() < self.due
    }

    pub fn deadline(&self) -> String {
        format!("Due {}.\n{}", self.due_in_words, self.late_policy)
    }
}

impl Task {
    /// As it is on record in the copy at `root`.
    pub fn read(root: &Path, exercise: Exercise) -> Result<Self> {
        let cases = store::read(&root.join(store::cases_path(&exercise.id)))?;
        Ok(Self { exercise, cases })
    }
}

impl Release {
    pub fn unzip(file: &Path) -> Result<Self> {
        let read = || Self::decode(&Archive::open(file, SIZE_LIMIT_MB)?.read(RELEASE_FILE)?);
        read().with_context(|| format!("{} is not a zip from `foml teach release`", file.display()))
    }

    /// From the folder that its zip was unpacked into.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        Self::decode(&fs::read(folder.join(RELEASE_FILE))?)
    }

    /// Its names become paths and Rust modules in the student's copy.
    fn decode(bytes: &[u8]) -> Result<Self> {
        let release: Self = store::decode(str::from_utf8(bytes)?)?;
        let Terms {
            name, exercises, ..
        } = &release.terms;
        let ids = release.tasks.iter().map(|task| &task.exercise.id);
        ensure!(
            is_id(name)
                && name != WHOLE_COURSE
                && !exercises.is_empty()
                && ids.eq(exercises)
                && exercises.iter().all(|id| is_id(id) && id.contains('-')),
            "the assignment's name or list of exercises is not valid"
        );
        Ok(release)
    }

    pub fn zip(&self) -> Result<Vec<u8>> {
        let Terms { name, title, .. } = &self.terms;
        let readme = format!(
            "{title}\n\n{}\n\nIn your copy of the course, run `foml update` with the path of {name}.zip, \
             or of the folder that it was unpacked into.\n",
            self.terms.deadline()
        );
        archive::pack(&Files::from([
            ("README.txt".to_owned(), readme.into()),
            (RELEASE_FILE.to_owned(), store::encode(self)?.into()),
        ]))
    }
}
