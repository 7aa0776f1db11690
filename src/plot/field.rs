//! Contours and decision regions: the marks that show a function of both axes.

use std::collections::BTreeSet;

use super::input::Values;
use super::layer::{Depth, Layer, Mark, Room};
use super::levels::{above, colour_bar, given_levels, span_of};
use super::output::{Choices, ClassOutput, SurfaceOutput};
use super::range::Scale;
use super::series::LINE_WIDTH;
use super::style::{Colour, FAINT_INK, Style};
use super::ticks::RoundNumbers;
use super::trace::{Function, Grid, Outline, Set};
use super::{Plot, Point};
use crate::{Error, Matrix, Result};

const CONTOURS: usize = 10;
const MAX_CLASSES: usize = 256;
/// The value that stands for no class.
const AMBIGUOUS: f64 = -1.0;

type Classifier<'a> = dyn FnMut(&Matrix) -> Result<Choices> + 'a;

/// Turns a function of $x$ and $y$ into the closure that contours and regions take.
///
/// ```
/// # use foml::prelude::*;
/// let bowl = Plot::new("w₁", "w₂")
///     .x_range(-2.0, 2.0)
///     .y_range(-2.0, 2.0)
///     .contours(pointwise(|a, b| a * a + 3.0 * b * b))
///     .figure("Nested ellipses.", "The error grows fastest along w₂.")?;
/// # Ok::<(), Error>(())
/// ```
pub fn pointwise<T>(mut f: impl FnMut(f64, f64) -> T) -> impl FnMut(&Matrix) -> Vec<T> {
    move |grid| {
        let (x, y) = grid.as_slice().split_at(grid.nrows());
        x.iter().zip(y).map(|(&x, &y)| f(x, y)).collect()
    }
}

/// # Contours and regions
///
/// Each takes a closure, which it calls a few times with a matrix whose rows are points (x, y).
/// They fill the frame as it stands and then fix it, so first add the data or set both ranges.
/// Whatever the order, they are painted beneath the data.
impl Plot {
    /// Grey contour lines at ten evenly spaced levels.
    pub fn contours<R: SurfaceOutput>(self, mut f: impl FnMut(&Matrix) -> R) -> Self {
        self.attempt("contours", &mut |plot| {
            plot.add_contours(None, &mut |grid| f(grid).into_heights())
        })
    }

    /// Grey contour lines at these levels.
    pub fn contours_at<R: SurfaceOutput>(
        self,
        levels: impl Values,
        mut f: impl FnMut(&Matrix) -> R,
    ) -> Self {
        self.attempt("contours_at", &mut |plot| {
            plot.add_contours(Some(&levels), &mut |grid| f(grid).into_heights())
        })
    }

    /// Colours the plot by the value of `f`, with a colour bar called `name`.
    ///
    /// Values of both signs run from blue, through white at zero, to orange.
    pub fn filled_contours<R: SurfaceOutput>(
        self,
        name: impl AsRef<str>,
        mut f: impl FnMut(&Matrix) -> R,
    ) -> Self {
        self.attempt("filled_contours", &mut |plot| {
            plot.add_map(name.as_ref(), None, None, &mut |grid| {
                f(grid).into_heights()
            })
        })
    }

    /// [`filled_contours`](Self::filled_contours) with a band between each two of these levels.
    /// Values beyond the ends take the end colours.
    pub fn filled_contours_at<R: SurfaceOutput>(
        self,
        name: impl AsRef<str>,
        levels: impl Values,
        mut f: impl FnMut(&Matrix) -> R,
    ) -> Self {
        self.attempt("filled_contours_at", &mut |plot| {
            plot.add_map(name.as_ref(), Some(&levels), None, &mut |grid| {
                f(grid).into_heights()
            })
        })
    }

    /// Colours the plot by the probability of class 1, from the blue of class 0 to its own orange.
    ///
    /// The closure returns that probability, or a matrix of the two classes' posteriors.
    pub fn posterior_map<R: SurfaceOutput>(
        self,
        name: impl AsRef<str>,
        mut probability: impl FnMut(&Matrix) -> R,
    ) -> Self {
        const TENTHS: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
        self.attempt("posterior_map", &mut |plot| {
            plot.add_map(name.as_ref(), Some(&TENTHS), Some(0.5), &mut |grid| {
                probability(grid).into_posteriors()
            })
        })
    }

    /// Tints each class's decision region in its colour, and draws the boundaries.
    ///
    /// `classify` returns scores or labels: see [`ClassOutput`]. Modifiers change the boundaries.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let x = dmatrix![0.0, 1.0; 1.0, 0.0];
    /// let figure = Plot::new("x₁", "x₂")
    ///     .points_by_class(&x, &Labels::new(["above", "below"]))
    ///     .regions(|grid| grid * dmatrix![0.0, 1.0; 1.0, 0.0])
    ///     .figure("Two regions.", "The boundary is the line x₁ = x₂.")?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn regions<R: ClassOutput>(self, mut classify: impl FnMut(&Matrix) -> R) -> Self {
        self.attempt("regions", &mut |plot| {
            plot.add_regions(&mut |grid| classify(grid).into_choices())
        })
    }

    /// Draws only the boundaries between the regions, as a line in the next colour.
    pub fn boundary<R: ClassOutput>(self, mut classify: impl FnMut(&Matrix) -> R) -> Self {
        self.attempt("boundary", &mut |plot| {
            plot.add_boundary(&mut |grid| classify(grid).into_choices())
        })
    }

    /// Renames the "ambiguous" part of the last [`regions`](Self::regions), say to "rejected".
    pub fn ambiguous_label(mut self, label: impl AsRef<str>) -> Self {
        self.rename_ambiguous(label.as_ref());
        self
    }

    fn rename_ambiguous(&mut self, label: &str) {
        let is_ambiguous = |layer: &&mut Layer| layer.style == region_style(AMBIGUOUS);
        if let Some(layer) = self.layers.iter_mut().rfind(is_ambiguous) {
            layer.label = Some(label.into());
        }
    }

    /// Fixes the ranges, since no closure is kept that could fill wider ones later.
    fn settle(&mut self) -> Result<[Scale; 2]> {
        self.check_flat()?;
        for (along, name) in ["x", "y"].into_iter().enumerate() {
            if self.axes[along].range.is_none()
                && self
                    .layers
                    .iter()
                    .all(|layer| layer.coordinates(along).is_empty())
            {
                return Err(Error::invalid(format!(
                    "the range of {name} is not known yet; first add the data, or call `{name}_range`"
                )));
            }
        }
        Ok(*self.sampled.insert(self.scales()?))
    }

    fn add_contours(&mut self, levels: Option<&dyn Values>, f: &mut Function) -> Result<()> {
        let mut grid = Grid::sample(self.settle()?, f)?;
        let span = span_of(&grid)?;
        let even = |i: usize| span.at((i as f64 + 0.25) / CONTOURS as f64);
        let levels = levels.map_or(Ok((0..CONTOURS).map(even).collect()), given_levels)?;
        let outlines = grid.outlines(&above(&levels))?;
        self.add([borders(outlines, Style::line(Colour::Grey.rgb(), 0.9))])
    }

    fn add_map(
        &mut self,
        name: &str,
        levels: Option<&dyn Values>,
        centre: Option<f64>,
        f: &mut Function,
    ) -> Result<()> {
        let mut grid = Grid::sample(self.settle()?, f)?;
        let edges = levels.map_or(
            Ok(RoundNumbers::enclosing(span_of(&grid)?).values()),
            given_levels,
        )?;
        if edges.len() < 2 {
            return Err(Error::invalid(
                "a band lies between two levels, so give at least two",
            ));
        }
        let bar = colour_bar(name, edges, centre);
        // Each band is painted over those below it, which leaves no seams.
        let mut sets = above(&bar.edges[..bar.colours.len()]);
        sets[0].key = f64::NEG_INFINITY;
        let bands = grid.outlines(&sets)?.into_iter().zip(&bar.colours);
        self.layers.extend(
            bands.map(|(outline, &colour)| backdrop(outline.rings, Style::area(colour, 1.0))),
        );
        self.colour_bar = Some(bar);
        self.add([])
    }

    fn add_regions(&mut self, classify: &mut Classifier) -> Result<()> {
        let (sets, mut outlines) = self.trace_classes(classify, 0)?;
        let mut classes = Vec::from_iter(sets.iter().zip(&mut outlines));
        classes.sort_by_key(|(set, _)| set.key == AMBIGUOUS);
        for (set, outline) in classes {
            let ambiguous = "ambiguous".to_string();
            let name = if set.key == AMBIGUOUS {
                Some(&ambiguous)
            } else {
                self.classes.get(set.key as usize)
            };
            self.layers.push(
                backdrop(std::mem::take(&mut outline.rings), region_style(set.key)).labelled(name),
            );
        }
        self.add([borders(outlines, Style::line(FAINT_INK, 1.4))])
    }

    fn add_boundary(&mut self, classify: &mut Classifier) -> Result<()> {
        // A border belongs to the higher of its two classes, so the lowest has none.
        let (_, outlines) = self.trace_classes(classify, 1)?;
        let style = Style::line(self.next_colour(), LINE_WIDTH);
        self.add([borders(outlines, style)])
    }

    /// The outline of each class in the frame, except the `skipped` lowest.
    fn trace_classes(
        &mut self,
        classify: &mut Classifier,
        skipped: usize,
    ) -> Result<(Vec<Set>, Vec<Outline>)> {
        let scales = self.settle()?;
        let mut class_numbers = |points: &Matrix| {
            let choices = classify(points)?;
            let named = self.class_indices(&choices.names);
            let number = |class: Option<usize>| {
                class.map_or(AMBIGUOUS, |k| *named.get(k).unwrap_or(&k) as f64)
            };
            Ok(choices.indices.into_iter().map(number).collect())
        };
        let mut grid = Grid::sample(scales, &mut class_numbers)?;
        let present = BTreeSet::from_iter(grid.values.iter().map(|&number| number as i64));
        if present.len() > MAX_CLASSES {
            return Err(Error::invalid(format!(
                "up to {MAX_CLASSES} classes can be drawn, not {}",
                present.len()
            )));
        }
        let sets = Vec::from_iter(present.into_iter().skip(skipped).map(|number| Set {
            key: number as f64,
            exact: true,
        }));
        let outlines = grid.outlines(&sets)?;
        Ok((sets, outlines))
    }
}

fn region_style(class: f64) -> Style {
    match class {
        AMBIGUOUS => Style::area(Colour::Grey.rgb(), 0.42),
        _ => Style::area(Colour::of_class(class as usize).rgb(), 0.16),
    }
}

fn backdrop(rings: Vec<Vec<Point>>, style: Style) -> Layer {
    Layer::new(Mark::Shapes(rings), style)
        .at_depth(Depth::Backdrop)
        .with_room(Room::Nothing, Room::Nothing)
}

fn borders(outlines: Vec<Outline>, style: Style) -> Layer {
    let lines = outlines.into_iter().flat_map(|outline| outline.borders);
    Layer::new(Mark::Lines(lines.collect()), style)
        .at_depth(Depth::Guide)
        .with_room(Room::Nothing, Room::Nothing)
}
