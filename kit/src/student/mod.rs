//! A student's copy of the course: making one, and the commands that work inside it.

mod agenda;
mod check;
mod checker;
mod command;
pub(crate) mod copied;
pub(crate) mod deliver;
mod fetch;
pub(crate) mod handout;
mod help;
mod init;
mod install;
mod merge;
mod original;
mod progress;
pub(crate) mod receipt;
pub(crate) mod release;
mod report;
mod reset;
mod saves;
pub mod stamp;
mod submit;
mod table;
mod update;
mod watch;

pub use command::Command;
pub use original::Original;
