//! A plot, and its title and axes.

use plotters::style::RGBColor;

use super::Point;
use super::input::{PointRows, Values, check_finite, pair_up, strings};
use super::layer::{Layer, Mark, Room};
use super::range::{Axis, Scale, Span, position};
use super::space::Space;
use super::style::{Colour, ColourBar};
use crate::check::same_size;
use crate::{Error, Result};

/// One pair of axes and the marks on it. See the [module](super) for an example.
///
/// Whatever lies outside the axes' ranges is clipped. A value that cannot be shown (NaN, an
/// infinity, or zero or less on a log axis) leaves a gap in a line and is left out of a scatter.
#[derive(Clone, Debug, Default)]
#[must_use = "a plot shows nothing until `figure` is called"]
pub struct Plot {
    pub(super) title: String,
    pub(super) axes: [Axis; 2],
    pub(super) equal_scales: bool,
    pub(super) layers: Vec<Layer>,
    /// Modifiers change the layers from this one on.
    pub(super) latest: usize,
    pub(super) colours_taken: usize,
    /// The names of the classes, in the order of their colours.
    pub(super) classes: Vec<String>,
    pub(super) colour_bar: Option<ColourBar>,
    /// The ranges over which a closure was evaluated, which can no longer change.
    pub(super) sampled: Option<[Scale; 2]>,
    pub(super) space: Option<Space>,
    error: Option<Error>,
}

impl Plot {
    /// An empty plot with these labels on its axes.
    pub fn new(x_label: impl AsRef<str>, y_label: impl AsRef<str>) -> Self {
        Self::with_labels([x_label.as_ref(), y_label.as_ref()])
    }

    fn with_labels(labels: [&str; 2]) -> Self {
        Self {
            axes: labels.map(|label| Axis {
                label: label.into(),
                ..Axis::default()
            }),
            ..Self::default()
        }
    }

    /// Sets a title above the plot, which is mostly of use in panels.
    pub fn title(mut self, title: impl AsRef<str>) -> Self {
        self.title = title.as_ref().into();
        self
    }

    /// Shows $x$ from `low` to `high`, instead of wherever the data are.
    pub fn x_range(self, low: f64, high: f64) -> Self {
        self.attempt("x_range", &mut |plot| plot.set_range(0, low, high))
    }

    /// Shows $y$ from `low` to `high`, instead of wherever the data are.
    pub fn y_range(self, low: f64, high: f64) -> Self {
        self.attempt("y_range", &mut |plot| plot.set_range(1, low, high))
    }

    /// Makes the $x$ axis logarithmic.
    pub fn log_x(self) -> Self {
        self.attempt("log_x", &mut |plot| {
            plot.unsettled_axis(0).map(|axis| axis.log = true)
        })
    }

    /// Makes the $y$ axis logarithmic.
    pub fn log_y(self) -> Self {
        self.attempt("log_y", &mut |plot| {
            plot.unsettled_axis(1).map(|axis| axis.log = true)
        })
    }

    /// Puts ticks on the $x$ axis only at whole numbers.
    pub fn integer_x(mut self) -> Self {
        self.axes[0].integer = true;
        self
    }

    /// Puts ticks on the $y$ axis only at whole numbers.
    pub fn integer_y(mut self) -> Self {
        self.axes[1].integer = true;
        self
    }

    /// Gives a unit the same length on both axes, so that angles and circles are true.
    pub fn equal_scales(mut self) -> Self {
        self.equal_scales = true;
        self
    }

    /// Names the classes, in the order of their colours.
    ///
    /// Call it first, to name [`regions`](Self::regions) that have no points, or to keep colours
    /// alike in panels that each lack some classes.
    pub fn classes(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.class_indices(&strings(names));
        self
    }

    /// Makes a change, and keeps its error for `figure` to return.
    pub(super) fn attempt(
        mut self,
        method: &str,
        change: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Self {
        if self.error.is_none() {
            self.error = change(&mut self)
                .err()
                .map(|cause| Error::invalid(format!("in the plot's `{method}`, {cause}")));
        }
        self
    }

    /// Adds layers, which become the ones that modifiers change.
    pub(super) fn add(&mut self, layers: impl IntoIterator<Item = Layer>) -> Result<()> {
        self.latest = self.layers.len();
        self.layers.extend(layers);
        Ok(())
    }

    pub(super) fn next_colour(&mut self) -> RGBColor {
        self.colours_taken += 1;
        Colour::of_class(self.colours_taken - 1).rgb()
    }

    /// The index of each named class. New names take the next indices.
    pub(super) fn class_indices(&mut self, names: &[String]) -> Vec<usize> {
        let indices = indices_in(&mut self.classes, names);
        self.colours_taken = self.colours_taken.max(self.classes.len());
        indices
    }

    /// Fails in a 3-D view, for marks that only make sense on flat axes.
    pub(super) fn check_flat(&self) -> Result<()> {
        match self.space {
            Some(_) => Err(Error::invalid(
                "flat axes are needed, but this is a 3-D view; start from `Plot::new`",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn series(&self, x: &dyn Values, y: &dyn Values) -> Result<Vec<Point>> {
        self.check_flat()?;
        pair_up(&x.plot_values()?, &y.plot_values()?)
    }

    /// Where a point with these coordinates falls on the page.
    pub(super) fn flatten(&self, coordinates: &[f64]) -> Result<Point> {
        match &self.space {
            Some(space) => Ok(space.project(&Space::vector(coordinates)?)),
            None => {
                same_size(
                    "a point needs one coordinate for each axis",
                    2,
                    coordinates.len(),
                )?;
                Ok(Point::from_column_slice(coordinates))
            }
        }
    }

    /// Places the points of the next layer.
    pub(super) fn place_all(&mut self, rows: &dyn PointRows) -> Result<Vec<Point>> {
        let rows = rows.plot_rows()?;
        let points = rows
            .iter()
            .map(|row| self.flatten(row))
            .collect::<Result<_>>()?;
        if let Some(space) = &mut self.space {
            space.remember(self.layers.len(), &rows);
        }
        Ok(points)
    }

    /// Places a single point, which must be finite.
    pub(super) fn place(&mut self, at: &dyn Values) -> Result<Point> {
        let coordinates = at.plot_values()?;
        check_finite("coordinates", &coordinates)?;
        Ok(self.place_all(&[coordinates])?[0])
    }

    /// The scales as they stand.
    pub(super) fn scales(&self) -> Result<[Scale; 2]> {
        match self.sampled {
            Some(scales) => Ok(scales),
            None => Ok([
                self.axes[0].scale(&self.layers, 0)?,
                self.axes[1].scale(&self.layers, 1)?,
            ]),
        }
    }

    fn unsettled_axis(&mut self, along: usize) -> Result<&mut Axis> {
        self.check_flat()?;
        if self.sampled.is_some() {
            return Err(Error::invalid(
                "the axes were already fixed by regions or contours; move this call before them",
            ));
        }
        Ok(&mut self.axes[along])
    }

    fn set_range(&mut self, along: usize, low: f64, high: f64) -> Result<()> {
        self.unsettled_axis(along)?.range = Some(Span::checked(low, high)?);
        Ok(())
    }

    /// The plot with its layers complete and in the order given, or its first mistake.
    pub(super) fn finish(mut self) -> Result<Self> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if let Some(space) = &self.space {
            space.furnish(&mut self.layers);
        }
        for layer in self
            .layers
            .iter()
            .filter(|layer| layer.room[0] != Room::Nothing)
        {
            (0..2).try_for_each(|along| self.check_visible(layer, along))?;
        }
        Ok(self)
    }

    /// Fails if data would vanish without the user having chosen a range that hides them.
    fn check_visible(&self, layer: &Layer, along: usize) -> Result<()> {
        let (axis, name) = (&self.axes[along], ["x", "y"][along]);
        let all = layer.coordinates(along);
        let shown = Vec::from_iter(
            all.iter()
                .filter(|&&value| position(value, axis.log).is_finite()),
        );
        if shown.is_empty() && !all.is_empty() {
            let needed = if axis.log {
                "above zero, as a log axis needs"
            } else {
                "finite"
            };
            let series = layer
                .label
                .as_ref()
                .map_or("a series".into(), |label| format!("\"{label}\""));
            return Err(Error::invalid(format!(
                "no {name} value of {series} is {needed}, so it cannot be plotted"
            )));
        }
        if let (Some(scales), None, Mark::Points(_)) = (self.sampled, axis.range, &layer.mark)
            && let Some(value) = shown
                .iter()
                .find(|&&&value| (scales[along].fraction(value) - 0.5).abs() > 0.501)
        {
            return Err(Error::invalid(format!(
                "a point at {name} = {value:?} lies outside the regions or contours; add the points before them, or start with `{name}_range`"
            )));
        }
        Ok(())
    }
}

/// The index of each of `names` in `known`, to which new names are added.
pub(super) fn indices_in(known: &mut Vec<String>, names: &[String]) -> Vec<usize> {
    let mut index_of: std::collections::HashMap<_, _> = known.iter().cloned().zip(0..).collect();
    let find = |name: &String| {
        *index_of.entry(name.clone()).or_insert_with(|| {
            known.push(name.clone());
            known.len() - 1
        })
    };
    names.iter().map(find).collect()
}
