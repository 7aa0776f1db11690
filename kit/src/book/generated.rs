//! The files that pages need beside them: pictures, notebooks and whatever else they link to.
//!
//! A preprocessor can give mdBook only pages, so these go to a folder among the book's sources,
//! from which mdBook copies them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::address::{GENERATED, address};
use super::html::Element;
use super::live;
use super::publish::{self, Files};
use crate::course::Lesson;
use crate::text::pattern;

static SVG_SIZE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^<svg[^>]* width="([0-9]+)[0-9.]*" height="([0-9]+)[0-9.]*""#));

#[derive(Default)]
pub struct Generated {
    files: Files,
    /// The text files that links lead to, by their path in the course. Each gets a page.
    pub sources: BTreeMap<String, String>,
    /// The cells that go into the module of live figures.
    pub live_cells: Vec<live::Cell>,
}

impl Generated {
    /// Adds a file and returns its address.
    pub fn file(&mut self, name: &str, bytes: Vec<u8>) -> String {
        self.files.insert(name.to_owned(), bytes);
        address(&format!("{GENERATED}/{name}"))
    }

    pub fn extend(&mut self, other: &Self) {
        self.files.extend(other.files.clone());
        self.sources.extend(other.sources.clone());
        self.live_cells.extend(other.live_cells.clone());
    }

    pub fn notebook(&mut self, lesson: &Lesson, file: &Path) -> Result<String> {
        let name = format!("notebooks/{}.ipynb", lesson.name);
        Ok(self.file(&name, fs::read(file)?))
    }

    /// Turns a `data:` picture into a file, named for its content so that no cache can go stale.
    pub fn unpack_picture(&mut self, image: &mut Element) -> Result<()> {
        let Some(data_uri) = image.get("src").filter(|src| src.starts_with("data:")) else {
            return Ok(());
        };
        let (kind, data) = data_uri
            .strip_prefix("data:image/")
            .and_then(|rest| rest.split_once(";base64,"))
            .context("an embedded picture must be data:image/…;base64,…")?;
        let bytes = BASE64_STANDARD
            .decode(data.replace(char::is_whitespace, ""))
            .context("an embedded picture is damaged")?;
        let name = &crate::files::digest(&bytes)[..16];
        let extension = String::from_iter(kind.chars().take_while(char::is_ascii_alphanumeric));
        // With room kept for it, the page does not move as it loads, and links land in place.
        if let Some(size) = SVG_SIZE.captures(&String::from_utf8_lossy(&bytes))
            && image.get("width").or(image.get("height")).is_none()
        {
            image.set("width", &size[1]);
            image.set("height", &size[2]);
        }
        image.set(
            "src",
            &self.file(&format!("figures/{name}.{extension}"), bytes),
        );
        Ok(())
    }

    /// Replaces what the last build left in `sources`, which may be of a lesson now withheld.
    pub fn write(&self, sources: &Path) -> Result<()> {
        publish::mirror(&self.files, &sources.join(GENERATED))
    }
}
