//! The `foml kernel` commands.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Subcommand;
use serde_json::{Value, json};

use super::{DISPLAY_NAME, NAME, pool, serve};
use crate::course::Course;
use crate::{cache, files, process};

/// Names the folder that holds cargo, for an editor that was started without it on `PATH`.
const RUST_FOLDER_VARIABLE: &str = "FOML_RUST_FOLDER";

#[derive(Subcommand)]
pub enum Command {
    /// Set up the kernel, and register it as "Rust" with your own Jupyter and VS Code
    #[command(
        after_help = "Examples:\n  foml kernel install\n  foml kernel install --prefix .venv"
    )]
    Install {
        /// Register it in DIR/share/jupyter, for one Python environment alone
        #[arg(long, value_name = "DIR")]
        prefix: Option<PathBuf>,
    },
    /// What Jupyter runs to start a kernel
    #[command(hide = true)]
    Serve { connection_file: PathBuf },
    /// What the lab runs to keep a kernel warm
    #[command(hide = true)]
    Pool,
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Install { prefix } => install(prefix.as_deref()).map(|()| ExitCode::SUCCESS),
            Self::Serve { connection_file } => {
                if let Some(folder) = env::var_os(RUST_FOLDER_VARIABLE) {
                    let path = process::search_path_with("PATH", folder.as_ref())?;
                    // SAFETY: this process has not yet started a second thread.
                    unsafe { env::set_var("PATH", path) };
                }
                serve::serve(&connection_file)
            }
            Self::Pool => pool::keep(Course::here()?),
        }
    }
}

fn install(prefix: Option<&Path>) -> Result<()> {
    let data_folder = std::path::absolute(match (prefix, env::var_os("JUPYTER_DATA_DIR")) {
        (Some(prefix), _) => prefix.join("share").join("jupyter"),
        (None, Some(chosen)) => chosen.into(),
        (None, None) => jupyter_zmq_client::user_data_dir()?,
    })?;
    let folder = spec_folder(&data_folder);
    // `cargo foml` runs from a folder that `cargo clean` deletes, so the kernel gets its own copy.
    let (this, copy) = (
        env::current_exe()?,
        folder.join(format!("foml{EXE_SUFFIX}")),
    );
    let is_first_time = !copy.exists();
    files::replace_by(&copy, |draft| fs::copy(&this, draft).map(drop))
        .context("check the folder, and shut down any Rust kernel that is running")?;
    let spec = folder.join(SPEC);
    if is_first_time && spec.exists() {
        let kept = spec.with_added_extension("before-foml");
        fs::copy(&spec, &kept)?;
        eprintln!(
            "The \"{NAME}\" kernel that was here is kept as {}.",
            kept.display()
        );
    }

    super::set_up(Course::around(&env::current_dir()?)?.as_ref())?;
    let cargo = which::which("cargo").context("cargo is not on PATH")?;
    let mut environment = json!({ RUST_FOLDER_VARIABLE: cargo.parent() });
    for name in ["CARGO_HOME", "RUSTUP_HOME"] {
        if let Ok(value) = env::var(name) {
            environment[name] = value.into();
        }
    }
    write_spec(&data_folder, &copy, environment)?;
    println!(
        "Installed in {}. Open a lesson in Jupyter or VS Code, and choose the kernel \"{DISPLAY_NAME}\".",
        folder.display()
    );
    Ok(())
}

/// Tells the Jupyter whose data is in `data_folder` to start Rust kernels through `foml`.
pub fn register(data_folder: &Path, foml: &Path) -> Result<()> {
    write_spec(data_folder, foml, json!({}))
}

const SPEC: &str = "kernel.json";

fn spec_folder(data_folder: &Path) -> PathBuf {
    data_folder.join("kernels").join(NAME)
}

fn write_spec(data_folder: &Path, foml: &Path, mut environment: Value) -> Result<()> {
    environment["FOML_CACHE"] = serde_json::to_value(cache::root()?)?;
    let spec = json!({
        "argv": [serde_json::to_value(foml)?, "kernel", "serve", "{connection_file}"],
        "display_name": DISPLAY_NAME,
        "env": environment,
        "language": "rust",
        "interrupt_mode": "message",
    });
    files::replace(&spec_folder(data_folder).join(SPEC), format!("{spec:#}"))
}
