//! The words and colours of a check's result.

use anstyle::Style;
use console::Term;

use super::progress::Score;
use crate::exercise::explain::{BAD, BOLD, GOOD};
use crate::exercise::judge::Status;
use crate::exercise::{Exercise, points_in_words};

pub fn label(status: Status) -> (&'static str, Style) {
    match status {
        Status::Todo => ("to do", Style::new()),
        Status::Passed => ("passed", GOOD),
        Status::Failed => ("failed", BAD),
        Status::CompileError => ("does not compile", BAD),
        Status::Timeout => ("timed out", BAD),
        Status::Crashed => ("crashed", BAD),
    }
}

pub fn headline(exercise: &Exercise, score: Score) -> String {
    let (label, style) = label(score.status);
    let share = share(score.points, exercise.points);
    format!(
        "{BOLD}{}{BOLD:#}: {style}{label}{style:#}, {share}",
        exercise.id
    )
}

/// A line at a terminal that says what is going on, until the next one replaces it.
pub fn passing_note(text: &str) {
    let terminal = Term::stderr();
    if terminal.is_term() {
        let _ = terminal
            .clear_line()
            .and_then(|()| terminal.write_str(text));
    }
}

/// Such as "1.5 of 3 points".
pub fn share(earned: f64, most: u32) -> String {
    match most {
        0 => "not for points".to_owned(),
        _ => format!(
            "{} of {}",
            (100.0 * earned).round() / 100.0,
            points_in_words(most)
        ),
    }
}
