//! The `foml notebooks` commands.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{CELL_SECONDS, Kernels, all, check, refresh};
use crate::course::Course;

#[derive(Subcommand)]
pub enum Command {
    /// Run every cell, and compare what it shows with the stored output
    #[command(after_help = "Example: foml notebooks check notebooks/21-pca.ipynb")]
    Check(Selection),
    /// Run every cell, and store what it shows
    #[command(after_help = "Example: foml notebooks refresh notebooks/21-pca.ipynb")]
    Refresh(Selection),
}

#[derive(Args)]
pub struct Selection {
    /// The notebooks to run [default: all of the course's]
    files: Vec<PathBuf>,
    /// How long one cell may take
    #[arg(long, value_name = "SECONDS", default_value_t = CELL_SECONDS)]
    timeout: u64,
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(selection) => {
                selection.each(|path, kernels| check(path, kernels).map(|()| "ok"))
            }
            Self::Refresh(selection) => selection.each(|path, kernels| {
                Ok(if refresh(path, kernels)? {
                    "rewritten"
                } else {
                    "unchanged"
                })
            }),
        }
    }
}

impl Selection {
    /// Goes on after a failure, so that one run reports every broken notebook.
    fn each(self, action: impl Fn(&Path, &Kernels) -> Result<&'static str>) -> Result<ExitCode> {
        let files = if self.files.is_empty() {
            all(&Course::here()?)?
        } else {
            self.files
        };
        let kernels = Kernels::new(Duration::from_secs(self.timeout));
        let mut code = ExitCode::SUCCESS;
        for path in files {
            match action(&path, &kernels) {
                Ok(verdict) => println!(
                    "{}: {verdict}",
                    path.file_name().unwrap_or_default().display()
                ),
                Err(error) => {
                    eprintln!("error: {error:#}");
                    code = ExitCode::FAILURE;
                }
            }
        }
        Ok(code)
    }
}
