//! `foml doctor`, on caches that the tests make.

use std::fs;
use std::path::Path;
use std::process::Command;

use foml_kit::cache;

fn doctor(cache: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foml"));
    command.arg("doctor").env("FOML_CACHE", cache);
    command.current_dir(cache);
    command
}

fn run(command: &mut Command) -> (bool, String) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), text)
}

#[track_caller]
fn assert_line(report: &str, name: &str, verdict: &str, remedy: &str) {
    let start = format!("{verdict:6}  {name} ");
    let is_it = |line: &str| line.starts_with(&start) && line.contains(remedy);
    assert!(report.lines().any(is_it), "{report}");
}

/// Fills a folder as `foml` does, under its lock.
fn fill(folder: &Path) -> fs::File {
    let lock = cache::lock(folder).unwrap();
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("built"), "bytes").unwrap();
    lock
}

#[test]
fn what_is_not_yet_set_up_is_no_fault_and_is_not_installed_by_looking() {
    let empty = tempfile::tempdir().unwrap();
    let (_, report) = run(&mut doctor(empty.path()));
    assert_line(&report, "Rust", "ok", "rustc 1.");
    assert_line(&report, "Python", "ok", "Python 3.");
    assert_line(&report, "Kernel", "absent", "foml lab");
    assert_line(&report, "JupyterLab", "absent", "foml lab");
    assert_line(&report, "Course", "absent", "foml init");
    assert!(!empty.path().join("evcxr").exists());
}

#[test]
fn each_fault_is_reported_with_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let settings = "title = \"T\"\nlessons = [\"01-gone\"]\n";
    fs::write(folder.path().join("course.toml"), settings).unwrap();
    let mut command = doctor(folder.path());
    command.env("PATH", folder.path());
    let (is_sound, report) = run(command.env("FOML_CACHE", folder.path().join("course.toml")));
    assert!(!is_sound);
    assert_line(&report, "Rust", "FAULT", "https://rustup.rs");
    assert_line(&report, "Python", "FAULT", "install it");
    assert_line(&report, "Cache", "FAULT", "set FOML_CACHE");
    assert_line(&report, "Course", "FAULT", "01-gone.ipynb is missing");
}

#[test]
fn clearing_waits_for_nothing_to_be_in_use_and_spares_what_is_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let ours = ["evcxr", "exercises/0123", "live"];
    // A cache may have been put in a folder that holds work.
    let theirs = ["exercises/08-projection", "jupyter/config", "rustdoc"];
    for name in theirs {
        fs::create_dir_all(path(name)).unwrap();
    }
    let mut locks = Vec::from(ours.map(|name| fill(&path(name))));
    let in_use = locks.pop().unwrap();
    locks.iter().for_each(|lock| lock.unlock().unwrap());

    let (has_cleared, message) = run(doctor(folder.path()).arg("--clear-caches"));
    assert!(!has_cleared && message.contains("in use"), "{message}");
    assert!(ours.iter().all(|name| path(name).join("built").exists()));

    in_use.unlock().unwrap();
    let (has_cleared, message) = run(doctor(folder.path()).arg("--clear-caches"));
    assert!(has_cleared, "{message}");
    assert!(ours.iter().all(|name| !path(name).exists()));
    assert!(theirs.iter().all(|name| path(name).is_dir()));
}
