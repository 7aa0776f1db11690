//! The cargo workspace that the module is built from: the course's crate, and the cells on top.

use std::fs;

use anyhow::{Context, Result};
use toml::{Table, Value, toml};

use super::Cell;
use crate::book::publish::{self, Files};
use crate::course::Course;

pub const PACKAGE: &str = "figures";

/// For WebAssembly, plotters links these to measure text in a browser, which our figures never ask
/// of it. They would add 170 KB that only wasm-bindgen's own tool can take out again.
const STOOD_IN_FOR: [&str; 2] = ["wasm-bindgen", "web-sys"];

pub fn cell_file(index: usize) -> String {
    format!("cell_{index}.rs")
}

/// Everything that the module depends on.
pub fn files(course: &Course, interface: Vec<u8>, cells: &[Cell]) -> Result<Files> {
    let mut files = Files::new();
    for folder in ["src", "data"] {
        let inside = publish::read_folder(&course.root.join(folder))?.into_iter();
        files.extend(inside.map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    }
    files.insert(format!("{PACKAGE}/module.rs"), interface);
    let mut add = |name: &str, text: String| files.insert(name.to_owned(), text.into_bytes());

    let lock = fs::read_to_string(course.root.join("Cargo.lock"))
        .context("live figures need the course's Cargo.lock")?;
    let mut patches = Table::new();
    for (name, version) in locked_versions(&lock.parse()?) {
        add(&format!("{name}/Cargo.toml"), stand_in(name, version));
        add(
            &format!("{name}/src/lib.rs"),
            include_str!("no_browser.rs.txt").into(),
        );
        patches.insert(name.into(), toml! { path = name }.into());
    }
    add("Cargo.lock", lock);
    add("Cargo.toml", top(course, patches)?);

    let manifest = toml! {
        package = { name = PACKAGE, edition = "2024" }
        lib = { path = "module.rs", crate-type = ["cdylib"] }
        dependencies = { foml = { path = ".." } }
    };
    add(&format!("{PACKAGE}/Cargo.toml"), manifest.to_string());
    let mut list = String::from(
        "#![allow(warnings)]\nuse foml::prelude::*;\npub const CELLS: &[crate::Cell] = &[\n",
    );
    for (index, cell) in cells.iter().enumerate() {
        let file = cell_file(index);
        list += &format!("    || include!(\"{file}\"),\n");
        add(&format!("{PACKAGE}/{file}"), cell.code.clone());
    }
    add(&format!("{PACKAGE}/cells.rs"), list + "];\n");
    Ok(files)
}

/// A stand-in is used only if it has the version that the lock file asks for.
fn locked_versions(lock: &Table) -> impl Iterator<Item = (&str, &str)> {
    let packages = lock.get("package").and_then(Value::as_array);
    packages.into_iter().flatten().filter_map(|package| {
        let [name, version] = ["name", "version"].map(|key| package.get(key)?.as_str());
        name.filter(|name| STOOD_IN_FOR.contains(name)).zip(version)
    })
}

fn stand_in(name: &str, version: &str) -> String {
    let features = "CanvasRenderingContext2d Document DomRect Element HtmlCanvasElement HtmlElement Node Window";
    let features = features
        .split(' ')
        .map(|name| (name.into(), Value::Array(Vec::new())));
    let mut manifest = toml! { package = { name = name, version = version, edition = "2024" } };
    manifest.insert("features".into(), Table::from_iter(features).into());
    manifest.to_string()
}

/// The course's manifest, with the module in place of the other members of its workspace.
fn top(course: &Course, patches: Table) -> Result<String> {
    let mut manifest: Table = course.library_manifest(&[PACKAGE])?.to_string().parse()?;
    manifest.remove("dev-dependencies");
    table(table(&mut manifest, "patch")?, "crates-io")?.extend(patches);
    manifest.extend(toml! {
        [profile.release]
        opt-level = "s"
        lto = true
        codegen-units = 1
        panic = "abort"
        strip = true
        // Its inner loop is several times as slow when compiled for size.
        package.contour.opt-level = 3
    });
    Ok(manifest.to_string())
}

fn table<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut Table> {
    let value = parent.entry(key).or_insert(Table::new().into());
    let table = value.as_table_mut();
    table.with_context(|| format!("`{key}` in Cargo.toml is not a table"))
}
