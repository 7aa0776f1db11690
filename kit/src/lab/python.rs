//! Finds a Python, and installs JupyterLab into an environment of our own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::{cache, process};

const REQUIREMENTS: &str = include_str!("requirements.txt");
const OLDEST_PYTHON: (u32, u32) = (3, 10);

const HOW_TO_INSTALL: &str = if cfg!(any(windows, target_os = "macos")) {
    "install it from https://www.python.org/downloads/ and open a new terminal"
} else {
    "install it with your package manager (on Debian or Ubuntu, `sudo apt install python3 python3-venv`)"
};

/// A virtual environment with JupyterLab in it.
pub struct Environment {
    pub folder: PathBuf,
}

impl Environment {
    pub fn in_cache() -> Result<Self> {
        let folder = cache::root()?.join("jupyterlab");
        Ok(Self { folder })
    }

    pub fn is_installed(&self) -> bool {
        cache::stamp(&self.folder).as_deref() == Some(REQUIREMENTS)
    }

    /// Checks that the environment can be had, and returns the slow job that provides it.
    pub fn plan() -> Result<impl FnOnce() -> Result<Self>> {
        let environment = Self::in_cache()?;
        let folder = &environment.folder;
        let lock = cache::lock(folder)?;
        // An environment stops working when the Python behind it is upgraded or removed.
        let finds_jupyterlab = "import importlib.util as u; assert u.find_spec('jupyterlab')";
        if folder.exists()
            && process::read(environment.python().args(["-c", finds_jupyterlab])).is_err()
        {
            fs::remove_dir_all(folder)?;
        }
        let python = (!environment.is_installed())
            .then(system_python)
            .transpose()?;
        Ok(move || {
            let _lock = lock;
            if let Some(python) = python {
                cache::ensure(&environment.folder, REQUIREMENTS, || {
                    environment.install(python)
                })?;
            }
            Ok(environment)
        })
    }

    /// The environment's Python, deaf to `PYTHONPATH` and to modules in the working folder.
    pub fn python(&self) -> Command {
        let program = if cfg!(windows) {
            "Scripts\\python.exe"
        } else {
            "bin/python"
        };
        let mut command = Command::new(self.folder.join(program));
        command.arg("-I");
        command
    }

    fn install(&self, python: &str) -> Result<()> {
        eprintln!("==> Installing JupyterLab into {}.", self.folder.display());
        // An interrupted pip can leave a package half there. Its downloads are kept, so start clean.
        process::run(
            Command::new(python)
                .args(["-I", "-m", "venv", "--clear"])
                .arg(&self.folder),
        )?;
        let requirements = self.folder.join("requirements.txt");
        fs::write(&requirements, REQUIREMENTS)?;
        process::run(
            self.python()
                .args(["-m", "pip", "install", "--prefer-binary", "--no-user"])
                .args(["--quiet", "--disable-pip-version-check", "--requirement"])
                .arg(requirements),
        )
        .context("cannot install JupyterLab; pip says why above, and the same command tries again")
    }
}

/// Each name is tried by running it: Windows has a `python3` that only opens its app store.
pub fn system_python() -> Result<&'static str> {
    let (major, minor) = OLDEST_PYTHON;
    let is_suitable =
        format!("import sys, venv, ensurepip; assert sys.version_info >= ({major}, {minor})");
    for name in ["python3", "python", "py"] {
        if process::read(Command::new(name).args(["-I", "-c", &is_suitable])).is_ok() {
            return Ok(name);
        }
    }
    bail!(
        "JupyterLab needs Python {major}.{minor} or later with its venv module: {HOW_TO_INSTALL}."
    )
}
