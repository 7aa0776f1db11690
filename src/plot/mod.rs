//! Figures: one fluent expression from numbers to an SVG picture.
//!
//! A [`Plot`] collects marks, and [`Plot::figure`] turns it into a [`Figure`], which shows in
//! Jupyter and saves to a file. [`Figure::panels`] sets plots side by side, [`Plot::in_3d`] looks
//! at vectors in space, and [`Images`] draws the rows of a matrix as pictures.
//!
//! ```
//! use foml::prelude::*;
//!
//! let figure = Plot::new("x", "t")
//!     .points([0.1, 0.4, 0.9], [0.7, 0.5, -0.6]).label("data")
//!     .curve(0.0, 1.0, |x| (6.28 * x).sin()).label("sin 2πx").dashed()
//!     .figure("Three points near a sine wave.", "The data scatter about the curve.")?;
//! assert!(figure.svg().contains("sin 2πx"));
//! # Ok::<(), Error>(())
//! ```
//!
//! Methods such as [`label`](Plot::label) and [`dashed`](Plot::dashed) change the mark before
//! them. No method fails by itself: the first mistake is kept, and `figure` returns it.

mod annotate;
mod bars;
mod builder;
mod field;
mod figure;
mod frame;
mod images;
mod input;
mod layer;
mod levels;
mod modifiers;
mod output;
mod range;
mod render;
mod series;
mod space;
mod style;
mod ticks;
mod trace;

pub use builder::Plot;
pub use field::pointwise;
pub use figure::Figure;
pub use frame::{Frame, FrameAxis};
pub use images::Images;
pub use input::{Number, PointRows, Values};
pub use output::{Choices, ClassOutput, SurfaceOutput};
pub use style::{Colour, Marker, Side};

/// A place or a direction on a flat page, in data units or in pixels.
type Point = nalgebra::Vector2<f64>;
