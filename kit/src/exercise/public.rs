//! An exercise as it is handed out.

use serde::{Deserialize, Serialize};

use super::signature::Signature;

/// All that a student or a reader may see of an exercise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    /// Such as `08-projection`.
    pub id: String,
    /// The name of its lesson, such as `08-least-squares-geometry`, or of the assignment that it was written for.
    pub lesson: String,
    /// Its place among the lesson's exercises.
    pub position: u32,
    pub title: String,
    pub points: u32,
    /// Markdown without the title, ending in a worked example.
    pub statement: String,
    /// Markdown, gentlest first.
    pub hints: Vec<String>,
    pub signature: Signature,
    /// The file that a student starts from. The statement is its opening `//!` comment.
    pub stub: String,
    /// The same file with the solution filled in, unless the course keeps it back.
    pub solved: Option<String>,
}

impl Exercise {
    /// The student's file, from the top of their copy.
    pub fn path(&self) -> String {
        format!("exercises/{}.rs", self.id)
    }

    pub fn without_solution(&self) -> Self {
        Self {
            solved: None,
            ..self.clone()
        }
    }
}
