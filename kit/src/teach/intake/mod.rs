//! From a class's hand-ins, as they come, to each student's exercise files.
//!
//! [`Class::scan`] reads names only. [`HandIn::read`] opens one student's files, and never fails:
//! it gives their work, or the reason why it cannot be graded.

mod answers;
mod contents;
mod names;
mod tree;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::exercise::Exercise;
use tree::{Kind, Node};

pub use names::Owner;
pub(crate) use names::{tidy, without_copy_mark};

/// How the error of [`HandIn::read`] starts if the work is for another assignment.
pub const OTHER_ASSIGNMENT: &str = "it was made for another assignment";

/// What the students were asked for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The assignment's name. If it is `WHOLE_COURSE`, a zip that was made for any assignment will do.
    pub assignment: &'a str,
    pub exercises: &'a [Exercise],
}

pub struct Class {
    /// One for each student, in the order of their names.
    pub hand_ins: Vec<HandIn>,
    /// Files among the submissions that are nobody's work, such as a roster.
    pub strays: Vec<String>,
}

/// All that one student handed in, not yet opened.
pub struct HandIn {
    /// Unique in the class, whatever its case. It can hold any character, so it is no name for a file.
    pub student: String,
    pub owner: Owner,
    parts: Vec<Part>,
}

/// A file or folder at the top of the submissions.
struct Part {
    node: Node,
    /// Its name without what the LMS put before it.
    own_name: String,
}

#[derive(Debug)]
pub struct Work {
    /// The code for each wanted exercise, with `\n` for line ends; none where the file is missing.
    pub answers: Vec<Option<String>>,
    pub remarks: Remarks,
}

/// What reading a hand-in showed, besides the code. It has no bearing on what the code scores.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// The IDs of the exercises that have no file.
    pub missing: Vec<String>,
    /// The file that was used, by exercise ID, where it had another name.
    pub misnamed: BTreeMap<String, String>,
    /// The name that the student gave `foml submit`.
    pub signed: Option<String>,
}

impl Remarks {
    /// A sentence for the student about the file of one exercise.
    pub fn on(&self, id: &str) -> Option<String> {
        if self.missing.iter().any(|missing| missing == id) {
            return Some(format!("No file {id}.rs was handed in."));
        }
        let used = self.misnamed.get(id)?;
        Some(format!("There was no {id}.rs, so {used} was graded."))
    }
}

impl Class {
    /// `submissions` is a folder or a zip. The folder `out` may be inside it, and is passed over.
    pub fn scan(submissions: &Path, out: &Path) -> Result<Self> {
        let shown = submissions.display();
        let nodes = top_level(submissions).with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            !nodes.iter().any(contents::marks_one_students_work),
            "{shown} is one student's work, or a course; name the folder that holds a folder or zip for each student"
        );
        let mut students = BTreeMap::<String, HandIn>::new();
        let mut strays = Vec::new();
        let out = dunce::canonicalize(out).unwrap_or_default();
        ensure!(
            dunce::canonicalize(submissions)? != out,
            "the marks need a folder of their own, or the next run would take them for submissions"
        );
        for node in nodes.into_iter().filter(|node| !node.is(&out)) {
            let (owner, own_name) = Owner::of(&node.name, node.kind == Kind::Folder);
            let has_no_known_extension = names::stem(&node.name) == node.name;
            if matches!(owner, Owner::Plain(_)) && node.kind == Kind::File && has_no_known_extension
            {
                strays.push(node.name);
                continue;
            }
            let hand_in = students.entry(owner.key()).or_insert_with(|| HandIn {
                student: owner.label(),
                owner: owner.clone(),
                parts: Vec::new(),
            });
            hand_in.add(owner, Part { node, own_name });
        }
        let mut hand_ins = Vec::from_iter(students.into_values());
        ensure!(
            !hand_ins.is_empty(),
            "{shown} holds no submissions; it needs a folder or zip for each student"
        );
        hand_ins.sort_by_cached_key(|hand_in| hand_in.student.to_lowercase());
        // An instructor's `ada_7/` beside Canvas's `ada_7_90_work.zip`.
        hand_ins.dedup_by(|later, first| {
            let is_same = later.student.to_lowercase() == first.student.to_lowercase();
            if is_same {
                first.owner = Owner::Plain(first.student.clone());
                first.parts.append(&mut later.parts);
            }
            is_same
        });
        Ok(Self { hand_ins, strays })
    }
}

/// What `submissions` holds, inside the folder that zipping or unzipping a class may put round it.
fn top_level(submissions: &Path) -> Result<Vec<Node>> {
    let root = Node::on_disk(&dunce::canonicalize(submissions)?)?;
    let nodes = root.children_of_a_class()?;
    if let [only] = nodes.as_slice()
        && !names::is_from_an_lms(&only.name)
        && only.kind == Kind::Folder
    {
        let inner = only.children()?;
        let is_several = inner.len() > 1 && !inner.iter().any(contents::is_part_of_work);
        if only.name == names::stem(&root.name) || (root.kind == Kind::File && is_several) {
            return Ok(inner);
        }
    }
    Ok(nodes)
}

impl HandIn {
    /// One student's folder or zip, on its own.
    pub fn single(path: &Path) -> Result<Self> {
        let node = dunce::canonicalize(path)
            .map_err(anyhow::Error::from)
            .and_then(|path| Node::on_disk(&path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let own_name = node.name.clone();
        let student = names::stem(&own_name).to_owned();
        Ok(Self {
            owner: Owner::Plain(student.clone()),
            student,
            parts: vec![Part { node, own_name }],
        })
    }

    /// The student's exercise files, or why they cannot be graded.
    pub fn read(&self, wanted: Wanted) -> Result<Work, String> {
        if matches!(self.owner, Owner::Plain(_)) && self.parts.len() > 1 {
            let names = Vec::from_iter(self.files());
            return Err(format!(
                "there is more than one hand-in: {}; keep one",
                names.join(", ")
            ));
        }
        answers::find(&self.parts, wanted).map_err(|error| tidy(&format!("{error:#}")))
    }

    /// The names of its files and folders among the submissions.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|part| part.node.name.as_str())
    }

    /// The start of the name of one of its files from Canvas, and whether that is a zip, as it is if any is.
    pub fn canvas_upload(&self) -> Option<(&str, bool)> {
        let uploads = self
            .files()
            .filter_map(|name| Some((names::canvas_prefix(name)?, names::is_zip(name))));
        uploads
            .max_by_key(|(_, is_zip)| *is_zip)
            .filter(|_| matches!(self.owner, Owner::Canvas { .. }))
    }

    fn add(&mut self, owner: Owner, part: Part) {
        // `ada`, and not `ada (1)`; and late if any of the files is.
        let is_late = matches!(owner, Owner::Canvas { is_late: true, .. });
        if is_late || owner.label().len() < self.student.len() {
            self.student = owner.label();
            self.owner = owner;
        }
        self.parts.push(part);
    }
}
