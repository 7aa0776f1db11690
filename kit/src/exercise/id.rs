//! Exercises' IDs, and what people type for them.

use anyhow::{Result, bail};

use super::Exercise;

/// The exercise that `typed` names: its ID, or the path of its file as a shell completes it.
pub fn find<'a>(exercises: &'a [Exercise], typed: &str) -> Result<&'a Exercise> {
    let name = typed.rsplit(['/', '\\']).next().unwrap_or(typed);
    let id = name
        .trim_end_matches(".rs")
        .to_lowercase()
        .replace('_', "-");
    let is_its_source = |exercise: &&Exercise| {
        name.ends_with(".rs") && exercise.id == format!("{}-{id}", exercise.lesson)
    };
    let exact = exercises.iter().find(|exercise| exercise.id == id);
    if let Some(exercise) = exact.or_else(|| exercises.iter().find(is_its_source)) {
        return Ok(exercise);
    }
    let ids = exercises.iter().map(|exercise| exercise.id.as_str());
    let mut near: Vec<_> = ids.clone().filter(|own| own.contains(&id)).collect();
    if near.is_empty() {
        let distances = ids.map(|own| (strsim::damerau_levenshtein(own, &id), own));
        near.extend(
            distances
                .min()
                .filter(|(distance, _)| *distance <= 4)
                .map(|(_, own)| own),
        );
    }
    match near.len() {
        1..=5 => bail!(
            "there is no exercise \"{typed}\"; did you mean {}?",
            near.join(" or ")
        ),
        _ => bail!("there is no exercise \"{typed}\"; `foml list` shows them all"),
    }
}

/// IDs name files and appear in commands, so they keep to what every system and shell accepts.
pub fn is_id(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    text.split('-').all(is_word)
}
