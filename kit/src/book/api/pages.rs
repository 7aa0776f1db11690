//! Making rustdoc's pages part of the book.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use html_escape::{decode_html_entities, encode_text};
use regex::{Captures, Regex};

use super::{CRATE, notation};
use crate::book::page::Faults;
use crate::book::publish::Files;
use crate::book::tex::Formula;
use crate::text::{excerpt, pattern};

/// A formula, a dollar sign that starts none, or markup in which dollar signs mean nothing.
static MATHS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)<pre.*?</pre>|<code.*?</code>|<script.*?</script>|<[^>]*\$[^>]*>|\$([^$<]+)\$|\$")
});
static DESCRIPTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<meta name="description" content="[^"]*"#));

/// Typesets the formulas, and adds the book's styles and a way back to it.
pub fn finish(files: &mut Files, book_title: &str) -> Result<()> {
    let mut faults = Faults::default();
    for (name, bytes) in files.iter_mut().filter(|(name, _)| name.ends_with(".html")) {
        let page = std::str::from_utf8(bytes)?;
        // A page without this only redirects to another.
        let Some((frame, content)) = page.split_once("<main>") else {
            continue;
        };
        let content = if name.starts_with(CRATE) {
            let place = format!("the doc comments of {name}");
            faults.note(&place, typeset(content)).unwrap_or_default()
        } else {
            content.to_owned()
        };
        let to_book = "../".repeat(name.matches('/').count() + 2);
        *bytes = format!("{}<main>{content}", in_book(frame, &to_book, book_title)).into_bytes();
    }
    // Rustdoc's help and settings link to a front page that it does not write.
    let front = format!(r#"<meta http-equiv="refresh" content="0;URL={CRATE}/index.html">"#);
    files.insert("index.html".to_owned(), front.into_bytes());
    faults.none()
}

fn in_book(frame: &str, to_book: &str, book_title: &str) -> String {
    const MENU: &str = r#"<div class="sidebar-crate">"#;
    let styles = ["katex/katex.min.css", "api.css"]
        .map(|file| format!(r#"<link rel="stylesheet" href="{to_book}{file}">"#))
        .concat();
    let title = encode_text(book_title);
    let back = format!(r#"<a class="to-book" href="{to_book}index.html">{title}</a>"#);
    DESCRIPTION
        .replace(frame, |found: &Captures| found[0].replace('$', ""))
        .replacen("</head>", &format!("{styles}</head>"), 1)
        .replacen(MENU, &format!("{back}{MENU}"), 1)
}

fn typeset(html: &str) -> Result<String> {
    if !html.contains('$') {
        return Ok(html.to_owned());
    }
    let mut typeset = String::new();
    let mut copied = 0;
    for found in MATHS.captures_iter(html) {
        let whole = found.get_match();
        ensure!(
            whole.as_str() != "$",
            "`{}`: this $ is not closed; a formula holds no Markdown, and a plain dollar sign goes in backticks",
            excerpt(&html[whole.start()..])
        );
        if let Some(written) = found.get(1) {
            let tex = notation::to_tex(&decode_html_entities(written.as_str()));
            typeset += &html[copied..whole.start()];
            typeset += &Formula::typeset(&format!("${tex}$"))?.html;
            copied = whole.end();
        }
    }
    Ok(typeset + &html[copied..])
}
