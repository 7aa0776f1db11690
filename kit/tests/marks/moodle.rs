//! The files for Moodle, against the rules in the source of its importers.

use foml_kit::teach::marks::Options;

use crate::support::*;

const SUBMITTED: &str = "Saturday, 13 March 2027, 9:30 AM";

/// Ada has submitted, Bob has a draft, and Cy has nothing in Moodle. Nobody has a grade there.
fn create_class(maximum: u32) -> (Term, Options) {
    let term = Term::of(&["Ada_21_assignsubmission_file/a.zip", "cy.zip"]);
    term.hand_in("Bob_22_assignsubmission_file/hw1-mean.rs", RIGHT);
    let options = term.roster(format!(
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\n\
         Participant 21,Ada,ada@example.edu,Submitted for grading,,{maximum}.00,\"{SUBMITTED}\",-\n\
         Participant 22,Bob,bob@example.edu,Draft (not submitted) - 2 hours late,,{maximum}.00,\"{SUBMITTED}\",-\n\
         Participant 23,Cy,cy@example.edu,No submission,,{maximum}.00,-,-\n"
    ));
    (term, options)
}

fn read_column(term: &Term, file: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(term.path("out").join(file)).unwrap();
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == heading);
    let cells = reader
        .records()
        .map(|row| row.unwrap()[index.unwrap()].to_owned());
    cells.collect()
}

/// The zip makes `assign::get_user_grade` create a grade with the submission's time, or else the
/// current time. `process_import_grades` skips a row whose `strtotime` is over a minute before that.
#[test]
fn worksheet_rows_are_not_older_than_the_grades_that_the_feedback_zip_creates() {
    let (term, options) = create_class(10);
    term.grade(options);
    assert_eq!(term.zipped_output("moodle-feedback.zip").len(), 3);
    assert_eq!(
        read_column(
            &term,
            "moodle-worksheet-import.csv",
            "Last modified (grade)"
        ),
        [SUBMITTED, SUBMITTED, "now"]
    );
}

/// `insert_grade_record` cancels the whole import for one grade above the maximum.
#[test]
fn no_grade_exceeds_the_maximum_in_moodle() {
    for (maximum, expected, note) in [
        (20, &["12", "3", "10"][..], None),
        (10, &["10", "3", "10"], Some("so has 10 in Moodle's files")),
        (5, &["3"], Some("so is left out of Moodle's files")),
    ] {
        let (term, options) = create_class(maximum);
        term.write("out/adjustments.csv", "student,add\nAda_21,2\n");
        let summary = term.grade(options);
        assert_eq!(term.grades()[0], "Ada_21,3,7,12");
        assert_eq!(
            read_column(&term, "moodle-import.csv", "Homework 1"),
            expected
        );
        assert_eq!(
            read_column(&term, "moodle-worksheet-import.csv", "Grade"),
            expected
        );
        assert_eq!(
            summary.contains("Ada_21: is above Moodle's maximum"),
            note.is_some()
        );
        assert_has(&summary, note.unwrap_or_default());
    }
}

#[test]
fn bonus_is_capped_at_full_marks_for_moodle_but_not_for_canvas() {
    let term = Term::of(&["ada.zip"]);
    term.write("out/adjustments.csv", "student,add\nada,2\n");
    term.grade(term.roster("login\nada\n"));
    assert_eq!(
        read_column(&term, "moodle-import.csv", "Homework 1"),
        ["10"]
    );
    assert_eq!(
        read_column(&term, "canvas-import.csv", "Homework 1"),
        ["10", "12"]
    );
}

/// `process_import_grades` tests the grade for truth, and `assign_grades.grade` has five decimals.
#[test]
fn zero_in_the_worksheet_is_nonzero_until_moodle_rounds_it() {
    let (term, options) = create_class(10);
    term.write("out/adjustments.csv", "student,set\nAda_21,0\n");
    term.grade(options);
    let grade = &read_column(&term, "moodle-worksheet-import.csv", "Grade")[0];
    let grade: f64 = grade.parse().unwrap();
    assert!(grade > 0.0 && format!("{grade:.5}") == "0.00000", "{grade}");
    assert_eq!(
        read_column(&term, "moodle-import.csv", "Homework 1")[0],
        "0"
    );
}

#[test]
fn draft_is_listed_whether_the_worksheet_is_the_roster_or_the_times() {
    for is_roster in [true, false] {
        let (mut term, mut options) = create_class(10);
        if is_roster {
            term.assignment.deadline = None;
        } else {
            options.times = options.roster.take();
        }
        term.grade(options);
        let attention = term.output("attention.csv");
        assert_has(&attention, "Bob_22,check,\"is a draft in Moodle");
        assert_eq!(attention.matches("is a draft").count(), 1);
    }
}

#[test]
fn worksheet_extension_applies_to_a_time_from_another_file() {
    let term = Term::of(&["Ada_21_assignsubmission_file/a.zip"]).with_late_policy();
    term.grade(term.roster(
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\n\
         Participant 21,Ada,\"No submission - Extension granted until: 20 March 2027, 11:59 PM\",,10.00,-\n",
    ));
    for (time, expected) in [
        ("2027-03-19 12:00", "Ada_21,3,7,10"),
        ("2027-03-21 12:00", "Ada_21,3,7,9"),
    ] {
        term.grade(term.times(&format!("student,submitted\nAda,{time}\n")));
        assert_eq!(term.grades(), [expected]);
    }
}
