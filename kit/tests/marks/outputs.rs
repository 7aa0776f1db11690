use std::fs;

use foml_kit::teach::marks::{Gradebook, Options};

use crate::support::*;

fn names_in(term: &Term, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(term.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// A page's words, without its tags.
fn words(page: &str) -> String {
    let pieces = page
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1));
    Vec::from_iter(pieces.flat_map(str::split_whitespace)).join(" ")
}

#[test]
fn grades_have_exactly_a_column_for_the_student_each_exercise_and_the_total() {
    let term = Term::of(&["ada.zip"]);
    term.grade(Options::default());
    assert_eq!(
        term.output("grades.csv"),
        "student,hw1-mean,hw1-centre,total\nada,3,7,10\n"
    );
}

#[test]
fn feedback_explains_each_step_to_the_total() {
    let term = Term::new().with_late_policy();
    term.hand_in("ada.zip", zip(&[(MEAN, HALF), (CENTRE, RIGHT)]));
    term.write(
        "out/adjustments.csv",
        "student,add,submitted\nada,0.5,2027-03-15 12:00\n",
    );
    term.grade(Options::default());
    let page = words(&term.output("feedback/ada.html"));
    assert_has(
        &page,
        "The exercises 8.5 2 days late, which costs 20% −1.7 Adjusted by your instructor +0.5 Total 7.3",
    );
    assert_has(
        &page,
        "Handed in Monday 15 March 2027, 12:00 (America/New_York).",
    );
    assert_has(
        &page,
        "✓ passes short vectors 1.5 / 1.5 ✗ fails long vectors 0 / 1.5",
    );
    assert_has(&page, "known mistake This divides by n - 1");
}

#[test]
fn the_report_counts_marks_and_mistakes_and_leaves_out_what_has_no_mark() {
    let term = Term::of(&["a.zip"]);
    term.hand_in("b.zip", zip(&[(MEAN, HALF), (CENTRE, HALF)]));
    term.hand_in("c.zip", zip(&[(MEAN, RIGHT), (CENTRE, HALF)]));
    term.hand_in("d.zip", zip(&[(MEAN, "broken"), (CENTRE, HALF)]));
    term.hand_in("e.zip", "damaged");
    assert_has(
        &term.grade(Options::default()),
        "Marked 4 of 5 students: mean 6.25 and median 5.75, out of 10.",
    );
    let report = term.output("report.html");
    for (start, count) in [0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1].into_iter().enumerate() {
        assert_has(&report, &format!("\"{count} from {start}\""));
    }
    let report = words(&report);
    assert_has(
        &report,
        "3 75% This divides by n - 1 . hw1-centre 1 25% This divides by n - 1 . hw1-mean",
    );
    assert_has(
        &report,
        "mean 1.88 / 3 Passed 2 Partly right 1 Does not compile 1 short vectors 75% pass long vectors 50% pass",
    );
}

#[test]
fn a_class_with_no_marks_at_all_still_has_its_report() {
    let term = Term::new();
    term.hand_in("ada.zip", "damaged");
    assert_has(&term.grade(Options::default()), "Marked 0 of 1 student.");
    assert_has(&term.output("report.html"), "cannot be opened");
    assert_has(&term.output("feedback/ada.html"), "not a mark of zero");
}

#[test]
fn a_student_s_words_stay_text_in_pages_tables_file_names_and_the_terminal() {
    let mut term = Term::new();
    let script = "<script>alert(1)</script>{{title}}";
    let class = [
        (
            "<img src=x onerror=alert(1)>.zip",
            zip(&[(MEAN, script), ("<script>.rs", "pub fn centre() {}")]),
        ),
        (
            "=cmd|' C calc'!A0.zip",
            zip(&[("submission.json", stamp("x", "\u{1b}[2J<script>"))]),
        ),
        ("x;@SUM(1).zip", perfect()),
        ("x SUM 1.zip", perfect()),
        ("CON.zip", perfect()),
        (&format!("{}.zip", "長".repeat(200)), perfect()),
    ];
    term.submissions = term.write("all.zip", zip(&class));
    let said = term.grade(Options::default());
    assert!(!said.contains('\u{1b}'));
    assert_has(&term.output("grades.csv"), "\n'=cmd|' C calc'!A0,,,\n");
    assert_has(&term.output("grades.csv"), "\nx;'@SUM(1),3,7,10\n");
    assert_has(&term.output("attention.csv"), "\n'=cmd");

    let pages = names_in(&term, "out/feedback");
    let long = format!("{}.html", "長".repeat(50));
    let expected = [
        "cmd-c-calc-a0.html",
        "img-src-x-onerror-alert-1.html",
        "student-con.html",
        "x-@sum-1.html",
        "x-sum-1.html",
        &long,
    ];
    assert_eq!(pages, expected);
    for page in pages
        .iter()
        .map(|page| format!("feedback/{page}"))
        .chain(["report.html".into()])
    {
        let html = term.output(&page);
        assert!(
            !html.contains("<script") && !html.contains("<img"),
            "{page}"
        );
    }
    assert_has(
        &term.output(&format!("feedback/{}", pages[1])),
        "&lt;/script&gt;{{title}}",
    );
}

#[test]
fn names_that_make_the_same_file_name_keep_a_page_each() {
    let term = Term::of(&["a b.zip", "a+b.zip"]);
    term.grade(Options::default());
    assert_has(&term.output("feedback/a-b.html"), "a b");
    assert_has(&term.output("feedback/a-b-2.html"), "a+b");
}

#[test]
fn a_formula_is_disarmed_and_the_key_that_an_lms_joins_by_is_not() {
    let term = Term::of(&["7.zip", "8.zip"]);
    term.grade(
        term.roster(
            "name,id,email\n=HYPERLINK(A1),7,+ada@example.edu\nPoints Possible,8,=SUM(A1)\n",
        ),
    );
    assert_has(
        &term.output("moodle-import.csv"),
        "\n'=HYPERLINK(A1),7,,+ada@example.edu,10\n",
    );
    assert_has(&term.output("moodle-import.csv"), ",8,,'=SUM(A1),10\n");
    assert_eq!(
        term.output("canvas-import.csv")
            .matches("Points Possible")
            .count(),
        1
    );
}

#[test]
fn a_regrade_removes_what_is_stale_and_loses_nothing_of_the_instructor_s() {
    let term = Term::of(&["ada.zip", "bob_2_52_a.zip", "cy.zip"]);
    term.write("out/report.html", "my own report");
    term.grade(Options::default());
    term.write("out/grades.csv", "edited by hand");
    term.write("out/feedback/cy.html", "annotated");
    term.write("out/feedback/mine.html", "mine");
    for gone in ["in/bob_2_52_a.zip", "in/cy.zip"] {
        fs::remove_file(term.path(gone)).unwrap();
    }
    assert_has(
        &term.forget_and_grade(&["bob_2", "cy"], Options::default()),
        "grades.csv was not as foml left it",
    );

    assert_eq!(term.grades(), ["ada,3,7,10"]);
    assert_eq!(names_in(&term, "out/feedback"), ["ada.html", "mine.html"]);
    assert!(
        !term.path("out/canvas-import.csv").exists()
            && !term.path("out/canvas-feedback.zip").exists()
    );
    let mut kept = Vec::from_iter(
        names_in(&term, "out/kept")
            .iter()
            .map(|name| term.output(&format!("kept/{name}"))),
    );
    kept.sort();
    assert_eq!(kept, ["annotated", "edited by hand", "my own report"]);
}

#[test]
fn pages_from_a_run_that_stopped_halfway_are_still_known_to_be_stale() {
    let term = Term::of(&["ada.zip", "bob.zip"]);
    let (out, record) = (term.path("out"), term.open_record(&[]).unwrap());
    let book = Gradebook::prepare(Options::default(), &out, &term.assignment, &record);
    let stopped = book.unwrap().write(|hand_in| {
        anyhow::ensure!(hand_in.student == "ada", "stopped");
        term.get_result(&record, hand_in)
    });
    assert!(
        stopped.is_err()
            && out.join("feedback/ada.html").exists()
            && !out.join("grades.csv").exists()
    );

    fs::remove_file(term.path("in/ada.zip")).unwrap();
    term.forget_and_grade(&["ada"], Options::default());
    assert_eq!(names_in(&term, "out/feedback"), ["bob.html"]);
    assert!(!out.join("kept").exists());
}

#[test]
fn an_input_is_never_one_of_the_files_that_are_written() {
    let term = Term::of(&["ada.zip"]);
    let roster = Some(term.write("out/grades.csv", "student\nada\n"));
    assert_has(
        &term.refusal(Options {
            roster,
            ..Options::default()
        }),
        "cannot be the roster",
    );
}
