//! Runs a program that may never end, or never stop printing.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use process_wrap::std::CommandWrap;

pub const OUTPUT_LIMIT_MB: u64 = 1;
const OUTPUT_LIMIT: u64 = OUTPUT_LIMIT_MB << 20;

/// Between looks at a program. Most end within milliseconds, so the pauses start short and grow.
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

#[derive(Debug, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    /// Only the meter, on Linux, reports these two.
    OutOfMemory,
    TooManyThreads,
}

impl Ending {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

/// Returns how the program ended, and both of its output streams in the order written.
pub fn supervise(command: Command, time_limit: Duration) -> Result<(Ending, String)> {
    supervise_wrapped(command.into(), time_limit)
}

/// Makes every process that the program starts end with it.
///
/// On Unix this puts it out of Ctrl-C's reach, so it must end its own group when its input closes.
pub fn as_family(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command
        .wrap(process_wrap::std::JobObject)
        .wrap(process_wrap::std::KillOnDrop);
    command
}

/// As [`supervise`], for a command that may be wrapped by [`as_family`].
pub fn supervise_wrapped(
    mut command: CommandWrap,
    time_limit: Duration,
) -> Result<(Ending, String)> {
    command.command_mut().stdin(Stdio::piped());
    let mut start = None;
    watch_over(command, |_, _| {
        let elapsed = start.get_or_insert_with(Instant::now).elapsed();
        Ok((elapsed > time_limit).then_some(Ending::TimedOut))
    })
}

/// `look` is given the process's ID and the pause since the last look, and may name a reason to stop it.
pub fn watch_over(
    mut command: CommandWrap,
    mut look: impl FnMut(u32, Duration) -> Result<Option<Ending>>,
) -> Result<(Ending, String)> {
    // Unlike a pipe, a file needs no reader to keep up with it.
    let mut log = tempfile::tempfile()?;
    command
        .command_mut()
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?);
    let mut family = command
        .spawn()
        .with_context(|| format!("cannot start {}", command.command().get_program().display()))?;
    let mut wait = || -> Result<Ending> {
        let mut waited = Duration::ZERO;
        loop {
            let pause = (waited / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            std::thread::sleep(pause);
            waited += pause;
            // The program alone is waited for: what it started may run for ever.
            let ending = match crate::process::program_of(family.as_mut()).try_wait()? {
                _ if log.metadata()?.len() > OUTPUT_LIMIT => Some(Ending::Flooded),
                Some(status) => Some(Ending::Exited(status)),
                None => look(family.id(), pause)?,
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
    };
    let ending = wait();
    // This fails if nothing is left to kill.
    let _ = family.start_kill();
    family.wait()?;
    log.rewind()?;
    Ok((ending?, read_start(log)?))
}

/// As much of a file that a supervised program wrote as is safe to hold.
pub fn read_start(file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}
