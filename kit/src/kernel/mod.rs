//! The evcxr kernel: installing it, giving it a folder where the crate is already built, keeping
//! one warm for the lab, and talking to it.

#[cfg(test)]
#[expect(
    dead_code,
    reason = "a program of its own, which is here for its tests"
)]
mod cell_compiler;
mod client;
mod command;
mod family;
mod folders;
mod install;
mod launch;
mod lease;
mod place;
mod pool;
mod room;
mod running;
mod serve;
mod template;
mod tuning;

use anyhow::Result;

pub use client::{Client, Reply};
pub use command::{Command, register};
pub use folders::{fingerprint, has_built};
pub use install::{INSTALL_FOLDER, executable, is_installed};
pub use lease::POOL_VARIABLE;
pub use place::root as folders_root;
pub use pool::{MOST_WARM, Pool, SPARE_READY};
pub use room::{ensure_room, with_any_lack_of_room};

use crate::course::Course;
use crate::process;
use crate::toolchain::Toolchain;

/// The name that the lessons ask for, and that a stock `evcxr_jupyter --install` registers.
pub const NAME: &str = "rust";
pub const DISPLAY_NAME: &str = "Rust";

/// Does whatever is still missing before a kernel can start promptly in `course`.
pub fn set_up(course: Option<&Course>) -> Result<()> {
    set_up_with(course, || course.map_or(Ok(()), build_crate)).map_err(with_any_lack_of_room)
}

/// Installs the kernel, and runs `meanwhile` on the cores that this leaves idle.
pub fn set_up_with(course: Option<&Course>, meanwhile: impl FnOnce() -> Result<()>) -> Result<()> {
    // This is quick, and finds out whether Rust is whole before minutes of compiling.
    let toolchain = Toolchain::find(course)?;
    tuning::set_up(&toolchain)?;
    process::both(|| install::evcxr(&toolchain), meanwhile)
}

pub fn build_crate(course: &Course) -> Result<()> {
    template::build(course, template::Manner::Foreground)
}
