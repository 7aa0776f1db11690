//! A user with no account and no files, for containers in which root grades and Landlock may be missing.

use std::fs;
use std::ops::RangeInclusive;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Neither Debian nor systemd gives these numbers out.
const SPARE: RangeInclusive<u32> = 60706..=61183;

#[derive(Clone, Copy)]
pub struct User(u32);

impl User {
    /// One that no process is running as.
    pub fn spare() -> Result<Self> {
        ensure!(
            rustix::process::geteuid().is_root(),
            "the autograder must run as root, so that it can run students' code as another user"
        );
        let busy: Vec<_> = fs::read_dir("/proc")?
            .filter_map(|process| Some(process.ok()?.metadata().ok()?.uid()))
            .collect();
        // Graders that start together begin at different numbers.
        let count = SPARE.count();
        let mut numbers = (SPARE.cycle().skip(std::process::id() as usize % count)).take(count);
        let number = numbers.find(|number| !busy.contains(number));
        number.map(Self).context("there is no spare user number")
    }

    /// Makes `command` run as this user, who is given the file or folder at `own`.
    pub fn take_on(self, command: &mut Command, own: &Path) -> Result<()> {
        chown(own, Some(self.0), Some(self.0))?;
        command.uid(self.0).gid(self.0);
        Ok(())
    }

    /// Ends this user's processes, even those that left their group.
    pub fn end_all(self) -> Result<()> {
        let mut sweep = Command::new("true");
        sweep.uid(self.0);
        // SAFETY: these calls neither allocate nor lock.
        unsafe {
            sweep.pre_exec(move || {
                if libc::getuid() == self.0 && libc::geteuid() == self.0 {
                    // Every other process that the user may signal, which is their own.
                    libc::kill(-1, libc::SIGKILL);
                }
                libc::_exit(0)
            });
        }
        // One of them may have ended the sweep first.
        while !sweep.status()?.success() {}
        Ok(())
    }
}
