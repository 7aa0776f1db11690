//! Times the crate beside scikit-learn and pandas, or linfa, in one run and on the same numbers.
//!
//! ```text
//! cargo bench --bench fits                             every fit at the three sizes
//! cargo bench --bench fits -- ridge lda -s 200000x50   some of them
//! cargo bench --bench fits -- --help
//! ```
//!
//! A peer's time is that of its fastest solver whose answer is within 10⁻⁶ of ours.

mod peer;
mod problem;
mod task;
mod timing;

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use peer::{Peer, Reply};
use problem::{Kind, Problem, Size};
use task::Task;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Times the crate beside scikit-learn and pandas, or linfa, and prints Markdown tables.
#[derive(Parser)]
struct Options {
    /// What to time [default: the fits]
    tasks: Vec<Task>,
    /// Time prediction, cross-validation and paths, in place of the fits
    #[arg(long, conflicts_with = "tasks")]
    others: bool,
    /// Rows and columns
    #[arg(
        short,
        long,
        value_delimiter = ',',
        default_value = "100x10,200000x50,20000x784"
    )]
    sizes: Vec<Size>,
    /// The kinds of data
    #[arg(short, long, value_delimiter = ',', default_value = "plain")]
    data: Vec<Kind>,
    /// Take linfa as the peer; it takes a few minutes to compile
    #[arg(long)]
    linfa: bool,
    /// Time the crate alone
    #[arg(long, conflicts_with = "linfa")]
    alone: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Outcome<ExitCode> {
    let options = Options::parse();
    let mut tasks = options.tasks;
    if tasks.is_empty() {
        tasks = Task::group(options.others);
    }
    let mut peer = match (options.alone, options.linfa) {
        (true, _) => None,
        (_, true) => Some(Peer::linfa()?),
        _ => Some(Peer::python()?),
    };

    let mut all_agree = true;
    for &kind in &options.data {
        for &size in &options.sizes {
            let problem = Problem::new(size, kind)?;
            println!("\n{problem}\n");
            all_agree &= print_table(&problem, &tasks, peer.as_mut())?;
        }
    }
    Ok(ExitCode::from(u8::from(!all_agree)))
}

/// Returns false if the peer finished a task, but never with our answer.
fn print_table(problem: &Problem, tasks: &[Task], mut peer: Option<&mut Peer>) -> Outcome<bool> {
    let peer_name = peer.as_ref().map_or("", |peer| peer.name);
    println!("| task | foml | {peer_name} | speed-up |\n|---|---:|---:|---:|");

    let (mut log_ratios, mut all_agree) = (Vec::new(), true);
    for &task in tasks {
        let ours = task.time(problem)?;
        let reply = match &mut peer {
            Some(peer) => peer.time(task, problem, &ours)?,
            None => Reply::Lacks,
        };
        let mut ratio = String::new();
        if let Reply::Agrees { seconds, .. } = reply {
            ratio = format!("{:.1}", seconds / ours.seconds);
            log_ratios.push((seconds / ours.seconds).ln());
        }
        all_agree &= !matches!(reply, Reply::Differs(_));
        let (ours, theirs) = (duration(ours.seconds), describe(&reply));
        println!("| {} | {ours} | {theirs} | {ratio} |", name(task));
    }
    if log_ratios.len() > 1 {
        let mean = log_ratios.iter().sum::<f64>() / log_ratios.len() as f64;
        println!("| geometric mean | | | {:.1} |", mean.exp());
    }
    Ok(all_agree)
}

fn describe(reply: &Reply) -> String {
    match reply {
        Reply::Agrees { seconds, solver } if solver.is_empty() => duration(*seconds),
        Reply::Agrees { seconds, solver } => format!("{} ({solver})", duration(*seconds)),
        Reply::Differs(by) => format!("differs by {by:.0e}"),
        Reply::Over(seconds) => format!("over {}", duration(*seconds)),
        Reply::Lacks => "–".into(),
    }
}

fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 10.0))
}

/// As typed on the command line.
fn name(value: impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("no variant is skipped");
    value.get_name().into()
}
