//! From what a function did on each case, to its points and the one failure worth showing.

use serde::{Deserialize, Serialize};

use super::cases::{Case, Cases};
use super::program::{Outcome, Run};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Todo,
    Passed,
    Failed,
    CompileError,
    Timeout,
    Crashed,
}

#[derive(Debug)]
pub struct Verdict<'a> {
    /// Whether each group passed.
    pub groups: Vec<bool>,
    /// The smallest failing case.
    pub failure: Option<(&'a Case, &'a Run)>,
    /// The known mistake that gives the same answer on every case.
    pub mistake: Option<usize>,
}

impl<'a> Verdict<'a> {
    /// `runs` has a list for each group, which ends early if a case gave no answer.
    pub fn new(cases: &'a Cases, runs: &'a [Vec<Run>]) -> Self {
        let agrees = |value, run: &Run| matches!(&run.outcome, Outcome::Returned(got) if cases.rule.accepts(value, got));
        let groups = cases
            .groups
            .iter()
            .zip(runs)
            .map(|(group, runs)| group.cases.iter().zip(runs));
        let all = groups.clone().flatten();
        let failures = all
            .clone()
            .filter(|(case, run)| !agrees(&case.expected, run));
        let failure = failures.min_by_key(|(case, _)| case.input.numbers().len());
        let explains = |mistake: &usize| {
            all.clone().all(|(case, run)| {
                case.mistakes
                    .get(*mistake)
                    .is_some_and(|value| agrees(value, run))
            })
        };
        Self {
            mistake: failure.and_then(|_| (0..cases.feedback.len()).find(explains)),
            groups: groups
                .map(|mut group| group.all(|(case, run)| agrees(&case.expected, run)))
                .collect(),
            failure,
        }
    }

    pub fn status(&self) -> Status {
        match self.failure.map(|(_, run)| &run.outcome) {
            None => Status::Passed,
            Some(Outcome::Returned(_)) => Status::Failed,
            Some(Outcome::TimedOut(_)) => Status::Timeout,
            Some(Outcome::Panicked { message, .. })
                if message.starts_with("not yet implemented") && !self.groups.contains(&true) =>
            {
                Status::Todo
            }
            Some(_) => Status::Crashed,
        }
    }

    /// The share of `max_points` earned, to two decimals.
    pub fn points(&self, max_points: u32) -> f64 {
        compute_points(&self.groups, max_points)
    }
}

/// `passes` says whether each group passed. The groups share `max_points` equally.
pub fn compute_points(passes: &[bool], max_points: u32) -> f64 {
    let pass_count = passes.iter().filter(|passed| **passed).count();
    (100.0 * f64::from(max_points) * pass_count as f64 / passes.len() as f64).round() / 100.0
}
