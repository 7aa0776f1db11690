//! `foml doctor`: says what is wrong with the machine or the caches, and how to mend it.

mod checks;
mod clear;

use std::process::ExitCode;

use anstream::println;
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use clap::Args;
use indicatif::DecimalBytes;

use crate::course::Course;

#[derive(Args)]
#[command(after_help = "Examples:\n  foml doctor\n  foml doctor --clear-caches")]
pub struct Options {
    /// Delete all that foml has installed and compiled. Your work and settings stay
    #[arg(long)]
    clear_caches: bool,
}

/// What a check found, unless it found a fault.
enum Finding {
    Ready(String),
    /// Absent, but either optional or set up when first needed.
    Absent(String),
}

pub fn run(options: &Options) -> Result<ExitCode> {
    if options.clear_caches {
        let freed = DecimalBytes(clear::clear()?);
        println!("Freed {freed}. Each command sets up what it needs again.");
        return Ok(ExitCode::SUCCESS);
    }
    let mut faults = 0;
    let mut show = |name: &str, finding: Result<Finding>| {
        let is_sound = finding.is_ok();
        let (word, colour, text) = match finding {
            Ok(Finding::Ready(text)) => ("ok", AnsiColor::Green, text),
            Ok(Finding::Absent(text)) => ("absent", AnsiColor::Yellow, text),
            Err(error) => ("FAULT", AnsiColor::Red, format!("{error:#}")),
        };
        let style = Style::new().fg_color(Some(colour.into())).bold();
        println!("{style}{word:6}{style:#}  {name:12}  {text}");
        faults += usize::from(!is_sound);
        is_sound
    };

    let course = Course::around(&std::env::current_dir()?);
    let valid_course = course.as_ref().ok().and_then(Option::as_ref);
    let has_rust =
        show("Rust", checks::rust(valid_course)) && show("Linker", checks::linker(valid_course));
    show("Python", checks::python());
    let has_cache = show("Cache", checks::cache());
    if has_cache {
        show("JupyterLab", checks::jupyterlab());
    }
    if has_rust && has_cache {
        show("Kernel", checks::kernel(valid_course));
        show("Live figures", Ok(checks::live_figures(valid_course)));
    }
    show("Grading", Ok(checks::grading()));
    show("Course", course.and_then(checks::course));

    match faults {
        0 => println!("\nNothing needs mending."),
        _ => println!("\nMend what is marked FAULT, then run this again."),
    }
    Ok(ExitCode::from(u8::from(faults > 0)))
}
