//! Where a student stands, by lesson and in all.

use anstream::println;
use anstyle::Style;
use anyhow::Result;

use super::agenda::{exercises_of, first_unsolved};
use super::progress::Standing;
use super::release::Terms;
use super::report::{label, share};
use crate::course::Course;
use crate::exercise::Exercise;
use crate::exercise::explain::{BOLD, GOOD};

const BAR_WIDTH: usize = 30;

/// Prints each exercise with the result of its last check.
pub fn list(course: &Course) -> Result<()> {
    let exercises = exercises_of(course)?;
    println!("{}", by_lesson(course, &exercises)?);
    if let Some(exercise) = first_unsolved(course, &exercises)? {
        println!(
            "Next: edit {}, then run `foml check {}`.",
            exercise.path(),
            exercise.id
        );
    }
    Ok(())
}

/// A line for each exercise under its lesson or assignment, and then the total.
pub fn by_lesson(course: &Course, exercises: &[Exercise]) -> Result<String> {
    let id_width = exercises.iter().map(|exercise| exercise.id.len()).max();
    let section = |heading: &str, note: &str, exercises: &[Exercise]| -> Result<String> {
        let standings = Standing::of_each(course, exercises)?;
        let rows = standings
            .iter()
            .map(|standing| row(standing, id_width.unwrap_or(0)));
        let (points, rows) = (points(&standings), String::from_iter(rows));
        Ok(format!("{BOLD}{heading}{BOLD:#}: {points}\n{note}{rows}"))
    };
    let assignments = Terms::all(course)?;
    let mut practice = exercises.to_vec();
    practice.retain(|exercise| {
        assignments
            .iter()
            .all(|terms| !terms.exercises.contains(&exercise.id))
    });
    let mut text = String::new();
    for lesson in practice.chunk_by(|a, b| a.lesson == b.lesson) {
        text += &section(&lesson[0].lesson, "", lesson)?;
    }
    for terms in &assignments {
        let own = terms.among(exercises);
        if own.len() == terms.exercises.len() {
            let heading = format!("Assignment {}, {}", terms.name, terms.title);
            text += "\n";
            text += &section(&heading, &(terms.deadline() + "\n"), &own)?;
        }
    }
    let total = total(&Standing::of_each(course, exercises)?);
    Ok(format!("{}\n{BOLD}{total}{BOLD:#}", text.trim_start()))
}

fn row(standing: &Standing, id_width: usize) -> String {
    let Standing {
        exercise,
        score,
        doubt,
    } = standing;
    let (label, style) = doubt.map_or(label(score.status), |doubt| (doubt, Style::new()));
    let points = match exercise.points {
        0 => String::new(),
        most => format!("{}/{most}", score.points),
    };
    format!(
        "  {:id_width$}  {style}{label:18}{style:#} {points:>6}  {}\n",
        exercise.id, exercise.title
    )
}

pub fn total(standings: &[Standing]) -> String {
    format!(
        "Total: {}; {} of {} passed",
        points(standings),
        solved(standings),
        standings.len()
    )
}

/// The total, behind a bar that fills as exercises are passed.
pub fn bar(standings: &[Standing]) -> String {
    let filled = BAR_WIDTH * solved(standings) / standings.len().max(1);
    let (done, left) = ("#".repeat(filled), "-".repeat(BAR_WIDTH - filled));
    format!("[{GOOD}{done}{GOOD:#}{left}] {}", total(standings))
}

fn solved(standings: &[Standing]) -> usize {
    standings
        .iter()
        .filter(|standing| standing.is_solved())
        .count()
}

fn points(standings: &[Standing]) -> String {
    let earned = standings
        .iter()
        .fold(0.0, |sum, standing| sum + standing.score.points);
    share(
        earned,
        standings
            .iter()
            .map(|standing| standing.exercise.points)
            .sum(),
    )
}
