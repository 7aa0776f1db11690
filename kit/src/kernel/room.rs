//! Whether the disk has room for the kernel.

use anyhow::{Error, Result, anyhow, ensure};
use indicatif::DecimalBytes;

use super::{install, place};
use crate::cache;

/// The kernel's build folder is at its largest just before it is deleted.
const TO_SET_UP: u64 = 5_000_000_000;
const TO_WORK: u64 = 1_000_000_000;

pub fn ensure_room() -> Result<()> {
    let needed = match install::is_installed()? {
        true => TO_WORK,
        false => TO_SET_UP,
    };
    for folder in [cache::root()?, place::root()?] {
        let free = fs4::available_space(&folder)?;
        ensure!(
            free >= needed,
            "the disk that holds {} has {} free; make that {}, or set FOML_CACHE to a folder on another disk",
            folder.display(),
            DecimalBytes(free),
            DecimalBytes(needed)
        );
    }
    Ok(())
}

/// A full disk fails cargo and pip in many ways, far above the last line that they print.
pub fn with_any_lack_of_room(error: Error) -> Error {
    match ensure_room() {
        Ok(()) => error,
        Err(lack) => anyhow!("{error:#}\nThe cause may be that {lack:#}"),
    }
}
