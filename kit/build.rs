//! Packs the published course into a release build, so that an installed `foml` needs no checkout.
//!
//! A development build gets an empty archive and reads the checkout. Saving a notebook must not
//! rebuild it: Windows cannot replace the program while `foml lab` is running.

#[path = "src/contents/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the kit uses the rest")]
mod contents;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use contents::{COURSE_FILE, HANDED_OUT, RELEASES, SOURCES, Selection, Settings};

/// `cargo package` cannot reach outside this directory, so the archive is put here beforehand.
const STAGED: &str = "course.tar";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // For the tests, which run this script on courses of their own.
    println!(
        "cargo::rustc-env=FOML_BUILD_SCRIPT={}",
        env::current_exe()?.display()
    );
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    let archive = File::create(output_directory.join("course.tar"))?;
    let checkout = Path::new("..");
    if !checkout.join(COURSE_FILE).exists() {
        let unpacked = output_directory.join("staged");
        unpack_staged_course(&unpacked)?;
        pack_course(&unpacked, archive)?;
        fs::remove_dir_all(unpacked)?;
    } else if env::var("PROFILE")? == "release" {
        let parts = HANDED_OUT
            .iter()
            .chain(&SOURCES)
            .map(|part| checkout.join(part));
        // Cargo would take a missing path for one that has always changed.
        for path in parts.filter(|path| path.exists()) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        pack_course(checkout, archive)?;
    }
    Ok(())
}

/// Fails, and so stops `cargo package`, if the package itself would carry unpublished files.
fn unpack_staged_course(root: &Path) -> Result<()> {
    let staged = File::open(STAGED).with_context(|| {
        format!("cannot read {STAGED}; run `git archive -o kit/{STAGED} HEAD` before packaging")
    })?;
    if root.exists() {
        fs::remove_dir_all(root)?;
    }
    tar::Archive::new(staged).unpack(root)?;
    let settings = Settings::read(root)?;
    let omitted = Vec::from_iter(Selection::compute(root, &settings)?.omitted.into_keys());
    ensure!(
        settings.withheld.is_empty()
            && settings.show_solutions != Some(false)
            && omitted.is_empty(),
        "a package holds every committed file, so it would leak this course's withheld lessons \
         {:?}, unpublished files {omitted:?} or hidden solutions; use `foml teach publish`",
        settings.withheld
    );
    Ok(())
}

/// Students can read the archive, because `foml init` gives them the program.
fn pack_course(root: &Path, file: File) -> Result<()> {
    let settings = Settings::read(root)?;
    if settings.show_solutions == Some(false) {
        // A copy is made from the exercises' sources, which are the solutions.
        return Ok(());
    }
    let mut archive = tar::Builder::new(file);
    archive.mode(tar::HeaderMode::Deterministic);

    let lessons = settings.list_published_lessons().into_iter();
    let mut paths = Vec::from_iter(Selection::compute(root, &settings)?.published.into_values());
    paths.push(root.join("Cargo.toml"));
    let exercises = lessons.map(|lesson| (format!("exercises/{lesson}"), "rs"));
    for (directory, extension) in exercises.chain([(RELEASES.to_owned(), "zip")]) {
        let files = contents::files(root, &[&directory])?.into_iter();
        paths.extend(files.filter(|path| path.extension().is_some_and(|end| end == extension)));
    }
    for path in paths {
        archive.append_path_with_name(&path, path.strip_prefix(root)?)?;
    }

    let course_file = match settings.withheld.is_empty() {
        true => fs::read_to_string(root.join(COURSE_FILE))?,
        false => settings.format_published()?,
    };
    let mut header = tar::Header::new_gnu();
    header.set_size(course_file.len() as u64);
    header.set_mode(0o644);
    archive.append_data(&mut header, COURSE_FILE, course_file.as_bytes())?;
    Ok(archive.finish()?)
}
