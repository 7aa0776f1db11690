//! The folders that kernels build in.
//!
//! Two kernels in one folder return each other's results, and an empty folder costs minutes of
//! compiling. So one template is built ahead, and each running kernel locks a copy of it.

use std::env::consts::DLL_PREFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::place::root;
use super::tuning;
use crate::cache;
use crate::course::Course;
use crate::files::digest;
use crate::toolchain::Toolchain;

/// evcxr rewrites this file as it begins each cell.
pub const CELL_SOURCE: &str = "src/lib.rs";

/// How many copies are kept when no kernel is using them.
const COPIES_KEPT: usize = 4;
/// A folder holds about half of this when it is new.
const LARGEST_FOLDER: u64 = 1_500_000_000;

/// A folder that no other kernel uses while `lock` is open.
pub struct BuildFolder {
    pub path: PathBuf,
    pub lock: File,
}

impl BuildFolder {
    pub fn template() -> Result<Self> {
        let path = template_path()?;
        let lock = cache::lock(&path)?;
        Ok(Self { path, lock })
    }

    /// The first folder that is not in use, cleared of what its last kernel left.
    pub fn vacant(host: &str) -> Result<Self> {
        let root = root()?;
        remove_surplus(&root)?;
        let (path, lock) = cache::vacant(&root)?;
        let folder = Self { path, lock };
        folder.remove_cells(host)?;
        folder.empty_if_overgrown()?;
        Ok(folder)
    }

    /// Brings this folder as near to `wanted` as a copy can, and says whether it got there.
    pub fn catch_up(&self, wanted: &str) -> Result<bool> {
        let own = cache::stamp(&self.path);
        if own.as_deref() == Some(wanted) {
            return Ok(true);
        }
        // Even a copy of other sources has the dependencies, which are most of the work.
        let has_dependencies = own.is_some_and(|own| is_same_tuning(&own, wanted));
        if has_dependencies && cache::stamp(&template_path()?).as_deref() != Some(wanted) {
            return Ok(false);
        }
        let template = Self::template()?;
        if !template.path.is_dir() {
            return Ok(false);
        }
        let offered = cache::stamp(&template.path).unwrap_or_default();
        cache::ensure(&self.path, &offered, || {
            cache::mirror(&template.path, &self.path)
        })?;
        Ok(offered == wanted)
    }

    /// Frees the disk that a kernel which has ended no longer needs.
    pub fn tidy(&self, host: &str) -> Result<()> {
        if is_surplus(&self.path) {
            return Ok(fs::remove_dir_all(&self.path)?);
        }
        self.remove_cells(host)
    }

    /// Each run of a cell leaves a library of a few megabytes.
    fn remove_cells(&self, host: &str) -> Result<()> {
        let built = format!("target/{host}/debug");
        let prefix = format!("{DLL_PREFIX}code_");
        for entry in fs::read_dir(self.path.join(built)).into_iter().flatten() {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    pub fn empty_if_overgrown(&self) -> Result<()> {
        if cache::size(&self.path) > LARGEST_FOLDER {
            fs::remove_dir_all(&self.path)?;
            fs::create_dir(&self.path)?;
        }
        Ok(())
    }
}

fn is_surplus(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.parse::<usize>()
        .is_ok_and(|number| number > COPIES_KEPT)
}

fn remove_surplus(root: &Path) -> Result<()> {
    for entry in fs::read_dir(root)? {
        let entry = entry?;
        if is_surplus(&entry.path())
            && let Some(_lock) = cache::try_lock(&entry.path())?
            && entry.path().exists()
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// Changes whenever cargo would rebuild the course's crate.
pub fn fingerprint(course: &Course) -> Result<String> {
    let mut files = Vec::new();
    let inputs = ["Cargo.toml", "Cargo.lock", "src", "data"].map(|name| course.root.join(name));
    for input in inputs.iter().filter(|input| input.exists()) {
        // An editor's temporary file may be gone by the time that it is looked at.
        for entry in WalkDir::new(input)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            if let Ok(file) = fs::metadata(entry.path())
                && file.is_file()
            {
                files.push(format!("{:?} {:?}", entry.path(), file.modified()?));
            }
        }
    }
    let tuning = tuning::version(&Toolchain::find(Some(course))?);
    Ok(format!("{tuning}-{}", digest(files.concat())))
}

/// Whether a kernel could start in `course` without compiling its crate first.
pub fn has_built(course: &Course) -> Result<bool> {
    Ok(cache::stamp(&template_path()?) == Some(fingerprint(course)?))
}

fn is_same_tuning(one: &str, other: &str) -> bool {
    one.split('-').next() == other.split('-').next()
}

fn template_path() -> Result<PathBuf> {
    Ok(root()?.join("template"))
}
