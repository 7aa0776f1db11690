//! `foml teach new`: starts an exercise in an assignment's folder, and the folder if need be.

use std::fs;
use std::path::Path;

use anstream::println;
use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml_edit::DocumentMut;

use super::assignment::{Assignment, FORMAT, check_name};
use super::editor;
use super::privacy::ensure_private;
use super::seed::Seed;
use crate::contents::ASSIGNMENT_FILE;
use crate::exercise::is_id;
use crate::files::{create_private, plain_text, quoted, replace};

const GITIGNORE: &str = "# Keeps the solutions and the seed out of any repository that this folder ends up in.\n\
    # To keep them in a private repository, change the * to /target.\n*\n";
const TWO_WEEKS: SignedDuration = SignedDuration::from_hours(14 * 24);

pub fn new(folder: &Path, exercise: &str) -> Result<()> {
    let stem = exercise
        .trim_end_matches(".rs")
        .to_lowercase()
        .replace(['_', ' '], "-");
    let function = stem.replace('-', "_");
    ensure!(
        is_id(&stem) && syn::parse_str::<syn::Ident>(&function).is_ok(),
        "an exercise's name is also its function's, so give words like weighted-mean, not {exercise:?}"
    );
    ensure_private(folder)?;
    let (file, source) = (
        folder.join(ASSIGNMENT_FILE),
        folder.join(format!("{stem}.rs")),
    );
    ensure!(
        !source.exists(),
        "there is already a {}; choose another name",
        source.display()
    );

    let is_first = !file.exists();
    let text = match is_first {
        true => start(folder)?,
        false => plain_text(&fs::read_to_string(&file)?),
    };
    let mut settings: DocumentMut = text
        .parse()
        .with_context(|| format!("in {}", file.display()))?;
    let listed = settings
        .get_mut("exercises")
        .and_then(|list| list.as_array_mut());
    let listed =
        listed.with_context(|| format!("{} needs a list called exercises", file.display()))?;
    let entry = format!("{stem}.rs");
    if listed.iter().all(|other| other.as_str() != Some(&entry)) {
        listed.push(entry);
    }

    if is_first {
        create_private(folder)?;
        replace(&folder.join(".gitignore"), GITIGNORE)?;
    }
    let template = include_str!("template.rs.txt").replace("TITLE", &in_words(&stem));
    replace(&source, template.replace("FUNCTION", &function))?;
    replace(&file, settings.to_string())?;
    println!(
        "Wrote {}, a working exercise to rewrite as your own.",
        source.display()
    );
    if is_first {
        println!(
            "Set the title, due date and late policy in {}.\n\
             The folder is private, and git ignores it, so keep a backup.",
            file.display()
        );
    }
    editor::refresh(&Assignment::load(&file)?)?;
    println!("\nTo check it:\n\n    foml teach verify {}", quoted(folder));
    Ok(())
}

/// The text of a new assignment's file, with no exercise yet.
fn start(folder: &Path) -> Result<String> {
    let folder = dunce::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_lowercase().replace(['_', ' '], "-");
    check_name(&name).context("an assignment is named after its folder")?;
    for taken in [".gitignore", "Cargo.toml"] {
        ensure!(
            !folder.join(taken).exists(),
            "{} has a {taken} of its own; give the assignment a new folder",
            folder.display()
        );
    }
    let zone = TimeZone::system();
    let zone = zone.iana_name().unwrap_or("UTC");
    let day = (Timestamp::now() + TWO_WEEKS).in_tz(zone)?.date();
    Ok(format!(
        r#"# Private: with this file or the exercises beside it, a student could get full marks.
format = {FORMAT}

# The name starts each exercise's ID, so keep it once the assignment is released.
name = "{name}"
title = "{title}"

# Your own exercises, as paths from this file. To set one of the course's, list its ID
# and say where the course is: course = "../../my-course"
exercises = []

due = "{day} 23:59"
time_zone = "{zone}"

# The hidden cases are drawn from this. Keep it, and a regrade gives the same marks.
seed = "{seed}"

[late]
# Work that is no later than this is on time.
grace_minutes = 15
# Each 24 hours begun costs this share of the marks earned.
percent_per_day = 10
# Work that is later than this earns nothing. Without this line there is no cut-off.
cut_off_days = 5
"#,
        title = in_words(&name),
        seed = Seed::fresh().as_str(),
    ))
}

/// `weighted-mean` is "Weighted mean".
fn in_words(id: &str) -> String {
    id[..1].to_uppercase() + &id[1..].replace('-', " ")
}
