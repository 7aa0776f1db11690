//! Which files a confined command can open.

use std::os::fd::OwnedFd;
use std::path::Path;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};

use super::{Permit, Role};

/// An older kernel enforces as much of this as it knows, and the filter of calls covers the rest.
const NEWEST: ABI = ABI::V6;

const LIBRARIES: [&str; 5] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/etc/ld.so.cache",
];
const LINKER: [&str; 3] = ["/bin", "/usr/bin", "/usr/libexec"];

/// What a role can read of the system. Neither can read /proc, /tmp, a home folder or the rest of /etc.
pub fn system(role: Role) -> impl Iterator<Item = &'static Path> {
    let linker = LINKER.into_iter().filter(move |_| role == Role::Compiler);
    LIBRARIES.into_iter().chain(linker).map(Path::new)
}

/// The rules, ready for a process to take on. Fails if the kernel would not enforce them.
pub fn rules(permit: &Permit) -> Result<OwnedFd> {
    let read = AccessFs::from_read(NEWEST);
    let write = AccessFs::ReadFile
        | AccessFs::ReadDir
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir
        | AccessFs::Refer;
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(system(permit.role), read))?
        .add_rules(path_beneath_rules(permit.read, read))?
        .add_rules(path_beneath_rules(
            [permit.write, Path::new("/dev/null")],
            write,
        ))?;
    Option::from(rules).context("Landlock is missing or switched off")
}
