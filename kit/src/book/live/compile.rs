//! Compiles the live cells, with a copy of the course's crate, into one WebAssembly module.
//!
//! The copy is made in the cache. So the course's folder is left alone, every course shares the
//! compiled dependencies, and no path on this computer is published in a panic's message.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::workspace::{self, PACKAGE, cell_file};
use super::{Cell, digest};
use crate::book::publish;
use crate::course::Course;
use crate::toolchain::Toolchain;
use crate::{cache, files};

const TARGET: &str = "wasm32-unknown-unknown";
/// Enough finished modules to make undoing an edit, or changing course, cost nothing.
const MODULES_KEPT: usize = 8;

/// The course's toolchain, if it can compile to WebAssembly.
pub fn find_wasm_toolchain(course: Option<&Course>) -> Result<Toolchain> {
    let remedy =
        format!("live figures need Rust's WebAssembly target; run `rustup target add {TARGET}");
    let toolchain = Toolchain::find(course).with_context(|| format!("{remedy}`"))?;
    ensure!(
        toolchain.locate_std(TARGET).is_dir(),
        "{remedy} --toolchain {}`",
        toolchain.version
    );
    Ok(toolchain)
}

/// Flags that keep the user's folders out of the paths in the libraries' panic messages.
fn anonymous_paths(toolchain: &Toolchain) -> String {
    let home = dirs::home_dir().map(|home| home.join(".cargo"));
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or(home);
    let folders = cargo_home.into_iter().chain([toolchain.sysroot.clone()]);
    let flags = folders.map(|folder| format!("--remap-path-prefix={}=rust", folder.display()));
    Vec::from_iter(flags).join("\x1f")
}

/// The module for these `cells`, whose `interface` is `module.rs`.
pub fn module(
    course: &Course,
    toolchain: &Toolchain,
    interface: Vec<u8>,
    cells: &[Cell],
) -> Result<Vec<u8>> {
    let sources = workspace::files(course, interface, cells)?;
    let folder = cache::root()?.join("live");
    let modules = folder.join("modules");
    let finished = modules.join(digest(&sources)).with_extension("wasm");
    if let Ok(module) = fs::read(&finished) {
        return Ok(module);
    }

    let _lock = cache::lock(&folder)?;
    eprintln!("Compiling the live figures. The first time takes a few minutes; --still skips them");
    publish::mirror(&sources, &folder.join("sources"))?;
    let built = build(course, toolchain, &folder, cells)?;
    let module = fs::read(&built)?;
    // In one step, since others look for it without the lock.
    files::replace(&finished, &module)?;
    remove_oldest(&modules)?;
    Ok(module)
}

fn build(course: &Course, toolchain: &Toolchain, folder: &Path, cells: &[Cell]) -> Result<PathBuf> {
    let output = toolchain
        .create_cargo_command(&folder.join("target"))
        .args(["build", "--release", "--message-format=json"])
        .args(["--package", PACKAGE, "--target", TARGET, "--manifest-path"])
        .arg(folder.join("sources/Cargo.toml"))
        // This also displaces the user's own flags, which are meant for their processor.
        .env("CARGO_ENCODED_RUSTFLAGS", anonymous_paths(toolchain))
        // For the course's choice of registry.
        .current_dir(&course.root)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    let errors = errors(&String::from_utf8_lossy(&output.stdout), cells);
    if !errors.is_empty() {
        bail!("{}", Vec::from_iter(errors).join("\n").trim_end());
    }
    ensure!(output.status.success(), "cannot compile the live figures");
    Ok(folder.join(format!("target/{TARGET}/release/{PACKAGE}.wasm")))
}

/// The compiler's errors, each under the name of the cell that it is in.
fn errors(messages: &str, cells: &[Cell]) -> BTreeSet<String> {
    let lines = messages.lines();
    let messages = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let describe = |message: Value| {
        let message = &message["message"];
        let text = message["rendered"].as_str();
        let text = text.filter(|_| message["level"] == "error")?;
        let mut files = cells.iter().zip((0..).map(cell_file));
        Some(match files.find(|(_, file)| text.contains(file)) {
            Some((cell, file)) => format!(
                "{}: a live cell must compile by itself, with nothing from other cells\n{}",
                cell.place,
                text.replace(&format!("{PACKAGE}/{file}:"), "line ")
            ),
            None => text.to_owned(),
        })
    };
    messages.filter_map(describe).collect()
}

fn remove_oldest(modules: &Path) -> Result<()> {
    let mut all = Vec::from_iter(fs::read_dir(modules)?.flatten());
    all.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
    for entry in all.iter().rev().skip(MODULES_KEPT) {
        fs::remove_file(entry.path())?;
    }
    Ok(())
}
