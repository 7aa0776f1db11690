//! Writing a page's tree as the HTML that mdBook puts in its template.

use std::sync::LazyLock;

use html_escape::{encode_double_quoted_attribute as quoted, encode_text};
use mdbook_driver::book::Chapter;
use regex::{Captures, Regex};

use super::address::{TOP, chapter_and_id};
use super::html::{Element, Node};
use super::live;
use super::page::{Page, equation_id};
use super::quotes;
use super::tex::Formula;
use crate::text::pattern;

/// Whom the HTML is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Reader,
    /// Gets every page in one document.
    Printer,
    /// Gets the prose alone.
    SearchIndex,
}

pub fn html(page: &Page, audience: Audience) -> String {
    let mut writer = Writer {
        html: String::new(),
        page: &page.name,
        audience,
    };
    if audience == Audience::Printer {
        let start = Element::new("div").with("class", "chapter-start");
        writer.element(&start.with("id", ""));
    }
    for block in &page.blocks {
        writer.element(&block.content);
    }
    writer.html
}

pub fn chapter(page: &Page, audience: Audience) -> Chapter {
    // mdBook reads this as Markdown, and leaves alone only HTML without a blank line.
    let content = html(page, audience)
        .replace('\r', "")
        .replace('\n', "&#10;");
    Chapter {
        content,
        ..empty_chapter(page)
    }
}

pub fn empty_chapter(page: &Page) -> Chapter {
    let file = format!("{}.md", page.name);
    Chapter::new(&page.title, String::new(), file, Vec::new())
}

struct Writer<'a> {
    html: String,
    page: &'a str,
    audience: Audience,
}

impl Writer<'_> {
    fn element(&mut self, element: &Element) {
        if self.audience != Audience::Reader && live::is_machinery(element) {
            return;
        }
        if self.audience == Audience::SearchIndex {
            let unsearched = ["output", "chapter-links", "contents"];
            if element.name != "pre" && !unsearched.iter().any(|class| element.has_class(class)) {
                self.tagged(element, |writer| writer.children(&element.children));
            }
            return;
        }
        match element.name.as_str() {
            "table" => {
                self.html += r#"<div class="table-wrapper" tabindex="0">"#;
                self.tagged(element, |writer| writer.children(&element.children));
                self.html += "</div>";
            }
            // What scrolls must take the focus, or a keyboard cannot reach the rest of it.
            "pre" => self.tagged(element, |writer| match element.children.as_slice() {
                [Node::Element(lines)] => writer.element(&lines.clone().with("tabindex", "0")),
                children => writer.children(children),
            }),
            "figure" => self.tagged(element, |writer| writer.figure(element)),
            _ if element.is_heading() => self.tagged(element, |writer| {
                let link = Element::new("a").with("class", "header").with(
                    "href",
                    &format!("#{}", element.get("id").unwrap_or_default()),
                );
                writer.tagged(&link, |writer| writer.children(&element.children));
            }),
            _ => self.tagged(element, |writer| writer.children(&element.children)),
        }
    }

    /// A figure's picture links to its own file, so that a phone can show it at full size.
    fn figure(&mut self, figure: &Element) {
        for child in &figure.children {
            match child {
                Node::Element(image) if image.name == "img" => {
                    let link = Element::new("a").with("href", image.get("src").unwrap_or_default());
                    self.tagged(&link, |writer| writer.element(image));
                }
                other => self.children(std::slice::from_ref(other)),
            }
        }
    }

    fn tagged(&mut self, element: &Element, inside: impl FnOnce(&mut Self)) {
        self.html.extend(["<", &element.name]);
        for (name, value) in &element.attributes {
            let value = match name.as_str() {
                "href" | "src" => &self.address(value),
                "id" if self.audience == Audience::Printer => &format!("{}:{value}", self.page),
                _ => value,
            };
            self.html.extend([" ", name, "=\"", &quoted(value), "\""]);
        }
        self.html += ">";
        if element.has_end_tag() {
            inside(self);
            self.html.extend(["</", &element.name, ">"]);
        }
    }

    /// In the printer's one document, each id starts with the name of its page.
    fn address(&self, address: &str) -> String {
        let path = address.strip_prefix(TOP);
        if self.audience != Audience::Printer {
            let to_top = || "../".repeat(self.page.matches('/').count());
            return path.map_or(address.to_owned(), |path| to_top() + path);
        }
        match (path.and_then(chapter_and_id), address.strip_prefix('#')) {
            (Some((page, id)), _) => format!("#{page}:{id}"),
            (_, Some(id)) => format!("#{}:{id}", self.page),
            _ => path.unwrap_or(address).to_owned(),
        }
    }

    fn children(&mut self, children: &[Node]) {
        // How much of a text has already been written with the formula before it.
        let mut written = 0;
        for (index, child) in children.iter().enumerate() {
            match child {
                Node::Element(element) => self.element(element),
                Node::Text(text) if self.audience == Audience::SearchIndex => {
                    self.html += &encode_text(&searchable(text));
                }
                Node::Text(text) => {
                    self.html += &encode_text(&text[std::mem::take(&mut written)..])
                }
                Node::Formula(formula) if self.audience == Audience::SearchIndex => {
                    self.html += &encode_text(&formula.plain);
                }
                Node::Formula(formula) if formula.display => self.equation(formula),
                Node::Formula(formula) => {
                    let tail = match children.get(index + 1) {
                        Some(Node::Text(text)) => {
                            text.split([' ', '\n']).next().unwrap_or_default()
                        }
                        _ => "",
                    };
                    written = tail.len();
                    self.inline(formula, tail);
                }
            }
        }
    }

    /// A line may break between the pieces of a formula, and would break after the last one too,
    /// leaving a comma to start the next line. So that piece is tied to the `tail` that follows it.
    fn inline(&mut self, formula: &Formula, tail: &str) {
        const PIECE: &str = r#"<span class="katex-base">"#;
        const OPEN: &str = r#"<span class="katex"><span class="katex-html" aria-hidden="true">"#;
        const CLOSE: &str = "</span></span>";
        let tail = encode_text(tail);
        self.html += &match formula.html.rsplit_once(PIECE) {
            Some((start, last)) if !tail.is_empty() => {
                format!(r#"{start}{CLOSE}<span class="unbroken">{OPEN}{PIECE}{last}{tail}</span>"#)
            }
            _ => format!("{}{tail}", formula.html),
        };
    }

    /// The tag stands outside the part that scrolls; KaTeX's own would lie on top of a wide formula.
    fn equation(&mut self, formula: &Formula) {
        let mut equation = Element::new("span").with("class", "equation");
        let number = formula.tag.as_ref().map(|tag| {
            equation.set("id", &equation_id(tag));
            Element::new("a")
                .with("class", "equation-number")
                .with("href", &format!("#{}", equation_id(tag)))
                .holding(format!("({tag})").as_str())
        });
        self.tagged(&equation, |writer| {
            writer.html += &format!(
                r#"<span class="formula" tabindex="0">{}</span>"#,
                formula.html
            );
            number.iter().for_each(|number| writer.element(number));
        });
    }
}

/// The words of `text` as a reader may type them.
///
/// The index parts words only at spaces and hyphens, so "bias–variance" needs a hyphen, and
/// "over-fitting" needs "overfitting" beside it.
fn searchable(text: &str) -> String {
    static ALSO_CLOSED_UP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i-u)\b(?:(?:back|hyper|multi|non|over|pseudo|under)-[a-z]+|trade-offs?)")
    });
    let text = quotes::straighten(text).replace('–', "-");
    let both = |word: &Captures| format!("{} ({})", &word[0], word[0].replace('-', ""));
    ALSO_CLOSED_UP.replace_all(&text, both).into_owned()
}
