//! A source's opening comment: `# Title`, the statement, `## Hints` and a numbered list.

use anyhow::{Context, Result, ensure};

pub struct Prose {
    pub title: String,
    pub statement: String,
    pub example: String,
    pub hints: Vec<String>,
}

impl Prose {
    pub fn parse(markdown: &str) -> Result<Self> {
        let (title, rest) = markdown
            .strip_prefix("# ")
            .and_then(|rest| rest.split_once('\n'))
            .context("the file must open with `//! # Its title`")?;
        let (statement, list) = rest
            .split_once("\n## Hints\n")
            .context("the statement must be followed by `//! ## Hints` and a numbered list")?;
        let (example, _) = statement
            .rsplit_once("```rust\n")
            .and_then(|(_, block)| block.split_once("```"))
            .context("the statement needs a worked example: a ```rust block with a `let` for each parameter, and `let expected = …;`")?;

        let mut hints: Vec<String> = Vec::new();
        for line in list.trim().lines() {
            match line.split_once(". ") {
                Some((number, start)) if number.parse::<u32>().is_ok() => {
                    hints.push(start.to_owned())
                }
                _ => {
                    let hint = hints
                        .last_mut()
                        .context("the hints must be a numbered list")?;
                    hint.push('\n');
                    hint.push_str(line.trim_prefix("   "));
                }
            }
        }
        ensure!(!hints.is_empty(), "there are no hints under `## Hints`");
        Ok(Self {
            title: title.trim().to_owned(),
            statement: statement.trim().to_owned(),
            example: example.to_owned(),
            hints: hints.iter().map(|hint| hint.trim().to_owned()).collect(),
        })
    }

    pub fn as_comment(&self, id: &str) -> String {
        let Self {
            title, statement, ..
        } = self;
        let markdown = format!(
            "# {title}\n\n{statement}\n\nRun `foml check {id}`, or `foml hint {id}` if you are stuck."
        );
        let lines: Vec<_> = markdown
            .lines()
            .map(|line| format!("//! {line}").trim_end().to_owned())
            .collect();
        lines.join("\n")
    }
}
