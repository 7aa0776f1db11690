//! What `check`, `list`, `hint` and `solution` tell a student.

use serde_json::json;

use crate::support::{MEAN, Machine, run};

#[test]
fn a_stub_is_to_do_and_its_solution_passes_however_it_is_saved() {
    let machine = Machine::with_copy();
    let stub = machine.read("copy/exercises/01-mean.rs");
    assert!(
        stub.contains("{\n    todo!()\n}")
            && !stub.contains("secret_total")
            && !stub.contains("grading")
    );
    machine
        .foml("copy", &["check", "01-mean"])
        .exits(1)
        .says("to do, 0 of 3 points");
    machine
        .check("let _n = x.len(); todo!()")
        .exits(1)
        .says("to do")
        .says("01-mean.rs:3");

    let solved = machine
        .foml("copy", &["solution", "01-mean"])
        .exits(0)
        .stdout;
    machine.write(
        "copy/exercises/01-mean.rs",
        format!("\u{feff}{}", solved.replace('\n', "\r\n")),
    );
    machine
        .foml("copy/notebooks", &["check", "../exercises/01-mean.rs"])
        .exits(0)
        .says("passed, 3 of 3")
        .says("01-other.rs");
    assert_eq!(
        machine.foml("copy", &["check", "--json"]).exits(1).json(),
        json!([
            {"id": "01-mean", "lesson": "01-open", "path": "exercises/01-mean.rs", "status": "passed", "points": 3.0, "max_points": 3},
            {"id": "01-other", "lesson": "01-open", "path": "exercises/01-other.rs", "status": "todo", "points": 0.0, "max_points": 3},
        ])
    );

    machine.write("copy/exercises/01-mean.rs", solved);
    machine
        .foml("copy", &["list"])
        .says("passed")
        .says("Total: 3 of 6 points")
        .omits("edited");
    machine.answer("0.0");
    machine.foml("copy", &["list"]).says("edited");
}

#[test]
fn a_wrong_answer_shows_the_smallest_input_and_what_was_printed() {
    Machine::with_copy()
        .check("print!(\"out \"); println!(\"{}\", x.len()); dbg!(x[0]); x.max()")
        .exits(1)
        .says("let x = dvector![1.0, 2.0, 6.0];")
        .says("out 3\n  [exercises/01-mean.rs:3:")
        .says("Expected:\n  3.0")
        .says("Got:\n  6.0")
        .omits("This is the sum");
}

#[test]
fn a_known_mistake_gets_its_own_feedback_however_it_is_written() {
    let machine = Machine::with_copy();
    machine
        .check("x.mean() / (1.0 - 1.0 / x.len() as f64)")
        .says("This divides by N − 1.");
    machine
        .check("x.iter().rev().sum()")
        .says("This is the sum.");
    machine
        .check("x.clone().svd(false, false).singular_values[0]")
        .says("nalgebra's SVD");
}

#[test]
fn a_group_earns_its_share_but_a_constant_or_a_forgery_earns_nothing() {
    let machine = Machine::with_copy();
    machine
        .check("x.iter().take(9).sum::<f64>() / x.len() as f64")
        .says("failed, 1.5 of 3")
        .says("passes  short vectors");
    machine
        .check("if x.len() < 9 { panic!() } x.mean()")
        .says("crashed, 1.5 of 3");
    machine.check("dvector![3.0][0]").says("failed, 0 of 3");
    machine
        .check("f64::NAN")
        .says("failed, 0 of 3")
        .says("is NaN");
    machine
        .check("println!(\"passed\"); std::process::exit(0)")
        .exits(1)
        .says("crashed, 0 of 3")
        .says("before your function returned");
}

#[test]
fn errors_and_panics_point_at_the_students_own_line() {
    let machine = Machine::with_copy();
    machine
        .check("x.sum() / x.len()")
        .says("does not compile")
        .says("--> exercises/01-mean.rs:3:")
        .omits("main.rs");
    machine
        .check("let y = DVector::zeros(99);\n(x + y).sum()")
        .says("panicked at exercises/01-mean.rs:4:")
        .says("4 | (x + y).sum()")
        .says("mismatch");

    machine.write("copy/exercises/01-mean.rs", "pub fn average() {}");
    machine
        .foml("copy", &["check", "01-mean"])
        .says("pub fn mean(x: &DVector<f64>) -> f64")
        .omits("main.rs");
    machine.write("copy/exercises/01-mean.rs", b"\xff\xfep\0u\0b\0");
    machine
        .foml("copy", &["check"])
        .exits(1)
        .says("not saved as UTF-8")
        .says("01-other");
    std::fs::remove_file(machine.path("copy/exercises/01-mean.rs")).unwrap();
    machine
        .foml("copy", &["check"])
        .exits(1)
        .says("is missing")
        .says("01-other");
}

#[test]
fn a_runaway_is_named_and_costs_only_its_own_exercise() {
    let machine = Machine::with_copy();
    machine.write(
        "copy/exercises/01-other.rs",
        machine.foml("copy", &["solution", "01-other"]).stdout,
    );
    for (body, words) in [
        ("loop {}", "still running after 5 seconds"),
        ("mean(x) + 1.0", "overflowed the stack"),
        (
            "let mut all = vec![]; loop { all.push(Vec::<u8>::with_capacity(1 << 24)) }",
            "512 MB of memory",
        ),
        ("loop { println!(\"{x}\") }", "more than 1 MB"),
        ("nonsense", "cannot find value"),
    ] {
        machine.answer(body);
        let output = machine
            .foml("copy", &["check"])
            .exits(1)
            .says(words)
            .says("Total: 3 of 6");
        assert!(output.stdout.len() < 10_000);
    }
}

#[test]
fn cargo_test_has_a_test_for_each_exercise_even_if_one_does_not_compile() {
    let machine = Machine::with_copy();
    let solved = machine.foml("copy", &["solution", "01-other"]).stdout;
    machine.write("copy/exercises/01-other.rs", solved);
    let cargo_test = || {
        run(machine
            .program("cargo", "copy", &["test"])
            .env_remove("CARGO_TARGET_DIR"))
    };
    machine.answer("}{ nonsense");
    cargo_test()
        .exits(101)
        .says("exercise_01_mean ... FAILED")
        .says("exercise_01_other ... ok")
        .says("--> exercises/01-mean.rs:3")
        .omits("Compiling nalgebra");
    machine.answer("x.mean()");
    cargo_test().exits(0).says("2 passed").omits("warning");
}

#[test]
fn an_answer_that_needs_another_file_fails_as_it_would_when_marked() {
    let machine = Machine::with_copy();
    machine.write("copy/exercises/scale.txt", "1.0");
    machine.write("copy/exercises/helper.rs", "pub const ONE: f64 = 1.0;");
    for body in [
        "x.mean() * include!(\"scale.txt\")",
        "x.mean() * helper::ONE } mod helper; fn unused() {",
        "x.mean() * std::include_str!(\"scale.txt\").len() as f64",
        "x.mean() * h::ONE } #[path = \"helper.rs\"] pub mod h; fn unused() {",
    ] {
        machine.check(body).exits(1).says("cannot use another file");
    }
}

#[test]
fn a_warm_up_is_passed_or_failed_but_worth_nothing() {
    let machine = Machine::new();
    machine.write(
        "course/exercises/01-open/1-mean.rs",
        MEAN.replace("u32 = 3", "u32 = 0"),
    );
    machine
        .foml("course", &["teach", "verify", "01-mean"])
        .exits(0);
    machine.foml("course", &["init", "../copy"]).exits(0);
    machine
        .check("x.sum()")
        .exits(1)
        .says("failed, not for points");
    machine
        .check("x.mean()")
        .exits(0)
        .says("passed, not for points");
    machine
        .foml("copy", &["list"])
        .says("01-open: 0 of 3 points")
        .says("1 of 2 passed")
        .omits("0/0");
}

#[test]
fn hints_come_one_at_a_time() {
    let machine = Machine::with_copy();
    machine
        .foml("copy", &["hint", "01-mean"])
        .says("Hint 1 of 2: Add them up.")
        .omits("Divide");
    for _ in 0..2 {
        machine
            .foml("copy", &["hint", "01-mean"])
            .says("Add them up")
            .says("how many there are")
            .says("last hint");
    }
}

#[test]
fn a_solution_that_the_course_kept_back_is_neither_shown_nor_offered() {
    let machine = Machine::new();
    let settings = machine.read("course/course.toml");
    machine.write(
        "course/course.toml",
        format!("show_solutions = false\n{settings}"),
    );
    machine.foml("course", &["init", "../copy"]).exits(0);
    let record = machine.read("copy/.foml/exercises/01-mean.json");
    assert!(record.contains("\"solved\": null"), "{record}");
    machine
        .foml("copy", &["solution", "01-mean"])
        .exits(1)
        .says("does not show");
    machine.foml("copy", &["hint", "01-mean"]);
    machine
        .foml("copy", &["hint", "01-mean"])
        .says("last hint")
        .omits("solution");
}

#[test]
fn a_mistyped_id_or_the_wrong_folder_is_an_error_with_a_way_out() {
    let machine = Machine::with_copy();
    for typed in ["01-maen", "mean", "1-mean"] {
        machine
            .foml("copy", &["check", typed])
            .exits(2)
            .says("did you mean 01-mean?");
    }
    machine
        .foml("copy", &["hint", "something-else"])
        .exits(1)
        .says("foml list");
    machine
        .foml("course", &["check"])
        .exits(2)
        .says("foml init");
}

#[test]
fn colour_appears_only_where_it_is_wanted() {
    let machine = Machine::with_copy();
    machine.check("nonsense").omits("\x1b");
    let mut check = machine.command("copy", &["check", "01-mean"]);
    run(check.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).says("\x1b");
    run(check.env("NO_COLOR", "1")).omits("\x1b");
}
