//! `watch`, with no terminal.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};

use crate::support::{MEAN, Machine, PATIENCE};

struct Watch {
    process: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(machine: &Machine, arguments: &[&str]) -> Self {
        let mut command = machine.command("copy", arguments);
        let mut process = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { process, lines }
    }

    /// The next report has each of these texts, and no escape code.
    #[track_caller]
    fn reports(&self, texts: &[&str]) {
        let mut report = String::new();
        while !report.contains("\nWatching ") {
            report += &(self.lines.recv_timeout(PATIENCE).expect(&report) + "\n");
        }
        assert!(
            texts.iter().all(|text| report.contains(text)) && !report.contains('\x1b'),
            "{report}"
        );
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn each_way_of_saving_is_checked_and_a_pass_moves_on_until_all_have_passed() {
    let machine = Machine::with_copy();
    let file = |name: &str| machine.path("copy/exercises").join(name);
    let mut watch = Watch::start(&machine, &["watch"]);
    watch.reports(&[
        "01-mean: to do",
        "0 of 2 passed",
        "Watching exercises/01-mean.rs",
    ]);

    machine.answer("x.sum()");
    watch.reports(&["This is the sum."]);

    // A draft renamed over the file.
    let code = machine.read("copy/exercises/01-mean.rs");
    fs::write(file("draft.tmp"), code.replace("x.sum()", "nonsense")).unwrap();
    fs::rename(file("draft.tmp"), file("01-mean.rs")).unwrap();
    watch.reports(&["does not compile"]);

    // The old file moved aside, and a new one written.
    fs::rename(file("01-mean.rs"), file("01-mean.rs~")).unwrap();
    machine.answer("x.mean()");
    watch.reports(&[
        "01-mean: passed",
        "01-other: to do",
        "1 of 2 passed",
        "Watching exercises/01-other.rs",
    ]);

    fs::copy(file("01-mean.rs"), file("01-other.rs")).unwrap();
    watch.reports(&["01-other: passed", "Every exercise has passed"]);
    assert!(watch.process.wait().unwrap().success());
}

#[test]
fn it_follows_the_student_to_another_exercise_and_the_course_through_an_update() {
    let machine = Machine::with_copy();
    let watch = Watch::start(&machine, &["watch", "01-other"]);
    watch.reports(&["Watching exercises/01-other.rs"]);
    machine.answer("x.max()");
    watch.reports(&["01-mean: failed", "Watching exercises/01-mean.rs"]);

    machine.write("course/exercises/01-open/3-late.rs", MEAN);
    machine.foml("copy", &["update"]).exits(0);
    watch.reports(&[
        "The course was updated",
        "0 of 3 passed",
        "Watching exercises/01-mean.rs",
    ]);
    machine.write("copy/exercises/01-late.rs", "nonsense");
    watch.reports(&["01-late: does not compile"]);
}

#[test]
fn watching_starts_at_an_open_assignment_and_can_keep_to_it() {
    let machine = Machine::with_copy();
    machine.assign("hw1");
    machine.release("hw1", &[]).exits(0);
    machine
        .foml("copy", &["update", "../private/hw1/hw1.zip"])
        .exits(0);
    Watch::start(&machine, &["watch"])
        .reports(&["Watching exercises/hw1-mean.rs", "0 of 3 passed"]);

    let watch = Watch::start(&machine, &["watch", "hw1"]);
    watch.reports(&["Watching exercises/hw1-mean.rs", "0 of 1 passed"]);
    machine.edit("copy/exercises/hw1-mean.rs", "todo!()", "x.mean()");
    watch.reports(&["Every exercise has passed"]);
}
