//! Counts what a command uses, in ways that do not depend on how busy the machine is.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::{RESIDENT_LIMIT_MB, Role, THREAD_LIMIT};
use crate::supervise::Ending;

/// A command that has had neither its time nor its sleep by now is on a machine that has stalled.
const STALLED: Duration = Duration::from_secs(900);
/// A compiler sleeps while the linker waits its turn, so its sleep is never the student's fault.
const COMPILER_STALLED: Duration = Duration::from_secs(120);

pub struct Meter {
    role: Role,
    /// On the processor's time, and on a program's sleep.
    limit: Duration,
    /// Time in which no thread wanted a processor or waited for a disk.
    asleep: Duration,
    watched: Duration,
}

/// A few fields of a `stat` file; see proc_pid_stat(5).
struct Stat {
    is_asleep: bool,
    processor: Duration,
    threads: usize,
    resident_mb: u64,
}

impl Meter {
    pub fn new(role: Role, limit: Duration) -> Self {
        Self {
            role,
            limit,
            asleep: Duration::ZERO,
            watched: Duration::ZERO,
        }
    }

    /// The limit that the process has passed, if any. Adding up the pauses between looks, and not
    /// reading a clock, leaves out any time for which the grader itself was held up.
    pub fn look(&mut self, process: u32, pause: Duration) -> Result<Option<Ending>> {
        let whole = Stat::read(&format!("/proc/{process}/stat"))
            .context("cannot read /proc, which is needed to measure time and memory")?;
        if whole.threads > THREAD_LIMIT {
            return Ok(Some(Ending::TooManyThreads));
        }
        // The first thread speaks for the process only as long as it lives.
        let threads: Vec<_> = fs::read_dir(format!("/proc/{process}/task"))?
            .flatten()
            .filter_map(|thread| Stat::read(thread.path().join("stat").to_str()?))
            .collect();
        if threads.iter().any(|it| it.resident_mb > RESIDENT_LIMIT_MB) {
            return Ok(Some(Ending::OutOfMemory));
        }
        if threads.iter().all(|thread| thread.is_asleep) {
            self.asleep += pause;
        }
        self.watched += pause;
        let is_program = self.role == Role::Program;
        ensure!(
            self.watched < STALLED + 2 * self.limit
                && (is_program || self.asleep < COMPILER_STALLED),
            "the machine has stalled"
        );
        let is_late = whole.processor > self.limit || (is_program && self.asleep > self.limit);
        Ok(is_late.then_some(Ending::TimedOut))
    }
}

impl Stat {
    fn read(path: &str) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // Field 2 is a name in brackets, which the process chooses.
        let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        // SAFETY: sysconf only reads a setting.
        let [ticks, page] =
            [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|it| unsafe { libc::sysconf(it) } as u64);
        Some(Self {
            is_asleep: matches!(fields[0], "S" | "Z"),
            processor: Duration::from_millis((field(14)? + field(15)?) * 1000 / ticks),
            threads: field(20)? as usize,
            resident_mb: (field(24)? * page) >> 20,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The thread that looks is running, as a program is that waits its turn on a busy machine.
    #[test]
    fn time_on_the_clock_does_not_count_against_a_process_that_wants_a_processor() {
        let mut meter = Meter::new(Role::Program, Duration::from_secs(500));
        let look = |meter: &mut Meter| meter.look(std::process::id(), Duration::from_secs(1000));
        assert_eq!(look(&mut meter).unwrap(), None);
        // In the end it is the machine that has failed, and not the program.
        assert!(look(&mut meter).is_err());
    }
}
