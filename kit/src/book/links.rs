//! Pointing each link and picture at its place in the site, and refusing any that leads nowhere.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::address::{TOP, address, source_page};
use super::api::Api;
use super::generated::Generated;
use super::html::{self, Element};
use super::page::{Block, Page, Targets};
use crate::contents::{is_named_after_withheld_lesson, resolve_path};
use crate::course::Course;
use crate::exercise::store;
use crate::files::path_within;
use crate::text::{among, pattern};

static SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([a-zA-Z][a-zA-Z0-9+.-]*):|^//"));

/// The language of a file that is shown as a page, rather than offered for download.
pub fn language(path: &str) -> Option<&'static str> {
    match Path::new(path).extension().and_then(|end| end.to_str()) {
        Some("rs") => Some(html::RUST),
        Some("toml") => Some("toml"),
        Some("py") => Some("python"),
        Some("md") => Some("markdown"),
        Some("txt") | None => Some("plaintext"),
        Some(_) => None,
    }
}

/// The file that `relative` names in `from`. Nothing outside the course, hidden or withheld is
/// ever published.
pub fn in_course(course: &Course, from: &Path, relative: &str) -> Result<PathBuf> {
    let path = dunce::canonicalize(from.with_file_name(relative))
        .ok()
        .context("there is no such file")?;
    ensure!(path.starts_with(&course.root), "it is outside the course");
    ensure!(path.is_file(), "it is a folder; name a file in it");
    let name = path_within(&course.root, &path)?;
    ensure!(
        !name.split('/').any(|part| part.starts_with('.')),
        "it is a hidden file, which is never published"
    );
    ensure!(
        !is_named_after_withheld_lesson(&course.settings, &name)
            || course.published().any(|lesson| lesson.notebook == path),
        "it is named after a withheld lesson; remove the reference, or rename the file"
    );
    Ok(path)
}

/// Every page, as those that link to it see it.
pub struct Site<'a> {
    pub course: &'a Course,
    api: &'a Api,
    pub targets: BTreeMap<String, Targets>,
    /// The page that each notebook and Markdown file is on.
    pages: BTreeMap<PathBuf, String>,
}

impl<'a> Site<'a> {
    pub fn new(course: &'a Course, pages: &[Page], api: &'a Api) -> Result<Self> {
        let mut site = Self {
            course,
            api,
            targets: BTreeMap::new(),
            pages: BTreeMap::new(),
        };
        for page in pages {
            let number = page.targets.number;
            let mut others = site.targets.iter();
            if let Some((twin, _)) = others.find(|(_, t)| number.is_some() && t.number == number) {
                bail!("the lessons {twin} and {} have the same number", page.name);
            }
            let earlier = site.targets.insert(page.name.clone(), page.targets.clone());
            ensure!(earlier.is_none(), "two pages are called {}", page.name);
            for block in &page.blocks {
                let file = dunce::canonicalize(&block.file)?;
                site.pages.insert(file, page.name.clone());
            }
        }
        Ok(site)
    }

    pub fn resolve(&self, block: &mut Block, generated: &mut Generated) -> Result<()> {
        let from = &block.file;
        block.content.visit(&mut |element| {
            generated.unpack_picture(element)?;
            if let Some(src) = element.get("src").filter(|src| !src.starts_with(TOP)) {
                let src = self.picture(src, from, generated)?;
                element.set("src", &src);
            }
            if let Some(href) = element.attributes.remove("href") {
                let link = self.link(&href, from, generated);
                match link.with_context(|| format!("broken link {href}"))? {
                    Some(href) => element.set("href", &href),
                    None => *element = unlinked(element),
                }
            }
            Ok(())
        })
    }

    fn picture(&self, src: &str, from: &Path, generated: &mut Generated) -> Result<String> {
        let mut copy = || {
            ensure!(
                !SCHEME.is_match(src),
                "the book loads nothing from other hosts; keep a copy in the course"
            );
            let path = in_course(self.course, from, &percent_decode_str(src).decode_utf8()?)?;
            self.copy(&path, generated)
        };
        copy().with_context(|| format!("broken image {src}"))
    }

    /// `None` for a link to a withheld lesson, which leaves its words behind as plain text.
    fn link(&self, href: &str, from: &Path, generated: &mut Generated) -> Result<Option<String>> {
        if href.starts_with(TOP) {
            return Ok(Some(href.to_owned()));
        }
        if let Some(scheme) = SCHEME.captures(href) {
            let scheme = scheme.get(1).map_or("https", |name| name.as_str());
            ensure!(
                among("http https mailto", &scheme.to_lowercase()),
                "readers cannot follow a {scheme}: link"
            );
            return Ok(Some(href.to_owned()));
        }
        let (file, anchor) = href.split_once('#').unwrap_or((href, ""));
        let file = percent_decode_str(file).decode_utf8()?;
        let anchor = percent_decode_str(anchor).decode_utf8()?;

        // By name, because a withheld lesson need not have been written yet.
        let name = resolve_path(&self.name(from)?, &file);
        if !self.pages.contains_key(&self.course.root.join(&name))
            && is_named_after_withheld_lesson(&self.course.settings, &name)
        {
            return Ok(None);
        }
        // A student's copy is not told which lessons it lacks.
        if store::is_copy(&self.course.root) && !from.with_file_name(&*file).exists() {
            return Ok(None);
        }
        let path = match &*file {
            "" => dunce::canonicalize(from)?,
            file => in_course(self.course, from, file)?,
        };
        let is_notebook = path.extension().is_some_and(|end| end == "ipynb");
        if let Some(page) = self.pages.get(&path) {
            let fragment = fragment(&self.targets[page], &anchor, is_notebook)?;
            return Ok(Some(address(&format!("{page}.html")) + &fragment));
        }
        ensure!(!is_notebook, "that notebook is not a lesson in course.toml");
        ensure!(anchor.is_empty(), "that file has no anchors");

        let name = self.name(&path)?;
        if let Some(listing) = self.api.source(&name) {
            return Ok(Some(listing));
        }
        if language(&name).is_none() {
            return self.copy(&path, generated).map(Some);
        }
        let page = address(&format!("{}.html", source_page(&name)));
        generated.sources.insert(name, fs::read_to_string(path)?);
        Ok(Some(page))
    }

    fn copy(&self, path: &Path, generated: &mut Generated) -> Result<String> {
        Ok(generated.file(&format!("files/{}", self.name(path)?), fs::read(path)?))
    }

    fn name(&self, path: &Path) -> Result<String> {
        path_within(&self.course.root, path)
    }
}

/// A link into a notebook must work in JupyterLab too, so only JupyterLab's anchors will do.
fn fragment(targets: &Targets, anchor: &str, is_notebook: bool) -> Result<String> {
    let id = if is_notebook {
        targets.jupyter_anchors.get(anchor)
    } else {
        targets.ids.get(anchor)
    };
    match id {
        Some(id) => Ok(format!("#{id}")),
        None if anchor.is_empty() => Ok(String::new()),
        None if is_notebook => bail!(
            "no heading has that anchor; there are {}",
            Vec::from_iter(
                targets
                    .jupyter_anchors
                    .keys()
                    .map(|known| format!("#{known}"))
            )
            .join(" ")
        ),
        None => bail!("no heading has that anchor"),
    }
}

fn unlinked(link: &Element) -> Element {
    Element {
        children: link.children.clone(),
        ..Element::new("span")
    }
}
