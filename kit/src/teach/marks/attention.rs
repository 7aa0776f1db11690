//! What the instructor should look at before the marks go out.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::mark::{Lateness, Mark};
use super::outputs::Outputs;
use super::person::spellings;
use super::sheet::{encode, text};
use super::students::{Enrolment, Student};

pub const ATTENTION: &str = "attention.csv";
/// How many of the lesser items the terminal shows.
const SHOWN: usize = 20;

#[derive(Serialize)]
pub struct Item {
    pub student: String,
    pub what: String,
}

#[derive(Default, Serialize)]
pub struct Attention {
    /// Handed in, and has no total.
    pub unmarked: Vec<Item>,
    /// On the roster, and has neither a hand-in nor a total.
    pub absent: Vec<Item>,
    pub others: Vec<Item>,
    /// Who first signed with each name.
    #[serde(skip)]
    signatures: BTreeMap<String, String>,
}

impl Attention {
    pub fn note(&mut self, student: &str, what: impl Into<String>) {
        self.others.push(Item {
            student: student.to_owned(),
            what: what.into(),
        });
    }

    /// For a note on the whole class, which the terminal must not cut off.
    pub fn note_first(&mut self, subject: &str, what: String) {
        self.note(subject, what);
        self.others.rotate_right(1);
    }

    pub fn consider(&mut self, student: &Student, mark: &Mark) {
        let label = student.label.as_str();
        if let Err(why) = &mark.total {
            let is_adjusted = student
                .adjustments
                .changes
                .values()
                .any(|change| change.add != 0.0);
            let unused = if is_adjusted {
                " (so there is nothing for your adjustment to add to)"
            } else {
                ""
            };
            let list = if student.hand_in.is_some() {
                &mut self.unmarked
            } else {
                &mut self.absent
            };
            list.push(Item {
                student: label.to_owned(),
                what: format!("{why}{unused}"),
            });
        }
        let remarks = &mark.remarks;
        if let Enrolment::Unmatched(why) = &student.enrolment {
            let signed = remarks
                .signed
                .as_ref()
                .map(|name| format!("; it is signed \"{name}\""));
            let is_from_moodle = !student.member.person.participant.is_empty();
            let advice = if is_from_moodle {
                "; Moodle's grading worksheet is the surest roster"
            } else {
                ""
            };
            self.note(
                label,
                format!(
                    "{why}, so is in no import file{}{advice}",
                    signed.unwrap_or_default()
                ),
            );
        }
        if student.member.is_excused && mark.total.is_ok() {
            self.note(label, "is excused in Canvas, so is in no import file");
        }
        if student.member.is_draft && student.hand_in.is_some() {
            self.note(
                label,
                "is a draft in Moodle, which was never submitted; it was graded as it is",
            );
        }
        if student.hand_in.is_some_and(|it| !it.replaced.is_empty()) {
            self.note(
                label,
                "replaces an earlier hand-in; any adjustments still apply",
            );
        }
        if student.timing.is_from_ungradable_hand_in {
            self.note(
                label,
                "replaces a hand-in that could not be graded, and keeps its time; if it is new work, give its own",
            );
        }
        for earlier in &student.superseded {
            self.note(
                label,
                format!("replaces the hand-in {earlier}; any adjustments still apply"),
            );
        }
        match mark.lateness {
            Lateness::Flagged => self.note(
                label,
                "is late in Canvas; no late policy applies, so it cost nothing",
            ),
            Lateness::OnTime if student.is_late_in_canvas() => {
                self.note(
                    label,
                    "is late in Canvas, but on time by your due time, so it cost nothing",
                );
            }
            _ => {}
        }
        if !remarks.missing.is_empty() {
            self.note(
                label,
                format!("has no file for {}", remarks.missing.join(", ")),
            );
        }
        for (id, used) in &remarks.misnamed {
            self.note(label, format!("{used} was graded as {id}"));
        }
        // Anyone can sign with any name, so this must not hold back the other's mark.
        if let Some(name) = &remarks.signed {
            let spelling = spellings(name).into_iter().min().unwrap_or_default();
            let first = self
                .signatures
                .entry(spelling)
                .or_insert_with(|| label.to_owned())
                .clone();
            if first != label {
                self.note(
                    label,
                    format!("is signed \"{name}\", and so is {first}; both were graded"),
                );
            }
        }
    }

    /// `grade` is what Moodle's files have for a student whose total exceeds `maximum`.
    pub fn note_moodle_maximum(&mut self, student: &Student, maximum: f64, grade: Option<f64>) {
        let outcome = match grade {
            Some(grade) => format!("has {grade} in Moodle's files"),
            None => "is left out of Moodle's files".to_owned(),
        };
        let what = format!("is above Moodle's maximum of {maximum}, so {outcome}");
        self.note(&student.label, what);
    }

    fn lists(&self) -> [(&str, &[Item]); 3] {
        [
            ("no mark", &self.unmarked),
            ("no hand-in", &self.absent),
            ("check", &self.others),
        ]
    }

    pub fn write(&self, outputs: &mut Outputs) -> Result<()> {
        let rows = self.lists().into_iter().flat_map(|(kind, items)| {
            items
                .iter()
                .map(move |item| [&item.student, kind, &item.what].map(text).into())
        });
        let headings = ["student", "kind", "what"].map(String::from).into();
        outputs.write(ATTENTION, encode([headings].into_iter().chain(rows))?)
    }

    /// Everything without a mark, and the start of the rest.
    pub fn in_words(&self) -> String {
        let mut words = String::new();
        let lists = [
            ("Handed in, but without a mark", &self.unmarked, usize::MAX),
            ("On the roster, but without a hand-in", &self.absent, SHOWN),
            ("To check", &self.others, SHOWN),
        ];
        for (heading, items, most) in lists.into_iter().filter(|(_, items, _)| !items.is_empty()) {
            words += &format!("\n{heading} ({}):\n", items.len());
            words += &format_items(&items[..items.len().min(most)]);
            if items.len() > most {
                words += &format!("  and {} more, in {ATTENTION}\n", items.len() - most);
            }
        }
        words
    }
}

/// A line for each item, except that more than [`SHOWN`] with the same text share one.
fn format_items(items: &[Item]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for item in items {
        *counts.entry(&item.what).or_default() += 1;
    }
    let mut text = String::new();
    for Item { student, what } in items {
        match counts.get(what.as_str()) {
            Some(..=SHOWN) => text += &format!("  {student}: {what}\n"),
            Some(count) => {
                text += &format!("  {student} and {} others: {what}\n", count - 1);
                counts.remove(what.as_str());
            }
            None => {}
        }
    }
    text
}
