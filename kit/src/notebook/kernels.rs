//! Kernels for a run of several notebooks. Clearing one takes a tenth as long as starting one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use nbformat::v4::Output;

use super::{Failure, run_cells};
use crate::course::Course;
use crate::kernel::{self, Client};

pub struct Kernels {
    cell_limit: Duration,
    idle: Mutex<Vec<Idle>>,
}

struct Idle {
    client: Client,
    /// The working folder, and the fingerprint of the crate that the kernel has read.
    suits: (PathBuf, Option<String>),
}

impl Kernels {
    pub fn new(cell_limit: Duration) -> Self {
        Self {
            cell_limit,
            idle: Mutex::default(),
        }
    }

    /// Runs the cells of a notebook in `folder`, on a kernel that holds nothing from any other.
    pub(super) fn run(
        &self,
        folder: &Path,
        course: Option<&Course>,
        cells: &[String],
    ) -> Result<Result<Vec<Vec<Output>>, Failure>> {
        let suits = (
            folder.to_owned(),
            course.map(kernel::fingerprint).transpose()?,
        );
        let idle = self.idle().pop();
        let mut client = match idle.filter(|idle| idle.suits == suits) {
            Some(Idle { mut client, .. }) => {
                client.clear()?;
                client
            }
            None => {
                kernel::set_up(course)?;
                Client::start(folder)?
            }
        };
        let outputs = run_cells(&mut client, cells, self.cell_limit);
        if outputs.is_ok() && !cells.iter().any(|cell| changes_settings(cell)) {
            self.idle().push(Idle { client, suits });
        }
        Ok(outputs)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a command such as `:fmt` or `:env` sets would outlast the clearing.
fn changes_settings(cell: &str) -> bool {
    cell.lines()
        .map(str::trim_start)
        .any(|line| line.starts_with(':') && !line.starts_with(":dep foml "))
}
