//! Running the programs that `foml` stands on.

use std::any::Any;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail, ensure};
use process_wrap::std::ChildWrapper;

/// Runs `command` to its end, with its progress on show.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .stdout(std::io::stderr())
        .status()
        .with_context(|| cannot_start(command))?;
    ensure!(
        status.success(),
        "{} failed ({status})",
        command.get_program().display()
    );
    Ok(())
}

/// Runs `command` quietly and returns what it printed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| cannot_start(command))?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Lets `command` take this process's place, so that whoever stops `foml` stops it too.
#[cfg(unix)]
pub fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let error = std::os::unix::process::CommandExt::exec(command);
    Err(error).with_context(|| cannot_start(command))
}

/// Windows cannot replace a process, but it sends Ctrl-C to everything on the console.
#[cfg(not(unix))]
pub fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().with_context(|| cannot_start(command))?;
    Ok(ExitCode::from(u8::from(!status.success())))
}

/// The list of folders in the environment variable `name`, with `folder` added.
pub fn search_path_with(name: &str, folder: &Path) -> Result<OsString> {
    let current = std::env::var_os(name);
    let folders = current.iter().flat_map(std::env::split_paths);
    Ok(std::env::join_paths(folders.chain([folder.to_owned()]))?)
}

/// Runs two jobs at once, and lets each finish even if the other fails.
pub fn both<A: Send>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<()>,
) -> Result<A> {
    std::thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        let value = first
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        second.map(|()| value)
    })
}

/// The program itself, without the group or job around it.
pub fn program_of(mut child: &mut dyn ChildWrapper) -> &mut dyn ChildWrapper {
    while !(child as &dyn Any).is::<Child>() {
        child = child.inner_mut();
    }
    child
}

pub fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}
