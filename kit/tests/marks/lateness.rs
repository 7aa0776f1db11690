//! Work is due on 13 March 2027 at 23:59 in New York, which is 04:59 the next day in UTC.

use foml_kit::teach::marks::Options;

use crate::support::*;

fn at(term: &Term, time: &str) -> Options {
    term.times(&format!("student,submitted\nada,\"{time}\"\n"))
}

#[test]
fn a_time_costs_the_same_however_it_is_written() {
    let term = Term::of(&["ada.zip"]).with_late_policy();
    for (time, total) in [
        ("2027-03-13 23:59:59", 10),
        ("2027-03-14 00:00", 9),
        ("2027-03-14T04:59:30.5Z", 10),
        ("2027-03-14T05:00:00Z", 9),
        ("2027-03-13 20:59:00 -0800", 10),
        ("2027-03-13 21:00:00 -0800", 9),
        ("2027-03-14T10:29+05:30", 10),
        ("2027-03-14 04:59 UTC", 10),
        ("2027-03-14 05:59 Europe/Paris", 10),
        ("Saturday, 13 March 2027, 11:59 PM", 10),
        ("Sunday, 14 March 2027, 12:00 AM", 9),
        ("13 Mar 2027 12:30 pm", 10),
        ("March 14th, 2027 at 12:01\u{202f}am", 9),
        ("3/14/2027 0:01", 9),
        ("14/03/2027 00:01", 9),
        ("01.03.2027 10:00", 10),
        // The clocks went forward, so 24 hours end at 00:59.
        ("2027-03-15 00:59", 9),
        ("2027-03-15 01:00", 8),
        ("2027-03-17 01:00", 0),
    ] {
        term.grade(at(&term, time));
        assert_eq!(term.grades(), [format!("ada,3,7,{total}")], "{time}");
    }
}

#[test]
fn a_time_that_could_mean_two_things_is_refused_by_name() {
    let term = Term::of(&["ada.zip"]).with_late_policy();
    for (time, cause) in [
        (
            "03/04/2027 10:00",
            "\"03/04/2027\" could be 3 April or 4 March",
        ),
        ("13/03/27 10:00", "four digits"),
        ("2027-03-13", "no time of day"),
        ("2027-03-13 23:00 CST", "\"CST\" is not one time zone"),
        ("2027-03-14 02:30", "the clocks change"),
        ("2026-11-01 01:30", "the clocks change"),
        ("2027-02-30 10:00", "not a date"),
        ("2027-03-13 25:00", "not a time of day"),
        ("46459.99", "not a date"),
    ] {
        let refusal = term.refusal(at(&term, time));
        assert_has(&refusal, "times.csv: line 2");
        assert_has(&refusal, cause);
    }
    let twice = "student,submitted\nada,2027-03-13 10:00\nada,2027-03-15 10:00\n";
    assert_has(
        &term.refusal(term.times(twice)),
        "line 3 gives ada a second time",
    );
}

#[test]
fn an_export_made_in_another_zone_is_read_in_that_zone() {
    let term = Term::of(&["ada.zip"]).with_late_policy();
    let times = term.times("Email,Date,Time\nada@example.edu,2027-03-14,04:59\n");
    let said = term.grade(Options {
        time_zone: Some("Europe/London".into()),
        ..times
    });
    assert_eq!(term.grades(), ["ada,3,7,10"]);
    assert_has(&said, "read as Europe/London");
}

#[test]
fn a_student_whom_the_times_leave_out_waits_for_a_total() {
    let term = Term::of(&["ada.zip", "bob.zip"]).with_late_policy();
    let said =
        term.grade(term.times("student,submitted\nada,2027-03-13 10:00\nbbo,2027-03-15 10:00\n"));
    assert_eq!(term.grades(), ["ada,3,7,10", "bob,3,7,"]);
    assert_has(&said, "bob: the file of times has none");
    assert_has(&said, "bbo: has a time, but is not among the students");
}

#[test]
fn canvas_s_late_mark_holds_back_the_total_until_it_is_settled() {
    let term = Term::of(&[
        "ada_LATE_1_51_a.zip",
        "bob_LATE_2_52_a.zip",
        "cy_LATE_3_53_a.zip",
        "di_4_54_a.zip",
    ])
    .with_late_policy();
    assert_has(
        &term.grade(Options::default()),
        "ada_1: Canvas marks it late, but not by how much",
    );
    assert_eq!(
        term.grades(),
        ["ada_1,3,7,", "bob_2,3,7,", "cy_3,3,7,", "di_4,3,7,10"]
    );
    assert_eq!(term.output("canvas-import.csv").lines().count(), 3);
    assert_eq!(term.zipped_output("canvas-feedback.zip").len(), 1);

    term.write(
        "out/adjustments.csv",
        "student,extension\nbob_2,waived\ncy_3,2 days\n",
    );
    term.grade(term.times("id,submitted\n1,2027-03-15 12:00\n"));
    assert_eq!(
        term.grades(),
        ["ada_1,3,7,8", "bob_2,3,7,10", "cy_3,3,7,", "di_4,3,7,10"]
    );
}

#[test]
fn without_a_due_time_canvas_s_late_mark_costs_nothing_and_is_listed() {
    let mut term = Term::of(&["ada_LATE_1_51_a.zip"]).with_late_policy();
    term.assignment.deadline = None;
    assert_has(
        &term.grade(Options::default()),
        "ada_1: is late in Canvas; no late policy applies",
    );
    assert_eq!(term.grades(), ["ada_1,3,7,10"]);
    assert_has(
        &term.refusal(at(&term, "2027-03-15 12:00")),
        "times need a due time",
    );
}

#[test]
fn a_regrade_keeps_the_times_until_told_to_drop_them() {
    let term = Term::of(&["ada.zip"]).with_late_policy();
    term.grade(at(&term, "2027-03-14 12:00"));
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,3,7,9"]);

    std::fs::remove_file(term.path("times.csv")).unwrap();
    assert_has(&term.refusal(Options::default()), "which the last run used");
    let said = term.grade(assume_on_time());
    assert_eq!(term.grades(), ["ada,3,7,10"]);
    assert_has(&said, "1 hand-in with no time, counted as on time");
}

#[test]
fn late_policy_without_times_withholds_totals_and_reports_it() {
    let term = Term::of(&["ada.zip", "Wei Li_22_assignsubmission_file_a.zip"]).with_late_policy();
    let summary = term.grade(term.roster("name,login\nAda,ada\nWei Li,wli\n"));
    assert_eq!(term.grades(), ["ada,3,7,", "Wei Li_22,3,7,"]);
    assert!(!term.path("out/moodle-import.csv").exists());
    for text in [
        summary,
        term.output("attention.csv"),
        term.output("report.html"),
    ] {
        assert_eq!(text.matches("but no file of times").count(), 2, "{text}");
        assert_has(&text, "--times none");
    }

    term.grade(assume_on_time());
    term.grade(Options::default());
    assert_eq!(term.grades(), ["ada,3,7,10", "Wei Li_22,3,7,10"]);
    for name in ["attention.csv", "report.html"] {
        assert_has(
            &term.output(name),
            "2 hand-ins with no time, counted as on time",
        );
    }
}

#[test]
fn summary_has_one_line_for_a_large_class_without_times() {
    let term = Term::new().with_late_policy();
    for index in 0..30 {
        term.hand_in(&format!("s{index:02}.zip"), perfect());
    }
    let summary = term.grade(Options::default());
    assert_has(&summary, "s00 and 29 others: there is a late policy");
    assert_eq!(summary.matches("there is a late policy").count(), 1);
    assert_eq!(
        term.output("attention.csv").matches(",no mark,").count(),
        30
    );
}
