//! How a kernel is started: its build folder, its environment and its start-up code.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::folders::{self, BuildFolder};
use super::{install, tuning};
use crate::course::Course;
use crate::process;
use crate::toolchain::Toolchain;

const LIBRARY_PATH: &str = cfg_select! {
    windows => "PATH",
    target_os = "macos" => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

/// A failed assert should show its message, not forty frames of the kernel's own stack. The pause
/// lets that message overtake the kernel's reply, so that Jupyter shows it under the right cell.
const PLAIN_PANICS: &str = r#"
std::panic::set_hook(Box::new(|panic| {
    eprintln!("The cell panicked: {}", panic.payload_as_str().unwrap_or("no message"));
    std::thread::sleep(std::time::Duration::from_millis(100));
}));
"#;

/// Makes the kernel read the crate's types and accept `?` before a cell asks it to. Only
/// rust-analyzer sees the lesson-like part, so that need not compile in every course.
const FIRST_USE: &str = r#"
let _ready = {
    use foml::*;
    #[cfg(rust_analyzer)]
    {
        use foml::prelude::*;
        let data = datasets::penguins();
        let t: Vector = data.x.column(0).into_owned().map(|x| x.exp());
        let w = LeastSquares::new().fit(&with_bias_column(&data.x), &t)?;
        let error = (&data.x * data.x.transpose() * &t - 2.0 * &t).norm() + t[0];
        let plot = Plot::new("x", format!("{error}")).points(&t, &t).curve(0.0, 1.0, |x| x);
        assert!(plot.figure("", "").is_ok());
    }
    ["1.5"].iter().map(|text| text.parse::<f64>()).count()
};
"0".parse::<u8>()?;
"#;

/// The start-up code writes this file as its last step.
const READY: &str = "ready";

pub struct Launch {
    folder: BuildFolder,
    toolchain: Toolchain,
    pub working_folder: PathBuf,
    pub course: Option<Course>,
    /// Whether the course's crate is loaded as the kernel starts, rather than by the first cell.
    pub loads_crate: bool,
}

impl Launch {
    /// A kernel for a notebook in `working_folder`, which need not be inside a course.
    pub fn in_folder(working_folder: &Path) -> Result<Self> {
        ensure!(
            install::executable()?.is_file(),
            "the Rust kernel is not installed; run `foml kernel install` in your course's folder"
        );
        let course = Course::around(working_folder)?;
        let toolchain = Toolchain::find(course.as_ref())?;
        tuning::set_up(&toolchain)?;
        let folder = BuildFolder::vacant(&toolchain.host)?;
        // Edited sources may not compile, and an error at start-up kills the kernel.
        let loads_crate = match &course {
            Some(course) => folder.catch_up(&folders::fingerprint(course)?)?,
            None => false,
        };
        Ok(Self {
            folder,
            toolchain,
            working_folder: dunce::canonicalize(working_folder)?,
            course,
            loads_crate,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder.path
    }

    pub fn is_ready(&self) -> bool {
        self.folder().join(READY).exists()
    }

    /// Changes as each cell begins. On macOS evcxr sets it in the future.
    pub fn cell_time(&self) -> Option<SystemTime> {
        let source = fs::metadata(self.folder().join(folders::CELL_SOURCE));
        source.and_then(|file| file.modified()).ok()
    }

    /// What a new kernel has run before its first cell.
    pub fn prelude(&self) -> Result<String> {
        let depend = match &self.course {
            None => String::new(),
            Some(course) if self.loads_crate => {
                format!(":dep {}\n{FIRST_USE}", dependency(course, false)?)
            }
            // This holds the versions, but leaves compiling, and its errors, to the first cell.
            Some(course) => format!(":dep {}\n", dependency(course, true)?),
        };
        let ready = self.folder().join(READY);
        Ok(format!(
            "{depend}{PLAIN_PANICS}std::fs::write({:?}, \"\").unwrap();\n",
            text(&ready)?
        ))
    }

    /// Every build drops unused entries from the lock file, and evcxr builds once as it starts. So
    /// the first start-up file puts the course's back, and the second depends on the crate at once.
    fn write_start_up(&self) -> Result<()> {
        let folder = self.folder();
        if self.is_ready() {
            fs::remove_file(folder.join(READY))?;
        }
        // evcxr would pick any `lld` that it finds, and the new flag would rebuild everything.
        let mut first = ":linker system\n".to_owned();
        if let Some(course) = &self.course {
            first += &format!(
                "std::fs::write({:?}, include_bytes!({:?})).unwrap();\n",
                text(&folder.join("Cargo.lock"))?,
                text(&course.root.join("Cargo.lock"))?,
            );
        }
        fs::write(folder.join("init.evcxr"), first)?;
        Ok(fs::write(folder.join("prelude.rs"), self.prelude()?)?)
    }

    pub fn command(&self, connection_file: &Path) -> Result<Command> {
        self.write_start_up()?;
        let std_directory = self.toolchain.locate_std(&self.toolchain.host);
        let mut command = self.toolchain.create_command(install::executable()?);
        command
            .arg("--control_file")
            .arg(connection_file)
            .current_dir(&self.working_folder)
            .env("EVCXR_TMPDIR", self.folder())
            .env("EVCXR_CONFIG_DIR", self.folder())
            .env("RUST_SRC_PATH", tuning::library_source()?)
            // evcxr rewrites any older `rust` kernel that it finds here, by default the user's own.
            .env("JUPYTER_PATH", self.folder().join("no-kernels"))
            // Cells link to the standard library by a relative path, which evcxr breaks by moving them.
            .env(
                LIBRARY_PATH,
                process::search_path_with(LIBRARY_PATH, &std_directory)?,
            )
            // Holding the lock as its input, the kernel keeps the folder for as long as it lives.
            .stdin(self.folder.lock.try_clone()?);
        Ok(command)
    }
}

impl Drop for Launch {
    fn drop(&mut self) {
        // Whatever is left now is removed when the folder is next taken.
        let _ = self.folder.tidy(&self.toolchain.host);
    }
}

/// Spelt as evcxr spells a notebook's `path = ".."`, so that it sees no change of manifest.
pub fn dependency(course: &Course, is_optional: bool) -> Result<String> {
    let path = serde_json::to_string(text(&course.root.canonicalize()?)?)?;
    let optional = if is_optional { ", optional = true" } else { "" };
    Ok(format!("foml = {{ path = {path}{optional} }}"))
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().with_context(|| {
        format!(
            "the kernel cannot use {}, whose name is not Unicode",
            path.display()
        )
    })
}
