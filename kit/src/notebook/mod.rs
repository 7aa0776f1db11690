//! Notebooks: reading and writing them, running their cells, and comparing what they show.

pub mod command;
mod compare;
mod document;
mod kernels;
mod run;
mod verify;

pub use document::{Notebook, has_tag, source};
pub use kernels::Kernels;
pub use run::{Failure, run_cells};
pub use verify::{CELL_SECONDS, all, check, refresh};
