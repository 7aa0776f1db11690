//! `foml check`: says how one answer does, or all of them.

use anstream::println;
use anyhow::Result;
use serde::Serialize;

use super::agenda::{exercises_of, next_unsolved};
use super::checker::{Checked, Checker};
use super::progress::Score;
use super::release::Terms;
use super::table;
use crate::course::Course;
use crate::exercise::judge::Status;
use crate::exercise::{Exercise, find};

/// An element of the array that `--json` prints.
#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    lesson: &'a str,
    path: String,
    #[serde(flatten)]
    score: Score,
    max_points: u32,
}

/// Checks the exercise or assignment called `id`, or all. Returns whether everything checked has passed.
pub fn check(course: &Course, id: Option<&str>, json: bool) -> Result<bool> {
    let all = exercises_of(course)?;
    let several = match id {
        Some(name) => Terms::exercises_named(course, &all, name)?,
        None => Some(all.clone()),
    };
    let chosen = match &several {
        Some(several) => several,
        None => std::slice::from_ref(find(&all, id.unwrap_or_default())?),
    };
    let results = Checker::new(course).check_all(chosen)?;
    let passed = results.iter().all(Checked::has_passed);
    if json {
        let rows = chosen.iter().zip(&results).map(|(exercise, checked)| Row {
            id: &exercise.id,
            lesson: &exercise.lesson,
            path: exercise.path(),
            score: checked.score,
            max_points: exercise.points,
        });
        println!("{}", serde_json::to_string_pretty(&Vec::from_iter(rows))?);
    } else if several.is_some() {
        println!("{}", summary(course, chosen, &results)?);
    } else {
        println!("{}", results[0].in_full(&chosen[0]));
        if passed && let Some(next) = next_unsolved(course, &all, &chosen[0])? {
            println!("\nNext: {}, in {}", next.title, next.path());
        }
    }
    Ok(passed)
}

/// The table of results, and the explanation of the first that went wrong.
pub fn summary(course: &Course, all: &[Exercise], results: &[Checked]) -> Result<String> {
    let table = table::by_lesson(course, all)?;
    let is_trouble =
        |checked: &Checked| !matches!(checked.score.status, Status::Passed | Status::Todo);
    Ok(match results.iter().position(is_trouble) {
        Some(first) => format!("{table}\n\n{}", results[first].in_full(&all[first])),
        None => table,
    })
}
