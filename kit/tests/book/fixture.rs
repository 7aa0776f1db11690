//! A temporary course with the real book's settings and theme.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use foml_kit::book::Figures;
use foml_kit::course::Course;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="48.5"><text>axislabel</text></svg>"#;

pub fn real_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

pub fn text(source: &str) -> Value {
    json!({"cell_type": "markdown", "metadata": {}, "source": source})
}

pub fn code(source: &str, outputs: &[Value]) -> Value {
    json!({
        "cell_type": "code", "metadata": {}, "execution_count": 1,
        "source": source, "outputs": outputs,
    })
}

pub fn stream(text: &str) -> Value {
    json!({"output_type": "stream", "name": "stdout", "text": text})
}

pub fn shown(html: &str) -> Value {
    json!({
        "output_type": "execute_result", "execution_count": 1, "metadata": {},
        "data": {"text/html": html, "text/plain": "plain fallback"},
    })
}

pub fn figure(caption: &str) -> Value {
    let data = BASE64_STANDARD.encode(SVG);
    let image = format!(r#"<img alt="A plane" src="data:image/svg+xml;base64,{data}">"#);
    code(
        "plot",
        &[shown(&format!(
            "<figure>{image}<figcaption>{caption}</figcaption></figure>"
        ))],
    )
}

pub fn exercise_list() -> Value {
    let mut list = text("the generated list");
    list["metadata"] = json!({"tags": ["exercises"]});
    list
}

pub const EXERCISE: &str = r"//! # Square it
//!
//! Return $x^2$.
//!
//! ```rust
//! let x = 3.0;
//! let expected = 9.0;
//! ```
//!
//! ## Hints
//!
//! 1. Multiply $x$ by itself.

pub fn square(x: f64) -> f64 {
    x * x
}

pub mod grading {
    pub const POINTS: u32 = 2;

    /// any number
    pub fn input_any(random: &mut Random) -> (f64,) {
        (random.normal(),)
    }

    /// You doubled it.
    pub fn mistake_doubled(x: f64) -> f64 {
        x + x
    }

    /// You cubed it.
    pub fn mistake_cubed(x: f64) -> f64 {
        x * x * x
    }
}
";

pub struct Fixture {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    /// Lesson 8, `08-geometry`, has its title and then `cells`. Lesson 21 is `21-pca`.
    pub fn new(cells: &[Value]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let course = Self {
            root: dunce::canonicalize(folder.path())
                .unwrap()
                .join("cours d'été"),
            _folder: folder,
        };
        let real = real_root();
        let theme = walkdir::WalkDir::new(real.join("book/theme")).into_iter();
        let theme = theme
            .map(|entry| entry.unwrap().into_path())
            .filter(|path| path.is_file());
        for path in theme.chain([real.join("book/book.toml")]) {
            course.write(path.strip_prefix(&real).unwrap(), fs::read(&path).unwrap());
        }
        course.write(
            "book/src/SUMMARY.md",
            "[Welcome](index.md)\n\n- [Lessons]()\n\n[Data and credits](data.md)",
        );
        course.write("book/src/index.md", "# {{#title}}\n\n{{#lessons}}");
        course.write("book/src/data.md", "{{#include ../../docs/data.md}}");
        course.write("docs/data.md", "# Data\n\nCollected by Palmer Station.");
        course.withhold(&[]);
        course.lesson("08-geometry", "# 8. Geometry", cells);
        let pca =
            text("## What's *left*, over?\n\nEigenfaces.\n\n$$S u = \\lambda u \\tag{21.1}$$");
        course.lesson("21-pca", "# 21. Principal components", &[pca]);
        course
    }

    pub fn withhold(&self, lessons: &[&str]) {
        let settings = "title = \"Learning & *Stars*\"\nlessons = [\"08-geometry\", \"21-pca\"]";
        self.write("course.toml", format!("{settings}\nwithheld = {lessons:?}"));
    }

    pub fn lesson(&self, name: &str, title: &str, cells: &[Value]) {
        let mut cells = [&[text(title)], cells].concat();
        for (cell, number) in cells.iter_mut().zip(1..) {
            cell["id"] = json!(format!("c{number}"));
        }
        let notebook = json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells});
        self.write(format!("notebooks/{name}.ipynb"), notebook.to_string());
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn build_into(&self, out: Option<&Path>) -> Result<PathBuf, String> {
        let course = Course::containing(&self.root).unwrap();
        foml_kit::book::build(&course, out, Figures::Still).map_err(|error| format!("{error:#}"))
    }

    pub fn built(self) -> Self {
        self.build_into(None).unwrap();
        self
    }

    pub fn error(&self) -> String {
        self.build_into(None).unwrap_err()
    }

    /// A file of the built site.
    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.root.join("book/site").join(name)).unwrap()
    }

    /// The content of a built page, without the menus around it.
    pub fn page(&self, name: &str) -> String {
        content(&self.file(&format!("{name}.html"))).to_owned()
    }
}

pub fn content(page: &str) -> &str {
    &page[page.find("<main>").unwrap()..page.find("</main>").unwrap()]
}

/// Each file under `folder`, with its content as text.
pub fn files_in(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).map(|path| {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        (path, text)
    })
}

#[track_caller]
pub fn assert_has(whole: &str, parts: &[&str]) {
    for part in parts {
        assert!(whole.contains(part), "no {part:?} in:\n{whole}");
    }
}

#[track_caller]
pub fn assert_lacks(whole: &str, parts: &[&str]) {
    for part in parts {
        assert!(!whole.contains(part), "{part:?} is in:\n{whole}");
    }
}
