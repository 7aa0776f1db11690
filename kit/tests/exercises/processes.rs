//! Nothing that a student's code starts outlives its check.

use std::fs::File;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Machine, PATIENCE};

/// Starts a check of code that starts a second process, and goes on to `rest` once that is running.
/// Each process holds a lock, which the system releases only when the process is gone.
fn check_with_a_child(machine: &Machine, rest: &str) -> Child {
    let (lock, started) = (machine.path("lock"), machine.path("started"));
    machine.write("lock", "");
    machine.answer(&format!(
        r#"let file = std::fs::File::open({lock:?}).unwrap();
        file.lock_shared().unwrap();
        if std::env::var_os("CHILD").is_some() {{
            std::fs::write({started:?}, "").unwrap();
            // Long enough to fail the test, and no longer.
            std::thread::sleep(std::time::Duration::from_secs(700));
            std::process::exit(0);
        }}
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child.args(std::env::args_os().skip(1)).env("CHILD", "yes");
        // Its input never closes, so it does not end itself.
        let (reader, writer) = std::io::pipe().unwrap();
        child.stdin(reader).stdout(writer).spawn().unwrap();
        while !std::path::Path::new({started:?}).exists() {{ std::thread::yield_now() }}
        {rest}"#
    ));
    let mut command = machine.command("copy", &["check", "01-mean"]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut foml = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| {
        let has_ended = foml.try_wait().unwrap().is_some();
        assert!(started.exists() || !has_ended);
        started.exists()
    });
    foml
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn assert_nothing_is_left(machine: &Machine) {
    let lock = File::open(machine.path("lock")).unwrap();
    wait_until(|| lock.try_lock().is_ok());
}

#[test]
fn a_process_that_the_code_started_ends_with_an_answer_or_a_timeout() {
    for (rest, passes) in [("x.mean()", true), ("loop { std::thread::park() }", false)] {
        let machine = Machine::with_copy();
        assert_eq!(
            check_with_a_child(&machine, rest).wait().unwrap().success(),
            passes
        );
        assert_nothing_is_left(&machine);
    }
}

#[test]
fn an_endless_loop_and_its_child_end_when_foml_is_killed() {
    let machine = Machine::with_copy();
    let mut foml = check_with_a_child(&machine, "loop { std::thread::park() }");
    foml.kill().unwrap();
    foml.wait().unwrap();
    assert_nothing_is_left(&machine);
}

#[cfg(unix)]
#[test]
fn a_signal_to_the_commands_whole_group_ends_everything() {
    let machine = Machine::with_copy();
    let mut foml = check_with_a_child(&machine, "loop { std::thread::park() }");
    // Ctrl-C does this with INT, which tests that run in the background are made to ignore.
    let interrupt = format!("kill -s TERM -- -{}", foml.id());
    crate::support::run(&mut machine.program("sh", ".", &["-c", &interrupt])).exits(0);
    assert_eq!(foml.wait().unwrap().code(), None);
    assert_nothing_is_left(&machine);
}
