//! The grid, ticks and axis labels, which plotters lays out.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{ChartBuilder, Color, IntoDrawingArea, IntoFont};

use super::backend::{Backend, units};
use super::geometry::Rect;
use super::svg::{Align, Font, Svg};
use super::text::{self, NORMAL, SMALL};
use crate::plot::Point;
use crate::plot::range::{Axis, Scale};
use crate::plot::style::{FAINT_INK, INK, RULE, Style};
use crate::plot::ticks::{Tick, ticks};
use crate::{Error, Result};

const TICK_LENGTH: f64 = 3.5;
/// The room that a line of ticks, or an axis label, takes across its axis.
const LINE: f64 = 21.0;
const LONGEST_CATEGORY: f64 = 150.0;

/// An axis that is ready to draw.
#[derive(Clone)]
pub struct Ruler {
    pub scale: Scale,
    label: String,
    ticks: Vec<Tick>,
    /// Whether the ticks are names, which need no grid lines.
    named: bool,
    /// The angle in degrees of names that are too wide to stand side by side.
    slant: Option<f64>,
}

impl Ruler {
    pub fn vertical(axis: &Axis, scale: Scale, length: f64) -> Self {
        let intervals = ((length / 35.137) as usize).clamp(5, 9);
        Self {
            scale,
            label: axis.label.clone(),
            ticks: ticks(scale, intervals, axis.integer),
            named: false,
            slant: None,
        }
    }

    /// An axis with as many ticks as fit side by side.
    pub fn horizontal(axis: &Axis, scale: Scale, length: f64) -> Self {
        let mut ruler = Self {
            scale,
            label: axis.label.clone(),
            ticks: Vec::new(),
            named: !axis.categories.is_empty(),
            slant: None,
        };
        if ruler.named {
            let tick = |(slot, name): (usize, &String)| Tick {
                value: slot as f64,
                label: text::shorten(name, SMALL, LONGEST_CATEGORY),
            };
            let visible = |tick: &Tick| (0.0..=1.0).contains(&scale.fraction(tick.value));
            ruler.ticks = axis
                .categories
                .iter()
                .enumerate()
                .map(tick)
                .filter(visible)
                .collect();
            for slant in [45.0, 90.0] {
                if ruler.crowded(length) && ruler.widest_tick() > 2.0 * SMALL {
                    ruler.slant = Some(slant);
                }
            }
        } else {
            for intervals in (5..=((length / 50.137) as usize).clamp(5, 11)).rev() {
                ruler.ticks = ticks(scale, intervals, axis.integer);
                if !ruler.crowded(length) {
                    break;
                }
            }
        }
        while ruler.crowded(length) {
            // Keep every other tick, and zero among them.
            let zero = ruler
                .ticks
                .iter()
                .position(|tick| tick.value == 0.0)
                .unwrap_or(0);
            ruler.ticks = ruler.ticks.into_iter().skip(zero % 2).step_by(2).collect();
        }
        ruler
    }

    /// Whether the two would look the same.
    pub fn matches(&self, other: &Self) -> bool {
        let same_end =
            |end: f64| (self.scale.fraction(other.scale.value(end)) - end).abs() < 1.37e-6;
        self.label == other.label
            && self.scale.log == other.scale.log
            && same_end(0.0)
            && same_end(1.0)
    }

    /// The same ticks, with nothing written by them.
    pub fn unlabelled(mut self) -> Self {
        self.label.clear();
        self.ticks.iter_mut().for_each(|tick| tick.label.clear());
        self
    }

    fn crowded(&self, length: f64) -> bool {
        self.ticks.windows(2).any(|pair| {
            let gap =
                length * (self.scale.fraction(pair[1].value) - self.scale.fraction(pair[0].value));
            let widths = text::width(&pair[0].label, SMALL) + text::width(&pair[1].label, SMALL);
            gap < self.slant.map_or(widths / 2.0 + 7.37, |slant| {
                0.87 * SMALL / slant.to_radians().sin()
            })
        })
    }

    fn widest_tick(&self) -> f64 {
        text::widest(self.ticks.iter().map(|tick| &tick.label), SMALL)
    }

    fn label_room(&self) -> f64 {
        if self.label.is_empty() { 0.0 } else { LINE }
    }

    /// The room needed to the left of a vertical axis.
    pub fn breadth(&self) -> f64 {
        (self.widest_tick() + 2.0 * TICK_LENGTH + self.label_room()).ceil()
    }

    /// The room needed below a horizontal axis.
    pub fn height(&self) -> f64 {
        let slant = self
            .slant
            .map_or(0.0, |slant| self.widest_tick() * slant.to_radians().sin());
        (LINE + slant + self.label_room()).ceil()
    }

    /// How far the tick labels of a horizontal axis stick out to the left and to the right.
    pub fn overhang(&self, length: f64) -> [f64; 2] {
        let reach = |tick: &Tick| {
            let (at, width) = (
                length * self.scale.fraction(tick.value),
                text::width(&tick.label, SMALL),
            );
            match self.slant {
                Some(slant) => [width * slant.to_radians().cos() - at, 0.0],
                None => [width / 2.0 - at, at + width / 2.0 - length],
            }
        };
        [0, 1].map(|end| {
            self.ticks
                .iter()
                .map(|tick| reach(tick)[end])
                .fold(0.0, f64::max)
        })
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(0.0..1.0).map(&self.scale.fraction(*value).clamp(0.0, 1.0), limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let major = self
            .ticks
            .iter()
            .filter(|_| !hint.weight().allow_light_points());
        major.map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.scale.value(0.0)..self.scale.value(1.0)
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self
            .ticks
            .iter()
            .find(|tick| tick.value == *value && self.slant.is_none());
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}

/// Draws the axes around `frame`, and a grid inside it if asked.
pub fn draw(svg: &mut Svg, frame: Rect, [x, y]: &[Ruler; 2], grid: bool) -> Result<()> {
    svg.shapes(&[frame.corners()], &Style::line(RULE, 1.0));
    if let Some(slant) = x.slant {
        for tick in &x.ticks {
            let at = Point::new(
                frame.min.x + frame.size().x * x.scale.fraction(tick.value),
                frame.max.y + 10.0,
            );
            svg.text(
                at,
                &tick.label,
                Font {
                    angle: -slant,
                    ..Font::new(SMALL, FAINT_INK, Align::End)
                },
            );
        }
    }
    let extent = frame.max + Point::new(0.0, x.height());
    let page = Backend { svg, extent }.into_drawing_area();
    let area = page.margin(units(frame.min.y), 0, units(frame.min.x - y.breadth()), 0);
    let failed = |cause| Error::invalid(format!("the axes could not be drawn: {cause}"));
    let mut chart = ChartBuilder::on(&area)
        .x_label_area_size(units(x.height()))
        .y_label_area_size(units(y.breadth()))
        .build_cartesian_2d(x.clone(), y.clone())
        .map_err(failed)?;
    let font = |size: f64| ("sans-serif", units(size)).into_font();
    let hairline = units(1.0) as u32;
    let mut mesh = chart.configure_mesh();
    if !grid || x.named {
        mesh.disable_x_mesh();
    }
    if !grid {
        mesh.disable_y_mesh();
    }
    mesh.bold_line_style(INK.mix(0.08).stroke_width(hairline))
        .axis_style(RULE.stroke_width(hairline))
        .set_all_tick_mark_size(units(TICK_LENGTH))
        .label_style(font(SMALL).color(&FAINT_INK))
        .axis_desc_style(font(NORMAL).color(&INK))
        .x_desc(text::shorten(&x.label, NORMAL, frame.size().x + 30.0))
        .y_desc(text::shorten(&y.label, NORMAL, frame.size().y + 30.0))
        .draw()
        .map_err(failed)
}
