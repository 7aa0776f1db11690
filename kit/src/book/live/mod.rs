//! Live figures: each cell tagged `live`, compiled to WebAssembly and given controls on its page.
//!
//! A [`cell`] is read for its [`control`]s, which become [`markup`] around the stored picture.
//! [`compile`] makes one module of all the cells, and the scripts in `book/live` run it.

mod cell;
mod compile;
mod control;
mod markup;
mod workspace;

use anyhow::{Context, Result, bail};

use super::page::Page;
use super::publish::{self, Files};
use crate::contents::is_support_file;
use crate::course::Course;
pub use cell::Cell;
pub use compile::find_wasm_toolchain;
pub use markup::is_machinery;

/// Where a course keeps the scripts and styles, and the Rust that the cells are compiled into.
const RUNTIME: &str = "book/live";

/// Whether a build makes figures live.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Figures {
    Still,
    /// Still ones, with a word of advice, if Rust cannot compile to WebAssembly.
    #[default]
    LiveIfPossible,
    Live,
}

#[derive(clap::Args)]
pub struct Options {
    /// Fail, rather than leave the figures still, if Rust lacks its WebAssembly target
    #[arg(long)]
    require_live: bool,
    /// Leave the figures still, which spares compiling them
    #[arg(long, conflicts_with = "require_live")]
    still: bool,
}

impl Options {
    pub fn figures(&self) -> Figures {
        match (self.still, self.require_live) {
            (true, _) => Figures::Still,
            (_, true) => Figures::Live,
            _ => Figures::LiveIfPossible,
        }
    }
}

/// Makes the figures of `cells` live on their `pages`, and returns the files that they need.
pub fn add(course: &Course, pages: &mut [Page], cells: &[Cell], figures: Figures) -> Result<Files> {
    if cells.is_empty() || figures == Figures::Still {
        return Ok(Files::new());
    }
    let toolchain = match find_wasm_toolchain(Some(course)) {
        Err(error) if figures == Figures::LiveIfPossible => {
            eprintln!("The figures will be still, because {error:#}");
            return Ok(Files::new());
        }
        toolchain => toolchain?,
    };

    let mut files = publish::read_folder(&course.root.join(RUNTIME))?;
    files.retain(|name, _| is_support_file(&format!("{RUNTIME}/{name}")));
    let Some(interface) = files.remove("module.rs") else {
        bail!("live figures need {RUNTIME}/module.rs, which is missing");
    };
    let module = compile::module(course, &toolchain, interface, cells)?;
    files.insert("figures.wasm".to_owned(), module);
    // Named for its content, so that no browser can pair a page with a stale script or module.
    let folder = format!("live/{}", digest(&files));

    for (index, cell) in cells.iter().enumerate() {
        let mut blocks = pages.iter_mut().flat_map(|page| &mut page.blocks);
        let block = blocks.find(|block| block.place == cell.place);
        let block = block.context("a live cell is on no page")?;
        markup::add(&mut block.content, cell, index, &folder)
            .with_context(|| cell.place.clone())?;
    }
    let placed = |(name, bytes)| (format!("{folder}/{name}"), bytes);
    Ok(files.into_iter().map(placed).collect())
}

fn digest(files: &Files) -> String {
    let lines = files
        .iter()
        .map(|(name, bytes)| format!("{name} {}\n", crate::files::digest(bytes)));
    crate::files::digest(String::from_iter(lines))[..16].to_owned()
}
