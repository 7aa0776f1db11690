//! Methods that change the mark before them.

use super::Plot;
use super::input::strings;
use super::layer::{Layer, Mark, Place};
use super::style::{Colour, Dash, Marker, Side, Style};
use crate::check::same_size;
use crate::{Error, Result};

/// # Changing the last mark
impl Plot {
    /// Names the last mark in the legend.
    pub fn label(self, label: impl AsRef<str>) -> Self {
        self.set_label(label.as_ref())
    }

    /// Names each of the last [`lines`](Self::lines), or each of the last classes of points.
    pub fn labels(self, labels: impl IntoIterator<Item = impl ToString>) -> Self {
        self.set_labels(&strings(labels))
    }

    /// Sets the last mark's colour.
    pub fn colour(self, colour: Colour) -> Self {
        self.restyle("colour", &|style| style.colour = colour.rgb())
    }

    /// Makes the last line dashed.
    pub fn dashed(self) -> Self {
        self.restyle("dashed", &|style| style.dash = Dash::Dashed)
    }

    /// Makes the last line dotted.
    pub fn dotted(self) -> Self {
        self.restyle("dotted", &|style| style.dash = Dash::Dotted)
    }

    /// Makes the last mark translucent.
    pub fn faint(self) -> Self {
        self.restyle("faint", &|style| style.opacity *= 0.35)
    }

    /// Makes the last line thinner, or the last points smaller.
    pub fn thin(self) -> Self {
        self.restyle("thin", &|style| style.scale = 0.6)
    }

    /// Makes the last line thicker, or the last points or text larger.
    pub fn thick(self) -> Self {
        self.restyle("thick", &|style| style.scale = 1.5)
    }

    /// Tints the inside of the last ellipse.
    pub fn filled(self) -> Self {
        self.restyle("filled", &|style| style.fill = style.fill.max(0.16))
    }

    /// Puts a dot on each point of the last line.
    pub fn markers(self) -> Self {
        self.marker(Marker::Circle)
    }

    /// Sets the shape of the last points, or puts it on each point of the last line.
    pub fn marker(self, marker: Marker) -> Self {
        self.restyle("marker", &|style| style.marker = Some(marker))
    }

    /// Moves the last [`text`](Self::text) or [`tag`](Self::tag) to this side of its point.
    pub fn side(self, side: Side) -> Self {
        self.attempt("side", &mut |plot| match plot.layers.last_mut() {
            Some(Layer {
                mark: Mark::Text { place, .. },
                ..
            }) => {
                *place = Place::Side(side);
                Ok(())
            }
            _ => Err(Error::invalid(
                "the last mark is not text; call it just after `text` or `tag`",
            )),
        })
    }

    pub(super) fn latest_layers(&mut self) -> Result<&mut [Layer]> {
        if self.layers.is_empty() {
            return Err(Error::invalid(
                "there is no mark to change yet; call it after the line or points that it is for",
            ));
        }
        Ok(&mut self.layers[self.latest..])
    }

    fn restyle(self, method: &str, change: &dyn Fn(&mut Style)) -> Self {
        self.attempt(method, &mut |plot| {
            plot.latest_layers()?
                .iter_mut()
                .for_each(|layer| change(&mut layer.style));
            Ok(())
        })
    }

    fn set_label(self, label: &str) -> Self {
        self.attempt("label", &mut |plot| {
            // A tag may follow the mark, and has no place in the legend.
            let marks = plot
                .latest_layers()?
                .iter_mut()
                .filter(|layer| !matches!(layer.mark, Mark::Text { .. }));
            match Vec::from_iter(marks).as_mut_slice() {
                [only] => {
                    only.label = Some(label.into());
                    Ok(())
                }
                [] => Err(Error::invalid(
                    "the last call drew nothing that a legend can name",
                )),
                marks => Err(Error::invalid(format!(
                    "the last call drew {} series, not one; give each a name with `labels`",
                    marks.len()
                ))),
            }
        })
    }

    fn set_labels(self, labels: &[String]) -> Self {
        self.attempt("labels", &mut |plot| {
            let layers = plot.latest_layers()?;
            same_size(
                "there must be one label for each series",
                layers.len(),
                labels.len(),
            )?;
            layers
                .iter_mut()
                .zip(labels)
                .for_each(|(layer, label)| layer.label = Some(label.clone()));
            Ok(())
        })
    }
}
