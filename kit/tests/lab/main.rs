//! `foml lab` and its kernel, as a student meets them.

// On Windows, ending `foml` would leave its JupyterLab running.
#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod jupyter;
#[cfg(target_os = "linux")]
mod pool;
#[cfg(target_os = "linux")]
mod processes;
mod small;

use std::fs;
use std::path::Path;
use std::process::Command;

use foml_kit::course::Course;
use foml_kit::kernel::{self, Client};
use foml_kit::notebook;
use serde_json::Value;
use small::{DEPEND, LIMIT, Small, build_folder, show};

fn foml(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_foml"));
    command.args(arguments);
    command
}

/// The lab of this course, in the usual cache.
#[cfg(unix)]
fn usual_lab(foml: &mut Command) -> jupyter::Jupyter {
    let data = foml_kit::cache::root().unwrap().join("jupyter/data");
    jupyter::Jupyter::start(foml.args(["lab", "--no-browser"]), data)
}

#[cfg(unix)]
#[test]
fn the_lab_asks_for_its_token_and_leaves_the_users_own_jupyter_alone() {
    let own = tempfile::tempdir().unwrap();
    let settings = "c.IdentityProvider.token = ''\n";
    fs::write(own.path().join("jupyter_server_config.py"), settings).unwrap();
    let lab = usual_lab(
        foml(&[])
            .env("JUPYTER_CONFIG_DIR", own.path())
            .env("JUPYTER_DATA_DIR", own.path()),
    );

    assert!(
        lab.request("GET", "/api/contents", "")
            .starts_with("HTTP/1.1 403")
    );
    let lesson = lab.api(
        "GET",
        &lab.page.replace("/lab/tree", "contents"),
        Value::Null,
    );
    assert_eq!(lesson["type"], "notebook");
    let kernels = lab.api("GET", "kernelspecs", Value::Null);
    assert_eq!(kernels["kernelspecs"]["rust"]["spec"]["argv"][2], "serve");
    assert_eq!(own.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_missing_python_gets_one_sentence_before_anything_is_compiled() {
    let empty = tempfile::tempdir().unwrap();
    let mut command = foml(&["lab"]);
    let output = command
        .env("PATH", empty.path())
        .env("FOML_CACHE", empty.path())
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(message.lines().count(), 1, "{message}");
    assert!(
        message.contains("needs Python 3.10") && message.contains("install it"),
        "{message}"
    );
}

#[test]
fn a_figure_or_table_shows_even_when_making_it_moves_a_variable() {
    let course = Course::containing(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    kernel::set_up(Some(&course)).unwrap();
    let cells = [
        ":dep foml = { path = \".\" }\nuse foml::prelude::*;",
        "let plot = Plot::new(\"x\", \"y\").line([0, 1], [0, 1]);\nplot.figure(\"A line.\", \"Up.\")?",
        "let table = pretty(&1.5);\ntable.title(\"A number\")",
    ];
    let mut client = Client::start(&course.root).unwrap();
    let outputs = notebook::run_cells(&mut client, &cells.map(String::from), LIMIT).unwrap();
    assert!(format!("{:?}", outputs[1]).contains("<img"));
    assert!(format!("{:?}", outputs[2]).contains("<table"));
}

#[test]
fn under_a_home_with_a_space_the_kernel_keeps_to_the_lock_file_and_follows_edits() {
    let course = Small::new();
    let code = r#"
        let folder = std::env::var("EVCXR_TMPDIR")?;
        println!("{folder}\n{}", foml::answer());
        assert!(std::fs::read_to_string(format!("{folder}/Cargo.lock"))?.contains("\"1.0.9\""));"#;
    course.write_notebook("one", &format!("{DEPEND}{code}"));
    let refresh = || {
        let output = course.foml(&["notebooks", "refresh"]).output().unwrap();
        let progress = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && !progress.contains("warning"),
            "{progress}"
        );
        let notebook = fs::read(course.root.join("notebooks/one.ipynb")).unwrap();
        let notebook: Value = serde_json::from_slice(&notebook).unwrap();
        (progress, notebook["cells"][0]["outputs"][0]["text"].clone())
    };
    let (progress, printed) = refresh();
    assert!(
        progress.contains("Compiling the course's crate"),
        "{progress}"
    );
    assert_eq!(printed[1], "1\n");
    let folder = Path::new(printed[0].as_str().unwrap().trim());
    let log = fs::read_to_string(folder.join("log")).unwrap();
    assert!(
        !log.contains("Compiling"),
        "the set-up's build went unused:\n{log}"
    );

    // A file with a hole in it is large without filling the disk.
    let litter = folder.join("litter");
    fs::File::create(&litter)
        .unwrap()
        .set_len(2_000_000_000)
        .unwrap();
    assert_eq!(refresh().0, "", "the set-up was done again");
    assert!(!litter.exists(), "an overgrown folder was kept");

    course.write("src/lib.rs", "pub fn answer() -> u8 { 2 }");
    assert_eq!(refresh().1[1], "2\n");
    course.remove(folder);
}

#[test]
fn a_notebook_that_is_checked_after_another_inherits_nothing_from_it() {
    let course = Small::new();
    let keep = r#"std::fs::write("folder", std::env::var("EVCXR_TMPDIR")?)?;"#;
    course.write_notebook(
        "one",
        &format!("{DEPEND}\nuse foml::answer;\nfn f() {{}}\nlet v = 1;\n{keep}"),
    );
    course.write_notebook("two", "(answer(), f(), v)");
    let output = course.foml(&["notebooks", "check"]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.stdout, b"one.ipynb: ok\n", "{message}");
    for name in ["function `answer`", "function `f`", "value `v`"] {
        assert!(
            message.contains(&format!("cannot find {name}")),
            "{message}"
        );
    }
    let folder = fs::read_to_string(course.root.join("notebooks/folder")).unwrap();
    course.remove(folder.as_ref());
}

#[test]
fn a_cell_is_compiled_with_only_the_variables_that_it_names_and_the_rest_survive() {
    kernel::set_up(None).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::start(folder.path()).unwrap();
    show(
        &mut client,
        "let mut idle = vec![1]; let used = 2; let λ = 3;",
    );
    let compiled = build_folder(&mut client).join("src/lib.rs");
    assert_eq!(show(&mut client, "used + λ"), "5");
    let source = fs::read_to_string(compiled).unwrap();
    assert!(
        source.contains("used") && !source.contains("idle"),
        "{source}"
    );

    client.execute("assert!(used == 0);", LIMIT).unwrap();
    let typo = client
        .execute("\n\nlet a: u8 = usde;", LIMIT)
        .unwrap()
        .error
        .unwrap();
    assert!(typo.contains("3 │ let a: u8 = usde;"), "{typo}");
    show(&mut client, "idle.push(used);");
    assert_eq!(show(&mut client, "idle"), "[1, 2]");
}

#[test]
fn an_installed_kernel_needs_neither_cargo_on_the_path_nor_the_foml_that_installed_it() {
    let course = Small::new();
    let prefix = course.home.path().join("my venv");
    let spec_folder = prefix.join("share/jupyter/kernels/rust");
    foml_kit::files::replace(&spec_folder.join("kernel.json"), "the user's own").unwrap();
    for _ in 0..2 {
        let output = course
            .foml(&["kernel", "install", "--prefix"])
            .arg(&prefix)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    let read = |name| fs::read_to_string(spec_folder.join(name)).unwrap();
    assert_eq!(read("kernel.json.before-foml"), "the user's own");

    let spec: Value = serde_json::from_str(&read("kernel.json")).unwrap();
    let argv: Vec<String> = serde_json::from_value(spec["argv"].clone()).unwrap();
    assert!(Path::new(&argv[0]).starts_with(&spec_folder));
    let path = std::env::var_os("PATH").unwrap();
    let has_cargo = |folder: &Path| {
        folder
            .join("cargo")
            .with_extension(std::env::consts::EXE_EXTENSION)
            .exists()
    };
    let path = std::env::split_paths(&path)
        .filter(|folder| !has_cargo(folder) || folder.join("sh").exists());
    let environment = spec["env"].as_object().unwrap().iter();
    let mut client = Client::start_any(course.home.path(), |connection_file| {
        let mut command = Command::new(&argv[0]);
        command
            .args(&argv[1..3])
            .arg(connection_file)
            .current_dir(course.root.join("notebooks"))
            .env("PATH", std::env::join_paths(path)?)
            .envs(environment.map(|(name, value)| (name, value.as_str().unwrap())));
        Ok(command)
    })
    .unwrap();

    assert!(show(&mut client, ":vars").contains("_ready"), "no warm-up");
    assert_eq!(
        show(
            &mut client,
            &format!("{DEPEND}\nlet a = foml::answer();\na")
        ),
        "1"
    );
    let wrapped = client.execute("a - 2", LIMIT).unwrap();
    assert!(
        wrapped.shown.is_none() && wrapped.error.is_none(),
        "1 - 2 did not panic: {wrapped:?}"
    );
    let folder = build_folder(&mut client);
    drop(client);
    course.remove(&folder);
}
