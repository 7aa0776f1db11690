//! Conditions that can apply to a whole class, and so are reported once with a count.

use super::attention::Attention;
use super::class_record::ClassRecord;
use super::mark::{Lateness, Mark};
use super::students::Student;
use super::submission::Answers;
use crate::text::counted;

/// A few carried-over hand-ins may be leftovers from a renaming, so the summary names them.
const MAX_NAMES: usize = 5;

#[derive(Default)]
pub struct ClassCounts {
    /// The students whose hand-ins were not in this run's input.
    carried_over: Vec<String>,
    migrated: usize,
    assumed_on_time: usize,
    /// Without a total for lack of a time, and not marked late by Canvas.
    untimed: usize,
}

impl ClassCounts {
    pub fn add(&mut self, student: &Student, mark: &Mark, record: &ClassRecord) {
        let Some(submission) = student.hand_in else {
            return;
        };
        if record.is_carried_over(submission) {
            self.carried_over.push(student.label.clone());
        }
        if mark.results.is_empty() {
            return;
        }
        self.migrated += usize::from(submission.get_answers().is_some_and(Answers::is_migrated));
        self.assumed_on_time += usize::from(mark.lateness == Lateness::AssumedOnTime);
        self.untimed += usize::from(mark.total.is_err() && !student.is_late_in_canvas());
    }

    /// `title` is the assignment's.
    pub fn add_notes(&self, attention: &mut Attention, title: &str, has_times: bool) {
        let notes = [
            (
                self.migrated,
                "stored with results but no code",
                "a change to an exercise or the seed applies to them when their original files are graded again",
            ),
            (
                self.assumed_on_time,
                "with no time, counted as on time",
                "--times FILE gives times",
            ),
            (
                if has_times { 0 } else { self.untimed },
                "with no time, and so no total",
                "give --times FILE, or --times none to count every hand-in as on time",
            ),
        ];
        for (count, condition, remedy) in notes.into_iter().filter(|(count, ..)| *count > 0) {
            let what = format!("has {} {condition}; {remedy}", counted(count, "hand-in"));
            attention.note_first(title, what);
        }
    }

    pub fn format_summary(&self) -> String {
        let count = self.carried_over.len();
        let names = match count {
            0 => return String::new(),
            1..=MAX_NAMES => format!(" ({})", self.carried_over.join(", ")),
            _ => String::new(),
        };
        let hand_ins = counted(count, "hand-in");
        format!("That includes {hand_ins} from earlier runs{names}; --forget removes one.\n")
    }
}
