//! `foml lab`: sets up whatever is missing, then opens the course in JupyterLab.

pub(crate) mod python;

use std::fs;
use std::process::ExitCode;

use anyhow::Result;

use crate::course::Course;
use crate::{cache, kernel, process};
use python::Environment;

/// No pop-ups about news or about updates to a pinned JupyterLab, and no kernel without a tab.
const SETTINGS: &str = include_str!("overrides.json");

pub fn open(course: &Course, in_browser: bool) -> Result<ExitCode> {
    // Asked after a long set-up, Linux may say "deleted", if cargo has rebuilt this program since.
    let foml = std::env::current_exe()?;
    // Python is looked for first, so that its absence is reported before minutes of compiling.
    let install_jupyter = Environment::plan()?;
    let environment = process::both(install_jupyter, || {
        kernel::set_up_with(Some(course), || {
            // The lab may be where the student means to mend the crate.
            if let Err(error) = kernel::build_crate(course) {
                eprintln!("warning: {error:#}; a lesson's first cell will try again");
            }
            Ok(())
        })
    })
    .map_err(kernel::with_any_lack_of_room)?;
    let pool = kernel::Pool::start(&foml, course)?;

    let settings = environment.folder.join("share/jupyter/lab/settings");
    fs::create_dir_all(&settings)?;
    fs::write(settings.join("overrides.json"), SETTINGS)?;

    // With folders of its own, this Jupyter neither reads nor changes the user's settings.
    let home = cache::root()?.join("jupyter");
    let data = home.join("data");
    cache::lock(&home).and_then(|_lock| kernel::register(&data, &foml))?;
    let mut jupyter = environment.python();
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("JUPYTER") {
            jupyter.env_remove(name);
        }
    }
    jupyter
        .env("JUPYTER_CONFIG_DIR", home.join("config"))
        .env("JUPYTER_DATA_DIR", &data)
        .env("JUPYTER_PATH", data)
        .env("FOML_CACHE", cache::root()?)
        .current_dir(&course.root)
        .args(["-m", "jupyterlab"])
        .arg(format!(
            "--KernelSpecManager.allowed_kernelspecs={}",
            kernel::NAME
        ))
        .arg(format!(
            "--MappingKernelManager.default_kernel_name={}",
            kernel::NAME
        ))
        // A kernel that is started ahead of need has to know its key beforehand.
        .arg("--Session.keyfile")
        .arg(&pool.address.key_file)
        .env(kernel::POOL_VARIABLE, pool.address.port.to_string())
        // Ctrl-C quits without a question, and a container's root user is not turned away.
        .args(["-y", "--allow-root"]);
    if let Some(first) = course.published().next() {
        jupyter.arg(format!(
            "--LabApp.default_url=/lab/tree/notebooks/{}.ipynb",
            first.name
        ));
    }
    if !in_browser {
        jupyter.arg("--no-browser");
    }
    eprintln!("==> Starting JupyterLab. Press Ctrl-C here to stop it.");
    process::hand_over(&mut jupyter)
}
