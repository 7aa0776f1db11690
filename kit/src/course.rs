//! A course on disk: a checkout, or a student's copy of one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, value};
use walkdir::WalkDir;

pub use crate::contents::COURSE_FILE;
use crate::contents::{ASSIGNMENT_FILE, Settings, misplaced};

#[derive(Debug, Clone)]
pub struct Course {
    pub root: PathBuf,
    pub title: String,
    /// Every lesson in teaching order, withheld ones included.
    pub lessons: Vec<Lesson>,
    /// Whether the book and students' copies hold the exercises' solutions.
    pub shows_solutions: bool,
    pub(crate) settings: Settings,
}

#[derive(Debug, Clone)]
pub struct Lesson {
    /// The notebook's file name without its extension, such as `21-pca`.
    pub name: String,
    pub notebook: PathBuf,
    pub withheld: bool,
}

impl AsRef<Path> for Course {
    fn as_ref(&self) -> &Path {
        &self.root
    }
}

impl Course {
    /// The course that holds the working folder.
    pub fn here() -> Result<Self> {
        Self::containing(&std::env::current_dir()?)
    }

    /// The course that holds `path`.
    pub fn containing(path: &Path) -> Result<Self> {
        Self::around(path)?.with_context(|| {
            format!(
                "{} is not inside a course; change to your course's folder, or make one with `foml init DIR`",
                path.display()
            )
        })
    }

    /// The course that holds `path`, if any does.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        let path =
            dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
        path.ancestors()
            .find(|folder| folder.join(COURSE_FILE).is_file())
            .map(|root| {
                Self::read(root).with_context(|| format!("in {}", root.join(COURSE_FILE).display()))
            })
            .transpose()
    }

    fn read(root: &Path) -> Result<Self> {
        let file = Settings::read(root)?;
        let lessons = file.lessons.iter().map(|name| Lesson {
            name: name.clone(),
            notebook: root.join("notebooks").join(format!("{name}.ipynb")),
            withheld: file.withheld.contains(name),
        });
        Ok(Self {
            root: root.to_owned(),
            title: file.title.clone(),
            lessons: lessons.collect(),
            shows_solutions: file.show_solutions.unwrap_or(true),
            settings: file,
        })
    }

    pub fn has_lesson(&self, name: &str) -> bool {
        self.lessons.iter().any(|lesson| lesson.name == name)
    }

    /// One of its TOML files, to make an edited version of.
    pub fn document(&self, name: &str) -> Result<DocumentMut> {
        let path = self.root.join(name);
        let parse = || anyhow::Ok(fs::read_to_string(&path)?.parse()?);
        parse().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The library as the top of a workspace of these `members`, which builds even inside another one.
    pub fn library_manifest(&self, members: &[&str]) -> Result<DocumentMut> {
        let mut core = self.document("Cargo.toml")?;
        core.retain(|key, _| !["bench", "example", "lints", "test"].contains(&key));
        let workspace = core.entry("workspace").or_insert(toml_edit::table());
        let workspace = workspace.as_table_like_mut();
        let workspace = workspace.context("[workspace] in Cargo.toml is not a table")?;
        workspace.insert("members", value(Array::from_iter(members.iter().copied())));
        workspace.remove("default-members");
        // Cargo would warn of each member that does not inherit them.
        workspace.remove("lints");
        Ok(core)
    }

    /// For the book, which can publish any file of the course that a page links to.
    pub fn ensure_nothing_private(&self) -> Result<()> {
        let entries = WalkDir::new(&self.root).follow_links(true).into_iter();
        let unbuilt = entries.filter_entry(|entry| {
            entry.path() != self.root.join("target")
                && ![".git", "node_modules"]
                    .iter()
                    .any(|name| entry.file_name() == *name)
        });
        match unbuilt
            .flatten()
            .find(|entry| entry.file_name() == ASSIGNMENT_FILE)
        {
            Some(entry) => Err(misplaced(entry.path()).into()),
            None => Ok(()),
        }
    }

    /// The lessons that students and readers get.
    pub fn published(&self) -> impl Iterator<Item = &Lesson> {
        self.lessons.iter().filter(|lesson| !lesson.withheld)
    }
}
