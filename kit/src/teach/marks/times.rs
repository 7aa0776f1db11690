//! When each student's work came in, from the instructor's file or the LMS's export.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;

use super::moment::moment;
use super::moodle::is_draft;
use super::person::{self, PersonColumns};
use super::sheet::Sheet;
use super::students::{Students, describe};

const TIME: &[&str] = &[
    "lastmodifiedsubmission",
    "submitted",
    "submittedat",
    "submissiontime",
    "submitteddate",
    "handedin",
    "timestamp",
    "time",
    "date",
];
/// In the status that Moodle's worksheet gives.
const EXTENSION: &str = "Extension granted until:";

/// Gives each student in the file their due time in the LMS and, if `reads_submitted`, their time of
/// submission. The others keep those of an earlier run. Returns whom the file times that are not in
/// the class.
pub fn read(
    path: &Path,
    zone: &TimeZone,
    students: &mut Students,
    reads_submitted: bool,
) -> Result<Vec<String>> {
    let sheet = Sheet::read(path, |name| {
        person::is_heading(name) || TIME.contains(&name)
    })?;
    let people = PersonColumns::of(&sheet)?;
    let time = sheet.column(TIME)?;
    ensure!(
        time.is_some(),
        "it needs a row of column names, such as `student,submitted`"
    );
    let date = sheet.column(&["date"])?.filter(|date| Some(*date) != time);
    let date = date.filter(|_| sheet.column(&["time"]).is_ok_and(|clock| clock == time));
    let (status, due) = (sheet.column(&["status"])?, sheet.column(&["duedate"])?);

    let mut strangers = Vec::new();
    let mut times_by_label = BTreeMap::new();
    for row in &sheet.rows {
        let line = row.line;
        let read = |text: &str| moment(format!("{} {text}", row.cell(date)).trim(), zone);
        let submitted = row.parse(time.filter(|_| reads_submitted), read)?;
        let extension = row.parse(status, |status| {
            let until = status
                .split(" - ")
                .find_map(|part| part.trim().strip_prefix(EXTENSION));
            until.map(|until| moment(until.trim(), zone)).transpose()
        })?;
        let lms_due = extension
            .flatten()
            .max(row.parse(due, |due| moment(due, zone))?);
        if submitted.is_none() && lms_due.is_none() {
            continue;
        }
        let person = people.read(row);
        ensure!(
            !describe(&person).is_empty(),
            "line {line} names nobody; it needs a column `student`, `id`, `login` or `email`"
        );
        let Some(student) = students
            .find(&person)
            .with_context(|| format!("line {line}"))?
        else {
            strangers.extend(submitted.map(|_| describe(&person).to_owned()));
            continue;
        };
        if let Some(submitted) = submitted.filter(|time| !student.timing.outdated.contains(time)) {
            let other = times_by_label.insert(student.label.clone(), submitted);
            ensure!(
                other.is_none_or(|other| other == submitted),
                "line {line} gives {} a second time; keep that of the work to be graded",
                student.label
            );
            student.timing.submitted = Some(submitted);
        }
        student.member.is_draft |= is_draft(row.cell(status));
        if status.or(due).is_some() {
            student.timing.lms_due = lms_due;
        }
    }
    Ok(strangers)
}
