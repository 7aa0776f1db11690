//! Turning "(8.3)", "Figure 8.2" and bare web addresses in the prose into links.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::{Captures, Regex};

use super::address::address;
use super::html::{Element, Node};
use super::links::Site;
use super::page::{equation_id, figure_id};
use crate::text::pattern;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x)
          (?<web> https?://[^\s<>()]*[^\s<>().,;:!?'"’”] )
        | (?-u:\B)\( (?<equation> [1-9][0-9]*\.[0-9]+[a-z]? ) \)
        | (?-u:\b)Figures?\s+ (?<figure> [0-9]+\.[0-9]+ )"#,
    )
});
static WORDS_IN_MATHS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\text\s*\{[^{}]*\}"));

pub fn link(content: &mut Element, site: &Site) -> Result<()> {
    // In a table that a cell computed, "(8.3)" is a number.
    let skip = |element: &Element| {
        element.has_class("output")
            || element.is_verbatim()
            || element.is_heading()
            || element.name == "a"
    };
    content.rewrite_text(skip, &mut |text| {
        let mut nodes = Vec::new();
        let mut copied = 0;
        for reference in REFERENCE.captures_iter(text) {
            if let Some(href) = destination(&reference, site)? {
                let words = reference.get_match();
                let link = Element::new("a")
                    .with("href", &href)
                    .holding(words.as_str());
                nodes.extend([text[copied..words.start()].into(), link.into()]);
                copied = words.end();
            }
        }
        nodes.push(text[copied..].into());
        Ok(nodes)
    })?;
    // A step's reason, such as \text{by (8.3)}, cannot be a link but can still go stale.
    content.visit(&mut |element| {
        for child in &element.children {
            let Node::Formula(formula) = child else {
                continue;
            };
            for words in WORDS_IN_MATHS.find_iter(&formula.source) {
                for reference in REFERENCE.captures_iter(words.as_str()) {
                    destination(&reference, site)?;
                }
            }
        }
        Ok(())
    })
}

/// `None` unless the number is that of a published lesson.
fn destination(reference: &Captures, site: &Site) -> Result<Option<String>> {
    let (label, id, kind) = match (reference.name("equation"), reference.name("figure")) {
        (Some(tag), _) => (tag.as_str(), equation_id(tag.as_str()), "equation"),
        (_, Some(label)) => (label.as_str(), figure_id(label.as_str()), "figure"),
        _ => return Ok(Some(reference["web"].to_owned())),
    };
    let number = label.split('.').next().and_then(|n| n.parse::<u32>().ok());
    let mut lessons = site.targets.iter();
    let Some((page, targets)) = lessons.find(|(_, page)| number.is_some() && page.number == number)
    else {
        return Ok(None);
    };
    ensure!(
        targets.ids.contains(&id),
        "the text refers to {}, but {page}.ipynb has no such {kind}; \
         another book's is written \"{kind} {label}\"",
        &reference[0]
    );
    Ok(Some(format!("{}#{id}", address(&format!("{page}.html")))))
}
