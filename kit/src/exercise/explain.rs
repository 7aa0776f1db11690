//! Tells a student why their code failed, in a check and in a grader's feedback alike.

use anstyle::{AnsiColor, Style};

use super::Exercise;
use super::cases::{Case, Cases};
use super::diagnostic::Diagnostic;
use super::judge::{Status, Verdict};
use super::program::{Outcome, Run};
use super::value::enclose;
use super::wire::MEMORY_LIMIT_MB;
use crate::sandbox::THREAD_LIMIT;
use crate::supervise::OUTPUT_LIMIT_MB;
use crate::text::counted;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// How much of a student's printing, and how many of the compiler's messages, to show.
const SHOWN_LINES: usize = 40;
const SHOWN_CHARACTERS: usize = 200;
const SHOWN_MESSAGES: usize = 5;

const SVD_TRAP: &str = "If you are sure of your method, suspect nalgebra's SVD. It is wrong for a few \
    matrices, mostly ones with\ndependent rows or columns. Try `qr`, `cholesky` or `symmetric_eigen` in its place.";

pub fn todo(place: &str) -> String {
    format!(
        "\nReplace the `todo!()` in {place} with your code. The task is at the top of the file."
    )
}

/// The compiler's errors. Those in the generated caller would mean nothing to a student, so they become one sentence.
pub fn errors(exercise: &Exercise, diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error());
    if errors.clone().any(Diagnostic::misses_a_file) {
        return format!(
            "\n{} is checked and marked on its own, so it cannot use another file. Move what it needs into it.",
            exercise.path()
        );
    }
    let own = messages(errors.clone());
    let mut about_the_call = errors.filter(|error| error.is_about_the_call());
    if own.is_empty() && about_the_call.next().is_some() {
        return format!(
            "\n{} must keep this function, with its `pub`, its name and its types:\n\n    {}",
            exercise.path(),
            exercise.signature
        );
    }
    format!("\n{own}")
}

fn messages<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    let own = diagnostics.filter(|diagnostic| !diagnostic.is_about_the_call());
    own.take(SHOWN_MESSAGES)
        .map(|diagnostic| diagnostic.rendered.as_str())
        .collect()
}

/// Code that compiled and ran.
pub struct Attempt<'a> {
    pub exercise: &'a Exercise,
    pub code: &'a str,
    pub cases: &'a Cases,
    pub runs: &'a [Vec<Run>],
    pub diagnostics: &'a [Diagnostic],
}

impl Attempt<'_> {
    pub fn explain(&self, verdict: &Verdict) -> String {
        let Some((case, run)) = verdict.failure else {
            let first = self.runs.iter().flatten().next();
            return first
                .map(|run| printed("On the first input, your code printed", run))
                .unwrap_or_default();
        };
        let mut text = String::new();
        if let (Status::Todo, Outcome::Panicked { place, .. }) = (verdict.status(), &run.outcome) {
            return printed("On the smallest input, your code printed", run) + &todo(place);
        }
        for (group, passed) in self.cases.groups.iter().zip(&verdict.groups) {
            let (word, style) = if *passed {
                ("passes", GOOD)
            } else {
                ("fails ", BAD)
            };
            text += &format!("  {style}{word}{style:#}  {}\n", group.description);
        }
        let warnings = messages(self.diagnostics.iter());
        if !warnings.is_empty() {
            text += &format!("\n{}\n", warnings.trim_end());
        }
        text += &section("The smallest input that fails", &self.arguments(case));
        text += &printed("Your code printed", run);
        if let Outcome::Returned(got) = &run.outcome {
            text += &section("Expected", &case.expected.pretty());
            text += &section("Got", &got.pretty());
        }
        let known = verdict
            .mistake
            .map(|index| self.cases.feedback[index].clone());
        let diagnosis = known.unwrap_or_else(|| self.diagnosis(case, &run.outcome));
        text + &format!("\n{BOLD}{diagnosis}{BOLD:#}")
    }

    fn arguments(&self, case: &Case) -> String {
        let arguments = self
            .exercise
            .signature
            .parameters
            .iter()
            .zip(case.input.parts());
        arguments
            .map(|(parameter, value)| {
                enclose(
                    &format!("let {} = ", parameter.name),
                    &value.pretty(),
                    ";\n",
                )
            })
            .collect()
    }

    fn diagnosis(&self, case: &Case, outcome: &Outcome) -> String {
        match outcome {
            Outcome::Returned(got) => {
                let difference = self
                    .cases
                    .rule
                    .difference(&case.expected, got)
                    .unwrap_or_default();
                let uses_svd = [
                    ".svd",
                    "SVD::",
                    ".try_svd",
                    ".pseudo_inverse",
                    ".singular_values",
                ]
                .iter()
                .any(|call| self.code.contains(call));
                let trap = if uses_svd {
                    format!("\n\n{SVD_TRAP}")
                } else {
                    String::new()
                };
                format!("The answer is wrong: {difference}.{trap}")
            }
            Outcome::Panicked { place, message } => self.panic(place, message),
            Outcome::TimedOut(limit) => format!(
                "Your code was still running after {}, and was stopped. Look for a loop that never ends.",
                counted(limit.as_secs_f64(), "second")
            ),
            Outcome::TooManyThreads => {
                format!("Your code started more than {THREAD_LIMIT} threads, and was stopped.")
            }
            Outcome::Flooded => format!(
                "Your code printed or returned more than {OUTPUT_LIMIT_MB} MB, and was stopped. Look for a `println!` in a loop that never ends."
            ),
            Outcome::OutOfMemory => format!(
                "Your code asked for more than {MEMORY_LIMIT_MB} MB of memory, and was stopped. Look for a wrong size, or a Vec that grows for ever."
            ),
            Outcome::StackOverflow => {
                "Your code overflowed the stack. Look for a function that calls itself without end."
                    .to_owned()
            }
            Outcome::Ended(status) => {
                format!("The program ended ({status}) before your function returned an answer.")
            }
        }
    }

    fn panic(&self, place: &str, message: &str) -> String {
        let number = place
            .split(':')
            .nth(1)
            .and_then(|number| number.parse::<usize>().ok());
        let quote = number.and_then(|number| {
            let line = self.code.lines().nth(number.checked_sub(1)?)?;
            Some(format!(" at {place}\n\n  {number} | {}", line.trim()))
        });
        format!(
            "Your code panicked{}\n\n{}",
            quote.unwrap_or_default(),
            excerpt(message)
        )
    }
}

fn section(title: &str, body: &str) -> String {
    format!("\n{title}:\n{}", enclose("  ", body.trim_end(), "\n"))
}

fn printed(title: &str, run: &Run) -> String {
    if run.printed.is_empty() {
        return String::new();
    }
    section(title, &excerpt(&run.printed))
}

/// The start of what a student's code wrote, with nothing that would steer the terminal.
fn excerpt(text: &str) -> String {
    let mut lines = text.lines();
    let mut shown = String::new();
    for line in lines.by_ref().take(SHOWN_LINES) {
        let mut characters = line.chars().filter(|c| *c == '\t' || !c.is_control());
        shown.extend(characters.by_ref().take(SHOWN_CHARACTERS));
        shown += if characters.next().is_some() {
            "…\n"
        } else {
            "\n"
        };
    }
    match lines.count() {
        0 => shown.trim_end().to_owned(),
        more => format!("{shown}… and {more} more lines"),
    }
}
