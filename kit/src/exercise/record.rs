//! Runs the authors' code to record cases. All the sources share one program, and so one compilation.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use regex::Regex;
use serde::Deserialize;

use super::cases::{Case, Cases, Group};
use super::compare::Rule;
use super::compiler::{Builds, Compiler, executable_in, module};
use super::source::{Described, Source};
use super::value::Value;
use crate::cache;
use crate::files::{create_private, digest};
use crate::supervise::supervise;
use crate::text::pattern;

/// The seed of the cases in a student's copy.
pub const VISIBLE_SEED: u64 = 0;

const TIME_LIMIT: Duration = Duration::from_secs(60);

static READS_OTHER_FILES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bmod\s+\w+\s*;|\binclude\w*\s*!"));

pub struct Recorder<'a> {
    sources: &'a [Source],
    executable: PathBuf,
    _lock: File,
}

pub struct Recording {
    pub cases: Cases,
    /// For each group and each case in it, the answers of the solution, the mistakes and the alternatives.
    pub answers: Vec<Vec<Vec<Value>>>,
}

/// What `harness/recorder.rs` writes. A row is an input followed by the answers to it.
#[derive(Deserialize)]
struct Raw {
    rule: Rule,
    example: Vec<Value>,
    stated: Value,
    groups: Vec<Vec<Vec<Value>>>,
}

impl<'a> Recorder<'a> {
    pub fn build(compiler: &Compiler, sources: &'a [Source]) -> Result<Self> {
        let ids: String = sources
            .iter()
            .map(|source| source.exercise.id.as_str())
            .collect();
        let recorders = compiler.folder.join("recorders");
        create_private(&recorders)?;
        let folder = recorders.join(&digest(ids)[..12]);
        let lock = cache::lock(&folder)?;

        let parts: String = sources.iter().enumerate().map(parts).collect();
        let mut ingredients = format!("{parts}{:?}", compiler.libraries);
        let mut main = module("author", &compiler.folder.join("author.rs"));
        main += &module("recorder", &compiler.folder.join("recorder.rs"));
        let mut entries = String::new();
        for (index, source) in sources.iter().enumerate() {
            let text = fs::read_to_string(&source.path)?;
            if READS_OTHER_FILES.is_match(&text) {
                // Those may have changed, so no earlier build will do.
                ingredients += &Timestamp::now().to_string();
            }
            ingredients += &text;
            main += &module(&format!("source_{index}"), &source.path);
            entries += &format!("record_{index},");
        }
        main += &format!(
            "use harness::prelude::*;\n{parts}fn main() {{ recorder::main(&[{entries}]) }}\n"
        );

        cache::ensure(&folder, &digest(ingredients), || {
            eprintln!("Compiling the exercises' sources.");
            let crates = ["harness", "nalgebra", "rand", "rand_chacha", "rand_distr"];
            let compiled = compiler.compile(&folder, Builds::Once, &main, &crates)?;
            compiled.require("the exercises' sources").map(drop)
        })?;
        Ok(Self {
            sources,
            executable: executable_in(&folder),
            _lock: lock,
        })
    }

    /// The cases of source number `index`.
    pub fn record(&self, index: usize, seed: u64) -> Result<Recording> {
        let source = &self.sources[index];
        let raw = self.run(index, seed);
        raw.and_then(|raw| raw.into_recording(source))
            .with_context(|| format!("in {}", source.path.display()))
    }

    fn run(&self, index: usize, seed: u64) -> Result<Raw> {
        let scratch = tempfile::tempdir()?;
        let file = scratch.path().join("recording.json");
        let mut command = Command::new(&self.executable);
        command
            .args([index.to_string(), seed.to_string()])
            .arg(&file)
            .env("RUST_BACKTRACE", "0");
        let (ending, printed) = supervise(command, TIME_LIMIT)?;
        ensure!(
            ending.is_success(),
            "its code did not finish:\n{}",
            printed.trim()
        );
        Ok(serde_json::from_slice(&fs::read(file)?)?)
    }
}

impl Raw {
    fn into_recording(mut self, source: &Source) -> Result<Recording> {
        let solved = &self.example[1];
        ensure!(
            self.rule.accepts(solved, &self.stated),
            "the worked example expects\n{}\nbut the solution returns\n{}",
            self.stated.pretty(),
            solved.pretty()
        );
        self.groups[0].insert(0, self.example);
        let (mut groups, mut answers) = (Vec::new(), Vec::new());
        for (mut rows, generator) in self.groups.into_iter().zip(&source.inputs) {
            ensure!(
                !rows
                    .iter()
                    .flat_map(|row| row[1].numbers())
                    .any(f64::is_nan),
                "the solution returns NaN on an input from `{}`",
                generator.function
            );
            rows.sort_by_key(|row| row[0].numbers().len());
            let cases = rows.iter_mut().map(|row| Case {
                input: row.remove(0),
                expected: row[0].clone(),
                mistakes: row[1..=source.mistakes.len()].to_vec(),
            });
            groups.push(Group {
                description: generator.text.clone(),
                cases: cases.collect(),
            });
            answers.push(rows);
        }
        let feedback = source
            .mistakes
            .iter()
            .map(|mistake| mistake.text.clone())
            .collect();
        Ok(Recording {
            cases: Cases {
                rule: self.rule,
                feedback,
                groups,
            },
            answers,
        })
    }
}

/// Rust that hands one source's functions to `harness/recorder.rs`.
fn parts((index, source): (usize, &Source)) -> String {
    let signature = &source.exercise.signature;
    let in_grading = |item: &Described| format!("source_{index}::grading::{}", item.function);
    // A generator for one parameter returns it bare.
    let comma = if signature.parameters.len() == 1 {
        ","
    } else {
        ""
    };
    let generators: String = (source.inputs.iter().map(in_grading))
        .map(|path| format!("|random, size| ({path}(random, size){comma}),\n"))
        .collect();
    let others = source
        .mistakes
        .iter()
        .chain(&source.alternatives)
        .map(in_grading);
    let functions: String = (std::iter::once(format!("source_{index}::{}", signature.name))
        .chain(others))
    .map(|path| {
        format!(
            "({:?}, {}),\n",
            path.rsplit(':').next().unwrap_or_default(),
            signature.call(&path)
        )
    })
    .collect();
    format!(
        "fn record_{index}(seed: u64) -> String {{\n\
         recorder::Parts::<{types}> {{\n\
         rule: source_{index}::grading::RULE,\n\
         example: {{\n{example}({arguments}, expected) }}, // the worked example of {id}\n\
         generators: &[\n{generators}],\nfunctions: &[\n{functions}],\n\
         }}.record(seed)\n}}\n",
        types = signature.types(),
        arguments = signature.arguments(),
        example = source.example,
        id = source.exercise.id,
    )
}
