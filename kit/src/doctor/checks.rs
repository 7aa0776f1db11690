//! The checks. Each tries the real thing, and installs nothing. A fault's message names its remedy.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;

use super::Finding::{self, Absent, Ready};
use super::clear;
use crate::course::Course;
use crate::lab::python::{self, Environment};
use crate::sandbox::Sandbox;
use crate::toolchain::{NO_LINKER, Toolchain};
use crate::{book, cache, kernel, notebook, process};

const ON_FIRST_USE: &str = "`foml lab` installs it";

pub fn rust(course: Option<&Course>) -> Result<Finding> {
    let toolchain = Toolchain::find(course)?;
    process::read(toolchain.create_command("cargo").arg("--version"))?;
    Ok(Ready(format!("rustc {}", toolchain.version)))
}

pub fn linker(course: Option<&Course>) -> Result<Finding> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("trial.rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(Toolchain::find(course)?.locate_rustc());
    process::read(rustc.arg(source).arg("--out-dir").arg(folder.path())).context(NO_LINKER)?;
    Ok(Ready("a trial program was built".into()))
}

pub fn python() -> Result<Finding> {
    let mut python = Command::new(python::system_python()?);
    Ok(Ready(process::read(python.arg("--version"))?))
}

pub fn cache() -> Result<Finding> {
    let elsewhere = "set FOML_CACHE to a folder that you can write to";
    let root = cache::root().context(elsewhere)?;
    tempfile::tempfile_in(&root).context(elsewhere)?;
    kernel::ensure_room()?;
    let used = DecimalBytes(clear::size()?);
    Ok(Ready(format!("{} holds {used}", root.display())))
}

pub fn jupyterlab() -> Result<Finding> {
    let environment = Environment::in_cache()?;
    if !environment.is_installed() {
        return Ok(Absent(ON_FIRST_USE.into()));
    }
    let version = process::read(environment.python().args(["-m", "jupyterlab", "--version"]));
    Ok(Ready(version.context(starting_afresh("JupyterLab"))?))
}

pub fn kernel(course: Option<&Course>) -> Result<Finding> {
    if !kernel::is_installed()? {
        return Ok(Absent(ON_FIRST_USE.into()));
    }
    let folder = course.map_or(Path::new("."), |course| &course.root);
    if let Some(course) = course
        && !kernel::has_built(course)?
    {
        let step = "installed, but `foml lab` has still to compile this course's crate for it";
        return Ok(Absent(step.into()));
    }
    let run = || {
        let limit = Duration::from_secs(notebook::CELL_SECONDS);
        let cell = "let answer = vec![6 * 7];".into();
        let outputs = notebook::run_cells(&mut kernel::Client::start(folder)?, &[cell], limit);
        outputs.map_err(|failure| failure.cause)
    };
    run().context(starting_afresh("the kernel"))?;
    Ok(Ready("it ran a cell".into()))
}

fn starting_afresh(part: &str) -> String {
    format!("{part} does not work; run `foml doctor --clear-caches`, and then `foml lab`")
}

pub fn live_figures(course: Option<&Course>) -> Finding {
    match book::find_wasm_toolchain(course) {
        Ok(_) => Ready("Rust has the WebAssembly target".into()),
        Err(error) => Absent(format!("only for building the book: {error:#}")),
    }
}

pub fn grading() -> Finding {
    match Sandbox::strict() {
        Ok(_) => Ready("this system has the sandbox".into()),
        Err(error) => Absent(format!("only instructors need it: {error:#}")),
    }
}

pub fn course(course: Option<Course>) -> Result<Finding> {
    let Some(course) = course else {
        let remedy = "this folder is not in one; `foml init DIR` makes one";
        return Ok(Absent(remedy.into()));
    };
    for lesson in course.published() {
        ensure!(
            lesson.notebook.is_file(),
            "{} is missing; put it back, or take it out of course.toml",
            lesson.notebook.display()
        );
    }
    Ok(Ready(format!(
        "{}, in {}",
        course.title,
        course.root.display()
    )))
}
