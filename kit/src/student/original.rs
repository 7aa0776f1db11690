//! The course that `init` copies: a checkout, what an instructor published, or the archive inside `foml`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::receipt::{Origin, Receipt};
use crate::course::{COURSE_FILE, Course};
use crate::exercise::store;

/// Made by build.rs. It is empty in a development build, and if the course hides its solutions.
const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/course.tar"));

pub struct Original {
    pub course: Course,
    pub origin: Origin,
    _unpacked: Option<TempDir>,
}

impl Original {
    /// The checkout around the working folder, or else this program's own course.
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir()?;
        let checkout = here.ancestors().find(|folder| is_checkout(folder));
        checkout.map_or_else(Self::own, Self::checkout)
    }

    /// Whether this program carries a course.
    pub(super) fn is_packed() -> bool {
        !ARCHIVE.is_empty()
    }

    /// The course that this program carries, or else the checkout that it was built in.
    pub fn own() -> Result<Self> {
        if Self::is_packed() {
            let unpacked = tempfile::tempdir()?;
            let top = unpacked.path().to_owned();
            tar::Archive::new(ARCHIVE).unpack(&top)?;
            return Self::at(&top, Origin::BuiltIn, Some(unpacked));
        }
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"))
            .parent()
            .filter(|folder| is_checkout(folder));
        Self::checkout(built_in.context(
            "this foml holds no course, and the checkout that it was built in has moved; use `foml init DIR --from ZIP-OR-URL`, or run `cargo foml` in a checkout of the course",
        )?)
    }

    pub fn checkout(folder: &Path) -> Result<Self> {
        ensure!(
            is_checkout(folder),
            "{} is not the top folder of a course with its exercises' sources",
            folder.display()
        );
        let path = dunce::canonicalize(folder)?;
        Self::at(folder, Origin::Checkout { path }, None)
    }

    /// The course whose top folder is `top`, which may lie in a temporary folder.
    pub(super) fn at(top: &Path, origin: Origin, unpacked: Option<TempDir>) -> Result<Self> {
        ensure!(
            is_checkout(top) || Receipt::of(top)?.is_published(),
            "that is a student's copy, not a published course"
        );
        Ok(Self {
            course: Course::containing(top)?,
            origin,
            _unpacked: unpacked,
        })
    }
}

pub fn is_checkout(folder: &Path) -> bool {
    folder.join(COURSE_FILE).is_file() && !store::is_copy(folder)
}
