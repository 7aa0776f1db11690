//! Records an assignment's visible and hidden cases.

use anyhow::{Context, Result};

use super::grader::Task;
use crate::exercise::Source;
use crate::exercise::cases::Cases;
use crate::exercise::compiler::Compiler;
use crate::exercise::record::{Recorder, VISIBLE_SEED};
use crate::exercise::verify::check_recording;
use crate::teach::Assignment;

/// A sound exercise is let down by perhaps one seed in a hundred.
const SEEDS_TO_TRY: u64 = 20;

pub fn record(assignment: &Assignment, compiler: &Compiler) -> Result<Vec<Task>> {
    let sources = assignment.sources();
    let recorder = Recorder::build(compiler, sources)?;
    let task = |(index, source): (usize, &Source)| {
        let first = assignment.seed.for_exercise(&source.exercise.id);
        Ok(Task {
            exercise: source.exercise.without_solution(),
            visible: recorder.record(index, VISIBLE_SEED)?.cases,
            hidden: fair_cases(&recorder, index, source, first)?,
        })
    };
    sources.iter().enumerate().map(task).collect()
}

/// From the first seed, counting up, on which every right solution passes and every mistake fails.
fn fair_cases(recorder: &Recorder, index: usize, source: &Source, first: u64) -> Result<Cases> {
    let try_seed = |later: u64| {
        let recording = recorder.record(index, first.wrapping_add(later))?;
        check_recording(source, &recording).map(|()| recording.cases)
    };
    let id = &source.exercise.id;
    (1..SEEDS_TO_TRY)
        .fold(try_seed(0), |found, later| found.or_else(|_| try_seed(later)))
        .with_context(|| {
            format!("none of {SEEDS_TO_TRY} seeds gives fair cases for {id}; mend it until `foml teach verify` passes")
        })
}
