//! Cargo builds nalgebra once, in the cache. Each program is then one quick call of rustc.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::diagnostic::Diagnostic;
use crate::files::digest;
use crate::sandbox::{Permit, Role, Sandbox};
use crate::supervise::{Ending, supervise};
use crate::toolchain::Toolchain;
use crate::{cache, process};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub const HARNESS: [(&str, &str); 9] = [
    ("Cargo.toml", include_str!("../../harness/manifest.toml")),
    ("lib.rs", include_str!("../../harness/lib.rs")),
    ("convert.rs", include_str!("../../harness/convert.rs")),
    ("instances.rs", include_str!("../../harness/instances.rs")),
    ("memory.rs", include_str!("../../harness/memory.rs")),
    ("serve.rs", include_str!("../../harness/serve.rs")),
    ("wire.rs", include_str!("../../harness/wire.rs")),
    ("author.rs", include_str!("../../harness/author.rs")),
    ("recorder.rs", include_str!("../../harness/recorder.rs")),
];

#[derive(Debug)]
pub struct Compiler {
    /// The harness's package in the cache.
    pub folder: PathBuf,
    /// Each library's file, by crate name. The file names change with the versions of it and of Rust.
    pub libraries: BTreeMap<String, PathBuf>,
    /// Messages name the sources of exercises relative to this.
    course_root: PathBuf,
    toolchain: Toolchain,
}

/// How a program is built.
#[derive(Clone, Copy)]
pub enum Builds<'a> {
    Once,
    /// The first time is slower, and the folder keeps what makes the next time quick.
    Often,
    /// From untrusted files, all in the folder, with a limit on the processor's time.
    Confined(&'a Sandbox, Duration),
}

/// What cargo last built in the cache. Reading this is much quicker than asking cargo.
#[derive(Serialize, Deserialize)]
struct Built {
    /// A digest of the pins.
    from: String,
    libraries: BTreeMap<String, PathBuf>,
}

pub struct Compiled {
    /// None if there were errors.
    pub executable: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// How rustc ended. Only a confined build can have failed with no error to show.
    pub ending: Ending,
}

#[derive(Deserialize)]
struct Artifact {
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

impl Compiler {
    /// Builds the harness with the versions in the course's Cargo.lock, unless that is done.
    pub fn prepare(course: impl AsRef<Path>) -> Result<Self> {
        let toolchain = Toolchain::find(Some(&course))?;
        let sources = HARNESS.map(|(_, text)| text).concat();
        let version = digest(sources + &toolchain.version + &toolchain.host);
        let folder = cache::root()?.join("exercises").join(&version[..12]);
        fs::create_dir_all(&folder)?;
        let pins = course.as_ref().join("Cargo.lock");
        let pins =
            fs::read_to_string(&pins).with_context(|| format!("cannot read {}", pins.display()))?;
        let from = digest(&pins);
        let built = match Built::read(&folder).filter(|built| built.from == from) {
            Some(built) => built,
            None => Built::make(&toolchain, &folder, &pins, from)?,
        };
        Ok(Self {
            libraries: built.libraries,
            folder,
            course_root: course.as_ref().to_owned(),
            toolchain,
        })
    }

    /// All that a confined build can read, besides the system's files and its own folder.
    /// It leaves out the recorders, which hold solutions.
    pub fn tools(&self) -> Vec<PathBuf> {
        vec![
            self.toolchain.locate_rustc(),
            self.toolchain.sysroot.join("lib"),
            self.folder.join("target"),
        ]
    }

    /// Changes with the harness, nalgebra and Rust, but not with the place of the cache.
    pub fn version(&self) -> String {
        let files = self.libraries.values().chain([&self.folder]);
        files
            .filter_map(|file| file.file_name()?.to_str())
            .collect()
    }

    /// Compiles `main` in `folder`.
    pub fn compile(
        &self,
        folder: &Path,
        builds: Builds,
        main: &str,
        crates: &[&str],
    ) -> Result<Compiled> {
        fs::create_dir_all(folder)?;
        let (source, executable) = (folder.join("main.rs"), executable_in(folder));
        fs::write(&source, main)?;

        let mut rustc = Command::new(self.toolchain.locate_rustc());
        rustc.current_dir(folder);
        rustc.arg(&source).arg("-o").arg(&executable);
        rustc.args([
            "--edition=2024",
            "--error-format=json",
            "--json=diagnostic-rendered-ansi",
        ]);
        rustc.args(["-Cdebuginfo=line-tables-only", "-Adead_code"]);
        if cfg!(target_os = "macos") {
            // As cargo does: the default runs dsymutil, which is slow.
            rustc.arg("-Csplit-debuginfo=unpacked");
        }
        let mut root = folder;
        match builds {
            Builds::Once => root = &self.course_root,
            Builds::Often => {
                rustc.arg(joined("-Cincremental=", folder.join("incremental")));
            }
            Builds::Confined(..) => {
                // One thread and one object file, so that the sandbox's limits bound the whole.
                rustc.arg("-Ccodegen-units=1");
            }
        }
        rustc.arg("--remap-path-prefix").arg(joined(root, "="));
        let folders: BTreeSet<_> = self
            .libraries
            .values()
            .filter_map(|file| file.parent())
            .collect();
        rustc.args(
            folders
                .into_iter()
                .map(|folder| joined("-Ldependency=", folder)),
        );
        for name in crates {
            let file = self
                .libraries
                .get(*name)
                .with_context(|| format!("cargo did not build {name}"))?;
            rustc.arg("--extern").arg(joined(format!("{name}="), file));
        }

        let (ending, output) = match builds {
            Builds::Confined(sandbox, time) => {
                let permit = Permit {
                    role: Role::Compiler,
                    read: &self.tools(),
                    write: folder,
                    time,
                };
                sandbox.run(rustc, &permit)?
            }
            _ => supervise(rustc, TIME_LIMIT)?,
        };
        let diagnostics = Diagnostic::parse_all(&output);
        ensure!(
            ending.is_success()
                || diagnostics.iter().any(Diagnostic::is_error)
                || matches!(builds, Builds::Confined(..)),
            "rustc stopped without naming an error ({ending:?})\n{output}"
        );
        Ok(Compiled {
            executable: ending.is_success().then_some(executable),
            diagnostics,
            ending,
        })
    }
}

impl Built {
    const FILE: &str = "target/built.json";

    fn read(folder: &Path) -> Option<Self> {
        let built: Self = serde_json::from_slice(&fs::read(folder.join(Self::FILE)).ok()?).ok()?;
        let is_whole = |file: &PathBuf| file.starts_with(folder) && file.exists();
        built.libraries.values().all(is_whole).then_some(built)
    }

    fn make(toolchain: &Toolchain, folder: &Path, pins: &str, from: String) -> Result<Self> {
        let _lock = cache::lock(folder)?;
        if folder.join("target").exists() {
            // An interrupted build must not pass for the one before it.
            fs::write(folder.join(Self::FILE), "")?;
        } else {
            eprintln!(
                "Building nalgebra for the exercises. This happens once, and can take a minute."
            );
        }
        for (name, text) in HARNESS {
            write_if_changed(&folder.join(name), text)?;
        }
        fs::write(folder.join("Cargo.lock"), pins)?;
        let messages = cargo(
            toolchain,
            folder,
            &["build", "--message-format=json-render-diagnostics"],
        )?;
        let artifacts = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
        let libraries = artifacts.filter_map(|artifact| {
            // Cargo reports the harness's rlib by a path that a build with other pins overwrites.
            // The rlib beside the rmeta has a hash of the versions in its name.
            let mut paths = artifact.filenames.iter();
            let rmeta = paths.find(|path| path.extension().is_some_and(|end| end == "rmeta"));
            let rlib = rmeta.map(|path| path.with_extension("rlib"));
            Some((
                artifact.target.name,
                rlib.or(artifact.filenames.into_iter().next())?,
            ))
        });
        let built = Self {
            from,
            libraries: libraries.collect(),
        };
        fs::write(folder.join(Self::FILE), serde_json::to_vec(&built)?)?;
        Ok(built)
    }
}

impl Compiled {
    /// The executable, for code that has no excuse not to compile.
    pub fn require(self, what: &str) -> Result<PathBuf> {
        let errors = self
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error());
        let errors: String = errors
            .map(|error| anstream::adapter::strip_str(&error.rendered).to_string())
            .collect();
        self.executable.with_context(|| match errors.trim_end() {
            "" => format!("cannot compile {what} ({:?})", self.ending),
            errors => format!("cannot compile {what}:\n\n{errors}"),
        })
    }
}

pub fn executable_in(folder: &Path) -> PathBuf {
    folder.join("program").with_extension(EXE_EXTENSION)
}

/// Runs cargo on the package in `folder`, and returns its standard output.
pub fn cargo(toolchain: &Toolchain, folder: &Path, arguments: &[&str]) -> Result<String> {
    let mut cargo = toolchain.create_cargo_command(&folder.join("target"));
    cargo.args(arguments).current_dir(folder);
    process::read(&mut cargo).with_context(|| format!("`cargo {}` failed", arguments[0]))
}

/// A line of Rust that makes the file at `path` the module `name`.
pub fn module(name: &str, path: &Path) -> String {
    format!("#[path = {:?}]\npub mod {name};\n", path.to_string_lossy())
}

/// Cargo rebuilds whatever has a newer time, even if its text is the same.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(text.as_bytes()) {
        fs::write(path, text)?;
    }
    Ok(())
}

fn joined(start: impl AsRef<OsStr>, end: impl AsRef<OsStr>) -> OsString {
    [start.as_ref(), end.as_ref()].into_iter().collect()
}
