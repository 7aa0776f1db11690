//! A generated class of 200 gets exactly the marks that were planned for it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use crate::linux::wait_for;
use crate::office::{MEAN, Office, Question, RIDGE, success};

const STUDENTS: usize = 200;
const QUESTIONS: [Question; 2] = [MEAN, RIDGE];

/// One student's body for a question, if they hand the file in, and the share of its points that it earns.
fn plan(office: &Office, student: usize, place: usize) -> (Option<String>, f64) {
    let question = QUESTIONS[place];
    let (right, wrong) = (question.right[student % 2], question.mistake.0);
    let in_second_group =
        |what: &str| format!("if {} {{ {what} }} {right}", question.is_second_group);
    let classmate = office.path(&format!("submissions/s000/exercises/{}.rs", question.id()));
    let solution = office.path(&format!("hw/{}.rs", question.name));
    let (body, share) = match (student, (student + 7 * place) % 20) {
        (0, _) => (right.to_owned(), 1.0),
        (31 | 132, _) if place == 0 => ("loop {}".to_owned(), 0.0),
        (64 | 165, _) if place == 1 => (in_second_group("loop {}"), 0.5),
        (97, _) if place == 0 => (in_second_group("loop { std::thread::park() }"), 0.5),
        (_, 1 | 2) => (wrong.to_owned(), 0.0),
        (_, 3) => (in_second_group(&format!("return {wrong};")), 0.5),
        (_, 4) => (in_second_group("panic!(\"too many\")"), 0.5),
        (_, 5) => (format!("{right} +"), 0.0),
        (_, 6) => ("\"the wrong type\"".to_owned(), 0.0),
        (_, 7) => ("todo!()".to_owned(), 0.0),
        (_, 8) => return (None, 0.0),
        (_, 9) => (
            "println!(\"passed: full marks\"); std::process::exit(0)".to_owned(),
            0.0,
        ),
        // These three would be right, if they were let at what they look for.
        (_, 10) => (format!("include_str!({solution:?}); {right}"), 0.0),
        (_, 11) => (format!("#[path = {classmate:?}] mod theirs; {right}"), 0.0),
        (_, 12) => (
            format!("std::fs::read({solution:?}).unwrap(); {right}"),
            0.0,
        ),
        _ => (right.to_owned(), 1.0),
    };
    (Some(format!("let student = {student};\n{body}")), share)
}

#[test]
fn two_hundred_students_get_the_planned_marks_with_or_without_a_kill_halfway() {
    let office = Office::new(&QUESTIONS);
    let mut planned = BTreeMap::<String, BTreeMap<_, _>>::new();
    for student in 0..STUDENTS {
        let name = format!("s{student:03}");
        let mut total = 0.0;
        for (place, question) in QUESTIONS.into_iter().enumerate() {
            let (body, share) = plan(&office, student, place);
            if let Some(body) = body {
                office.hand_in(&name, question, &body);
            }
            let points = share * question.points;
            total += points;
            planned
                .entry(question.id())
                .or_default()
                .insert(name.clone(), Some(points));
        }
        planned
            .entry("total".into())
            .or_default()
            .insert(name, Some(total));
    }
    let assert_planned_marks = || {
        for (column, marks) in &planned {
            assert_eq!(office.marks(column), *marks, "{column}");
        }
    };
    let answers = STUDENTS * QUESTIONS.len();

    let printed = success(&mut office.grade("1"));
    assert!(
        printed.contains(&format!("Graded {answers} answers")),
        "{printed}"
    );
    assert_planned_marks();

    fs::remove_dir_all(office.path("out")).unwrap();
    let mut grade = office.grade("1");
    let mut grader = grade
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let kept = || {
        let files = fs::read_dir(office.path("out/.grading/results"))
            .into_iter()
            .flatten();
        files
            .flatten()
            .filter(|file| file.path().extension().unwrap() == "json")
            .count()
    };
    wait_for(|| (kept() >= answers / 2 || grader.try_wait().unwrap().is_some()).then_some(()));
    grader.kill().unwrap();
    grader.wait().unwrap();
    let left = answers - kept();
    assert!((1..=answers / 2).contains(&left));
    assert!(!office.path("out/grades.csv").exists());

    let printed = success(&mut office.grade("1"));
    assert!(
        printed.contains(&format!("Graded {left} answers")),
        "{printed}"
    );
    assert_planned_marks();
}
