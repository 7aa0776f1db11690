//! Handing an edition to mdBook, which puts the menus around each page.

use anyhow::{Context, Result, ensure};
use mdbook_driver::MDBook;
use mdbook_driver::book::{Book, BookItem, Chapter, SectionNumber};
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use super::assets::UnpublishedAssets;
use super::edition::{Edition, Press};
use super::page::Page;
use super::publish::{self, Files};
use super::render::{self, Audience};
use super::search;
use crate::course::Course;
use crate::files::with_slashes;

/// The draft chapter of SUMMARY.md whose place the lessons take.
const LESSONS: &str = "Lessons";

/// The book that plain `mdbook` gets by running `foml book preprocess`.
pub fn preprocess(context: &PreprocessorContext, outline: Book, press: &mut Press) -> Result<Book> {
    let course = Course::containing(&context.root)?;
    let sources = dunce::canonicalize(context.root.join(&context.config.book.src))?;
    let notice = UnpublishedAssets::find(&course)?.describe();
    ensure!(
        notice.is_empty(),
        "plain mdbook copies unpublished files into the site; use `foml book build`. {notice}"
    );
    let edition = press.run(&course, &outline, &sources)?;
    let index = search::index(&edition, &context.config)?;
    publish::write(&sources.join(search::INDEX), &index)?;
    arrange(outline, &edition, |page| {
        render::chapter(page, Audience::Reader)
    })
}

/// Every file of the site but the search index.
///
/// mdBook takes seconds to parse megabytes of finished HTML and write them out again. So it gets
/// empty pages here, which are filled afterwards.
pub fn site(mut book: MDBook, edition: &Edition) -> Result<Files> {
    let chapters = arrange(book.book.clone(), edition, render::empty_chapter)?;
    let order = chapters
        .chapters()
        .filter_map(|chapter| chapter.path.clone());
    let order = Vec::from_iter(order.map(|path| with_slashes(&path.with_extension(""))));

    // mdBook empties the folder that it builds into, so it never gets the user's.
    let draft = tempfile::tempdir()?;
    book.config.build.build_dir = draft.path().to_owned();
    book.with_preprocessor(Arranged(chapters)).build()?;
    let mut files = publish::read_folder(draft.path())?;

    let text = edition.lessons.iter().chain(&edition.written);
    let mut text = Vec::from_iter(text);
    text.sort_by_key(|page| order.iter().position(|name| *name == page.name));
    for page in text.iter().copied().chain(&edition.listings) {
        fill(
            &mut files,
            &page.name,
            &render::html(page, Audience::Reader),
        )?;
    }
    // The first page is the home page too, whatever it is called.
    if let Some(first) = text.first() {
        fill(&mut files, "index", &render::html(first, Audience::Reader))?;
    }
    let printed = text
        .iter()
        .map(|page| render::html(page, Audience::Printer));
    fill(&mut files, "print", &String::from_iter(printed))?;
    Ok(files)
}

fn fill(files: &mut Files, page: &str, content: &str) -> Result<()> {
    // book.toml can turn the print page off.
    let Some(file) = files.get_mut(&format!("{page}.html")) else {
        return Ok(());
    };
    let frame = std::str::from_utf8(file)?;
    let around = frame.split_once("<main>").zip(frame.rsplit_once("</main>"));
    let ((before, _), (_, after)) = around.context("the theme's page has no <main> element")?;
    *file = format!("{before}<main>{content}</main>{after}").into_bytes();
    Ok(())
}

/// Takes the place of the command that book.toml gives for the preprocessor of this name.
struct Arranged(Book);

impl Preprocessor for Arranged {
    fn name(&self) -> &str {
        "foml"
    }

    fn run(&self, _: &PreprocessorContext, _: Book) -> Result<Book> {
        Ok(self.0.clone())
    }
}

/// Puts the pages where SUMMARY.md has them.
fn arrange(mut book: Book, edition: &Edition, chapter: fn(&Page) -> Chapter) -> Result<Book> {
    let written = Vec::from_iter(edition.written.iter().map(chapter));
    book.for_each_chapter_mut(|listed| {
        if let Some(page) = written.iter().find(|page| page.path == listed.path) {
            listed.content.clone_from(&page.content);
        }
    });
    let is_place = |item: &BookItem| matches!(item, BookItem::Chapter(draft) if draft.is_draft_chapter() && draft.name == LESSONS);
    let place = book.items.iter().position(is_place).with_context(|| {
        format!("SUMMARY.md needs the line `- [{LESSONS}]()`, where the lessons go")
    })?;
    let lessons = edition.lessons.iter().map(|page| chapter(page).into());
    book.items.splice(place..=place, lessons);

    if !edition.listings.is_empty() {
        // The sidebar nests chapters by their numbers, which book.toml hides.
        let mut parent = Chapter::new_draft("Source files", Vec::new());
        parent.number = Some(SectionNumber::new([1]));
        for (page, position) in edition.listings.iter().zip(1..) {
            let mut listing = chapter(page);
            listing.number = Some(SectionNumber::new([1, position]));
            parent.sub_items.push(listing.into());
        }
        book.items.push(parent.into());
    }
    Ok(book)
}
