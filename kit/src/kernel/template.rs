//! Compiles the course's crate in the template folder, just as a kernel would.
//!
//! Cargo alone does it, so that the first set-up can do this while evcxr is still being built.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::family::Family;
use super::folders::{self, BuildFolder};
use super::{launch, tuning};
use crate::cache;
use crate::course::Course;
use crate::toolchain::Toolchain;

/// The parts of evcxr's manifest that `cargo-config.toml` leaves to it.
const MANIFEST: &str = r#"
[package]
name = "ctx"
version = "1.0.0"
edition = "2024"

[lib]
crate-type = ["cdylib"]

# The empty cell uses no dependency.
[lints.cargo]
unused_dependencies = "allow"

[profile.dev]
opt-level = 2

[dependencies]
"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Somebody is waiting, and is shown the progress.
    Foreground,
    /// Cells go first, and the compiler's errors are left for them to show.
    Background,
}

pub fn build(course: &Course, manner: Manner) -> Result<()> {
    let toolchain = Toolchain::find(Some(course))?;
    tuning::set_up(&toolchain)?;
    let template = BuildFolder::template()?;
    let folder = &template.path;
    cache::ensure(folder, &folders::fingerprint(course)?, || {
        if manner == Manner::Foreground {
            eprintln!(
                "==> Compiling the course's crate for the kernel. The first time takes a few minutes."
            );
        }
        // Cargo never deletes what an older Rust, or another copy of the course, has left.
        template.empty_if_overgrown()?;
        let target = folder.join("target");
        cache::ensure(&target, &tuning::version(&toolchain), || {
            Ok(fs::remove_dir_all(&target).and_then(|()| fs::create_dir(&target))?)
        })?;

        let dependency = launch::dependency(course, false)?;
        fs::write(folder.join("Cargo.toml"), format!("{MANIFEST}{dependency}"))?;
        fs::write(
            folder.join("Cargo.lock"),
            fs::read(course.root.join("Cargo.lock"))?,
        )?;
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join(folders::CELL_SOURCE), "")?;
        // The kernel explains a typo with `cargo check`, which has a cache of its own to fill.
        for action in ["build", "check"] {
            ensure!(
                cargo(&toolchain, action, folder, manner)?,
                "cannot compile the crate in {}",
                course.root.display()
            );
        }
        Ok(())
    })
}

fn cargo(toolchain: &Toolchain, action: &str, folder: &Path, manner: Manner) -> Result<bool> {
    let mut command = toolchain.create_cargo_command(Path::new("target"));
    command
        .args([action, "--target", &toolchain.host])
        .current_dir(folder)
        .env("RUSTFLAGS", "-Cprefer-dynamic")
        // The build of evcxr may be drawing a bar of its own.
        .env("CARGO_TERM_PROGRESS_WHEN", "never")
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    if manner == Manner::Background {
        command.stderr(Stdio::null());
    }
    let mut cargo = Family::start(command)?;
    if manner == Manner::Background {
        cargo.lower_priority();
    }
    Ok(cargo.wait()?.success())
}
