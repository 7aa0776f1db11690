//! Files and folders, the same whether they are on disk or in a zip. Links are never followed.

use std::fs::{self, File, FileType};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Result, ensure};

use super::names::{is_litter, tidy};
use crate::archive::Archive;

/// For a student's zip inside the class's, with room for a `target/` that was zipped by mistake.
const ZIP_LIMIT_MB: u64 = 1000;
/// For all that is read from one student's zip, the zips inside it included.
const UNPACKED_LIMIT_MB: u64 = 100;
/// A class's zip is read again and again, so only each file in it has a limit.
const NO_LIMIT_MB: u64 = u64::MAX >> 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// Or anything else on disk that is neither, such as a pipe.
    Link,
}

#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub kind: Kind,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    /// A folder's path ends in `/`.
    Zipped(Arc<Mutex<Archive>>, String),
}

impl Node {
    pub fn on_disk(path: &Path) -> Result<Self> {
        Ok(Self::of_type(
            path.to_owned(),
            fs::metadata(path)?.file_type(),
        ))
    }

    fn of_type(path: PathBuf, file_type: FileType) -> Self {
        let kind = match file_type {
            _ if file_type.is_dir() => Kind::Folder,
            _ if file_type.is_file() => Kind::File,
            _ => Kind::Link,
        };
        Self {
            name: tidy(&path.file_name().unwrap_or_default().to_string_lossy()),
            kind,
            place: Place::Disk(path),
        }
    }

    /// Whether this is what lies on disk at `other`.
    pub fn is(&self, other: &Path) -> bool {
        matches!(&self.place, Place::Disk(path) if path == other)
    }

    /// What a folder or a zip holds, in order, without litter.
    pub fn children(&self) -> Result<Vec<Self>> {
        self.children_within(UNPACKED_LIMIT_MB)
    }

    pub fn children_of_a_class(&self) -> Result<Vec<Self>> {
        self.children_within(NO_LIMIT_MB)
    }

    fn children_within(&self, limit_mb: u64) -> Result<Vec<Self>> {
        let mut nodes = match (&self.place, self.kind) {
            (Place::Disk(path), Kind::Folder) => fs::read_dir(path)?
                .map(|entry| {
                    let entry = entry?;
                    Ok(Self::of_type(entry.path(), entry.file_type()?))
                })
                .collect::<Result<_>>()?,
            (Place::Zipped(archive, path), Kind::Folder) => Self::in_zip(archive, path),
            _ => {
                let archive = Archive::new(BufReader::new(self.as_file()?), limit_mb)?;
                Self::in_zip(&Arc::new(Mutex::new(archive)), "")
            }
        };
        nodes.retain(|node| !is_litter(&node.name));
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(nodes)
    }

    pub fn bytes(&self, limit_mb: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match &self.place {
            Place::Zipped(archive, path) => lock(archive).unpack(path, limit_mb, &mut bytes)?,
            Place::Disk(_) => {
                let size = self
                    .as_file()?
                    .take((limit_mb << 20) + 1)
                    .read_to_end(&mut bytes)?;
                ensure!(
                    size as u64 <= limit_mb << 20,
                    "it is larger than {limit_mb} MB"
                );
            }
        }
        Ok(bytes)
    }

    /// A zipped file is unpacked to one that has no name, and so cannot be left behind.
    fn as_file(&self) -> Result<File> {
        ensure!(self.kind == Kind::File, "it is a link, not a file");
        match &self.place {
            Place::Disk(path) => Ok(File::open(path)?),
            Place::Zipped(archive, path) => {
                let mut file = tempfile::tempfile()?;
                lock(archive).unpack(path, ZIP_LIMIT_MB, &mut file)?;
                Ok(file)
            }
        }
    }

    fn in_zip(archive: &Arc<Mutex<Archive>>, folder: &str) -> Vec<Self> {
        let node = |name: &str| Self {
            name: tidy(name.trim_end_matches('/')),
            kind: if name.ends_with('/') {
                Kind::Folder
            } else {
                Kind::File
            },
            place: Place::Zipped(archive.clone(), format!("{folder}{name}")),
        };
        lock(archive)
            .names_in(folder)
            .into_iter()
            .map(node)
            .collect()
    }
}

fn lock(archive: &Mutex<Archive>) -> MutexGuard<'_, Archive> {
    archive.lock().expect("reading a zip does not panic")
}
