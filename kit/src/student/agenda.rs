//! The exercises that a student has, and which to do next.

use anyhow::{Result, ensure};

use super::progress::Standing;
use super::release::Terms;
use crate::course::Course;
use crate::exercise::{Exercise, store};

/// The exercises of the student's copy `course`.
pub fn exercises_of(course: &Course) -> Result<Vec<Exercise>> {
    ensure!(
        store::is_copy(&course.root),
        "{} is the course itself, not a student's copy; make yours with `cargo foml init ../my-course`, and work in there",
        course.root.display()
    );
    Exercise::all(course)
}

/// Where to start: in the open assignment that is due soonest, or else in the lessons.
pub fn first_unsolved(course: &Course, all: &[Exercise]) -> Result<Option<Exercise>> {
    let open = Terms::all(course)?.into_iter().filter(Terms::is_open);
    for exercise in open.flat_map(|terms| terms.among(all)).chain(all.to_vec()) {
        if !Standing::of(course, &exercise)?.is_solved() {
            return Ok(Some(exercise));
        }
    }
    Ok(None)
}

/// The first unsolved exercise after `last`, going round to the start and ending with `last` itself.
pub fn next_unsolved<'a>(
    course: &Course,
    all: &'a [Exercise],
    last: &Exercise,
) -> Result<Option<&'a Exercise>> {
    let later = all
        .iter()
        .skip_while(|exercise| exercise.id != last.id)
        .skip(1);
    for exercise in later.chain(all) {
        if !Standing::of(course, exercise)?.is_solved() {
            return Ok(Some(exercise));
        }
    }
    Ok(None)
}
