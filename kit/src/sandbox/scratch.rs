//! Where grading keeps its temporary files, which hold hidden inputs and students' code.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache;
use crate::files::digest;

/// Held in memory. Each answer makes and removes a dozen folders, and a disk can take longer over
/// that than the compiler does over the code.
const IN_MEMORY: &str = "/dev/shm";

/// A folder that no other grader is using, and the place of all this process's temporary files.
pub struct Scratch {
    folder: PathBuf,
    _lock: File,
}

impl Scratch {
    /// For this user alone, and in memory if there is room.
    pub fn private() -> Result<Self> {
        Self::claim(0o700, has_room_for_programs(Path::new(IN_MEMORY)))
    }

    /// For a container with little memory, whose other user must reach the files that it is given.
    pub fn passable() -> Result<Self> {
        Self::claim(0o711, false)
    }

    fn claim(mode: u32, prefer_memory: bool) -> Result<Self> {
        let (on_disk, lock) = cache::vacant(&cache::root()?.join("grading"))?;
        let name = digest(on_disk.as_os_str().as_encoded_bytes());
        let in_memory = Path::new(IN_MEMORY).join(format!("foml-{}", &name[..16]));
        let folder = if prefer_memory && make_afresh(&in_memory, mode).is_ok() {
            in_memory
        } else {
            make_afresh(&on_disk, mode)
                .with_context(|| format!("cannot create {}", on_disk.display()))?;
            on_disk
        };
        let chosen = tempfile::env::override_temp_dir(&folder);
        chosen.ok().context("a process can grade only once")?;
        Ok(Self {
            folder,
            _lock: lock,
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

/// Clears what a killed grader left. It never takes over a folder that another user has made.
fn make_afresh(folder: &Path, _mode: u32) -> io::Result<()> {
    fs::remove_dir_all(folder).ok();
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, _mode);
    builder.create(folder)
}

#[cfg(target_os = "linux")]
fn has_room_for_programs(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|system| {
        let can_run = !system
            .f_flag
            .contains(rustix::fs::StatVfsMountFlags::NOEXEC);
        can_run && system.f_bavail * system.f_frsize > 2 << 30
    })
}

#[cfg(not(target_os = "linux"))]
fn has_room_for_programs(_: &Path) -> bool {
    false
}
