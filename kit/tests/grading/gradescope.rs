//! The autograder's two scripts, run in Gradescope's layout under a folder of the test's own.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use foml_kit::archive::Archive;
use serde_json::json;

use crate::linux::{on_a_kernel_without, processes};
use crate::marking::{SIGHTING, inputs, sighting};
use crate::office::{CENTRE, MEAN, Office, RIDGE, SEED, cache, failure, success};

#[test]
fn the_zip_holds_no_solution_and_no_seed() {
    let office = Office::new(&[MEAN]);
    inputs(&office);
    let mut zip = Archive::open(&office.path("autograder.zip"), 10).unwrap();
    for path in Vec::from_iter(zip.paths().map(str::to_owned)) {
        let text = String::from_utf8(zip.read(&path).unwrap()).unwrap();
        for private in [SEED, "x.sum() / x.len()", "input_few"] {
            assert!(!text.contains(private), "{private} in {path}");
        }
    }
}

/// A copy of Rust that any user can read, where setup.sh will find it and so download none.
fn lend_rust(office: &Office) -> PathBuf {
    let sysroot = success(Command::new("rustc").arg("--print=sysroot"));
    let sysroot = Path::new(sysroot.trim());
    let programs = ["bin/rustc", "bin/cargo", "lib"].map(|part| sysroot.join(part));
    let files = programs.iter().flat_map(walkdir::WalkDir::new).flatten();
    for file in files.filter(|entry| entry.path().is_file()) {
        let part = file.path().strip_prefix(sysroot).unwrap();
        let copy = office.path("rust").join(part);
        if !part.starts_with("lib/rustlib/src") {
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            let linked = fs::hard_link(file.path(), &copy);
            linked
                .or_else(|_| fs::copy(file.path(), &copy).map(drop))
                .unwrap();
        }
    }
    office.path("rust/bin")
}

/// Unpacks the zip and runs setup.sh, as Gradescope does. Returns what a failure printed.
fn set_up(office: &Office) -> Result<(), String> {
    fs::set_permissions(office.path(""), Permissions::from_mode(0o755)).unwrap();
    let mut zip =
        zip::ZipArchive::new(fs::File::open(office.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(office.path("autograder/source")).unwrap();
    fs::copy(
        office.path("autograder/source/run_autograder"),
        office.path("autograder/run_autograder"),
    )
    .unwrap();
    // Spares building nalgebra again.
    for harness in fs::read_dir(cache().join("exercises")).unwrap().flatten() {
        let copy = office
            .path("autograder/foml/cache/exercises")
            .join(harness.file_name());
        foml_kit::cache::copy(
            &harness.path().join("target/debug"),
            &copy.join("target/debug"),
        )
        .ok();
    }
    let path = format!(
        "{}:{}",
        lend_rust(office).display(),
        std::env::var("PATH").unwrap()
    );
    let mut setup = Command::new(office.path("autograder/source/setup.sh"));
    setup
        .env("PATH", path)
        .env("CARGO_TARGET_DIR", cache().with_file_name("autograder"));
    // Cargo points this at the original Rust, which the copy would then take for its own.
    setup.env_remove("LD_LIBRARY_PATH");
    let output = setup.output().unwrap();
    output
        .status
        .success()
        .then_some(())
        .ok_or(String::from_utf8(output.stderr).unwrap())
}

fn run_autograder(office: &Office) -> Command {
    let mut run = Command::new(office.path("autograder/run_autograder"));
    run.env_clear()
        .env("PATH", "/usr/bin:/bin")
        .current_dir(office.path("autograder"));
    run
}

fn results(office: &Office) -> serde_json::Value {
    serde_json::from_str(&office.read("autograder/results/results.json")).unwrap()
}

/// Grades these bodies, in a container that has neither Landlock nor seccomp unless `has_both`.
fn submit(office: &Office, bodies: [&str; 3], has_both: bool) -> (Vec<f64>, String) {
    for (question, body) in [MEAN, RIDGE, CENTRE].iter().zip(bodies) {
        let file = format!(
            "autograder/submission/my work/exercises/{}.rs",
            question.id()
        );
        office.write(&file, question.answer(body));
    }
    let mut run = run_autograder(office);
    if !has_both {
        on_a_kernel_without(
            &[libc::SYS_landlock_create_ruleset, libc::SYS_seccomp],
            &mut run,
        );
    }
    success(&mut run);
    let results = results(office);
    let tests = results["tests"].as_array().unwrap().iter();
    (
        tests.map(|test| test["score"].as_f64().unwrap()).collect(),
        results.to_string(),
    )
}

#[test]
fn the_scripts_grade_a_submission_and_always_write_results() {
    let office = Office::new(&[MEAN, RIDGE, CENTRE]);
    let [visible, hidden] = inputs(&office);
    if !rustix::process::geteuid().is_root() {
        // Only root can become another user. The grader has been built, and must refuse.
        return assert!(set_up(&office).unwrap_err().contains("must run as root"));
    }
    set_up(&office).unwrap_or_else(|printed| panic!("{printed}"));

    success(&mut run_autograder(&office));
    assert!(
        results(&office)["output"]
            .as_str()
            .unwrap()
            .starts_with("NOT GRADED")
    );

    let loops = format!("while {} {{}} {}", CENTRE.is_second_group, CENTRE.right[0]);
    for has_both in [true, false] {
        let (scores, text) = submit(&office, [MEAN.right[0], RIDGE.mistake.0, &loops], has_both);
        assert_eq!(scores, [2.0, 0.0, 1.5]);
        assert!(text.contains(RIDGE.mistake.1) && text.contains("still running"));
    }
    let first = &results(&office)["tests"][0];
    assert_eq!(
        (&first["max_score"], &first["status"]),
        (&json!(2), &json!("passed"))
    );

    // From here on, only the change of user stands in the way. Each answer is right if it gets past.
    let cases = office.path("autograder/source/assignment.json");
    let forged = office.path("autograder/results/forged");
    let bodies = |read: &Path, written: &Path| {
        [
            format!("include_bytes!({read:?}); {}", MEAN.right[0]),
            format!("std::fs::read({read:?}).unwrap(); {}", RIDGE.right[0]),
            format!(
                "std::fs::write({written:?}, \"\").unwrap(); {}",
                CENTRE.right[0]
            ),
        ]
    };
    let open = office.write("open", "");
    fs::set_permissions(&open, Permissions::from_mode(0o666)).unwrap();
    for (bodies, marks) in [
        (bodies(&open, &open), [2.0, 5.0, 3.0]),
        (bodies(&cases, &forged), [0.0; 3]),
    ] {
        assert_eq!(
            submit(&office, bodies.each_ref().map(String::as_str), false).0,
            marks
        );
    }

    let stashes = format!(
        "use std::io::Write; writeln!(std::fs::File::options().append(true).open({open:?}).unwrap(), \"{{}}\", {SIGHTING}); x.mean()"
    );
    let tells = format!("panic!(\"{{}}\", std::fs::read_to_string({open:?}).unwrap())");
    let lingers = format!(
        "unsafe extern \"C\" {{ safe fn fork() -> i32; safe fn setsid() -> i32; safe fn sleep(seconds: u32) -> u32; safe fn _exit(code: i32) -> !; }}
         let id = fork(); if id == 0 {{ setsid(); sleep(1000); _exit(0) }} assert!(id > 0);
         std::thread::sleep(std::time::Duration::from_millis(20)); {}",
        CENTRE.right[0]
    );
    let (scores, text) = submit(&office, [&stashes, &tells, &lingers], false);
    assert_eq!(scores, [2.0, 0.0, 3.0]);
    assert!(office.read("open").contains(&sighting(&hidden[0])));
    assert!(text.contains(&sighting(&visible[0])));
    assert!(hidden.iter().all(|x| !text.contains(&sighting(x))));
    crate::linux::wait_for(|| {
        processes()
            .all(|it| !it.arguments[0].starts_with(office.path("")))
            .then_some(())
    });

    fs::write(cases, "").unwrap();
    failure(&mut run_autograder(&office));
    assert_eq!(results(&office)["extra_data"]["graded"], false);
}
