//! The tree of elements, text and formulas that every part of a page is read into.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer,
};

use super::tex::Formula;
use crate::text::among;

/// Elements that show the same in JupyterLab, run nothing and fetch nothing but pictures.
const ELEMENTS: &str = "a abbr b blockquote br caption center cite code col colgroup dd del \
    details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol \
    p pre q s samp small span strong sub summary sup table tbody td tfoot th thead tr u ul var";
const ATTRIBUTES: &str = "align alt checked class colspan disabled height href id lang open \
    rowspan scope span src start style title type width";
const WITHOUT_END_TAG: &str = "br col hr img input link";
const VERBATIM: &str = "code kbd pre samp";
const DEEPEST: usize = 100;

#[derive(Debug, Clone)]
pub enum Node {
    Element(Element),
    Text(String),
    Formula(Formula),
}

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Node>,
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn with(mut self, attribute: &str, value: &str) -> Self {
        self.set(attribute, value);
        self
    }

    pub fn holding(mut self, child: impl Into<Node>) -> Self {
        self.children.push(child.into());
        self
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    pub fn set(&mut self, attribute: &str, value: &str) {
        self.attributes.insert(attribute.into(), value.into());
    }

    pub fn has_end_tag(&self) -> bool {
        !among(WITHOUT_END_TAG, &self.name)
    }

    pub fn is_verbatim(&self) -> bool {
        among(VERBATIM, &self.name)
    }

    pub fn is_heading(&self) -> bool {
        among("h1 h2 h3 h4 h5 h6", &self.name)
    }

    pub fn has_class(&self, class: &str) -> bool {
        among(self.get("class").unwrap_or_default(), class)
    }

    /// Whether an element called `name` is anywhere inside.
    pub fn contains(&self, name: &str) -> bool {
        self.children.iter().any(|child| match child {
            Node::Element(element) => element.name == name || element.contains(name),
            _ => false,
        })
    }

    /// The text inside, with each formula spelt as `spell` says.
    pub fn text(&self, spell: fn(&Formula) -> &str) -> String {
        let text = self.children.iter().map(|child| match child {
            Node::Element(element) => element.text(spell),
            Node::Text(text) => text.clone(),
            Node::Formula(formula) => spell(formula).to_owned(),
        });
        text.collect()
    }

    /// Visits this element and then those inside it, in reading order.
    pub fn visit(&mut self, action: &mut impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        action(self)?;
        self.children.iter_mut().try_for_each(|child| match child {
            Node::Element(element) => element.visit(action),
            _ => Ok(()),
        })
    }

    /// Replaces each run of text, except inside the elements that `skip` picks.
    pub fn rewrite_text(
        &mut self,
        skip: fn(&Self) -> bool,
        rewrite: &mut impl FnMut(&str) -> Result<Vec<Node>>,
    ) -> Result<()> {
        if skip(self) {
            return Ok(());
        }
        for mut child in std::mem::take(&mut self.children) {
            match &mut child {
                Node::Text(text) => {
                    self.children.extend(rewrite(text)?);
                    continue;
                }
                Node::Element(element) => element.rewrite_text(skip, rewrite)?,
                Node::Formula(_) => {}
            }
            self.children.push(child);
        }
        Ok(())
    }
}

/// Not `rust`, of which mdBook would hide lines, and offer to run the rest.
pub const RUST: &str = "rs";

pub fn code_block(language: &str, code: &str) -> Element {
    let code = Element::new("code")
        .with("class", &format!("language-{language}"))
        .holding(code.trim_end());
    Element::new("pre").holding(code)
}

/// Reads `html` into a `div`. Tags must balance, or one cell would swallow the rest of its page.
pub fn parse(html: &str) -> Result<Element> {
    let mut parents: Vec<Element> = Vec::new();
    let mut current = Element::new("div");
    for token in tokens(html) {
        match token {
            Token::CharacterTokens(more) => match current.children.last_mut() {
                Some(Node::Text(text)) => text.push_str(&more),
                _ => current.children.push(Node::from(&*more)),
            },
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => {
                let element = opened_by(tag)?;
                if element.has_end_tag() {
                    ensure!(parents.len() < DEEPEST, "HTML nests over {DEEPEST} deep");
                    parents.push(std::mem::replace(&mut current, element));
                } else {
                    current.children.push(element.into());
                }
            }
            Token::TagToken(tag) => match parents.pop() {
                Some(parent) if current.name == *tag.name => current = parent.holding(current),
                Some(_) => bail!("<{}> is not closed before </{}>", current.name, tag.name),
                None => bail!("</{}> closes nothing", tag.name),
            },
            _ => {}
        }
    }
    ensure!(parents.is_empty(), "<{}> is never closed", current.name);
    Ok(current)
}

fn opened_by(tag: Tag) -> Result<Element> {
    ensure!(
        among(ELEMENTS, &tag.name),
        "<{}> is not HTML that the book shows; if it is code, put it in backticks",
        tag.name
    );
    let mut element = Element::new(&tag.name);
    for attribute in tag.attrs {
        if among(ATTRIBUTES, &attribute.name.local) {
            element.set(&attribute.name.local, &attribute.value);
        }
    }
    let style = element.get("style").unwrap_or_default().to_lowercase();
    ensure!(
        !style.contains("url("),
        "a style may not fetch a file; use <img>"
    );
    Ok(element)
}

fn tokens(html: &str) -> Vec<Token> {
    struct Collector(RefCell<Vec<Token>>);
    impl TokenSink for Collector {
        type Handle = ();
        fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
            self.0.borrow_mut().push(token);
            TokenSinkResult::Continue
        }
    }
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer = Tokenizer::new(Collector(RefCell::default()), Default::default());
    // The collector never pauses the tokenizer, so one feed reads everything.
    let _ = tokenizer.feed(&input);
    tokenizer.end();
    tokenizer.sink.0.take()
}
