//! Notices which exercises were saved.
//!
//! Editors save in many ways: in place, by renaming a draft, or by moving the old file aside. So an
//! event in the folder is only a reason to look, and the files' contents say what has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use crate::course::Course;
use crate::exercise::Exercise;

/// How long a file may be missing or empty in the middle of a save.
const LONGEST_SAVE: Duration = Duration::from_millis(500);
/// A file that stays the same for this long has been written in full.
const STEADY: Duration = Duration::from_millis(10);

pub struct Saves {
    /// Each exercise's file, and what was in it at the last look.
    seen: Vec<(PathBuf, Vec<u8>)>,
}

impl Saves {
    pub fn from_now(course: &Course, exercises: &[Exercise]) -> Self {
        let files = exercises
            .iter()
            .map(|exercise| course.root.join(exercise.path()));
        Self {
            seen: files.map(|file| (file.clone(), contents(&file))).collect(),
        }
    }

    /// The places of the exercises that have changed since the last look.
    pub fn look(&mut self) -> Vec<usize> {
        let deadline = Instant::now() + LONGEST_SAVE;
        let mut saved = Vec::new();
        for (index, (file, seen)) in self.seen.iter_mut().enumerate() {
            let mut now = contents(file);
            while now != *seen && Instant::now() < deadline {
                std::thread::sleep(STEADY);
                let before = std::mem::replace(&mut now, contents(file));
                if now == before && !now.is_empty() {
                    break;
                }
            }
            if now != *seen {
                *seen = now;
                saved.push(index);
            }
        }
        saved
    }
}

fn contents(file: &Path) -> Vec<u8> {
    fs::read(file).unwrap_or_default()
}

/// Calls `wake` when anything is written among the exercises, for as long as the result is kept.
pub fn on_change(
    course: &Course,
    wake: impl Fn() + Send + 'static,
) -> notify::Result<notify::RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Looking at the files is itself an event.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            wake();
        }
    })?;
    watcher.watch(&course.root.join("exercises"), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}
