//! Histograms and bar charts.

use plotters::style::RGBColor;

use super::builder::indices_in;
use super::input::{Values, check_finite, strings};
use super::layer::{Layer, Mark, Room};
use super::range::{Scale, position};
use super::style::{Colour, Style};
use super::{Plot, Point};
use crate::check::same_size;
use crate::{Error, Labels, Result};

const MAX_BINS: usize = 10_000;

/// # Histograms and bars
///
/// A histogram's bins divide the [`x_range`](Self::x_range) evenly if it is already set, and
/// otherwise the extent of the values.
impl Plot {
    /// Counts the values in each of `bins` bins.
    pub fn histogram(self, values: impl Values, bins: usize) -> Self {
        self.attempt("histogram", &mut |plot| {
            plot.add_histogram(&values, bins, false)
        })
    }

    /// A histogram scaled to compare with a probability density.
    pub fn density_histogram(self, values: impl Values, bins: usize) -> Self {
        self.attempt("density_histogram", &mut |plot| {
            plot.add_histogram(&values, bins, true)
        })
    }

    /// A histogram of counts for each class, all on the same bins.
    pub fn histogram_by_class(self, values: impl Values, labels: &Labels, bins: usize) -> Self {
        self.attempt("histogram_by_class", &mut |plot| {
            plot.add_class_histograms(&values, labels, bins)
        })
    }

    /// Draws a bar for each named category. Further calls add bars beside these, in groups.
    pub fn bars(
        self,
        categories: impl IntoIterator<Item = impl ToString>,
        heights: impl Values,
    ) -> Self {
        let categories = strings(categories);
        self.attempt("bars", &mut |plot| plot.add_bars(&categories, &heights))
    }

    fn add_histogram(&mut self, values: &dyn Values, bins: usize, density: bool) -> Result<()> {
        let values = values.plot_values()?;
        let bins = self.bins(&values, bins)?;
        self.axes[1].integer = !density;
        let layer = bins.layer(&values, density, self.next_colour());
        self.add([layer])
    }

    fn add_class_histograms(
        &mut self,
        values: &dyn Values,
        labels: &Labels,
        bins: usize,
    ) -> Result<()> {
        let values = values.plot_values()?;
        let bins = self.bins(&values, bins)?;
        self.axes[1].integer = true;
        let classes = self.split_by_class(&values, labels)?;
        let layer = |(&k, values): (&usize, &Vec<f64>)| {
            bins.layer(values, false, Colour::of_class(k).rgb())
                .labelled(self.classes.get(k))
        };
        self.add(Vec::from_iter(classes.iter().map(layer)))
    }

    fn bins(&self, values: &[f64], count: usize) -> Result<Bins> {
        self.check_flat()?;
        check_finite("the values to count", values)?;
        if !(1..=MAX_BINS).contains(&count) {
            return Err(Error::invalid(format!(
                "the number of bins must be from 1 to {MAX_BINS}, not {count}"
            )));
        }
        let on_axis = Mark::Points(values.iter().map(|&x| Point::new(x, 0.0)).collect());
        let extent = Layer::new(on_axis, Style::area(Colour::Grey.rgb(), 0.0))
            .with_room(Room::Flush, Room::Flush);
        Ok(Bins {
            scale: self.axes[0].scale(&[extent], 0)?,
            count,
        })
    }

    fn add_bars(&mut self, categories: &[String], heights: &dyn Values) -> Result<()> {
        self.check_flat()?;
        let heights = heights.plot_values()?;
        same_size(
            "there must be one height for each category",
            categories.len(),
            heights.len(),
        )?;
        check_finite("heights", &heights)?;
        let slots = indices_in(&mut self.axes[0].categories, categories);
        if std::collections::BTreeSet::from_iter(&slots).len() < slots.len() {
            return Err(Error::invalid(
                "a category is named twice, so one bar would hide another; give each its own name",
            ));
        }
        let tops = slots
            .into_iter()
            .zip(heights)
            .map(|(slot, height)| Point::new(slot as f64, height));
        let layer = Layer::new(
            Mark::Bars(tops.collect()),
            Style::area(self.next_colour(), 0.9),
        );
        self.add([layer.with_room(Room::Flush, Room::Grounded)])
    }
}

struct Bins {
    scale: Scale,
    count: usize,
}

impl Bins {
    fn edge(&self, bin: usize) -> f64 {
        self.scale.value(bin as f64 / self.count as f64)
    }

    /// Each bin holds its left edge, even after rounding, and the last holds its right edge too.
    fn counts(&self, values: &[f64]) -> Vec<f64> {
        const SLACK: f64 = 1e-9;
        let mut counts = vec![0.0; self.count];
        for &value in values
            .iter()
            .filter(|&&value| position(value, self.scale.log).is_finite())
        {
            let fraction = self.scale.fraction(value) + SLACK;
            if (0.0..=1.0 + 2.0 * SLACK).contains(&fraction) {
                counts[((fraction * self.count as f64) as usize).min(self.count - 1)] += 1.0;
            }
        }
        counts
    }

    /// The histogram as one stepped outline.
    fn layer(&self, values: &[f64], density: bool, colour: RGBColor) -> Layer {
        let mut outline = vec![Point::new(self.edge(0), 0.0)];
        for (bin, count) in self.counts(values).into_iter().enumerate() {
            let (left, right) = (self.edge(bin), self.edge(bin + 1));
            let height = if density && count > 0.0 {
                count / values.len() as f64 / (right - left)
            } else {
                count
            };
            outline.extend([Point::new(left, height), Point::new(right, height)]);
        }
        outline.push(Point::new(self.edge(self.count), 0.0));
        let style = Style {
            fill: 0.38,
            ..Style::line(colour, 1.3)
        };
        let shapes = if values.is_empty() {
            Vec::new()
        } else {
            vec![outline]
        };
        Layer::new(Mark::Shapes(shapes), style).with_room(Room::Margin, Room::Grounded)
    }
}
