//! The ways in which a row of a roster, or of any other sheet, says whom it is about.

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::sheet::{Row, Sheet};
use crate::teach::intake::tidy;

const NAME: &[&str] = &["fullname", "name", "studentname", "student"];
const FIRST_NAME: &[&str] = &["firstname", "givenname", "forename"];
const LAST_NAME: &[&str] = &["lastname", "surname", "familyname"];
const ID: &[&str] = &[
    "sisuserid",
    "idnumber",
    "studentid",
    "studentnumber",
    "sid",
    "userid",
    "id",
];
const LOGIN: &[&str] = &["sisloginid", "username", "login", "loginid", "netid"];
const EMAIL: &[&str] = &["emailaddress", "email", "mail"];
const PARTICIPANT: &[&str] = &["identifier"];

/// What is not known is empty. IDs are text, so that they keep their leading zeros.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Person {
    pub name: String,
    /// The institution's number for them.
    pub id: String,
    pub login: String,
    pub email: String,
    pub section: String,
    /// Canvas's own number for them.
    pub canvas: String,
    /// Moodle's number for them in one assignment.
    pub participant: String,
}

pub struct PersonColumns {
    name: Option<usize>,
    first_name: Option<usize>,
    last_name: Option<usize>,
    id: Option<usize>,
    login: Option<usize>,
    email: Option<usize>,
    section: Option<usize>,
    canvas: Option<usize>,
    participant: Option<usize>,
}

pub fn is_heading(name: &str) -> bool {
    let all = [NAME, FIRST_NAME, LAST_NAME, ID, LOGIN, EMAIL, PARTICIPANT];
    all.iter().any(|names| names.contains(&name))
}

impl PersonColumns {
    pub fn of(sheet: &Sheet) -> Result<Self> {
        let is_canvas = sheet.column(&["sisloginid"])?.is_some();
        let canvas = sheet.column(if is_canvas {
            &["id"]
        } else {
            &["canvasuserid"]
        })?;
        Ok(Self {
            name: sheet.column(NAME)?,
            first_name: sheet.column(FIRST_NAME)?,
            last_name: sheet.column(LAST_NAME)?,
            id: sheet.column(ID)?.filter(|id| Some(*id) != canvas),
            login: sheet.column(LOGIN)?,
            email: sheet.column(EMAIL)?,
            section: sheet.column(&["section"])?,
            participant: sheet.column(PARTICIPANT)?,
            canvas,
        })
    }

    /// Whether every student's row has the LMS's number for them.
    pub fn has_lms_numbers(&self) -> bool {
        self.canvas.or(self.participant).is_some()
    }

    pub fn read(&self, row: &Row) -> Person {
        let cell = |column| tidy(row.cell(column));
        // A program that took a column of IDs for numbers may have saved 1815 as 1815.0.
        let number = |column| {
            let text = cell(column);
            let whole = text
                .strip_suffix(".0")
                .filter(|whole| whole.parse::<u64>().is_ok());
            whole.unwrap_or(&text).to_owned()
        };
        let name = match (self.first_name, self.last_name) {
            (Some(_), Some(_)) => format!("{} {}", cell(self.first_name), cell(self.last_name)),
            _ => cell(self.name.or(self.last_name).or(self.first_name)),
        };
        // "Participant 1815", in the language of whoever downloaded it.
        let identifier = cell(self.participant);
        let (participant, id) = match identifier.rsplit_once(char::is_whitespace) {
            Some((_, digits)) => (digits.to_owned(), number(self.id)),
            None => (String::new(), number(self.id.or(self.participant))),
        };
        Person {
            name: name.trim().to_owned(),
            login: cell(self.login),
            email: cell(self.email),
            section: cell(self.section),
            canvas: number(self.canvas),
            id,
            participant,
        }
    }
}

impl Person {
    /// With the name alone known. It is also looked for among the IDs and logins.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// From a word that may be any of a name, an e-mail address, an ID and a login.
    pub fn called(text: &str) -> Self {
        let mut person = Self::default();
        let field = if text.contains([' ', ',']) {
            &mut person.name
        } else if text.contains('@') {
            &mut person.email
        } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
            &mut person.id
        } else {
            &mut person.login
        };
        *field = tidy(text);
        person
    }

    /// What identifies them for certain, most readable first.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        [
            &self.login,
            &self.email,
            &self.id,
            &self.canvas,
            &self.participant,
        ]
        .into_iter()
        .map(String::as_str)
        .filter(|identifier| !identifier.is_empty())
    }

    /// Whether what an LMS says of the two shows that they are not the same, whatever else they share.
    pub fn differs_from(&self, other: &Self) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        // Moodle names a group's work after the group's number, which may be a participant's too.
        let is_a_group = || {
            let (own, others) = (words(&self.name), words(&other.name));
            !own.is_empty() && !others.is_empty() && !own.iter().any(|word| others.contains(word))
        };
        differ(&self.canvas, &other.canvas)
            || differ(&self.participant, &other.participant)
            || (!self.participant.is_empty() && !other.participant.is_empty() && is_a_group())
    }
}

fn words(name: &str) -> Vec<String> {
    let bare = String::from_iter(name.nfkd().filter(|c| !is_combining_mark(*c))).to_lowercase();
    let words = bare.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// A name without case, accents, spaces or punctuation, starting from each of its words in turn:
/// "Ada Lovelace" is both `adalovelace` and, as Canvas has it, `lovelaceada`.
pub fn spellings(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len())
        .map(|start| words[start..].concat() + &words[..start].concat())
        .collect()
}
