//! Fits one plot into its cell of the figure.

use super::axes::{self, Ruler};
use super::geometry::Rect;
use super::marks::Painter;
use super::svg::{Align, Font, Svg};
use super::text::{self, NORMAL};
use crate::plot::layer::Depth;
use crate::plot::range::Scale;
use crate::plot::style::INK;
use crate::plot::{Frame, FrameAxis, Plot, Point};
use crate::{Error, Result};

const TITLE_LINE: f64 = 19.0;
/// A 3-D view has no frame, and keeps this much room around it for the names of its axes.
const SPACE_MARGIN: f64 = 12.0;
const SMALLEST_FRAME: f64 = 23.7;

/// The room that every panel of a figure has.
#[derive(Clone, Copy)]
pub struct Cell {
    pub width: f64,
    pub frame_height: f64,
    /// The frame's height under equal scales, where width alone is of little use.
    pub square_height: f64,
    pub alone: bool,
    /// The room left of the first column, if one y axis there serves each whole row.
    pub shared_y_axis: Option<f64>,
}

pub struct Panel<'a> {
    plot: &'a Plot,
    cell: Cell,
    title: Vec<String>,
    size: Point,
    rulers: [Ruler; 2],
    /// The room left and right of the frame.
    pub margins: [f64; 2],
}

impl<'a> Panel<'a> {
    /// Lays out a plot with at least these `margins` beside its frame.
    pub fn new(plot: &'a Plot, cell: Cell, margins: [f64; 2]) -> Result<Self> {
        let mut scales = plot.scales()?;
        let mut size = Point::new(
            (cell.width - margins[0] - margins[1]).max(2.0 * SMALLEST_FRAME),
            cell.frame_height,
        );
        if plot.space.is_some() {
            size = Point::new(cell.width - 2.0 * SPACE_MARGIN, cell.square_height + 20.0);
        } else if plot.equal_scales {
            size.y = cell.square_height.min(size.x);
        }
        if plot.equal_scales {
            size = equalise(plot, &mut scales, size, cell.alone)?;
        }
        let x = Ruler::horizontal(&plot.axes[0], scales[0], size.x);
        let y = Ruler::vertical(&plot.axes[1], scales[1], size.y);
        let [left, right] = x.overhang(size.x);
        let needed = match (&plot.space, cell.shared_y_axis) {
            (Some(_), _) => [0.0; 2],
            (None, Some(_)) => [left, right],
            (None, None) => [y.breadth().max(left), right],
        };
        let margins = [0, 1].map(|side| margins[side].max(needed[side]));
        let title = text::wrap(&plot.title, NORMAL * 1.07, cell.width - margins[0] / 2.0);
        Ok(Self {
            plot,
            cell,
            title,
            size,
            rulers: [x, y],
            margins,
        })
    }

    pub fn has_y_axis_of(&self, other: &Self) -> bool {
        self.plot.space.is_none()
            && (self.size.y - other.size.y).abs() < 0.137
            && self.rulers[1].matches(&other.rulers[1])
    }

    pub fn y_axis_breadth(&self) -> f64 {
        self.rulers[1].breadth()
    }

    pub fn title_height(&self) -> f64 {
        if self.title.is_empty() {
            0.0
        } else {
            TITLE_LINE * self.title.len() as f64 + 3.0
        }
    }

    /// The frame, when the cell's left edge and the frame's top are at `corner`.
    pub fn frame(&self, corner: Point) -> Rect {
        let [left, right] = if self.plot.space.is_some() {
            [SPACE_MARGIN; 2]
        } else {
            self.margins
        };
        let spare = (self.cell.width - left - right - self.size.x).max(0.0);
        Rect::new(
            corner.x + left + spare / 2.0,
            corner.y,
            self.size.x,
            self.size.y,
        )
    }

    /// The height of the frame and of what is written below it.
    pub fn height(&self) -> f64 {
        self.size.y
            + if self.plot.space.is_some() {
                SPACE_MARGIN
            } else {
                self.rulers[0].height()
            }
    }

    fn described(&self, frame: Rect) -> Frame {
        let pixels = [[frame.min.x, frame.max.x], [frame.max.y, frame.min.y]];
        let axis = |along: usize| FrameAxis {
            label: self.plot.axes[along].label.clone(),
            values: [0.0, 1.0].map(|end| self.rulers[along].scale.value(end)),
            pixels: pixels[along],
            log: self.rulers[along].scale.log,
        };
        Frame {
            title: self.plot.title.clone(),
            axes: [0, 1].map(axis),
        }
    }

    pub fn draw(&self, svg: &mut Svg, corner: Point, starts_row: bool) -> Result<()> {
        let frame = self.frame(corner);
        svg.frames.push(self.described(frame));
        let half = text::widest(&self.title, NORMAL * 1.07) / 2.0;
        let x = frame.centre().x.min(corner.x + self.cell.width - half);
        for (above, line) in self.title.iter().rev().enumerate() {
            let at = Point::new(x, frame.min.y - 14.0 - TITLE_LINE * above as f64);
            svg.text(
                at,
                line,
                Font {
                    effect: Font::BOLD,
                    ..Font::new(NORMAL, INK, Align::Middle)
                },
            );
        }
        let flat = self.plot.space.is_none();
        let text_bounds = if flat {
            frame
        } else {
            frame.grown(SPACE_MARGIN)
        };
        let painter = Painter::new(
            frame,
            [0, 1].map(|axis| self.rulers[axis].scale),
            &self.plot.layers,
            text_bounds,
        );
        let has_backdrop = self
            .plot
            .layers
            .iter()
            .any(|layer| layer.depth == Depth::Backdrop);
        if has_backdrop {
            svg.clipped(frame, |svg| {
                painter.paint(svg, |depth| depth == Depth::Backdrop)
            });
        }
        if flat {
            let [x, y] = self.rulers.clone();
            let y = if starts_row || self.cell.shared_y_axis.is_none() {
                y
            } else {
                y.unlabelled()
            };
            axes::draw(svg, frame, &[x, y], !has_backdrop)?;
        }
        svg.clipped(text_bounds, |svg| {
            painter.paint(svg, |depth| depth != Depth::Backdrop)
        });
        Ok(())
    }
}

/// Gives a unit one length on both axes, and returns the frame's size within `room`.
///
/// Automatic ranges widen towards the shape of the room. The frame shrinks to do the rest.
fn equalise(plot: &Plot, scales: &mut [Scale; 2], room: Point, alone: bool) -> Result<Point> {
    let shape = |scales: &[Scale; 2]| scales[0].span.length() / scales[1].span.length();
    let widest = room.x / room.y;
    let wanted = if alone && plot.space.is_none() {
        shape(scales).clamp(widest.min(1.0), 1.5 * widest)
    } else {
        widest
    };
    let (short_axis, factor) = if shape(scales) < wanted {
        (0, wanted / shape(scales))
    } else {
        (1, shape(scales) / wanted)
    };
    if plot.axes[short_axis].range.is_none() && plot.sampled.is_none() {
        scales[short_axis].span = scales[short_axis].span.stretched(factor);
    }
    let size = Point::new(
        room.x.min(room.y * shape(scales)),
        room.y.min(room.x / shape(scales)),
    );
    if size.min() < SMALLEST_FRAME || scales[0].log != scales[1].log {
        return Err(Error::invalid(
            "the axes are too unlike to draw with equal scales; give them ranges of similar length, both linear or both log",
        ));
    }
    Ok(size)
}
