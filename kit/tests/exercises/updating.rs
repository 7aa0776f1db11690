//! `update` on copies that have been worked in.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{MEAN, Machine, notebook, ran};

/// A course of several lessons, and a copy in which a student has done a bit of everything.
fn well_used() -> Machine {
    let machine = Machine::new();
    let lessons = [
        "01-open",
        "02-run",
        "03-edited",
        "04-dropped",
        "05-moved",
        "06-rerun",
    ];
    machine.publish(&lessons);
    for lesson in lessons {
        machine.write(
            &format!("course/notebooks/{lesson}.ipynb"),
            notebook(lesson),
        );
    }
    for name in ["kept", "edited", "dropped", "dropped_edited", "unchanged"] {
        machine.write(&format!("course/src/{name}.rs"), format!("// {name}\n"));
    }
    machine.foml("course", &["init", "../copy"]).exits(0);

    machine.check("x.mean()").exits(0);
    machine.foml("copy", &["hint", "01-mean"]);
    machine.foml("copy", &["check", "01-other"]);
    for lesson in ["01-open", "02-run", "04-dropped"] {
        machine.write(
            &format!("copy/notebooks/{lesson}.ipynb"),
            ran(&notebook(lesson), "mine"),
        );
    }
    for lesson in ["03-edited", "05-moved", "notes"] {
        machine.write(
            &format!("copy/notebooks/{lesson}.ipynb"),
            notebook("my work"),
        );
    }
    for name in ["edited", "dropped_edited", "unchanged", "clash"] {
        machine.write(&format!("copy/src/{name}.rs"), "// my work\n");
    }
    machine.write("copy/src/kept.rs", "// kept\r\n");
    fs::remove_file(machine.path("copy/LICENSE-MIT")).unwrap();
    machine
}

fn revise(machine: &Machine) {
    machine.publish(&["01-open", "02-run", "03-edited", "06-rerun", "07-moved"]);
    for lesson in ["02-run", "03-edited"] {
        machine.write(
            &format!("course/notebooks/{lesson}.ipynb"),
            notebook(&format!("new {lesson}")),
        );
    }
    machine.write(
        "course/notebooks/06-rerun.ipynb",
        ran(&notebook("06-rerun"), "corrected"),
    );
    machine.rename(
        "course/notebooks/05-moved.ipynb",
        "course/notebooks/07-moved.ipynb",
    );
    for name in ["kept", "edited", "clash", "deep/added"] {
        machine.write(&format!("course/src/{name}.rs"), format!("// new {name}\n"));
    }
    for name in ["dropped", "dropped_edited"] {
        fs::remove_file(machine.path(format!("course/src/{name}.rs"))).unwrap();
    }
    let reworded = MEAN.replace("Return the mean", "Return the average");
    fs::remove_file(machine.path("course/exercises/01-open/1-mean.rs")).unwrap();
    machine.write("course/exercises/01-open/1-average.rs", &reworded);
    machine.write("course/exercises/01-open/2-other.rs", &reworded);
}

/// Every file of a copy but its build products.
fn files(machine: &Machine, copy: &str) -> BTreeMap<PathBuf, String> {
    let root = machine.path(copy);
    let entries = walkdir::WalkDir::new(&root).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "target");
    let paths = entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file());
    paths
        .map(|path| {
            (
                path.strip_prefix(&root).unwrap().to_owned(),
                fs::read_to_string(&path).unwrap(),
            )
        })
        .collect()
}

#[test]
fn untouched_files_are_renewed_and_no_work_or_progress_is_lost() {
    let machine = well_used();
    let answer = machine.read("copy/exercises/01-mean.rs");
    revise(&machine);
    machine
        .foml("copy/notebooks", &["update"])
        .exits(0)
        .says("renamed  exercises/01-mean.rs to exercises/01-average.rs")
        .says("src/edited.rs: the new version is beside it, as src/edited.new.rs")
        .says("src/dropped_edited.rs: the course no longer has this file")
        .omits("unchanged.rs");

    let theirs = |path: &str| machine.read(&format!("course/{path}"));
    for (path, wanted) in [
        ("exercises/01-average.rs", answer),
        ("notebooks/01-open.ipynb", ran(&notebook("01-open"), "mine")),
        ("notebooks/02-run.ipynb", notebook("new 02-run")),
        ("notebooks/03-edited.ipynb", notebook("my work")),
        ("notebooks/03-edited.new.ipynb", notebook("new 03-edited")),
        (
            "notebooks/06-rerun.ipynb",
            theirs("notebooks/06-rerun.ipynb"),
        ),
        ("notebooks/07-moved.ipynb", notebook("my work")),
        ("notebooks/notes.ipynb", notebook("my work")),
        ("src/kept.rs", theirs("src/kept.rs")),
        ("src/deep/added.rs", theirs("src/deep/added.rs")),
        ("src/edited.new.rs", theirs("src/edited.rs")),
        ("src/clash.new.rs", theirs("src/clash.rs")),
        ("LICENSE-MIT", theirs("LICENSE-MIT")),
    ] {
        assert_eq!(machine.read(&format!("copy/{path}")), wanted, "{path}");
    }
    for name in ["edited", "dropped_edited", "unchanged", "clash"] {
        assert_eq!(machine.read(&format!("copy/src/{name}.rs")), "// my work\n");
    }
    for name in ["01-average.new", "01-other"] {
        assert!(
            machine
                .read(&format!("copy/exercises/{name}.rs"))
                .contains("Return the average")
        );
    }
    for gone in [
        "src/dropped.rs",
        "src/unchanged.new.rs",
        "notebooks/04-dropped.ipynb",
        "notebooks/07-moved.new.ipynb",
    ] {
        assert!(!machine.path("copy").join(gone).exists(), "{gone}");
    }
    machine
        .foml("copy", &["list"])
        .says("3 of 6 points; 1 of 2 passed")
        .omits("unchecked")
        .omits("01-mean");
    machine
        .foml("copy", &["hint", "01-average"])
        .says("Hint 2 of 2");

    let updated = files(&machine, "copy");
    machine
        .foml("copy", &["update"])
        .exits(0)
        .says("up to date")
        .omits("beside");
    assert_eq!(files(&machine, "copy"), updated);
}

#[test]
fn a_new_version_replaces_an_earlier_one_only_if_that_is_untouched() {
    let machine = Machine::with_copy();
    machine.write("copy/src/lib.rs", "mine");
    machine.write("copy/notebooks/01-open.ipynb", "{ damaged");
    machine.write("course/notebooks/01-open.ipynb", notebook("new"));
    let release = |text: &str| {
        machine.write("course/src/lib.rs", text);
        machine.foml("copy", &["update"]).exits(0)
    };
    release("second");
    release("third").says("as src/lib.new.rs");
    machine.write("copy/src/lib.new.rs", "third, and mine");
    release("fourth").says("as src/lib.new-2.rs");
    assert_eq!(machine.read("copy/src/lib.rs"), "mine");
    assert_eq!(machine.read("copy/src/lib.new.rs"), "third, and mine");
    assert_eq!(machine.read("copy/notebooks/01-open.ipynb"), "{ damaged");

    machine.rename("copy/src/lib.new-2.rs", "copy/src/lib.rs");
    release("fifth").says("updated  src/lib.rs");
}

#[test]
fn a_pass_is_checked_again_when_the_cases_change() {
    let machine = Machine::with_copy();
    machine
        .check("x.iter().take(99).sum::<f64>() / x.len() as f64")
        .exits(0);
    machine.write(
        "course/exercises/01-open/1-mean.rs",
        MEAN.replace("10 * size", "100 * size"),
    );
    machine
        .foml("copy", &["update"])
        .exits(0)
        .says("01-mean: failed, 1.5 of 3")
        .omits("beside");
    machine.foml("copy", &["list"]).says("Total: 1.5 of 6");
}

#[test]
fn an_update_that_is_stopped_at_any_point_ends_as_one_that_was_not() {
    let machine = well_used();
    revise(&machine);
    let before = files(&machine, "copy");
    machine.foml("copy", &["update"]).exits(0);
    let after = files(&machine, "copy");
    let fresh_copy = || {
        fs::remove_dir_all(machine.path("copy")).unwrap();
        for (path, text) in &before {
            machine.write(&format!("copy/{}", path.display()), text);
        }
    };

    // A folder in the place of its draft stops the update just as it comes to each file.
    let written = after
        .iter()
        .filter(|(path, text)| before.get(*path) != Some(text));
    let mut stops = 0;
    for (path, _) in written {
        fresh_copy();
        let draft = format!(".{}.draft", path.file_name().unwrap().display());
        let obstacle = machine.path("copy").join(path).with_file_name(draft);
        fs::create_dir_all(&obstacle).unwrap();
        stops += machine.foml("copy", &["update"]).code;
        fs::remove_dir(obstacle).unwrap();
        machine.foml("copy", &["list"]).exits(0);
        assert_eq!(files(&machine, "copy"), after, "{path:?}");
    }
    assert!(stops >= 15, "{stops}");

    for delay in [0, 2, 5, 10, 20, 40] {
        fresh_copy();
        let mut update = machine
            .command("copy", &["update"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while !machine.path("copy/.foml/incoming").exists() && update.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(delay));
        update.kill().unwrap();
        update.wait().unwrap();
        machine.foml("copy", &["update"]).exits(0);
        assert_eq!(files(&machine, "copy"), after, "{delay} ms");
    }
}

#[test]
fn a_course_that_is_broken_or_has_moved_changes_nothing_and_can_be_found_again() {
    let machine = Machine::with_copy();
    let before = files(&machine, "copy");
    machine.write("course/src/lib.rs", "// new");
    machine.write("course/notebooks/01-open.ipynb", "{");
    machine
        .foml("copy", &["update"])
        .exits(1)
        .says("01-open.ipynb");
    machine.rename("course", "moved");
    machine
        .foml("copy", &["update"])
        .exits(1)
        .says("update --copy");
    assert_eq!(files(&machine, "copy"), before);

    machine.write("moved/notebooks/01-open.ipynb", notebook("mended"));
    machine
        .foml("moved", &["update"])
        .exits(1)
        .says("the course itself");
    machine
        .foml("moved", &["update", "--copy", "."])
        .exits(1)
        .says("not a student's copy");
    machine
        .foml("moved", &["update", "--copy", "../copy"])
        .exits(0)
        .says("updated  src/lib.rs");
    machine.foml("copy", &["update"]).exits(0).says("moved");
}

#[test]
fn a_receipt_that_names_a_file_outside_the_copy_is_refused() {
    let machine = Machine::with_copy();
    machine.write("essay.txt", "mine");
    let receipt = machine.read("copy/.foml/copy.json");
    machine.write(
        "copy/.foml/copy.json",
        receipt.replace("LICENSE-MIT", ".foml/../../essay.txt"),
    );
    machine
        .foml("copy", &["update"])
        .exits(1)
        .says("outside the copy");
    assert_eq!(machine.read("essay.txt"), "mine");
}

#[test]
fn a_copy_in_format_1_still_opens_checks_submits_and_updates() {
    let machine = Machine::new();
    let fixture = crate::support::checkout().join("kit/tests/exercises/format-1");
    foml_kit::cache::copy(&fixture, &machine.path("copy")).unwrap();
    machine.write("copy/Cargo.lock", machine.read("course/Cargo.lock"));

    machine
        .foml("copy", &["list"])
        .exits(0)
        .says("1.5 of 3 points")
        .says("failed")
        .omits("unchecked");
    machine
        .foml("copy", &["hint", "01-mean"])
        .says("Hint 2 of 2");
    machine
        .foml("copy", &["solution", "01-mean"])
        .says("secret_total");
    machine
        .foml("copy", &["submit"])
        .exits(0)
        .says("Ada Lovelace")
        .says("01-mean: failed, 1.5 of 3");
    machine.check("x.sum()").says("This is the sum.");
    machine.check("x.mean()").exits(0);
    machine
        .foml("course", &["update", "--copy", "../copy"])
        .exits(0);
    machine.foml("copy", &["list"]).says("1 of 2 passed");
}

/// The first release wrote both zips: a student's whole copy, and the published course behind it.
#[test]
fn first_releases_copy_and_published_course_open_whole() {
    let machine = Machine::new();
    let locate = |name: &str| format!("{}/tests/exercises/{name}", env!("CARGO_MANIFEST_DIR"));
    let archive = fs::File::open(locate("format-1-copy.zip")).unwrap();
    zip::ZipArchive::new(archive)
        .unwrap()
        .extract(machine.path("copy"))
        .unwrap();
    let stored = machine.contents("copy");

    for command in [&["list"][..], &["check"], &["update", "../course"]] {
        machine.foml("copy", command).omits("error:");
        let list = machine.foml("copy", &["list"]).exits(0);
        list.says("Total: 6 of 9 points")
            .says("Assignment hw1, Averages: 3 of 3");
    }
    assert!(machine.path("copy/rust-toolchain.toml").is_file());
    for path in [
        "exercises/01-mean.rs",
        "exercises/01-other.rs",
        "exercises/hw1-mean.rs",
        "backups/01-other.1.rs",
        "notebooks/01-open.ipynb",
    ] {
        assert_eq!(
            machine.read(&format!("copy/{path}")).as_bytes(),
            stored[path]
        );
    }
    machine
        .foml("copy", &["hint", "01-other"])
        .says("Hint 2 of 2");
    machine
        .foml("copy", &["submit", "hw1"])
        .exits(0)
        .says("Ada Lovelace");

    machine
        .foml(
            ".",
            &["init", "fresh", "--from", &locate("format-1-course.zip")],
        )
        .exits(0);
    machine.write(
        "fresh/exercises/01-mean.rs",
        &stored["exercises/01-mean.rs"],
    );
    machine.foml("fresh", &["check", "01-mean"]).exits(0);
}
