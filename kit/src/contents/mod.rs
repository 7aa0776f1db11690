//! What a course is made of. Nothing else in its folder is ever packed or handed out.
//!
//! build.rs shares this module, so it imports nothing from the rest of the kit.

mod references;
mod selection;
mod settings;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use references::resolve_path;
pub use selection::{
    Selection, describe_omitted_files, is_named_after_withheld_lesson, is_support_file,
};
pub use settings::Settings;

/// The file that marks a course's root directory.
pub const COURSE_FILE: &str = "course.toml";

/// The files and directories that can be published. [`Selection`] decides which files are.
pub const HANDED_OUT: [&str; 12] = [
    "src",
    "data",
    "notebooks",
    "book/book.toml",
    "book/live",
    "book/src",
    "book/theme",
    "docs/data.md",
    "Cargo.lock",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "rust-toolchain.toml",
];

/// The folder of released assignments that come with the course.
pub const RELEASES: &str = "assignments";

/// What the rest of a student's copy is made from.
pub const SOURCES: [&str; 4] = ["course.toml", "Cargo.toml", "exercises", RELEASES];

/// Marks a folder of an instructor's private work.
pub const ASSIGNMENT_FILE: &str = "assignment.toml";

/// What building the book leaves among its sources, and what works only beside the kit's own.
const LEFT_OUT: [&str; 4] = [
    "book/src/generated",
    "book/src/searchindex.js",
    "exercises/Cargo.toml",
    "exercises/tests",
];

/// The visible files in these `parts` of the course at `root`. Private work among them is an error.
pub fn files(root: &Path, parts: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut pending = Vec::from_iter(parts.iter().map(|part| root.join(part)));
    while let Some(path) = pending.pop() {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let is_a_copy = path.join(".foml").is_dir() && path.join("course.toml").is_file();
        if name.starts_with(b".") || is_a_copy || LEFT_OUT.iter().any(|out| path == root.join(out))
        {
            continue;
        }
        if path.is_dir() {
            for entry in fs::read_dir(&path)? {
                pending.push(entry?.path());
            }
        } else if path.ends_with(ASSIGNMENT_FILE) {
            return Err(misplaced(&path));
        } else if path.is_file() {
            files.push(path);
        } else if path.is_symlink() {
            return Err(io::Error::other(format!(
                "the link {} leads nowhere",
                path.display()
            )));
        }
    }
    files.sort();
    Ok(files)
}

pub fn misplaced(private: &Path) -> io::Error {
    io::Error::other(format!(
        "{} is private, and inside a course it could reach students; keep the assignment's folder outside the course",
        private.display()
    ))
}
