//! Kills, of the grader and of what it runs.

use std::fs;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::linux::{Process, processes, wait_for};
use crate::office::{MEAN, Office, success};

/// Sleeps before `main`, so that the harness cannot end it, and tries to cut its tie to the grader.
const LINGERS: &str = r#"
    unsafe extern "C" { safe fn close(file: i32) -> i32; safe fn setsid() -> i32; }
    extern "C" fn linger() {
        close(0);
        setsid();
        std::thread::spawn(|| loop { std::thread::park() });
        std::thread::sleep(std::time::Duration::from_secs(1000));
    }
    #[used] #[unsafe(link_section = ".init_array")] static FIRST: extern "C" fn() = linger;
    x.mean() // endless"#;
const COMPILES_FOR_EVER: &str =
    "#[allow(long_running_const_eval)] static C: () = loop {}; x.mean() // endless";

fn start(office: &Office) -> Child {
    let mut grade = office.grade("600");
    grade
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// The grader's compiler or program, as `file` is `main.rs` or `program`, for the endless answer.
fn endless(grader: &Child, file: &str) -> Option<Process> {
    processes().find(|process| {
        let mut arguments = process.arguments.iter().take(2);
        let own = arguments.find(|argument| argument.ends_with(file));
        let code = own.map(|own| own.with_file_name("exercises").join("hw-mean.rs"));
        let is_endless = |code| fs::read_to_string(code).is_ok_and(|code| code.contains("endless"));
        process.parent == grader.id() && code.is_some_and(is_endless)
    })
}

#[test]
fn nothing_outlives_a_killed_grader() {
    for (body, file) in [(LINGERS, "program"), (COMPILES_FOR_EVER, "main.rs")] {
        let office = Office::new(&[MEAN]);
        office.hand_in("ada", MEAN, body);
        let mut grader = start(&office);
        let child = wait_for(|| endless(&grader, file));
        let threads = || {
            fs::read_dir(format!("/proc/{}/task", child.id))
                .unwrap()
                .count()
        };
        wait_for(|| (threads() > 1).then_some(()));
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_for(|| {
            processes()
                .all(|it| it.arguments != child.arguments)
                .then_some(())
        });
    }
}

#[test]
fn a_compiler_or_program_that_is_killed_from_outside_gives_no_mark_and_is_tried_again() {
    for (body, file) in [(LINGERS, "program"), (COMPILES_FOR_EVER, "main.rs")] {
        let office = Office::new(&[MEAN]);
        office.hand_in("ada", MEAN, body);
        office.hand_in("bob", MEAN, "x.mean()");
        let mut grader = start(&office);
        let status = wait_for(|| {
            if let Some(child) = endless(&grader, file) {
                kill_process(Pid::from_raw(child.id).unwrap(), Signal::KILL).ok();
            }
            grader.try_wait().unwrap()
        });
        assert!(!status.success());
        let marks = office.marks("total");
        assert_eq!(marks.get("ada").copied().flatten(), None);
        assert_eq!(marks["bob"], Some(MEAN.points));
        assert!(office.all_text("out").contains("stopped from outside"));
        assert_eq!(
            fs::read_dir(office.path("out/.grading/results"))
                .unwrap()
                .count(),
            1
        );
    }
}

#[test]
fn two_graders_on_one_folder_take_turns() {
    let office = Office::new(&[MEAN]);
    for student in ["ada", "bob", "cy"] {
        office.hand_in(student, MEAN, "x.mean()");
    }
    let mut printed = std::thread::scope(|scope| {
        let graders = [(); 2].map(|()| scope.spawn(|| success(&mut office.grade("1"))));
        graders.map(|grader| grader.join().unwrap())
    });
    printed.sort_by_key(|printed| printed.contains("Graded 3 answers"));
    assert!(printed[0].contains("Graded 0 answers") && printed[1].contains("Graded 3 answers"));
    assert!(
        office
            .marks("total")
            .values()
            .all(|mark| *mark == Some(MEAN.points))
    );
}
