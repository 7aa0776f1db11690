//! Which files of a course are published: an allowlist, closed under references.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::references::{can_refer, find_references, resolve_path};
use super::{COURSE_FILE, HANDED_OUT, Settings, files};

/// Published whatever refers to them.
const ROOT_FILES: [&str; 8] = [
    "Cargo.lock",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "rust-toolchain.toml",
    "book/book.toml",
    "book/src/SUMMARY.md",
    "book/src/api.css",
    "book/src/katex/LICENSE.txt",
];

/// The library and the book's runtime: directories, and the extensions of their files.
const SUPPORT_FILES: [(&str, &[&str]); 3] = [
    ("src/", &["rs"]),
    ("book/live/", &["css", "js", "rs"]),
    ("book/theme/", &["css", "hbs", "js"]),
];

/// mdBook finds these by name. Fonts keep their licences.
const THEME_SUFFIXES: [&str; 3] = ["/favicon.png", "/favicon.svg", "LICENSE.txt"];

/// Files by their path from the course's root, with `/` separators and composed accents.
pub struct Selection {
    pub published: BTreeMap<String, PathBuf>,
    /// The other visible files of [`HANDED_OUT`], except the notebooks of withheld lessons.
    pub omitted: BTreeMap<String, PathBuf>,
}

impl Selection {
    pub fn compute(root: &Path, settings: &Settings) -> Result<Self> {
        let mut omitted = BTreeMap::new();
        for file in files(root, &HANDED_OUT)? {
            let path = file.strip_prefix(root)?.to_string_lossy();
            // Zips and git compose the accents that macOS may not.
            let path: String = path.replace(std::path::MAIN_SEPARATOR, "/").nfc().collect();
            omitted.insert(path, file);
        }
        let locate_notebook = |name: &String| resolve_path("", &format!("notebooks/{name}.ipynb"));
        for name in &settings.withheld {
            omitted.remove(&locate_notebook(name));
        }

        // A link can outlive its lesson's entry in course.toml, so it publishes no notebook.
        let can_follow = |target: &String| {
            get_extension(target) != "ipynb" && !is_named_after_withheld_lesson(settings, target)
        };
        let mut pending = Vec::from(ROOT_FILES.map(str::to_owned));
        pending.extend(settings.lessons.iter().map(locate_notebook));
        pending.extend(omitted.keys().filter(|path| is_support_file(path)).cloned());
        for lesson in settings.list_published_lessons() {
            // The book shows an exercise's statement and hints on its lesson's page.
            for file in files(root, &[&format!("exercises/{lesson}")])? {
                let source = String::from_utf8_lossy_owned(fs::read(file)?);
                let prose = source.lines().filter_map(|line| line.strip_prefix("//!"));
                let prose = Vec::from_iter(prose.map(|line| line.trim_prefix(' '))).join("\n");
                let references = find_references("notebooks/exercise.md", &prose);
                pending.extend(references.into_iter().filter(can_follow));
            }
        }
        for entry in &settings.publish {
            let prefix = resolve_path("", entry);
            let is_listed = |path: &&String| Path::new(path).starts_with(&prefix);
            let listed = Vec::from_iter(omitted.keys().filter(is_listed).cloned());
            ensure!(
                !prefix.is_empty() && !listed.is_empty(),
                "`publish` in {COURSE_FILE} lists {entry:?}, which matches no publishable file; \
                 name a file or directory in notebooks/, data/, src/ or book/src/"
            );
            let is_allowed = |path: &String| !is_named_after_withheld_lesson(settings, path);
            pending.extend(listed.into_iter().filter(is_allowed));
        }

        let mut published = BTreeMap::new();
        while let Some(path) = pending.pop() {
            let Some(file) = omitted.remove(&path) else {
                continue;
            };
            if can_refer(get_extension(&path)) {
                let bytes = fs::read(&file).with_context(|| format!("cannot read {path}"))?;
                let references = find_references(&path, &String::from_utf8_lossy_owned(bytes));
                pending.extend(references.into_iter().filter(can_follow));
            }
            published.insert(path, file);
        }
        Ok(Self { published, omitted })
    }
}

/// A notice that lists `paths`, or an empty string if there are none.
pub fn describe_omitted_files(paths: impl IntoIterator<Item = impl Display>) -> String {
    let lines = String::from_iter(paths.into_iter().map(|path| format!("  {path}\n")));
    if lines.is_empty() {
        return lines;
    }
    format!(
        "These files are left out. To publish one that is not named after a withheld lesson, link to \
         it from a published lesson or page, or list it under `publish` in {COURSE_FILE}:\n{lines}"
    )
}

fn get_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether the file at `path` is part of the library or of the book's runtime.
pub fn is_support_file(path: &str) -> bool {
    let has_known_type = SUPPORT_FILES.iter().any(|(directory, extensions)| {
        path.starts_with(directory) && extensions.contains(&get_extension(path))
    });
    let is_theme_asset = THEME_SUFFIXES.iter().any(|suffix| path.ends_with(suffix));
    has_known_type || (path.starts_with("book/theme/") && is_theme_asset)
}

/// Whether `path` is a copy, export or solution of a withheld lesson, going by its name.
pub fn is_named_after_withheld_lesson(settings: &Settings, path: &str) -> bool {
    let fold = |text: &str| String::from_iter(text.to_lowercase().nfc());
    let relative = path
        .strip_prefix("notebooks/")
        .or(path.strip_prefix("book/src/"));
    let relative = fold(relative.unwrap_or_default());
    settings.withheld.iter().any(|lesson| {
        let lesson = fold(lesson);
        // A name without a number, such as "project", is also a word in unrelated names.
        match lesson.starts_with(|c: char| c.is_ascii_digit()) {
            true => relative.contains(&lesson),
            false => relative.split('/').any(|name| name.starts_with(&lesson)),
        }
    })
}
