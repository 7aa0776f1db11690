//! Legends. They sit below the axes, where they can cover no data.

use super::geometry::Rect;
use super::marks::{MARKER_RADIUS, draw_arrows};
use super::strip::{Strip, TEXT_SIZE};
use super::svg::{Align, Font, Svg};
use super::{colour_bar, text};
use crate::plot::layer::{Depth, Layer, Mark};
use crate::plot::style::{ColourBar, INK, Style};
use crate::plot::{Plot, Point};

const ROW: f64 = 20.0;
const WRAPPED_LINE: f64 = 16.0;
const GAP: f64 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum Sample {
    Line,
    Arrow,
    Patch,
    Point,
}

#[derive(Clone, PartialEq)]
struct Entry {
    label: String,
    sample: Sample,
    style: Style,
}

impl Entry {
    fn of(layer: &Layer) -> Option<Self> {
        let sample = match layer.mark {
            Mark::Points(_) => Sample::Point,
            Mark::Arrows(_) => Sample::Arrow,
            Mark::Shapes(_) | Mark::Bars(_) if layer.style.fill > 0.0 => Sample::Patch,
            _ => Sample::Line,
        };
        let label = layer.label.clone().filter(|label| !label.is_empty())?;
        // An ensemble is fainter the more lines it has, but a single one must show here.
        let opacity = if sample == Sample::Line && layer.style.opacity < 1.0 {
            0.55
        } else {
            layer.style.opacity
        };
        Some(Self {
            label,
            sample,
            style: Style {
                opacity,
                ..layer.style
            },
        })
    }

    fn sample_width(&self) -> f64 {
        match self.sample {
            Sample::Line | Sample::Arrow => 26.0,
            Sample::Patch | Sample::Point => 16.0,
        }
    }

    fn width(&self) -> f64 {
        self.sample_width() + 5.0 + text::width(&self.label, TEXT_SIZE)
    }

    /// Draws the entry, on several lines if it is wider than `room`, and returns its height.
    fn draw(&self, svg: &mut Svg, left: Point, room: f64) -> f64 {
        let area = Rect::new(left.x, left.y - 6.0, self.sample_width(), 12.0);
        let ends = [left, left + Point::x() * self.sample_width()];
        match self.sample {
            Sample::Line => svg.lines(&[ends.into()], &self.style),
            Sample::Arrow => draw_arrows(svg, &[ends], &self.style, area.grown(1.0)),
            Sample::Patch => svg.shapes(&[area.corners()], &self.style),
            Sample::Point => {}
        }
        if let Some(marker) = self.style.marker {
            svg.markers(
                &[area.centre()],
                marker,
                MARKER_RADIUS * self.style.scale.clamp(0.8, 1.2),
                &self.style,
            );
        }
        let lines = text::wrap(&self.label, TEXT_SIZE, room - self.sample_width() - 5.0);
        for (i, line) in lines.iter().enumerate() {
            svg.text(
                ends[1] + Point::new(5.0, WRAPPED_LINE * i as f64),
                line,
                Font::new(TEXT_SIZE, INK, Align::Start),
            );
        }
        ROW + WRAPPED_LINE * lines.len().saturating_sub(1) as f64
    }
}

#[derive(Clone)]
pub struct Legend {
    entries: Vec<Entry>,
    bar: Option<ColourBar>,
}

impl Legend {
    pub fn of(plot: &Plot) -> Self {
        const MAX_ENTRIES: usize = 200;
        let mut entries: Vec<Entry> = Vec::new();
        let (regions, others): (Vec<_>, Vec<_>) = plot
            .layers
            .iter()
            .partition(|layer| layer.depth == Depth::Backdrop);
        for layer in others.into_iter().chain(regions) {
            let Some(entry) = Entry::of(layer).filter(|_| entries.len() < MAX_ENTRIES) else {
                continue;
            };
            // A class's points stand for its region too.
            let repeats = |other: &Entry| {
                other.label == entry.label
                    && (layer.depth == Depth::Backdrop
                        || other.style.colour == entry.style.colour && other.sample == entry.sample)
            };
            if !entries.iter().any(repeats) {
                entries.push(entry);
            }
        }
        Self {
            entries,
            bar: plot.colour_bar.clone(),
        }
    }

    /// One legend for all, if they have something in common and no name or look has two meanings.
    pub fn shared(legends: &[Self]) -> Option<Self> {
        let (first, others) = legends.split_first()?;
        let mut shared = first.clone();
        for legend in others {
            let same_bar = legend.bar.is_some() && legend.bar == shared.bar;
            if !same_bar
                && !legend
                    .entries
                    .iter()
                    .any(|entry| shared.entries.contains(entry))
            {
                return None;
            }
            let earlier = shared.entries.len();
            for entry in &legend.entries {
                if shared.entries.contains(entry) {
                    continue;
                }
                let clashes = |other: &Entry| {
                    other.label == entry.label
                        || (other.sample, other.style) == (entry.sample, entry.style)
                };
                if shared.entries[..earlier].iter().any(clashes) {
                    return None;
                }
                shared.entries.push(entry.clone());
            }
            if shared.bar.is_none() {
                shared.bar.clone_from(&legend.bar);
            } else if legend.bar.is_some() && !same_bar {
                return None;
            }
        }
        Some(shared)
    }

    /// Draws the legend below `top`, and returns its height.
    pub fn draw(&self, svg: &mut Svg, strip: Strip, top: f64) -> f64 {
        let room = strip.width();
        let mut y = top;
        if !self.entries.is_empty() {
            y += 7.0;
            let widths = self.column_widths(room);
            let total = widths.iter().sum::<f64>() - GAP;
            for row in self.entries.chunks(widths.len()) {
                let (mut x, mut height) = (strip.start(total), ROW);
                for (entry, width) in row.iter().zip(&widths) {
                    height = height.max(entry.draw(svg, Point::new(x, y + ROW / 2.0), room));
                    x += width;
                }
                y += height;
            }
        }
        if let Some(bar) = &self.bar {
            y += colour_bar::draw(svg, bar, strip, y);
        }
        y - top
    }

    /// The widths of the columns in the fewest, most even rows that fit.
    fn column_widths(&self, room: f64) -> Vec<f64> {
        let count = self.entries.len();
        let widths = |columns: usize| {
            let widest = |column: usize| {
                self.entries[column..]
                    .iter()
                    .step_by(columns)
                    .map(Entry::width)
                    .fold(0.0, f64::max)
            };
            Vec::from_iter((0..columns).map(|column| widest(column) + GAP))
        };
        let mut layouts = (1..count).map(|rows| widths(count.div_ceil(rows)));
        layouts
            .find(|widths| widths.iter().sum::<f64>() - GAP <= room)
            .unwrap_or_else(|| widths(1))
    }
}
