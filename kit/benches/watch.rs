//! The time from saving an exercise to reading its verdict from `foml watch`.
//!
//! `cargo bench -p foml-kit --bench watch --profile dev` measures the build that `cargo foml init` installs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use foml_kit::course::Course;
use foml_kit::exercise::Exercise;

/// How many exercises to try, spread over the course.
const EXERCISES: usize = 8;

/// What a student does next, the lines that this adds to the function, and the verdict that it gets.
const EDITS: [(&str, &str, &str); 4] = [
    ("print an argument", "dbg!(&ARGUMENT);", "passed"),
    (
        "panic",
        "assert!(format!(\"{:?}\", ARGUMENT).is_empty());",
        "crashed",
    ),
    (
        "add a loop",
        "let mut sum = 0.0; for n in 1..9 { sum += f64::from(n).ln(); } println!(\"{sum}\");",
        "passed",
    ),
    (
        "use more of nalgebra",
        "let m = nalgebra::DMatrix::from_fn(3, 2, |i, j| (i * j) as f64); println!(\"{}\", m.rows(0, 2).map(f64::exp).amax());",
        "passed",
    ),
];

fn main() -> Result<()> {
    let home = tempfile::tempdir()?;
    let copy = home.path().join("copy");
    let foml = |folder: &Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_foml"));
        // Keeps `init` from installing the command for this account.
        command
            .current_dir(folder)
            .env("CARGO_INSTALL_ROOT", home.path());
        command
    };
    let init = foml(Path::new(env!("CARGO_MANIFEST_DIR")))
        .arg("init")
        .arg(&copy)
        .stdout(Stdio::null())
        .status()?;
    ensure!(init.success(), "`foml init` failed");
    let all = Exercise::all(&Course::containing(&copy)?)?;

    let mut watch = foml(&copy).arg("watch").stdout(Stdio::piped()).spawn()?;
    let mut output = BufReader::new(watch.stdout.take().context("the output is piped")?);
    let measured = measure(&copy, &all, &mut output);
    watch.kill()?;
    watch.wait()?;
    let (first, edits) = measured?;

    println!("{:28} median  slowest", "seconds from save to verdict");
    summarise("an exercise's first check", first);
    for ((name, ..), times) in EDITS.iter().zip(&edits) {
        summarise(name, times.clone());
    }
    summarise("all edits (target: 0.5)", edits.concat());
    Ok(())
}

/// The times of first checks, and of each kind of edit after them.
fn measure(
    copy: &Path,
    all: &[Exercise],
    output: &mut impl BufRead,
) -> Result<(Vec<f64>, [Vec<f64>; 4])> {
    read_report(output)?;
    let (mut first, mut edits) = (Vec::new(), EDITS.map(|_| Vec::new()));
    // One is left unsolved, or `watch` would end.
    for exercise in all.iter().skip(1).step_by(all.len().div_ceil(EXERCISES)) {
        let mut save = |code: &str, verdict: &str| {
            let start = Instant::now();
            fs::write(copy.join(exercise.path()), code)?;
            let report = read_report(output)?;
            ensure!(
                report.contains(&format!("{}: {verdict}", exercise.id)),
                "expected \"{verdict}\", but got\n{report}"
            );
            Ok(start.elapsed().as_secs_f64())
        };
        let solved = exercise
            .solved
            .as_ref()
            .context("the course shows its solutions")?;
        first.push(save(solved, "passed")?);
        let function = solved.find(&format!("pub fn {}(", exercise.signature.name));
        let body = function.and_then(|start| Some(start + solved[start..].find('{')? + 1));
        let (above, below) = solved.split_at(body.context("the solution has the function")?);
        for ((_, lines, verdict), times) in EDITS.iter().zip(&mut edits) {
            let lines = lines.replace("ARGUMENT", &exercise.signature.parameters[0].name);
            times.push(save(
                &format!("{above}\n    {{ {lines} }}{below}"),
                verdict,
            )?);
        }
    }
    Ok((first, edits))
}

fn read_report(output: &mut impl BufRead) -> Result<String> {
    let mut report = String::new();
    while !report.contains("\nWatching ") {
        if output.read_line(&mut report)? == 0 {
            bail!("`foml watch` ended after\n{report}");
        }
    }
    Ok(report)
}

fn summarise(name: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    let count = times.len();
    let median = times[(count - 1) / 2].midpoint(times[count / 2]);
    println!(
        "{name:28} {median:6.2} {:8.2}   ({count} saves)",
        times[count - 1]
    );
}
