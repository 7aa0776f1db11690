//! Puts the parts of the sandbox together around one command.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::calls::Filters;
use super::meter::Meter;
use super::user::User;
use super::{Permit, Role, THREAD_LIMIT, WAY_OUT, files};
use crate::supervise::{Ending, OUTPUT_LIMIT_MB, as_family, watch_over};

const COMPILER_FILE_MB: u64 = 64;
/// Reserved, not used. The meter stops a command long before, unless it is the linker.
const RESERVED_MB: u64 = 2048;
/// From fcntl(2); the libc crate lacks it.
const F_SETSIG: i32 = 10;

/// Runs a student's own program outside the sandbox, but under its meter, so that time, memory and
/// threads are counted as they are in grading.
pub fn run_unconfined(mut command: Command, timeout: Duration) -> Result<(Ending, String)> {
    command.stdin(Stdio::piped());
    let mut meter = Meter::new(Role::Program, timeout);
    watch_over(as_family(command), |id, pause| meter.look(id, pause))
}

pub struct Sandbox {
    has_landlock: bool,
    filters: Option<Filters>,
    user: Option<User>,
}

impl Sandbox {
    /// The whole sandbox, or an error that says where to find one.
    pub fn strict() -> Result<Self> {
        let sandbox = Self::available();
        ensure!(
            sandbox.has_landlock,
            "Landlock is not available here. {WAY_OUT}"
        );
        ensure!(
            sandbox.filters.is_some(),
            "seccomp is not available here. {WAY_OUT}"
        );
        Ok(sandbox)
    }

    /// For a container that grades one submission and is thrown away: as much of the sandbox as
    /// there is, and a user who cannot open root's files. Commands must run one at a time.
    pub fn as_another_user() -> Result<Self> {
        Ok(Self {
            user: Some(User::spare()?),
            ..Self::available()
        })
    }

    fn available() -> Self {
        let trial = Permit {
            role: Role::Program,
            read: &[],
            write: Path::new("/dev/null"),
            time: Duration::ZERO,
        };
        Self {
            has_landlock: files::rules(&trial).is_ok(),
            filters: Filters::new().ok().filter(Filters::are_enforced),
            user: None,
        }
    }

    /// Fails if a compiler that may also read `granted` could read any of `private`.
    pub fn ensure_hidden(&self, private: &Path, granted: &[PathBuf]) -> Result<()> {
        let private = private.canonicalize()?;
        let open = files::system(Role::Compiler).map(Path::to_owned);
        for folder in open.chain(granted.iter().cloned()) {
            ensure!(
                !folder
                    .canonicalize()
                    .is_ok_and(|it| private.starts_with(it)),
                "{} lies inside {}, which students' code must be able to read; move it elsewhere",
                private.display(),
                folder.display()
            );
        }
        Ok(())
    }

    /// Returns how the command ended, and what it printed. An error is never the command's fault.
    pub fn run(&self, mut command: Command, permit: &Permit) -> Result<(Ending, String)> {
        // Otherwise each thread reserves memory of its own, by an amount that depends on the machine.
        command.env_clear().env("MALLOC_ARENA_MAX", "1");
        if permit.role == Role::Compiler {
            command
                .env("PATH", "/usr/bin:/bin")
                .env("TMPDIR", permit.write);
        }
        if let Some(user) = self.user {
            user.take_on(&mut command, permit.write)?;
        }
        self.confine(&mut command, permit)?;
        let (_lifeline, input) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(input));

        let mut meter = Meter::new(permit.role, permit.time);
        let watched = watch_over(as_family(command), |id, pause| meter.look(id, pause));
        if let (Some(user), None) = (self.user, &self.filters) {
            user.end_all()?;
        }
        let (ending, printed) = watched?;
        let Ending::Exited(status) = ending else {
            return Ok((ending, printed));
        };
        let ending = match status.signal() {
            Some(libc::SIGXCPU) => Ending::TimedOut,
            Some(libc::SIGXFSZ) => Ending::Flooded,
            // A confined program can send no signal, not even to itself.
            Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP | libc::SIGQUIT) => {
                bail!("a process was stopped from outside ({status}), perhaps for lack of memory")
            }
            _ => ending,
        };
        Ok((ending, printed))
    }

    /// Has the new process give up its rights before it becomes `command`.
    fn confine(&self, command: &mut Command, permit: &Permit) -> Result<()> {
        let rules = self
            .has_landlock
            .then(|| files::rules(permit))
            .transpose()?;
        let filter = self.filters.as_ref().map(|filters| match permit.role {
            Role::Compiler => filters.compiler.clone(),
            Role::Program => filters.program.clone(),
        });
        let limits = self.limits(permit);
        let give_up_rights = move || {
            end_with_standard_input()?;
            for (resource, limit) in &limits {
                setrlimit(*resource, *limit)?;
            }
            // Root too then gains none by starting a program.
            set_no_new_privs(true)?;
            let none = CapabilitySet::empty();
            let capabilities = CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            };
            set_capabilities(None, capabilities)?;
            // SAFETY: neither call takes a pointer.
            unsafe {
                // Closes what `foml` itself inherited. Every kernel with Landlock can.
                let flag = libc::CLOSE_RANGE_CLOEXEC;
                let closed = checked(libc::syscall(libc::SYS_close_range, 3, u32::MAX, flag));
                if let Some(rules) = &rules {
                    closed?;
                    let call = libc::SYS_landlock_restrict_self;
                    checked(libc::syscall(call, rules.as_raw_fd(), 0))?;
                }
            }
            let filtered = filter.as_deref().map_or(Ok(()), seccompiler::apply_filter);
            filtered.map_err(|_| io::Error::last_os_error())
        };
        // SAFETY: it makes only system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(give_up_rights) };
        Ok(())
    }

    /// The kernel's own limits, which hold between the meter's looks, and for the linker too.
    fn limits(&self, permit: &Permit) -> Vec<(Resource, Rlimit)> {
        let (memory, file_mb) = match permit.role {
            // Its libraries alone take up most of a gigabyte of addresses.
            Role::Compiler => (Resource::Data, COMPILER_FILE_MB),
            Role::Program => (Resource::As, 2 * OUTPUT_LIMIT_MB),
        };
        let seconds = permit.time.as_secs() + 3;
        let mut limits = vec![
            (memory, RESERVED_MB << 20, 0),
            (Resource::Fsize, file_mb << 20, 0),
            (Resource::Core, 0, 0),
            (Resource::Nofile, 256, 0),
            // The first limit sends SIGXCPU, which tells a timeout from a kill.
            (Resource::Cpu, seconds, seconds),
        ];
        if self.user.is_some() {
            limits.push((Resource::Nproc, 2 * THREAD_LIMIT as u64, 0));
        }
        let within_ours = |(resource, limit, grace): (Resource, u64, u64)| {
            let most = getrlimit(resource).maximum.unwrap_or(u64::MAX);
            let [current, maximum] = [limit, limit + grace].map(|it| Some(it.min(most)));
            (resource, Rlimit { current, maximum })
        };
        limits.into_iter().map(within_ours).collect()
    }
}

/// Asks the kernel to kill this process's group when the other end of standard input closes, as it
/// does however the grader ends. Unlike a pipe, a socket cannot be held open through /proc.
fn end_with_standard_input() -> io::Result<()> {
    let group = -std::process::id().cast_signed();
    for (setting, value) in [
        (libc::F_SETOWN, group),
        (F_SETSIG, libc::SIGKILL),
        (libc::F_SETFL, libc::O_ASYNC),
    ] {
        // SAFETY: each of these takes an integer.
        checked(unsafe { libc::fcntl(0, setting, value) }.into())?;
    }
    Ok(())
}

fn checked(result: libc::c_long) -> io::Result<()> {
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
