//! `foml init`: makes a student's own copy of the course.

use std::path::{MAIN_SEPARATOR, Path};

use anstream::println;
use anyhow::Result;

use super::deliver::{deliver, ensure_vacant};
use super::fetch::fetch;
use super::handout::Handout;
use super::install::{self, Reach};
use super::original::Original;
use crate::files::quoted;

/// `from` is an instructor's zip, folder or git URL.
pub fn init(folder: &Path, from: Option<&Path>) -> Result<()> {
    ensure_vacant(folder)?;
    let original = match from {
        Some(from) => fetch(from)?.into_course()?,
        None => Original::find()?,
    };
    let handout = Handout::prepare(&original)?;
    // Preparing can take a minute.
    ensure_vacant(folder)?;
    deliver(&handout.finish()?, folder)?;
    let root = dunce::canonicalize(folder)?;
    println!(
        "Your copy of {} is in {}",
        original.course.title,
        root.display()
    );

    let reach = install::provide_command(&root)?;
    reach.announce();
    let foml = match reach {
        Reach::InCopy(_) => format!(".{MAIN_SEPARATOR}foml"),
        _ => "foml".to_owned(),
    };
    println!(
        "\nGo there, and open the lessons:\n\n    cd {}\n    {foml} lab",
        quoted(folder)
    );
    if let Some(first) = handout.tasks.first() {
        println!(
            "\nFor the first exercise, edit {} while this checks each save:\n\n    {foml} watch",
            first.exercise.path()
        );
    }
    Ok(())
}
