//! From each student's result to marks: the roster, lateness, adjustments, and everything that is written.
//!
//! A [`ClassRecord`] holds the hand-ins of this run and all earlier ones.
//! [`Gradebook::prepare`] reads and checks the instructor's files, so that a slip in one shows before
//! the grading and not after it. [`Gradebook::write`] then takes the results one student at a time.

mod adjustments;
mod attention;
mod changes;
mod class_counts;
mod class_record;
mod directory;
mod exports;
mod feedback;
mod mark;
mod migration;
mod moment;
mod moodle;
mod options;
mod outputs;
mod pages;
mod person;
mod report;
mod result;
mod returns;
mod roster;
mod sheet;
mod students;
mod submission;
mod times;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;

use super::Assignment;
use crate::files::replace;
use crate::student::stamp::WHOLE_COURSE;
use attention::{ATTENTION, Attention};
use changes::Extension;
use class_counts::ClassCounts;
use exports::Line;
use feedback::Feedback;
use mark::{Mark, Rules};
use outputs::Outputs;
use pages::Pages;
use report::{REPORT, Report};
use returns::Returns;
use roster::Roster;
use students::{Student, Students};

pub use class_record::ClassRecord;
pub use options::Options;
pub use result::{ExerciseResult, GroupResult, StudentResult};
pub use submission::Submission;

const ADJUSTMENTS: &str = "adjustments.csv";

pub struct Gradebook<'a> {
    out: PathBuf,
    assignment: &'a Assignment,
    record: &'a ClassRecord,
    students: Students<'a>,
    /// The assignment's heading in the LMS.
    column: String,
    /// The highest grade that Moodle accepts.
    moodle_maximum: f64,
    has_times: bool,
    attention: Attention,
    /// A line for each file that was read.
    sources: String,
}

impl<'a> Gradebook<'a> {
    /// Makes the folder `out` if need be, with a file for adjustments that has none yet, and saves `record`.
    pub fn prepare(
        options: Options,
        out: &Path,
        assignment: &'a Assignment,
        record: &'a ClassRecord,
    ) -> Result<Self> {
        let out = fs::create_dir_all(out)
            .and_then(|()| dunce::canonicalize(out))
            .with_context(|| format!("cannot make the folder {}", out.display()))?;
        let drops_times = options.drops_times();
        let options = options.or_as_before(&out)?;
        let within = |file: &Path| format!("in {}", file.display());
        let mut sources = String::new();
        for (option, file) in options.files() {
            let written = [
                exports::GRADES,
                exports::CANVAS,
                exports::MOODLE,
                exports::WORKSHEET,
                ATTENTION,
            ];
            ensure!(
                written.iter().all(|name| out.join(name) != file),
                "grading writes {}, so it cannot be the {option}; give yours another name",
                file.display()
            );
            sources += &format!("Read the {option} from {}\n", file.display());
        }

        let titles = match &options.column {
            Some(column) => vec![column.as_str()],
            None if assignment.name == WHOLE_COURSE => vec![assignment.title.as_str()],
            None => vec![assignment.title.as_str(), &assignment.name],
        };
        let roster = options.roster.as_deref();
        let roster = roster
            .map(|file| Roster::read(file, &titles).with_context(|| within(file)))
            .transpose()?;
        let is_worksheet = roster.as_ref().is_some_and(|roster| roster.is_worksheet);
        let worksheet = options.roster.as_ref();
        let worksheet = worksheet.filter(|_| is_worksheet && assignment.deadline.is_some());
        let times = options.times.as_ref().or(worksheet);
        let column = roster.as_ref().and_then(|roster| roster.column.clone());
        let out_of = roster.as_ref().and_then(|roster| roster.out_of);
        let mut book = Self {
            record,
            moodle_maximum: (out_of.filter(|_| is_worksheet)).unwrap_or(assignment.points().into()),
            students: Students::new(
                &record.submissions,
                roster.map(|roster| roster.members),
                &assignment.name,
            ),
            column: column.unwrap_or_else(|| titles[0].to_owned()),
            has_times: times.is_some(),
            attention: Attention::default(),
            out,
            assignment,
            sources,
        };
        if let Some(theirs) = out_of.filter(|theirs| *theirs != f64::from(assignment.points())) {
            let what = format!(
                "is out of {theirs} in the gradebook, but the exercises come to {}",
                assignment.points()
            );
            book.attention.note(&book.column, what);
        }
        for item in &record.ignored {
            book.attention.note(&item.student, &item.what);
        }
        for stray in &record.strays {
            let is_read = options.files().any(|(_, file)| file.ends_with(stray));
            if !is_read {
                book.attention.note(
                    stray,
                    "is not a folder, a zip or a Rust file, so it was passed over",
                );
            }
        }
        for Student { timing, .. } in book.students.all.iter_mut().filter(|_| drops_times) {
            (timing.submitted, timing.lms_due) = (None, None);
            timing.is_assumed_on_time = times.is_none();
        }
        // A worksheet's extensions apply even when another file gives the times.
        for file in worksheet
            .filter(|_| worksheet != times)
            .into_iter()
            .chain(times)
        {
            book.read_times(file, options.time_zone.as_deref(), Some(file) == times)
                .with_context(|| within(file))?;
        }
        let own = book.out.join(ADJUSTMENTS);
        if options.adjustments.is_none() && !own.exists() {
            replace(&own, adjustments::COLUMNS.join(",") + "\n")?;
        }
        let file = options.adjustments.as_ref().unwrap_or(&own);
        adjustments::read(file, assignment, &mut book.students).with_context(|| within(file))?;
        book.save_record()?;
        options.remember(&book.out)?;
        Ok(book)
    }

    /// The hand-ins that get a mark.
    pub fn list_submissions(&self) -> Vec<&'a Submission> {
        Vec::from_iter(self.students.all.iter().filter_map(|it| it.hand_in))
    }

    fn save_record(&mut self) -> Result<()> {
        // A migrated `lms_due` may be an extension from the adjustments, which must end with its row.
        for Student {
            timing,
            adjustments,
            ..
        } in &mut self.students.all
        {
            timing
                .lms_due
                .take_if(|due| adjustments.extension == Some(Extension::Until(*due)));
        }
        let students = self.students.all.iter();
        let timings = students.filter_map(|it| Some((it.hand_in?.student.as_str(), &it.timing)));
        self.record.save(&timings.collect())
    }

    fn read_times(&mut self, file: &Path, zone: Option<&str>, reads_submitted: bool) -> Result<()> {
        let deadline = self.assignment.deadline.as_ref();
        let deadline = deadline
            .context("times need a due time; grade with --assignment, or give --times none")?;
        let zone = match zone {
            Some(name) => TimeZone::get(name).ok().with_context(|| {
                format!("--time-zone takes a name like Europe/London, not \"{name}\"")
            })?,
            None => deadline.due.time_zone().clone(),
        };
        for stranger in times::read(file, &zone, &mut self.students, reads_submitted)? {
            self.attention
                .note(&stranger, "has a time, but is not among the students");
        }
        let zone = zone.iana_name().unwrap_or("UTC");
        if reads_submitted {
            self.sources += &format!("Times without an offset were read as {zone}\n");
        }
        Ok(())
    }

    /// Writes the tables and pages, and returns what to tell the instructor.
    /// `result_of` is called once for each hand-in, and no result is kept.
    pub fn write(
        mut self,
        mut result_of: impl FnMut(&Submission) -> Result<StudentResult>,
    ) -> Result<String> {
        let (assignment, exercises) = (self.assignment, &self.record.exercises[..]);
        let rules = Rules {
            exercises: exercises.len(),
            deadline: assignment.deadline.as_ref(),
            has_times: self.has_times,
        };
        let pages = Pages::new()?;
        let mut outputs = Outputs::open(&self.out)?;
        let mut returns = Returns::default();
        let mut report = Report::new(assignment, exercises);
        let mut lines = Vec::new();
        let mut counts = ClassCounts::default();
        let students = self.students.into_all();
        for student in &students {
            let mark = Mark::new(
                student,
                student.hand_in.map(&mut result_of).transpose()?,
                &rules,
            );
            let mut page = None;
            if mark.total.is_ok() || student.hand_in.is_some() {
                let feedback = Feedback::new(assignment, exercises, student, &mark);
                page = Some(returns.add(&mut outputs, &pages, student, &feedback)?);
            }
            self.attention.consider(student, &mark);
            report.add(&pages, student, &mark, page)?;
            counts.add(student, &mark, self.record);
            let total = mark.total.ok();
            let (full_marks, maximum) = (assignment.points().into(), self.moodle_maximum);
            let moodle_grade = total.and_then(|it| moodle::fit_grade(it, full_marks, maximum));
            if moodle_grade != total && exports::is_in_moodle(student) {
                self.attention
                    .note_moodle_maximum(student, maximum, moodle_grade);
            }
            lines.push(Line {
                student,
                total,
                moodle_grade,
                points: mark.points,
            });
        }

        counts.add_notes(&mut self.attention, &assignment.title, self.has_times);
        let returned = returns.finish(&mut outputs)?;
        exports::write_grades(&mut outputs, exercises, &lines)?;
        let mut written = vec![exports::GRADES, REPORT, ATTENTION, "feedback/"];
        written.extend(exports::write_imports(
            &mut outputs,
            &self.column,
            assignment.points(),
            &lines,
        )?);
        written.extend(returned);
        self.attention.write(&mut outputs)?;
        outputs.write(
            REPORT,
            pages.render("report", &report.page(&self.attention))?,
        )?;

        let mut words = format!("{}{}\n", self.sources, report.in_words());
        words += &counts.format_summary();
        words += &self.attention.in_words();
        words += &format!("\nIn {}: {}\n", self.out.display(), written.join(", "));
        words.extend(outputs.finish()?.into_iter().map(|kept| kept + "\n"));
        Ok(words.trim_end().to_owned())
    }
}
