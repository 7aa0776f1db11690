//! Where feedback goes: a page for each student, and the zips that Canvas and Moodle hand back in bulk.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Cursor, Seek, Write};

use anyhow::Result;
use zip::write::{SimpleFileOptions, ZipWriter};
use zip::{CompressionMethod, DateTime};

use super::feedback::Feedback;
use super::outputs::Outputs;
use super::pages::Pages;
use super::students::Student;
use crate::files::is_portable;

const CANVAS: &str = "canvas-feedback.zip";
const MOODLE: &str = "moodle-feedback.zip";
const PAGE: &str = "feedback.html";
/// In characters, of up to four bytes each.
const LONGEST_NAME: usize = 50;

#[derive(Default)]
pub struct Returns {
    taken: BTreeSet<String>,
    zips: BTreeMap<&'static str, ZipWriter<BufWriter<File>>>,
}

impl Returns {
    /// Returns the path of the student's page. One without a total is not yet fit to hand back.
    pub fn add(
        &mut self,
        outputs: &mut Outputs,
        pages: &Pages,
        student: &Student,
        feedback: &Feedback,
    ) -> Result<String> {
        let page = pages.render("feedback", feedback)?;
        let path = format!("feedback/{}.html", self.unused_name(&student.label));
        outputs.write(&path, &page)?;
        if !feedback.has_total() {
            return Ok(path);
        }

        let participant = &student.member.person.participant;
        if !participant.is_empty() {
            // Moodle cuts the name at its first four underscores.
            let name = file_name(student.name()).replace('_', "-");
            let entry = format!(
                "{name}_{}_assignsubmission_file_{PAGE}",
                file_name(participant)
            );
            self.put(outputs, MOODLE, &entry, page.as_bytes())?;
        }
        // Canvas gives a returned file the name of the one that it answers, so it must be of that kind.
        if let Some((prefix, is_zip)) = student
            .hand_in
            .and_then(|hand_in| hand_in.canvas_upload.as_ref())
        {
            let (extension, content) = if *is_zip {
                let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
                store(&mut zip, PAGE, page.as_bytes())?;
                ("zip", zip.finish()?.into_inner())
            } else {
                ("txt", pages.render_as_text("feedback", feedback)?.into())
            };
            let entry = format!("{}_feedback.{extension}", prefix.replace(is_awkward, "-"));
            self.put(outputs, CANVAS, &entry, &content)?;
        }
        Ok(path)
    }

    /// Returns the names of the zips.
    pub fn finish(self, outputs: &mut Outputs) -> Result<Vec<&'static str>> {
        let mut names = Vec::new();
        for (name, zip) in self.zips {
            zip.finish()?.flush()?;
            outputs.adopt(name)?;
            names.push(name);
        }
        Ok(names)
    }

    fn put(
        &mut self,
        outputs: &Outputs,
        zip: &'static str,
        entry: &str,
        content: &[u8],
    ) -> Result<()> {
        let zip = match self.zips.entry(zip) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(unopened) => unopened.insert(ZipWriter::new(BufWriter::new(
                File::create(outputs.draft(zip))?,
            ))),
        };
        store(zip, entry, content)
    }

    /// In lower case, since some file systems do not tell `Ada` from `ada`.
    fn unused_name(&mut self, label: &str) -> String {
        let name = file_name(&label.to_lowercase());
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        names
            .find(|name| self.taken.insert(name.clone()))
            .expect("the numbers do not run out")
    }
}

/// Uncompressed: the pages are small, and a compressor for each would make memory grow with the class.
fn store(zip: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default());
    zip.start_file(name, options)?;
    Ok(zip.write_all(content)?)
}

fn is_awkward(c: char) -> bool {
    !c.is_alphanumeric() && !"-_.@".contains(c)
}

/// A name that every system allows, and that means nothing to a shell or in a link.
fn file_name(label: &str) -> String {
    let label = String::from_iter(label.chars().take(LONGEST_NAME));
    let words = Vec::from_iter(label.split(is_awkward).filter(|word| !word.is_empty()));
    let name = words.join("-").trim_matches(['.', '-']).to_owned();
    if name.is_empty() || !is_portable(&name) {
        return format!("student-{name}");
    }
    name
}
