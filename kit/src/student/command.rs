//! The student's commands.

use std::path::PathBuf;
use std::process::ExitCode;

use anstream::println;
use anyhow::Result;
use clap::Subcommand;

use super::agenda::exercises_of;
use super::help::{hints, solution};
use super::table::list;
use super::update::{open, update_elsewhere, update_here};
use super::{check::check, init::init, reset::reset, submit::submit, watch::watch};
use crate::exercise::find;

#[derive(Subcommand)]
pub enum Command {
    /// Make your own copy of the course, with its lessons and exercises
    #[command(after_help = "Example: foml init my-course --from https://example.org/ml/course.git")]
    Init {
        /// A new or empty folder
        dir: PathBuf,
        /// Your instructor's course: a git URL, a zip, or the folder that it was unpacked into
        #[arg(long, value_name = "GIT-URL-OR-ZIP")]
        from: Option<PathBuf>,
    },
    /// Check each exercise as you save it, and move on when it passes
    #[command(after_help = "Example: foml watch hw1")]
    Watch {
        /// The exercise to start at, or an assignment to keep to [default: the first unsolved one]
        id: Option<String>,
    },
    /// Show the exercises and assignments, and your points from their last checks
    #[command(after_help = "Example: foml list")]
    List,
    /// Check your answer to one exercise, or to all
    #[command(after_help = "Example: foml check 08-projection\n\n\
        Exits with 0 if everything checked has passed, 1 if not, and 2 if it could not check.")]
    Check {
        /// The exercise's ID, as `foml list` shows it, its file, or an assignment's name
        id: Option<String>,
        /// Print the results as JSON
        #[arg(long)]
        json: bool,
    },
    /// Show one more hint for an exercise
    #[command(after_help = "Example: foml hint 08-projection")]
    Hint {
        /// The exercise's ID, or its file
        id: String,
    },
    /// Print an exercise's file with a solution filled in
    #[command(after_help = "Example: foml solution 08-projection")]
    Solution {
        /// The exercise's ID, or its file
        id: String,
    },
    /// Start an exercise afresh, keeping your version in backups/
    #[command(after_help = "Example: foml reset 08-projection")]
    Reset {
        /// The exercise's ID, or its file
        id: String,
    },
    /// Pack your answers into one zip to hand in
    #[command(
        after_help = "Example: foml submit hw1 --student \"Ada Lovelace\" --with notebooks/houses.csv"
    )]
    Submit {
        /// An assignment's name, or `course` for the lessons' exercises and your project
        /// [default: the one assignment that you have, or else `course`]
        assignment: Option<String>,
        /// Your name or number, as your instructor knows you [default: as last time, else git's user.name]
        #[arg(long, value_name = "NAME")]
        student: Option<String>,
        /// More files to hand in, such as your project's data
        #[arg(long, value_name = "FILE", num_args = 1..)]
        with: Vec<PathBuf>,
    },
    /// Bring in the course's corrections, lessons and assignments, without touching your work
    #[command(after_help = "Example: foml update ~/Downloads/hw1.zip")]
    Update {
        /// An assignment's zip, or the course's zip or git URL [default: where your copy came from]
        #[arg(value_name = "ZIP")]
        from: Option<PathBuf>,
        /// In a checkout: update this copy from here, and renew the foml command
        #[arg(long, value_name = "DIR")]
        copy: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let here = || open(&std::env::current_dir()?);
        let exercise = |id: &str| -> Result<_> {
            let course = here()?;
            let exercise = find(&exercises_of(&course)?, id)?.clone();
            Ok((course, exercise))
        };
        match self {
            Self::Init { dir, from } => init(&dir, from.as_deref())?,
            Self::Watch { id } => watch(here()?, id.as_deref())?,
            Self::List => list(&here()?)?,
            Self::Hint { id } => {
                let (course, exercise) = exercise(&id)?;
                let asking = format!("Run `foml hint {}`", exercise.id);
                println!("{}", hints(&course, &exercise, &asking)?)
            }
            Self::Solution { id } => solution(&here()?, &id)?,
            Self::Reset { id } => {
                let (course, exercise) = exercise(&id)?;
                println!("{}", reset(&course, &exercise)?)
            }
            Self::Submit {
                assignment,
                student,
                with,
            } => submit(&here()?, assignment.as_deref(), student.as_deref(), &with)?,
            Self::Update { from, copy } => match copy {
                None => update_here(&here()?, from.as_deref())?,
                Some(copy) => update_elsewhere(&copy, from.as_deref())?,
            },
            Self::Check { id, json } => {
                // A script must be able to tell a wrong answer from a check that did not happen.
                let passed = here().and_then(|course| check(&course, id.as_deref(), json));
                let code = passed
                    .inspect_err(|error| eprintln!("error: {error:#}"))
                    .map_or(2, |passed| u8::from(!passed));
                return Ok(code.into());
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
