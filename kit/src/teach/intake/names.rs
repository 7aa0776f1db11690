//! What the name of a file says: whose it is, and which exercise it answers.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text::pattern;

/// `lovelaceada_LATE_1815_90210_own name.zip`: the user's number, then the attachment's. Canvas too
/// takes the first two numbers for those.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^([^\s\p{Lu}]*?)_(LATE_|late_)?([1-9][0-9]*)_(?:([0-9]+)_(.+)|((?:text|link)\.html))$",
    )
});
static LATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"_LATE_[0-9]+_[0-9]+_"));
/// The same when marking is anonymous.
static CANVAS_ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^()(LATE_)?(anon_[0-9A-Za-z]{5})_(?:([0-9]+)_(.+)|((?:text|link)\.html))$")
});
/// `Ada Lovelace_1815_assignsubmission_file`, as a folder or before the file's own name.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.*?)_([0-9]+)_assignsubmission_[a-z]+(?:_(.*))?$"));
/// What a browser or a file manager adds to the name of a second copy.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(\s*\([0-9]{1,2}\)|\s+(-\s+)?copy(\s[0-9]+)?)+$"));
static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(\.(zip|rs|rs[-\s()0-9]*\.txt|7z|rar|tar|tgz|gz|bz2|xz|zst))+$")
});

/// Whom a hand-in belongs to, by the name that the LMS or the instructor gave it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Owner {
    /// The name of a folder, or of a file without its extension.
    Plain(String),
    Canvas {
        /// In lower case, surname first, with no spaces.
        name: String,
        id: String,
        is_late: bool,
    },
    Moodle {
        name: String,
        /// A number for this assignment alone, which the grading worksheet also has.
        participant: String,
    },
}

impl Owner {
    /// The owner of a file or folder at the top of the submissions, and what the student called it.
    pub(super) fn of(name: &str, is_folder: bool) -> (Self, String) {
        let canvas = CANVAS_ANONYMOUS.captures(name).or(CANVAS.captures(name));
        let moodle = MOODLE.captures(name);
        // A student chooses the end of the name, so the LMS whose number comes first is the real one.
        let canvas = canvas.filter(|canvas| {
            let start = |number: Option<regex::Match>| number.map(|number| number.start());
            (moodle.as_ref()).is_none_or(|moodle| start(canvas.get(3)) < start(moodle.get(2)))
        });
        if let Some(parts) = canvas {
            let owner = Self::Canvas {
                name: parts[1].to_owned(),
                id: parts[3].to_owned(),
                // Anywhere, since a student who can choose their name could put numbers before the mark.
                is_late: parts.get(2).is_some() || LATE.is_match(name),
            };
            let own = parts.get(5).or(parts.get(6));
            return (owner, own.map_or("", |own| own.as_str()).to_owned());
        }
        if let Some(parts) = moodle {
            let owner = Self::Moodle {
                name: parts[1].to_owned(),
                participant: parts[2].to_owned(),
            };
            return (
                owner,
                parts.get(3).map_or("", |own| own.as_str()).to_owned(),
            );
        }
        let stem = if is_folder { name } else { stem(name) };
        (Self::Plain(stem.to_owned()), name.to_owned())
    }

    /// How `grades.csv` names the student.
    pub fn label(&self) -> String {
        match self {
            Self::Plain(name) => name.clone(),
            Self::Canvas { name, id, .. } if name.is_empty() => id.clone(),
            Self::Canvas { name, id, .. } => format!("{name}_{id}"),
            Self::Moodle { name, participant } => format!("{name}_{participant}"),
        }
    }

    /// The same for all the files of one student.
    pub fn key(&self) -> String {
        match self {
            Self::Plain(name) => without_copy_mark(name).to_lowercase(),
            Self::Canvas { id, .. } => format!("/canvas/{id}"),
            Self::Moodle { participant, .. } => format!("/moodle/{participant}"),
        }
    }
}

/// The start of a Canvas file's name, by which Canvas knows a file that is uploaded in return.
pub(super) fn canvas_prefix(name: &str) -> Option<&str> {
    Some(&name[..CANVAS.captures(name)?.get(4)?.end()])
}

/// With composed accents, since macOS writes é as two characters, and nothing that steers a terminal.
pub fn tidy(name: &str) -> String {
    let shown = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    name.nfc().map(shown).collect()
}

pub fn without_copy_mark(name: &str) -> &str {
    COPY_MARK
        .find(name)
        .map_or(name, |mark| &name[..mark.start()])
}

pub(super) fn stem(name: &str) -> &str {
    EXTENSION
        .find(name)
        .map_or(name, |extension| &name[..extension.start()])
}

fn extension(name: &str) -> String {
    name[stem(name).len()..].to_lowercase()
}

pub(super) fn is_zip(name: &str) -> bool {
    extension(name).ends_with(".zip")
}

pub(super) fn is_other_archive(name: &str) -> bool {
    stem(name) != name && !is_zip(name) && !is_rust(name)
}

pub(super) fn is_rust(name: &str) -> bool {
    let extension = extension(name);
    extension.ends_with(".rs") || extension.ends_with(".txt")
}

pub(super) fn is_from_an_lms(name: &str) -> bool {
    !matches!(Owner::of(name, true).0, Owner::Plain(_))
}

/// What operating systems and editors leave about.
pub(super) fn is_litter(name: &str) -> bool {
    let is_hidden = name.starts_with("._") || (name.starts_with('.') && !is_from_an_lms(name));
    is_hidden
        || name.starts_with("~$")
        || name == "__MACOSX"
        || crate::files::LITTER.contains(&name)
}

/// Which of `ids` a file is named after, whatever its case and the marks of a second copy.
pub(super) fn exercise_named(name: &str, ids: &[&str]) -> Option<usize> {
    let name = name.to_lowercase();
    let name = without_copy_mark(stem(&name));
    let name = stem(name.trim()).replace(['_', ' '], "-");
    let place = |name: &str| ids.iter().position(|id| *id == name);
    // Canvas numbers a file that is handed in again: `mean-1.rs`.
    place(&name).or_else(|| {
        let (first, number) = name.rsplit_once('-')?;
        number.parse::<u8>().ok().and(place(first))
    })
}
