//! A student's code as a program of its own, started afresh for each case.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Exercise;
use super::cases::{Cases, Group};
use super::compiler::{Builds, Compiled, Compiler, module};
use super::value::Value;
use super::wire::{OUT_OF_MEMORY, PANIC};
use crate::files::replace;
use crate::parallel::{cores, side_by_side};
use crate::sandbox::{Permit, Role, Sandbox, run_unconfined};
use crate::supervise::{Ending, OUTPUT_LIMIT_MB, read_start};

/// For one case. A solution takes milliseconds; the rest is for a slow method.
pub const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Lets a student paste a `dmatrix![…]` from a statement or a failure, with no import.
pub const MACROS: &str = "#[allow(unused_imports)]\n#[macro_use]\nextern crate nalgebra;\n";

const INPUT: &str = "input";
const ANSWER: &str = "answer";

#[derive(Debug)]
pub struct Run {
    pub outcome: Outcome,
    pub printed: String,
}

#[derive(Debug)]
pub enum Outcome {
    Returned(Value),
    /// `place` is `file:line:column` in the student's file, or empty.
    Panicked {
        place: String,
        message: String,
    },
    /// With the limit that it passed.
    TimedOut(Duration),
    Flooded,
    OutOfMemory,
    TooManyThreads,
    StackOverflow,
    /// The program ended, but the function had not returned.
    Ended(ExitStatus),
}

/// Compiles one answer, with none of the student's other files in reach, for a check and a mark alike.
pub fn build_answer(
    compiler: &Compiler,
    folder: &Path,
    builds: Builds,
    exercise: &Exercise,
    code: &str,
) -> Result<Compiled> {
    let file = folder.join(exercise.path());
    // The folder may hold the last answer that was built in it.
    fs::remove_dir_all(file.with_file_name("")).ok();
    replace(&file, code)?;
    build(compiler, folder, builds, &[(exercise, file)])
}

/// Compiles files into one program, each holding an attempt at the exercise beside it.
pub fn build(
    compiler: &Compiler,
    folder: &Path,
    builds: Builds,
    attempts: &[(&Exercise, PathBuf)],
) -> Result<Compiled> {
    let (mut modules, mut entries) = (String::new(), String::new());
    for (index, (exercise, file)) in attempts.iter().enumerate() {
        let name = format!("exercise_{index}");
        let signature = &exercise.signature;
        modules += &module(&name, file);
        entries += &format!(
            "({:?}, |input| harness::answer::<{}>(input, {})),\n",
            exercise.path(),
            signature.types(),
            signature.call(&format!("{name}::{}", signature.name)),
        );
    }
    let main = format!(
        "{MACROS}use harness::prelude::*;\n{modules}\
         #[global_allocator]\nstatic MEMORY: harness::Capped = harness::Capped;\n\
         fn main() {{ harness::serve(&[\n{entries}]) }}\n"
    );
    compiler.compile(folder, builds, &main, &["harness", "nalgebra"])
}

/// Runs the program's attempt number `index` on the cases. The groups run in parallel, but on no
/// more threads than there are cores, since some systems measure the timeout by the wall clock.
pub fn run(executable: &Path, index: usize, cases: &Cases) -> Result<Vec<Vec<Run>>> {
    let groups = &cases.groups;
    side_by_side(groups, cores(), |group| {
        run_group(group, |input| {
            let (_scratch, command, answer) = set_out(executable, index, input)?;
            Run::new(run_unconfined(command, TIME_LIMIT)?, answer, TIME_LIMIT)
        })
    })
    .into_iter()
    .collect()
}

/// Runs a program of one attempt on a group, with `time` of the processor for each case.
pub fn run_confined(
    sandbox: &Sandbox,
    executable: &Path,
    group: &Group,
    time: Duration,
) -> Result<Vec<Run>> {
    run_group(group, |input| {
        let (scratch, command, answer) = set_out(executable, 0, input)?;
        let permit = Permit {
            role: Role::Program,
            read: &[executable.to_owned(), scratch.path().join(INPUT)],
            write: &scratch.path().join(ANSWER),
            time,
        };
        let ended = sandbox.run(command, &permit)?;
        let has_finished = ended.0.is_success();
        let run = Run::new(ended, answer, time)?;
        if !has_finished || !matches!(run.outcome, Outcome::Returned(_)) {
            ensure_room()?;
        }
        Ok(run)
    })
}

/// A full disk makes a program fail to print or to answer, which would look like its own fault.
fn ensure_room() -> Result<()> {
    let most_that_it_writes = vec![0; (2 * OUTPUT_LIMIT_MB as usize) << 20];
    tempfile::tempfile()
        .and_then(|mut file| file.write_all(&most_that_it_writes))
        .with_context(|| format!("cannot write in {}", tempfile::env::temp_dir().display()))
}

fn run_group(group: &Group, run_case: impl Fn(&Value) -> Result<Run>) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for case in &group.cases {
        let run = run_case(&case.input)?;
        let returned = matches!(run.outcome, Outcome::Returned(_));
        runs.push(run);
        if !returned {
            break;
        }
    }
    Ok(runs)
}

/// A folder for one case, the command, and the file that will hold the answer. That is opened now,
/// so that the program cannot put a link to another file in its place.
fn set_out(executable: &Path, index: usize, input: &Value) -> Result<(TempDir, Command, File)> {
    let scratch = tempfile::tempdir()?;
    let (input_file, answer_file) = (scratch.path().join(INPUT), scratch.path().join(ANSWER));
    fs::write(&input_file, input.to_string())?;
    let answer = File::create_new(&answer_file)?;
    let mut command = Command::new(executable);
    command
        .arg(index.to_string())
        .args([&input_file, &answer_file])
        .current_dir(&scratch);
    Ok((scratch, command, answer))
}

impl Run {
    fn new((ending, printed): (Ending, String), answer: File, limit: Duration) -> Result<Self> {
        let answer = read_start(answer)?;
        let outcome = match ending {
            Ending::TimedOut => Outcome::TimedOut(limit),
            Ending::Flooded => Outcome::Flooded,
            Ending::OutOfMemory => Outcome::OutOfMemory,
            Ending::TooManyThreads => Outcome::TooManyThreads,
            Ending::Exited(_) if !answer.is_empty() => read_answer(&answer),
            Ending::Exited(status) if status.code() == Some(OUT_OF_MEMORY) => Outcome::OutOfMemory,
            Ending::Exited(_) if printed.contains("has overflowed its stack") => {
                Outcome::StackOverflow
            }
            Ending::Exited(status) => Outcome::Ended(status),
        };
        Ok(Self { outcome, printed })
    }
}

fn read_answer(answer: &str) -> Outcome {
    match answer
        .strip_prefix(PANIC)
        .and_then(|rest| rest.split_once('\n'))
    {
        Some((place, message)) => Outcome::Panicked {
            place: place.to_owned(),
            message: message.to_owned(),
        },
        // Only an answer that was cut off at the limit is no value.
        None => Value::parse(answer).map_or(Outcome::Flooded, Outcome::Returned),
    }
}
