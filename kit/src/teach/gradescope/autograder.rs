//! What runs in Gradescope's container: `autograder prepare ROOT` once, then `autograder grade ROOT`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::exercise::Exercise;
use crate::exercise::compiler::Compiler;
use crate::exercise::judge::Status;
use crate::files::replace;
use crate::sandbox::{Sandbox, Scratch};
use crate::teach::grade::grader::{Attempt, Grader, Task};
use crate::teach::intake::{HandIn, Remarks, Wanted};
use crate::teach::marks::ExerciseResult;

/// The file of the zip that holds the cases.
pub const PAPER: &str = "assignment.json";

#[derive(Serialize, Deserialize)]
pub struct Paper {
    pub assignment: String,
    pub time: Duration,
    pub tasks: Vec<Task>,
}

pub fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [step, root] = arguments.as_slice() else {
        bail!("only setup.sh and run_autograder run this program");
    };
    let root = PathBuf::from(root);
    let paper: Paper = serde_json::from_slice(&fs::read(root.join("source").join(PAPER))?)?;
    let sandbox = Sandbox::as_another_user()?;
    let _scratch = Scratch::passable()?;
    let compiler = Compiler::prepare(root.join("source"))?;
    let graders = (paper.tasks.iter())
        .map(|task| Grader::new(&sandbox, &compiler, paper.time, task))
        .collect::<Result<Vec<_>>>()?;
    if step == "grade" {
        let results = grade(&root.join("submission"), &paper, &graders)?;
        replace(&root.join("results/results.json"), format!("{results:#}\n"))?;
    }
    Ok(())
}

fn grade(submission: &Path, paper: &Paper, graders: &[Grader]) -> Result<Value> {
    let exercises = Vec::from_iter(graders.iter().map(|grader| grader.exercise().clone()));
    let wanted = Wanted {
        assignment: &paper.assignment,
        exercises: &exercises,
    };
    let work = match HandIn::single(submission)?.read(wanted) {
        Ok(work) => work,
        Err(why) => {
            return Ok(json!({
                "score": 0,
                "output": format!("NOT GRADED: {why}. Upload the zip that `foml submit` makes."),
                "output_format": "text",
                "extra_data": {"graded": false},
            }));
        }
    };
    // Without Landlock, a program can leave a hidden input in /tmp for a later one to print. So all
    // that will be shown is settled before any hidden case is run.
    let mut attempts = (graders.iter().zip(&work.answers))
        .map(|(grader, code)| grader.compile(code.as_deref()))
        .collect::<Result<Vec<_>>>()?;
    attempts.iter_mut().try_for_each(Attempt::rehearse)?;
    let mut tests = Vec::new();
    for (number, (attempt, exercise)) in (1..).zip(attempts.into_iter().zip(&exercises)) {
        tests.push(test(number, exercise, &attempt.mark()?, &work.remarks));
    }
    Ok(json!({"tests": tests, "stdout_visibility": "hidden", "extra_data": {"graded": true}}))
}

fn test(number: u32, exercise: &Exercise, result: &ExerciseResult, remarks: &Remarks) -> Value {
    let mut paragraphs = Vec::from_iter(remarks.on(&exercise.id));
    if !result.groups.is_empty() {
        let lines = result.groups.iter().map(|group| {
            let word = if group.passed { "passes" } else { "fails " };
            format!("\n  {word}  {}", group.description)
        });
        paragraphs.push(format!("On the hidden cases:{}", String::from_iter(lines)));
    }
    paragraphs.push(result.details.clone());
    json!({
        "name": format!("{} ({})", exercise.title, exercise.id),
        "number": number.to_string(),
        "score": result.points,
        "max_score": exercise.points,
        "status": if result.status == Status::Passed { "passed" } else { "failed" },
        "output": paragraphs.join("\n\n").trim(),
        "output_format": "text",
        "visibility": "visible",
    })
}
