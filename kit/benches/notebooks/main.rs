//! How long a student waits for a notebook, beside ipykernel and stock evcxr. For Linux.
//!
//! `cargo bench -p foml-kit --profile dev --bench notebooks -- --help`

#[path = "../../tests/lab/jupyter.rs"]
mod jupyter;
mod peers;
#[path = "../../tests/lab/processes.rs"]
mod processes;

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, ValueEnum};
use foml_kit::cache;
use foml_kit::course::Course;
use foml_kit::kernel::{self, Client, Reply};
use foml_kit::notebook::{self, Notebook};
use jupyter::{Jupyter, PATIENCE};
use nbformat::v4::Cell;

const FOML: &str = env!("CARGO_BIN_EXE_foml");
/// Its first two cells load the crate, then fit a line and draw it.
const FIRST_FIGURE: &str = "07-basis-regression";
const ROUNDS: usize = 3;

#[derive(Parser)]
#[command(
    after_help = "Example: cargo bench -p foml-kit --profile dev --bench notebooks -- lab python"
)]
struct Options {
    /// What to measure [default: all but set-up]
    parts: Vec<Part>,
    /// For `cells`, only the notebooks whose names begin with one of these
    #[arg(long, value_delimiter = ',')]
    lessons: Vec<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Open or restart, to the first figure, in the lab
    Lab,
    /// The same with ipykernel, scikit-learn and matplotlib
    Python,
    /// The same with no spare, as in VS Code
    Installed,
    /// The same with stock evcxr
    Stock,
    /// Every cell of the course
    Cells,
    /// A first typo, then threads and memory over 200 cells
    Session,
    /// `foml lab` with an empty cache, to the first figure
    SetUp,
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    if options.parts.is_empty() {
        options.parts = Part::value_variants()
            .split_last()
            .context("no parts")?
            .1
            .into();
    }
    let course = Course::here()?;
    kernel::set_up(Some(&course))?;
    let notebooks = course.root.join("notebooks");
    let opening = &code_cells(&notebooks.join(format!("{FIRST_FIGURE}.ipynb")))?[..2];
    let scratch = tempfile::tempdir()?;

    println!("| what | measured |\n|---|---|");
    for part in options.parts {
        match part {
            Part::Lab => open_and_restart("lab", lab(cache::root()?), opening, |lab| {
                lab.wait_for(|line| line.contains(kernel::SPARE_READY));
            })?,
            Part::Python => {
                let server = peers::python_server()?;
                // The first import of all fills caches, as the lab's set-up does.
                let id = server.open("");
                first_figure(|| Ok(server.join(&id)), &peers::PYTHON_CELLS)?;
                server.close(&id);
                open_and_restart("ipykernel", server, &peers::PYTHON_CELLS, |_| {})?;
            }
            Part::Installed => {
                let start = || {
                    Client::start_any(scratch.path(), |connection_file| {
                        let mut command = Command::new(FOML);
                        command
                            .args(["kernel", "serve"])
                            .arg(connection_file)
                            .current_dir(&notebooks);
                        Ok(command)
                    })
                };
                let times = (0..ROUNDS).map(|_| first_figure(start, opening));
                report(
                    "no spare: start to first figure",
                    times.collect::<Result<_>>()?,
                );
            }
            Part::Stock => {
                let start = || peers::stock(&scratch.path().join("stock"), &notebooks);
                report(
                    "stock evcxr: start to first figure",
                    vec![first_figure(start, opening)?],
                );
            }
            Part::Cells => cells(&course, &options.lessons)?,
            Part::Session => session(Client::start(&notebooks)?, opening)?,
            Part::SetUp => {
                let (began, lab) = (Instant::now(), lab(scratch.path().join("cache")));
                first_figure(|| Ok(lab.join(&lab.open("notebooks"))), opening)?;
                report(
                    "empty cache: `foml lab` to first figure",
                    vec![began.elapsed()],
                );
            }
        }
    }
    Ok(())
}

fn lab(cache: PathBuf) -> Jupyter {
    let mut command = Command::new(FOML);
    command
        .args(["lab", "--no-browser"])
        .env("FOML_CACHE", &cache);
    Jupyter::start(&mut command, cache.join("jupyter/data"))
}

fn open_and_restart(
    name: &str,
    mut server: Jupyter,
    cells: &[impl AsRef<str>],
    settle: impl Fn(&mut Jupyter),
) -> Result<()> {
    let (mut opens, mut restarts) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let mut id = String::new();
        settle(&mut server);
        let open = || {
            id = server.open("notebooks");
            Ok(server.join(&id))
        };
        opens.push(first_figure(open, cells)?);
        settle(&mut server);
        restarts.push(first_figure(|| Ok(server.restart(&id)), cells)?);
        server.close(&id);
    }
    report(&format!("{name}: open to first figure"), opens);
    report(&format!("{name}: restart to first figure"), restarts);
    server.quit();
    Ok(())
}

fn first_figure(
    start: impl FnOnce() -> Result<Client>,
    cells: &[impl AsRef<str>],
) -> Result<Duration> {
    let began = Instant::now();
    let (mut client, mut last) = (start()?, Reply::default());
    for cell in cells {
        last = run(&mut client, cell.as_ref())?.0;
    }
    let time = began.elapsed();
    let shown = format!("{:?}", last.shown);
    ensure!(
        shown.contains("<img") || shown.contains("Png("),
        "no figure"
    );
    Ok(time)
}

fn cells(course: &Course, lessons: &[String]) -> Result<()> {
    let mut client = Client::start(&course.root.join("notebooks"))?;
    let mut times = Vec::new();
    for path in notebook::all(course)? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if lessons.is_empty() || lessons.iter().any(|start| name.starts_with(start)) {
            for (code, number) in code_cells(&path)?.iter().zip(1..) {
                times.push((
                    run(&mut client, code)?.1,
                    format!("{name}, code cell {number}"),
                ));
            }
            client.clear()?;
        }
    }
    times.sort();
    report(
        &format!("a cell, of {}", times.len()),
        times.iter().map(|(time, _)| *time).collect(),
    );
    for (time, place) in times.iter().rev().take(3) {
        report(&format!("slowest: {place}"), vec![*time]);
    }
    Ok(())
}

fn session(mut client: Client, opening: &[String]) -> Result<()> {
    let footprint = |when: &str| {
        let family = processes::descendants(std::process::id());
        let kernel = family
            .iter()
            .filter(|process| process.command.contains("evcxr"));
        let total = |name| {
            kernel
                .clone()
                .filter_map(|process| process.figure(name))
                .sum::<u64>()
        };
        let (threads, megabytes) = (total("Threads"), total("VmRSS") / 1024);
        println!("| a kernel {when} | {threads} threads, {megabytes} MB |");
    };
    for code in opening {
        run(&mut client, code)?;
    }
    let began = Instant::now();
    let typo = client.execute("let slope = line.wieghts();", PATIENCE)?;
    report("the first typo", vec![began.elapsed()]);
    ensure!(
        typo.error.is_some_and(|error| error.contains("wieghts")),
        "no such error"
    );
    footprint("after its first figure");
    for seed in 0..200 {
        // Tall enough for the fit to start threads.
        let fit = format!(
            "LeastSquares::new().fit(&Random::new({seed}).normal_matrix(50_000, 10), &Vector::zeros(50_000))?;"
        );
        run(&mut client, &fit)?;
    }
    footprint("after 200 fits");
    Ok(())
}

fn run(client: &mut Client, code: &str) -> Result<(Reply, Duration)> {
    let began = Instant::now();
    let reply = client.execute(code, PATIENCE)?;
    match reply.error {
        Some(error) => bail!("{code}\n{error}"),
        None => Ok((reply, began.elapsed())),
    }
}

fn code_cells(path: &std::path::Path) -> Result<Vec<String>> {
    let cells = Notebook::read(path)?.content.cells;
    let code = cells
        .iter()
        .filter(|cell| matches!(cell, Cell::Code { .. }));
    Ok(code.map(notebook::source).collect())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let seconds = |at: usize| times.get(at).map_or(f64::NAN, Duration::as_secs_f64);
    let range = match times.len() {
        0 | 1 => String::new(),
        count => format!(" (median; {:.2} to {:.2})", seconds(0), seconds(count - 1)),
    };
    println!("| {what} | {:.2} s{range} |", seconds(times.len() / 2));
}
