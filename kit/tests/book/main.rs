//! The book, built from small temporary courses and from the real one.

mod api;
mod chapters;
mod commands;
mod faults;
mod fixture;
mod live;
