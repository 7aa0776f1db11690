//! The content of `course.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::COURSE_FILE;

#[derive(Debug, Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub title: String,
    pub lessons: Vec<String>,
    #[serde(default, skip_serializing)]
    pub withheld: Vec<String>,
    pub show_solutions: Option<bool>,
    /// Files and directories to publish although no lesson or page refers to them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub publish: Vec<String>,
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self> {
        let settings: Self = toml::from_str(&fs::read_to_string(root.join(COURSE_FILE))?)?;
        // A typo here would publish the lesson that the instructor meant to hold back.
        for name in &settings.withheld {
            ensure!(
                settings.lessons.contains(name),
                "\"{name}\" is withheld but is not one of the lessons"
            );
        }
        Ok(settings)
    }

    pub fn list_published_lessons(&self) -> Vec<String> {
        let mut lessons = self.lessons.clone();
        lessons.retain(|name| !self.withheld.contains(name));
        lessons
    }

    /// The file without its withheld lessons, and without comments, which could name one.
    pub fn format_published(&self) -> Result<String> {
        Ok(toml::to_string_pretty(&Self {
            lessons: self.list_published_lessons(),
            ..self.clone()
        })?)
    }
}
