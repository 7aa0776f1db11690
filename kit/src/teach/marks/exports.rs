//! The marks as tables: `grades.csv`, and the files that Canvas and Moodle import.

use anyhow::Result;

use super::moodle::format_worksheet_grade;
use super::outputs::Outputs;
use super::roster::Member;
use super::sheet::{encode, key, text};
use super::students::{Enrolment, Student};
use crate::exercise::Exercise;

pub const GRADES: &str = "grades.csv";
pub const CANVAS: &str = "canvas-import.csv";
pub const MOODLE: &str = "moodle-import.csv";
pub const WORKSHEET: &str = "moodle-worksheet-import.csv";

/// One student's marks.
pub struct Line<'a> {
    pub student: &'a Student<'a>,
    pub points: Vec<Option<f64>>,
    pub total: Option<f64>,
    /// The total, as far as Moodle accepts it.
    pub moodle_grade: Option<f64>,
}

pub fn write_grades(outputs: &mut Outputs, exercises: &[Exercise], lines: &[Line]) -> Result<()> {
    let ids = exercises.iter().map(|exercise| exercise.id.as_str());
    let headings = ["student"]
        .into_iter()
        .chain(ids)
        .chain(["total"])
        .map(String::from);
    let rows = lines.iter().map(|line| {
        let marks = line.points.iter().chain([&line.total]);
        let marks = marks.map(|mark| mark.map(|mark| mark.to_string()).unwrap_or_default());
        [text(&line.student.label)]
            .into_iter()
            .chain(marks)
            .collect()
    });
    outputs.write(
        GRADES,
        encode([headings.collect()].into_iter().chain(rows))?,
    )
}

/// Writes each file that would have a student in it, and returns their names.
///
/// Those without a mark are left out, since an empty cell would erase a mark that was entered by
/// hand. So are those who are not on the roster, since Moodle refuses a whole file for one stranger.
pub fn write_imports(
    outputs: &mut Outputs,
    column: &str,
    out_of: u32,
    lines: &[Line],
) -> Result<Vec<&'static str>> {
    let enrolled = lines.iter().filter(|Line { student, .. }| {
        !matches!(student.enrolment, Enrolment::Unmatched(_)) && !student.member.is_excused
    });
    let mut written = Vec::new();
    let mut write =
        |name, top: &[&[&str]], cells: fn(&Student) -> Option<Vec<String>>| -> Result<()> {
            let rows = enrolled.clone().filter_map(|line| {
                let grade = match name {
                    CANVAS => line.total?.to_string(),
                    WORKSHEET => format_worksheet_grade(line.moodle_grade?),
                    _ => line.moodle_grade?.to_string(),
                };
                Some([cells(line.student)?, vec![grade]].concat())
            });
            if rows.clone().next().is_some() {
                let top = top
                    .iter()
                    .map(|row| row.iter().map(|cell| text(cell)).collect());
                outputs.write(name, encode(top.chain(rows))?)?;
                written.push(name);
            }
            Ok(())
        };
    let canvas: [&[&str]; 2] = [
        &[
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            column,
        ],
        &["    Points Possible", "", "", "", "", &out_of.to_string()],
    ];
    write(CANVAS, &canvas, canvas_cells)?;
    write(
        MOODLE,
        &[&[
            "Full name",
            "ID number",
            "Username",
            "Email address",
            column,
        ]],
        moodle_cells,
    )?;
    write(
        WORKSHEET,
        &[&["Identifier", "Full name", "Last modified (grade)", "Grade"]],
        worksheet_cells,
    )?;
    Ok(written)
}

/// Whether `student` can have a row in a file for Moodle, and is not known to be in Canvas.
pub fn is_in_moodle(student: &Student) -> bool {
    student.member.person.canvas.is_empty()
        && (moodle_cells(student).is_some() || worksheet_cells(student).is_some())
}

fn canvas_cells(student: &Student) -> Option<Vec<String>> {
    let person = &student.member.person;
    let login = if person.login.is_empty() {
        &person.email
    } else {
        &person.login
    };
    // Canvas takes a row with these words for the assignment's points, and students can rename themselves.
    let name = text(&person.name.replace("Points Possible", "points possible"));
    // With its own number, Canvas looks at nothing else.
    let guard = if person.canvas.is_empty() { key } else { text };
    let keys = [&person.canvas, &person.id, login].map(|cell| guard(cell));
    let is_known = keys.iter().any(|key| !key.is_empty());
    is_known.then(|| [&[name], &keys[..], &[text(&person.section)]].concat())
}

fn moodle_cells(student: &Student) -> Option<Vec<String>> {
    let person = &student.member.person;
    let keys = [&person.id, &person.login, &person.email].map(|cell| key(cell));
    let is_known = keys.iter().any(|key| !key.is_empty());
    is_known.then(|| [&[text(&person.name)], &keys[..]].concat())
}

/// Only a roster shows that the number in a file's name is a participant's, and not a group's.
fn worksheet_cells(student: &Student) -> Option<Vec<String>> {
    let Member {
        person, worksheet, ..
    } = &student.member;
    let is_known = student.enrolment == Enrolment::OnRoster && !person.participant.is_empty();
    let identifier = format!("Participant {}", person.participant);
    let modified = worksheet.get_import_time();
    is_known.then(|| [&identifier, &person.name, modified].map(text).into())
}
