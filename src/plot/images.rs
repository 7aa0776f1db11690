//! The rows of a matrix, drawn as small pictures.

use super::input::{check_finite, strings};
use super::range::Span;
use super::style::ColourMap;
use super::{PointRows, Values};
use crate::check::same_size;
use crate::{Error, Result};

const MAX_PIXELS: usize = 4_000_000;

/// A grid of small pictures, each made from a row of numbers in reading order.
///
/// Pictures run from white at the least value to black at the greatest, on one shared scale.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![0.0, 1.0, 1.0, 0.0; 1.0, 0.0, 0.0, 1.0];
/// let figure = Images::new(2, 2)
///     .row("data", &x).titles(["a", "b"])
///     .row("centred", x.add_scalar(-0.5)).diverging()
///     .figure("Four tiny chequerboards.", "Centring gives values of both signs.")?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "images show nothing until `figure` is called"]
pub struct Images {
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) columns: usize,
    pub(super) rows: Vec<Row>,
    range: Option<Span>,
    diverging_range: Option<Span>,
    /// Modifiers change this many images at the end of the last row.
    latest: usize,
    error: Option<Error>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub label: String,
    pub images: Vec<Image>,
}

#[derive(Clone, Debug)]
pub(super) struct Image {
    pub pixels: Vec<f64>,
    pub title: String,
    pub map: ColourMap,
}

impl Images {
    /// An empty grid for pictures of `height` × `width` pixels.
    pub fn new(height: usize, width: usize) -> Self {
        Self {
            height,
            width,
            columns: 10,
            rows: Vec::new(),
            range: None,
            diverging_range: None,
            latest: 0,
            error: None,
        }
    }

    /// Starts a row, with `label` (which may be empty) on its left and a picture for each row of `images`.
    pub fn row(mut self, label: impl AsRef<str>, images: impl PointRows) -> Self {
        self.rows.push(Row {
            label: label.as_ref().into(),
            images: Vec::new(),
        });
        self.beside(images)
    }

    /// Adds a picture for each row of `images` to the current row.
    pub fn beside(self, images: impl PointRows) -> Self {
        self.attempt(&mut |grid| grid.add(images.plot_rows()?))
    }

    /// Adds one picture, such as a mean, to the current row.
    pub fn image(self, pixels: impl Values) -> Self {
        self.attempt(&mut |grid| grid.add(vec![pixels.plot_values()?]))
    }

    /// Writes a title above each of the pictures last added.
    pub fn titles(self, titles: impl IntoIterator<Item = impl ToString>) -> Self {
        let titles = strings(titles);
        self.attempt(&mut |grid| grid.set_titles(&titles))
    }

    /// Colours the pictures last added blue below zero and orange above it, on a scale that all
    /// such pictures share.
    pub fn diverging(mut self) -> Self {
        self.latest_images()
            .iter_mut()
            .for_each(|image| image.map = ColourMap::Diverging);
        self
    }

    /// [`diverging`](Self::diverging) on a fixed scale from −`limit` to `limit`, so that small
    /// values look faint.
    pub fn diverging_within(self, limit: f64) -> Self {
        self.diverging().attempt(&mut |grid| {
            Span::checked(-limit, limit).map(|range| grid.diverging_range = Some(range))
        })
    }

    /// Sets the values that are white and black. Values beyond them look the same as they do.
    pub fn range(self, low: f64, high: f64) -> Self {
        self.attempt(&mut |grid| Span::checked(low, high).map(|range| grid.range = Some(range)))
    }

    /// Wraps rows after this many pictures, from 1 to 32, instead of after ten.
    pub fn columns(mut self, columns: usize) -> Self {
        self.columns = columns;
        self
    }

    /// The grid, unless a mistake was made in building it.
    pub(super) fn checked(self) -> Result<Self> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.all().next().is_none() {
            return Err(Error::invalid(
                "the grid has no images; add some with `row`",
            ));
        }
        if !(1..=32).contains(&self.columns) {
            return Err(Error::invalid(format!(
                "a grid of images needs from 1 to 32 columns, not {}",
                self.columns
            )));
        }
        Ok(self)
    }

    fn all(&self) -> impl Iterator<Item = &Image> {
        self.rows.iter().flat_map(|row| &row.images)
    }

    /// The values at the two ends of `map`, if any picture uses it.
    pub(super) fn span(&self, map: ColourMap) -> Option<Span> {
        let images = self.all().filter(|image| image.map == map);
        let mut values = Vec::from_iter(images.flat_map(|image| image.pixels.iter().copied()));
        if map == ColourMap::Diverging {
            values.extend(Vec::from_iter(values.iter().map(|value| -value)));
            return Span::of(&values).map(|extent| self.diverging_range.unwrap_or(extent));
        }
        Span::of(&values).map(|extent| self.range.unwrap_or(extent))
    }

    fn attempt(mut self, change: &mut dyn FnMut(&mut Self) -> Result<()>) -> Self {
        if self.error.is_none() {
            self.error = change(&mut self).err();
        }
        self
    }

    fn add(&mut self, images: Vec<Vec<f64>>) -> Result<()> {
        let size = self.height.saturating_mul(self.width);
        if size == 0 || size.saturating_mul(self.all().count() + images.len()) > MAX_PIXELS {
            return Err(Error::invalid(format!(
                "images need at least one pixel each, and at most {MAX_PIXELS} in all"
            )));
        }
        for pixels in &images {
            same_size(
                "an image is a row of height × width values",
                size,
                pixels.len(),
            )?;
            check_finite("an image's values", pixels)?;
        }
        let mut row = self.rows.pop().unwrap_or(Row {
            label: String::new(),
            images: Vec::new(),
        });
        self.latest = images.len();
        row.images.extend(images.into_iter().map(|pixels| Image {
            pixels,
            title: String::new(),
            map: ColourMap::Grey,
        }));
        self.rows.push(row);
        Ok(())
    }

    fn latest_images(&mut self) -> &mut [Image] {
        let images = self
            .rows
            .last_mut()
            .map_or(&mut [][..], |row| &mut row.images);
        let first = images.len().saturating_sub(self.latest);
        &mut images[first..]
    }

    fn set_titles(&mut self, titles: &[String]) -> Result<()> {
        let images = self.latest_images();
        same_size(
            "there must be one title for each image",
            images.len(),
            titles.len(),
        )?;
        images
            .iter_mut()
            .zip(titles)
            .for_each(|(image, title)| image.title.clone_from(title));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixed_diverging_scale_does_not_stretch_to_fit_small_values() {
        let small = || Images::new(1, 2).image([1e-15, -2e-15]);
        let ends = |grid: Images| grid.span(ColourMap::Diverging).map(|span| span.high);
        assert_eq!(ends(small().diverging()), Some(2e-15));
        assert_eq!(ends(small().diverging_within(16.0)), Some(16.0));
    }
}
