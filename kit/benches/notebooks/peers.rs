//! What the lab is compared with: ipykernel, and evcxr as it comes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use foml_kit::cache;
use foml_kit::kernel::{self, Client};

use crate::jupyter::Jupyter;

const PACKAGES: &str = "ipykernel jupyter-server matplotlib scikit-learn";

/// The Python lesson's first two cells: imports, then a fit and its figure.
pub const PYTHON_CELLS: [&str; 2] = [
    "import matplotlib.pyplot as plt\n\
     from sklearn.datasets import load_iris\n\
     from sklearn.linear_model import LinearRegression",
    "data = load_iris().data\n\
     x, t = data[:, [2]], data[:, 3]\n\
     plt.scatter(x, t)\n\
     plt.plot(x, LinearRegression().fit(x, t).predict(x));",
];

/// A Jupyter server with ipykernel, from a virtual environment of their own.
pub fn python_server() -> Result<Jupyter> {
    let folder = cache::root()?.join("benchmark-python");
    let python = folder.join("bin/python");
    cache::ensure(&folder, PACKAGES, || {
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
        run(Command::new(&python)
            .args(["-m", "pip", "install", "--quiet"])
            .args(PACKAGES.split(' ')))
    })?;
    fs::create_dir_all(folder.join("notebooks"))?;
    let data = folder.join("data");
    let mut server = Command::new(python);
    server
        .args(["-m", "jupyter_server", "--allow-root"])
        .env("JUPYTER_CONFIG_DIR", folder.join("config"))
        .env("JUPYTER_DATA_DIR", &data)
        .current_dir(&folder);
    Ok(Jupyter::start(&mut server, data))
}

/// The same evcxr program, with none of the course's settings and nothing compiled ahead.
pub fn stock(scratch: &Path, notebooks: &Path) -> Result<Client> {
    let libraries = Command::new("rustc")
        .args(["--print", "target-libdir"])
        .output()?;
    let libraries = PathBuf::from(String::from_utf8(libraries.stdout)?.trim());
    fs::create_dir_all(scratch)?;
    Client::start_any(scratch, |connection_file| {
        let mut command = Command::new(kernel::executable()?);
        command
            .arg("--control_file")
            .arg(connection_file)
            .current_dir(notebooks)
            .env("EVCXR_TMPDIR", scratch.join("build"))
            .env("EVCXR_CONFIG_DIR", scratch)
            .env("JUPYTER_PATH", scratch)
            .env("LD_LIBRARY_PATH", libraries);
        Ok(command)
    })
}

fn run(command: &mut Command) -> Result<()> {
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(())
}
