//! A lesson's exercises in full, in place of the notebook's short list of them.

use anyhow::{Context, Result};

use super::html::{self, Element};
use super::markdown;
use crate::course::{Course, Lesson};
use crate::exercise::{Exercise, listing, points_in_words};

pub fn read(course: &Course, lesson: &Lesson, exercises: &[Exercise]) -> Result<Element> {
    if exercises.is_empty() {
        return markdown::read(&listing(course, &lesson.name)?);
    }
    let mut section = markdown::read(
        "## Exercises\n\nEach is one Rust function to write in your own copy of the course, \
         which `cargo foml init ../my-course` makes.",
    )?;
    for exercise in exercises {
        let shown = in_full(exercise).with_context(|| format!("in exercise {}", exercise.id))?;
        section = section.holding(shown);
    }
    Ok(section)
}

fn in_full(exercise: &Exercise) -> Result<Element> {
    let Exercise {
        id,
        title,
        statement,
        ..
    } = exercise;
    let points = points_in_words(exercise.points);
    let mut shown = markdown::read(&format!(
        "### {title}\n\n{statement}\n\n\
         Complete `exercises/{id}.rs`, then run `foml check {id}` ({points})."
    ))?
    .with("class", "exercise")
    .holding(code(&exercise.stub));
    for (hint, number) in exercise.hints.iter().zip(1..) {
        shown = shown.holding(folded(&format!("Hint {number}"), markdown::read(hint)?));
    }
    if let Some(solved) = &exercise.solved {
        shown = shown.holding(folded("Solution", code(solved)));
    }
    Ok(shown)
}

/// An exercise's file without its opening comment, which repeats the statement.
fn code(file: &str) -> Element {
    let lines = file
        .lines()
        .skip_while(|line| line.starts_with("//!") || line.is_empty());
    html::code_block(html::RUST, &Vec::from_iter(lines).join("\n"))
}

fn folded(summary: &str, content: Element) -> Element {
    Element::new("details")
        .holding(Element::new("summary").holding(summary))
        .holding(content)
}
