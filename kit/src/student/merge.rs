//! Puts a newer course's files among a student's, and never writes over their work.
//!
//! Each step looks at the file as it is now, so a merge that was cut short can simply be run again.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::progress::Progress;
use super::receipt::{Receipt, has_fingerprint};
use crate::course::Course;
use crate::exercise::{Exercise, store};
use crate::files::{remove, replace};

#[derive(Debug)]
pub enum Change {
    Added(String),
    Updated(String),
    Removed(String),
    Renamed {
        from: String,
        to: String,
    },
    /// The student's file stays, and the course's new version is at `new`.
    Beside {
        path: String,
        new: String,
    },
    /// The student's file stays, though the course has dropped it.
    Withdrawn(String),
}

struct Merge<'a> {
    copy: &'a Course,
    incoming: &'a Path,
    old: Receipt,
    new: Receipt,
    changes: Vec<Change>,
}

/// Merges the fresh copy at `incoming` into `copy`, all but its receipt.
pub fn merge(copy: &Course, incoming: &Path) -> Result<Vec<Change>> {
    let mut merge = Merge {
        copy,
        incoming,
        old: Receipt::of(&copy.root)?,
        new: Receipt::of(incoming)?,
        changes: Vec::new(),
    };
    merge.follow_exercises()?;
    merge.follow_renamed_files()?;
    let [dropped_internal, dropped] = split_internal(only_in(&merge.old, &merge.new));
    // An assignment comes alone, with a receipt that lists the rest of the copy as it was.
    let present = merge
        .new
        .files
        .keys()
        .filter(|path| incoming.join(path).exists());
    let [internal, handed_out] = split_internal(present.cloned().collect());
    // Removals come first, for systems on which a name and its capitalised successor are one file.
    for path in dropped {
        merge.withdraw(path)?;
    }
    for path in handed_out {
        merge.hand_out(path)?;
    }
    // These go last, because a second attempt reads the old ones to follow the exercises.
    for path in internal {
        if !has_fingerprint(&copy.root.join(&path), merge.new.files.get(&path)) {
            merge.install(&path, &path)?;
        }
    }
    for path in dropped_internal {
        remove(&copy.root, &path)?;
    }
    Ok(merge.changes)
}

impl Merge<'_> {
    /// Takes work and progress along to an exercise's new ID, and doubts a result whose cases changed.
    fn follow_exercises(&mut self) -> Result<()> {
        let old = exercises_in(&self.copy.root, &self.old);
        let new = exercises_in(self.incoming, &self.new);
        let lacks = |all: &[Exercise], one: &Exercise| all.iter().all(|other| other.id != one.id);
        let gone: Vec<_> = old.iter().filter(|one| lacks(&new, one)).collect();
        let come: Vec<_> = new.iter().filter(|one| lacks(&old, one)).collect();
        let is_same =
            |a: &&Exercise, b: &&Exercise| a.signature == b.signature || a.title == b.title;
        let renamed = sole_matches(&gone, &come, is_same);
        for (from, to) in &renamed {
            self.rename(&from.path(), &to.path())?;
            let [from, to] = [from, to].map(|one| store::progress_path(&one.id));
            move_unless_taken(&self.copy.root, &from, &to)?;
        }

        let kept = old
            .iter()
            .filter_map(|one| Some((one, new.iter().find(|other| other.id == one.id)?)));
        for (before, after) in kept.chain(renamed.into_iter().map(|(from, to)| (*from, *to))) {
            let old_cases = self.old.files.get(&store::cases_path(&before.id));
            let new_cases = self.new.files.get(&store::cases_path(&after.id));
            if (old_cases, before.points, &before.signature)
                != (new_cases, after.points, &after.signature)
            {
                Progress::outdate(self.copy, &after.id)?;
            }
        }
        Ok(())
    }

    /// A file that has only changed its name takes the student's edits with it.
    fn follow_renamed_files(&mut self) -> Result<()> {
        let [_, gone] = split_internal(only_in(&self.old, &self.new));
        let [_, come] = split_internal(only_in(&self.new, &self.old));
        let is_same = |from: &String, to: &String| self.old.files[from] == self.new.files[to];
        for (from, to) in sole_matches(&gone, &come, is_same) {
            self.rename(from, to)?;
        }
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        move_unless_taken(&self.copy.root, from, to)?;
        if self.copy.root.join(from).exists() {
            return Ok(());
        }
        for record in [&mut self.old.files, &mut self.old.notebooks] {
            if let Some(digest) = record.remove(from) {
                record.insert(to.to_owned(), digest);
            }
        }
        let (from, to) = (from.to_owned(), to.to_owned());
        self.changes.push(Change::Renamed { from, to });
        Ok(())
    }

    fn withdraw(&mut self, path: String) -> Result<()> {
        let file = self.copy.root.join(&path);
        if has_fingerprint(&file, self.old.files.get(&path)) {
            remove(&self.copy.root, &path)?;
            self.changes.push(Change::Removed(path));
        } else if file.is_file() {
            self.changes.push(Change::Withdrawn(path));
        }
        Ok(())
    }

    fn hand_out(&mut self, path: String) -> Result<()> {
        let file = self.copy.root.join(&path);
        let (old, new) = (self.old.files.get(&path), self.new.files.get(&path));
        let has_new_outputs = self.old.notebooks.get(&path) != self.new.notebooks.get(&path);
        if !is_taken(&file) {
            self.install(&path, &path)?;
            self.changes.push(Change::Added(path));
        } else if (old != new || has_new_outputs) && has_fingerprint(&file, old) {
            self.install(&path, &path)?;
            self.changes.push(Change::Updated(path));
        } else if old != new && !has_fingerprint(&file, new) {
            let beside = self.place_beside(&path);
            self.install(&path, &beside)?;
            self.changes.push(Change::Beside { path, new: beside });
        }
        Ok(())
    }

    /// `name.new.ext`, or a numbered name if the student has worked in that file too.
    fn place_beside(&self, path: &str) -> String {
        let name_starts = path.rfind('/').map_or(0, |slash| slash + 1);
        let dot = path.rfind('.').filter(|dot| *dot > name_starts);
        let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
        let numbered = (2..).map(|number| format!("{stem}.new-{number}{extension}"));
        let is_free = |candidate: &String| {
            let file = self.copy.root.join(candidate);
            let is_ours = |receipt: &Receipt| has_fingerprint(&file, receipt.files.get(path));
            !is_taken(&file) || is_ours(&self.old) || is_ours(&self.new)
        };
        let mut candidates = [format!("{stem}.new{extension}")]
            .into_iter()
            .chain(numbered);
        candidates
            .find(is_free)
            .expect("the numbers do not run out")
    }

    fn install(&self, path: &str, place: &str) -> Result<()> {
        let source = self.incoming.join(path);
        let bytes =
            fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
        replace(&self.copy.root.join(place), bytes)
    }
}

/// The exercises on a receipt that are still on record.
fn exercises_in(root: &Path, receipt: &Receipt) -> Vec<Exercise> {
    let records = receipt
        .files
        .keys()
        .filter(|path| store::is_exercise_path(path));
    // A damaged record is about to be replaced, and must not stand in the way of that.
    records
        .filter_map(|path| store::read(&root.join(path)).ok())
        .collect()
}

fn only_in(receipt: &Receipt, other: &Receipt) -> Vec<String> {
    let paths = receipt.files.keys();
    paths
        .filter(|path| !other.files.contains_key(*path))
        .cloned()
        .collect()
}

/// `foml`'s own files, and the student's.
fn split_internal(paths: Vec<String>) -> [Vec<String>; 2] {
    let parts: (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| store::is_internal(path));
    parts.into()
}

/// The pairs that match each other and nothing else.
fn sole_matches<'a, T>(
    gone: &'a [T],
    come: &'a [T],
    is_same: impl Fn(&T, &T) -> bool,
) -> Vec<(&'a T, &'a T)> {
    let pairs = gone
        .iter()
        .flat_map(|from| come.iter().map(move |to| (from, to)));
    pairs
        .filter(|(from, to)| {
            is_same(from, to)
                && come.iter().filter(|other| is_same(from, other)).count() == 1
                && gone.iter().filter(|other| is_same(other, to)).count() == 1
        })
        .collect()
}

/// A broken link has a name too.
fn is_taken(file: &Path) -> bool {
    file.symlink_metadata().is_ok()
}

fn move_unless_taken(root: &Path, from: &str, to: &str) -> Result<()> {
    let (source, target) = (root.join(from), root.join(to));
    if source.is_file() && !is_taken(&target) {
        fs::create_dir_all(target.parent().unwrap_or(root))
            .and_then(|()| fs::rename(source, target))
            .with_context(|| format!("cannot rename {from} to {to}"))?;
    }
    Ok(())
}
