//! Another library, in a process of its own.
//!
//! It reads a request as a line of JSON, and writes a line for each solver that it tries, with
//! `solver`, `seconds` and `answer`, and then `null`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::problem::Problem;
use crate::task::{Task, Timing};
use crate::{Outcome, name};

/// The largest difference between two answers that are the same, as a share of the largest entry.
const TOLERANCE: f64 = 1e-6;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TOOLS: &str = env!("CARGO_TARGET_TMPDIR");

pub enum Reply {
    Agrees {
        seconds: f64,
        solver: String,
    },
    /// The difference of the closest answer.
    Differs(f64),
    /// No answer came in this many seconds.
    Over(f64),
    Lacks,
}

pub struct Peer {
    pub name: &'static str,
    command: Command,
    running: Option<Running>,
    /// The least number of seconds to wait for one solver.
    patience: f64,
}

struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Peer {
    /// scikit-learn and pandas, on whichever of OpenBLAS's kernels is fastest here.
    pub fn python() -> Outcome<Self> {
        let folder = Path::new(TOOLS).join("python");
        let (system, own) = match cfg!(windows) {
            true => ("python", "Scripts/python.exe"),
            false => ("python3", "bin/python"),
        };
        if !folder.join(own).exists() {
            run(Command::new(system).args(["-m", "venv"]).arg(&folder))?;
        }
        let python = |arguments: &[&str]| {
            let mut command = Command::new(folder.join(own));
            command.current_dir(ROOT).args(arguments);
            command
        };
        let pip = ["-m", "pip", "install", "-q", "--disable-pip-version-check"];
        run(python(&pip).args(["-r", "requirements-dev.txt"]))?;

        let script = "benches/fits/peer.py";
        let kernel = run(&mut python(&[script, "--best-kernel"]))?;
        let mut command = python(&[script]);
        command.env("OPENBLAS_CORETYPE", kernel.trim());
        let threads = thread::available_parallelism()?;
        println!("{threads} threads; OpenBLAS kernel {}.", kernel.trim());
        Ok(Self::new("Python", command, 60.0))
    }

    pub fn linfa() -> Outcome<Self> {
        let target = Path::new(TOOLS).join("linfa");
        run(Command::new(env!("CARGO"))
            .current_dir(Path::new(ROOT).join("benches/fits/linfa"))
            .args(["build", "--release", "--examples", "--locked"])
            .arg("--target-dir")
            .arg(&target))?;
        let command = Command::new(target.join("release/examples/linfa-peer"));
        Ok(Self::new("linfa", command, 5.0))
    }

    fn new(name: &'static str, command: Command, patience: f64) -> Self {
        Self {
            name,
            command,
            running: None,
            patience,
        }
    }

    pub fn time(&mut self, task: Task, problem: &Problem, ours: &Timing) -> Outcome<Reply> {
        let mut running = match self.running.take() {
            Some(running) => running,
            None => Running::start(&mut self.command)?,
        };
        let request = json!({
            "task": name(task),
            "folder": problem.folder.path(),
            "rows": problem.x.nrows(),
            "largest_lambda": problem.largest_lambda,
            "answer": ours.answer,
            "tolerance": TOLERANCE,
        });
        writeln!(running.child.stdin.as_mut().expect("piped"), "{request}")?;

        let mut reply = Reply::Lacks;
        loop {
            // A solver that is far behind one that agreed cannot win.
            let patience = match reply {
                Reply::Agrees { seconds, .. } => 3.0 + 20.0 * seconds,
                _ => self.patience.max(10.0 * ours.seconds),
            };
            let line = match running
                .lines
                .recv_timeout(Duration::from_secs_f64(patience))
            {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => return Ok(reply.or(Reply::Over(patience))),
                Err(_) => return Err(format!("{} stopped at {}", self.name, name(task)).into()),
            };
            let attempt: Value = serde_json::from_str(&line)?;
            if attempt.is_null() {
                break;
            }
            reply = reply.or(judge(&attempt, &ours.answer));
        }
        self.running = Some(running);
        // OpenBLAS's threads spin for a while after their work.
        thread::sleep(Duration::from_millis(150));
        Ok(reply)
    }
}

fn judge(attempt: &Value, ours: &[f64]) -> Reply {
    let largest = ours.iter().fold(0.0, |most, entry| entry.abs().max(most));
    let gap = |(i, entry): (usize, &f64)| {
        let theirs = attempt["answer"][i].as_f64().unwrap_or(f64::INFINITY);
        (theirs - entry).abs() / largest
    };
    let difference = ours.iter().enumerate().map(gap).fold(0.0, f64::max);
    match (attempt["seconds"].as_f64(), attempt["solver"].as_str()) {
        (Some(seconds), Some(solver)) if difference <= TOLERANCE => Reply::Agrees {
            seconds,
            solver: solver.into(),
        },
        _ => Reply::Differs(difference),
    }
}

impl Reply {
    /// The one that does the peer more credit.
    fn or(self, other: Self) -> Self {
        let rank = |reply: &Self| match *reply {
            Self::Agrees { seconds, .. } => (0, seconds),
            Self::Over(seconds) => (1, seconds),
            Self::Differs(by) => (2, by),
            Self::Lacks => (3, 0.0),
        };
        if rank(&other) < rank(&self) {
            other
        } else {
            self
        }
    }
}

impl Running {
    fn start(command: &mut Command) -> Outcome<Self> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("piped"));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Ok(Self { child, lines })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn run(command: &mut Command) -> Outcome<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
