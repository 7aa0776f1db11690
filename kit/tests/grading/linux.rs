//! Watching the processes that a test has started, and hiding parts of the kernel from them.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// How long to wait for something before calling it a hang.
const PATIENCE: Duration = Duration::from_secs(900);

pub fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Makes these system calls fail for the command, as they do where the kernel lacks them.
pub fn on_a_kernel_without(calls: &[i64], command: &mut Command) {
    let calls = calls.iter().map(|call| (*call, Vec::new())).collect();
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let processor = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, missing, processor);
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    let apply = move || seccompiler::apply_filter(&filter).map_err(std::io::Error::other);
    // SAFETY: it makes two system calls.
    unsafe { command.pre_exec(apply) };
}

pub struct Process {
    pub id: i32,
    pub parent: u32,
    pub arguments: Vec<PathBuf>,
}

/// All that are alive. One that has ended has no arguments.
pub fn processes() -> impl Iterator<Item = Process> {
    fs::read_dir("/proc").unwrap().filter_map(|entry| {
        let folder = entry.ok()?.path();
        let status = fs::read_to_string(folder.join("status")).ok()?;
        let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        let arguments = fs::read_to_string(folder.join("cmdline")).ok()?;
        let process = Process {
            id: folder.file_name()?.to_str()?.parse().ok()?,
            parent: parent.trim().parse().ok()?,
            arguments: arguments
                .split_terminator('\0')
                .map(PathBuf::from)
                .collect(),
        };
        (!process.arguments.is_empty()).then_some(process)
    })
}
