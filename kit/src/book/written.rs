//! The pages that are written by hand in `book/src`, and the files that they include.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::html::Element;
use super::links::in_course;
use super::markdown;
use super::page::{Block, Faults};
use crate::course::Course;
use crate::files::with_slashes;
use crate::text::pattern;

/// A directive, or a comment, in which directives do nothing.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?mR)(?s:<!--.*?-->)|^\{\{#(?:lessons|include\s+(.+?))\s*\}\}[ \t]*$")
});

/// Reads `text`, the content of `file`. `lessons` is what `{{#lessons}}` stands for.
pub fn read(
    course: &Course,
    file: &Path,
    text: &str,
    lessons: &Element,
    faults: &mut Faults,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut add = |file: &Path, content: Result<Element>| {
        let place = with_slashes(file.trim_prefix(&course.root));
        if let Some(content) = faults.note(&place, content) {
            let file = file.to_owned();
            blocks.push(Block {
                place,
                file,
                content,
            });
        }
    };
    let prose = |text: &str| {
        let escaped = course.title.chars().map(|c| format!("&#{};", u32::from(c)));
        markdown::read(&text.replace("{{#title}}", &String::from_iter(escaped)))
    };

    let text = text.trim_prefix('\u{feff}');
    let mut copied = 0;
    for directive in DIRECTIVE
        .captures_iter(text)
        .filter(|found| !found[0].starts_with("<!--"))
    {
        add(file, prose(&text[copied..directive.get_match().start()]));
        copied = directive.get_match().end();
        let Some(name) = directive.get(1).map(|name| name.as_str()) else {
            add(file, Ok(lessons.clone()));
            continue;
        };
        let included = in_course(course, file, name).and_then(|path| {
            ensure!(name.ends_with(".md"), "only Markdown files can be included");
            Ok((fs::read_to_string(&path)?, path))
        });
        match included.with_context(|| format!("cannot include {name}")) {
            Ok((text, path)) => add(&path, prose(&text)),
            Err(error) => add(file, Err(error)),
        }
    }
    add(file, prose(&text[copied..]));
    blocks
}
