//! What every part does with files: digesting them, naming them, and replacing them safely.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// What a file manager leaves in a folder that is empty to its owner.
pub const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The same of a file, which need not fit in memory.
pub fn digest_of(path: &Path) -> Result<String> {
    let mut hasher = digest_io::IoWrapper(Sha256::new());
    fs::File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hasher))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(hex::encode(hasher.0.finalize()))
}

/// The text as the compiler reads it, whichever editor saved it.
pub fn plain_text(saved: &str) -> String {
    saved.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// The path of `file` from `root`, with `/` on every system.
pub fn path_within(root: &Path, file: &Path) -> Result<String> {
    Ok(with_slashes(file.strip_prefix(root)?))
}

/// A relative path, with `/` on every system.
pub fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}

/// The same for any two names that macOS or Windows takes for one.
pub fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// Whether a file can have this name on Windows, which is the strictest system.
pub fn is_portable(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let stem = stem.trim_end();
    let port = stem.strip_suffix(char::is_numeric).unwrap_or_default();
    !(["con", "prn", "aux", "nul"].contains(&stem)
        || ["com", "lpt"].contains(&port)
        || name.contains(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c))
        || name.ends_with(['.', ' ']))
}

/// The path as one word for the user's shell.
pub fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./:".contains(c) || c == MAIN_SEPARATOR)
    {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
}

/// Writes a file in one step, so that a kill leaves the old content or the new. It keeps its
/// permissions, and its folder is made if need be. Writers of one file must take turns.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace_by(path, |draft| {
        fs::write(draft, content)?;
        fs::metadata(path).map_or(Ok(()), |old| fs::set_permissions(draft, old.permissions()))
    })
}

/// As `replace`, with the file that `write` makes at the path that it is given.
pub fn replace_by(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let draft = draft_of(path);
    fs::remove_file(&draft).ok();
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| write(&draft))
        .with_context(|| format!("cannot write {}", path.display()))
        .and_then(|()| put_in_place(path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Where a file's next content is written. The name is fixed, so the next attempt clears what a kill left.
pub fn draft_of(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    path.with_file_name(format!(".{name}.draft"))
}

/// Replaces a file with its draft.
pub fn put_in_place(path: &Path) -> Result<()> {
    fs::rename(draft_of(path), path).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes a folder that other users cannot enter. One that is there already stays as it is.
pub fn create_private(folder: &Path) -> Result<()> {
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    (folder.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| builder.recursive(true).create(folder))
        .with_context(|| format!("cannot create {}", folder.display()))
}

/// Removes a file, and the folders below `root` that this leaves empty.
pub fn remove(root: &Path, path: &str) -> Result<()> {
    let file = root.join(path);
    if file.symlink_metadata().is_ok() {
        fs::remove_file(&file).with_context(|| format!("cannot remove {path}"))?;
    }
    for folder in file.ancestors().skip(1) {
        if folder == root || fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

/// The visible files of one kind, in order of name. A missing folder has none.
pub fn files_in(folder: &Path, kind: &str) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !hidden
            && entry
                .path()
                .extension()
                .is_some_and(|extension| extension == kind)
        {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Whether `path` stays inside the folder that it starts from, and out of git's own.
pub fn is_within(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.all(|part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
}
