//! The search index.
//!
//! mdBook indexes every scrap of text on a page, which for typeset maths is each glyph twice over.
//! So book.toml has it index nothing, and its index of a words-only copy of the book takes the
//! place of that empty one.

use std::fs;

use anyhow::Result;
use mdbook_driver::MDBook;
use mdbook_driver::book::Book;
use mdbook_driver::config::Config;

use super::edition::Edition;
use super::render::{self, Audience};

pub const INDEX: &str = "searchindex.js";

pub fn index(edition: &Edition, book_config: &Config) -> Result<Vec<u8>> {
    let pages = edition.lessons.iter().chain(&edition.written);
    let chapters = pages.map(|page| render::chapter(page, Audience::SearchIndex).into());
    let words = Book::new_with_items(chapters.collect());

    let mut search = book_config
        .html_config()
        .and_then(|html| html.search)
        .unwrap_or_default();
    search.chapter.clear();
    let mut config = Config::default();
    config.build.use_default_preprocessors = false;
    config.set("output.html.hash-files", false)?;
    config.set("output.html.print.enable", false)?;
    config.set("output.html.search", search)?;

    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join(&config.book.src))?;
    let mut copy = MDBook::load_with_config_and_summary(folder.path(), config, Default::default())?;
    copy.book = words;
    copy.build()?;
    Ok(fs::read(copy.build_dir_for("html").join(INDEX))?)
}
