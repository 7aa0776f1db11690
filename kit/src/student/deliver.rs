//! Writes a whole course into a folder, so that it is either all there or plainly not.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::archive::Files;
use crate::exercise::store;
use crate::files::{LITTER, replace};

pub fn ensure_vacant(root: &Path) -> Result<()> {
    if !root.exists() {
        return Ok(());
    }
    let shown = root.display();
    ensure!(root.is_dir(), "{shown} is a file; choose another name");
    ensure!(
        !store::is_copy(root),
        "{shown} is already a copy of the course; `foml list` in there shows where you left off"
    );
    for entry in fs::read_dir(root)? {
        let name = entry?.file_name();
        if name != ".git" && !LITTER.iter().any(|litter| name == *litter) {
            bail!(
                "{shown} already holds other work, such as {}; choose a new or empty folder",
                name.display()
            );
        }
    }
    Ok(())
}

/// Fills a vacant folder.
pub fn deliver(files: &Files, folder: &Path) -> Result<()> {
    let root = std::path::absolute(folder)?;
    stage(files, &root).with_context(|| format!("cannot create {}", root.display()))
}

/// Writes the files under a temporary name first, so that a full disk leaves nothing behind.
fn stage(files: &Files, root: &Path) -> Result<()> {
    let nearest = root
        .ancestors()
        .find(|folder| folder.exists())
        .context("no such drive")?;
    let staging = tempfile::Builder::new()
        .prefix(".foml-init")
        .tempdir_in(nearest)?;
    // A folder inside it has ordinary permissions, which a temporary one has not.
    let draft = staging.path().join("copy");
    write(files, &draft)?;
    if nearest != root {
        fs::create_dir_all(root.parent().unwrap_or(nearest))?;
        return Ok(fs::rename(draft, root)?);
    }
    // A shell may be standing in the folder, so it is filled and not replaced.
    for entry in fs::read_dir(draft)?.collect::<Result<Vec<_>, _>>()? {
        fs::rename(entry.path(), root.join(entry.file_name()))?;
    }
    Ok(())
}

/// A receipt comes last and in one step, so a folder that has one has everything.
pub fn write(files: &Files, root: &Path) -> Result<()> {
    for (path, bytes) in files.iter().filter(|(path, _)| *path != store::RECEIPT) {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let receipt = files.get(store::RECEIPT);
    receipt.map_or(Ok(()), |receipt| {
        replace(&root.join(store::RECEIPT), receipt)
    })
}
