//! The package that lets rust-analyzer, clippy and rustfmt see an assignment's own exercises.

use anyhow::Result;
use toml::{Table, toml};

use super::Assignment;
use crate::files::{path_within, replace};

const FOLDER: &str = ".editor";

const LIBRARY: &str =
    "//! Lets rust-analyzer find the exercises. `foml teach verify` rewrites this folder.

extern crate self as harness;

pub mod author;

pub mod prelude {
    pub type Matrix = nalgebra::DMatrix<f64>;
    pub type Vector = nalgebra::DVector<f64>;
}
";

pub fn refresh(assignment: &Assignment) -> Result<()> {
    let Some(folder) = assignment.folder() else {
        return Ok(());
    };
    let mut library = LIBRARY.to_owned();
    for source in assignment.sources() {
        if let Ok(path) = path_within(folder, &source.path) {
            let name = source.exercise.id.replace('-', "_");
            library += &format!("\n#[path = {:?}]\npub mod {name};\n", format!("../{path}"));
        }
    }
    replace(&folder.join(FOLDER).join("lib.rs"), library)?;
    replace(
        &folder.join(FOLDER).join("author.rs"),
        include_str!("../../harness/author.rs"),
    )?;

    let manifest = folder.join("Cargo.toml");
    if !manifest.exists() {
        let mut package: Table = include_str!("../../harness/manifest.toml").parse()?;
        package.extend(toml! {
            package = { name = "assignment", edition = "2024", publish = false }
            lib = { path = (format!("{FOLDER}/lib.rs")), doctest = false }
        });
        replace(
            &manifest,
            format!("# For your editor alone: foml does not read this.\n\n{package}"),
        )?;
    }
    Ok(())
}
