//! Finding the maths in text, as JupyterLab does.
//!
//! JupyterLab lifts maths out before it reads the Markdown, so `_`, `*` and `|` mean nothing to
//! Markdown inside a formula, and formulas work in raw HTML. Doing the same keeps the two alike.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::{Captures, Regex};

use super::html::Node;
use super::tex::Formula;
use crate::text::{excerpt, pattern};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\$?|\\[{}$]|[{}]|\n\s*\n"));
static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"@@maths([0-9]+)@@"));
static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[a-zA-Z]{2,}|[_^]\{"));
static OTHER_DELIMITER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[(\[]"));

/// Text in which markers stand for the formulas.
pub struct Lifted {
    pub text: String,
    formulas: Vec<String>,
}

/// Lifts the formulas out of `text`. None starts in the ranges of `code`.
pub fn lift(text: &str, code: &[Range<usize>]) -> Result<Lifted> {
    let in_code = |at: usize| code.iter().any(|range| range.contains(&at));
    let mut lifted = Lifted {
        text: String::new(),
        formulas: Vec::new(),
    };
    let mut copy_prose = |prose: Range<usize>, formula: Option<&str>| {
        let mut others = OTHER_DELIMITER.find_iter(&text[prose.clone()]);
        if let Some(other) = others.find(|other| !in_code(prose.start + other.start())) {
            bail!(
                "`{}`: write maths as $…$ or $$…$$, and a plain bracket without a backslash",
                excerpt(&text[prose.start + other.start()..])
            );
        }
        lifted.text += &text[prose];
        if let Some(formula) = formula {
            lifted.text += &format!("@@maths{}@@", lifted.formulas.len());
            lifted.formulas.push(formula.to_owned());
        }
        Ok(())
    };

    let mut copied = 0;
    let mut tokens = TOKEN.find_iter(text);
    while let Some(open) = tokens.next() {
        if !open.as_str().starts_with('$') || in_code(open.start()) {
            continue;
        }
        let end = closing(open.as_str(), &mut tokens);
        let Some(end) = end else {
            bail!(
                "`{}`: this {} is not closed; maths needs balanced braces and no blank line, \
                 and a plain dollar sign is written \\\\$",
                excerpt(&text[open.start()..]),
                open.as_str()
            );
        };
        check_surroundings(text, open.start()..end)?;
        copy_prose(copied..open.start(), Some(&text[open.start()..end]))?;
        copied = end;
    }
    copy_prose(copied..text.len(), None)?;
    Ok(lifted)
}

/// Where the formula ends: at the same delimiter, outside braces, within the paragraph.
fn closing(delimiter: &str, tokens: &mut regex::Matches) -> Option<usize> {
    let mut braces = 0_usize;
    for token in tokens {
        match token.as_str() {
            "{" => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            same if same == delimiter && braces == 0 => return Some(token.end()),
            blank if blank.starts_with('\n') => break,
            _ => {}
        }
    }
    None
}

fn check_surroundings(text: &str, range: Range<usize>) -> Result<()> {
    let formula = &text[range.clone()];
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    ensure!(
        !(starts_with_digit(&formula[1..]) && starts_with_digit(&text[range.end..])),
        "`{}` looks like two prices, but would be set as maths; write a dollar sign as \\\\$",
        excerpt(formula)
    );
    let quoted = |line: &str| line.trim_start().starts_with('>');
    let first_line = text[..range.start].rsplit('\n').next().unwrap_or_default();
    ensure!(
        !(quoted(first_line) && formula.lines().skip(1).any(quoted)),
        "`{}`: JupyterLab would read the quotation's > as maths; put the formula on one line",
        excerpt(formula)
    );
    Ok(())
}

impl Lifted {
    /// `text` with its formulas put back as they were written.
    pub fn restore(&self, text: &str) -> String {
        let source = |marker: &Captures| self.source(marker).unwrap_or(&marker[0]).to_owned();
        MARKER.replace_all(text, source).into_owned()
    }

    /// `text` with its formulas typeset.
    pub fn typeset(&self, text: &str) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        let mut copied = 0;
        for marker in MARKER.captures_iter(text) {
            if let Some(source) = self.source(&marker) {
                nodes.push(prose(&text[copied..marker.get_match().start()])?);
                nodes.push(Node::Formula(Formula::typeset(source)?));
                copied = marker.get_match().end();
            }
        }
        nodes.push(prose(&text[copied..])?);
        Ok(nodes)
    }

    fn source(&self, marker: &Captures) -> Option<&str> {
        let index: usize = marker[1].parse().ok()?;
        self.formulas.get(index).map(String::as_str)
    }
}

/// Text between formulas, in which MathJax would find nothing more and no TeX is left showing.
fn prose(text: &str) -> Result<Node> {
    if let Some(command) = COMMAND.find(text) {
        bail!(
            "`{}` would show as raw TeX; put maths between dollar signs, and code in backticks",
            excerpt(&text[command.start()..])
        );
    }
    // Markdown has already taken one backslash, and MathJax needs to see another.
    ensure!(
        !text.replace(r"\$", "").contains('$'),
        "`{}`: JupyterLab can take \\$ for the start of maths; write a dollar sign as \\\\$",
        excerpt(text)
    );
    Ok(Node::Text(text.replace(r"\$", "$")))
}
