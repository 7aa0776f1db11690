//! The files of a copy that come from the course's own: lessons, library, book and manifests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, value};
use unicode_normalization::UnicodeNormalization;

use crate::archive::Files;
use crate::contents::{self, HANDED_OUT, SOURCES, Selection, Settings, describe_omitted_files};
use crate::course::{COURSE_FILE, Course, Lesson};
use crate::exercise::store::{CHECKS, lesson_path};
use crate::files::path_within;
use crate::toolchain::{self, TOOLCHAIN_FILE, format_toolchain_file};

const GITIGNORE: &str = "/target\n/book/site\n/book/src/generated\n/book/src/searchindex.js\n.ipynb_checkpoints\n.virtual_documents\n";
const STUDENTS_IGNORE: &str = "/foml\n/foml.exe\n/submission-*.zip\n/.foml/incoming\n";
const BOOK_SETTINGS: &str = "book/book.toml";

/// All of a student's copy but its exercises.
pub fn for_students(course: &Course) -> Result<Files> {
    let Selection { published, omitted } = Selection::compute(&course.root, &course.settings)?;
    eprint!("{}", describe_omitted_files(omitted.keys()));
    let mut files = read(course, published.into_values())?;
    for Lesson { name, notebook, .. } in course.published() {
        let bytes = fs::read(notebook).with_context(|| {
            format!(
                "cannot read {}, a lesson in {COURSE_FILE}",
                notebook.display()
            )
        })?;
        files.insert(lesson_path(name), bytes);
    }
    // Students keep this version even if their foml has another default.
    let toolchain_file = format_toolchain_file(&toolchain::read_version(&course.root)?);
    files
        .entry(TOOLCHAIN_FILE.into())
        .or_insert(toolchain_file.into());
    let mut add = |path: &str, text: String| files.insert(path.to_owned(), text.into());

    let settings = Settings {
        // A student may delete any of those files.
        publish: Vec::new(),
        ..course.settings.clone()
    };
    add(COURSE_FILE, settings.format_published()?);

    let mut core = course.library_manifest(&["exercises", CHECKS])?;
    // Plain `cargo test` then builds neither the library nor the exercises.
    core["workspace"]["default-members"] = value(Array::from_iter([CHECKS]));
    add("Cargo.toml", core.to_string());

    let nalgebra = core.get("dependencies").and_then(|all| all.get("nalgebra"));
    let nalgebra = nalgebra.context("the course's Cargo.toml does not depend on nalgebra")?;
    add(
        "exercises/Cargo.toml",
        format!(
            "[package]\nname = \"exercises\"\nedition = \"2024\"\n\n\
             [lib]\npath = \"lib.rs\"\ndoctest = false\n\n\
             [[test]]\nname = \"checks\"\npath = \"../{CHECKS}/checks.rs\"\n\n\
             [dependencies]\nnalgebra ={nalgebra}\n"
        ),
    );
    add(
        &format!("{CHECKS}/Cargo.toml"),
        "[package]\nname = \"checks\"\nedition = \"2024\"\n\n\
         [[test]]\nname = \"checks\"\npath = \"checks.rs\"\n"
            .to_owned(),
    );
    let readme = include_str!("copy-readme.md");
    add("README.md", format!("# {}\n\n{readme}", course.title));
    add(".gitignore", [GITIGNORE, STUDENTS_IGNORE].concat());
    Ok(files)
}

/// The whole course, withheld lessons and exercises' sources too, without the kit's own code.
pub fn for_instructors(course: &Course) -> Result<Files> {
    let mut files = read(
        course,
        contents::files(&course.root, &[&HANDED_OUT[..], &SOURCES].concat())?,
    )?;
    files.insert(
        "Cargo.toml".into(),
        course.library_manifest(&[])?.to_string().into(),
    );
    files.insert(".gitignore".into(), GITIGNORE.into());
    Ok(files)
}

fn read(course: &Course, paths: impl IntoIterator<Item = PathBuf>) -> Result<Files> {
    let mut files = Files::new();
    for file in paths {
        let path = name_in_a_copy(course, &file)?;
        let bytes = fs::read(&file).with_context(|| format!("cannot read {path}"))?;
        files.insert(path, bytes);
    }
    if let Some(settings) = files.get_mut(BOOK_SETTINGS) {
        // Plain mdbook cannot build the kit from here.
        let mut book = course.document(BOOK_SETTINGS)?;
        book["preprocessor"]["foml"]["command"] = value("foml book preprocess");
        *settings = book.to_string().into();
    }
    Ok(files)
}

/// Zips and git compose the accents that macOS may not, and a receipt must name files as they arrive.
fn name_in_a_copy(course: &Course, file: &Path) -> Result<String> {
    Ok(path_within(&course.root, file)?.nfc().collect())
}
