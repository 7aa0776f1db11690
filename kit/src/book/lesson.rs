//! A lesson's page, from its notebook's cells and stored outputs.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use jupyter_protocol::{Media, MediaType};
use nbformat::v4::{Cell, Output};
use regex::Regex;
use serde_json::Value;

use super::generated::Generated;
use super::html::{self, Element, Node};
use super::page::{Block, Faults, Page};
use super::{exercises, live, markdown};
use crate::course::{Course, Lesson};
use crate::exercise::Exercise;
use crate::notebook::{Notebook, has_tag, source};
use crate::text::{counted, pattern};

static TERMINAL_COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*[a-zA-Z]"));

/// The number that starts the lesson's file name.
fn number(lesson: &Lesson) -> Option<u32> {
    lesson.name.split('-').next()?.parse().ok()
}

pub fn read(
    course: &Course,
    lesson: &Lesson,
    file: &Path,
    own_exercises: &[Exercise],
    generated: &mut Generated,
    faults: &mut Faults,
) -> Result<Page> {
    let notebook = Notebook::read(file)?;
    ensure!(!notebook.content.cells.is_empty(), "its notebook is empty");
    let mut blocks = Vec::new();
    let mut title = lesson.name.clone();
    let lists_exercises = notebook
        .content
        .cells
        .iter()
        .any(|cell| has_tag(cell, "exercises"));
    let exercise_count = if lists_exercises {
        own_exercises.len()
    } else {
        0
    };
    for (index, cell) in notebook.content.cells.iter().enumerate() {
        let place = notebook.locate(index);
        if has_tag(cell, "live") {
            let name = format!("{}-{}", lesson.name, cell.id());
            let live = live::Cell::read(name, &place, &source(cell));
            generated.live_cells.extend(faults.note(&place, live));
        }
        let content = match cell {
            Cell::Markdown { .. } if has_tag(cell, "exercises") => {
                exercises::read(course, lesson, own_exercises)
            }
            Cell::Markdown { attachments, .. } => text_cell(&source(cell), attachments.as_ref()),
            Cell::Code { outputs, .. } => code_cell(&source(cell), outputs),
            // A raw cell is meant for some other converter.
            Cell::Raw { .. } => continue,
        };
        let content = content.and_then(|mut content| {
            if index == 0 {
                let links =
                    chapter_links(lesson, &generated.notebook(lesson, file)?, exercise_count);
                title = head(&mut content, lesson, links)?;
            }
            content.visit(&mut |element| generated.unpack_picture(element))?;
            Ok(content)
        });
        if let Some(content) = faults.note(&place, content) {
            blocks.push(Block {
                place,
                file: lesson.notebook.clone(),
                content,
            });
        }
    }
    Ok(Page::new(
        &lesson.name,
        &title,
        number(lesson),
        blocks,
        faults,
    ))
}

/// Puts `links` under the title, and returns the title.
fn head(first_cell: &mut Element, lesson: &Lesson, links: Element) -> Result<String> {
    let mut children = first_cell.children.iter().enumerate();
    let (position, title) = children
        .find_map(|(position, child)| match child {
            Node::Element(heading) if heading.name == "h1" => {
                Some((position, heading.text(|formula| &formula.plain)))
            }
            _ => None,
        })
        .context("a lesson starts with its title, such as `# 8. The geometry of least squares`")?;
    let written = title
        .split_once(". ")
        .and_then(|(n, _)| n.parse::<u32>().ok());
    if let Some(written) = written.filter(|written| Some(*written) != number(lesson)) {
        bail!("the title says lesson {written}, so the file's name must start with {written:02}-");
    }

    first_cell.children.insert(position + 1, links.into());
    Ok(title)
}

fn chapter_links(lesson: &Lesson, download: &str, exercises: usize) -> Element {
    let notebook = Element::new("a")
        .with("href", download)
        .with("download", "")
        .holding(format!("{}.ipynb", lesson.name).as_str());
    let line = Element::new("p").with("class", "chapter-links").holding(
        Element::new("span")
            .holding("Run this chapter: ")
            .holding(notebook),
    );
    if exercises == 0 {
        return line;
    }
    let link = Element::new("a")
        .with("href", "#Exercises")
        .holding(counted(exercises, "exercise").as_str());
    line.holding(" ")
        .holding(Element::new("span").holding("Try it: ").holding(link))
}

fn text_cell(source: &str, attachments: Option<&Value>) -> Result<Element> {
    let mut content = markdown::read(source)?;
    content.visit(&mut |element| {
        if let Some(name) = element
            .get("src")
            .and_then(|src| src.strip_prefix("attachment:"))
        {
            let name = percent_encoding::percent_decode_str(name).decode_utf8()?;
            let (kind, data) = attachments
                .and_then(|all| all[&*name].as_object()?.iter().next())
                .and_then(|(kind, data)| Some((kind, data.as_str()?)))
                .with_context(|| format!("the cell has no attachment called {name}"))?;
            element.set("src", &format!("data:{kind};base64,{data}"));
        }
        Ok(())
    })?;
    Ok(content)
}

fn code_cell(source: &str, outputs: &[Output]) -> Result<Element> {
    let mut cell = Element::new("div");
    if !source.trim().is_empty() {
        cell = cell
            .with("class", "cell")
            .holding(html::code_block(html::RUST, source));
    }
    // The kernel sends what a cell prints in pieces.
    let both_printed =
        |a: &Output, b: &Output| matches!((a, b), (Output::Stream { .. }, Output::Stream { .. }));
    for run in outputs.chunk_by(both_printed) {
        let shown = match &run[0] {
            Output::Stream { .. } => printed(&String::from_iter(run.iter().map(stream_text))),
            Output::ExecuteResult(result) => displayed(&result.data)?,
            Output::DisplayData(display) => displayed(&display.data)?,
            Output::Error(error) => bail!(
                "its stored output is an error ({}); mend the cell and run `foml notebooks refresh`",
                TERMINAL_COLOUR.replace_all(&error.evalue, "")
            ),
        };
        let class = if shown.contains("figure") {
            "figures"
        } else {
            "output"
        };
        cell = cell.holding(shown.with("class", class));
    }
    Ok(cell)
}

fn stream_text(output: &Output) -> &str {
    match output {
        Output::Stream { text, .. } => &text.0,
        _ => "",
    }
}

fn printed(text: &str) -> Element {
    let text = TERMINAL_COLOUR.replace_all(text, "");
    let sample = Element::new("samp").holding(text.trim_end());
    Element::new("div").holding(Element::new("pre").holding(sample))
}

/// The richest form of an output, in JupyterLab's order of preference.
fn displayed(media: &Media) -> Result<Element> {
    let plain = media.content.iter().find_map(|form| match form {
        MediaType::Plain(text) => Some(text.as_str()),
        _ => None,
    });
    let picture = |kind: &str, base64: &str| {
        let image = Element::new("img")
            .with("src", &format!("data:image/{kind};base64,{base64}"))
            .with("alt", plain.unwrap_or_default());
        Ok(Element::new("div").holding(Element::new("figure").holding(image)))
    };
    let forms = media.content.iter().filter_map(|form| match form {
        MediaType::Html(markup) => Some((0, markdown::read_output(markup))),
        MediaType::Markdown(text) | MediaType::Latex(text) => Some((1, markdown::read(text))),
        MediaType::Svg(svg) => Some((2, picture("svg+xml", &BASE64_STANDARD.encode(svg)))),
        MediaType::Png(data) => Some((3, picture("png", data))),
        MediaType::Jpeg(data) => Some((3, picture("jpeg", data))),
        MediaType::Plain(text) => Some((4, Ok(printed(text)))),
        _ => None,
    });
    let (_, shown) = forms
        .min_by_key(|(rank, _)| *rank)
        .context("its output has no text, HTML or picture for the book to show")?;
    shown
}
