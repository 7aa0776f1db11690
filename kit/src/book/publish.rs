//! Writing generated files to disk without touching anyone's own.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub use crate::archive::Files;
use crate::files::{path_within, remove};

/// Makes `folder`, which is the tool's own, hold just `files`.
pub fn mirror(files: &Files, folder: &Path) -> Result<()> {
    replace(&list_files(folder)?, files, folder)
}

/// Writes `files` to `folder`, and removes those of `old` that are not among them.
pub fn replace(old: &BTreeSet<String>, files: &Files, folder: &Path) -> Result<()> {
    for name in old.iter().filter(|name| !files.contains_key(*name)) {
        remove(folder, name)?;
    }
    files
        .iter()
        .try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

/// Leaves an unchanged file alone, or `mdbook serve` would rebuild for ever.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_folder(folder: &Path) -> Result<Files> {
    let read = |name: String| Ok((name.clone(), fs::read(folder.join(name))?));
    list_files(folder)?.into_iter().map(read).collect()
}

/// The paths, from `folder`, of the files in it, hidden ones included.
pub fn list_files(folder: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    if folder.exists() {
        for entry in WalkDir::new(folder).min_depth(1) {
            let entry = entry?;
            if !entry.file_type().is_dir() {
                names.insert(path_within(folder, entry.path())?);
            }
        }
    }
    Ok(names)
}

/// The real place of `folder`, which is created if need be.
pub fn resolve(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)
        .and_then(|()| dunce::canonicalize(folder))
        .with_context(|| format!("cannot use {} as a folder", folder.display()))
}
