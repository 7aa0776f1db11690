//! Runs the compiler and the program of a submission that may mean harm.
//!
//! Landlock decides which files they can open, seccomp which system calls they can make, and a
//! meter how much they can use. All three are part of Linux, so there is nothing to install.

use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod meter;
mod scratch;
#[cfg(target_os = "linux")]
mod user;

#[cfg(not(target_os = "linux"))]
pub use elsewhere::{Sandbox, run_unconfined};
#[cfg(target_os = "linux")]
pub use linux::{Sandbox, run_unconfined};
pub use scratch::Scratch;

/// Linux's share of a process comes on top of the 512 MB that a student's function may hold.
/// With the grader's own, it fits in the 768 MB of a Gradescope container.
pub const RESIDENT_LIMIT_MB: u64 = 640;
pub const THREAD_LIMIT: usize = 256;

const WAY_OUT: &str = "Grading runs students' code, so it needs the sandbox of Linux 5.13 or later \
    (Landlock and seccomp). Grade in a Linux container: its recipe is container/Dockerfile in the \
    course's repository, and docs/grading.md there says how to use it";

/// What one command may do. All else is refused.
pub struct Permit<'a> {
    pub role: Role,
    /// Files and folders, besides the system's libraries.
    pub read: &'a [PathBuf],
    /// One file or folder.
    pub write: &'a Path,
    /// Processor time, which the machine's load does not change.
    pub time: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Reads a student's code but does not run it, and starts the linker.
    Compiler,
    /// A student's code, which has only to compute.
    Program,
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::time::Duration;

    use anyhow::{Result, bail};

    use super::{Permit, WAY_OUT};
    use crate::supervise::{Ending, as_family, supervise_wrapped};

    /// Runs a student's own program. Without /proc, `timeout` is wall-clock time.
    pub fn run_unconfined(command: Command, timeout: Duration) -> Result<(Ending, String)> {
        supervise_wrapped(as_family(command), timeout)
    }

    /// Has no values, so nothing can be graded.
    pub enum Sandbox {}

    impl Sandbox {
        pub fn strict() -> Result<Self> {
            bail!("this is not Linux. {WAY_OUT}")
        }

        pub fn as_another_user() -> Result<Self> {
            Self::strict()
        }

        pub fn ensure_hidden(&self, _: &Path, _: &[PathBuf]) -> Result<()> {
            match *self {}
        }

        pub fn run(&self, _: Command, _: &Permit) -> Result<(Ending, String)> {
            match *self {}
        }
    }
}
