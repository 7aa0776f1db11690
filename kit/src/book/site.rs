//! Replaces an earlier build of the site. A build removes only what a build wrote.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::address::GENERATED;
use super::assets::UnpublishedAssets;
use super::publish::{self, Files};
use crate::files::{LITTER, folded};

/// Lists what a build wrote, so that the next can tell it from other files.
const MANIFEST: &str = ".foml-book";

/// In every page that mdBook renders.
const PAGE_MARKER: &str = "<!-- Book generated using mdBook -->";

/// Writes `files` to `directory`. Unless it `is_default_directory`, a first build requires it to be
/// empty, except for the files of a repository that hosts a site.
pub fn replace_build(
    files: &Files,
    directory: &Path,
    is_default_directory: bool,
    unpublished: &UnpublishedAssets,
) -> Result<()> {
    let manifest = fs::read_to_string(directory.join(MANIFEST)).ok();
    let recorded = BTreeSet::from_iter(manifest.iter().flat_map(|text| text.lines()));
    // A site in the default directory may have been stored without a manifest.
    let has_unrecorded_build =
        is_default_directory && manifest.is_none() && directory.join(GENERATED).is_dir();
    let is_build_output = |name: &String| match has_unrecorded_build {
        false => recorded.contains(name.as_str()),
        true => {
            files.contains_key(name)
                || unpublished.0.contains_key(name)
                || Path::new(name).starts_with(GENERATED)
                || name.ends_with(".html")
                    && fs::read_to_string(directory.join(name))
                        .is_ok_and(|page| page.contains(PAGE_MARKER))
        }
    };
    let (built, others): (BTreeSet<_>, BTreeSet<_>) = publish::list_files(directory)?
        .into_iter()
        .partition(is_build_output);

    let must_be_empty = manifest.is_none() && !is_default_directory;
    let folded_names = Vec::from_iter(files.keys().map(|name| folded(name)));
    let is_conflict = |name: &&String| {
        let is_hosting_file =
            name.starts_with('.') || *name == "CNAME" || LITTER.contains(&name.as_str());
        // A name may be a link where the build needs a directory.
        let prefix = folded(name);
        (must_be_empty && !is_hosting_file)
            || (folded_names
                .iter()
                .any(|new| Path::new(new).starts_with(&prefix))
                && *name != ".nojekyll")
    };
    if let Some(name) = others.iter().find(is_conflict) {
        bail!(
            "{} holds {name}, which no build of the book wrote; move it, or choose a new or empty directory",
            directory.display()
        );
    }

    if has_unrecorded_build {
        for name in others.iter().filter(|name| !name.starts_with('.')) {
            eprintln!("Kept {name} in the site; delete it if an earlier build copied it there");
        }
    }

    let names = BTreeSet::from_iter(files.keys().cloned());
    let write_manifest = |names: &BTreeSet<String>| {
        let lines = String::from_iter(names.iter().map(|name| format!("{name}\n")));
        publish::write(&directory.join(MANIFEST), lines.as_bytes())
    };
    // Recorded first, so that an interrupted build's files are known.
    write_manifest(&(&names | &built))?;
    let old = built.into_iter().filter(|name| name != MANIFEST).collect();
    publish::replace(&old, files, directory)?;
    write_manifest(&names)
}
