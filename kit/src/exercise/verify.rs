//! `foml teach verify`: proof that each exercise can be passed, and can be failed.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;

use anstream::println;
use anyhow::{Context, Result, bail, ensure};

use super::Source;
use super::cases::{Cases, Group};
use super::compiler::{Builds, Compiler};
use super::judge::{Status, Verdict};
use super::program::{self, Outcome, Run};
use super::record::{Recorder, Recording, VISIBLE_SEED};
use crate::course::Course;
use crate::parallel::{cores, side_by_side};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Practice,
    /// Other seeds must then give inputs that students have not seen.
    Marks,
}

/// Verifies `sources` on `seeds` seeds. Returns the cases that students get, if all are sound.
pub fn verify(
    course: &Course,
    sources: &[Source],
    seeds: u64,
    purpose: Purpose,
) -> Result<Option<Vec<Cases>>> {
    let compiler = Compiler::prepare(course)?;
    let scratch = tempfile::tempdir()?;
    let (recorder, executable) = thread::scope(|scope| {
        let handed_out = scope.spawn(|| build_handed_out_files(&compiler, scratch.path(), sources));
        let recorder = Recorder::build(&compiler, sources);
        (
            recorder,
            handed_out.join().expect("compiling does not panic"),
        )
    });
    let (recorder, executable) = (recorder?, executable?);

    let numbered: Vec<_> = sources.iter().enumerate().collect();
    let outcomes = side_by_side(&numbered, cores(), |&(index, source)| {
        let visible = recorder.record(index, VISIBLE_SEED)?;
        check_handed_out_files(&executable, index, &visible.cases)?;
        check_recording(source, &visible).with_context(|| format!("with seed {VISIBLE_SEED}"))?;
        for seed in (VISIBLE_SEED..).take(seeds as usize).skip(1) {
            let recording = recorder.record(index, seed)?;
            if purpose == Purpose::Marks {
                check_secrecy(source, &visible.cases, &recording.cases)?;
            }
            check_recording(source, &recording).with_context(|| format!("with seed {seed}"))?;
        }
        anyhow::Ok(visible.cases)
    });
    for (Source { exercise, .. }, outcome) in sources.iter().zip(&outcomes) {
        match outcome {
            Ok(_) => println!("ok      {}", exercise.id),
            Err(error) => println!("FAILED  {}: {error:#}", exercise.id),
        }
    }
    Ok(outcomes.into_iter().map(Result::ok).collect())
}

/// Stubs and solved files are compiled as a student's are: on their own, with nalgebra alone.
fn build_handed_out_files(
    compiler: &Compiler,
    folder: &Path,
    sources: &[Source],
) -> Result<PathBuf> {
    let mut attempts = Vec::new();
    for Source { exercise, .. } in sources {
        let solved = exercise
            .solved
            .as_ref()
            .context("a source always has its solution")?;
        for (kind, text) in [("stub", &exercise.stub), ("solved", solved)] {
            let file = folder.join(format!("{}.{kind}.rs", exercise.id));
            fs::write(&file, text)?;
            attempts.push((exercise, file));
        }
    }
    program::build(compiler, folder, Builds::Once, &attempts)?.require("the stubs and solved files")
}

/// The marks of a group whose hidden inputs are all visible could be had by looking the answers up.
fn check_secrecy(source: &Source, visible: &Cases, hidden: &Cases) -> Result<()> {
    let known = Vec::from_iter(visible.groups.iter().flat_map(|group| &group.cases));
    for (group, generator) in hidden.groups.iter().zip(&source.inputs) {
        ensure!(
            group
                .cases
                .iter()
                .any(|case| known.iter().all(|known| known.input != case.input)),
            "the hidden inputs from `{}` would be ones that students see; draw them from `random`",
            generator.function
        );
    }
    Ok(())
}

fn check_handed_out_files(executable: &Path, index: usize, cases: &Cases) -> Result<()> {
    for (offset, kind, wanted) in [
        (0, "stub", Status::Todo),
        (1, "solved file", Status::Passed),
    ] {
        let runs = program::run(executable, 2 * index + offset, cases)?;
        let status = Verdict::new(cases, &runs).status();
        ensure!(
            status == wanted,
            "the {kind}'s status is {status:?}, not {wanted:?}"
        );
    }
    Ok(())
}

/// Fails unless these cases tell every right solution from every known mistake.
pub fn check_recording(source: &Source, recording: &Recording) -> Result<()> {
    let cases = &recording.cases;
    ensure!(
        source.mistakes.len() >= 2,
        "an exercise needs two or more `mistake_…` functions"
    );
    for (group, generator) in cases.groups.iter().zip(&source.inputs) {
        ensure!(
            !a_constant_passes(cases, group),
            "a constant would pass every input from `{}`; vary the answers",
            generator.function
        );
    }
    for (index, mistake) in source.mistakes.iter().enumerate() {
        let runs = replay(recording, 1 + index);
        let name = &mistake.function;
        match Verdict::new(cases, &runs).mistake {
            Some(found) if found == index => {}
            Some(found) => bail!(
                "`{name}` gets the feedback of `{}`",
                source.mistakes[found].function
            ),
            None => bail!("`{name}` passes; add inputs that expose it"),
        }
    }
    for (index, alternative) in source.alternatives.iter().enumerate() {
        let runs = replay(recording, 1 + source.mistakes.len() + index);
        if let Some((
            case,
            Run {
                outcome: Outcome::Returned(got),
                ..
            },
        )) = Verdict::new(cases, &runs).failure
        {
            let difference = cases
                .rule
                .difference(&case.expected, got)
                .unwrap_or_default();
            bail!(
                "`{}` fails: {difference}, on\n{}",
                alternative.function,
                case.input.pretty()
            );
        }
    }
    Ok(())
}

/// The recorded answers of one function, as if a student's program had given them.
fn replay(recording: &Recording, function: usize) -> Vec<Vec<Run>> {
    let run = |answers: &Vec<super::Value>| Run {
        outcome: Outcome::Returned(answers[function].clone()),
        printed: String::new(),
    };
    recording
        .answers
        .iter()
        .map(|group| group.iter().map(run).collect())
        .collect()
}

/// Whether one fixed answer would do, or one number repeated to the right shape.
fn a_constant_passes(cases: &Cases, group: &Group) -> bool {
    let mut expected = group.cases.iter().map(|case| &case.expected);
    let numbers: Vec<f64> = expected.clone().flat_map(|value| value.numbers()).collect();
    let tolerance = cases.rule.tolerance(&numbers);
    numbers.iter().all(|x| (x - numbers[0]).abs() <= tolerance)
        || expected.all(|value| cases.rule.accepts(value, &group.cases[0].expected))
}
