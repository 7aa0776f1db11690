//! Guide lines, arrows, shapes and text: the marks that explain data.

use std::f64::consts::TAU;

use super::input::{PointRows, Values, check_finite};
use super::layer::{Depth, Layer, Mark, Place};
use super::series::LINE_WIDTH;
use super::style::{Colour, INK, Marker, Side, Style};
use super::{Plot, Point};
use crate::check::same_size;
use crate::{Error, Matrix, Result, Vector};

const GUIDE_WIDTH: f64 = 1.4;
const ELLIPSE_STEPS: usize = 360;

/// # Guides, shapes and text
///
/// A place is anything with one number for each axis: `[x, y]`, `(x, y)`, a [`Vector`] or a row.
impl Plot {
    /// A grey line right across the plot at this $y$.
    pub fn horizontal(self, y: f64) -> Self {
        self.attempt("horizontal", &mut |plot| plot.add_rule(1, y))
    }

    /// A grey line right across the plot at this $x$.
    pub fn vertical(self, x: f64) -> Self {
        self.attempt("vertical", &mut |plot| plot.add_rule(0, x))
    }

    /// A grey line between two places.
    pub fn segment(self, from: impl Values, to: impl Values) -> Self {
        self.attempt("segment", &mut |plot| {
            plot.add_between(&from, &to, segments)
        })
    }

    /// A grey line from each point of `from` to the same point of `to`, such as residuals.
    pub fn segments(self, from: impl PointRows, to: impl PointRows) -> Self {
        self.attempt("segments", &mut |plot| plot.add_pairs(&from, &to, segments))
    }

    /// A black arrow between two places.
    pub fn arrow(self, from: impl Values, to: impl Values) -> Self {
        self.attempt("arrow", &mut |plot| plot.add_between(&from, &to, arrows))
    }

    /// A black arrow from each point of `from` to the same point of `to`.
    pub fn arrows(self, from: impl PointRows, to: impl PointRows) -> Self {
        self.attempt("arrows", &mut |plot| plot.add_pairs(&from, &to, arrows))
    }

    /// A black dot at one place.
    pub fn point(self, at: impl Values) -> Self {
        self.attempt("point", &mut |plot| plot.add_point(&at))
    }

    /// A tinted polygon with these corners.
    pub fn polygon(self, corners: impl PointRows) -> Self {
        self.attempt("polygon", &mut |plot| plot.add_polygon(&corners))
    }

    /// The points at Mahalanobis distance `deviations` from `mean`, under a $2×2$ `covariance`.
    ///
    /// The identity matrix gives a circle of that radius.
    pub fn ellipse(self, mean: impl Values, covariance: &Matrix, deviations: f64) -> Self {
        self.attempt("ellipse", &mut |plot| {
            plot.add_ellipse(&mean, covariance, deviations)
        })
    }

    /// Marks the right angle at `corner`, between the lines to `a` and to `b`.
    ///
    /// It turns on [`equal_scales`](Self::equal_scales), and draws nothing if a line has no length.
    pub fn right_angle(self, corner: impl Values, a: impl Values, b: impl Values) -> Self {
        self.attempt("right_angle", &mut |plot| {
            plot.add_right_angle(&corner, [&a, &b])
        })
    }

    /// Writes `text` just above a place, or on another [`side`](Self::side) of it.
    pub fn text(self, at: impl Values, text: impl AsRef<str>) -> Self {
        self.attempt("text", &mut |plot| plot.add_text(&at, text.as_ref()))
    }

    /// Writes `text` by the last mark, in its colour: beyond an arrow's tip, beside the middle of
    /// a segment, at the end of a line, or above a point.
    pub fn tag(self, text: impl AsRef<str>) -> Self {
        self.attempt("tag", &mut |plot| plot.add_tag(text.as_ref()))
    }

    fn add_rule(&mut self, axis: usize, value: f64) -> Result<()> {
        self.check_flat()?;
        check_finite("the line's position", &[value])?;
        self.add([Layer::new(
            Mark::Rule { axis, value },
            Style::line(Colour::Grey.rgb(), GUIDE_WIDTH),
        )])
    }

    fn add_between(
        &mut self,
        from: &dyn Values,
        to: &dyn Values,
        layer: fn(Vec<[Point; 2]>) -> Layer,
    ) -> Result<()> {
        let ends = [self.place(from)?, self.place(to)?];
        self.add([layer(vec![ends])])
    }

    fn add_pairs(
        &mut self,
        from: &dyn PointRows,
        to: &dyn PointRows,
        layer: fn(Vec<[Point; 2]>) -> Layer,
    ) -> Result<()> {
        let (from, to) = (self.place_all(from)?, self.place_all(to)?);
        same_size("there must be one end for each start", from.len(), to.len())?;
        let mut layer = layer(from.into_iter().zip(to).map(Into::into).collect());
        layer.style.width *= 0.7;
        self.add([layer])
    }

    fn add_point(&mut self, at: &dyn Values) -> Result<()> {
        let mark = Mark::Points(vec![self.place(at)?]);
        self.add([Layer::new(mark, Style::points(INK, Marker::Circle))])
    }

    fn add_polygon(&mut self, corners: &dyn PointRows) -> Result<()> {
        let corners = self.place_all(corners)?;
        corners
            .iter()
            .try_for_each(|corner| check_finite("corners", corner.as_slice()))?;
        let style = Style {
            fill: 0.22,
            ..Style::line(self.next_colour(), GUIDE_WIDTH)
        };
        self.add([Layer::new(Mark::Shapes(vec![corners]), style)])
    }

    fn add_ellipse(
        &mut self,
        mean: &dyn Values,
        covariance: &Matrix,
        deviations: f64,
    ) -> Result<()> {
        self.check_flat()?;
        let centre = self.place(mean)?;
        check_finite("the number of deviations", &[deviations])?;
        let stretch = square_root(covariance)? * deviations;
        let on_outline = |step: usize| {
            let angle = TAU * step as f64 / ELLIPSE_STEPS as f64;
            centre + stretch * Point::new(angle.cos(), angle.sin())
        };
        let mark = Mark::Shapes(vec![(0..ELLIPSE_STEPS).map(on_outline).collect()]);
        let style = Style::line(self.next_colour(), 1.8);
        self.add([Layer::new(mark, style).at_depth(Depth::Data)])
    }

    fn add_right_angle(&mut self, corner: &dyn Values, ends: [&dyn Values; 2]) -> Result<()> {
        let origin = Vector::from(corner.plot_values()?);
        let corner = self.place(corner)?;
        let mut sides = [Point::zeros(); 2];
        for (side, end) in sides.iter_mut().zip(ends) {
            let end = Vector::from(end.plot_values()?);
            self.flatten(end.as_slice())?;
            check_finite("coordinates", end.as_slice())?;
            if let Some(unit) = (end - &origin).try_normalize(1e-9 * origin.amax()) {
                *side = self.flatten(unit.as_slice())?;
            }
        }
        self.equal_scales = true;
        self.add([Layer::new(
            Mark::RightAngle { corner, sides },
            Style::line(INK, 1.2),
        )])
    }

    fn add_text(&mut self, at: &dyn Values, text: &str) -> Result<()> {
        let mark = Mark::Text {
            at: self.place(at)?,
            text: text.into(),
            place: Place::Side(Side::Above),
        };
        self.add([Layer::new(mark, Style::line(INK, 0.0))])
    }

    fn add_tag(&mut self, text: &str) -> Result<()> {
        let latest = self.latest_layers()?.first();
        let Some(((at, place), colour)) =
            latest.and_then(|layer| Some((tag_place(&layer.mark)?, layer.style.colour)))
        else {
            return Err(Error::invalid(
                "the last mark has no end to write by; use `text` with a place",
            ));
        };
        let mark = Mark::Text {
            at,
            text: text.into(),
            place,
        };
        // The tag joins its mark, so that a colour given after it changes both.
        self.layers.push(Layer::new(mark, Style::line(colour, 0.0)));
        Ok(())
    }
}

fn segments(ends: Vec<[Point; 2]>) -> Layer {
    let style = Style::line(Colour::Grey.rgb(), 1.7);
    Layer::new(
        Mark::Lines(ends.into_iter().map(Vec::from).collect()),
        style,
    )
    .at_depth(Depth::Guide)
}

fn arrows(ends: Vec<[Point; 2]>) -> Layer {
    Layer::new(Mark::Arrows(ends), Style::line(INK, LINE_WIDTH))
}

fn tag_place(mark: &Mark) -> Option<(Point, Place)> {
    let last_finite = |points: &[Point]| {
        points
            .iter()
            .rfind(|point| point.iter().all(|value| value.is_finite()))
            .copied()
    };
    match mark {
        Mark::Arrows(arrows) => arrows.last().map(|&[tail, tip]| (tip, Place::Beyond(tail))),
        Mark::Points(points) => Some((last_finite(points)?, Place::Side(Side::Above))),
        Mark::Lines(lines) => match lines.last()?.as_slice() {
            &[from, to] => Some((from / 2.0 + to / 2.0, Place::Beside(from))),
            line => Some((last_finite(line)?, Place::Side(Side::AboveLeft))),
        },
        _ => None,
    }
}

/// The lower-triangular L with LLᵀ = Σ, which maps the unit circle to the ellipse.
///
/// It is written out so that a singular Σ gives a flat ellipse and not a failure.
fn square_root(covariance: &Matrix) -> Result<nalgebra::Matrix2<f64>> {
    const SLACK: f64 = 1e-8;
    same_size("the covariance must have two rows", 2, covariance.nrows())?;
    same_size(
        "the covariance must have two columns",
        2,
        covariance.ncols(),
    )?;
    check_finite("the covariance", covariance.as_slice())?;
    let (sx, sy) = (covariance[(0, 0)].sqrt(), covariance[(1, 1)].sqrt());
    let (above, below) = (covariance[(0, 1)], covariance[(1, 0)]);
    let valid = (above - below).abs() <= SLACK * sx * sy && above.abs() <= (1.0 + SLACK) * sx * sy;
    if !valid {
        return Err(Error::invalid(
            "the covariance must be symmetric, with no negative eigenvalue",
        ));
    }
    let correlation = if above == 0.0 {
        0.0
    } else {
        (above / sx / sy).clamp(-1.0, 1.0)
    };
    let rest = (1.0 - correlation * correlation).sqrt();
    Ok(nalgebra::Matrix2::new(sx, 0.0, sy * correlation, sy * rest))
}
