//! The lab's kernels: a process beside Jupyter lends them out, and keeps one more warm.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::family::{Family, TICK};
use super::folders::fingerprint;
use super::launch::Launch;
use super::lease::{self, Lease};
use super::running::{self, LOOPBACK, Running};
use super::template::{self, Manner};
use crate::cache;
use crate::course::Course;

/// How many kernels, the spare among them, may load the course's crate before a cell needs it.
pub const MOST_WARM: usize = 4;
/// How long the spare keeps off the processor once a cell has begun.
const CELL_TIME: Duration = Duration::from_secs(2);
const EDITS_CHECKED_EVERY: Duration = Duration::from_secs(1);
pub const SPARE_READY: &str = "A Rust kernel is ready for the next lesson or restart.";

/// The lab's hold on the pool, which ends with the Jupyter that the lab hands over to.
pub struct Pool {
    pub address: Address,
    _process: Family,
}

#[derive(Serialize, Deserialize)]
pub struct Address {
    pub port: u16,
    pub key_file: PathBuf,
}

impl Pool {
    pub fn start(foml: &Path, course: &Course) -> Result<Self> {
        let mut command = Command::new(foml);
        command
            .args(["kernel", "pool"])
            .current_dir(&course.root)
            .env("FOML_CACHE", cache::root()?)
            .stdin(Stdio::null())
            .stdout(Stdio::piped());
        let mut process = Family::start(command)?;
        let address = lease::receive(process.stdout().context("no output")?)
            .context("the pool of kernels did not start")?;
        process.outlive_hand_over()?;
        Ok(Self {
            address,
            _process: process,
        })
    }
}

/// Becomes the pool, until it is killed.
pub fn keep(course: Course) -> Result<ExitCode> {
    let key = Uuid::new_v4().to_string();
    let (folder, _lock) = cache::vacant(&cache::root()?.join("jupyter").join("keys"))?;
    let key_file = folder.join("key");
    cache::write_private(&key_file, &key)?;
    let listener = TcpListener::bind((LOOPBACK, 0))?;
    let port = listener.local_addr()?.port();
    lease::send(std::io::stdout(), &Address { port, key_file })?;

    let (sender, requests) = mpsc::channel();
    let listeners_key = key.clone();
    std::thread::spawn(move || Lease::accept_all(&listener, &listeners_key, &sender));
    let mut kernels = Kernels {
        sources: fingerprint(&course)?,
        sources_checked: Instant::now(),
        course,
        key,
        lent: Vec::new(),
        last_used: None,
        spare: Spare::Wanted,
    };
    loop {
        let request = requests.recv_timeout(TICK);
        kernels
            .lent
            .retain_mut(|(lease, kernel)| lease.is_open() && kernel.is_alive());
        let outcome = match request {
            Ok(lease) => kernels.lend(lease),
            Err(_) => kernels.tend_spare(),
        };
        if let Err(error) = outcome {
            eprintln!("warning: cannot prepare a Rust kernel: {error:#}");
        }
    }
}

struct Kernel {
    running: Running,
    launch: Launch,
    last_cell: Option<SystemTime>,
}

impl Kernel {
    fn start(launch: Launch, key: &str) -> Result<Self> {
        let running = Running::start(launch.folder(), key, |file| {
            let mut command = launch.command(file)?;
            command.stdout(Stdio::null());
            Ok(command)
        })?;
        Ok(Self {
            running,
            launch,
            last_cell: None,
        })
    }

    /// Whether it has begun a cell since it was last asked.
    fn has_begun_cell(&mut self) -> bool {
        let cell = self.launch.cell_time();
        std::mem::replace(&mut self.last_cell, cell) != cell
    }

    fn is_alive(&mut self) -> bool {
        matches!(self.running.family.status(), Ok(None))
    }
}

enum Spare {
    Wanted,
    /// The crate is being compiled, or copied to a folder. There is none if it does not compile.
    Building(JoinHandle<Result<Option<Launch>>>),
    Warming(Kernel),
    Ready(Kernel),
    /// Trying again is of no use until something changes.
    Failed,
}

struct Kernels {
    course: Course,
    key: String,
    lent: Vec<(Lease, Kernel)>,
    /// When a kernel was last lent, or began a cell.
    last_used: Option<Instant>,
    spare: Spare,
    /// The fingerprint of the crate that the spare is for.
    sources: String,
    sources_checked: Instant,
}

impl Kernels {
    fn lend(&mut self, lease: Lease) -> Result<()> {
        self.notice_edits()?;
        let kernel = match self.take_spare(&lease.folder) {
            Some(spare) => spare,
            None => {
                let mut launch = Launch::in_folder(&lease.folder)?;
                // A lesson that is open only to be read then holds a third as much memory.
                launch.loads_crate &= self.lent.len() < MOST_WARM;
                Kernel::start(launch, &self.key)?
            }
        };
        lease.grant(running::ports(&kernel.running.info))?;
        self.lent.push((lease, kernel));
        self.last_used = Some(Instant::now());
        Ok(())
    }

    /// A kernel cannot change its folder, against which it resolves a `:dep` path.
    fn take_spare(&mut self, folder: &Path) -> Option<Kernel> {
        match std::mem::replace(&mut self.spare, Spare::Wanted) {
            Spare::Warming(mut kernel) | Spare::Ready(mut kernel)
                if kernel.launch.working_folder == folder =>
            {
                kernel.running.family.set_paused(false);
                kernel.is_alive().then_some(kernel)
            }
            Spare::Failed => None,
            other => {
                self.spare = other;
                None
            }
        }
    }

    /// A kernel reads the crate's types once, so a spare from before an edit is of no use.
    fn notice_edits(&mut self) -> Result<()> {
        self.sources_checked = Instant::now();
        // Cargo is left to finish, and the edit is noticed then.
        if matches!(self.spare, Spare::Building(_)) {
            return Ok(());
        }
        let sources = fingerprint(&self.course)?;
        if sources != self.sources {
            (self.sources, self.spare) = (sources, Spare::Wanted);
        }
        Ok(())
    }

    fn tend_spare(&mut self) -> Result<()> {
        if self.sources_checked.elapsed() > EDITS_CHECKED_EVERY {
            self.notice_edits()?;
        }
        for (_, kernel) in &mut self.lent {
            if kernel.has_begun_cell() {
                self.last_used = Some(Instant::now());
            }
        }
        self.spare = match std::mem::replace(&mut self.spare, Spare::Failed) {
            _ if self.lent.len() >= MOST_WARM => Spare::Wanted,
            Spare::Wanted if !self.is_busy() => {
                let course = self.course.clone();
                Spare::Building(std::thread::spawn(move || prepare(&course)))
            }
            Spare::Building(job) if job.is_finished() => {
                match job.join().ok().context("the job panicked")?? {
                    Some(launch) if launch.loads_crate => {
                        Spare::Warming(Kernel::start(launch, &self.key)?)
                    }
                    // An edit, or another course, came between the compiling and the copying.
                    Some(_) => Spare::Wanted,
                    None => Spare::Failed,
                }
            }
            Spare::Warming(kernel) if kernel.launch.is_ready() => {
                kernel.running.family.set_paused(false);
                eprintln!("==> {SPARE_READY}");
                Spare::Ready(kernel)
            }
            Spare::Warming(mut kernel) => {
                anyhow::ensure!(kernel.is_alive(), "it died as it started");
                kernel.running.family.set_paused(self.is_busy());
                Spare::Warming(kernel)
            }
            unchanged => unchanged,
        };
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.last_used
            .is_some_and(|used| used.elapsed() < CELL_TIME)
    }
}

fn prepare(course: &Course) -> Result<Option<Launch>> {
    // The student sees the compiler's errors under the next cell that they run.
    if template::build(course, Manner::Background).is_err() {
        return Ok(None);
    }
    Launch::in_folder(&course.root.join("notebooks")).map(Some)
}
