//! A second input into a marked class adds to it. Work is due on 13 March 2027 at 23:59.

use std::fs;

use foml_kit::teach::Assignment;
use foml_kit::teach::marks::Options;

use crate::support::*;

const ON_TIME: &str = "student,submitted\nada,2027-03-13 10:00\nbob,2027-03-13 11:00\n";

/// Earns 5 of 10.
fn create_half_zip() -> Vec<u8> {
    zip(&[(MEAN, HALF), (CENTRE, HALF)])
}

/// Ada has 5 and Bob 10, both on time.
fn create_marked_class() -> Term {
    let term = Term::of(&["bob.zip"]).with_late_policy();
    term.hand_in("ada.zip", create_half_zip());
    term.grade(term.times(ON_TIME));
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10"]);
    term
}

#[test]
fn outputs_after_a_latecomer_equal_those_of_one_run_on_the_whole_class() {
    let files = [
        ("lovelaceada_11_501_a.zip", perfect()),
        (
            "Wei Li_22_assignsubmission_file/q1.rs",
            b"pub fn mean() {}".into(),
        ),
        ("damaged.zip", b"damaged".into()),
        ("eve.zip", create_half_zip()),
    ];
    let [whole, split] = [4, 3].map(|first_count| {
        let mut term = Term::new().with_late_policy();
        term.set_input("first", &files[..first_count]);
        term.write(
            "out/adjustments.csv",
            "student,add,note\nwli,2,Good idea.\n",
        );
        let roster = "name,login\nAda Lovelace,ada\nWei Li,wli\nEve Moss,eve\nZoe Park,zoe\n";
        let times = term.times("student,submitted\nwli,2027-03-14 10:00\neve,2027-03-15 12:00\n");
        term.grade(Options {
            times: times.times,
            ..term.roster(roster)
        });
        if first_count < files.len() {
            fs::remove_dir_all(&term.submissions).unwrap();
            term.set_input("second", &files[first_count..]);
            assert_has(
                &term.grade(Options::default()),
                "3 hand-ins from earlier runs (damaged, lovelaceada_11, Wei Li_22)",
            );
        }
        term
    });
    assert_eq!(
        split.grades(),
        [
            "damaged,,,",
            "eve,1.5,3.5,4",
            "lovelaceada_11,3,7,10",
            "Wei Li_22,0,0,2",
            "zoe,,,"
        ]
    );
    // The journal has the name and digest of every table, page and zip.
    assert_eq!(split.output(".written"), whole.output(".written"));
    assert_has(&split.output(".written"), "canvas-feedback.zip");
    assert_has(&split.output(".written"), "moodle-feedback.zip");
}

#[test]
fn times_file_for_the_latecomer_keeps_the_times_of_the_others() {
    let mut term = create_marked_class();
    term.set_input("late", &[("cy.zip", perfect())]);
    term.grade(term.times("student,submitted\ncy,2027-03-15 12:00\n"));
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10", "cy,3,7,8"]);
}

#[test]
fn latecomer_is_not_assumed_on_time_with_the_class() {
    let mut term = Term::of(&["ada.zip"]).with_late_policy();
    term.grade(assume_on_time());
    term.set_input("late", &[("cy.zip", perfect())]);
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,3,7,10", "cy,3,7,"]);
    term.grade(term.times("student,submitted\ncy,2027-03-15 12:00\n"));
    assert_eq!(term.grades(), ["ada,3,7,10", "cy,3,7,8"]);
}

#[test]
fn resubmission_needs_its_own_time_and_survives_a_regrade_of_the_first_input() {
    let mut term = create_marked_class();
    term.set_input("late", &[("Ada (1).zip", perfect())]);
    for _ in 0..2 {
        let summary = term.grade(Options::default());
        assert_eq!(term.grades(), ["ada,3,7,", "bob,3,7,10"]);
        assert_has(
            &summary,
            "ada: its only time is that of the hand-in that it replaced",
        );
    }
    term.grade(term.times("student,submitted\nada,2027-03-14 12:00\n"));
    assert_eq!(term.grades(), ["ada,3,7,9", "bob,3,7,10"]);

    term.set_input("in", &[]);
    assert_has(
        &term.grade(term.times(ON_TIME)),
        "ada: keeps the mark of a later hand-in",
    );
    assert_eq!(term.grades(), ["ada,3,7,9", "bob,3,7,10"]);
    term.forget_and_grade(&["ada"], Options::default());
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10"]);
}

#[test]
fn reverting_a_file_in_the_same_input_reverts_the_mark() {
    let term = Term::new();
    for (content, expected) in [
        (perfect(), "ada,3,7,10"),
        (create_half_zip(), "ada,1.5,3.5,5"),
        (perfect(), "ada,3,7,10"),
    ] {
        term.hand_in("ada.zip", content);
        term.grade(Options::default());
        assert_eq!(term.grades(), [expected]);
    }
}

#[test]
fn resubmission_under_another_name_is_joined_through_the_roster() {
    let mut term = create_marked_class();
    term.write("out/adjustments.csv", "student,add\nada,0.5\n");
    term.set_input("late", &[("submission-hw1-ada-lovelace.zip", perfect())]);
    let summary = term.grade(term.roster("name,login\nAda Lovelace,ada\nBob Ray,bob\n"));
    assert_has(&summary, "replaces the hand-in ada");
    assert_eq!(
        term.grades(),
        ["bob,3,7,10", "submission-hw1-ada-lovelace,3,7,"]
    );

    term.set_input("in", &[]);
    term.grade(term.times("student,submitted\nada,2027-03-14 12:00\n"));
    assert_eq!(
        term.grades(),
        ["bob,3,7,10", "submission-hw1-ada-lovelace,3,7,9.5"]
    );
}

#[test]
fn directory_named_after_a_canvas_row_keeps_the_account_but_needs_a_time() {
    let mut term = Term::new().with_late_policy();
    term.hand_in("lovelaceada_11_501_a.zip", create_half_zip());
    term.grade(Options::default());
    term.set_input("late", &[("lovelaceada_11.zip", perfect())]);
    term.grade(Options::default());
    assert_eq!(term.grades(), ["lovelaceada_11,3,7,"]);
    term.grade(term.times("id,submitted\n11,2027-03-14 12:00\n"));
    assert_has(&term.output("canvas-import.csv"), "\nlovelaceada,11,,,,9\n");
}

#[test]
fn namesake_with_another_account_replaces_nobody() {
    let mut term = Term::of(&["Wei Li_22_assignsubmission_file_a.zip"]);
    term.grade(term.roster("name,login\nWei Li,wli\n"));
    term.set_input(
        "late",
        &[("Wei Li_23_assignsubmission_file_a.zip", create_half_zip())],
    );
    term.grade(Options::default());
    assert_eq!(
        term.grades(),
        ["Wei Li_22,3,7,10", "Wei Li_23,1.5,3.5,5", "wli,,,"]
    );
}

#[test]
fn removing_one_of_two_hand_ins_gives_the_other_its_mark() {
    let term = Term::of(&["00123.zip"]);
    term.hand_in("ada.zip", create_half_zip());
    term.grade(term.roster("id,login\n00123,ada\n"));
    fs::remove_file(term.path("in/00123.zip")).unwrap();
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,1.5,3.5,5"]);
}

#[test]
fn damaged_hand_in_never_replaces_a_graded_one_and_a_repair_keeps_its_time() {
    let mut term = create_marked_class();
    let damaged = ["bob.zip", "cy.zip"].map(|name| (name, b"damaged".to_vec()));
    term.set_input("late", &damaged);
    let summary = term.grade(term.times("student,submitted\ncy,2027-03-14 12:00\n"));
    assert_has(&summary, "bob: keeps the mark of an earlier hand-in");
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10", "cy,,,"]);

    term.set_input("repaired", &[("cy.zip", perfect())]);
    assert_has(
        &term.grade(Options::default()),
        "cy: replaces a hand-in that could not be graded",
    );
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10", "cy,3,7,9"]);
}

#[test]
fn refused_run_leaves_the_class_unchanged() {
    let mut term = create_marked_class();
    let foreign = zip(&[
        ("submission.json", stamp("X", "hw2").as_str()),
        (MEAN, RIGHT),
    ]);
    term.set_input("hw2", &[("x.zip", foreign.clone()), ("y.zip", foreign)]);
    assert_has(&term.refusal(Options::default()), "another assignment");
    for (directory, path) in [("cy", MEAN), ("di", "hw1-mean.rs")] {
        term.set_input(directory, &[(path, RIGHT.into())]);
        assert_has(&term.refusal(Options::default()), "one student's work");
    }
    term.set_input("late", &[("cy.zip", perfect())]);
    assert_has(&term.refusal(term.roster("name,id\n")), "names no student");
    let error = term.open_record(&["adda"]).err().unwrap();
    assert_has(&error.to_string(), "not \"adda\"");

    term.set_input("in", &[]);
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,1.5,3.5,5", "bob,3,7,10"]);
}

#[test]
fn exercise_added_after_a_hand_in_was_stored_is_never_a_zero() {
    let mut term = Term::of(&["ada.zip"]);
    let original = fs::read_to_string(term.path("assignment.toml")).unwrap();
    let shorter = term.write("shorter.toml", original.replace(", \"centre.rs\"", ""));
    let whole = std::mem::replace(&mut term.assignment, Assignment::load(&shorter).unwrap());
    term.grade(Options::default());

    term.assignment = whole;
    term.set_input("late", &[("cy.zip", perfect())]);
    assert_has(
        &term.grade(Options::default()),
        "ada: it was read before hw1-centre",
    );
    assert_eq!(term.grades(), ["ada,,,", "cy,3,7,10"]);
    term.set_input("in", &[]);
    assert!(!term.grade(Options::default()).contains("replaces"));
    assert_eq!(term.grades(), ["ada,3,7,10", "cy,3,7,10"]);
}
