//! The list of exercises that closes a lesson.

use anyhow::Result;

use super::Exercise;
use crate::course::Course;
use crate::text::counted;

/// The Markdown for the cell tagged `exercises` in the lesson called `lesson_name`.
pub fn listing(course: &Course, lesson_name: &str) -> Result<String> {
    let mut exercises = Exercise::all(course)?;
    exercises.retain(|exercise| exercise.lesson == lesson_name);
    let Some(first) = exercises.first() else {
        return Ok("## Exercises\n\nThis lesson has no graded exercises.".to_owned());
    };
    let items: String = exercises
        .iter()
        .map(
            |Exercise {
                 id, title, points, ..
             }| format!("- `{id}`: {title} ({})\n", points_in_words(*points)),
        )
        .collect();
    Ok(format!(
        "## Exercises\n\n{items}\n\
         Each is one Rust function to write, in your own copy of the course. If you have no copy yet, \
         make one with `cargo foml init ../my-course`. In that folder, open `exercises/{id}.rs`, \
         replace the `todo!()`, and run `foml check {id}`. If you are stuck, `foml hint {id}` gives one hint at a time.",
        id = first.id
    ))
}

pub fn points_in_words(points: u32) -> String {
    counted(points, "point")
}
