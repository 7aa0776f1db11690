//! Reading Markdown, and the HTML of a cell's output, into a tree with the maths typeset.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::html::{self, Element, Node};
use super::maths;
use crate::text::excerpt;

/// The extensions that JupyterLab's Markdown has too.
const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

pub fn read(markdown: &str) -> Result<Element> {
    let markdown = crate::files::plain_text(markdown);
    let lifted = maths::lift(&markdown, &literal_ranges(&markdown))?;
    let events: Vec<Event> = Parser::new_ext(&lifted.text, EXTENSIONS).collect();
    for pair in events.windows(2) {
        if let [
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::Text(code),
        ] = pair
        {
            let code = lifted.restore(code);
            ensure!(
                !code.contains('$'),
                "`{}` is indented, so it would show as raw TeX; unindent it, or fence it if it is code",
                excerpt(&code)
            );
        }
    }
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, events.into_iter());

    let mut tree = html::parse(&markup)?;
    tree.rewrite_text(Element::is_verbatim, &mut |text| {
        if text.contains("](") || text.contains("{{#") {
            bail!(
                "`{}` would show as typed; a link's address has no spaces, and only book/src has {{{{#include}}}}",
                excerpt(&lifted.restore(text))
            );
        }
        lifted.typeset(text)
    })?;
    // Any marker that is left stands in code or in an attribute, where nothing is typeset.
    tree.rewrite_text(|_| false, &mut |text| {
        Ok(vec![Node::Text(lifted.restore(text))])
    })?;
    tree.visit(&mut |element| {
        for (name, value) in &mut element.attributes {
            let restored = lifted.restore(value);
            ensure!(
                name != "alt" || restored == *value,
                "`{}`: alt text cannot hold maths",
                excerpt(&restored)
            );
            *value = restored;
        }
        if element
            .get("class")
            .is_some_and(|class| class.starts_with("language-rust"))
        {
            element.set("class", &format!("language-{}", html::RUST));
        }
        Ok(())
    })?;
    Ok(tree)
}

/// Code spans, fenced code and comments, in which a dollar sign is only a dollar sign.
fn literal_ranges(markdown: &str) -> Vec<Range<usize>> {
    let events = Parser::new_ext(markdown, EXTENSIONS).into_offset_iter();
    let literal = events.filter(|(event, range)| match event {
        Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => true,
        Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
            markdown[range.clone()].starts_with("<!--")
        }
        _ => false,
    });
    literal.map(|(_, range)| range).collect()
}

/// JupyterLab typesets HTML outputs too. A caption is the author's prose and is checked as such;
/// the rest may be data, so what is not well-formed maths there stays text.
pub fn read_output(markup: &str) -> Result<Element> {
    let mut typeset = |text: &str| {
        let lifted = maths::lift(text, &[])?;
        lifted.typeset(&lifted.text)
    };
    let mut tree = html::parse(markup)?;
    tree.rewrite_text(
        |element| {
            element.is_verbatim()
                || element.name == "figcaption"
                || element.has_class("mathjax_ignore")
        },
        &mut |text| Ok(typeset(text).unwrap_or_else(|_| vec![text.into()])),
    )?;
    tree.visit(&mut |element| match element.name.as_str() {
        "figcaption" => element.rewrite_text(Element::is_verbatim, &mut typeset),
        _ => Ok(()),
    })?;
    Ok(tree)
}
