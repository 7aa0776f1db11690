//! Hidden cases, feedback and regrades.

use std::os::unix::fs::MetadataExt;

use foml_kit::archive::Archive;
use foml_kit::exercise::cases::Cases;
use foml_kit::teach::gradescope::autograder::{PAPER, Paper};

use crate::office::{CENTRE, MEAN, Office, SEED, failure, success};

/// The visible and the hidden inputs of `hw-mean`, without the worked example, which is in both.
pub fn inputs(office: &Office) -> [Vec<Vec<f64>>; 2] {
    success(&mut office.foml(&[
        "teach",
        "gradescope",
        "--assignment",
        "hw",
        "--time-limit",
        "1",
    ]));
    let mut zip = Archive::open(&office.path("autograder.zip"), 10).unwrap();
    let paper: Paper = serde_json::from_slice(&zip.read(PAPER).unwrap()).unwrap();
    [&paper.tasks[0].visible, &paper.tasks[0].hidden].map(|Cases { groups, .. }| {
        let cases = groups.iter().flat_map(|group| &group.cases);
        cases.skip(1).map(|case| case.input.numbers()).collect()
    })
}

/// What code can write to show that it has seen an input.
pub const SIGHTING: &str = "format!(\"saw {:?} {:?} {:?}\", x[0], x[1], x[2])";

pub fn sighting(x: &[f64]) -> String {
    format!("saw {:?} {:?} {:?}", x[0], x[1], x[2])
}

#[test]
fn marks_come_from_hidden_cases_and_feedback_from_visible_ones() {
    let office = Office::new(&[MEAN]);
    let [visible, hidden] = inputs(&office);
    let is_known = format!(
        "x.len() == 3 || {:?}.contains(&x.sum())",
        Vec::from_iter(visible.iter().map(|x| x.iter().sum::<f64>()))
    );
    let is_known = is_known.replace("x.sum()", "x.iter().sum::<f64>()");
    let unless_known = |what: &str| format!("if !({is_known}) {{ {what}; }} x.mean()");
    office.hand_in("memorises", MEAN, &unless_known("return 0.0"));
    office.hand_in(
        "panics",
        MEAN,
        &unless_known(&format!("panic!(\"{{}}\", {SIGHTING})")),
    );
    office.hand_in(
        "exits",
        MEAN,
        &unless_known("std::process::exit(x.len() as i32)"),
    );
    office.hand_in(
        "prints",
        MEAN,
        &format!("println!(\"{{}}\", {SIGHTING}); if x.len() == 3 {{ 4.0 }} else {{ x[0] }}"),
    );
    office.hand_in("mistaken", MEAN, MEAN.mistake.0);
    office.hand_in("misspells", MEAN, "x.maen()");
    success(&mut office.grade("1"));

    assert!(
        office
            .marks("total")
            .values()
            .all(|mark| *mark == Some(0.0))
    );
    let out = office.all_text("out");
    assert!(out.contains(&sighting(&visible[0])));
    assert!(hidden.iter().all(|x| !out.contains(&sighting(x))));
    for private in [SEED, "panicked", "exit status", "Crashed"] {
        assert!(
            !office.all_text("out/feedback").contains(private),
            "{private}"
        );
    }
    for feedback in [
        "but not all of the hidden ones",
        MEAN.mistake.1,
        "no method named",
        "exercises/hw-mean.rs:4",
    ] {
        assert!(
            office.all_text("out/feedback").contains(feedback),
            "{feedback}"
        );
    }
}

#[test]
fn a_regrade_runs_only_what_changed() {
    let office = Office::new(&[MEAN, CENTRE]);
    for student in ["ada", "bob", "cy"] {
        office.hand_in(student, MEAN, MEAN.right[0]);
        office.hand_in(student, CENTRE, CENTRE.right[0]);
    }
    let regrade = |answers: &str, totals: [f64; 3]| {
        let printed = success(&mut office.grade("1"));
        assert!(printed.contains(&format!("Graded {answers}")), "{printed}");
        assert_eq!(
            Vec::from_iter(office.marks("total").into_values().flatten()),
            totals
        );
    };
    regrade("6 answers", [5.0, 5.0, 5.0]);
    regrade("0 answers", [5.0, 5.0, 5.0]);
    office.hand_in("bob", MEAN, MEAN.mistake.0);
    regrade("1 answer", [5.0, 3.0, 5.0]);
    office.edit("hw/centre.rs", "POINTS: u32 = 3", "POINTS: u32 = 7");
    regrade("3 answers", [9.0, 7.0, 9.0]);
    office.edit("hw/assignment.toml", SEED, &SEED.to_uppercase());
    regrade("6 answers", [9.0, 7.0, 9.0]);
}

#[test]
fn latecomer_run_regrades_stored_hand_ins_with_the_stored_time_limit() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, MEAN.right[0]);
    office.hand_in("bob", MEAN, "x.mean() + 1e-4");
    success(&mut office.grade("1"));
    assert_eq!(
        office.read("out/grades.csv"),
        "student,hw-mean,total\nada,2,2\nbob,0,0\n"
    );
    let grade = |options: &[&str]| {
        let mut grade = office.foml(&["teach", "grade", "submissions", "--assignment", "hw"]);
        success(grade.args(["--out", "out"]).args(options))
    };

    std::fs::remove_dir_all(office.path("submissions")).unwrap();
    office.hand_in("cy", MEAN, MEAN.right[1]);
    let summary = grade(&[]);
    assert!(
        summary.contains("Graded 1 answer, and kept the results of 2 more"),
        "{summary}"
    );

    office.edit("hw/mean.rs", "relative(1e-9)", "relative(1e-3)");
    grade(&["--forget", "ada"]);
    assert_eq!(
        office.read("out/grades.csv"),
        "student,hw-mean,total\nbob,2,2\ncy,2,2\n"
    );
}

#[test]
fn chosen_exercises_keep_their_seed_in_the_output_folder() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, "x.mean()");
    let grade = |out: &str| {
        let mut grade = office.foml(&["teach", "grade", "../submissions", "--only", "hw-mean"]);
        success(grade.args(["--out", out]).current_dir(office.path("hw")))
    };
    assert!(grade("../out").contains("Graded 1 answer"));
    assert!(grade("../out").contains("Graded 0 answers"));
    assert_eq!(office.marks("total")["ada"], Some(MEAN.points));
    grade("../other");
    assert_ne!(
        office.read("out/.grading/seed.json"),
        office.read("other/.grading/seed.json")
    );
}

#[test]
fn a_seed_on_which_a_right_solution_fails_is_passed_over() {
    let office = Office::new(&[MEAN]);
    let [_, first] = inputs(&office);
    let unlucky = format!(
        "if x.as_slice() == {:?} {{ 0.0 }} else {{ x.mean() }}",
        first[0]
    );
    office.edit("hw/mean.rs", "x.mean()", &unlucky);
    office.hand_in("ada", MEAN, &unlucky);
    success(&mut office.grade("1"));
    assert_eq!(office.marks("total")["ada"], Some(MEAN.points));
    assert_eq!(inputs(&office), inputs(&office));

    office.edit("hw/mean.rs", &unlucky, "x.mean() + 1.0");
    assert!(failure(&mut office.grade("1")).contains("none of 20 seeds"));
}

#[test]
fn one_assignments_adjustments_are_never_applied_to_another() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, "x.mean()");
    office.write("out/adjustments.csv", "student,set\nada,1\n");
    success(&mut office.grade("1"));
    let marks = office.read("out/grades.csv");
    office.edit("hw/assignment.toml", "name = 'hw'", "name = 'next'");
    assert!(failure(&mut office.grade("1")).contains("holds the marks of \"hw\""));
    assert_eq!(office.read("out/grades.csv"), marks);
}

#[test]
fn marks_and_hidden_cases_are_kept_from_students_and_other_users() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, "x.mean()");
    for course in ["ml", "public"] {
        office.write(
            &format!("{course}/course.toml"),
            "title = 'ML'\nlessons = []",
        );
    }
    office.write("public/.foml/copy.json", "");
    for command in [
        &["teach", "grade", "submissions"][..],
        &["teach", "gradescope"],
    ] {
        let into =
            |out: &str| office.foml(&[command, &["--assignment", "hw", "--out", out]].concat());
        for out in ["ml/data/hw", "public/hw"] {
            assert!(failure(&mut into(out)).contains("could reach students"));
            assert!(!office.path(out).exists());
        }
        let out = format!("new/{}", command[1]);
        success(&mut into(&out));
        assert_eq!(office.path(&out).metadata().unwrap().mode() & 0o077, 0);
    }
}

#[test]
fn git_stages_neither_marks_nor_autograders_in_a_course() {
    let office = Office::new(&[MEAN]);
    office.hand_in("ada", MEAN, "x.mean()");
    office.write("ml/course.toml", "title = 'ML'\nlessons = []");
    office.write("ml/.gitignore", "/target");
    let create_command = |arguments: &[&str]| {
        let mut teach = office.foml(&["teach"]);
        teach.args(arguments).args(["--assignment", "../hw"]);
        teach.current_dir(office.path("ml"));
        teach
    };
    success(&mut create_command(&[
        "grade",
        "../submissions",
        "--out",
        "hw1-marks",
    ]));
    success(&mut create_command(&["gradescope"]));
    success(&mut create_command(&[
        "gradescope",
        "--out",
        "zips/hw [1].zip",
    ]));
    let into_root = &["grade", "../submissions", "--out", "."];
    assert!(failure(&mut create_command(into_root)).contains("could reach students"));

    let run_git = |arguments: &[&str]| {
        success(
            std::process::Command::new("git")
                .args(arguments)
                .current_dir(office.path("ml")),
        )
    };
    run_git(&["init", "--quiet"]);
    run_git(&["add", "--all"]);
    assert_eq!(
        run_git(&["ls-files"]),
        ".gitignore\ncourse.toml\nzips/.gitignore\n"
    );
    assert!(office.read("ml/.gitignore").starts_with("/target\n"));
}
