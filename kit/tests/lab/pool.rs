//! The lab's kernels, from opening a lesson to quitting. Each test has a lab of its own.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use foml_kit::cache;
use foml_kit::kernel::{Client, MOST_WARM, SPARE_READY};
use serde_json::Value;

use crate::jupyter::{Jupyter, eventually};
use crate::processes::{Process, descendants};
use crate::small::{DEPEND, LIMIT, Small, build_folder, show};

fn lab(course: &Small) -> Jupyter {
    // The usual cache's JupyterLab is borrowed, with its lock.
    let usual = cache::root().unwrap();
    let requirements = include_str!("../../src/lab/requirements.txt");
    if cache::stamp(&usual.join("jupyterlab")).as_deref() != Some(requirements) {
        crate::usual_lab(&mut crate::foml(&[]));
    }
    for name in ["jupyterlab", "jupyterlab.lock"] {
        symlink(usual.join(name), course.cache.join(name)).unwrap();
    }
    let data = course.cache.join("jupyter/data");
    Jupyter::start(&mut course.foml(&["lab", "--no-browser"]), data)
}

fn wait_for_spare(lab: &mut Jupyter) {
    lab.wait_for(|line| line.contains(SPARE_READY));
}

/// The build folders of the kernels that are running, the spare among them.
fn running_kernels(lab: &Jupyter) -> BTreeSet<PathBuf> {
    let family = descendants(lab.process.id()).into_iter();
    let folders = family.filter_map(|process| {
        let (_, file) = process.command.split_once("--control_file\0")?;
        Some(Path::new(file).parent()?.to_owned())
    });
    folders.collect()
}

fn assert_all_end(started: &[Process]) {
    assert!(
        started
            .iter()
            .any(|process| process.command.contains("evcxr"))
    );
    eventually("every process to end", || {
        started
            .iter()
            .all(|process| Process::read(process.id).is_none())
            .then_some(())
    });
}

/// Starts a cell that never ends, and returns once it is running.
fn loop_for_ever(mut client: Client, course: &Small) -> std::thread::JoinHandle<Option<Client>> {
    let cell = std::thread::spawn(move || {
        let code = "std::fs::write(\"looping\", \"\")?;\nloop { std::thread::park(); }";
        client.execute(code, LIMIT).ok().map(|_| client)
    });
    eventually("the loop", || {
        fs::remove_file(course.root.join("notebooks/looping")).ok()
    });
    cell
}

#[test]
fn three_lessons_keep_apart_through_an_interrupt_and_a_restart_and_quitting_ends_them_all() {
    let course = Small::new();
    let mut lab = lab(&course);
    wait_for_spare(&mut lab);
    let spare = running_kernels(&lab);

    let ids = ["notebooks", "notebooks", "src"].map(|folder| lab.open(folder));
    let mut clients = ids.each_ref().map(|id| lab.join(id));
    std::thread::scope(|scope| {
        for (client, own) in clients.iter_mut().zip([10, 20, 30]) {
            scope.spawn(move || {
                show(
                    client,
                    &format!("{DEPEND}\nlet own = {own} + foml::answer();"),
                );
                assert_eq!(show(client, "own"), (own + 1).to_string());
            });
        }
    });
    let folders = clients.each_mut().map(build_folder);
    assert_eq!(BTreeSet::from(folders.clone()).len(), 3);
    assert!(folders[..2].iter().any(|folder| spare.contains(folder)));
    for (client, name) in clients.iter_mut().zip(["notebooks", "notebooks", "src"]) {
        let here = show(client, "std::env::current_dir()?");
        assert!(here.ends_with(&format!("my course/{name}\"")), "{here}");
    }

    let [first, _, mut third] = clients;
    let cell = loop_for_ever(first, &course);
    lab.api(
        "POST",
        &format!("kernels/{}/interrupt", ids[0]),
        Value::Null,
    );
    let mut first = cell.join().unwrap().unwrap();
    assert_eq!(show(&mut first, "foml::answer()"), "1");

    wait_for_spare(&mut lab);
    let before = running_kernels(&lab);
    let mut second = lab.restart(&ids[1]);
    let forgotten = second.execute("own", LIMIT).unwrap().error.unwrap();
    assert!(forgotten.contains("cannot find value `own`"), "{forgotten}");
    let taken = build_folder(&mut second);
    assert!(
        before.contains(&taken) && !folders.contains(&taken),
        "not the spare"
    );
    assert_eq!(show(&mut third, "own"), "31");

    let started = descendants(lab.process.id());
    lab.quit();
    assert_all_end(&started);
    course.remove(&taken);
}

#[test]
fn an_edit_reaches_the_next_kernel_a_broken_one_is_reported_and_a_kill_leaves_nothing() {
    let course = Small::new();
    let mut lab = lab(&course);
    wait_for_spare(&mut lab);

    // A kernel that had read the old source would take `answer` for a `u8`, and fail to keep it.
    course.write("src/lib.rs", "pub fn answer() -> String { \"new\".into() }");
    let id = lab.open("notebooks");
    let use_it = format!("{DEPEND}\nlet answer = foml::answer();\nanswer.clone()");
    assert_eq!(show(&mut lab.join(&id), &use_it), "\"new\"");

    course.write("src/lib.rs", "pub fn answer() -> f64 { no_such_name }");
    let mut client = lab.restart(&id);
    let error = client.execute(&use_it, LIMIT).unwrap().error.unwrap();
    assert!(error.contains("no_such_name"), "{error}");
    course.write("src/lib.rs", "pub fn answer() -> f64 { 2.5 }");
    let mut client = lab.restart(&id);
    assert_eq!(show(&mut client, &use_it), "2.5");

    let folder = build_folder(&mut client);
    loop_for_ever(client, &course);
    let started = descendants(lab.process.id());
    lab.process.kill().unwrap();
    assert_all_end(&started);
    course.remove(&folder);
}

#[test]
fn many_lessons_get_no_spare_leave_few_folders_and_obey_only_their_key() {
    let course = Small::new();
    let mut lab = lab(&course);
    wait_for_spare(&mut lab);
    let ids = Vec::from_iter((0..=MOST_WARM).map(|_| lab.open("notebooks")));
    let mut clients = Vec::from_iter(ids.iter().map(|id| lab.join(id)));
    let folders = BTreeSet::from_iter(clients.iter_mut().map(build_folder));
    eventually("no spare", || {
        (running_kernels(&lab) == folders).then_some(())
    });
    let mut is_warm = Vec::from_iter(
        clients
            .iter_mut()
            .map(|client| show(client, ":vars").contains("_ready")),
    );
    is_warm.sort();
    assert_eq!(is_warm, [false, true, true, true, true]);

    let first = folders.first().unwrap().clone();
    for secret in [
        first.join("connection.json"),
        course.cache.join("jupyter/keys/1/key"),
    ] {
        assert_eq!(
            fs::metadata(secret).unwrap().permissions().mode() & 0o077,
            0
        );
    }
    let read = |path: PathBuf| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    let (jupyters, own) = (
        read(lab.connection_file(&ids[0])),
        read(first.join("connection.json")),
    );
    assert_eq!(own["ip"], "127.0.0.1");
    assert_eq!(own["key"], jupyters["key"]);
    assert!(own["key"].as_str().unwrap().len() >= 32);

    ids.iter().for_each(|id| lab.close(id));
    let has_cells = |folder: &&PathBuf| {
        let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
        files.any(|file| file.file_name().to_string_lossy().contains("code_"))
    };
    eventually(
        "the surplus folder, and all cells but the spare's, to go",
        || {
            let kept = folders.iter().filter(|folder| folder.exists()).count();
            let used = folders.iter().filter(has_cells).count();
            (kept <= MOST_WARM && used <= 1).then_some(())
        },
    );
    lab.quit();
    course.remove(&first);
}
