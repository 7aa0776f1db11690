//! What Moodle's grading worksheet says of a student, and what Moodle's importers accept.

use anyhow::Result;

use super::sheet::{Row, Sheet};

/// How the `Status` of work starts when the student has not submitted it.
const UNSUBMITTED_STATUSES: [&str; 2] = ["Draft (not submitted)", "Reopened"];

#[derive(Default)]
pub struct WorksheetRow {
    grade_modified: Option<String>,
    submission_modified: Option<String>,
}

impl WorksheetRow {
    pub fn read(sheet: &Sheet, row: &Row) -> Result<Self> {
        let read_cell = |name| row.parse(sheet.column(&[name])?, |cell| Ok(cell.to_owned()));
        Ok(Self {
            grade_modified: read_cell("lastmodifiedgrade")?,
            submission_modified: read_cell("lastmodifiedsubmission")?,
        })
    }

    /// The value for `Last modified (grade)`. Moodle skips a row that is older than its own grade
    /// record. A feedback zip creates that record, with the submission's time or else the upload's.
    pub fn get_import_time(&self) -> &str {
        let time = self.grade_modified.as_ref();
        time.or(self.submission_modified.as_ref())
            .map_or("now", String::as_str)
    }
}

/// The worksheet's `Grade` for `grade`. Moodle 5.2's importer takes a grade of 0 for no grade, and
/// stores five decimals, so 0 is written as a number that rounds to it.
pub fn format_worksheet_grade(grade: f64) -> String {
    if grade == 0.0 { 1e-6 } else { grade }.to_string()
}

pub fn is_draft(status: &str) -> bool {
    let mut statuses = UNSUBMITTED_STATUSES.iter();
    statuses.any(|start| status.starts_with(start))
}

/// The grade to import for `total` out of `full_marks`. Above `maximum`, Moodle's gradebook rejects
/// the whole file and its worksheet skips the row. A bonus is capped. If `maximum` is less than
/// `full_marks`, a cap would give unequal work the same grade, so there is none.
pub fn fit_grade(total: f64, full_marks: f64, maximum: f64) -> Option<f64> {
    (total <= maximum || full_marks <= maximum).then(|| total.min(maximum))
}
