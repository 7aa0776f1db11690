//! Lines, points and bands: the marks that show data.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use super::input::{PointRows, Values, pair_up};
use super::layer::{Layer, Mark, Room};
use super::output::SurfaceOutput;
use super::range::Span;
use super::style::{Colour, INK, Marker, Style};
use super::{Plot, Point};
use crate::check::same_size;
use crate::{Labels, Matrix, Result};

pub(super) const LINE_WIDTH: f64 = 2.2;
/// A prime, so that few samples fall on round numbers, where functions tend to jump.
const CURVE_STEPS: usize = 599;

/// # Lines, points and bands
impl Plot {
    /// Joins the points $(xₙ, yₙ)$ in order.
    pub fn line(self, x: impl Values, y: impl Values) -> Self {
        self.attempt("line", &mut |plot| {
            plot.add_line(plot.series(&x, &y)?, Room::Margin)
        })
    }

    /// Joins points in order, such as the steps of an optimiser.
    pub fn path(self, points: impl PointRows) -> Self {
        self.attempt("path", &mut |plot| {
            let points = plot.place_all(&points)?;
            plot.add_line(points, Room::Margin)
        })
    }

    /// Draws each column of `y` against `x`, in its own colour.
    pub fn lines(self, x: impl Values, y: &Matrix) -> Self {
        self.attempt("lines", &mut |plot| plot.add_lines(&x, y))
    }

    /// Draws each column of `y` against `x`, as one series of thin, faint lines.
    pub fn ensemble(self, x: impl Values, y: &Matrix) -> Self {
        self.attempt("ensemble", &mut |plot| plot.add_ensemble(&x, y))
    }

    /// Draws the function `f` from $x =$ `low` to `high`. Call [`log_x`](Self::log_x) first, if at all.
    pub fn curve(self, low: f64, high: f64, mut f: impl FnMut(f64) -> f64) -> Self {
        self.attempt("curve", &mut |plot| {
            plot.add_curve(low, high, &mut |x| Ok(apply(x, &mut f)))
        })
    }

    /// Draws a model from $x =$ `low` to `high`. `predict` gets all the $x$ values as one column.
    pub fn model_curve<R: SurfaceOutput>(
        self,
        low: f64,
        high: f64,
        mut predict: impl FnMut(&Matrix) -> R,
    ) -> Self {
        self.attempt("model_curve", &mut |plot| {
            plot.add_curve(low, high, &mut |x| predict(x).into_heights())
        })
    }

    /// Marks the points $(xₙ, yₙ)$.
    pub fn points(self, x: impl Values, y: impl Values) -> Self {
        self.attempt("points", &mut |plot| plot.add_points(plot.series(&x, &y)?))
    }

    /// Marks points given as rows, such as those of an $N×2$ matrix.
    pub fn scatter(self, points: impl PointRows) -> Self {
        self.attempt("scatter", &mut |plot| {
            let points = plot.place_all(&points)?;
            plot.add_points(points)
        })
    }

    /// Marks points with a colour, a shape and a legend entry for each class.
    pub fn points_by_class(self, points: impl PointRows, labels: &Labels) -> Self {
        self.attempt("points_by_class", &mut |plot| {
            plot.add_classes(&points, labels)
        })
    }

    /// Draws a ring round each of these points, to pick them out.
    pub fn rings(self, points: impl PointRows) -> Self {
        self.attempt("rings", &mut |plot| {
            let points = plot.place_all(&points)?;
            plot.add([Layer::new(
                Mark::Points(points),
                Style::points(INK, Marker::Ring),
            )])
        })
    }

    /// Tints the band from `lower` to `upper`.
    ///
    /// It takes the colour of the line just before it, or else of the next series.
    pub fn band(self, x: impl Values, lower: impl Values, upper: impl Values) -> Self {
        self.attempt("band", &mut |plot| {
            plot.add_band(
                &plot.series(&x, &lower)?,
                &plot.series(&x, &upper)?,
                Room::Margin,
            )
        })
    }

    /// Tints the area between zero and `y`, in the colour that a [`band`](Self::band) would take.
    pub fn area(self, x: impl Values, y: impl Values) -> Self {
        self.attempt("area", &mut |plot| plot.add_area(&plot.series(&x, &y)?))
    }

    fn add_line(&mut self, points: Vec<Point>, x_room: Room) -> Result<()> {
        let layer = self.line_layer(points).with_room(x_room, Room::Margin);
        self.add([layer])
    }

    fn line_layer(&mut self, points: Vec<Point>) -> Layer {
        Layer::new(
            Mark::Lines(vec![points]),
            Style::line(self.next_colour(), LINE_WIDTH),
        )
    }

    fn columns(&self, x: &dyn Values, y: &Matrix) -> Result<Vec<Vec<Point>>> {
        y.column_iter()
            .map(|column| self.series(x, &column))
            .collect()
    }

    fn add_lines(&mut self, x: &dyn Values, y: &Matrix) -> Result<()> {
        let lines = self.columns(x, y)?.into_iter();
        let layers = Vec::from_iter(
            lines.map(|line| self.line_layer(line).with_room(Room::Flush, Room::Margin)),
        );
        self.add(layers)
    }

    fn add_ensemble(&mut self, x: &dyn Values, y: &Matrix) -> Result<()> {
        let opacity = (1.6 / (y.ncols() as f64).sqrt()).clamp(0.1, 0.6);
        let style = Style {
            opacity,
            ..Style::line(self.next_colour(), 1.2)
        };
        let layer = Layer::new(Mark::Lines(self.columns(x, y)?), style);
        self.add([layer.with_room(Room::Flush, Room::Margin)])
    }

    fn add_curve(
        &mut self,
        low: f64,
        high: f64,
        f: &mut dyn FnMut(&Matrix) -> Result<Vec<f64>>,
    ) -> Result<()> {
        self.check_flat()?;
        let mut axis = self.axes[0].clone();
        axis.range = Some(Span::checked(low, high)?);
        let scale = axis.scale(&[], 0)?;
        let x = Matrix::from_fn(CURVE_STEPS + 1, 1, |step, _| match step {
            // Exact ends, in case the function is undefined just beyond them.
            0 => low,
            CURVE_STEPS => high,
            _ => scale.value(step as f64 / CURVE_STEPS as f64),
        });
        self.add_line(pair_up(x.as_slice(), &f(&x)?)?, Room::Flush)
    }

    fn add_points(&mut self, points: Vec<Point>) -> Result<()> {
        let style = Style::points(self.next_colour(), Marker::Circle);
        self.add([Layer::new(Mark::Points(points), style)])
    }

    fn add_classes(&mut self, points: &dyn PointRows, labels: &Labels) -> Result<()> {
        let points = self.place_all(points)?;
        let layer = |k: usize, name: &String, points| {
            let style = Style::points(Colour::of_class(k).rgb(), Marker::of_class(k));
            Layer::new(Mark::Points(points), style).labelled(Some(name))
        };
        let classes = self.split_by_class(&points, labels)?;
        let layers = Vec::from_iter(
            classes
                .into_iter()
                .map(|(k, points)| layer(k, &self.classes[k], points)),
        );
        self.add(layers)
    }

    /// The items of each class, under the index of its colour.
    pub(super) fn split_by_class<T: Copy>(
        &mut self,
        items: &[T],
        labels: &Labels,
    ) -> Result<BTreeMap<usize, Vec<T>>> {
        same_size(
            "there must be one label for each point",
            items.len(),
            labels.len(),
        )?;
        let indices = self.class_indices(labels.classes());
        let mut classes = BTreeMap::from_iter(indices.iter().map(|&k| (k, Vec::new())));
        for (&item, &class) in items.iter().zip(labels.indices()) {
            classes.entry(indices[class]).or_default().push(item);
        }
        Ok(classes)
    }

    fn add_area(&mut self, top: &[Point]) -> Result<()> {
        let ground = Vec::from_iter(top.iter().map(|point| Point::new(point.x, 0.0)));
        self.add_band(&ground, top, Room::Grounded)
    }

    fn add_band(&mut self, lower: &[Point], upper: &[Point], y_room: Room) -> Result<()> {
        let edges = Vec::from_iter(lower.iter().copied().zip(upper.iter().copied()));
        let pieces =
            edges.split(|(lower, upper)| lower.iter().chain(upper).any(|value| value.is_nan()));
        let outline = |piece: &[(Point, Point)]| {
            let back = piece.iter().rev().map(|edge| edge.1);
            piece.iter().map(|edge| edge.0).chain(back).collect()
        };
        let layer = Layer::new(
            Mark::Shapes(pieces.map(outline).collect()),
            Style::area(self.band_colour(), 0.22),
        );
        self.add([layer.with_room(Room::Flush, y_room)])
    }

    fn band_colour(&self) -> RGBColor {
        match self.layers.get(self.latest) {
            Some(Layer {
                mark: Mark::Lines(_),
                style,
                ..
            }) => style.colour,
            _ => Colour::of_class(self.colours_taken).rgb(),
        }
    }
}

fn apply(x: &Matrix, f: &mut dyn FnMut(f64) -> f64) -> Vec<f64> {
    x.iter().map(|&x| f(x)).collect()
}
