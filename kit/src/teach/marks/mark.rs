//! From what a student's code earned to their mark: adjustments, then lateness, then adjustments to the total.

use jiff::Timestamp;

use super::changes::Extension;
use super::result::{ExerciseResult, StudentResult};
use super::students::{Enrolment, Student};
use crate::teach::deadline::Deadline;
use crate::teach::intake::{Owner, Remarks};

/// What the marks of a whole class depend on.
pub struct Rules<'a> {
    pub exercises: usize,
    pub deadline: Option<&'a Deadline>,
    /// Whether this run has a file of times.
    pub has_times: bool,
}

pub struct Mark {
    /// Empty if the work was not graded.
    pub results: Vec<ExerciseResult>,
    pub remarks: Remarks,
    /// For each exercise, after its adjustments.
    pub points: Vec<Option<f64>>,
    pub lateness: Lateness,
    /// The points that lateness cost.
    pub penalty: f64,
    /// Or why there is none.
    pub total: Result<f64, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lateness {
    OnTime,
    Late {
        days: u64,
        kept: f64,
    },
    Waived,
    /// It has no time, and needs none: lateness costs nothing, or nothing was handed in.
    NotTimed,
    /// It has no time, and the instructor has accepted that.
    AssumedOnTime,
    /// Late by Canvas's word alone, where there is no policy that makes that cost anything.
    Flagged,
    Unknown,
}

impl Student<'_> {
    pub fn is_late_in_canvas(&self) -> bool {
        matches!(
            self.hand_in.map(|hand_in| &hand_in.owner),
            Some(Owner::Canvas { is_late: true, .. })
        )
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.adjustments.submitted.or(self.timing.submitted)
    }

    /// Their own due time. The LMS can only put it back.
    pub fn due(&self, deadline: &Deadline) -> Timestamp {
        let usual = deadline.due.timestamp();
        match self.adjustments.extension {
            Some(Extension::Until(until)) => until,
            _ => self.timing.lms_due.map_or(usual, |due| due.max(usual)),
        }
    }

    fn lateness(&self, rules: &Rules) -> Lateness {
        if self.adjustments.extension == Some(Extension::Waived) {
            return Lateness::Waived;
        }
        if let (Some(deadline), Some(time)) = (rules.deadline, self.time()) {
            let (policy, due) = (deadline.late, self.due(deadline));
            return match policy.days_late(due, time) {
                0 => Lateness::OnTime,
                days => Lateness::Late {
                    days,
                    kept: policy.fraction_kept(due, time),
                },
            };
        }
        let policy = rules.deadline.map(|deadline| deadline.late);
        let can_cost =
            policy.is_some_and(|late| late.percent_per_day > 0.0 || late.cut_off_days.is_some());
        match self.hand_in.map(|hand_in| &hand_in.owner) {
            Some(Owner::Canvas { is_late: true, .. }) if can_cost => Lateness::Unknown,
            Some(Owner::Canvas { is_late: true, .. }) => Lateness::Flagged,
            Some(Owner::Canvas { .. }) if !self.timing.is_outside_lms => Lateness::OnTime,
            Some(_) if can_cost && self.timing.is_assumed_on_time => Lateness::AssumedOnTime,
            Some(_) if can_cost => Lateness::Unknown,
            _ => Lateness::NotTimed,
        }
    }
}

impl Mark {
    /// `result` is none if they handed nothing in.
    pub fn new(student: &Student, result: Option<StudentResult>, rules: &Rules) -> Self {
        let graded = match (&student.enrolment, result) {
            (Enrolment::Twice(all), _) => {
                Err(format!("there is more than one hand-in: {all}; keep one"))
            }
            (_, Some(StudentResult::Graded { exercises, remarks })) => Ok((exercises, remarks)),
            (_, Some(StudentResult::NotGraded(why))) => Err(why),
            (_, None) => Err("nothing was handed in".to_owned()),
        };
        let not_graded = graded.as_ref().err().cloned();
        let (results, remarks) = graded.unwrap_or_default();

        let adjusted = |place, points| match student.adjustments.changes.get(&place) {
            Some(change) => change.applied_to(points).map(rounded),
            None => points,
        };
        let earned = |place: usize| results.get(place).map(|result| result.points);
        let points =
            Vec::from_iter((0..rules.exercises).map(|place| adjusted(Some(place), earned(place))));
        let sum: Option<f64> = points.iter().copied().sum();
        let lateness = student.lateness(rules);
        let after_lateness = match lateness {
            Lateness::Unknown => None,
            Lateness::Late { kept, .. } => sum.map(|sum| rounded(sum * kept)),
            _ => sum.map(rounded),
        };
        let total = adjusted(None, after_lateness).ok_or_else(|| {
            let cause = match not_graded {
                Some(why) if sum.is_none() => return why,
                _ if student.is_late_in_canvas() => "Canvas marks it late, but not by how much",
                _ if !student.timing.outdated.is_empty() => "its only time is that of the hand-in that it replaced",
                _ if rules.has_times => "the file of times has none for it",
                _ => "there is a late policy, but no file of times",
            };
            format!("{cause}; in the adjustments, give the time that it was submitted, or the extension \"waived\"")
        });
        Self {
            penalty: sum
                .zip(after_lateness)
                .map_or(0.0, |(sum, left)| rounded(sum - left)),
            results,
            remarks,
            points,
            lateness,
            total,
        }
    }
}

/// To two decimals, halves upwards. The nudge is for products like 1.15 × 0.9, which binary puts just below 1.035.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0 + 1e-6).round() / 100.0 + 0.0
}
