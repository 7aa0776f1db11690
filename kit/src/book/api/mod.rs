//! The crate's documentation: rustdoc's pages with their formulas typeset, and where each item is.

mod notation;
mod pages;

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;

use super::address::{GENERATED, address};
use super::publish::{self, Files};
use crate::course::Course;
use crate::text::pattern;
use crate::toolchain::Toolchain;
use crate::{cache, process};

/// The documentation's folder among the generated files.
pub const API: &str = "api";
const CRATE: &str = "foml";

/// A line of rustdoc's list of all items: the item's page, and its path.
static LISTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<li><a href="([^"]+\.html)">([^<]+)</a></li>"#));

/// Empty for a course that has no crate.
#[derive(Default)]
pub struct Api {
    pub files: Files,
    /// The page of each item and module, by its name and by each ending of its path.
    pages: BTreeMap<String, String>,
}

/// What a path such as `Ridge::new` stands for.
pub enum Lookup {
    Found(String),
    /// It starts in the crate, but then names nothing.
    Missing,
    Foreign,
}

impl Api {
    /// Changes whenever the documentation might. `None` for a course that has no crate.
    pub fn version(course: &Course) -> Result<Option<String>> {
        let has_crate = course.root.join("src/lib.rs").is_file();
        let version = has_crate.then(|| crate::kernel::fingerprint(course));
        version.transpose()
    }

    pub fn read(course: &Course, version: &str) -> Result<Self> {
        let mut files = rustdoc(course, version)?;
        pages::finish(&mut files, &course.title)?;
        let list = files.get(&format!("{CRATE}/all.html"));
        let list = String::from_utf8_lossy(list.context("rustdoc wrote no list of items")?);

        let mut pages = BTreeMap::from([(CRATE.to_owned(), format!("{CRATE}/index.html"))]);
        let mut add = |path: &[&str], page: &str| {
            for start in 0..path.len() {
                let entry = pages.entry(path[start..].join("::"));
                entry.or_insert_with(|| format!("{CRATE}/{page}"));
            }
        };
        for (_, [page, path]) in LISTED.captures_iter(&list).map(|line| line.extract()) {
            let path = Vec::from_iter([CRATE].into_iter().chain(path.split("::")));
            add(&path, page);
            let module = &path[..path.len() - 1];
            if module.len() > 1 {
                add(module, &format!("{}/index.html", module[1..].join("/")));
            }
        }
        Ok(Self { files, pages })
    }

    pub fn look_up(&self, path: &[&str]) -> Lookup {
        let found = |page: &str, anchor: &str| Lookup::Found(Self::address(page) + anchor);
        if let Some(page) = self.pages.get(&path.join("::")) {
            // Alone, `data` or `plot` is far more often a variable than the module.
            let is_bare_module = path.len() == 1 && page.ends_with("/index.html");
            return if is_bare_module {
                Lookup::Foreign
            } else {
                found(page, "")
            };
        }
        let Some((member, owner)) = path.split_last() else {
            return Lookup::Foreign;
        };
        // An alias such as `Matrix` has its members documented by the library that it comes from.
        let page = self.pages.get(&owner.join("::"));
        let Some(page) = page.filter(|page| !page.contains("/type.")) else {
            return Lookup::Foreign;
        };
        let html = String::from_utf8_lossy(&self.files[page]);
        let kinds = [
            "method",
            "tymethod",
            "variant",
            "associatedconstant",
            "structfield",
        ];
        let mut ids = kinds.iter().map(|kind| format!("{kind}.{member}"));
        match ids.find(|id| html.contains(&format!(r#" id="{id}""#))) {
            Some(id) => found(page, &format!("#{id}")),
            None => Lookup::Missing,
        }
    }

    /// The address of rustdoc's listing of a file, from that file's path in the course.
    pub fn source(&self, path: &str) -> Option<String> {
        let page = format!("src/{CRATE}/{}.html", path.strip_prefix("src/")?);
        self.files.contains_key(&page).then(|| Self::address(&page))
    }

    fn address(page: &str) -> String {
        address(&format!("{GENERATED}/{API}/{page}"))
    }
}

/// Made in the cache: the course's own `target/doc` may also document the exercises' solutions.
fn rustdoc(course: &Course, version: &str) -> Result<Files> {
    let target = cache::root()?.join("rustdoc");
    let made = target.join("doc");
    let _lock = cache::lock(&target)?;
    cache::ensure(&target, version, || {
        eprintln!("Documenting the crate. The first time takes a minute or two");
        // Rustdoc would keep the pages of files that are gone, and of other courses.
        if made.exists() {
            fs::remove_dir_all(&made)?;
        }
        process::read(
            Toolchain::find(Some(course))?
                .create_cargo_command(&target)
                .args(["rustdoc", "--quiet", "--lib", "--package", CRATE])
                .args(["--", "--deny", "rustdoc::broken_intra_doc_links"])
                .current_dir(&course.root),
        )
        .context("cannot document the crate")?;
        Ok(())
    })?;
    let mut files = publish::read_folder(&made)?;
    files.remove(".lock");
    Ok(files)
}
