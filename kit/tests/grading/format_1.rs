//! The files in `format-1.zip` were written by commit a0b354f, and every release must open it. Never regenerate it.
//!
//! `marks/` is from grading `submissions/` with the roster and times beside it. `untimed-marks/` is
//! from two of those zips, with no times. The work is out of 2 + 3, and due on 13 March 2099.

use std::fs;
use std::io::Cursor;

use crate::office::{CENTRE, MEAN, Office, failure, success};

/// Unpacks the files twice: `term/` to work in, and `released/` to compare with.
fn copy_fixture() -> Office {
    let office = Office::new(&[]);
    let mut archive = zip::ZipArchive::new(Cursor::new(include_bytes!("format-1.zip"))).unwrap();
    for directory in ["term", "released"] {
        archive.extract(office.path(directory)).unwrap();
    }
    office
}

fn create_grade_command(office: &Office, input: &str, marks: &str) -> std::process::Command {
    let mut grade = office.foml(&[
        "teach",
        "grade",
        input,
        "--assignment",
        "hw1",
        "--out",
        marks,
    ]);
    grade.current_dir(office.path("term"));
    grade
}

/// Writes a hand-in that earns full marks into `late/`.
fn write_late_hand_in(office: &Office, student: &str) {
    for question in [MEAN, CENTRE] {
        let path = format!("term/late/{student}/hw1-{}.rs", question.name);
        office.write(&path, question.answer(question.right[0]));
    }
}

/// The text of a page, which a later release may style differently.
fn extract_text(page: &str) -> Vec<&str> {
    let body = page.split_once("<body>").unwrap().1;
    let texts = body
        .split('<')
        .filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
    texts.filter(|text| !text.is_empty()).collect()
}

fn assert_feedback_unchanged(office: &Office, marks: &str) {
    for entry in fs::read_dir(office.path("released").join(marks).join("feedback")).unwrap() {
        let name = format!("{marks}/feedback/{}", entry.unwrap().file_name().display());
        let (expected, actual) = (
            office.read(&format!("released/{name}")),
            office.read(&format!("term/{name}")),
        );
        assert_eq!(extract_text(&actual), extract_text(&expected), "{name}");
    }
}

#[test]
fn assignment_and_hand_ins_give_the_same_marks_in_a_new_directory_or_the_old_one() {
    let office = copy_fixture();
    office.write(
        "term/new/adjustments.csv",
        office.read("released/marks/adjustments.csv"),
    );
    let options = ["--roster", "roster.csv", "--times", "times.csv"];
    success(create_grade_command(&office, "submissions", "new").args(options));
    let summary = success(&mut create_grade_command(&office, "submissions", "marks"));
    assert!(
        !summary.contains("replaces") && !summary.contains("no code"),
        "{summary}"
    );
    for name in ["term/new/grades.csv", "term/marks/grades.csv"] {
        assert_eq!(
            office.read(name),
            office.read("released/marks/grades.csv"),
            "{name}"
        );
    }
}

#[test]
fn latecomer_is_added_without_the_original_hand_ins_or_times() {
    let office = copy_fixture();
    fs::remove_dir_all(office.path("term/submissions")).unwrap();
    write_late_hand_in(&office, "zoe");
    office.write(
        "term/times.csv",
        "student,submitted\nzoe,2099-03-15 12:00\n",
    );
    // The second run reads the record that the first one migrated.
    for _ in 0..2 {
        success(&mut create_grade_command(&office, "late", "marks"));
        assert_eq!(
            office.read("term/marks/grades.csv"),
            office
                .read("released/marks/grades.csv")
                .replace("zoe,,,", "zoe,2,3,4")
        );
        assert_feedback_unchanged(&office, "marks");
        for name in ["canvas-import.csv", "moodle-import.csv", "attention.csv"] {
            let actual = office.read(&format!("term/marks/{name}"));
            for line in office.read(&format!("released/marks/{name}")).lines() {
                assert!(
                    line.starts_with("zoe") || actual.contains(line),
                    "{line} in {actual}"
                );
            }
        }
        for name in ["canvas-feedback.zip", "moodle-feedback.zip"] {
            let [expected, actual] = [office.path("released"), office.path("term")].map(|root| {
                let archive = foml_kit::archive::Archive::open(&root.join("marks").join(name), 1);
                Vec::from_iter(archive.unwrap().paths().map(String::from))
            });
            assert_eq!(actual, expected);
        }
        assert!(!office.path("term/marks/kept").exists());
    }

    // A migrated student's extension, lateness and points still follow the instructor's files.
    office.edit(
        "term/marks/adjustments.csv",
        "wli,,,,1 day,,",
        "eve,,,,waived,,",
    );
    office.edit("term/hw1/mean.rs", "POINTS: u32 = 2", "POINTS: u32 = 4");
    success(&mut create_grade_command(&office, "late", "marks"));
    let grades = office.read("term/marks/grades.csv");
    assert!(grades.contains("\nWei Li_22,2,3,4\n"), "{grades}");
    assert!(
        office
            .read("term/marks/canvas-import.csv")
            .contains("\nEve Moss,14,,eve,,7\n")
    );
}

#[test]
fn totals_given_without_times_are_kept_and_a_resubmission_outlasts_a_regrade() {
    let office = copy_fixture();
    write_late_hand_in(&office, "zoe");
    success(&mut create_grade_command(&office, "late", "untimed-marks"));
    let expected = office.read("released/untimed-marks/grades.csv") + "zoe,2,3,\n";
    assert_eq!(office.read("term/untimed-marks/grades.csv"), expected);
    assert_feedback_unchanged(&office, "untimed-marks");

    write_late_hand_in(&office, "submission-hw1-bob-ray");
    let expected = expected.replace("bob-ray,0,3,3", "bob-ray,2,3,");
    for (original, copy) in [
        ("submission-hw1-ada-lovelace", "ada-lovelace"),
        ("raybob_12_502_submission-hw1-bob-ray", "bob-ray"),
    ] {
        let zip = fs::read(office.path(&format!("term/submissions/{original}.zip")));
        office.write(
            &format!("term/first/submission-hw1-{copy}.zip"),
            zip.unwrap(),
        );
    }
    for input in ["late", "first", "first"] {
        success(&mut create_grade_command(&office, input, "untimed-marks"));
        assert_eq!(
            office.read("term/untimed-marks/grades.csv"),
            expected,
            "{input}"
        );
    }
}

#[test]
fn incomplete_marks_directory_is_refused_and_left_unchanged() {
    let office = copy_fixture();
    write_late_hand_in(&office, "zoe");
    fs::remove_file(office.path("term/marks/report.html")).unwrap();
    let error = failure(&mut create_grade_command(&office, "late", "marks"));
    assert!(error.contains("report.html is needed"), "{error}");
    assert_eq!(
        office.read("term/marks/grades.csv"),
        office.read("released/marks/grades.csv")
    );
    assert_feedback_unchanged(&office, "marks");
}

#[test]
fn release_zip_is_added_to_a_copy_and_checked() {
    let office = copy_fixture();
    office.create_student_copy("term/hw1.zip");
    office.write("copy/exercises/hw1-mean.rs", MEAN.answer(MEAN.mistake.0));
    office.write(
        "copy/exercises/hw1-centre.rs",
        CENTRE.answer(CENTRE.right[0]),
    );
    let run = |arguments| {
        let mut command = office.foml(arguments);
        command.current_dir(office.path("copy"));
        command
    };
    assert!(failure(&mut run(&["check", "hw1-mean"])).contains(MEAN.mistake.1));
    assert!(success(&mut run(&["hint", "hw1-mean"])).contains("Add them up first."));
    let summary = success(&mut run(&["submit", "hw1", "--student", "Zoe"]));
    for expected in ["Due Friday 13 March 2099, 23:59", "Total: 3 of 5 points"] {
        assert!(summary.contains(expected), "{summary}");
    }
}
