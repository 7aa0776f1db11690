//! A finished picture, with its alt text and caption.

use std::fmt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::render::{self, svg::Svg, text::escape};
use super::{Frame, Images, Plot};
use crate::{Error, Result};

const MAX_COLUMNS: usize = 4;
const MAX_PANELS: usize = 64;

/// An SVG picture with alt text and a caption. As the last expression of a cell, it shows itself.
#[derive(Clone, PartialEq)]
pub struct Figure {
    svg: String,
    alt: String,
    caption: String,
    frames: Vec<Frame>,
}

impl Plot {
    /// Draws the plot. `alt` describes it to someone who cannot see it, and `caption` says what
    /// to look for. Both are plain text.
    ///
    /// # Errors
    /// Returns the first mistake made in building the plot.
    pub fn figure(self, alt: impl AsRef<str>, caption: impl AsRef<str>) -> Result<Figure> {
        Figure::of_plots(vec![self], Some(1), alt.as_ref(), caption.as_ref())
    }
}

impl Images {
    /// Draws the grid, with alt text and a caption as for [`Plot::figure`].
    ///
    /// # Errors
    /// Returns the first mistake made in building the grid.
    pub fn figure(self, alt: impl AsRef<str>, caption: impl AsRef<str>) -> Result<Figure> {
        Figure::of_images(self, alt.as_ref(), caption.as_ref())
    }
}

impl Figure {
    /// Sets plots side by side: up to three in a row, or four as two rows of two.
    ///
    /// They share one legend if theirs agree, and one $y$ axis if all have the same label and range.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let panels = [1, 3].map(|m| {
    ///     Plot::new("x", "y").title(format!("M = {m}")).curve(-1.0, 1.0, |x| x.powi(m))
    /// });
    /// let figure = Figure::panels(panels, "A line and a cubic.", "Both are odd functions.")?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Returns the first mistake made in building the plots, and says in which.
    pub fn panels(
        plots: impl IntoIterator<Item = Plot>,
        alt: impl AsRef<str>,
        caption: impl AsRef<str>,
    ) -> Result<Self> {
        Self::of_plots(
            plots.into_iter().take(MAX_PANELS + 1).collect(),
            None,
            alt.as_ref(),
            caption.as_ref(),
        )
    }

    /// [`panels`](Self::panels) in rows of `columns` plots, from 1 to 4.
    ///
    /// # Errors
    /// As for `panels`.
    pub fn grid(
        columns: usize,
        plots: impl IntoIterator<Item = Plot>,
        alt: impl AsRef<str>,
        caption: impl AsRef<str>,
    ) -> Result<Self> {
        Self::of_plots(
            plots.into_iter().take(MAX_PANELS + 1).collect(),
            Some(columns),
            alt.as_ref(),
            caption.as_ref(),
        )
    }

    /// The picture as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The description for someone who cannot see the picture.
    pub fn alt(&self) -> &str {
        &self.alt
    }

    /// The caption, as plain text.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// The frame of each panel, in reading order. A grid of images has none.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// An HTML `<figure>` that holds the picture and its caption.
    pub fn html(&self) -> String {
        format!(
            "<figure><img alt=\"{}\" src=\"data:image/svg+xml;base64,{}\" style=\"max-width:100%\"><figcaption>{}</figcaption></figure>",
            escape(&self.alt),
            BASE64_STANDARD.encode(&self.svg),
            escape(&self.caption),
        )
    }

    /// Writes the picture to `path`, whose name must end in `.svg`.
    ///
    /// # Errors
    /// Fails if the name has another ending, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write(path.as_ref())
    }

    /// Shows the figure in Jupyter. The kernel calls this on a cell's last expression.
    pub fn evcxr_display(&self) {
        crate::display::show(&self.html(), &self.to_string());
    }

    fn write(&self, path: &Path) -> Result<()> {
        if !path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("svg"))
        {
            return Err(Error::file(
                "write",
                path,
                "figures are saved as SVG, so end the name with .svg",
            ));
        }
        std::fs::write(path, &self.svg).map_err(|cause| Error::file("write", path, cause))
    }

    fn of_images(grid: Images, alt: &str, caption: &str) -> Result<Self> {
        let (picture, height) = render::images::draw(&grid.checked()?);
        Self::new(picture, height, alt, caption)
    }

    fn new(mut picture: Svg, height: f64, alt: &str, caption: &str) -> Result<Self> {
        if alt.trim().is_empty() || caption.trim().is_empty() {
            return Err(Error::invalid(
                "a figure needs alt text that describes it and a caption that says what to see, but one of them is empty",
            ));
        }
        Ok(Self {
            frames: std::mem::take(&mut picture.frames),
            svg: picture.finish(height, alt),
            alt: alt.into(),
            caption: caption.into(),
        })
    }

    fn of_plots(
        plots: Vec<Plot>,
        columns: Option<usize>,
        alt: &str,
        caption: &str,
    ) -> Result<Self> {
        let count = plots.len();
        let columns = columns.unwrap_or(if count == 4 { 2 } else { count.clamp(1, 3) });
        if !(1..=MAX_PANELS).contains(&count) || !(1..=MAX_COLUMNS).contains(&columns) {
            return Err(Error::invalid(format!(
                "a figure needs from 1 to {MAX_PANELS} plots, in 1 to {MAX_COLUMNS} columns"
            )));
        }
        let (picture, height) = render::plots(plots, columns)?;
        Self::new(picture, height, alt, caption)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[Figure: {}]\n{}", self.alt, self.caption)
    }
}

// The SVG would fill the screen.
impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if crate::display::is_in_kernel() {
            self.evcxr_display();
        }
        fmt::Display::fmt(self, f)
    }
}
