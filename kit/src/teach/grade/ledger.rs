//! What the output folder remembers between runs: whose marks it holds, each result, the time limit, and a seed if need be.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cache;
use crate::exercise::program::TIME_LIMIT;
use crate::exercise::store;
use crate::files::{create_private, digest, replace};
use crate::teach::marks::ExerciseResult;
use crate::teach::seed::Seed;

pub struct Ledger {
    folder: PathBuf,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// A digest of all that the result depends on.
    of: String,
    result: ExerciseResult,
}

#[derive(Serialize, Deserialize)]
struct KeptSeed {
    seed: Seed,
}

#[derive(Serialize, Deserialize)]
struct TimeLimit {
    seconds: u64,
}

#[derive(Serialize, Deserialize)]
struct Subject {
    assignment: String,
}

impl Ledger {
    /// Waits for any other grader that is writing to `out`.
    pub fn open(out: &Path, assignment: &str) -> Result<Self> {
        create_private(out)?;
        let folder = out.join(".grading");
        let _lock = cache::lock(&folder.join("results"))
            .with_context(|| format!("cannot write in {}", out.display()))?;
        let ledger = Self { folder, _lock };
        let subject = Subject {
            assignment: assignment.to_owned(),
        };
        let first = ledger.settle("assignment.json", subject)?.assignment;
        // Its adjustments and times would be applied to this one.
        ensure!(
            first == assignment,
            "{} holds the marks of {first:?}; give {assignment:?} a folder of its own",
            out.display()
        );
        Ok(ledger)
    }

    /// The same at every run.
    pub fn seed(&self) -> Result<Seed> {
        let seed = Seed::fresh();
        Ok(self.settle("seed.json", KeptSeed { seed })?.seed)
    }

    /// `seconds`, or else the last run's limit, so that a forgotten option cannot change the class's marks.
    pub fn resolve_time_limit(&self, seconds: Option<u64>) -> Result<Duration> {
        const FILE: &str = "time-limit.json";
        if let Some(seconds) = seconds {
            replace(
                &self.folder.join(FILE),
                store::encode(&TimeLimit { seconds })?,
            )?;
        }
        let seconds = TIME_LIMIT.as_secs();
        let stored = self.settle(FILE, TimeLimit { seconds })?;
        Ok(Duration::from_secs(stored.seconds))
    }

    /// What the first run offered. A damaged file is an error, since another value would change the marks.
    fn settle<T: Serialize + DeserializeOwned>(&self, name: &str, offer: T) -> Result<T> {
        let file = self.folder.join(name);
        if !file.try_exists()? {
            replace(&file, store::encode(&offer)?)?;
        }
        store::read(&file)
    }

    pub fn check_room(&self) -> Result<()> {
        let trial = self.folder.join("trial");
        replace(&trial, [0; 1 << 16])?;
        Ok(fs::remove_file(trial)?)
    }

    /// The result that was kept, if it is `of` the same things. Otherwise `grade`'s, which is kept.
    pub fn recall_or(
        &self,
        student: &str,
        id: &str,
        of: String,
        grade: impl FnOnce() -> Result<ExerciseResult>,
    ) -> Result<ExerciseResult> {
        // A student's name can hold anything.
        let name = format!("results/{}-{id}.json", &digest(student)[..32]);
        let file = self.folder.join(name);
        if let Ok(entry) = store::read::<Entry>(&file)
            && entry.of == of
        {
            return Ok(entry.result);
        }
        let result = grade()?;
        let entry = Entry { of, result };
        replace(&file, store::encode(&entry)?)?;
        Ok(entry.result)
    }
}
