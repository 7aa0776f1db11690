//! The book: an mdBook whose chapters are made from the notebooks and their stored outputs.
//!
//! Each cell becomes a tree of [`html`] nodes with its maths typeset. Once every [`page`] is read,
//! [`links`] and [`references`] are resolved between them, which makes an [`edition`]. mdBook adds
//! the menus.

mod address;
mod api;
mod assets;
mod code;
mod edition;
mod exercises;
mod generated;
mod html;
mod lesson;
mod links;
mod live;
mod markdown;
mod maths;
mod page;
mod preprocessor;
mod publish;
mod quotes;
mod references;
mod render;
mod search;
mod serve;
mod site;
mod tex;
mod written;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};
use mdbook_driver::MDBook;
use mdbook_driver::config::Config;

use crate::course::Course;
use assets::UnpublishedAssets;
use edition::{Edition, Press};
pub use live::{Figures, find_wasm_toolchain};
use publish::Files;

/// The book's folder in a course, and the folder that it is built into unless another is chosen.
const BOOK: &str = "book";
const SITE: &str = "book/site";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build the book as a static site
    #[command(after_help = "Example: foml book build --out ../site --require-live")]
    Build {
        /// A new or empty folder, or one that holds an earlier build [default: book/site]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        live: live::Options,
    },
    /// Show the book on this computer, and rebuild it whenever a file is saved
    #[command(after_help = "Example: foml book serve --port 4000")]
    Serve {
        /// The port to listen on; 0 takes any that is free
        #[arg(long, default_value_t = 3000)]
        port: u16,
        #[command(flatten)]
        live: live::Options,
    },
    /// What plain `mdbook` runs, as book.toml tells it to
    #[command(hide = true)]
    Preprocess {
        /// `supports RENDERER`, when mdBook only asks
        question: Vec<String>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Build { out, live } => {
                let site = build(&Course::here()?, out.as_deref(), live.figures())?;
                println!("Built the book: {}", site.join("index.html").display());
                Ok(())
            }
            Self::Serve { port, live } => serve::serve(&Course::here()?, port, live.figures()),
            Self::Preprocess { question } if question.is_empty() => {
                let (context, book) = mdbook_preprocessor::parse_input(io::stdin().lock())?;
                let book = preprocessor::preprocess(&context, book, &mut Press::default())?;
                Ok(serde_json::to_writer(io::stdout().lock(), &book)?)
            }
            Self::Preprocess { .. } => Ok(()),
        }
    }
}

/// Builds the book into `out`, or else into `book/site`, and returns that folder.
pub fn build(course: &Course, out: Option<&Path>, figures: Figures) -> Result<PathBuf> {
    let (mut files, draft) = draft(course, &mut Press::new(figures))?;
    files.insert(search::INDEX.to_owned(), draft.search_index()?);

    let unpublished = UnpublishedAssets::find(course)?;
    files.retain(|name, _| !unpublished.0.contains_key(name));
    eprint!("{}", unpublished.describe());

    let site = course.root.join(SITE);
    let out = publish::resolve(out.unwrap_or(&site))?;
    ensure!(
        !out.starts_with(&draft.sources),
        "{} is among the book's sources; choose another folder",
        out.display()
    );
    site::replace_build(&files, &out, out == site, &unpublished)?;
    Ok(out)
}

/// A build that lacks only its search index, which is slow to make.
struct Draft {
    edition: Edition,
    config: Config,
    sources: PathBuf,
}

impl Draft {
    fn search_index(&self) -> Result<Vec<u8>> {
        search::index(&self.edition, &self.config)
    }
}

fn draft(course: &Course, press: &mut Press) -> Result<(Files, Draft)> {
    let root = course.root.join(BOOK);
    let settings = root.join("book.toml");
    ensure!(
        settings.is_file(),
        "this course has no book: {} is missing",
        settings.display()
    );
    let mut config = Config::from_disk(settings)?;
    config.book.title = Some(course.title.clone());
    let book = MDBook::load_with_config(&root, config.clone())?;
    let sources = dunce::canonicalize(book.source_dir())?;
    // Plain mdbook leaves its index here, with the words of lessons that may now be withheld.
    fs::remove_file(sources.join(search::INDEX)).ok();

    let edition = press.run(course, &book.book, &sources)?;
    let files = preprocessor::site(book, &edition)?;
    let draft = Draft {
        edition,
        config,
        sources,
    };
    Ok((files, draft))
}
