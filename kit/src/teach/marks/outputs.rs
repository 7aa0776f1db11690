//! Writing into the instructor's folder: each file whole, old ones removed, and nothing of theirs lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{digest, digest_of, draft_of, is_within, put_in_place, replace};

/// A line for each file that was written: its SHA-256, a space, and its path. A line is added before
/// its file is written, so that after a kill the next run still knows its own files.
const JOURNAL: &str = ".written";
const JOURNAL_HEADING: &str = "format 1\n";
/// Where a file goes that would have been overwritten or removed, but is not as it was written.
const KEPT: &str = "kept";

pub struct Outputs {
    folder: PathBuf,
    journal: File,
    earlier: BTreeSet<(String, String)>,
    written: BTreeMap<String, String>,
    kept: Vec<String>,
}

impl Outputs {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let mut journal = File::options().append(true).create(true).open(&path)?;
        let text = fs::read_to_string(&path)?;
        journal.write_all(
            if text.is_empty() {
                JOURNAL_HEADING
            } else {
                "\n"
            }
            .as_bytes(),
        )?;
        let lines = text.lines().skip(1).filter_map(|line| line.split_once(' '));
        let earlier = lines
            .filter(|(_, name)| is_within(name))
            .map(|(digest, name)| (name.to_owned(), digest.to_owned()))
            .collect();
        Ok(Self {
            folder: folder.to_owned(),
            journal,
            earlier,
            written: BTreeMap::new(),
            kept: Vec::new(),
        })
    }

    pub fn write(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        if self.make_way(name, digest(&content))? {
            replace(&self.folder.join(name), content)?;
        }
        Ok(())
    }

    /// Where to build a file that is too large for memory, before [`Self::adopt`].
    pub fn draft(&self, name: &str) -> PathBuf {
        draft_of(&self.folder.join(name))
    }

    pub fn adopt(&mut self, name: &str) -> Result<()> {
        self.make_way(name, digest_of(&self.draft(name))?)?;
        put_in_place(&self.folder.join(name))
    }

    /// Removes what earlier runs wrote and this one did not. Returns the files that were set aside.
    pub fn finish(mut self) -> Result<Vec<String>> {
        let names = BTreeSet::from_iter(self.earlier.iter().map(|(name, _)| name.clone()));
        for name in names {
            let path = self.folder.join(&name);
            if !self.written.contains_key(&name) && path.is_file() {
                self.keep_if_edited(&name, &digest_of(&path)?)?;
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        drop(self.journal);
        let lines = self
            .written
            .iter()
            .map(|(name, digest)| format!("{digest} {name}\n"));
        replace(
            &self.folder.join(JOURNAL),
            JOURNAL_HEADING.to_owned() + &String::from_iter(lines),
        )?;
        Ok(self.kept)
    }

    /// Whether the file has yet to be given the content with the digest `new`.
    fn make_way(&mut self, name: &str, new: String) -> Result<bool> {
        let path = self.folder.join(name);
        let old = path.exists().then(|| digest_of(&path)).transpose()?;
        let differs = old.as_ref() != Some(&new);
        if let Some(old) = old.filter(|_| differs) {
            self.keep_if_edited(name, &old)?;
        }
        self.journal
            .write_all(format!("{new} {name}\n").as_bytes())?;
        self.written.insert(name.to_owned(), new);
        Ok(differs)
    }

    fn keep_if_edited(&mut self, name: &str, digest: &str) -> Result<()> {
        if self.earlier.contains(&(name.to_owned(), digest.to_owned())) {
            return Ok(());
        }
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let kept = format!("{KEPT}/{}-{file_name}", &digest[..8]);
        replace(&self.folder.join(&kept), fs::read(self.folder.join(name))?)?;
        self.kept.push(format!(
            "{name} was not as foml left it, so your version is now {kept}."
        ));
        Ok(())
    }
}
