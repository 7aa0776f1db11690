//! Reads the class from a marks directory that has no class record, as the first release wrote them.
//!
//! Such a directory stores each result but no code, and names its students only in its outputs.
//! The patterns here match those outputs as they were written, whatever the templates are now.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use html_escape::decode_html_entities;
use jiff::{Timestamp, ZonedDateTime};

use super::person::spellings;
use super::result::ExerciseResult;
use super::sheet::{Sheet, plain};
use super::submission::{Answer, Answers, Content, Origin, Submission, Timing};
use crate::archive::Archive;
use crate::exercise::judge::Status;
use crate::exercise::store;
use crate::files::{digest, is_within};
use crate::teach::intake::{Owner, Remarks};
use crate::text::pattern;

const REPORT_ROW: &str =
    r#"<td><a href="([^"]+)"><bdi>([^<]*)</bdi></a>(?: <bdi class="muted">([^<]*)</bdi>)?</td>"#;
const GRADED_EXERCISE: &str = r#"<p class="muted"><code>([^<]+)</code> <span class="key "#;
const CANVAS_ENTRY: &str = r"^((.*?)_(?:(LATE|late)_)?([0-9]+)_[0-9]+)_feedback\.(zip|txt)$";
const CANVAS_ZIP: &str = "canvas-feedback.zip";

/// The outputs that describe the whole class.
struct ClassOutputs {
    /// The `what` cells of `attention.csv`, by student.
    notes: BTreeMap<String, Vec<String>>,
    /// By Canvas ID.
    canvas_entries: BTreeMap<String, CanvasEntry>,
    moodle_entries: Vec<String>,
    is_from_canvas: bool,
}

struct CanvasEntry {
    name: String,
    is_late: bool,
    upload: (String, bool),
}

#[derive(serde::Deserialize)]
struct ResultFile {
    result: ExerciseResult,
}

/// `store_answer` saves a text in the class record, and returns its name.
pub fn read_submissions(
    directory: &Path,
    store_answer: impl Fn(&str) -> Result<String>,
) -> Result<Vec<Submission>> {
    let journal = fs::read_to_string(directory.join(".written")).unwrap_or_default();
    if !journal.contains(" report.html\n") {
        return Ok(Vec::new());
    }
    let read_output = |name: &str| {
        ensure!(is_within(name), "{name} is outside the directory");
        fs::read_to_string(directory.join(name)).with_context(|| {
            format!("{name} is needed to keep the earlier marks; restore it, or delete .written to start again from this input")
        })
    };
    let outputs = ClassOutputs::read(directory, &journal)?;
    let graded_exercise = pattern(GRADED_EXERCISE);
    let mut submissions = Vec::new();
    for row in pattern(REPORT_ROW).captures_iter(&read_output("report.html")?) {
        let page = read_output(&decode_html_entities(&row[1]))?;
        let name = decode_html_entities(&row[2]);
        let student = row.get(3).map_or(&row[2], |label| label.as_str());
        let student = decode_html_entities(student).into_owned();
        let notes = outputs.notes.get(&student).map_or(&[][..], Vec::as_slice);

        let (mut answers, mut remarks) = (BTreeMap::new(), Remarks::default());
        for exercise in graded_exercise.captures_iter(&page) {
            let id = exercise[1].to_owned();
            let file = format!(".grading/results/{}-{id}.json", &digest(&student)[..32]);
            let ResultFile { result } = store::decode(&read_output(&file)?)?;
            if result == ExerciseResult::zero(Status::Todo, String::new()) {
                remarks.missing.push(id.clone());
            }
            let suffix = format!(" was graded as {id}");
            if let Some(path) = notes.iter().find_map(|note| note.strip_suffix(&suffix)) {
                remarks.misnamed.insert(id.clone(), path.to_owned());
            }
            let stored = store_answer(&store::encode(&result)?)?;
            answers.insert(id, Answer::Migrated(stored));
        }
        let content = if answers.is_empty() {
            let reason = notes.first().filter(|_| !has_total(&page));
            Err(reason.map_or("no hand-in was graded".to_owned(), String::clone))
        } else {
            let answers = Answers(answers);
            Ok(Content { answers, remarks })
        };
        let (owner, canvas_upload) = outputs.identify_owner(&student, &name, notes);
        submissions.push(Submission {
            timing: parse_timing(&page)?,
            student,
            owner,
            canvas_upload,
            content,
            replaced: Vec::new(),
            origin: Origin::default(),
        });
    }
    Ok(submissions)
}

impl ClassOutputs {
    /// A file that is missing only leaves out what it would have added.
    fn read(directory: &Path, journal: &str) -> Result<Self> {
        let mut notes = BTreeMap::<_, Vec<_>>::new();
        let attention = directory.join("attention.csv");
        if attention.exists() {
            for row in Sheet::read(&attention, |name| ["student", "what"].contains(&name))?.rows {
                let student = notes.entry(row.cell(Some(0)).to_owned()).or_default();
                student.push(row.cell(Some(2)).to_owned());
            }
        }
        let list_entries = |name: &str| match Archive::open(&directory.join(name), 0) {
            Ok(archive) => Vec::from_iter(archive.paths().map(String::from)),
            Err(_) => Vec::new(),
        };
        let (canvas_entry, mut canvas_entries) = (pattern(CANVAS_ENTRY), BTreeMap::new());
        for path in list_entries(CANVAS_ZIP) {
            if let Some(parts) = canvas_entry.captures(&path) {
                let entry = CanvasEntry {
                    name: plain(&parts[2]),
                    is_late: parts.get(3).is_some(),
                    upload: (parts[1].to_owned(), &parts[5] == "zip"),
                };
                canvas_entries.insert(parts[4].to_owned(), entry);
            }
        }
        Ok(Self {
            notes,
            canvas_entries,
            moodle_entries: list_entries("moodle-feedback.zip"),
            is_from_canvas: journal.contains(CANVAS_ZIP),
        })
    }

    /// An LMS's student is labelled `name_number`, as a plain directory may be, so this needs evidence.
    /// Returns the owner, and the upload that Canvas's feedback is named after.
    fn identify_owner(
        &self,
        label: &str,
        full_name: &str,
        notes: &[String],
    ) -> (Owner, Option<(String, bool)>) {
        let (name, number) = label.rsplit_once('_').unwrap_or(("", label));
        if number.parse::<u64>().is_err() {
            return (Owner::Plain(label.to_owned()), None);
        }
        let is_named =
            (spellings(name).first()).is_some_and(|it| spellings(full_name).contains(it));
        let entry = self.canvas_entries.get(number);
        let entry = entry.filter(|entry| entry.name == plain(name));
        let is_held = (notes.iter()).any(|note| note.starts_with("Canvas marks it late"));
        let moodle_suffix = format!("_{number}_assignsubmission_file_feedback.html");
        let (name, number) = (name.to_owned(), number.to_owned());
        let owner = if self
            .moodle_entries
            .iter()
            .any(|it| it.ends_with(&moodle_suffix))
            || (is_named && name.contains(' '))
        {
            Owner::Moodle {
                name,
                participant: number,
            }
        } else if entry.is_some() || is_held || (is_named && self.is_from_canvas) {
            Owner::Canvas {
                name,
                id: number,
                is_late: is_held || entry.is_some_and(|entry| entry.is_late),
            }
        } else {
            Owner::Plain(label.to_owned())
        };
        (owner, entry.map(|entry| entry.upload.clone()))
    }
}

fn has_total(page: &str) -> bool {
    page.contains(r#"<p class="total"><b>"#)
}

/// Takes the times from a feedback page, since the file that gave them may have been replaced.
fn parse_timing(page: &str) -> Result<Timing> {
    let parse_time = |start: &str, end: &str| -> Result<Option<Timestamp>> {
        let text = page.split_once(start).and_then(|(_, rest)| {
            let sentence = rest.split('<').next()?;
            sentence.strip_suffix(end)
        });
        let time = text.map(|text| ZonedDateTime::strptime("%A %d %B %Y, %H:%M (%Q)", text));
        Ok(time.transpose()?.map(|time| time.timestamp()))
    };
    let submitted = parse_time("<br>Handed in ", ".")?;
    let needs_no_time = ["<br>Any penalty for lateness", "<td>Set by your instructor"];
    Ok(Timing {
        submitted,
        lms_due: parse_time(r#"<p class="muted">Due "#, ", with your extension.")?,
        is_assumed_on_time: submitted.is_none()
            && has_total(page)
            && !needs_no_time.iter().any(|text| page.contains(text)),
        ..Timing::default()
    })
}
