//! The instructor's own changes to marks and due times. Anything in the file that is not understood is an error.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use jiff::Span;

use super::changes::Extension;
use super::moment::{moment, moment_or_day};
use super::person::Person;
use super::sheet::{Row, Sheet, number, plain};
use super::students::Students;
use crate::teach::Assignment;
use crate::teach::deadline::Deadline;

pub const COLUMNS: [&str; 7] = [
    "student",
    "exercise",
    "add",
    "set",
    "extension",
    "submitted",
    "note",
];

struct Reader<'a> {
    columns: Vec<Option<usize>>,
    assignment: &'a Assignment,
}

pub fn read(path: &Path, assignment: &Assignment, students: &mut Students) -> Result<()> {
    let sheet = Sheet::read(path, |name| COLUMNS.contains(&name))?;
    let names = COLUMNS.join(",");
    for (j, heading) in sheet.headings.iter().enumerate() {
        let is_unused =
            heading.is_empty() && sheet.rows.iter().all(|row| row.cell(Some(j)).is_empty());
        ensure!(
            is_unused || COLUMNS.contains(&plain(heading).as_str()),
            "there is no column \"{heading}\"; they are {names}"
        );
    }
    for row in &sheet.titles {
        let is_a_title = students.find(&Person::named(&row.cells[0]))?.is_none();
        ensure!(
            is_a_title,
            "line {} is above the column names; move it below them",
            row.line
        );
    }
    let columns = COLUMNS.iter().map(|name| sheet.column(&[name]));
    let reader = Reader {
        columns: columns.collect::<Result<_>>()?,
        assignment,
    };
    ensure!(
        reader.columns[0].is_some(),
        "it needs a row of column names: {names}"
    );
    let mut lines = BTreeMap::new();
    for row in &sheet.rows {
        let line = row.line;
        if let Some(same) = lines.insert(&row.cells, line) {
            bail!("line {line}: it repeats line {same}");
        }
        reader
            .apply(row, students)
            .with_context(|| format!("line {line}"))?;
    }
    Ok(())
}

impl Reader<'_> {
    fn apply(&self, row: &Row, students: &mut Students) -> Result<()> {
        let [name, exercise, add, set, extension, submitted, note] = std::array::from_fn(|j| {
            Some(row.cell(self.columns[j])).filter(|cell| !cell.is_empty())
        });
        let name = name.context("it names no student")?;

        let Some(student) = students.find(&Person::named(name))? else {
            let labels = students.all.iter().map(|student| student.label.as_str());
            bail!("there is no student \"{name}\"{}", nearest(name, labels));
        };
        let own = &mut student.adjustments;
        let place = exercise
            .filter(|id| plain(id) != "total")
            .map(|id| self.place_of(id))
            .transpose()?;
        ensure!(
            [add, set, extension, submitted, note]
                .iter()
                .any(Option::is_some),
            "it changes nothing for {name}"
        );
        ensure!(
            place.is_none() || extension.or(submitted).is_none(),
            "times are for the whole assignment; give them a row with no exercise"
        );

        // As `1,5` without quotes would.
        ensure!(
            add.and(set).is_none(),
            "it has both `add` and `set`; if you mean both, give each a row"
        );

        let in_all = f64::from(self.assignment.points());
        let most = place.map_or(in_all, |place| {
            self.assignment.sources()[place].exercise.points.into()
        });
        let change = own.changes.entry(place).or_default();
        if let Some(add) = add.map(number).transpose()? {
            ensure!(
                add.abs() <= in_all,
                "{add} is more than the {in_all} points of the whole assignment"
            );
            change.add += add;
        }
        if let Some(set) = set.map(number).transpose()? {
            ensure!(
                (0.0..=most).contains(&set),
                "`set` must be from 0 to {most}, not {set}; `add` gives a bonus"
            );
            ensure!(
                change.set.replace(set).is_none(),
                "it sets the same mark of {name} a second time"
            );
        }
        change.notes.extend(note.map(str::to_owned));
        if let Some(text) = extension {
            let is_first = own.extension.replace(self.extension(text)?).is_none();
            ensure!(is_first, "it gives {name} a second extension");
        }
        if let Some(text) = submitted {
            let time = moment(text, self.deadline()?.due.time_zone())?;
            ensure!(
                own.submitted.replace(time).is_none(),
                "it gives {name} a second time"
            );
        }
        Ok(())
    }

    fn place_of(&self, id: &str) -> Result<usize> {
        let mut ids = self
            .assignment
            .sources()
            .iter()
            .map(|source| source.exercise.id.as_str());
        let all = Vec::from_iter(ids.clone()).join(", ");
        ids.position(|own| own.eq_ignore_ascii_case(id))
            .with_context(|| format!("there is no exercise \"{id}\"; they are {all}"))
    }

    fn deadline(&self) -> Result<&Deadline> {
        self.assignment
            .deadline
            .as_ref()
            .context("a time needs a due time; grade with --assignment")
    }

    fn extension(&self, text: &str) -> Result<Extension> {
        let deadline = self.deadline()?;
        if text.eq_ignore_ascii_case("waived") {
            return Ok(Extension::Waived);
        }
        let until = match text.to_lowercase().parse::<Span>() {
            Ok(length) if !text.contains(':') => deadline.due.checked_add(length)?.timestamp(),
            _ => moment_or_day(text, deadline.due.time_zone())
                .context("an extension is a date, a length like \"2 days\", or \"waived\"")?,
        };
        ensure!(
            until > deadline.due.timestamp(),
            "the extension \"{text}\" does not end after the due time, {}",
            deadline.due_in_words()
        );
        Ok(Extension::Until(until))
    }
}

fn nearest<'a>(typed: &str, labels: impl Iterator<Item = &'a str>) -> String {
    let nearest = labels
        .map(|label| (strsim::damerau_levenshtein(typed, label), label))
        .min();
    match nearest {
        Some((..=3, label)) => format!("; did you mean {label}?"),
        _ => "; use a name from grades.csv, or a login, ID or e-mail address from the roster"
            .to_owned(),
    }
}
