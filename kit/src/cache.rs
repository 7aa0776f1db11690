//! The folder that holds everything `foml` installs or builds. Deleting it loses no work.

use std::fs::{self, File, FileTimes, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// `FOML_CACHE` if set, else `foml` in the system's cache folder.
pub fn root() -> Result<PathBuf> {
    let folder = match std::env::var_os("FOML_CACHE") {
        Some(chosen) => std::path::absolute(chosen)?,
        None => dirs::cache_dir()
            .context("this account has no cache folder; set FOML_CACHE to a folder of your own")?
            .join("foml"),
    };
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Takes `folder` for this process alone, waiting if another has it. Dropping the file releases it.
pub fn lock(folder: &Path) -> Result<File> {
    // Most holders only look at a stamp, which is not worth a message.
    for _ in 0..100 {
        if let Some(file) = try_lock(folder)? {
            return Ok(file);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    eprintln!(
        "Waiting for another foml that is using {}",
        folder.display()
    );
    let file = lock_file(folder)?;
    file.lock()?;
    Ok(file)
}

/// Takes `folder` for this process alone, unless another has it.
pub fn try_lock(folder: &Path) -> Result<Option<File>> {
    let file = lock_file(folder)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Takes the first of the folders `1`, `2`, … in `parent` that no other process has.
pub fn vacant(parent: &Path) -> Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        number += 1;
        let folder = parent.join(number.to_string());
        if let Some(lock) = try_lock(&folder)? {
            fs::create_dir_all(&folder)?;
            return Ok((folder, lock));
        }
    }
}

/// Writes a file that no other user can read.
pub fn write_private(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    fs::write(&draft, contents)?;
    draft.persist(path)?;
    Ok(())
}

/// The lock lies beside the folder, so that its holder can delete and rebuild the folder.
pub fn lock_path(folder: &Path) -> PathBuf {
    folder.with_added_extension("lock")
}

fn lock_file(folder: &Path) -> Result<File> {
    let path = lock_path(folder);
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    File::create(&path).with_context(|| format!("cannot create {}", path.display()))
}

/// Records, as the last step of filling a folder, what it was filled with.
/// A folder whose filling was interrupted therefore has no stamp.
const STAMP: &str = "foml-stamp";

pub fn stamp(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join(STAMP)).ok()
}

/// Has the folder filled again when it is next needed. The caller holds the lock.
pub fn unstamp(folder: &Path) -> Result<()> {
    if stamp(folder).is_some() {
        fs::remove_file(folder.join(STAMP))?;
    }
    Ok(())
}

/// Runs `fill` unless `folder` is already stamped with `contents`. The caller holds the lock.
pub fn ensure(folder: &Path, contents: &str, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    if stamp(folder).as_deref() == Some(contents) {
        return Ok(());
    }
    unstamp(folder)?;
    fs::create_dir_all(folder)?;
    fill()?;
    Ok(fs::write(folder.join(STAMP), contents)?)
}

/// The bytes in a folder's files.
pub fn size(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let sizes = entries.filter_map(|entry| Some(entry.metadata().ok()?.len()));
    sizes.sum()
}

/// Copies a folder without its stamp. Times are kept, because cargo judges freshness by them.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    copy_where(from, to, |_| true)
}

/// Makes `to` the same as a fresh [`copy`] of `from`, writing only the files that differ.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    let likeness = |path: &Path| {
        let file = fs::metadata(path).ok()?;
        Some((file.len(), file.modified().ok()?))
    };
    // A file is deleted, not overwritten, because cargo gives some files two names.
    for entry in WalkDir::new(to).min_depth(1).contents_first(true) {
        let entry = entry?;
        let source = from.join(entry.path().strip_prefix(to)?);
        if entry.file_type().is_dir() {
            if !source.is_dir() {
                fs::remove_dir(entry.path())?;
            }
        } else if likeness(&source).is_none_or(|source| Some(source) != likeness(entry.path())) {
            fs::remove_file(entry.path())?;
        }
    }
    copy_where(from, to, |target| !target.exists())
}

fn copy_where(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)?;
        } else if entry.file_name() != STAMP && is_wanted(&target) {
            fs::copy(entry.path(), &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
            let modified = entry.metadata()?.modified()?;
            fs::set_times(&target, FileTimes::new().set_modified(modified))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_resumes_after_a_failure_and_is_not_repeated_after_success() {
        let folder = tempfile::tempdir().unwrap();
        let mut attempts = 0;
        let mut attempt = |contents, succeeds| {
            ensure(folder.path(), contents, || {
                attempts += 1;
                anyhow::ensure!(succeeds, "interrupted");
                Ok(())
            })
            .is_ok()
        };
        assert!(!attempt("1.0", false));
        assert!(attempt("1.0", true));
        assert!(attempt("1.0", false));
        assert!(!attempt("2.0", false));
        // The failed upgrade may have spoilt the old version, so that is filled again too.
        assert!(attempt("1.0", true));
        assert_eq!(attempts, 4);
    }

    #[test]
    fn a_mirror_gains_changes_and_loses_extras_without_writing_through_a_hard_link() {
        let parent = tempfile::tempdir().unwrap();
        let (from, to) = (parent.path().join("from"), parent.path().join("to"));
        fs::create_dir_all(&from).unwrap();
        fs::write(from.join("library"), "old").unwrap();
        mirror(&from, &to).unwrap();
        let other_name = parent.path().join("other name");
        fs::hard_link(to.join("library"), &other_name).unwrap();
        fs::create_dir(to.join("extra")).unwrap();
        fs::write(to.join("extra/file"), "").unwrap();

        fs::write(from.join("library"), "newer").unwrap();
        mirror(&from, &to).unwrap();
        assert_eq!(fs::read_to_string(to.join("library")).unwrap(), "newer");
        assert_eq!(fs::read_to_string(other_name).unwrap(), "old");
        assert!(!to.join("extra").exists());
    }

    #[test]
    fn a_locked_folder_is_free_again_once_the_lock_is_dropped() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("tool-1.2");
        let held = try_lock(&folder).unwrap();
        assert!(held.is_some());
        assert!(try_lock(&folder).unwrap().is_none());
        drop(held);
        assert!(lock(&folder).is_ok());
    }
}
