//! The `foml teach` commands: an instructor's own exercises, from writing them to the gradebook.

pub mod assignment;
pub mod deadline;
mod editor;
pub mod grade;
pub mod gradescope;
pub mod intake;
pub mod marks;
mod new;
mod privacy;
mod publish;
mod release;
pub mod seed;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Subcommand, value_parser};

use crate::course::Course;

pub use assignment::Assignment;

#[derive(Subcommand)]
#[command(after_help = "Example: foml teach init my-course")]
pub enum Command {
    /// Start a course of your own, with every lesson and exercise to edit
    #[command(after_help = "Example: foml teach init my-course")]
    Init {
        /// A new or empty folder
        dir: PathBuf,
    },
    /// Write the course as students may see it: without withheld lessons or exercises' sources
    #[command(after_help = "Example: foml teach publish ../course.zip")]
    Publish {
        /// A zip, or a folder such as a clone of the repository that students use
        #[arg(value_name = "ZIP-OR-DIR")]
        out: PathBuf,
    },
    /// Start an exercise of your own, in an assignment's private folder
    #[command(after_help = "Example: foml teach new ../private/hw1 weighted-mean")]
    New {
        /// The assignment's folder, outside the course. A new one gives the assignment its name
        dir: PathBuf,
        /// The exercise's name, in words joined by hyphens
        exercise: String,
    },
    /// Prove that each exercise's stub fails, its solutions pass, and its known mistakes are recognised
    #[command(
        after_help = "Example: foml teach verify ../private/hw1\nExample: foml teach verify 08-projection --seeds 100"
    )]
    Verify {
        /// An assignment's folder, exercises, or both [default: all of the assignment or course here]
        #[arg(value_name = "DIR-OR-ID")]
        ids: Vec<String>,
        /// How many sets of inputs to try
        #[arg(long, value_name = "COUNT", default_value_t = verify::USUAL_SEEDS, value_parser = value_parser!(u64).range(1..))]
        seeds: u64,
    },
    /// Verify an assignment, then write the zip that students add to their copies
    #[command(after_help = "Example: foml teach release ../private/hw1 --out assignments")]
    Release {
        /// The assignment's folder or file
        #[arg(default_value = ".")]
        assignment: PathBuf,
        /// A zip, or the folder to put NAME.zip in [default: the assignment's]
        #[arg(long, value_name = "ZIP-OR-DIR")]
        out: Option<PathBuf>,
        /// Allow the course's own exercises, although their solutions are public
        #[arg(long)]
        allow_bundled: bool,
    },
    /// Grade a class in a sandbox, on hidden cases, and write its marks and feedback
    Grade(Box<grade::Args>),
    /// Write an autograder zip for Gradescope
    Gradescope(gradescope::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Init { dir } => publish::init(&dir)?,
            Self::Publish { out } => publish::publish(&Course::here()?, &out)?,
            Self::New { dir, exercise } => new::new(&dir, &exercise)?,
            Self::Verify { ids, seeds } => return Ok(u8::from(!verify::run(&ids, seeds)?).into()),
            Self::Release {
                assignment,
                out,
                allow_bundled,
            } => release::release(&assignment, out.as_deref(), allow_bundled)?,
            Self::Grade(args) => args.run()?,
            Self::Gradescope(args) => args.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
