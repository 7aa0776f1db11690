//! What makes evcxr quick without changing it: settings for cargo, rustc and rust-analyzer.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{install, place};
use crate::toolchain::{NO_LINKER, Toolchain};
use crate::{cache, files, process};

const CARGO_CONFIG: &str = include_str!("cargo-config.toml");
const CELL_COMPILER: &str = include_str!("cell_compiler.rs");

/// Changes whenever everything that was compiled for the kernel becomes useless.
pub fn version(toolchain: &Toolchain) -> String {
    let Toolchain { version, host, .. } = toolchain;
    files::digest([install::VERSION, version, host, CARGO_CONFIG, CELL_COMPILER].concat())
}

/// The standard library as rust-analyzer is shown it. Without the processor's intrinsics it loads
/// in half the time and memory, and without a manifest it needs no network.
pub fn library_source() -> Result<PathBuf> {
    Ok(folder()?.join("library"))
}

fn folder() -> Result<PathBuf> {
    Ok(place::root()?.join("tuning"))
}

pub fn set_up(toolchain: &Toolchain) -> Result<()> {
    let folder = folder()?;
    let _lock = cache::lock(&folder)?;
    cache::ensure(&folder, &version(toolchain), || {
        let full = install::standard_library_source(toolchain)?;
        let trimmed = library_source()?;
        for name in ["core", "alloc", "std"] {
            cache::mirror(&full.join(name), &trimmed.join(name))?;
        }

        let source = folder.join("cell-compiler.rs");
        fs::write(&source, CELL_COMPILER)?;
        process::read(
            Command::new(toolchain.locate_rustc())
                .args(["--edition=2024", "-Cstrip=debuginfo", "-o"])
                .arg(folder.join(format!("cell-compiler{EXE_SUFFIX}")))
                .arg(source),
        )
        .context(NO_LINKER)?;

        // evcxr overwrites the one in a build folder, but cargo looks in the folders above too.
        let settings = place::root()?.join(".cargo");
        fs::create_dir_all(&settings)?;
        Ok(fs::write(settings.join("config.toml"), CARGO_CONFIG)?)
    })
}
