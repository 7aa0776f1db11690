//! Every cell of every notebook, run on the real kernel: one test a notebook.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use foml_kit::course::Course;
use foml_kit::notebook::{self, Kernels};
use libtest_mimic::{Arguments, Trial};

/// A kernel holds most of a gigabyte, so a many-core laptop must not start one for each core.
const KERNELS_AT_ONCE: usize = 2;

fn main() -> anyhow::Result<ExitCode> {
    let course = Course::containing(Path::new(env!("CARGO_MANIFEST_DIR")))?;
    let kernels = Arc::new(Kernels::new(Duration::from_secs(notebook::CELL_SECONDS)));
    let trials = notebook::all(&course)?.into_iter().map(|path| {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let kernels = Arc::clone(&kernels);
        Trial::test(name, move || {
            notebook::check(&path, &kernels).map_err(|error| format!("{error:#}").into())
        })
    });
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(KERNELS_AT_ONCE);
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}
