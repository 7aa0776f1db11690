//! What a submission says of itself. The student can write anything here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// At the top of the zip. Every other file has the path that it has in the copy.
pub const STAMP: &str = "submission.json";
/// The assignment that is every practice exercise of the copy.
pub const WHOLE_COURSE: &str = "course";

/// It holds no marks and no time: a grader takes neither from the student.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    pub student: String,
    /// An assignment's name, or `WHOLE_COURSE`.
    pub assignment: String,
    pub course: String,
    pub course_version: String,
    pub foml_version: String,
    /// The SHA-256 of every other file in the zip.
    pub files: BTreeMap<String, String>,
}

/// What comes before the student's name in the name of their zip.
pub fn zip_prefix(assignment: &str) -> String {
    match assignment {
        WHOLE_COURSE => "submission-".to_owned(),
        name => format!("submission-{name}-"),
    }
}
