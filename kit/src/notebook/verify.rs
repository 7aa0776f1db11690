//! `foml notebooks check` and `refresh`: one run of a notebook, then a comparison or a write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use nbformat::v4::Cell;
use serde_json::json;

use super::{Kernels, Notebook, compare, has_tag, source};
use crate::course::Course;
use crate::{exercise, kernel};

/// How long one cell may take to compile and run, unless the caller says otherwise.
pub const CELL_SECONDS: u64 = 300;

/// Every notebook in the course's `notebooks` folder, lesson or not.
pub fn all(course: &Course) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = course
        .lessons
        .iter()
        .map(|lesson| lesson.notebook.clone())
        .collect();
    for entry in course.root.join("notebooks").read_dir()? {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "ipynb")
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Fails unless every cell runs to its end and shows what the file says that it shows.
pub fn check(path: &Path, kernels: &Kernels) -> Result<()> {
    let stored = Notebook::read(path)?;
    let fresh = rerun(&stored, kernels)?;
    for (index, cells) in stored
        .content
        .cells
        .iter()
        .zip(&fresh.content.cells)
        .enumerate()
    {
        let fault = match cells {
            (Cell::Code { outputs: old, .. }, Cell::Code { outputs: new, .. }) => {
                compare::difference(old, new)
                    .map(|lines| format!("its output differs from the stored one\n{lines}"))
            }
            (old, new) => (source(old) != source(new))
                .then(|| "its list of exercises is out of date".to_owned()),
        };
        if let Some(fault) = fault {
            bail!(
                "{}: {fault}\nIf the change is intended, run `foml notebooks refresh` on this notebook.",
                stored.locate(index)
            );
        }
    }
    Ok(())
}

/// Stores what the cells show now, and returns whether the file changed.
/// A notebook with a failing cell is left as it was.
pub fn refresh(path: &Path, kernels: &Kernels) -> Result<bool> {
    let before = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let fresh = rerun(&Notebook::read(path)?, kernels)?;
    ensure!(
        std::fs::read(path)? == before,
        "{} was saved while its cells ran, and is left as it was saved; refresh it again",
        path.display()
    );
    fresh.write()
}

/// The notebook as it stands after a run from top to bottom on a clean kernel.
fn rerun(stored: &Notebook, kernels: &Kernels) -> Result<Notebook> {
    let mut notebook = stored.clone();
    let folder = notebook.folder()?;
    let course = Course::around(&folder)?;
    tidy(&mut notebook)?;
    if let Some(course) = &course {
        list_exercises(&mut notebook, course)?;
    }

    let cells = notebook.content.cells.iter().enumerate();
    let (indices, code): (Vec<_>, Vec<_>) = cells
        .filter(|(_, cell)| matches!(cell, Cell::Code { .. }))
        .map(|(index, cell)| (index, source(cell)))
        .filter(|(_, code)| !code.trim().is_empty())
        .unzip();
    if code.is_empty() {
        return Ok(notebook);
    }
    let results = kernels
        .run(&folder, course.as_ref(), &code)?
        .map_err(|failure| anyhow!("{}: {failure}", stored.locate(indices[failure.position])))?;

    for ((index, result), count) in indices.into_iter().zip(results).zip(1..) {
        if let Cell::Code {
            outputs,
            execution_count,
            ..
        } = &mut notebook.content.cells[index]
        {
            *outputs = result;
            *execution_count = Some(count);
        }
    }
    Ok(notebook)
}

/// Clears what an editing session leaves behind, and names the kernel as JupyterLab would.
fn tidy(notebook: &mut Notebook) -> Result<()> {
    let metadata = &mut notebook.content.metadata;
    if let Some(other) = metadata
        .kernelspec
        .as_ref()
        .filter(|spec| spec.name != kernel::NAME)
    {
        bail!(
            "{} is written for the \"{}\" kernel, not for Rust",
            notebook.path.display(),
            other.name
        );
    }
    metadata.kernelspec = serde_json::from_value(json!({
        "display_name": kernel::DISPLAY_NAME, "language": "rust", "name": kernel::NAME,
    }))?;
    metadata.language_info = serde_json::from_value(json!({
        "codemirror_mode": "rust", "file_extension": ".rs", "mimetype": "text/rust",
        "name": "Rust", "pygment_lexer": "rust", "version": "",
    }))?;
    for cell in &mut notebook.content.cells {
        if let Cell::Code {
            metadata,
            outputs,
            execution_count,
            ..
        } = cell
        {
            (metadata.execution, metadata.collapsed, metadata.scrolled) = (None, None, None);
            (*outputs, *execution_count) = (Vec::new(), None);
        }
    }
    Ok(())
}

fn list_exercises(notebook: &mut Notebook, course: &Course) -> Result<()> {
    let lesson = notebook
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    for cell in &mut notebook.content.cells {
        if has_tag(cell, "exercises")
            && let Cell::Markdown { source, .. } = cell
        {
            let listing = exercise::listing(course, &lesson)?;
            *source = listing.split_inclusive('\n').map(str::to_owned).collect();
        }
    }
    Ok(())
}
