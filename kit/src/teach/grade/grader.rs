//! Marks one answer to one exercise, in the sandbox, for `foml teach grade` and Gradescope alike.
//!
//! Hidden cases decide which groups pass, and nothing else. All that is said of a failure comes
//! from the compiler and the visible cases. An `Err` is the machine's failure, never the student's.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::exercise::cases::{Cases, Group};
use crate::exercise::compiler::{Builds, Compiled, Compiler};
use crate::exercise::judge::{Status, Verdict};
use crate::exercise::program::{self, Outcome, Run};
use crate::exercise::{Exercise, explain};
use crate::sandbox::Sandbox;
use crate::supervise::Ending;
use crate::teach::marks::{ExerciseResult, GroupResult};

/// Compiling may take this many times the limit for one case.
const COMPILING: u32 = 4;
const LONGEST_DETAILS: usize = 8000;

const ONLY_HIDDEN_FAIL: &str = "Your code passes the cases that `foml check` runs, but not all of the \
    hidden ones.\nThose are drawn in the same way, with other numbers.";

/// An exercise with all that is needed to mark it, which does not include its solution.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub exercise: Exercise,
    pub visible: Cases,
    pub hidden: Cases,
}

pub struct Grader<'a> {
    sandbox: &'a Sandbox,
    compiler: &'a Compiler,
    /// Processor time for one case.
    time: Duration,
    task: &'a Task,
    /// The stub, whose behaviour is known. If that changes, the machine is at fault.
    control: Option<Program>,
}

struct Program {
    executable: PathBuf,
    _folder: TempDir,
}

/// An answer that has been compiled.
pub struct Attempt<'a> {
    grader: &'a Grader<'a>,
    code: &'a str,
    /// Or the result, if there is nothing to run.
    built: Result<(Compiled, Program), ExerciseResult>,
    /// What the visible cases showed, once they have been run.
    feedback: Option<ExerciseResult>,
}

impl<'a> Grader<'a> {
    /// Fails unless the stub compiles and runs in the sandbox.
    pub fn new(
        sandbox: &'a Sandbox,
        compiler: &'a Compiler,
        time: Duration,
        task: &'a Task,
    ) -> Result<Self> {
        let mut grader = Self {
            sandbox,
            compiler,
            time,
            task,
            control: None,
        };
        grader.control = Some(grader.compile_stub()?);
        grader.run_stub()?;
        Ok(grader)
    }

    pub fn exercise(&self) -> &Exercise {
        &self.task.exercise
    }

    pub fn check_machine(&self) -> Result<()> {
        self.compile_stub()?;
        self.run_stub()
    }

    /// `code` is none if the file is missing.
    pub fn compile(&'a self, code: Option<&'a str>) -> Result<Attempt<'a>> {
        let not_begun = |details: &str| ExerciseResult::zero(Status::Todo, details.to_owned());
        let built = match code {
            None => Err(not_begun("")),
            Some(code) if code == self.exercise().stub => {
                Err(not_begun("The file is as it was handed out."))
            }
            Some(code) => self.compile_answer(code)?,
        };
        Ok(Attempt {
            grader: self,
            code: code.unwrap_or_default(),
            built,
            feedback: None,
        })
    }

    fn compile_answer(&self, code: &str) -> Result<Result<(Compiled, Program), ExerciseResult>> {
        let (mut compiled, mut folder) = self.build(code)?;
        if compiled.executable.is_none() {
            self.compile_stub()?;
            let mut errors = compiled.diagnostics.iter().filter(|it| it.is_error());
            let names_the_fault = errors.any(|it| it.has_a_place() && !it.is_about_the_call());
            // A full disk or a killed linker may have come and gone.
            if !names_the_fault && compiled.ending != Ending::TimedOut {
                (compiled, folder) = self.build(code)?;
            }
        }
        if let Some(executable) = compiled.executable.clone() {
            return Ok(Ok((compiled, Program::new(executable, folder))));
        }
        let errors = explain::errors(self.exercise(), &compiled.diagnostics);
        let reason = match compiled.ending {
            Ending::TimedOut => "The compiler ran out of time, and was stopped.",
            Ending::OutOfMemory => "The compiler ran out of memory, and was stopped.",
            _ if errors.trim().is_empty() => {
                "The file could not be made into a program. Look for a very large constant, or an `extern` block."
            }
            _ => "",
        };
        let details = plain(&format!("{errors}\n{reason}"));
        Ok(Err(ExerciseResult::zero(Status::CompileError, details)))
    }

    fn build(&self, code: &str) -> Result<(Compiled, TempDir)> {
        let folder = tempfile::tempdir()?;
        let builds = Builds::Confined(self.sandbox, COMPILING * self.time);
        let compiled =
            program::build_answer(self.compiler, folder.path(), builds, self.exercise(), code)?;
        Ok((compiled, folder))
    }

    fn compile_stub(&self) -> Result<Program> {
        let (compiled, folder) = self.build(&self.exercise().stub)?;
        let what = format!("even the stub of {} in the sandbox", self.exercise().id);
        Ok(Program::new(compiled.require(&what)?, folder))
    }

    fn run_stub(&self) -> Result<()> {
        let control = self
            .control
            .as_ref()
            .context("the stub is compiled first")?;
        let group = &self.task.visible.groups[0];
        let runs = [program::run_confined(
            self.sandbox,
            &control.executable,
            group,
            self.time,
        )?];
        ensure!(
            Verdict::new(&self.task.visible, &runs).status() == Status::Todo,
            "cannot run even the stub of {} in the sandbox: {runs:?}",
            self.exercise().id
        );
        Ok(())
    }

    /// Runs each group in turn. No group's outcome affects another's.
    fn run(&self, program: &Path, cases: &Cases) -> Result<Vec<Vec<Run>>> {
        let run_group = |group: &Group| {
            let runs = program::run_confined(self.sandbox, program, group, self.time)?;
            match runs.last().map(|run| &run.outcome) {
                // A machine that is short of threads or memory makes a sound program do the same.
                Some(Outcome::Panicked { .. } | Outcome::Ended(_)) => {
                    self.run_stub()?;
                    program::run_confined(self.sandbox, program, group, self.time)
                }
                _ => Ok(runs),
            }
        };
        cases.groups.iter().map(run_group).collect()
    }
}

impl Program {
    fn new(executable: PathBuf, folder: TempDir) -> Self {
        Self {
            executable,
            _folder: folder,
        }
    }
}

impl Attempt<'_> {
    /// Runs the visible cases now, and not only after a hidden one has failed. Where a program can
    /// leave files behind, this must be done for every attempt before any is marked.
    pub fn rehearse(&mut self) -> Result<()> {
        self.feedback = Some(self.try_visible_cases()?);
        Ok(())
    }

    pub fn mark(mut self) -> Result<ExerciseResult> {
        let program = match &self.built {
            Ok((_, program)) => &program.executable,
            Err(result) => return Ok(result.clone()),
        };
        let Task {
            exercise, hidden, ..
        } = self.grader.task;
        let runs = self.grader.run(program, hidden)?;
        let verdict = Verdict::new(hidden, &runs);
        let feedback = match self.feedback.take() {
            _ if verdict.failure.is_none() => ExerciseResult::zero(Status::Passed, String::new()),
            Some(feedback) => feedback,
            None => self.try_visible_cases()?,
        };
        let groups = hidden.groups.iter().zip(&verdict.groups);
        let groups = groups.map(|(group, passed)| GroupResult {
            description: group.description.clone(),
            passed: *passed,
        });
        Ok(ExerciseResult {
            points: verdict.points(exercise.points),
            groups: groups.collect(),
            ..feedback
        })
    }

    /// What to tell the student if a hidden case fails.
    fn try_visible_cases(&self) -> Result<ExerciseResult> {
        let (compiled, program) = match &self.built {
            Ok(built) => built,
            Err(result) => return Ok(result.clone()),
        };
        let Task {
            exercise, visible, ..
        } = self.grader.task;
        let runs = self.grader.run(&program.executable, visible)?;
        let verdict = Verdict::new(visible, &runs);
        if verdict.failure.is_none() {
            return Ok(ExerciseResult::zero(
                Status::Failed,
                ONLY_HIDDEN_FAIL.to_owned(),
            ));
        }
        let attempt = explain::Attempt {
            exercise,
            code: self.code,
            cases: visible,
            runs: &runs,
            diagnostics: &compiled.diagnostics,
        };
        let explanation = attempt.explain(&verdict);
        let details = format!("On the cases that `foml check` runs:\n{explanation}");
        Ok(ExerciseResult {
            mistake: verdict.mistake.map(|index| visible.feedback[index].clone()),
            ..ExerciseResult::zero(verdict.status(), plain(&details))
        })
    }
}

/// Without colours, and short enough for a page.
fn plain(details: &str) -> String {
    let mut text = anstream::adapter::strip_str(details.trim()).to_string();
    if text.len() > LONGEST_DETAILS {
        text.truncate(text.floor_char_boundary(LONGEST_DETAILS));
        text.push('…');
    }
    text
}
