//! The whole book as finished pages, and what is kept to make the next edition quickly.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mdbook_driver::book::Book;

use super::address::{address, source_page};
use super::api::{API, Api};
use super::generated::Generated;
use super::html::{self, Element};
use super::links::{self, Site};
use super::page::{Block, Faults, Page};
use super::{code, lesson, live, references, written};
use crate::course::{Course, Lesson};
use crate::exercise::{Exercise, store};
use crate::files::with_slashes;

pub struct Edition {
    pub lessons: Vec<Page>,
    /// The pages of `book/src`.
    pub written: Vec<Page>,
    /// The files that the book links to, which are neither searched nor printed.
    pub listings: Vec<Page>,
}

/// Makes editions, and redoes only what has changed since the last.
#[derive(Default)]
pub struct Press {
    figures: live::Figures,
    api_version: Option<String>,
    api: Api,
    /// Parsing these is slow, so they are kept until [`Self::forget_exercises`].
    exercises: Option<Vec<Exercise>>,
    lessons: BTreeMap<String, ReadLesson>,
}

/// A lesson before its links are resolved, which depends on nothing but `from` and the crate.
struct ReadLesson {
    from: (Vec<u8>, Vec<Exercise>),
    page: Page,
    generated: Generated,
}

impl Press {
    pub fn new(figures: live::Figures) -> Self {
        Self {
            figures,
            ..Self::default()
        }
    }

    pub fn forget_exercises(&mut self) {
        self.exercises = None;
    }

    /// Reads the course and `outline`'s pages, and writes the files that they need into `sources`.
    pub fn run(&mut self, course: &Course, outline: &Book, sources: &Path) -> Result<Edition> {
        course.ensure_nothing_private()?;
        self.document(course)?;
        if self.exercises.is_none() {
            self.exercises = Some(Exercise::all(course)?);
        }
        let fault = match self.edition(course, outline, sources, &|lesson| lesson.notebook.clone())
        {
            Err(fault) if store::is_copy(&course.root) => fault,
            outcome => return outcome,
        };
        // A student's notebooks are for experiments, and a failed one must not cost them the book.
        let handed_out = |lesson: &Lesson| course.root.join(store::lesson_path(&lesson.name));
        let Ok(edition) = self.edition(course, outline, sources, &handed_out) else {
            return Err(fault);
        };
        eprintln!("The book shows the lessons as they were handed out, and not yours:\n{fault:#}");
        Ok(edition)
    }

    fn edition(
        &mut self,
        course: &Course,
        outline: &Book,
        sources: &Path,
        file_of: &dyn Fn(&Lesson) -> PathBuf,
    ) -> Result<Edition> {
        let mut generated = Generated::default();
        let mut faults = Faults::default();

        let mut pages = Vec::new();
        for lesson in course.published() {
            let page = self.lesson(
                course,
                lesson,
                &file_of(lesson),
                &mut generated,
                &mut faults,
            );
            pages.extend(faults.note(&format!("lesson {}", lesson.name), page));
        }
        let lessons = pages.len();
        let contents = list(&pages);
        for chapter in outline.chapters() {
            let path = chapter.path.clone().unwrap_or_default();
            let file = sources.join(&path);
            let page = with_slashes(&path);
            let published = links::in_course(course, &sources.join("SUMMARY.md"), &page);
            faults.note(&format!("the page {page} in SUMMARY.md"), published);
            let mut blocks = written::read(course, &file, &chapter.content, &contents, &mut faults);
            code::mark_up(&mut blocks, &self.api, &mut faults);
            let name = with_slashes(&path.with_extension(""));
            pages.push(Page::new(&name, &chapter.name, None, blocks, &mut faults));
        }
        // A cell that could not be read has no anchors, so links to it would be blamed unfairly.
        faults.none()?;

        let site = Site::new(course, &pages, &self.api)?;
        for block in pages.iter_mut().flat_map(|page| &mut page.blocks) {
            let linked = site.resolve(block, &mut generated);
            faults.note(&block.place, linked);
            faults.note(&block.place, references::link(&mut block.content, &site));
        }
        let listings = listings(course, &generated.sources, &mut faults);
        faults.none()?;

        for (name, bytes) in live::add(course, &mut pages, &generated.live_cells, self.figures)? {
            generated.file(&name, bytes);
        }
        for (name, bytes) in &self.api.files {
            generated.file(&format!("{API}/{name}"), bytes.clone());
        }
        generated.file("title.css", title_style(&course.title).into_bytes());
        generated.write(sources)?;
        Ok(Edition {
            written: pages.split_off(lessons),
            lessons: pages,
            listings,
        })
    }

    fn document(&mut self, course: &Course) -> Result<()> {
        let version = Api::version(course)?;
        if version != self.api_version {
            let api = version.as_ref().map(|version| Api::read(course, version));
            self.api = api.transpose()?.unwrap_or_default();
            self.api_version = version;
            self.lessons.clear();
        }
        Ok(())
    }

    fn lesson(
        &mut self,
        course: &Course,
        lesson: &Lesson,
        file: &Path,
        generated: &mut Generated,
        faults: &mut Faults,
    ) -> Result<Page> {
        let exercises = self.exercises.iter().flatten();
        let own = exercises.filter(|exercise| exercise.lesson == lesson.name);
        // A notebook that cannot be read is reported in reading it.
        let notebook = fs::read(file).unwrap_or_default();
        let from = (notebook, Vec::from_iter(own.cloned()));

        let known = self.lessons.remove(&lesson.name);
        let faults_before = faults.count();
        let read = match known.filter(|known| known.from == from) {
            Some(known) => known,
            None => {
                let mut generated = Generated::default();
                let mut page = lesson::read(course, lesson, file, &from.1, &mut generated, faults)?;
                code::mark_up(&mut page.blocks, &self.api, faults);
                ReadLesson {
                    from,
                    page,
                    generated,
                }
            }
        };
        generated.extend(&read.generated);
        let page = read.page.clone();
        if faults.count() == faults_before {
            self.lessons.insert(lesson.name.clone(), read);
        }
        Ok(page)
    }
}

fn listings(course: &Course, files: &BTreeMap<String, String>, faults: &mut Faults) -> Vec<Page> {
    let listing = |(path, text): (&String, &String)| {
        let content = Element::new("div")
            .with("class", "source")
            .holding(Element::new("h1").holding(path.as_str()))
            .holding(html::code_block(links::language(path)?, text));
        let mut blocks = vec![Block {
            place: path.clone(),
            file: course.root.join(path),
            content,
        }];
        code::mark_up(&mut blocks, &Api::default(), faults);
        Some(Page::new(&source_page(path), path, None, blocks, faults))
    };
    files.iter().filter_map(listing).collect()
}

fn list(pages: &[Page]) -> Element {
    let items = pages.iter().map(|page| {
        let link = Element::new("a").with("href", &address(&format!("{}.html", page.name)));
        Element::new("li").holding(link.holding(page.title.as_str()))
    });
    items.fold(
        Element::new("ul").with("class", "contents"),
        Element::holding,
    )
}

/// A preprocessor cannot set the book's title, so under plain mdbook a style shows it.
fn title_style(title: &str) -> String {
    let escaped = String::from_iter(title.chars().map(|c| format!("\\{:x} ", u32::from(c))));
    format!(".menu-title:empty::before {{ content: \"{escaped}\"; }}\n")
}
