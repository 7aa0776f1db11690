//! What grading found for one student. All of it may be shown to them, so it has no place for a case.

use serde::{Deserialize, Serialize};

use crate::exercise::judge::Status;
use crate::teach::intake::Remarks;

#[derive(Debug, Clone, PartialEq)]
pub enum StudentResult {
    Graded {
        /// One for each exercise, in the assignment's order.
        exercises: Vec<ExerciseResult>,
        remarks: Remarks,
    },
    /// Why there is no mark, as a sentence without its full stop.
    NotGraded(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExerciseResult {
    pub status: Status,
    pub points: f64,
    /// Empty if the code never ran. The groups share the exercise's points equally.
    pub groups: Vec<GroupResult>,
    /// The feedback of the known mistake that the answers match.
    pub mistake: Option<String>,
    /// Plain text for the student, such as the compiler's errors. It is shown in a fixed-width block.
    pub details: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub description: String,
    pub passed: bool,
}

impl ExerciseResult {
    /// For code that did not run. A missing file is `Status::Todo`, and the remarks say that it is missing.
    pub fn zero(status: Status, details: String) -> Self {
        Self {
            status,
            points: 0.0,
            groups: Vec::new(),
            mistake: None,
            details,
        }
    }
}
