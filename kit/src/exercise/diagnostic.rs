//! One of the messages that rustc writes as JSON.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::text::pattern;

#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    level: String,
    code: Option<Code>,
    /// As rustc would print it, in colour.
    pub rendered: String,
    spans: Vec<Span>,
}

#[derive(Debug, Deserialize)]
struct Code {
    code: String,
}

#[derive(Debug, Deserialize)]
struct Span {
    file_name: PathBuf,
    is_primary: bool,
    text: Vec<SourceLine>,
}

/// A line of source, and the column where the span starts, counted in characters from 1.
#[derive(Debug, Deserialize)]
struct SourceLine {
    text: String,
    highlight_start: usize,
}

/// The start of an item or macro call that reads another file.
static FILE_REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((pub\S*\s+)?mod\s+\w+\s*;|(\w*::)*include(_str|_bytes)?\s*!)"));

/// These methods read no `message`, whose wording changes between versions of rustc.
impl Diagnostic {
    /// The diagnostics in rustc's `output`, without the final count of errors and warnings.
    pub fn parse_all(output: &str) -> Vec<Self> {
        let parsed = output.lines().flat_map(serde_json::from_str::<Self>);
        let mut all = Vec::from_iter(parsed.filter(|item| item.is_error() || item.has_a_place()));
        if all.len() > 1 {
            all.pop_if(|last| !last.has_a_place());
        }
        all
    }

    pub fn is_error(&self) -> bool {
        self.level == "error"
    }

    /// Whether it points at code. The linker's errors and those of a full disk do not.
    pub fn has_a_place(&self) -> bool {
        !self.spans.is_empty()
    }

    /// Whether it is about a `mod` or an `include!` of a file that is not there.
    pub fn misses_a_file(&self) -> bool {
        // Of these errors, only that of a plain `mod` has a code.
        if let Some(Code { code }) = &self.code {
            return code == "E0583";
        }
        let primary = self.spans.iter().filter(|span| span.is_primary);
        primary.filter_map(|span| span.text.first()).any(|line| {
            let highlighted = line
                .text
                .chars()
                .skip(line.highlight_start.saturating_sub(1));
            FILE_REFERENCE.is_match(&String::from_iter(highlighted))
        })
    }

    /// Whether it is about the generated code that calls the exercise's function.
    pub fn is_about_the_call(&self) -> bool {
        self.spans
            .iter()
            .any(|span| span.is_primary && span.file_name.ends_with("main.rs"))
    }
}
