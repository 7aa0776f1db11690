//! The controls of a live figure.
//!
//! A notebook cell tagged `live` defines a function from a few parameters to a figure, and calls it
//! with each argument wrapped in one of these. In Jupyter a control returns the value written in
//! the cell, so you vary it by editing that value, and values outside its range are yours to try.
//! In the book it returns whatever the reader has set.
//!
//! ```
//! use foml::prelude::*;
//!
//! fn parabola(a: f64) -> Result<Figure> {
//!     Plot::new("x", "y")
//!         .curve(-1.0, 1.0, |x| a * x * x)
//!         .figure("A parabola.", format!("The curve y = {a}x²."))
//! }
//! let figure = parabola(slider("curvature a", 1.5, -2.0..=2.0))?;
//! assert_eq!(figure.caption(), "The curve y = 1.5x².");
//! # Ok::<(), Error>(())
//! ```

use std::cell::Cell;
use std::ops::RangeInclusive;

use crate::Matrix;
use crate::plot::Number;

/// A number that moves evenly through a range. A whole number stays whole.
pub fn slider<T: Number>(name: &str, value: T, _range: RangeInclusive<T>) -> T {
    number(name, value)
}

/// A positive number that moves through a range by equal factors, such as $λ$.
pub fn log_slider(name: &str, value: f64, _range: RangeInclusive<f64>) -> f64 {
    number(name, value)
}

/// A step of an algorithm, from 0 to `last`, to go through one at a time or to play.
pub fn stepper(name: &str, step: usize, _last: usize) -> usize {
    number(name, step)
}

/// One of a few named options.
pub fn choice(name: &str, value: &'static str, options: &[&'static str]) -> &'static str {
    let chosen = setting(name).and_then(|index| options.get(index as usize));
    chosen.unwrap_or(&value)
}

/// A seed, which a reader can change to draw the data again.
pub fn resample(seed: u64) -> u64 {
    setting("seed").map_or(seed, |seed| seed as u64)
}

/// The azimuth and elevation of a 3-D view, in degrees. A reader drags the picture to turn it.
pub fn viewpoint(azimuth: f64, elevation: f64) -> (f64, f64) {
    (number("azimuth", azimuth), number("elevation", elevation))
}

/// Points, one to a row, that can be dragged about the figure's last panel.
pub fn draggable(name: &str, points: &Matrix) -> Matrix {
    let Some(reader) = READER.get() else {
        return points.clone();
    };
    assert!(
        points.ncols() == 2,
        "points to drag need two columns, but \"{name}\" has {}",
        points.ncols()
    );
    let moved = reader(name, points.transpose().as_slice());
    Matrix::from_row_iterator(moved.len() / 2, 2, moved)
}

/// Points, one to a row, that can be dragged about the figure's last panel, and added to.
pub fn addable(name: &str, points: &Matrix) -> Matrix {
    draggable(name, points)
}

/// Gives the numbers that the named control is set to. Points go row by row, and are offered as
/// they are written in the cell, since the page cannot know them.
pub type Reader = fn(name: &str, written_points: &[f64]) -> Vec<f64>;

thread_local! {
    static READER: Cell<Option<Reader>> = const { Cell::new(None) };
}

/// Makes this thread's controls ask `reader` for their values. The book does this; a lesson does not.
///
/// ```
/// # use foml::prelude::*;
/// foml::live::connect(|name, written| match name {
///     "points" => [written, &[5.0, 6.0]].concat(),
///     _ => vec![1.0],
/// });
/// assert_eq!(slider("degree", 9, 0..=12), 1);
/// assert_eq!(choice("basis", "Gaussian", &["Gaussian", "sigmoidal"]), "sigmoidal");
/// assert_eq!(addable("points", &dmatrix![1.0, 2.0; 3.0, 4.0]), dmatrix![1.0, 2.0; 3.0, 4.0; 5.0, 6.0]);
/// ```
pub fn connect(reader: Reader) {
    READER.set(Some(reader));
}

fn setting(name: &str) -> Option<f64> {
    READER.get()?(name, &[]).first().copied()
}

fn number<T: Number>(name: &str, written: T) -> T {
    setting(name).map_or(written, T::from_coordinate)
}
