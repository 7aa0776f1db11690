//! `foml teach grade` beside `nbgrader autograde`, on three answers from each student.
//!
//! `cargo bench -p foml-kit --bench grading --profile dev` compares the two, and with `-- scale`
//! grades one answer from each of 200 and 2,000 students. It needs Linux, and installs nbgrader under `target/`.

mod nbgrader;
#[path = "../../tests/grading/office.rs"]
mod office;

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use office::{CENTRE, MEAN, Office, Question, RIDGE, success};

const QUESTIONS: [Question; 3] = [MEAN, RIDGE, CENTRE];
const STUDENTS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Right,
    Mistaken,
    Broken,
}

/// None loops, since that would time the graders' limits.
fn answer(student: usize, question: usize) -> Answer {
    match (student + 3 * question) % 10 {
        0 | 1 => Answer::Mistaken,
        2 => Answer::Broken,
        _ => Answer::Right,
    }
}

fn name(student: usize) -> String {
    format!("s{student:04}")
}

/// Fails unless a grader gave every student the planned total.
fn check_totals(
    students: usize,
    questions: &[Question],
    total: impl Fn(&str) -> Option<f64>,
) -> Result<()> {
    for student in 0..students {
        let right = (0..)
            .zip(questions)
            .filter(|(at, _)| answer(student, *at) == Answer::Right);
        let planned: f64 = right.map(|(_, question)| question.points).sum();
        let name = name(student);
        ensure!(
            total(&name) == Some(planned),
            "{name} did not get {planned}"
        );
    }
    Ok(())
}

struct Cost {
    seconds: f64,
    /// Of the grader and all that it starts.
    processor_seconds: f64,
    /// Of the grader's own process.
    peak_mb: f64,
}

fn measure(command: &mut Command) -> Result<Cost> {
    let (before, start) = (childrens_seconds()?, Instant::now());
    let mut grader = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak_kb = 0.0;
    while grader.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", grader.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let peak = peak.and_then(|text| text.trim_end_matches("kB").trim().parse().ok());
        peak_kb = peak.unwrap_or(peak_kb);
        std::thread::sleep(Duration::from_millis(20));
    }
    ensure!(grader.wait()?.success(), "{command:?} failed");
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds: childrens_seconds()? - before,
        peak_mb: peak_kb / 1024.0,
    })
}

/// Fields 16 and 17 of proc_pid_stat(5), which count hundredths of a second.
fn childrens_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat").context("this benchmark needs Linux")?;
    let fields = stat.split(' ').skip(15).take(2);
    Ok(fields.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

fn foml(students: usize, questions: &[Question]) -> Result<Cost> {
    let office = Office::new(questions);
    // Builds nalgebra, as installing nbgrader fetches NumPy: once on a machine, and not timed.
    success(&mut office.foml(&["teach", "gradescope", "--assignment", "hw"]));
    for student in 0..students {
        for (at, question) in (0..).zip(questions) {
            let body = match answer(student, at) {
                Answer::Right => question.right[student % 2],
                Answer::Mistaken => question.mistake.0,
                Answer::Broken => "undefined",
            };
            office.hand_in(
                &name(student),
                *question,
                &format!("let student = {student};\n{body}"),
            );
        }
    }
    let cost = measure(&mut office.grade("5"))?;
    let totals = office.marks("total");
    check_totals(students, questions, |name| *totals.get(name)?)?;
    Ok(cost)
}

fn main() -> Result<()> {
    let rows = if std::env::args().any(|argument| argument == "scale") {
        [
            ("foml", 200, foml(200, &[MEAN])?),
            ("foml", 2000, foml(2000, &[MEAN])?),
        ]
    } else {
        [
            ("nbgrader", STUDENTS, nbgrader::autograde(STUDENTS)?),
            ("foml", STUDENTS, foml(STUDENTS, &QUESTIONS)?),
        ]
    };
    println!(
        "| grader | students | seconds | students a second | processor seconds | grader's peak MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (grader, students, cost) in rows {
        println!(
            "| {grader} | {students} | {:.1} | {:.2} | {:.1} | {:.1} |",
            cost.seconds,
            students as f64 / cost.seconds,
            cost.processor_seconds,
            cost.peak_mb
        );
    }
    Ok(())
}
