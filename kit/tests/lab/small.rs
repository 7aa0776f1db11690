//! A course that compiles in a second, with a cache of its own, under a home with a space in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use foml_kit::kernel::{self, Client};
use foml_kit::{cache, notebook};
use jupyter_protocol::MediaType;
use serde_json::json;
use tempfile::TempDir;

pub const LIMIT: Duration = Duration::from_secs(notebook::CELL_SECONDS);
pub const DEPEND: &str = ":dep foml = { path = \"..\" }";

/// The registry has newer releases of itoa 1, which an unpinned kernel would choose.
const OLD_LOCK: &str = r#"
version = 4

[[package]]
name = "foml"
version = "0.1.0"
dependencies = ["itoa"]

[[package]]
name = "itoa"
version = "1.0.9"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "af150ab688ff2122fcef229be89cb50dd66af9e01a4ff320cc137eecc9bacc38"
"#;

pub struct Small {
    pub root: PathBuf,
    pub cache: PathBuf,
    pub home: TempDir,
}

impl Small {
    pub fn new() -> Self {
        let home = tempfile::Builder::new()
            .prefix("Zoë Smith")
            .tempdir()
            .unwrap();
        let course = Self {
            root: home.path().join("my course"),
            cache: home.path().join("cache"),
            home,
        };
        course.write("course.toml", "title = 'Small'\nlessons = ['one']");
        course.write(
            "Cargo.toml",
            "[package]\nname = 'foml'\nversion = '0.1.0'\nedition = '2024'\n[dependencies]\nitoa = '1'",
        );
        course.write("Cargo.lock", OLD_LOCK);
        course.write("src/lib.rs", "pub fn answer() -> u8 { 1 }");
        course.write_notebook("one", "1");

        // Borrowing the installed kernel saves compiling it a second time.
        kernel::set_up(None).unwrap();
        let installed = cache::root().unwrap().join(kernel::INSTALL_FOLDER);
        let borrowed = course.cache.join(kernel::INSTALL_FOLDER);
        cache::ensure(&borrowed, &cache::stamp(&installed).unwrap(), || {
            cache::copy(&installed, &borrowed)
        })
        .unwrap();
        course
    }

    pub fn write(&self, name: &str, text: &str) {
        foml_kit::files::replace(&self.root.join(name), text).unwrap();
    }

    pub fn write_notebook(&self, name: &str, code: &str) {
        let cell =
            json!({"cell_type": "code", "id": "a", "metadata": {}, "source": code, "outputs": []});
        let notebook = json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]});
        self.write(&format!("notebooks/{name}.ipynb"), &notebook.to_string());
    }

    pub fn foml(&self, arguments: &[&str]) -> Command {
        let mut command = crate::foml(arguments);
        command
            .current_dir(&self.root)
            .env("FOML_CACHE", &self.cache)
            // The kernel must not use the user's default, which here is not even installed.
            .env("RUSTUP_TOOLCHAIN", "1.0.0");
        command
    }

    /// Deletes the kernels' folders, which the space has sent outside the home.
    pub fn remove(self, build_folder: &Path) {
        let outside = build_folder.parent().unwrap();
        let name = outside.file_name().unwrap().to_string_lossy();
        assert!(name.starts_with("foml-"), "{name}");
        fs::remove_dir_all(outside).unwrap();
    }
}

/// The text that `code` displays.
pub fn show(client: &mut Client, code: &str) -> String {
    let reply = client.execute(code, LIMIT).unwrap();
    assert_eq!(reply.error, None, "{code}");
    let forms = reply.shown.unwrap_or_default().content.into_iter();
    let mut texts = forms.filter_map(|form| match form {
        MediaType::Plain(text) => Some(text),
        _ => None,
    });
    texts.next().unwrap_or_default()
}

pub fn build_folder(client: &mut Client) -> PathBuf {
    show(client, ":last_compile_dir").trim().into()
}
