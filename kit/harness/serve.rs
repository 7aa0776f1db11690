//! One call of a student's function: `program INDEX INPUT-FILE ANSWER-FILE`.
//!
//! The answer goes to a file, so the student is free to print anything.

use std::backtrace::Backtrace;
use std::io::{self, Read, Write};
use std::panic::{self, PanicHookInfo};
use std::{env, fs, process, thread};

use crate::Plain;
use crate::wire::{PANIC, Value};

/// The same on every system, so that a recursion that passes on one passes on all.
const STACK_BYTES: usize = 16 << 20;

/// A student's file, as messages name it, and a call of the function in it.
type Entry = (&'static str, fn(&Value) -> Value);

pub fn serve(entries: &[Entry]) {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [index, input, output] = arguments
        .try_into()
        .expect("only `foml check` runs this program");
    let index: usize = index
        .to_string_lossy()
        .parse()
        .expect("the index is a number");
    let (file, call) = entries[index];
    let input = fs::read_to_string(input).expect("the grader wrote the input");
    let input = Value::parse(&input).expect("the input is a value");

    let finish = move |answer: String| {
        let _ = io::stdout().flush();
        process::exit(fs::write(&output, answer).is_err().into())
    };
    let finish_in_panic = finish.clone();
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        finish_in_panic(format!(
            "{PANIC}{}\n{message}",
            place(panic, file).unwrap_or_default()
        ))
    }));
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || finish(call(&input).to_string()))
        .expect("a thread can start");

    // The grader holds standard input open, so if it is killed, an endless loop ends with it.
    let _ = io::stdin().read(&mut [0]);
    #[cfg(unix)]
    end_own_group();
    process::exit(1);
}

/// Takes along whatever the student's code started. On Windows, the grader's job object does that.
#[cfg(unix)]
fn end_own_group() {
    unsafe extern "C" {
        safe fn kill(process: i32, signal: i32) -> i32;
    }
    const SIGKILL: i32 = 9;
    // The negative of an ID names the group that this process leads, and no other.
    kill(-process::id().cast_signed(), SIGKILL);
}

pub fn answer<Input: Plain, Output: Plain>(input: &Value, function: fn(Input) -> Output) -> Value {
    function(Input::from_value(input).expect("the input fits the signature")).to_value()
}

/// `file:line:column` of the student's own code, even if the panic came from deep inside nalgebra.
fn place(panic: &PanicHookInfo, file: &str) -> Option<String> {
    let within_file = |text: &str| {
        let text = text.replace('\\', "/");
        let position = text.split_once(&format!("{file}:"))?.1.lines().next()?;
        Some(format!("{file}:{position}"))
    };
    within_file(&panic.location()?.to_string())
        .or_else(|| within_file(&Backtrace::force_capture().to_string()))
}
