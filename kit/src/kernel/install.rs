//! Installs the real evcxr kernel, and what it needs from the Rust toolchain.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::toolchain::Toolchain;
use crate::{cache, process};

pub const VERSION: &str = "0.22.0";
/// Where in the cache the kernel is installed.
pub const INSTALL_FOLDER: &str = "evcxr";
const PROFILE: &str = include_str!("evcxr-profile.toml");

fn folder() -> Result<PathBuf> {
    Ok(cache::root()?.join(INSTALL_FOLDER))
}

pub fn executable() -> Result<PathBuf> {
    let name = format!("evcxr_jupyter{EXE_SUFFIX}");
    Ok(folder()?.join("bin").join(name))
}

pub fn is_installed() -> Result<bool> {
    Ok(cache::stamp(&folder()?).as_deref() == Some(VERSION) && executable()?.is_file())
}

pub fn evcxr(toolchain: &Toolchain) -> Result<()> {
    let folder = folder()?;
    let _lock = cache::lock(&folder)?;
    // A virus scanner or a disk cleaner may have taken it.
    if !executable()?.is_file() {
        cache::unstamp(&folder)?;
    }
    cache::ensure(&folder, VERSION, || {
        eprintln!(
            "==> Compiling the Rust kernel, evcxr {VERSION}. This takes several minutes, once."
        );
        // A build folder of our own outlives an interruption; cargo's temporary one would not.
        let build = folder.join("build");
        let profile = folder.join("profile.toml");
        fs::write(&profile, PROFILE)?;
        process::run(
            toolchain
                .create_cargo_command(&build)
                .args(["install", "evcxr_jupyter", "--locked", "--force"])
                .args(["--version", VERSION])
                .arg("--config")
                .arg(&profile)
                .arg("--root")
                .arg(&folder)
                .arg("--target-dir")
                .arg(&build)
                // Otherwise cargo advises adding this folder to PATH, which nobody needs to do.
                .env(
                    "PATH",
                    process::search_path_with("PATH", &folder.join("bin"))?,
                ),
        )
        .context("cannot install the Rust kernel; the same command carries on from here")?;
        Ok(fs::remove_dir_all(build)?)
    })
}

/// Returns the directory of the standard library's source, from which the kernel infers the type
/// of each `let`.
pub fn standard_library_source(toolchain: &Toolchain) -> Result<PathBuf> {
    // Two rustups that add it at once both fail, and half-added source looks whole.
    let _lock = cache::lock(&cache::root()?.join("rust-src"))?;
    let source = toolchain.sysroot.join("lib/rustlib/src/rust/library");
    if !source.join("core").is_dir() {
        eprintln!("==> Adding the standard library's source (rust-src).");
        let mut rustup = toolchain.create_command("rustup");
        process::run(rustup.args(["component", "add", "rust-src"])).context(
            "the kernel needs rust-src: install your system's rust-src package, or Rust from https://rustup.rs",
        )?;
    }
    Ok(source)
}
