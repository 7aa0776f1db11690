//! A program and all that it starts, which end together, even if this process is killed.
//!
//! evcxr runs cells and compilers as processes of their own, and none of them watches its parent.

use std::process::{ChildStdout, Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::process;

/// How often a program is asked whether it has ended.
pub const TICK: Duration = Duration::from_millis(25);

pub struct Family {
    head: Box<dyn ChildWrapper>,
    /// Leads the process group, and kills it when its own input closes, as it does if we die.
    #[cfg(unix)]
    watchman: std::process::Child,
}

impl Family {
    pub fn status(&mut self) -> Result<Option<ExitStatus>> {
        Ok(process::program_of(self.head.as_mut()).try_wait()?)
    }

    pub fn wait(&mut self) -> Result<ExitStatus> {
        loop {
            match self.status()? {
                Some(status) => return Ok(status),
                None => std::thread::sleep(TICK),
            }
        }
    }

    pub fn stdout(&mut self) -> Option<ChildStdout> {
        self.head.stdout().take()
    }
}

fn spawn(mut command: CommandWrap) -> Result<Box<dyn ChildWrapper>> {
    command
        .spawn()
        .with_context(|| process::cannot_start(command.command()))
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::io::{FdFlags, fcntl_setfd};
    use rustix::process::{Pid, Signal, kill_process, kill_process_group, setpriority_pgrp};

    use super::*;

    impl Family {
        pub fn start(mut command: Command) -> Result<Self> {
            let watchman = Command::new("/bin/sh")
                .args(["-c", "read -r never; kill -KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()
                .context("cannot start /bin/sh")?;
            command.process_group(watchman.id().cast_signed());
            let head = spawn(command.into())?;
            Ok(Self { head, watchman })
        }

        pub fn set_paused(&self, is_paused: bool) {
            let signal = if is_paused {
                Signal::STOP
            } else {
                Signal::CONT
            };
            let _ = kill_process_group(self.group(), signal);
            let _ = kill_process(self.group(), Signal::CONT);
        }

        /// Lets other work go first. An ordinary user cannot undo this.
        pub fn lower_priority(&self) {
            let _ = setpriority_pgrp(Some(self.group()), 10);
        }

        /// Ties the family to the program that takes this process's place.
        pub fn outlive_hand_over(&self) -> Result<()> {
            let lifeline = self.watchman.stdin.as_ref().context("no lifeline")?;
            Ok(fcntl_setfd(lifeline, FdFlags::empty())?)
        }

        fn group(&self) -> Pid {
            Pid::from_child(&self.watchman)
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            let _ = kill_process_group(self.group(), Signal::KILL);
            let _ = self.watchman.wait();
            let _ = self.head.wait();
        }
    }
}

/// Windows ends a job when its last handle closes. It has no signal that pauses one.
#[cfg(windows)]
impl Family {
    pub fn start(command: Command) -> Result<Self> {
        let mut command = CommandWrap::from(command);
        command
            .wrap(process_wrap::std::JobObject)
            .wrap(process_wrap::std::KillOnDrop);
        Ok(Self {
            head: spawn(command)?,
        })
    }

    pub fn set_paused(&self, _is_paused: bool) {}

    pub fn lower_priority(&self) {}

    pub fn outlive_hand_over(&self) -> Result<()> {
        Ok(())
    }
}

#[cfg(windows)]
impl Drop for Family {
    fn drop(&mut self) {
        let _ = self.head.kill();
    }
}
