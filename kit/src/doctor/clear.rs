//! Emptying the caches.
//!
//! `FOML_CACHE` may name a folder that holds other things too. So a folder is deleted only if it
//! has a place that `foml` uses, and the lock that `foml` leaves beside it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{cache, kernel};

/// Folders that are locked whole. JupyterLab's settings, in `jupyter`, are the user's.
const WHOLE: [&str; 4] = ["evcxr", "jupyterlab", "live", "rustdoc"];
/// Folders whose subfolders are locked one by one.
const DIVIDED: [&str; 3] = ["exercises", "grading", "jupyter/keys"];

fn folders() -> Result<Vec<PathBuf>> {
    let root = cache::root()?;
    let mut folders = Vec::from(WHOLE.map(|name| root.join(name)));
    let divided = DIVIDED.map(|name| root.join(name));
    for parent in divided.into_iter().chain([kernel::folders_root()?]) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        folders.extend(entries.map(|entry| entry.path()));
    }
    folders.retain(|folder| folder.is_dir() && cache::lock_path(folder).is_file());
    Ok(folders)
}

pub fn size() -> Result<u64> {
    Ok(folders()?.iter().map(|folder| cache::size(folder)).sum())
}

/// Returns the number of bytes freed. Deletes nothing if any folder is in use.
pub fn clear() -> Result<u64> {
    let (folders, bytes) = (folders()?, size()?);
    let lock = |folder: &PathBuf| {
        cache::try_lock(folder)?.with_context(|| {
            let folder = folder.display();
            format!("{folder} is in use; stop the lab and any other foml command, and try again")
        })
    };
    let _locks = folders.iter().map(lock).collect::<Result<Vec<_>>>()?;
    for folder in folders {
        // If this is interrupted, half a folder must not pass for a whole one.
        let doomed = folder.with_added_extension("cleared");
        fs::remove_dir_all(&doomed).ok();
        fs::rename(&folder, &doomed)
            .and_then(|()| fs::remove_dir_all(&doomed))
            .with_context(|| format!("cannot delete {}", folder.display()))?;
    }
    Ok(bytes)
}
