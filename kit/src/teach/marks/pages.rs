//! The templates. Every value is escaped as it goes into a page.

use anyhow::Result;
use handlebars::{Handlebars, no_escape};
use serde::Serialize;

use crate::exercise::judge::Status;

pub struct Pages {
    html: Handlebars<'static>,
    text: Handlebars<'static>,
}

#[derive(Serialize)]
pub struct Heading<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
}

/// How a page names a status, and the class that colours it.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Label {
    pub words: &'static str,
    pub class: &'static str,
}

impl Label {
    pub const PASSED: Self = Self::new("Passed", "passed");
    pub const PARTLY: Self = Self::new("Partly right", "partly");
    pub const WRONG: Self = Self::new("Wrong answers", "wrong");
    pub const CRASHED: Self = Self::new("Crashed", "crashed");
    pub const TIMED_OUT: Self = Self::new("Timed out", "timeout");
    pub const BROKEN: Self = Self::new("Does not compile", "broken");
    pub const UNTRIED: Self = Self::new("Not attempted", "untried");
    pub const ALL: [Self; 7] = [
        Self::PASSED,
        Self::PARTLY,
        Self::WRONG,
        Self::CRASHED,
        Self::TIMED_OUT,
        Self::BROKEN,
        Self::UNTRIED,
    ];

    const fn new(words: &'static str, class: &'static str) -> Self {
        Self { words, class }
    }

    pub fn of(status: Status, points: f64) -> Self {
        match status {
            Status::Passed => Self::PASSED,
            Status::Failed if points > 0.0 => Self::PARTLY,
            Status::Failed => Self::WRONG,
            Status::Crashed => Self::CRASHED,
            Status::Timeout => Self::TIMED_OUT,
            Status::CompileError => Self::BROKEN,
            Status::Todo => Self::UNTRIED,
        }
    }
}

impl Pages {
    pub fn new() -> Result<Self> {
        let (mut html, mut text) = (Handlebars::new(), Handlebars::new());
        html.set_strict_mode(true);
        html.register_partial("style", include_str!("templates/style.css"))?;
        html.register_partial("head", include_str!("templates/head.hbs"))?;
        html.register_partial("prose", include_str!("templates/prose.hbs"))?;
        html.register_template_string("feedback", include_str!("templates/feedback.hbs"))?;
        html.register_template_string("report", include_str!("templates/report.hbs"))?;
        html.register_template_string("report-row", include_str!("templates/report-row.hbs"))?;
        text.set_strict_mode(true);
        text.register_escape_fn(no_escape);
        text.register_template_string("feedback", include_str!("templates/feedback.txt.hbs"))?;
        Ok(Self { html, text })
    }

    pub fn render(&self, name: &str, data: &impl Serialize) -> Result<String> {
        Ok(self.html.render(name, data)?)
    }

    pub fn render_as_text(&self, name: &str, data: &impl Serialize) -> Result<String> {
        Ok(self.text.render(name, data)?)
    }
}

/// An author's sentence, cut at its backticks. Every second piece is code.
#[derive(Serialize)]
pub struct Piece {
    text: String,
    is_code: bool,
}

pub fn pieces(sentence: &str) -> Vec<Piece> {
    let piece = |(place, text): (usize, &str)| Piece {
        text: text.to_owned(),
        is_code: place % 2 == 1,
    };
    sentence.split('`').enumerate().map(piece).collect()
}

/// To the nearest whole number, and 0 of nothing.
pub fn percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).round() as u32
}
