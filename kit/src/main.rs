//! The `foml` command line. Each command's work is in the library.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use foml_kit::course::Course;
use foml_kit::{doctor, kernel, lab, notebook};

const FIRST_STEPS: &str = "Examples:
  foml init my-course   # make your own copy of the course
  foml lab              # in it, open the lessons
  foml watch            # in it, check each exercise as you save it";

/// Foundations of Machine Learning, in Rust
#[derive(Parser)]
#[command(name = "foml", version, after_help = FIRST_STEPS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set up whatever is missing, then open the course in JupyterLab
    #[command(after_help = "Example: foml lab --no-browser")]
    Lab {
        /// Print the address instead of opening a browser
        #[arg(long)]
        no_browser: bool,
    },
    #[command(flatten)]
    Student(foml_kit::student::Command),
    /// Write exercises, set assignments and grade a class
    #[command(subcommand, after_help = "Example: foml teach init my-course")]
    Teach(Box<foml_kit::teach::Command>),
    /// Run the notebooks' cells on the real kernel
    #[command(subcommand, after_help = "Example: foml notebooks check")]
    Notebooks(notebook::command::Command),
    /// Use the course's kernel from VS Code or your own Jupyter
    #[command(subcommand, after_help = "Example: foml kernel install")]
    Kernel(kernel::Command),
    /// Build or preview the book
    #[command(subcommand, after_help = "Example: foml book serve")]
    Book(foml_kit::book::Command),
    /// Check Rust, Python, the kernel and the caches, and say how to mend each
    Doctor(doctor::Options),
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Lab { no_browser } => lab::open(&Course::here()?, !no_browser),
        Command::Student(command) => command.run(),
        Command::Teach(command) => command.run(),
        Command::Notebooks(command) => command.run(),
        Command::Kernel(command) => command.run(),
        Command::Doctor(options) => doctor::run(&options),
        Command::Book(command) => command.run().map(|()| ExitCode::SUCCESS),
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use clap::CommandFactory;
    use regex::Regex;

    use super::*;

    /// The words of each line of `text` that is a `foml` command, once it is found to be a valid one.
    fn commands_in(text: &str) -> Vec<Vec<String>> {
        let command = Regex::new(r"(?m)^(?:Example:|\$)? *(?:cargo )?(foml [^>|&\n]*)").unwrap();
        let text = text.replace("\\\n", " ");
        let words = |found: regex::Captures| {
            let words = shlex::split(&found[1]).unwrap();
            if let Err(error) = Cli::try_parse_from(&words) {
                panic!("{}\n{error}", &found[1]);
            }
            words
        };
        command.captures_iter(&text).map(words).collect()
    }

    #[test]
    fn the_help_of_every_command_has_a_valid_example_of_it() {
        let mut pending = vec![(vec!["foml".to_owned()], Cli::command())];
        while let Some((path, mut command)) = pending.pop() {
            for inner in command.get_subcommands().filter(|it| !it.is_hide_set()) {
                let name = inner.get_name().to_owned();
                pending.push(([&path[..], &[name]].concat(), inner.clone()));
            }
            let examples = commands_in(&command.render_long_help().to_string());
            let is_of_it = |words: &Vec<String>| words.starts_with(&path);
            assert!(examples.iter().any(is_of_it), "{path:?} has no example");
        }
    }

    #[test]
    fn the_manual_shows_only_valid_commands() {
        let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let pages = fs::read_dir(top.join("docs")).unwrap();
        let pages = pages.map(|entry| entry.unwrap().path());
        let block = Regex::new(r"(?s)```sh\n(.*?)```").unwrap();
        let mut count = 0;
        for page in pages.chain([top.join("README.md")]) {
            if page.extension().is_some_and(|end| end == "md") {
                for found in block.captures_iter(&fs::read_to_string(page).unwrap()) {
                    count += commands_in(&found[1]).len();
                }
            }
        }
        assert!(count > 10, "only {count} commands were found");
    }
}
