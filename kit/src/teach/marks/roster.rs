//! The class list: the gradebook that Canvas or Moodle exports, Moodle's grading worksheet, or a plain list.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::moodle::{WorksheetRow, is_draft};
use super::person::{self, Person, PersonColumns};
use super::sheet::{Row, Sheet, number, plain};

pub struct Roster {
    pub members: Vec<Member>,
    /// The heading that the gradebook already has for this assignment.
    pub column: Option<String>,
    /// What the LMS has the assignment marked out of.
    pub out_of: Option<f64>,
    /// Whether it also says when work came in.
    pub is_worksheet: bool,
}

#[derive(Default)]
pub struct Member {
    pub person: Person,
    /// Canvas's `EX`, which an imported mark would replace.
    pub is_excused: bool,
    /// Whether Moodle has their work as not yet submitted.
    pub is_draft: bool,
    pub worksheet: WorksheetRow,
}

impl Roster {
    /// `titles` are the names that the gradebook may have for the assignment.
    pub fn read(path: &Path, titles: &[&str]) -> Result<Self> {
        let sheet = Sheet::read(path, person::is_heading)?;
        let columns = PersonColumns::of(&sheet)?;
        let own = titles.iter().find_map(|title| {
            let is_own = |heading: &String| plain(without_canvas_number(heading)) == plain(title);
            sheet.headings.iter().position(is_own)
        });
        let is_worksheet = sheet.column(&["lastmodifiedsubmission"])?.is_some();
        let status = if is_worksheet {
            sheet.column(&["status"])?
        } else {
            None
        };
        let mut out_of = sheet
            .column(&["maximumgrade"])?
            .and_then(|j| number(sheet.rows.first()?.cell(Some(j))).ok());

        let mut members = Vec::<Member>::new();
        let mut lines = BTreeMap::new();
        for row in &sheet.rows {
            let person = if sheet.headings.is_empty() {
                listed(row)?
            } else {
                columns.read(row)
            };
            let is_anonymous = person.identifiers().next().is_none();
            if is_anonymous && person.name == "Points Possible" {
                out_of = number(row.cell(own)).ok();
                continue;
            }
            let is_nobody = is_anonymous
                && (columns.has_lms_numbers()
                    || ["", "total"].contains(&plain(&person.name).as_str()));
            if is_nobody || is_test_student(&person) || repeats(&person, row, &mut lines, &members)?
            {
                continue;
            }
            members.push(Member {
                is_excused: row.cell(own) == "EX",
                is_draft: is_draft(row.cell(status)),
                worksheet: WorksheetRow::read(&sheet, row)?,
                person,
            });
        }
        ensure!(!members.is_empty(), "it names no student");
        Ok(Self {
            members,
            column: own.map(|j| sheet.headings[j].clone()),
            out_of,
            is_worksheet,
        })
    }
}

/// Canvas heads a column `Homework 1 (4207)`.
fn without_canvas_number(heading: &str) -> &str {
    let parts = heading
        .strip_suffix([')', '）'])
        .and_then(|rest| rest.rsplit_once(['(', '（']));
    parts
        .filter(|(_, number)| number.parse::<u64>().is_ok())
        .map_or(heading, |(title, _)| title)
}

/// A line of a list that has no column names: one name, login, ID or e-mail address.
fn listed(row: &Row) -> Result<Person> {
    let text = row.cells.join("\t").trim().to_owned();
    let is_table = text.contains([';', '\t'])
        || text.matches(',').count() > 1
        || (text.contains(',') && text.contains(|c: char| c == '@' || c.is_ascii_digit()));
    ensure!(
        !is_table,
        "line {} has several cells, but no row names the columns; head them `name`, `id`, `login` or `email`",
        row.line
    );
    Ok(Person::called(&text))
}

/// The account behind Canvas's Student View, whose login is a digest.
fn is_test_student(person: &Person) -> bool {
    let is_digest =
        person.login.len() == 40 && person.login.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_so_named = ["Student, Test", "Test Student"].contains(&person.name.as_str());
    !person.canvas.is_empty() && person.id.is_empty() && (is_digest || is_so_named)
}

/// Whether an earlier row is the same student. `lines` has the line and member of each identifier so far.
fn repeats(
    person: &Person,
    row: &Row,
    lines: &mut BTreeMap<(usize, String), (u64, usize)>,
    members: &[Member],
) -> Result<bool> {
    let Person {
        id,
        login,
        email,
        canvas,
        participant,
        ..
    } = person;
    for (kind, identifier) in [canvas, participant, email, login, id]
        .into_iter()
        .enumerate()
    {
        ensure!(
            !(identifier.contains("E+") && identifier.replace(',', ".").parse::<f64>().is_ok()),
            "line {}: a spreadsheet has rounded the ID {identifier}; use the file as it was exported",
            row.line
        );
        if identifier.is_empty() {
            continue;
        }
        let (line, place) = *lines
            .entry((kind, identifier.to_lowercase()))
            .or_insert((row.line, members.len()));
        match members.get(place) {
            None => {}
            Some(earlier)
                if earlier.person.identifiers().eq(person.identifiers())
                    && earlier.person.name == person.name =>
            {
                return Ok(true);
            }
            // Moodle does not require ID numbers to differ, and its own number tells such students apart.
            Some(earlier) if earlier.person.differs_from(person) => {}
            Some(_) => bail!(
                "lines {line} and {} give two students the same \"{identifier}\"",
                row.line
            ),
        }
    }
    Ok(false)
}
