//! A page of the book, and the places in it that can be linked to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Error, Result, bail, ensure};
use regex::Regex;

use super::html::{Element, Node};
use super::quotes;
use crate::text::pattern;

static FIGURE_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*Figure\s+([0-9]+(?:\.[0-9]+)?)[.:]?\s*"));

/// What is wrong with the book. All of it is reported at once, so that one pass can mend it.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    pub fn note<T>(&mut self, place: &str, result: Result<T>) -> Option<T> {
        let record = |error: Error| self.0.push(format!("{place}: {error:#}"));
        result.map_err(record).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn none(&self) -> Result<()> {
        match self.0.as_slice() {
            [] => Ok(()),
            [fault] => bail!("{fault}"),
            faults => bail!("{} faults in the book\n{}", faults.len(), faults.join("\n")),
        }
    }
}

/// A cell, an exercise or a stretch of a Markdown file.
#[derive(Clone)]
pub struct Block {
    /// Names it in a message.
    pub place: String,
    /// The file that its relative links start from.
    pub file: PathBuf,
    pub content: Element,
}

#[derive(Clone)]
pub struct Page {
    /// Its path in the site, without the extension.
    pub name: String,
    pub title: String,
    pub blocks: Vec<Block>,
    pub targets: Targets,
}

/// What others need to know to link to a page.
#[derive(Clone, Default)]
pub struct Targets {
    /// The number of a lesson, which starts the numbers of its equations and figures.
    pub number: Option<u32>,
    pub ids: BTreeSet<String>,
    /// The id for each anchor that works in JupyterLab.
    pub jupyter_anchors: BTreeMap<String, String>,
    figures: u32,
}

pub fn equation_id(tag: &str) -> String {
    format!("equation-{tag}")
}

pub fn figure_id(label: &str) -> String {
    format!("figure-{label}")
}

impl Page {
    /// Gives ids to the headings, equations and figures of `blocks`, and numbers the figures.
    pub fn new(
        name: &str,
        title: &str,
        number: Option<u32>,
        mut blocks: Vec<Block>,
        faults: &mut Faults,
    ) -> Self {
        let mut targets = Targets {
            number,
            ..Targets::default()
        };
        for block in &mut blocks {
            let named = block.content.visit(&mut |element| targets.add(element));
            faults.note(&block.place, named);
            quotes::curl(&mut block.content);
        }
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            blocks,
            targets,
        }
    }
}

impl Targets {
    fn add(&mut self, element: &mut Element) -> Result<()> {
        if let Some(id) = element.get("id") {
            ensure!(self.ids.insert(id.into()), "the id \"{id}\" is used twice");
            self.jupyter_anchors.insert(id.into(), id.into());
        } else if element.is_heading() {
            self.add_heading(element);
        }
        if element.name == "figure" {
            self.add_figure(element)?;
        }
        for child in &element.children {
            if let Node::Formula(formula) = child
                && let Some(tag) = &formula.tag
            {
                self.add_equation(tag)?;
            }
        }
        Ok(())
    }

    fn add_heading(&mut self, heading: &mut Element) {
        let words = heading.text(|formula| &formula.plain).trim().to_lowercase();
        let slug = words
            .replace(char::is_whitespace, "-")
            .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
        let mut id = slug.clone();
        let mut repeats = 0;
        while id.is_empty() || !self.ids.insert(id.clone()) {
            repeats += 1;
            id = format!("{slug}-{repeats}");
        }
        heading.set("id", &id);
        // JupyterLab's `createHeaderId` changes spaces and nothing else.
        let anchor = heading.text(|formula| &formula.source).replace(' ', "-");
        self.jupyter_anchors.entry(anchor).or_insert(id);
    }

    fn add_equation(&mut self, tag: &str) -> Result<()> {
        if let (Some(own), Some((lesson, _))) = (self.number, tag.split_once('.')) {
            ensure!(
                lesson == own.to_string(),
                "\\tag{{{tag}}} is in lesson {own}, so it must start with \"{own}.\""
            );
        }
        ensure!(
            self.ids.insert(equation_id(tag)),
            "\\tag{{{tag}}} is used twice"
        );
        Ok(())
    }

    fn add_figure(&mut self, figure: &mut Element) -> Result<()> {
        self.figures += 1;
        let label = match self.number {
            Some(lesson) => format!("{lesson}.{}", self.figures),
            None => self.figures.to_string(),
        };
        let is_caption =
            |node: &mut Node| matches!(node, Node::Element(e) if e.name == "figcaption");
        let mut caption = match figure.children.extract_if(.., is_caption).next() {
            Some(Node::Element(caption)) => caption,
            _ => Element::new("figcaption"),
        };

        let id = figure_id(&label);
        self.ids.insert(id.clone());
        figure.attributes.entry("id".to_owned()).or_insert(id);
        if let Some(written) = FIGURE_LABEL.captures(&caption.text(|formula| &formula.plain)) {
            ensure!(
                written[1] == label,
                "the caption says Figure {}, but in order this is Figure {label}",
                &written[1]
            );
            remove_start(&mut caption, &mut written[0].len());
        }
        let number = Element::new("a")
            .with("class", "figure-number")
            .holding(format!("Figure {label}.").as_str());
        caption.children.splice(..0, [number.into(), " ".into()]);
        figure.children.push(caption.into());
        Ok(())
    }
}

/// Removes the first `bytes` of the text in `element`, however that text is marked up.
fn remove_start(element: &mut Element, bytes: &mut usize) {
    for child in &mut element.children {
        match child {
            Node::Text(text) => {
                let here = text.len().min(*bytes);
                text.drain(..here);
                *bytes -= here;
            }
            Node::Element(inner) => remove_start(inner, bytes),
            Node::Formula(_) => *bytes = 0,
        }
    }
}
