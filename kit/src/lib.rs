//! Everything around the mathematics: the lab, the notebook runner, the book and the exercises.

pub mod archive;
pub mod book;
pub mod cache;
mod contents;
pub mod course;
pub mod doctor;
pub mod exercise;
pub mod files;
pub mod kernel;
pub mod lab;
pub mod notebook;
mod parallel;
mod process;
pub mod sandbox;
pub mod student;
mod supervise;
pub mod teach;
mod text;
pub mod toolchain;
