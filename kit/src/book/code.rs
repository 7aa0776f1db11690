//! Colouring Rust code, and linking the crate's items, there and in the prose, to their documentation.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rustc_lexer::{LiteralKind, TokenKind};

use super::api::{Api, Lookup};
use super::html::{self, Element, Node};
use super::page::{Block, Faults};

const KEYWORDS: [&str; 35] = [
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "false",
    "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "self", "Self", "static", "struct", "trait", "true", "type", "use", "where", "while",
];

type Token<'a> = (TokenKind, &'a str);

fn tokens(mut code: &str) -> Vec<Token<'_>> {
    let split = rustc_lexer::tokenize(code).map(|token| {
        let text;
        (text, code) = code.split_at(token.len);
        (token.kind, text)
    });
    split.collect()
}

/// Marks up the code in a page's `blocks`.
pub fn mark_up(blocks: &mut [Block], api: &Api, faults: &mut Faults) {
    let mut linker = Linker {
        api,
        own_names: BTreeSet::new(),
    };
    for block in blocks.iter() {
        linker.note_definitions(&block.content);
    }
    for block in blocks {
        faults.note(&block.place, linker.element(&mut block.content));
    }
}

struct Linker<'a> {
    api: &'a Api,
    /// What the page's cells define for themselves, which hides the crate's items of those names.
    own_names: BTreeSet<String>,
}

fn is_rust(element: &Element) -> bool {
    let class = element.get("class").unwrap_or_default();
    class.strip_prefix("language-") == Some(html::RUST)
}

impl Linker<'_> {
    fn note_definitions(&mut self, element: &Element) {
        if is_rust(element) {
            let code = element.text(|formula| &formula.source);
            let mut tokens = tokens(&code);
            tokens.retain(|(kind, _)| *kind != TokenKind::Whitespace);
            let pairs = tokens.windows(2);
            let defined = pairs.filter(|pair| match pair[0].1 {
                "fn" | "struct" | "enum" | "trait" | "type" => true,
                // Not the type in `let Eigen { … }` or `&mut Random`.
                "let" | "mut" => pair[1].1.starts_with(char::is_lowercase),
                _ => false,
            });
            self.own_names
                .extend(defined.map(|pair| pair[1].1.to_owned()));
        }
        for child in &element.children {
            if let Node::Element(child) = child
                && !child.has_class("exercise")
            {
                self.note_definitions(child);
            }
        }
    }

    fn element(&self, element: &mut Element) -> Result<()> {
        if element.has_class("exercise") && !self.api.files.is_empty() {
            // An exercise is a program of its own, which cannot use the crate.
            let unlinked = Linker {
                api: &Api::default(),
                own_names: BTreeSet::new(),
            };
            return unlinked.element(element);
        }
        if is_rust(element) {
            element.children = self.listing(&element.text(|formula| &formula.source));
        } else if element.name == "code" {
            self.mention(element)?;
        } else if element.name != "a" && !element.is_heading() && !element.has_class("output") {
            for child in &mut element.children {
                if let Node::Element(child) = child {
                    self.element(child)?;
                }
            }
        }
        Ok(())
    }

    fn look_up(&self, path: &[&str]) -> Lookup {
        match path.first() {
            Some(first) if !self.own_names.contains(*first) => self.api.look_up(path),
            _ => Lookup::Foreign,
        }
    }

    /// Code in the prose is a link if it is just an item's name, or a call of it.
    fn mention(&self, code: &mut Element) -> Result<()> {
        let text = code.text(|formula| &formula.source);
        let tokens = tokens(&text);
        let (path, length) = path_starting(&tokens);
        if !matches!(tokens.get(length), None | Some((_, "(" | "!"))) {
            return Ok(());
        }
        match self.look_up(&path) {
            Lookup::Found(href) => *code = link(&href).holding(code.clone()),
            Lookup::Missing => bail!("the text names `{text}`, which is not in the crate"),
            Lookup::Foreign => {}
        }
        Ok(())
    }

    fn listing(&self, code: &str) -> Vec<Node> {
        let tokens = tokens(code);
        let mut nodes = Vec::new();
        let mut at = 0;
        while let Some(&(kind, text)) = tokens.get(at) {
            let (path, length) = path_starting(&tokens[at..]);
            let is_used = at
                .checked_sub(1)
                .is_none_or(|before| tokens[before].1 != ".")
                && (path.len() > 1
                    || text.starts_with(char::is_uppercase)
                    || matches!(tokens.get(at + length), Some((_, "(" | "!"))));
            let text = if length > 1 { &path.join("::") } else { text };
            match (is_used.then(|| self.look_up(&path)), colour(kind, text)) {
                // Hundreds of these on a page would be a trial to tab through.
                (Some(Lookup::Found(href)), _) => {
                    nodes.push(link(&href).with("tabindex", "-1").holding(text).into());
                }
                (_, Some(class)) => {
                    nodes.push(
                        Element::new("span")
                            .with("class", class)
                            .holding(text)
                            .into(),
                    );
                }
                _ => match nodes.last_mut() {
                    Some(Node::Text(earlier)) => *earlier += text,
                    _ => nodes.push(text.into()),
                },
            }
            at += length.max(1);
        }
        nodes
    }
}

fn link(href: &str) -> Element {
    Element::new("a").with("class", "item").with("href", href)
}

/// The parts of the path, such as `Ridge::new`, that `tokens` start with, and its length in tokens.
fn path_starting<'a>(tokens: &[Token<'a>]) -> (Vec<&'a str>, usize) {
    use TokenKind::{Colon, Ident};
    let [(Ident, first), rest @ ..] = tokens else {
        return (Vec::new(), 0);
    };
    let further = rest.chunks(3).map_while(|three| match three {
        [(Colon, _), (Colon, _), (Ident, name)] => Some(*name),
        _ => None,
    });
    let path = Vec::from_iter([*first].into_iter().chain(further));
    let length = 3 * path.len() - 2;
    (path, length)
}

fn colour(kind: TokenKind, text: &str) -> Option<&'static str> {
    match kind {
        TokenKind::LineComment | TokenKind::BlockComment { .. } => Some("comment"),
        TokenKind::Literal {
            kind: LiteralKind::Int { .. } | LiteralKind::Float { .. },
            ..
        } => Some("number"),
        TokenKind::Literal { .. } => Some("string"),
        TokenKind::Ident if KEYWORDS.contains(&text) => Some("keyword"),
        _ => None,
    }
}
