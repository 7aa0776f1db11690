//! Runs an author's functions on generated inputs: `recorder INDEX SEED FILE` writes JSON to the file.

use std::{env, fs, panic};

use harness::Plain;

use crate::author::{Random, Rule};

/// Each generator is called once with each size.
const SIZES: std::ops::RangeInclusive<usize> = 1..=5;

type Named<Input, Output> = (&'static str, fn(Input) -> Output);
type Generator<Input> = fn(&mut Random, usize) -> Input;

pub struct Parts<'a, Input, Output> {
    pub rule: Rule,
    pub example: (Input, Output),
    pub generators: &'a [Generator<Input>],
    /// The solution, then the mistakes, then the alternatives.
    pub functions: &'a [Named<Input, Output>],
}

pub fn main(exercises: &[fn(u64) -> String]) {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let number = |at: usize| {
        arguments[at]
            .to_string_lossy()
            .parse::<u64>()
            .expect("a number")
    };
    let json = exercises[number(0) as usize](number(1));
    fs::write(&arguments[2], json).expect("the recording can be saved");
}

impl<Input: Plain, Output: Plain> Parts<'_, Input, Output> {
    /// Values are plain ASCII words, so `{:?}` writes them as JSON would.
    pub fn record(&self, seed: u64) -> String {
        let mut groups = Vec::new();
        for (stream, generate) in (0..).zip(self.generators) {
            let mut random = Random::new(seed, stream);
            let rows = SIZES.map(|size| self.row(&generate(&mut random, size)));
            groups.push(rows.collect::<Vec<_>>());
        }
        let Rule {
            relative,
            absolute,
            either_sign,
        } = self.rule;
        format!(
            r#"{{"rule": {{"relative": {relative:?}, "absolute": {absolute:?}, "either_sign": {either_sign}}},
            "example": {:?}, "stated": "{}", "groups": {groups:?}}}"#,
            self.row(&self.example.0),
            self.example.1.to_value(),
        )
    }

    /// The input, then each function's answer to it.
    fn row(&self, input: &Input) -> Vec<String> {
        let answers = self.functions.iter().map(|(name, function)| {
            panic::catch_unwind(panic::AssertUnwindSafe(|| {
                function(input.clone()).to_value()
            }))
            .unwrap_or_else(|_| {
                panic!("`{name}` must return a value for every input, but it panicked")
            })
        });
        let values = [input.to_value()].into_iter().chain(answers);
        values.map(|value| value.to_string()).collect()
    }
}
