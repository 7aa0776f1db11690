//! Every command compiles with the Rust version that the course names.

use std::fs;

use foml_kit::toolchain::{format_toolchain_file, read_version};

use crate::support::{Machine, checkout, run};

#[test]
fn manifests_and_containers_name_the_courses_version() {
    let version = read_version(checkout()).unwrap();
    assert_eq!(env!("CARGO_PKG_RUST_VERSION"), version);
    for path in ["container/Dockerfile", ".devcontainer/Dockerfile"] {
        let recipe = fs::read_to_string(checkout().join(path)).unwrap();
        assert!(recipe.contains(&format!("FROM rust:{version}-")), "{path}");
    }
}

#[test]
fn check_ignores_the_users_toolchain_and_build_directory() {
    let machine = Machine::with_copy();
    assert!(
        machine
            .read("copy/rust-toolchain.toml")
            .contains(env!("CARGO_PKG_RUST_VERSION"))
    );
    // `Vec::from_fn` needs a recent Rust.
    machine.answer("Vec::from_fn(x.len(), |i| x[i]).iter().sum::<f64>() / x.len() as f64");
    let mut check = machine.command("copy", &["check", "01-mean"]);
    check
        .env("FOML_CACHE", machine.path("cache"))
        .env("RUSTUP_TOOLCHAIN", "1.0.0")
        .env("RUSTC", machine.path("no such rustc"))
        .env("CARGO_BUILD_BUILD_DIR", machine.path("build"));
    run(&mut check).exits(0).omits("warning");
    // The sandbox can read only the cache.
    assert!(!machine.path("build").exists());

    // A course with other pins replaces this file, perhaps while an answer is being linked.
    let mut files = machine.contents("cache").into_keys();
    let shared = files
        .find(|path| path.ends_with("/libharness.rlib"))
        .unwrap();
    fs::remove_file(machine.path("cache").join(&shared)).unwrap();
    machine.write(&format!("cache/{shared}"), "another build");
    machine.answer("x.mean()");
    run(&mut check).exits(0);
}

#[test]
fn missing_toolchain_is_reported_with_what_to_install() {
    let machine = Machine::with_copy();
    machine.answer("x.mean()");
    let mut without_rustup = machine.command("copy", &["check", "01-mean"]);
    run(without_rustup.env("PATH", machine.path("bin")))
        .exits(2)
        .says("https://rustup.rs");

    machine.write("copy/rust-toolchain.toml", format_toolchain_file("1.999.0"));
    for arguments in [
        &["check", "01-mean"][..],
        &["doctor"],
        &["kernel", "install", "--prefix", "."],
    ] {
        machine
            .foml("copy", arguments)
            .says("rustup toolchain install 1.999.0");
    }
    machine.write("copy/rust-toolchain.toml", format_toolchain_file("stable"));
    machine
        .foml("copy", &["check", "01-mean"])
        .exits(2)
        .says("exact version");
}

#[test]
fn assignment_is_graded_only_with_the_rust_of_its_release() {
    let machine = Machine::new();
    machine.assign("hw1");
    machine.release("hw1", &[]).exits(0);
    let arguments = ["teach", "gradescope", "--assignment", "../private/hw1"];
    machine.foml("course", &arguments).exits(0);
    let version = env!("CARGO_PKG_RUST_VERSION");
    let autograder = machine.contents("course/autograder.zip");
    assert!(
        String::from_utf8_lossy(&autograder["setup.sh"]).contains(&format!("TOOLCHAIN={version}"))
    );

    machine.write(
        "course/rust-toolchain.toml",
        format_toolchain_file("1.999.0"),
    );
    machine
        .foml("course", &arguments)
        .exits(1)
        .says(&format!("released for Rust {version}"));
}
