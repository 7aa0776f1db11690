//! Which of a student's files answers each exercise. Where that is in doubt, nothing is guessed.

use anyhow::{Context, Result, bail};

use super::contents::{Contents, RustFile, text_of};
use super::{OTHER_ASSIGNMENT, Part, Remarks, Wanted, Work, names};
use crate::exercise::Exercise;

/// Enough to show a doubt, and few enough to keep in memory.
const MOST_CANDIDATES: usize = 20;

struct Candidate<'a> {
    file: &'a RustFile,
    code: String,
}

pub fn find(parts: &[Part], wanted: Wanted) -> Result<Work> {
    let contents = Contents::of(parts, wanted)?;
    let ids = Vec::from_iter(wanted.exercises.iter().map(|exercise| exercise.id.as_str()));
    let named = |place: Option<usize>| {
        let ids = &ids;
        let files = contents.files.iter();
        files.filter(move |file| names::exercise_named(&file.name, ids) == place)
    };
    let mut remarks = Remarks {
        signed: contents.signed.clone(),
        ..Remarks::default()
    };
    let mut answers = Vec::new();
    for (place, exercise) in wanted.exercises.iter().enumerate() {
        let mut chosen = choose(exercise, read(named(Some(place)), |_| true)?)?;
        // Work in `mine.rs` counts for more than an untouched stub beside it.
        if chosen
            .as_ref()
            .is_none_or(|chosen| chosen.code == exercise.stub)
        {
            let others = read(named(None), |code| answers_it(exercise, code))?;
            let other = choose(exercise, others)?;
            if chosen.is_none()
                || other
                    .as_ref()
                    .is_some_and(|other| other.code != exercise.stub)
            {
                chosen = other;
            }
        }
        match &chosen {
            None => remarks.missing.push(exercise.id.clone()),
            Some(Candidate { file, .. }) if file.name != format!("{}.rs", exercise.id) => {
                remarks
                    .misnamed
                    .insert(exercise.id.clone(), file.path.clone());
            }
            Some(_) => {}
        }
        answers.push(chosen.map(|chosen| chosen.code));
    }

    let is_unanswered = |(answer, exercise): (&Option<String>, &Exercise)| {
        answer.as_ref().is_none_or(|code| *code == exercise.stub)
    };
    if let Some(why) = contents.unopened.first()
        && answers.iter().zip(wanted.exercises).any(is_unanswered)
    {
        bail!("{why}");
    }
    if remarks.missing.len() == wanted.exercises.len() {
        match contents.other_assignments.first() {
            Some(other) => bail!("{OTHER_ASSIGNMENT}, \"{other}\""),
            None => bail!("it holds none of the files {}.rs", ids.join(".rs, ")),
        }
    }
    Ok(Work { answers, remarks })
}

fn read<'a>(
    files: impl Iterator<Item = &'a RustFile>,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Candidate<'a>>> {
    let mut candidates = Vec::new();
    for file in files {
        let code = text_of(&file.node).with_context(|| format!("cannot read {}", file.path))?;
        if is_wanted(&code) {
            if candidates.len() == MOST_CANDIDATES {
                bail!("more than {MOST_CANDIDATES} files are like {}", file.path);
            }
            candidates.push(Candidate { file, code });
        }
    }
    Ok(candidates)
}

/// Whether `code` defines the exercise's function, and is not another exercise that is given it as a helper.
fn answers_it(exercise: &Exercise, code: &str) -> bool {
    fn title(code: &str) -> Option<&str> {
        code.lines().next()?.strip_prefix("//! # ")
    }
    let defines = |line: &str| {
        let line = line.trim_prefix("pub ");
        let rest = line.strip_prefix("fn ").map(str::trim_start);
        rest.and_then(|rest| rest.strip_prefix(&exercise.signature.name))
            .is_some_and(|rest| rest.trim_start().starts_with(['(', '<']))
    };
    code.lines().any(defines) && (title(code).is_none() || title(code) == title(&exercise.stub))
}

fn choose<'a>(exercise: &Exercise, mut found: Vec<Candidate<'a>>) -> Result<Option<Candidate<'a>>> {
    if found
        .iter()
        .any(|candidate| candidate.code != exercise.stub)
    {
        found.retain(|candidate| candidate.code != exercise.stub);
    }
    // The file that `foml check` would read outranks copies of it in the same folder or zip.
    let is_in_place =
        |file: &RustFile| format!("/{}", file.path).ends_with(&format!("/{}", exercise.path()));
    let in_place = found.iter().filter(|candidate| is_in_place(candidate.file));
    let settled = Vec::from_iter(in_place.map(|candidate| candidate.file.parcel));
    found.retain(|Candidate { file, .. }| is_in_place(file) || !settled.contains(&file.parcel));

    found.sort_by_key(|candidate| candidate.file.name.len());
    if let Some(other) = found.iter().find(|other| other.code != found[0].code) {
        bail!(
            "there is more than one answer to {}: {} and {} differ; keep one",
            exercise.id,
            found[0].file.path,
            other.file.path
        );
    }
    Ok(found.into_iter().next())
}
