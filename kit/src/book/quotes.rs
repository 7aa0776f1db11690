//! Curling the straight quotation marks that authors type.
//!
//! The Markdown parser could do so, but it would change the anchors of headings as well.

use super::html::{Element, Node};

pub fn curl(element: &mut Element) {
    if element.is_verbatim() || element.has_class("output") {
        return;
    }
    // A mark that follows a formula or an emphasised word closes something.
    let mut opens = true;
    for child in &mut element.children {
        match child {
            Node::Text(text) if text.contains(['"', '\'']) => *text = curled(text, opens),
            Node::Element(inner) => curl(inner),
            _ => {}
        }
        opens = false;
    }
}

fn curled(text: &str, mut opens: bool) -> String {
    let curl = |typed: char| {
        let mark = match (typed, opens) {
            ('"', true) => '“',
            ('"', false) => '”',
            ('\'', true) => '‘',
            ('\'', false) => '’',
            _ => typed,
        };
        opens = mark.is_whitespace() || "([“‘—".contains(mark);
        mark
    };
    text.chars().map(curl).collect()
}

/// As a reader types them into the search box.
pub fn straighten(text: &str) -> String {
    text.replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}
