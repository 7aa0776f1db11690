//! What a student's page says. It is made from their result alone, which holds no case.

use jiff::Timestamp;
use serde::Serialize;

use super::changes::Change;
use super::mark::{Lateness, Mark, rounded};
use super::pages::{Heading, Label, Piece, percent, pieces};
use super::students::Student;
use crate::exercise::Exercise;
use crate::exercise::judge::Status;
use crate::teach::Assignment;
use crate::text::counted;

#[derive(Serialize)]
pub struct Feedback<'a> {
    heading: Heading<'a>,
    total: Option<String>,
    out_of: u32,
    percent: u32,
    /// The steps from the exercises' points to the total, if there are any.
    steps: Vec<Step>,
    /// When it was due and handed in, and why it has no total if it has none.
    circumstances: Vec<String>,
    notes: &'a [String],
    exercises: Vec<Section<'a>>,
}

#[derive(Serialize)]
struct Step {
    what: String,
    points: String,
}

#[derive(Serialize)]
struct Section<'a> {
    id: &'a str,
    title: &'a str,
    label: Option<Label>,
    points: String,
    out_of: u32,
    groups: Vec<Group>,
    mistake: Vec<Piece>,
    details: &'a str,
    remarks: Vec<String>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Group {
    description: Vec<Piece>,
    passed: bool,
    points: String,
}

impl<'a> Feedback<'a> {
    pub fn has_total(&self) -> bool {
        self.total.is_some()
    }

    pub fn new(
        assignment: &'a Assignment,
        exercises: &'a [Exercise],
        student: &'a Student,
        mark: &'a Mark,
    ) -> Self {
        let changes = &student.adjustments.changes;
        let section =
            |(place, exercise)| Section::new(exercise, place, mark, changes.get(&Some(place)));
        let out_of = assignment.points();
        let total = mark.total.as_ref().ok();
        Self {
            heading: Heading {
                title: &assignment.title,
                subtitle: student.name(),
            },
            total: total.map(f64::to_string),
            out_of,
            percent: total.map_or(0, |total| percent(*total, out_of.into()).min(100)),
            steps: steps(mark, changes.get(&None)),
            circumstances: circumstances(assignment, student, mark),
            notes: changes.get(&None).map_or(&[], |change| &change.notes),
            exercises: exercises.iter().enumerate().map(section).collect(),
        }
    }
}

impl<'a> Section<'a> {
    fn new(
        exercise: &'a Exercise,
        place: usize,
        mark: &'a Mark,
        change: Option<&'a Change>,
    ) -> Self {
        let (result, points) = (mark.results.get(place), mark.points[place]);
        let groups = result.map_or(&[][..], |result| &result.groups);
        let share = rounded(f64::from(exercise.points) / groups.len() as f64);
        let is_missing = mark.remarks.missing.contains(&exercise.id);
        let is_untried = result.is_some_and(|result| result.status == Status::Todo);
        let mut remarks = Vec::from_iter(mark.remarks.on(&exercise.id));
        if let Some((result, points)) = result
            .zip(points)
            .filter(|(result, points)| result.points != *points)
        {
            remarks.push(format!(
                "Your instructor changed this mark from {} to {points}.",
                result.points
            ));
        }
        Self {
            id: &exercise.id,
            title: &exercise.title,
            label: result.map(|result| Label::of(result.status, result.points)),
            points: points.map_or("–".to_owned(), |points| points.to_string()),
            out_of: exercise.points,
            groups: (groups.iter().filter(|_| !is_untried))
                .map(|group| Group {
                    description: pieces(&group.description),
                    passed: group.passed,
                    points: format!("{} / {share}", if group.passed { share } else { 0.0 }),
                })
                .collect(),
            mistake: result
                .and_then(|result| result.mistake.as_deref())
                .map(pieces)
                .unwrap_or_default(),
            details: result
                .filter(|_| !is_missing)
                .map_or("", |result| result.details.trim_matches('\n')),
            remarks,
            notes: change.map_or(&[], |change| &change.notes),
        }
    }
}

fn steps(mark: &Mark, change: Option<&Change>) -> Vec<Step> {
    let step = |what: &str, points: String| Step {
        what: what.to_owned(),
        points: points.replace('-', "−"),
    };
    let mut steps = Vec::new();
    if let Lateness::Late { days, kept } = mark.lateness {
        let what = format!(
            "{} late, which costs {}%",
            counted(days, "day"),
            rounded(100.0 * (1.0 - kept))
        );
        steps.push(step(&what, (0.0 - mark.penalty).to_string()));
    }
    if let Some(Change { set, add, .. }) = change {
        steps.extend(set.map(|set| step("Set by your instructor to", set.to_string())));
        if *add != 0.0 {
            steps.push(step(
                "Adjusted by your instructor",
                format!("{:+}", rounded(*add)),
            ));
        }
    }
    if let Some(sum) = mark
        .points
        .iter()
        .copied()
        .sum::<Option<f64>>()
        .filter(|_| !steps.is_empty())
    {
        steps.insert(0, step("The exercises", rounded(sum).to_string()));
    }
    steps
}

fn circumstances(assignment: &Assignment, student: &Student, mark: &Mark) -> Vec<String> {
    if mark.results.is_empty() && mark.total.is_err() {
        return vec!["What was handed in could not be graded as it is. That is not a mark of zero: ask your instructor.".to_owned()];
    }
    let Some(deadline) = &assignment.deadline else {
        return Vec::new();
    };
    let in_words = |time: Timestamp| deadline.in_words(time);
    let due = student.due(deadline);
    let extended = if due > deadline.due.timestamp() {
        ", with your extension"
    } else {
        ""
    };
    let mut lines = vec![format!("Due {}{extended}.", in_words(due))];
    lines.extend(
        student
            .time()
            .map(|time| format!("Handed in {}.", in_words(time))),
    );
    lines.extend(match mark.lateness {
        Lateness::Late { .. } => Some(deadline.late.in_words()),
        Lateness::Waived => Some("Any penalty for lateness was waived.".to_owned()),
        Lateness::Unknown if mark.total.is_err() => {
            Some("The total waits until it is known when this was handed in.".to_owned())
        }
        _ => None,
    });
    lines
}
