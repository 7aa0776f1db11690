//! `foml hint` and `foml solution`.

use anstream::println;
use anyhow::{Context, Result, ensure};

use super::progress::Progress;
use super::release::Terms;
use crate::course::Course;
use crate::exercise::value::enclose;
use crate::exercise::{Exercise, find};

/// The hints given so far, and one more. `asking` is what the student did to get them.
pub fn hints(course: &Course, exercise: &Exercise, asking: &str) -> Result<String> {
    let (id, count) = (&exercise.id, exercise.hints.len());
    let progress = Progress::update(course, id, |progress| {
        progress.hints = count.min(progress.hints + 1)
    })?;
    let shown: String = (1..=progress.hints)
        .zip(&exercise.hints)
        .map(|(number, hint)| enclose(&format!("Hint {number} of {count}: "), hint, "\n\n"))
        .collect();
    Ok(match exercise.solved {
        _ if progress.hints < count => format!("{shown}{asking} again for the next one."),
        Some(_) => format!("{shown}That was the last hint. `foml solution {id}` shows a solution."),
        None => format!("{shown}That was the last hint."),
    })
}

/// Prints the solved file, and nothing else.
pub fn solution(course: &Course, id: &str) -> Result<()> {
    let exercises = Exercise::all(course)?;
    let exercise = find(&exercises, id)?;
    for Terms {
        name, exercises, ..
    } in Terms::all(course)?
    {
        ensure!(
            !exercises.contains(&exercise.id),
            "{0} is part of the assignment {name}, so it has no solution to show; `foml hint {0}` costs nothing",
            exercise.id
        );
    }
    let solved = (exercise.solved.as_ref())
        .with_context(|| format!("this course does not show the solution of {}", exercise.id))?;
    println!("{}", solved.trim_end());
    Ok(())
}
