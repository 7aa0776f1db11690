//! Where the kernels build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache;
use crate::files::digest;

/// evcxr cannot load a cell from a path with a space in it, and many home folders have one.
pub fn root() -> Result<PathBuf> {
    let usual = cache::root()?.join("kernels");
    fs::create_dir_all(&usual)?;
    let usual = dunce::canonicalize(usual)?;
    if !usual.to_string_lossy().contains(' ') {
        return Ok(usual);
    }
    let digest = digest(usual.as_os_str().as_encoded_bytes());
    folder_outside_home(&format!("foml-{}", &digest[..12]), &usual)
}

/// Code is loaded from this folder, so nobody but the owner of `own_folder` may write to it.
#[cfg(unix)]
fn folder_outside_home(name: &str, own_folder: &Path) -> Result<PathBuf> {
    use std::os::unix::fs::MetadataExt;
    let folder = Path::new("/var/tmp").join(name);
    crate::files::create_private(&folder)?;
    let found = fs::symlink_metadata(&folder)?;
    anyhow::ensure!(
        found.uid() == fs::metadata(own_folder)?.uid() && found.mode() & 0o077 == 0,
        "{} is open to other users; delete it, or set FOML_CACHE to a folder with no space in its path",
        folder.display()
    );
    Ok(folder)
}

#[cfg(not(unix))]
fn folder_outside_home(name: &str, _own_folder: &Path) -> Result<PathBuf> {
    let shared = anyhow::Context::context(
        std::env::var_os("ProgramData"),
        "the kernel cannot build in a path with a space; set FOML_CACHE to a folder without one",
    )?;
    Ok(Path::new(&shared).join(name))
}
