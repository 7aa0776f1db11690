//! The Rust files in one student's hand-in, through its folders and zips.

use anyhow::{Context, Result, bail, ensure};

use super::names::{self, tidy};
use super::tree::{Kind, Node};
use super::{Part, Wanted};
use crate::course::COURSE_FILE;
use crate::files::plain_text;
use crate::student::stamp::{STAMP, Stamp, WHOLE_COURSE};

const TEXT_LIMIT_MB: u64 = 1;
const MOST_FILES: usize = 20_000;
const MOST_RUST_FILES: usize = 500;
const MOST_ZIPS: usize = 10;
const DEEPEST_FOLDER: usize = 32;

/// The parts of a student's copy that hold Rust or archives, but no answer.
const NOT_ANSWERS: [&str; 7] = [
    "src",
    "tests",
    "examples",
    "benches",
    "backups",
    "data",
    "notebooks",
];

pub struct RustFile {
    /// As the student would know it, such as `work.zip/exercises/01-mean.rs`.
    pub path: String,
    pub name: String,
    /// Which zip or uploaded file it came in.
    pub parcel: usize,
    pub node: Node,
}

#[derive(Default)]
pub struct Contents {
    pub files: Vec<RustFile>,
    /// The name in a `submission.json`.
    pub signed: Option<String>,
    /// Why each thing that may hold answers could not be opened.
    pub unopened: Vec<String>,
    /// The other assignments that some of the work was made for.
    pub other_assignments: Vec<String>,
    seen: usize,
    zips: usize,
    parcels: usize,
}

pub fn marks_one_students_work(node: &Node) -> bool {
    [STAMP, COURSE_FILE].contains(&node.name.as_str())
}

pub fn is_part_of_work(node: &Node) -> bool {
    marks_one_students_work(node)
        || ["exercises", "assignments", "src", "target"].contains(&node.name.as_str())
        || (names::is_rust(&node.name) && !names::is_from_an_lms(&node.name))
}

/// A file's text, whether it was saved as UTF-8 or UTF-16.
pub fn text_of(node: &Node) -> Result<String> {
    let bytes = node.bytes(TEXT_LIMIT_MB)?;
    Ok(plain_text(&encoding_rs::UTF_8.decode(&bytes).0))
}

impl Contents {
    pub fn of(parts: &[Part], wanted: Wanted) -> Result<Self> {
        let mut contents = Self::default();
        for Part { node, own_name } in parts {
            let parcel = contents.new_parcel();
            match node.kind {
                Kind::Folder => contents.enter(node, "", parcel, wanted)?,
                Kind::Link => bail!("{} is a link, and links are not followed", node.name),
                Kind::File => contents.visit(node, own_name, parcel, wanted)?,
            }
        }
        Ok(contents)
    }

    fn new_parcel(&mut self) -> usize {
        self.parcels += 1;
        self.parcels
    }

    fn visit(&mut self, node: &Node, path: &str, parcel: usize, wanted: Wanted) -> Result<()> {
        self.seen += 1;
        ensure!(
            self.seen <= MOST_FILES,
            "it holds more than {MOST_FILES} files"
        );
        let name = path.rsplit('/').next().unwrap_or(path);
        if node.kind == Kind::Folder {
            ensure!(
                path.matches('/').count() < DEEPEST_FOLDER,
                "its folders are more than {DEEPEST_FOLDER} deep"
            );
            self.enter(node, &format!("{path}/"), parcel, wanted)?;
        } else if node.kind == Kind::Link && !names::is_rust(name) {
            self.unopened
                .push(format!("{path} is a link, and links are not followed"));
        } else if names::is_rust(name) {
            ensure!(
                self.files.len() < MOST_RUST_FILES,
                "it holds more than {MOST_RUST_FILES} Rust files"
            );
            self.files.push(RustFile {
                path: path.to_owned(),
                name: name.to_owned(),
                parcel,
                node: node.clone(),
            });
        } else if names::is_zip(name) {
            self.zips += 1;
            ensure!(
                self.zips <= MOST_ZIPS,
                "it holds more than {MOST_ZIPS} zips"
            );
            match node.children() {
                Ok(inner) => {
                    let parcel = self.new_parcel();
                    self.sift(inner, &format!("{path}/"), parcel, wanted)?;
                }
                Err(error) => self
                    .unopened
                    .push(format!("{path} cannot be opened: {error:#}")),
            }
        } else if names::is_other_archive(name) {
            self.unopened
                .push(format!("{path} is not a zip; unpack it in its place"));
        }
        Ok(())
    }

    fn enter(&mut self, folder: &Node, prefix: &str, parcel: usize, wanted: Wanted) -> Result<()> {
        let inner = folder
            .children()
            .with_context(|| format!("cannot read {}", folder.name))?;
        self.sift(inner, prefix, parcel, wanted)
    }

    fn sift(
        &mut self,
        nodes: Vec<Node>,
        prefix: &str,
        parcel: usize,
        wanted: Wanted,
    ) -> Result<()> {
        let is_python_environment = nodes.iter().any(|node| node.name == "pyvenv.cfg");
        if is_python_environment {
            return Ok(());
        }
        // A damaged stamp is no reason to refuse the files beside it.
        let stamp = nodes.iter().find(|node| node.name == STAMP);
        let stamp = stamp.and_then(|node| serde_json::from_str::<Stamp>(&text_of(node).ok()?).ok());
        if let Some(Stamp {
            student,
            assignment,
            ..
        }) = stamp
        {
            let brief = |text: &str| tidy(&String::from_iter(text.chars().take(100)));
            if wanted.assignment != WHOLE_COURSE
                && !["", WHOLE_COURSE, wanted.assignment].contains(&assignment.as_str())
            {
                self.other_assignments.push(brief(&assignment));
                return Ok(());
            }
            self.signed = Some(brief(&student)).filter(|name| !name.is_empty());
        }
        // A whole copy holds the course's own Rust, and the zips that were made from it earlier.
        let is_copy = nodes.iter().any(|node| node.name == COURSE_FILE);
        for node in nodes {
            let name = node.name.as_str();
            let is_beside_the_work =
                is_copy && (NOT_ANSWERS.contains(&name) || names::is_zip(name));
            if name != "target" && name != "build.rs" && !is_beside_the_work {
                self.visit(&node, &format!("{prefix}{name}"), parcel, wanted)?;
            }
        }
        Ok(())
    }
}
