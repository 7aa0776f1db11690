//! A notebook file, read and written as Jupyter itself does.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use nbformat::v4::{self, Cell};

#[derive(Debug, Clone)]
pub struct Notebook {
    pub path: PathBuf,
    pub content: v4::Notebook,
}

impl Notebook {
    pub fn read(path: &Path) -> Result<Self> {
        let content =
            parse(path).with_context(|| format!("cannot read the notebook {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            content,
        })
    }

    /// Replaces the file in one step, so that an interruption cannot leave half a lesson.
    /// Returns whether anything changed.
    pub fn write(&self) -> Result<bool> {
        let json = nbformat::serialize_notebook(&nbformat::Notebook::V4(self.content.clone()))?;
        if fs::read_to_string(&self.path)? == json {
            return Ok(false);
        }
        crate::files::replace(&self.path, json)?;
        Ok(true)
    }

    /// The folder that the notebook's relative paths start from.
    pub fn folder(&self) -> Result<PathBuf> {
        let mut folder = dunce::canonicalize(&self.path)?;
        folder.pop();
        Ok(folder)
    }

    /// Names a cell for a message. Cells count from 1, text cells too, as in JupyterLab's status bar.
    pub fn locate(&self, index: usize) -> String {
        let name = self.path.file_name().unwrap_or_default().display();
        let id = self.content.cells[index].id();
        format!("{name}, cell {} ({id})", index + 1)
    }
}

fn parse(path: &Path) -> Result<v4::Notebook> {
    match nbformat::parse_notebook(&fs::read_to_string(path)?)? {
        nbformat::Notebook::V4(content) => Ok(content),
        nbformat::Notebook::V4QuirksMode(without_ids) => Ok(without_ids.repair()),
        nbformat::Notebook::Legacy(older) => nbformat::upgrade_legacy_notebook(older),
        _ => bail!("it is not in nbformat 4; open it in JupyterLab and save it"),
    }
}

pub fn source(cell: &Cell) -> String {
    cell.source().concat()
}

pub fn has_tag(cell: &Cell, tag: &str) -> bool {
    cell.metadata().tags.iter().flatten().any(|own| own == tag)
}
