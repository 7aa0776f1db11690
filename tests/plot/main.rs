//! Figures, checked by reading their SVG back.

mod awkward;
mod crowds;
mod fields;
mod layout;
mod marks;
mod picture;
mod rounding;
