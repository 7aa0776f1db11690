//! The exercises, through the `foml` command, as students and authors use it.

mod allowlist;
mod assigning;
mod authoring;
mod checking;
mod copies;
mod keeping;
mod processes;
mod publishing;
mod releasing;
mod support;
mod toolchain;
mod updating;
mod watching;
