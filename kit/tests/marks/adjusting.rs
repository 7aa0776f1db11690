use foml_kit::teach::marks::Options;

use crate::support::*;

const COLUMNS: &str = "student,exercise,add,set,extension,submitted,note\n";

fn adjust(term: &Term, rows: &str) {
    term.write("out/adjustments.csv", format!("{COLUMNS}{rows}\n"));
}

#[test]
fn adjustments_come_before_lateness_on_an_exercise_and_after_it_on_the_total() {
    let term = Term::of(&["ada.zip"]).with_late_policy();
    for (rows, grades) in [
        ("ada,hw1-mean,,1", "ada,1,7,6.4"),
        (
            "ada,hw1-mean,-0.5\nADA,hw1-mean,\"−0,25\"",
            "ada,2.25,7,7.4",
        ),
        ("ada,hw1-mean,-5", "ada,0,7,5.6"),
        ("ada,,+1", "ada,3,7,9"),
        ("ada,total,,4.5", "ada,3,7,4.5"),
        ("ada,,-9", "ada,3,7,0"),
        ("ada,,,,1 day", "ada,3,7,9"),
        ("ada,,,,2027-03-15", "ada,3,7,10"),
        ("ada,,,,2027-03-15 11:00", "ada,3,7,9"),
        ("ada,,,,Waived", "ada,3,7,10"),
        ("ada,,,,,2027-03-14 09:00", "ada,3,7,9"),
        (
            "ada,hw1-mean,,1.15\nada,hw1-centre,,0,,,\nada,,,,,2027-03-14 09:00",
            "ada,1.15,0,1.04",
        ),
    ] {
        adjust(&term, rows);
        term.grade(term.times("student,submitted\nada,2027-03-15 12:00\n"));
        assert_eq!(term.grades(), [grades], "{rows}");
    }
}

#[test]
fn a_regrade_keeps_the_file_and_the_student_reads_its_notes() {
    let term = Term::of(&["ada.zip"]);
    term.grade(Options::default());
    assert_eq!(term.output("adjustments.csv"), COLUMNS);
    let typed = "\u{feff}Student;Add;Note\r\n# after the meeting\r\nada;-1,5;Cite your sources\r\n";
    term.write("out/adjustments.csv", typed);
    for _ in 0..2 {
        term.grade(Options::default());
        assert_eq!(term.grades(), ["ada,3,7,8.5"]);
    }
    assert_eq!(term.output("adjustments.csv"), typed);
    assert_has(&term.output("feedback/ada.html"), "Cite your sources");
}

#[test]
fn a_mark_can_be_set_for_work_that_was_not_graded_but_not_added_to() {
    let term = Term::new();
    term.hand_in("ada.rar", "");
    term.hand_in("bob.rar", "");
    adjust(&term, "ada,,,6\nbob,,1\n0042,,,0");
    let said = term.grade(term.roster("login,id\nada,1\nbob,2\ncy,0042\n"));
    assert_eq!(term.grades(), ["ada,,,6", "bob,,,", "cy,,,0"]);
    assert_has(&said, "nothing for your adjustment to add to");
}

#[test]
fn a_typo_is_an_error_that_names_its_line() {
    let term = Term::of(&[
        "ada.zip",
        "Wei Li_1_assignsubmission_file_a.zip",
        "Wei Li_2_assignsubmission_file_a.zip",
    ]);
    for (rows, cause) in [
        (
            "adaa,,1",
            "line 2: there is no student \"adaa\"; did you mean ada?",
        ),
        ("Wei Li,,1", "could be Wei Li_1 or Wei Li_2"),
        (",,1", "names no student"),
        ("ada,hw1-maen,1", "there is no exercise \"hw1-maen\""),
        ("ada,hw1-mean", "changes nothing"),
        ("ada,,one", "not a number"),
        ("ada,,NaN", "not a number"),
        ("ada,,\"1,000\"", "not a number"),
        ("ada,,15", "more than the 10 points"),
        ("ada,hw1-mean,,30", "from 0 to 3"),
        ("ada,,1,5", "both `add` and `set`"),
        ("ada,,,1\n\nada,,,2", "line 4: it sets the same mark"),
        ("ada,,1\nada,,1", "line 3: it repeats line 2"),
        ("ada,,,,2", "an extension is a date"),
        ("ada,,,,waved", "an extension is a date"),
        ("ada,,,,2026-03-15", "does not end after the due time"),
        ("ada,,,,04/03/2027", "could be 4 March or 3 April"),
        ("ada,hw1-mean,,,2 days", "whole assignment"),
        ("ada,,1,,,,well done, Ada", "more cells"),
    ] {
        adjust(&term, rows);
        assert_has(&term.refusal(Options::default()), cause);
    }
    for (file, cause) in [
        ("student,ad\nada,1\n", "there is no column \"ad\""),
        ("ada,,1\n", "needs a row of column names"),
        ("", "needs a row of column names"),
        ("ada,,1\nstudent,exercise,add\n", "line 1"),
    ] {
        term.write("out/adjustments.csv", file);
        assert_has(&term.refusal(Options::default()), cause);
    }
    assert!(!term.path("out/grades.csv").exists());
}
