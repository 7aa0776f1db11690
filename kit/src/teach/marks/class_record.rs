//! Every hand-in that has been graded into a marks directory. Each run adds its input to these.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::attention::Item;
use super::migration;
use super::result::{ExerciseResult, StudentResult};
use super::submission::{Answer, Answers, Content, Origin, Submission, Timing};
use crate::exercise::judge::compute_points;
use crate::exercise::{Exercise, store};
use crate::files::{digest, replace};
use crate::parallel::{cores, side_by_side};
use crate::teach::Assignment;
use crate::teach::intake::{Class, HandIn, OTHER_ASSIGNMENT, Wanted, Work};

const INDEX: &str = ".grading/class.json";
/// A file for each distinct answer, named by its digest, so that no code is held in memory.
const ANSWERS: &str = ".grading/answers";

pub struct ClassRecord {
    output_directory: PathBuf,
    assignment: String,
    pub(super) exercises: Vec<Exercise>,
    /// In the order of the students' names.
    pub(super) submissions: Vec<Submission>,
    /// The number of this run.
    run: u32,
    /// The hand-ins of this run's input that were ignored, and why.
    pub(super) ignored: Vec<Item>,
    /// The files of this run's input that are nobody's work.
    pub(super) strays: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Index {
    run_count: u32,
    submissions: Vec<Submission>,
}

impl ClassRecord {
    /// Changes to the record are saved by `Gradebook::prepare`, once the instructor's files are accepted.
    pub fn open(output_directory: &Path, assignment: &Assignment) -> Result<Self> {
        let sources = assignment.sources().iter();
        let mut record = Self {
            output_directory: output_directory.to_owned(),
            assignment: assignment.name.clone(),
            exercises: sources.map(|source| source.exercise.clone()).collect(),
            submissions: Vec::new(),
            run: 1,
            ignored: Vec::new(),
            strays: Vec::new(),
        };
        let index_path = output_directory.join(INDEX);
        if index_path.try_exists()? {
            let index: Index = store::read(&index_path)?;
            (record.submissions, record.run) = (index.submissions, index.run_count + 1);
        } else {
            let store_answer = |text: &str| record.store_answer(text);
            record.submissions = migration::read_submissions(output_directory, store_answer)
                .with_context(|| {
                    format!("cannot read the marks in {}", output_directory.display())
                })?;
        }
        Ok(record)
    }

    /// Removes the stored hand-in of `student`, a name from `grades.csv`.
    pub fn forget(&mut self, student: &str) -> Result<()> {
        let label = student.to_lowercase();
        let mut submissions = self.submissions.iter();
        let index = submissions.position(|stored| stored.student.to_lowercase() == label);
        self.submissions.remove(index.with_context(|| {
            format!("--forget takes the name that grades.csv gives a student with a hand-in, not {student:?}")
        })?);
        Ok(())
    }

    /// Adds the hand-ins of `class`, which was scanned from `input_path`.
    pub fn add(&mut self, class: Class, input_path: &Path) -> Result<()> {
        let input_path = dunce::canonicalize(input_path)?;
        let origin = Origin {
            input: digest(input_path.as_os_str().as_encoded_bytes()),
            first_run: self.run,
            last_run: self.run,
        };
        let incoming = side_by_side(&class.hand_ins, cores(), |hand_in| {
            self.read_hand_in(hand_in, &origin)
        });
        let incoming = incoming.into_iter().collect::<Result<Vec<_>>>()?;
        self.ensure_class_input(&incoming, &input_path)?;
        if !self.submissions.is_empty() {
            ensure_same_assignment(&incoming, &input_path)?;
        }

        // An LMS's ID outlasts a change of name, and a label matches the same name from any source.
        let list_keys = |it: &Submission| [it.owner.key(), it.student.to_lowercase()];
        let mut indices = BTreeMap::new();
        for (index, stored) in self.submissions.iter().enumerate() {
            indices.extend(list_keys(stored).map(|key| (key, index)));
        }
        let find_index = |new: &Submission| {
            let mut keys = list_keys(new).into_iter().rev();
            keys.find_map(|key| indices.get(&key).copied())
        };
        // An input with most of a migrated class is taken for the download that it was graded from.
        let was_migrated = |stored: &&Submission| {
            let mut versions = stored.replaced.iter().chain(stored.get_answers());
            versions.any(Answers::is_migrated)
        };
        let matched = incoming.iter().filter_map(find_index);
        let matched = matched.map(|index| &self.submissions[index]);
        let migrated_matches = 2 * matched.filter(was_migrated).count()
            > self.submissions.iter().filter(was_migrated).count();

        for new in incoming {
            let Some(index) = find_index(&new) else {
                self.submissions.push(new);
                continue;
            };
            let stored = &mut self.submissions[index];
            if let Err(what) = stored.merge(new, migrated_matches) {
                let student = stored.student.clone();
                self.ignored.push(Item { student, what });
            }
        }
        self.submissions
            .sort_by_cached_key(|submission| submission.student.to_lowercase());
        self.strays = class.strays;
        Ok(())
    }

    /// Whether `submission` was not in this run's input.
    pub(super) fn is_carried_over(&self, submission: &Submission) -> bool {
        submission.origin.last_run < self.run
    }

    /// `grade_answer` takes an exercise's index and the code, which is `None` if its file is missing.
    pub fn get_result(
        &self,
        submission: &Submission,
        mut grade_answer: impl FnMut(usize, Option<&str>) -> Result<ExerciseResult>,
    ) -> Result<StudentResult> {
        let Content { answers, remarks } = match &submission.content {
            Ok(content) => content,
            Err(reason) => return Ok(StudentResult::NotGraded(reason.clone())),
        };
        let mut results = Vec::new();
        for (index, Exercise { id, points, .. }) in self.exercises.iter().enumerate() {
            results.push(match answers.0.get(id) {
                None => {
                    return Ok(StudentResult::NotGraded(format!(
                        "it was read before {id} was among the exercises; grade the original hand-in again"
                    )));
                }
                Some(Answer::Missing) => grade_answer(index, None)?,
                Some(Answer::Code(name)) => grade_answer(index, Some(&self.load_answer(name)?))?,
                Some(Answer::Migrated(name)) => {
                    let mut result: ExerciseResult = store::decode(&self.load_answer(name)?)?;
                    let passes = Vec::from_iter(result.groups.iter().map(|group| group.passed));
                    if !passes.is_empty() {
                        result.points = compute_points(&passes, *points);
                    }
                    result
                }
            });
        }
        let is_current = |id: &String| self.exercises.iter().any(|exercise| exercise.id == *id);
        let mut remarks = remarks.clone();
        remarks.missing.retain(is_current);
        remarks.misnamed.retain(|id, _| is_current(id));
        Ok(StudentResult::Graded {
            exercises: results,
            remarks,
        })
    }

    /// `timings` replaces the stored timing of each student that it names.
    pub(super) fn save(&self, timings: &BTreeMap<&str, &Timing>) -> Result<()> {
        let mut submissions = self.submissions.clone();
        for submission in &mut submissions {
            if let Some(timing) = timings.get(submission.student.as_str()) {
                submission.timing.clone_from(timing);
            }
        }
        let index = Index {
            run_count: self.run,
            submissions,
        };
        replace(&self.output_directory.join(INDEX), store::encode(&index)?)
    }

    /// Refuses one student's directory, whose files would become permanent rows named after exercises.
    fn ensure_class_input(&self, incoming: &[Submission], input_path: &Path) -> Result<()> {
        let is_part_of_work = |new: &Submission| {
            let mut ids = self.exercises.iter().map(|exercise| &exercise.id);
            new.student == "exercises" || ids.any(|id| id.eq_ignore_ascii_case(&new.student))
        };
        let mut gradable = incoming.iter().filter(|new| new.content.is_ok()).peekable();
        ensure!(
            gradable.peek().is_none() || !gradable.all(is_part_of_work),
            "{} is one student's work; name the folder that holds a folder or zip for each student",
            input_path.display()
        );
        Ok(())
    }

    fn read_hand_in(&self, hand_in: &HandIn, origin: &Origin) -> Result<Submission> {
        let work = hand_in.read(Wanted {
            assignment: &self.assignment,
            exercises: &self.exercises,
        });
        let upload = hand_in.canvas_upload();
        Ok(Submission {
            student: hand_in.student.clone(),
            owner: hand_in.owner.clone(),
            canvas_upload: upload.map(|(prefix, is_zip)| (prefix.to_owned(), is_zip)),
            content: match work {
                Ok(work) => Ok(self.store_work(work)?),
                Err(reason) => Err(reason),
            },
            replaced: Vec::new(),
            origin: origin.clone(),
            timing: Timing::default(),
        })
    }

    fn store_work(&self, Work { answers, remarks }: Work) -> Result<Content> {
        let mut stored = BTreeMap::new();
        for (exercise, code) in self.exercises.iter().zip(answers) {
            let name = code.map(|code| self.store_answer(&code)).transpose()?;
            stored.insert(
                exercise.id.clone(),
                name.map_or(Answer::Missing, Answer::Code),
            );
        }
        Ok(Content {
            answers: Answers(stored),
            remarks,
        })
    }

    /// Returns the name that `load_answer` takes.
    fn store_answer(&self, text: &str) -> Result<String> {
        // Students with the same answer share a file, and `replace` allows one writer at a time.
        static WRITE_LOCK: Mutex<()> = Mutex::new(());
        let name = digest(text);
        let _guard = WRITE_LOCK.lock().expect("writing does not panic");
        if self.load_answer(&name).is_err() {
            replace(&self.output_directory.join(ANSWERS).join(&name), text)?;
        }
        Ok(name)
    }

    fn load_answer(&self, name: &str) -> Result<String> {
        let path = self.output_directory.join(ANSWERS).join(name);
        match fs::read_to_string(&path) {
            Ok(text) if digest(&text) == name => Ok(text),
            _ => bail!(
                "the stored answer {} is missing or damaged; grade the original hand-in again",
                path.display()
            ),
        }
    }
}

/// Refuses another assignment's download, each of whose hand-ins would become a permanent row.
fn ensure_same_assignment(incoming: &[Submission], input_path: &Path) -> Result<()> {
    let reasons = Vec::from_iter(incoming.iter().filter_map(|new| new.content.as_ref().err()));
    let is_foreign = |reason: &&String| reason.starts_with(OTHER_ASSIGNMENT);
    ensure!(
        incoming.len() == 1 || reasons.len() < incoming.len() || !reasons.iter().any(is_foreign),
        "the hand-ins in {} were made for another assignment, so the marks are unchanged",
        input_path.display()
    );
    Ok(())
}
