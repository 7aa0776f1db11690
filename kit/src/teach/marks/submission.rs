//! A hand-in as the marks directory stores it, so that a later run does not need the original files.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::teach::intake::{Owner, Remarks};

#[derive(Clone, Serialize, Deserialize)]
pub struct Submission {
    /// Unique in the class, ignoring case.
    pub student: String,
    pub(super) owner: Owner,
    /// As `HandIn::canvas_upload` returns it.
    pub(super) canvas_upload: Option<(String, bool)>,
    /// The answers, or why the hand-in cannot be graded.
    pub(super) content: Result<Content, String>,
    /// The answers of the hand-ins that this one replaced.
    pub(super) replaced: Vec<Answers>,
    pub(super) origin: Origin,
    pub(super) timing: Timing,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Content {
    pub answers: Answers,
    pub remarks: Remarks,
}

/// By exercise ID.
#[derive(Clone, Serialize, Deserialize)]
pub struct Answers(pub BTreeMap<String, Answer>);

/// Each string is the name of a file in the class record.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Missing,
    Code(String),
    /// An `ExerciseResult`, migrated from a marks directory that stored no code.
    Migrated(String),
}

/// Which run of the grader a submission came from. Runs are numbered from 1.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// A digest of the path of the last input that held it.
    pub input: String,
    pub first_run: u32,
    pub last_run: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Timing {
    pub submitted: Option<Timestamp>,
    /// The student's own due time in the LMS.
    pub lms_due: Option<Timestamp>,
    /// Whether it counts as on time while it has no time.
    pub is_assumed_on_time: bool,
    /// Whether it was handed in outside the LMS, which therefore cannot vouch that it is on time.
    pub is_outside_lms: bool,
    /// Whether this timing is that of an earlier hand-in that could not be graded.
    pub is_from_ungradable_hand_in: bool,
    /// The times of the hand-ins that it replaced, which a file of times may still give.
    pub outdated: BTreeSet<Timestamp>,
}

impl Answers {
    /// Whether the two agree on every exercise that both have. A migrated answer has no code to
    /// compare, so it matches if `migrated_matches`.
    pub fn matches(&self, other: &Self, migrated_matches: bool) -> bool {
        self.0.iter().all(|(id, answer)| match answer {
            Answer::Migrated(_) => migrated_matches,
            _ => other.0.get(id).is_none_or(|other| other == answer),
        })
    }

    pub fn is_migrated(&self) -> bool {
        let mut answers = self.0.values();
        answers.any(|answer| matches!(answer, Answer::Migrated(_)))
    }
}

impl Submission {
    pub(super) fn get_answers(&self) -> Option<&Answers> {
        self.content.as_ref().ok().map(|content| &content.answers)
    }

    /// Whether this takes the place of `other`, a submission by the same student under another name.
    pub(super) fn supersedes(&self, other: &Self) -> bool {
        let (own, others) = (&self.origin, &other.origin);
        if own.last_run == others.last_run {
            false
        } else if self.content.is_ok() != other.content.is_ok() {
            self.content.is_ok()
        } else if own.input == others.input {
            own.last_run > others.last_run
        } else {
            own.first_run > others.first_run
        }
    }

    /// Takes `new`, a hand-in under the same name, unless that would lose later or gradable work.
    /// The error says why `new` was ignored.
    pub(super) fn merge(&mut self, mut new: Self, migrated_matches: bool) -> Result<(), String> {
        // A directory that is named after a row of `grades.csv` belongs to that row's account.
        let is_plain = matches!(new.owner, Owner::Plain(_));
        if is_plain && self.student.len() <= new.student.len() {
            new.student.clone_from(&self.student);
            new.owner = self.owner.clone();
            new.canvas_upload.clone_from(&self.canvas_upload);
        }
        let (old_answers, new_answers) = match (&self.content, &mut new.content) {
            (Ok(old), Ok(new)) => (&old.answers, &mut new.answers),
            (Ok(_), Err(reason)) => {
                return Err(format!(
                    "keeps the mark of an earlier hand-in, because the new one cannot be graded: {reason}"
                ));
            }
            // The instructor has probably repaired the files, so the time still applies.
            (Err(_), content) => {
                new.timing = self.timing.clone();
                new.timing.is_from_ungradable_hand_in = content.is_ok();
                *self = new;
                return Ok(());
            }
        };
        new.replaced.clone_from(&self.replaced);
        if old_answers.matches(new_answers, migrated_matches) {
            for (id, answer) in &old_answers.0 {
                if !matches!(answer, Answer::Migrated(_)) {
                    new_answers.0.entry(id.clone()).or_insert(answer.clone());
                }
            }
            new.origin.first_run = self.origin.first_run;
            new.timing = self.timing.clone();
        } else {
            let mut replaced = self.replaced.iter_mut();
            // Regrading the class's first download must not undo a resubmission.
            if new.origin.input != self.origin.input
                && let Some(older) = replaced.find(|it| it.matches(new_answers, migrated_matches))
            {
                *older = new_answers.clone();
                return Err(
                    "keeps the mark of a later hand-in than the one in this input; --forget drops the later one".to_owned(),
                );
            }
            new.replaced.push(old_answers.clone());
            new.timing.is_outside_lms = is_plain;
            new.timing.inherit(&self.timing);
        }
        *self = new;
        Ok(())
    }
}

impl Timing {
    /// Keeps what still applies from the timing of a hand-in that was replaced by different work.
    pub fn inherit(&mut self, replaced: &Self) {
        self.lms_due = self.lms_due.or(replaced.lms_due);
        let times = replaced.outdated.iter().chain(&replaced.submitted);
        self.outdated.extend(times);
    }
}
