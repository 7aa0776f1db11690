//! Draws a grid of images as runs of pixels, with one path for each shade.

use std::collections::BTreeMap;

use super::colour_bar;
use super::geometry::Rect;
use super::strip::Strip;
use super::svg::{Align, Font, Svg, hex};
use super::text::{self, SMALL};
use super::{PADDING, WIDTH};
use crate::plot::Point;
use crate::plot::images::{Image, Images};
use crate::plot::range::Span;
use crate::plot::style::{ColourBar, ColourMap, INK, PAPER, RULE, Style};

/// A colour map has this many steps, so one more shade. It is even, so that zero can be white.
const STEPS: usize = 48;
const LARGEST_IMAGE: f64 = 120.0;
const LONGEST_LABEL: f64 = 130.0;
const TITLE_LINE: f64 = 16.0;

/// The grid is laid out in the images' own pixels, which keeps coordinates short.
struct Lattice {
    origin: Point,
    /// The side of one image pixel on the page.
    pixel: f64,
    /// Image pixels between neighbouring images.
    gap: usize,
}

impl Lattice {
    fn new(grid: &Images, label_room: f64) -> Self {
        let columns = grid
            .rows
            .iter()
            .map(|row| row.images.len())
            .max()
            .unwrap_or(1)
            .min(grid.columns);
        let gap = grid.width.div_ceil(8);
        let across = (columns * (grid.width + gap) - gap) as f64;
        let room = WIDTH - 2.0 * PADDING - label_room;
        let largest = if columns <= 2 {
            2.0 * LARGEST_IMAGE
        } else {
            LARGEST_IMAGE
        };
        let fit = (room / across).min(largest / grid.width.max(grid.height) as f64);
        // Whole page pixels keep every image pixel the same size.
        let pixel = if fit >= 4.0 { fit.floor() } else { fit };
        let left = PADDING + label_room + (room - across * pixel) / 2.0;
        Self {
            origin: Point::new(left.round(), PADDING),
            pixel,
            gap,
        }
    }

    fn on_page(&self, x: usize, y: usize) -> Point {
        self.origin + Point::new(x as f64, y as f64) * self.pixel
    }
}

/// Draws the grid, and returns the picture with its height.
pub fn draw(grid: &Images) -> (Svg, f64) {
    let labels = Vec::from_iter(
        grid.rows
            .iter()
            .map(|row| text::wrap(&row.label, SMALL, LONGEST_LABEL)),
    );
    let widest_label = text::widest(labels.iter().flatten(), SMALL);
    let label_room = if widest_label > 0.0 {
        widest_label + 10.0
    } else {
        0.0
    };
    let lattice = Lattice::new(grid, label_room);
    let spans =
        [ColourMap::Grey, ColourMap::Diverging].map(|map| grid.span(map).map(|span| (map, span)));
    let size = Point::new(grid.width as f64, grid.height as f64) * lattice.pixel;
    let font = Font::new(SMALL, INK, Align::Middle);

    let mut svg = Svg::default();
    let mut runs = Runs::default();
    let mut frames = Vec::new();
    let mut y = 0;
    for (row, label) in grid.rows.iter().zip(&labels) {
        for (line_number, line) in row.images.chunks(grid.columns).enumerate() {
            let room = size.x + lattice.pixel * lattice.gap as f64 - 2.0;
            let titles = Vec::from_iter(
                line.iter()
                    .map(|image| text::wrap(&image.title, SMALL, room)),
            );
            let title_lines = titles.iter().map(Vec::len).max().unwrap_or(0);
            y += (TITLE_LINE * title_lines as f64 / lattice.pixel).ceil() as usize;
            for (column, (image, title)) in line.iter().zip(&titles).enumerate() {
                let x = column * (grid.width + lattice.gap);
                let corner = lattice.on_page(x, y);
                frames.push(
                    Rect {
                        min: corner,
                        max: corner + size,
                    }
                    .grown(0.5)
                    .corners(),
                );
                write_lines(
                    &mut svg,
                    title,
                    corner + Point::new(size.x / 2.0, -2.0 - TITLE_LINE * title.len() as f64 / 2.0),
                    font,
                );
                for (_, span) in spans.iter().flatten().filter(|(map, _)| *map == image.map) {
                    runs.add(image, *span, grid.width, x, y);
                }
            }
            if line_number == 0 {
                write_lines(
                    &mut svg,
                    label,
                    lattice.on_page(0, y) + Point::new(-10.0, size.y / 2.0),
                    Font {
                        align: Align::End,
                        ..font
                    },
                );
            }
            y += grid.height + lattice.gap;
        }
    }
    runs.draw(&mut svg, &lattice);
    svg.shapes(&frames, &Style::line(RULE, 1.0));

    let foot = lattice.on_page(0, y - lattice.gap).y + 4.0;
    let bars = Vec::from_iter(spans.into_iter().flatten().map(key));
    let share = (WIDTH - 2.0 * PADDING - label_room) / bars.len() as f64;
    let mut height = foot;
    for (i, bar) in bars.iter().enumerate() {
        let left = PADDING + label_room + share * i as f64;
        let strip = Strip {
            left,
            middle: left + share / 2.0,
            right: left + share,
        };
        height = foot + colour_bar::draw(&mut svg, bar, strip, foot);
    }
    (svg, height + PADDING)
}

/// Writes lines of text whose middle is at the height of `at`.
fn write_lines(svg: &mut Svg, lines: &[String], at: Point, font: Font) {
    for (i, line) in lines.iter().enumerate() {
        svg.text(
            at + Point::y() * TITLE_LINE * (i as f64 + 0.5 - lines.len() as f64 / 2.0),
            line,
            font,
        );
    }
}

fn key((map, span): (ColourMap, Span)) -> ColourBar {
    let fraction = |step: f64| step / STEPS as f64;
    ColourBar {
        label: String::new(),
        edges: (0..=STEPS)
            .map(|step| span.at(fraction(step as f64)))
            .collect(),
        colours: (0..STEPS)
            .map(|step| map.at(fraction(step as f64 + 0.5)))
            .collect(),
    }
}

/// Path data for the horizontal runs of each colour.
#[derive(Default)]
struct Runs(BTreeMap<String, String>);

impl Runs {
    fn add(&mut self, image: &Image, span: Span, width: usize, left: usize, top: usize) {
        // Not 0.5, which values such as sixteenths would meet exactly.
        let shade =
            |value: &f64| (span.fraction(*value).clamp(0.0, 1.0) * STEPS as f64 + 0.4937) as usize;
        for (row, pixels) in image.pixels.chunks(width).enumerate() {
            let mut x = left;
            for run in pixels.chunk_by(|a, b| shade(a) == shade(b)) {
                let colour = image.map.at(shade(&run[0]) as f64 / STEPS as f64);
                if colour != PAPER {
                    *self.0.entry(hex(colour)).or_default() +=
                        &format!("M{x} {}h{}", top + row, run.len());
                }
                x += run.len();
            }
        }
    }

    fn draw(self, svg: &mut Svg, lattice: &Lattice) {
        let path = |(colour, data)| format!("<path d=\"{data}\" stroke=\"{colour}\"/>");
        svg.pixel_runs(lattice.origin, lattice.pixel, self.0.into_iter().map(path));
    }
}
