//! `foml submit`: one zip to hand in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::agenda::exercises_of;
use super::checker::Checker;
use super::progress::Standing;
use super::receipt::{Receipt, fingerprint, is_notebook};
use super::release::Terms;
use super::report;
use super::stamp::{STAMP, Stamp, WHOLE_COURSE, zip_prefix};
use super::table;
use crate::course::Course;
use crate::exercise::judge::Status;
use crate::exercise::store;
use crate::files::{digest, folded, path_within, replace};
use crate::{archive, process};

/// The lesson that is a template for the student's own project.
const PROJECT: &str = "project";

/// Reaches notebooks/project/houses.ipynb, but not the examples inside a Python environment.
const DEEPEST_NOTEBOOK: usize = 3;
const LONGEST_NAME: usize = 100;
const SIZE_LIMIT_MB: u64 = 100;

#[derive(Serialize, Deserialize)]
struct Student {
    name: String,
}

pub fn submit(
    course: &Course,
    assignment: Option<&str>,
    student: Option<&str>,
    extras: &[PathBuf],
) -> Result<()> {
    let mut exercises = exercises_of(course)?;
    let root = &course.root;
    let student = identify(root, student)?;
    let assignment = choose(Terms::all(course)?, assignment)?;
    let receipt = Receipt::of(root)?;
    let (mut by_hand, mut left_out) = (Vec::new(), Vec::new());
    match &assignment {
        Some(terms) => exercises = terms.among(&exercises),
        None => {
            exercises.retain(|exercise| course.has_lesson(&exercise.lesson));
            (by_hand, left_out) = own_notebooks(course, &receipt)?;
        }
    }
    for extra in extras {
        let file = dunce::canonicalize(extra)
            .with_context(|| format!("cannot open {}", extra.display()))?;
        ensure!(
            file.is_file(),
            "{} is a folder; name each file to hand in",
            extra.display()
        );
        let path = path_within(root, &file).with_context(|| {
            format!("{} is outside your copy; move it in first", extra.display())
        })?;
        ensure!(
            path != STAMP,
            "the zip has a {STAMP} of its own; rename yours"
        );
        left_out.retain(|other| *other != path);
        by_hand.push(path);
    }
    by_hand.sort();
    by_hand.dedup();
    let answers = exercises.iter().map(|exercise| exercise.path());
    let answers = answers.filter(|path| root.join(path).is_file());
    let mut files = read_all(root, answers.chain(by_hand.iter().cloned()))?;

    let name = assignment.as_ref().map(|terms| terms.name.as_str());
    let stamp = Stamp {
        student: student.clone(),
        assignment: name.unwrap_or(WHOLE_COURSE).to_owned(),
        course: course.title.clone(),
        course_version: receipt.course_version(),
        foml_version: env!("CARGO_PKG_VERSION").to_owned(),
        files: files
            .iter()
            .map(|(path, bytes)| (path.clone(), digest(bytes)))
            .collect(),
    };
    let prefix = zip_prefix(&stamp.assignment);
    let zip = root.join(format!("{prefix}{}.zip", slug(&student)));
    files.insert(STAMP.to_owned(), store::encode(&stamp)?.into());
    replace(&zip, archive::pack(&files)?)?;
    println!(
        "Hand in {}\nIt is stamped with the name {student}; `--student NAME` changes that.",
        zip.display()
    );
    if let Some(terms) = &assignment {
        println!(
            "It holds {}: {}\n{}",
            terms.name,
            terms.title,
            terms.deadline()
        );
    }
    for path in by_hand {
        println!("Included for marking by hand: {path}");
    }
    for path in left_out {
        println!("Left out, unless you name it after `--with`: {path}");
    }

    // The zip is written first, so that nothing here can make a student miss a deadline.
    let results = Checker::new(course)
        .check_all(&exercises)
        .context("the zip is complete, but its answers could not be checked")?;
    println!();
    for (exercise, checked) in exercises.iter().zip(results) {
        if assignment.is_some() || !matches!(checked.score.status, Status::Passed | Status::Todo) {
            println!("{}", report::headline(exercise, checked.score));
        }
    }
    println!("{}", table::total(&Standing::of_each(course, &exercises)?));
    Ok(())
}

/// None stands for the whole course. It does not guess by date: late work would go under the next name.
fn choose(mut all: Vec<Terms>, named: Option<&str>) -> Result<Option<Terms>> {
    let problem = match named.map(str::to_lowercase) {
        Some(name) if name == WHOLE_COURSE => return Ok(None),
        Some(name) => match all.iter().find(|terms| terms.name == name) {
            Some(terms) => return Ok(Some(terms.clone())),
            None => {
                format!("your copy has no assignment {name:?}; `foml update` brings in new ones")
            }
        },
        None if all.len() <= 1 => return Ok(all.pop()),
        None => "say which assignment to hand in".to_owned(),
    };
    let choices = all.iter().map(|terms| {
        format!(
            "    foml submit {}  ({}, due {})\n",
            terms.name, terms.title, terms.due_in_words
        )
    });
    bail!(
        "{problem}\n\n{}    foml submit {WHOLE_COURSE}  (the lessons' exercises and your project)",
        String::from_iter(choices)
    )
}

/// The name given now, which is remembered, else the one given before, else the one that git has.
fn identify(root: &Path, given: Option<&str>) -> Result<String> {
    let file = root.join(store::STUDENT);
    let name = match given {
        Some(name) => name.to_owned(),
        None if file.exists() => store::read::<Student>(&file)?.name,
        None => process::read(Command::new("git").args(["config", "user.name"]).current_dir(root))
            .ok()
            .context("say whose work this is, as your instructor knows you: foml submit --student \"Ada Lovelace\"")?,
    };
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    ensure!(
        !slug(&name).is_empty()
            && name.chars().count() <= LONGEST_NAME
            && !name.contains(char::is_control),
        "give `--student` a name or number of up to {LONGEST_NAME} characters"
    );
    if given.is_some() {
        replace(&file, store::encode(&Student { name: name.clone() })?)?;
    }
    Ok(name)
}

/// The name as part of a file's name, short enough for any system.
fn slug(name: &str) -> String {
    let name: String = folded(name).chars().take(50).collect();
    let words = name.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

/// The notebooks with the student's work in them, other than the lessons: those that may be their
/// project, which can be copied to any name, and those that are untitled or named after a lesson.
fn own_notebooks(course: &Course, receipt: &Receipt) -> Result<(Vec<String>, Vec<String>)> {
    let lessons = Vec::from_iter(
        course
            .lessons
            .iter()
            .filter(|lesson| lesson.name != PROJECT),
    );
    let is_as_given = |file: &Path| {
        fingerprint(file).is_ok_and(|own| receipt.files.values().any(|given| *given == own))
    };
    let entries = WalkDir::new(&course.root)
        .min_depth(1)
        .max_depth(DEEPEST_NOTEBOOK)
        .sort_by_file_name();
    let visible = entries.into_iter().filter_entry(|entry| {
        entry.file_name() != "target" && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let (mut project, mut others) = (Vec::new(), Vec::new());
    for entry in visible {
        let file = entry?.into_path();
        let is_lesson = lessons.iter().any(|lesson| lesson.notebook == file);
        if !is_notebook(&file) || !file.is_file() || is_lesson || is_as_given(&file) {
            continue;
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_other = name.starts_with("Untitled")
            || lessons.iter().any(|lesson| name.contains(&lesson.name));
        let list = if is_other { &mut others } else { &mut project };
        list.push(path_within(&course.root, &file)?);
    }
    Ok((project, others))
}

fn read_all(root: &Path, paths: impl Iterator<Item = String>) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut size) = (BTreeMap::new(), 0);
    for path in paths {
        let file = root.join(&path);
        size += fs::metadata(&file)?.len();
        ensure!(
            size <= SIZE_LIMIT_MB << 20,
            "with {path}, the files come to more than {SIZE_LIMIT_MB} MB; hand in less"
        );
        let bytes = fs::read(file).with_context(|| format!("cannot read {path}"))?;
        files.insert(path, bytes);
    }
    Ok(files)
}
