//! Where a copy came from and what was handed out, to tell an edited file from an untouched one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::archive::Files;
use crate::exercise::store;
use crate::files::{digest, is_within, plain_text};
use crate::notebook::{self, Notebook};

/// Paths start from the top of the copy, with `/` on every system.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Receipt {
    pub foml_version: String,
    pub origin: Origin,
    /// The `fingerprint` of each file as it was handed out.
    pub files: BTreeMap<String, String>,
    /// The digest of each whole notebook, which new outputs change too.
    #[serde(default)]
    pub notebooks: BTreeMap<String, String>,
}

/// Where a copy came from, and so where its updates will come from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Origin {
    Checkout {
        path: PathBuf,
    },
    Git {
        url: String,
    },
    /// A zip, or a folder, that was named to `init` or `update`.
    Download {
        path: PathBuf,
    },
    BuiltIn,
    /// Nowhere: this is itself what `foml teach publish` wrote.
    Published,
}

impl Receipt {
    pub fn of(root: &Path) -> Result<Self> {
        let file = root.join(store::RECEIPT);
        let receipt: Self = store::read(&file)?;
        // An update writes and removes these paths.
        for path in receipt.files.keys() {
            ensure!(
                is_within(path),
                "{} names {path}, which is outside the copy",
                file.display()
            );
        }
        Ok(receipt)
    }

    /// The receipt for these files of a fresh copy at `root`, which has no origin yet.
    pub fn issue<'a>(root: &Path, paths: impl Iterator<Item = &'a String>) -> Result<Self> {
        let (mut files, mut notebooks) = (BTreeMap::new(), BTreeMap::new());
        for path in paths {
            let file = root.join(path);
            files.insert(path.clone(), fingerprint(&file)?);
            if is_notebook(&file) {
                notebooks.insert(path.clone(), text_digest(&fs::read(&file)?));
            }
        }
        Ok(Self {
            foml_version: env!("CARGO_PKG_VERSION").to_owned(),
            origin: Origin::Published,
            files,
            notebooks,
        })
    }

    /// Lists more files, none of them a notebook.
    pub fn add(&mut self, files: &Files) {
        let prints = files
            .iter()
            .map(|(path, bytes)| (path.clone(), text_digest(bytes)));
        self.files.extend(prints);
    }

    pub fn is_published(&self) -> bool {
        self.origin == Origin::Published
    }

    /// The same in every copy that was handed the same course.
    pub fn course_version(&self) -> String {
        let files = self.files.iter();
        let listing: String = files
            .map(|(path, print)| format!("{print} {path}\n"))
            .collect();
        digest(listing)[..12].to_owned()
    }
}

pub fn is_notebook(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "ipynb")
}

/// A digest that only editing changes: not line endings, nor running a notebook.
pub fn fingerprint(path: &Path) -> Result<String> {
    if !is_notebook(path) {
        return Ok(text_digest(&fs::read(path)?));
    }
    let cells = Notebook::read(path)?.content.cells;
    let sources: Vec<_> = cells
        .iter()
        .map(notebook::source)
        .filter(|source| !source.trim().is_empty())
        .collect();
    Ok(digest(serde_json::to_string(&sources)?))
}

/// Whether the file is there with this fingerprint. One that cannot be read may hold anything.
pub fn has_fingerprint(path: &Path, wanted: Option<&String>) -> bool {
    wanted.is_some_and(|wanted| fingerprint(path).is_ok_and(|own| own == *wanted))
}

fn text_digest(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| digest(bytes), |text| digest(plain_text(text)))
}
