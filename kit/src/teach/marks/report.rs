//! The class report: how the marks are spread, how each exercise went, and the commonest known mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::attention::Attention;
use super::mark::{Lateness, Mark, rounded};
use super::pages::{Heading, Label, Pages, Piece, percent, pieces};
use super::students::Student;
use crate::exercise::Exercise;
use crate::teach::Assignment;
use crate::text::counted;

pub const REPORT: &str = "report.html";
/// With more points than this, the histogram has tenths and not a bar for each point.
const MOST_BARS: u32 = 12;
const MISTAKES_SHOWN: usize = 10;

pub struct Report<'a> {
    assignment: &'a Assignment,
    exercises: &'a [Exercise],
    tallies: Vec<Tally>,
    totals: Vec<f64>,
    /// As HTML, which takes far less memory than a template's data.
    rows: String,
    students: u64,
}

/// What the graded answers to one exercise had in common, before any adjustment.
#[derive(Default)]
struct Tally {
    graded: u32,
    points: f64,
    labels: BTreeMap<&'static str, u32>,
    /// Each group's description, and how many passed it.
    groups: Vec<(String, u32)>,
    mistakes: BTreeMap<String, u32>,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    name: &'a str,
    label: Option<&'a str>,
    page: Option<String>,
    total: Option<String>,
    remark: String,
}

#[derive(Serialize)]
pub struct Page<'a> {
    heading: Heading<'a>,
    due: Option<String>,
    out_of: u32,
    figures: Vec<(&'a str, String)>,
    bars: Vec<Bar>,
    exercises: Vec<ExerciseRow<'a>>,
    mistakes: Vec<Mistake<'a>>,
    attention: &'a Attention,
    rows: &'a str,
}

#[derive(Serialize)]
struct Bar {
    range: String,
    count: usize,
    height: u32,
}

#[derive(Serialize)]
struct Share<T> {
    of: T,
    count: u32,
    percent: u32,
}

#[derive(Serialize)]
struct ExerciseRow<'a> {
    id: &'a str,
    title: &'a str,
    mean: String,
    out_of: u32,
    outcomes: Vec<Share<Label>>,
    groups: Vec<Share<Vec<Piece>>>,
}

#[derive(Serialize)]
struct Mistake<'a> {
    exercise: &'a str,
    share: Share<Vec<Piece>>,
}

impl Tally {
    fn share<T>(&self, of: T, count: u32) -> Share<T> {
        Share {
            of,
            count,
            percent: percent(count.into(), self.graded.into()),
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(assignment: &'a Assignment, exercises: &'a [Exercise]) -> Self {
        Self {
            assignment,
            exercises,
            tallies: exercises.iter().map(|_| Tally::default()).collect(),
            totals: Vec::new(),
            rows: String::new(),
            students: 0,
        }
    }

    pub fn add(
        &mut self,
        pages: &Pages,
        student: &Student,
        mark: &Mark,
        page: Option<String>,
    ) -> Result<()> {
        for (tally, result) in self.tallies.iter_mut().zip(&mark.results) {
            tally.graded += 1;
            tally.points += result.points;
            *tally
                .labels
                .entry(Label::of(result.status, result.points).class)
                .or_default() += 1;
            if tally.groups.is_empty() {
                tally.groups.extend(
                    result
                        .groups
                        .iter()
                        .map(|group| (group.description.clone(), 0)),
                );
            }
            for ((_, passes), group) in tally.groups.iter_mut().zip(&result.groups) {
                *passes += u32::from(group.passed);
            }
            if let Some(mistake) = &result.mistake {
                *tally.mistakes.entry(mistake.clone()).or_default() += 1;
            }
        }
        if let Ok(total) = mark.total {
            self.totals
                .insert(self.totals.partition_point(|other| *other < total), total);
        }
        let own = &student.adjustments;
        let is_adjusted = own
            .changes
            .values()
            .any(|change| change.set.is_some() || change.add != 0.0);
        let remarks = [
            match mark.lateness {
                Lateness::Late { days, .. } => Some(format!("{} late", counted(days, "day"))),
                _ => None,
            },
            own.extension.map(|_| "extension".to_owned()),
            is_adjusted.then(|| "adjusted".to_owned()),
        ];
        let row = StudentRow {
            name: student.name(),
            label: Some(student.label.as_str()).filter(|label| *label != student.name()),
            page,
            total: mark.total.as_ref().ok().map(f64::to_string),
            remark: Vec::from_iter(remarks.into_iter().flatten()).join(", "),
        };
        self.rows += &pages.render("report-row", &row)?;
        self.students += 1;
        Ok(())
    }

    fn mean_and_median(&self) -> Option<(f64, f64)> {
        let (totals, count) = (&self.totals, self.totals.len());
        let median = (totals.get(count / 2)? + totals[(count - 1) / 2]) / 2.0;
        Some((
            rounded(totals.iter().sum::<f64>() / count as f64),
            rounded(median),
        ))
    }

    pub fn in_words(&self) -> String {
        let middle = self.mean_and_median().map(|(mean, median)| {
            format!(
                ": mean {mean} and median {median}, out of {}",
                self.assignment.points()
            )
        });
        let all = counted(self.students, "student");
        format!(
            "Marked {} of {all}{}.",
            self.totals.len(),
            middle.unwrap_or_default()
        )
    }

    pub fn page(&'a self, attention: &'a Attention) -> Page<'a> {
        let mut figures = vec![("students marked", self.totals.len().to_string())];
        if let Some((mean, median)) = self.mean_and_median() {
            let range = format!(
                "{} to {}",
                self.totals[0],
                self.totals[self.totals.len() - 1]
            );
            figures.extend([
                ("mean", mean.to_string()),
                ("median", median.to_string()),
                ("range", range),
            ]);
        }
        let tallied = self
            .exercises
            .iter()
            .zip(&self.tallies)
            .filter(|(_, tally)| tally.graded > 0);
        let mut mistakes = Vec::from_iter(tallied.clone().flat_map(|(exercise, tally)| {
            tally.mistakes.iter().map(|(feedback, count)| Mistake {
                exercise: &exercise.id,
                share: tally.share(pieces(feedback), *count),
            })
        }));
        mistakes.sort_by_key(|mistake| Reverse(mistake.share.count));
        mistakes.truncate(MISTAKES_SHOWN);
        let exercises = tallied.map(|(exercise, tally)| ExerciseRow {
            id: &exercise.id,
            title: &exercise.title,
            mean: rounded(tally.points / f64::from(tally.graded)).to_string(),
            out_of: exercise.points,
            outcomes: (Label::ALL.into_iter())
                .filter_map(|label| Some(tally.share(label, *tally.labels.get(label.class)?)))
                .collect(),
            groups: tally
                .groups
                .iter()
                .map(|(text, passes)| tally.share(pieces(text), *passes))
                .collect(),
        });
        Page {
            heading: Heading {
                title: &self.assignment.title,
                subtitle: "Class report",
            },
            due: self
                .assignment
                .deadline
                .as_ref()
                .map(|deadline| deadline.due_in_words()),
            out_of: self.assignment.points(),
            figures,
            bars: self.bars(),
            exercises: exercises.collect(),
            mistakes,
            attention,
            rows: &self.rows,
        }
    }

    /// Each bar is from its number up to the next. Full marks have one of their own.
    fn bars(&self) -> Vec<Bar> {
        let out_of = self.assignment.points();
        let steps = if out_of <= MOST_BARS { out_of } else { 10 };
        let start = |step: u32| rounded(f64::from(out_of * step) / f64::from(steps.max(1)));
        let below = |step: u32| {
            self.totals
                .partition_point(|total| step > steps || *total < start(step))
        };
        let count = |step: u32| below(step + 1) - below(step);
        let tallest = (0..=steps).map(count).max().unwrap_or_default();
        let bar = |step| Bar {
            range: start(step).to_string(),
            count: count(step),
            height: percent(count(step) as f64, tallest as f64),
        };
        (0..=steps).filter(|_| tallest > 0).map(bar).collect()
    }
}
