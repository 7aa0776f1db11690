//! Grades a class on all cores. Results go straight to the ledger, so none is held or lost.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::grader::{Grader, Task};
use super::ledger::Ledger;
use crate::exercise::Source;
use crate::exercise::compiler::Compiler;
use crate::exercise::judge::Status;
use crate::files::digest;
use crate::parallel::{cores, side_by_side};
use crate::sandbox::Sandbox;
use crate::teach::marks::{ClassRecord, StudentResult, Submission};
use crate::text::counted;

pub struct Examiner<'a> {
    /// Each with a digest of all that its results depend on, but the student's code.
    graders: Vec<(Grader<'a>, String)>,
    record: &'a ClassRecord,
    ledger: &'a Ledger,
    read: AtomicUsize,
    graded: AtomicUsize,
}

impl<'a> Examiner<'a> {
    pub fn new(
        sandbox: &'a Sandbox,
        compiler: &'a Compiler,
        time: Duration,
        tasks: &'a [Task],
        record: &'a ClassRecord,
        ledger: &'a Ledger,
    ) -> Result<Self> {
        let tools = (env!("CARGO_PKG_VERSION"), compiler.version());
        let graders = side_by_side(tasks, cores(), |task| {
            let terms = digest(serde_json::to_vec(&(&tools, time, task))?);
            Ok((Grader::new(sandbox, compiler, time, task)?, terms))
        });
        Ok(Self {
            graders: graders.into_iter().collect::<Result<_>>()?,
            record,
            ledger,
            read: AtomicUsize::new(0),
            graded: AtomicUsize::new(0),
        })
    }

    /// Fails unless the instructor's own solutions get full marks, as a student's would.
    pub fn try_solutions(&self, sources: &[Source]) -> Result<()> {
        let pairs = Vec::from_iter(self.graders.iter().zip(sources));
        let outcomes = side_by_side(&pairs, cores(), |((grader, _), source)| {
            let result = grader.compile(source.exercise.solved.as_deref())?.mark()?;
            ensure!(
                result.status == Status::Passed,
                "the solution in {} does not pass in the sandbox, so no student was graded\n\n{}",
                source.path.display(),
                result.details
            );
            Ok(())
        });
        outcomes.into_iter().collect()
    }

    /// Returns, by student, why the machine could not grade them. Stops if it can grade nobody.
    pub fn grade_all(
        &self,
        hand_ins: &[&Submission],
        jobs: usize,
    ) -> Result<BTreeMap<String, String>> {
        let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
        let bar = ProgressBar::new(hand_ins.len() as u64).with_style(style);
        let is_broken = AtomicBool::new(false);
        let outcomes = side_by_side(hand_ins, jobs, |hand_in| {
            let mut failure = None;
            if !is_broken.load(Relaxed) && self.grade(hand_in).is_err() {
                self.check_machine()
                    .inspect_err(|_| is_broken.store(true, Relaxed))?;
                failure = self.grade(hand_in).err();
            }
            bar.inc(1);
            Ok(failure.map(|error| (hand_in.student.clone(), format!("{error:#}"))))
        });
        bar.finish_and_clear();
        let failures = outcomes.into_iter().filter_map(Result::transpose);
        failures.collect::<Result<_>>().context(
            "grading stopped, and wrote no marks; once this is mended, the same command carries on",
        )
    }

    fn check_machine(&self) -> Result<()> {
        self.ledger.check_room()?;
        self.graders[0].0.check_machine()
    }

    /// Runs only the answers that the ledger has no result for.
    pub fn grade(&self, submission: &Submission) -> Result<StudentResult> {
        self.record.get_result(submission, |index, code| {
            let (grader, terms) = &self.graders[index];
            let of = digest(format!("{terms}{code:?}"));
            let id = &grader.exercise().id;
            let result = self.ledger.recall_or(&submission.student, id, of, || {
                let result = grader.compile(code)?.mark()?;
                self.graded.fetch_add(1, Relaxed);
                Ok(result)
            })?;
            self.read.fetch_add(1, Relaxed);
            Ok(result)
        })
    }

    pub fn tally(&self) -> String {
        let graded = self.graded.load(Relaxed);
        let answers = counted(graded, "answer");
        match self.read.load(Relaxed).saturating_sub(graded) {
            0 => format!("Graded {answers}."),
            kept => format!("Graded {answers}, and kept the results of {kept} more."),
        }
    }
}
