//! The one Rust version that compiles a course's cells, answers and book.
//!
//! Rustup selects a toolchain by working directory, and `foml` builds in its cache. So every
//! command that compiles is created here, with the course's version in its environment.

use std::collections::BTreeMap;
use std::env::consts::EXE_EXTENSION;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use crate::{files, process};

pub const TOOLCHAIN_FILE: &str = "rust-toolchain.toml";
pub const NO_LINKER: &str =
    "rustc cannot build a program; install the linker that https://rustup.rs asks for";

/// Applies outside a course, and to a course without a toolchain file.
const DEFAULT_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

#[derive(Debug, Clone)]
pub struct Toolchain {
    /// Such as `1.100.1`.
    pub version: String,
    pub host: String,
    pub sysroot: PathBuf,
}

impl Toolchain {
    /// The installed toolchain that the course at `root` names. The error says what to install.
    pub fn find(root: Option<impl AsRef<Path>>) -> Result<Self> {
        static INSTALLED: Mutex<BTreeMap<String, Toolchain>> = Mutex::new(BTreeMap::new());
        let version = match root {
            Some(root) => read_version(root.as_ref())?,
            None => DEFAULT_VERSION.to_owned(),
        };
        let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        if !installed.contains_key(&version) {
            installed.insert(version.clone(), Self::probe(&version)?);
        }
        Ok(installed[&version].clone())
    }

    fn probe(version: &str) -> Result<Self> {
        let query = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.args(arguments).env("RUSTUP_TOOLCHAIN", version);
            process::read(command.env("RUSTUP_AUTO_INSTALL", "0"))
        };
        let install = format!("run `rustup toolchain install {version}`");
        let Ok(banner) = query("rustc", &["--version"]) else {
            match which::which("rustup") {
                Ok(_) => {
                    bail!("this course needs Rust {version}, which is not installed; {install}")
                }
                Err(_) => bail!(
                    "this course needs Rust {version}; install rustup from https://rustup.rs, then {install}"
                ),
            }
        };
        ensure!(
            banner.split(' ').nth(1) == Some(version),
            "this course needs Rust {version}, but the first rustc on PATH is {banner}, which rustup \
             does not manage; install rustup from https://rustup.rs, put it first on PATH, then {install}"
        );
        let printed = query("rustc", &["--print=host-tuple", "--print=sysroot"])?;
        let (host, sysroot) = printed
            .split_once('\n')
            .context("rustc printed no sysroot")?;
        Ok(Self {
            version: version.to_owned(),
            host: host.trim_end().to_owned(),
            sysroot: sysroot.into(),
        })
    }

    /// The compiler itself. A sandbox would refuse rustup's proxy.
    pub fn locate_rustc(&self) -> PathBuf {
        let rustc = self.sysroot.join("bin").join("rustc");
        rustc.with_extension(EXE_EXTENSION)
    }

    /// The directory of the compiled standard library for `target`, whether or not it is installed.
    pub fn locate_std(&self, target: &str) -> PathBuf {
        let rustlib = self.sysroot.join("lib").join("rustlib");
        rustlib.join(target).join("lib")
    }

    /// A command for `program`, in which cargo and rustup use this toolchain.
    pub fn create_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("RUSTUP_TOOLCHAIN", &self.version)
            .env("RUSTC", self.locate_rustc());
        command
    }

    /// A cargo command that writes only to `target_directory`, whatever the user has configured.
    pub fn create_cargo_command(&self, target_directory: &Path) -> Command {
        let mut cargo = self.create_command("cargo");
        cargo
            .env("CARGO_TARGET_DIR", target_directory)
            .env("CARGO_BUILD_BUILD_DIR", target_directory);
        cargo
    }
}

/// The Rust version that the course at `root` names.
pub fn read_version(root: &Path) -> Result<String> {
    let path = root.join(TOOLCHAIN_FILE);
    let read = || {
        let text = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(DEFAULT_VERSION.into()),
            text => files::plain_text(&text?),
        };
        let settings: toml::Table = text.parse()?;
        let channel = settings
            .get("toolchain")
            .and_then(|table| table.get("channel"));
        let channel = channel.and_then(toml::Value::as_str).unwrap_or_default();
        ensure!(
            channel
                .split('.')
                .filter_map(|part| part.parse::<u32>().ok())
                .count()
                == 3,
            "`channel` is {channel:?}, but must be an exact version such as {DEFAULT_VERSION:?}, \
             so that students and graders use the same compiler"
        );
        Ok(channel.to_owned())
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

/// The content of a toolchain file that names `version`.
pub fn format_toolchain_file(version: &str) -> String {
    format!("[toolchain]\nchannel = \"{version}\"\n")
}
