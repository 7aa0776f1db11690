//! `foml teach grade`: from a class's hand-ins to its marks.

mod class;
pub mod grader;
mod ledger;
pub(super) mod tasks;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anstream::println;
use anyhow::{Context, Result, ensure};

use super::Assignment;
use super::intake::Class;
use super::marks::{ClassRecord, Gradebook, Options, StudentResult};
use super::privacy::{ensure_unpublished, gitignore_directory};
use super::release::ensure_released_rust;
use crate::cache;
use crate::exercise::compiler::Compiler;
use crate::exercise::program::TIME_LIMIT;
use crate::parallel::cores;
use crate::sandbox::{Sandbox, Scratch};
use class::Examiner;
use ledger::Ledger;

/// What is marked, and how patiently.
#[derive(clap::Args)]
pub struct Marking {
    /// The assignment's folder, or its assignment.toml [default: the one in this folder]
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// These exercises, with no assignment and no due date
    #[arg(long, value_name = "ID", num_args = 1.., conflicts_with = "assignment")]
    only: Vec<String>,
    /// Processor time for each case; compiling gets four times as much [default: 5, or that of the last run into the same marks]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=600))]
    time_limit: Option<u64>,
}

impl Marking {
    pub(super) fn assignment(&self) -> Result<Assignment> {
        if !self.only.is_empty() {
            return Assignment::only(&self.only);
        }
        let file = self.assignment.clone().or(Assignment::file_here()?);
        let file = file.context("say what to mark, with --assignment FILE or --only ID…")?;
        let assignment = Assignment::load(&file)?;
        ensure_released_rust(&assignment)?;
        Ok(assignment)
    }

    pub(super) fn time(&self) -> Duration {
        self.time_limit.map_or(TIME_LIMIT, Duration::from_secs)
    }
}

#[derive(clap::Args)]
#[command(after_help = "\
Example: foml teach grade submissions.zip --assignment hw1 --out marks --roster roster.csv
Example: foml teach grade submissions --out marks --only 10-ridge 21-compress")]
pub struct Args {
    /// A folder or zip that holds a folder or zip for each student
    submissions: PathBuf,
    /// Where the marks go. Grading into it again adds to the class, and runs only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    marking: Marking,
    /// How many students to grade at once; each can take 700 MB [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    jobs: Option<NonZero<usize>>,
    /// Remove these students' earlier hand-ins from the class, by their names in grades.csv
    #[arg(long, value_name = "STUDENT", num_args = 1..)]
    forget: Vec<String>,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let sandbox = Sandbox::strict()?;
        let class = Class::scan(&self.submissions, &self.out)?;
        ensure_unpublished(&self.out, "the marks")?;
        let _scratch = Scratch::private()?;
        let mut assignment = self.marking.assignment()?;
        let ledger = Ledger::open(&self.out, &assignment.name)?;
        gitignore_directory(&self.out)?;
        if assignment.file.is_none() {
            assignment.seed = ledger.seed()?;
        }
        let mut record = ClassRecord::open(&self.out, &assignment)?;
        for student in &self.forget {
            record.forget(student)?;
        }
        record.add(class, &self.submissions)?;
        let gradebook = Gradebook::prepare(self.options, &self.out, &assignment, &record)?;
        let time_limit = ledger.resolve_time_limit(self.marking.time_limit)?;
        let compiler = Compiler::prepare(assignment.course())?;

        let sources = assignment.sources().iter().map(|source| &source.path);
        let folders = [self.submissions, self.out, cache::root()?];
        for private in sources.chain(&assignment.file).chain(&folders) {
            sandbox.ensure_hidden(private, &compiler.tools())?;
        }

        let tasks = tasks::record(&assignment, &compiler)?;
        let examiner = Examiner::new(&sandbox, &compiler, time_limit, &tasks, &record, &ledger)?;
        examiner.try_solutions(assignment.sources())?;
        let failures = examiner.grade_all(
            &gradebook.list_submissions(),
            self.jobs.map_or_else(cores, usize::from),
        )?;
        let tally = examiner.tally();
        let summary = gradebook.write(|hand_in| match failures.get(&hand_in.student) {
            Some(why) => Ok(StudentResult::NotGraded(why.clone())),
            None => examiner.grade(hand_in),
        })?;
        println!("{tally}\n{summary}");
        ensure!(
            failures.is_empty(),
            "this machine failed while grading {} of the students, who have no mark yet; run the command again",
            failures.len()
        );
        Ok(())
    }
}
