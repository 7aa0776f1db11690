//! Finds the files that a lesson, page or source file refers to.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

const PATTERN_IS_VALID: &str = "a valid pattern";

/// A comment, which refers to nothing, or else a string literal or a CSS `url`.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"//.*|(?s:/\*.*?\*/|<!--.*?-->)|(?m:^[ \t]*# .*)";
    let literal = r#""([^"\n]*)"|'([^'"\n]*\.\w+)'|url\(([^)"']+)\)"#;
    Regex::new(&format!("{comment}|{literal}")).expect(PATTERN_IS_VALID)
});

/// mdBook's directive. A range of lines may follow the path.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\{\{\s*#include\s+([^:}]*[^:}\s])").expect(PATTERN_IS_VALID)
});

/// Outputs are not read: an error message or a table can contain any path.
#[derive(Default, Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: CellSource,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Text(String),
    Lines(Vec<String>),
}

/// Whether a file with this extension can refer to others.
pub fn can_refer(extension: &str) -> bool {
    ["css", "hbs", "html", "ipynb", "js", "md", "rs", "toml"].contains(&extension)
}

/// The paths, from the course's root, that `text` refers to. `path` is where `text` is stored.
pub fn find_references(path: &str, text: &str) -> Vec<String> {
    let text = text.trim_prefix('\u{feff}');
    let targets = match path.rsplit('.').next() {
        Some("ipynb") => scan_notebook(text),
        Some("md") => scan_markdown(text),
        // The site's root is a copy of book/src, a sibling of the theme.
        Some("hbs") => scan_code(&text.replace("{{ path_to_root }}", "../src/")),
        _ => scan_code(text),
    };
    let mut references = Vec::new();
    for target in &targets {
        let url_path = target.split(['#', '?']).next().unwrap_or_default();
        references.push(resolve_path(path, target));
        references.push(resolve_path(
            path,
            &percent_decode_str(url_path).decode_utf8_lossy(),
        ));
    }
    references
}

/// An invalid notebook is reported where it is published or rendered.
fn scan_notebook(text: &str) -> Vec<String> {
    let notebook: Notebook = serde_json::from_str(text).unwrap_or_default();
    let scan_cell = |cell: Cell| {
        let source = match cell.source {
            CellSource::Text(text) => text,
            CellSource::Lines(lines) => lines.concat(),
        };
        match cell.cell_type.as_str() {
            "markdown" => scan_markdown(&source),
            _ => scan_code(&source),
        }
    };
    notebook.cells.into_iter().flat_map(scan_cell).collect()
}

fn scan_markdown(text: &str) -> Vec<String> {
    let (mut targets, mut html, mut prose) = (Vec::new(), String::new(), String::new());
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.push(dest_url.into_string());
            }
            Event::Start(Tag::Paragraph) => prose += &format!("{}\n", &text[range]),
            Event::Start(Tag::CodeBlock(_)) => targets.extend(scan_code(&text[range])),
            Event::Code(code) => targets.extend(scan_code(&code)),
            // A comment can span several events.
            Event::Html(markup) | Event::InlineHtml(markup) => html += &markup,
            _ => {}
        }
    }
    targets.extend(scan_code(&html));
    targets.extend(
        INCLUDE
            .captures_iter(&prose)
            .map(|found| found[1].to_owned()),
    );
    targets
}

fn scan_code(text: &str) -> Vec<String> {
    let extract = |found: regex::Captures| {
        let literal = found.iter().skip(1).flatten().next()?;
        Some(literal.as_str().to_owned())
    };
    LITERAL.captures_iter(text).filter_map(extract).collect()
}

/// The path of `target`, which is relative to the file at `base`.
pub fn resolve_path(base: &str, target: &str) -> String {
    let mut parts = Vec::from_iter(base.split('/'));
    parts.pop();
    for part in target.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/").nfc().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    #[track_caller]
    fn assert_references(path: &str, text: &str, expected: &[&str], unexpected: &[&str]) {
        let actual = BTreeSet::from_iter(find_references(path, text));
        assert!(
            expected.iter().all(|path| actual.contains(*path)),
            "{actual:?}"
        );
        assert!(
            !unexpected.iter().any(|path| actual.contains(*path)),
            "{actual:?}"
        );
    }

    #[test]
    fn markdown_refers_by_link_image_and_include_but_not_by_prose_or_comment() {
        let text = "\u{feff}{{#include ./part one.md:2:5}}\r\n\r\n\
            Not exam.md. [A](week%201/a.md#top) ![B](../b.png) <img src='c.png'>\r\n\r\n\
            <!--\r\n[D](d.md) <img src=\"d.png\">\r\n{{#include d.md}}\r\n-->\r\n";
        assert_references(
            "src/page.md",
            text,
            &["src/part one.md", "src/week 1/a.md", "b.png", "src/c.png"],
            &["src/exam.md", "src/d.md", "src/d.png"],
        );
    }

    #[test]
    fn notebook_refers_by_string_literal_but_not_by_comment_or_output() {
        let source = [
            "let quote = '\"';\n",
            "Table::read(\"../data/50% #1.csv\")?; // \"../data/old.csv\"\n",
            "/* \"../data/draft.csv\" */",
        ];
        let notebook = json!({"cells": [
            {"cell_type": "code", "source": source, "outputs": [{"text": "\"../data/exam.csv\""}]},
            {"cell_type": "markdown", "source": "Try `Table::read(\"extra.csv\")`."},
        ]});
        assert_references(
            "notebooks/01.ipynb",
            &notebook.to_string(),
            &["data/50% #1.csv", "notebooks/extra.csv"],
            &["data/old.csv", "data/draft.csv", "data/exam.csv"],
        );
    }

    #[test]
    fn theme_refers_to_fonts_and_styles() {
        let style = "a { background: url(https://example.org/a.png); src: url(fonts/a.ttf?v=2) }";
        assert_references("book/src/a.css", style, &["book/src/fonts/a.ttf"], &[]);
        let head = r#"<link href="{{ path_to_root }}a.css">"#;
        assert_references("book/theme/head.hbs", head, &["book/src/a.css"], &[]);
    }
}
