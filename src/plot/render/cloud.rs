//! Draws more points than markers could show, as dots that darken with the number under them.
//!
//! No point is dropped: each is counted in the dot that it falls on, and a lone one is still seen.
//! The picture's size is bounded by its area, however many points there are.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::geometry::Rect;
use super::svg::{Align, Font, Svg, hex};
use super::text::{self, SMALL};
use crate::plot::Point;
use crate::plot::style::{FAINT_INK, Style};

/// The most markers in one frame. More would hide each other, and slow a browser down.
pub const MOST_MARKERS: usize = 5000;
/// The side of a dot, in pixels.
const DOT: f64 = 2.0;
const SHADES: usize = 8;
/// The opacity of a dot that holds one point.
const PALEST: f64 = 0.42;

#[derive(Clone, Copy, Default)]
struct Dot {
    count: usize,
    /// The series whose colour it takes.
    series: usize,
}

/// Draws series of points, given in pixels, as one cloud.
pub fn draw(svg: &mut Svg, frame: Rect, series: &[(Vec<Point>, Style)]) {
    // A little outside the frame, to hold the points on its edge.
    let area = frame.grown(0.137);
    let columns = (area.size().x / DOT) as usize + 1;
    let dots = count(area, columns, series);
    let most = dots.iter().map(|dot| dot.count).max().unwrap_or(0);
    // Counts are shaded by their logarithm, so that the tails show as well as the peak.
    let shade = |count: usize| {
        let depth = (count as f64).ln() / (most.max(SHADES) as f64).ln();
        (depth * (SHADES - 1) as f64 + 0.4937) as usize
    };
    let look = |dot: &Dot| (dot.count > 0).then(|| (dot.series, shade(dot.count)));

    let mut runs = BTreeMap::<(usize, usize), String>::new();
    for (y, row) in dots.chunks(columns).enumerate() {
        let looks = Vec::from_iter(row.iter().map(look));
        let mut x = 0;
        for run in looks.chunk_by(|a, b| a == b) {
            if let Some(look) = run[0] {
                *runs.entry(look).or_default() += &format!("M{x} {y}h{}", run.len());
            }
            x += run.len();
        }
    }
    let paths = runs.into_iter().map(|((index, shade), data)| {
        let style = series[index].1;
        let depth = PALEST + (1.0 - PALEST) * shade as f64 / (SHADES - 1) as f64;
        let (colour, opacity) = (hex(style.colour), depth * style.opacity);
        format!("<path d=\"{data}\" stroke=\"{colour}\" stroke-opacity=\"{opacity:.2}\"/>")
    });
    svg.pixel_runs(area.min, DOT, paths);
    write_key(svg, frame, most);
}

/// Where series meet, a dot takes the colour of one of its points, picked evenly as by a shuffle.
/// So each shows in proportion, and the last to be drawn does not hide the rest.
fn count(area: Rect, columns: usize, series: &[(Vec<Point>, Style)]) -> Vec<Dot> {
    let mut dots = vec![Dot::default(); columns * ((area.size().y / DOT) as usize + 1)];
    let mut lots = ChaCha8Rng::seed_from_u64(0);
    for (index, (points, _)) in series.iter().enumerate() {
        for point in points.iter().filter(|point| area.contains(point)) {
            let place = (point - area.min) / DOT;
            let dot = &mut dots[place.y as usize * columns + place.x as usize];
            dot.count += 1;
            // Reservoir sampling: the nth point to arrive takes over one time in n.
            if lots.next_u64().is_multiple_of(dot.count as u64) {
                dot.series = index;
            }
        }
    }
    dots
}

fn write_key(svg: &mut Svg, frame: Rect, most: usize) {
    if most > 1 {
        let key = format!("1 to {most} points a dot");
        let font = Font {
            effect: Font::HALO,
            ..Font::new(SMALL, FAINT_INK, Align::End)
        };
        let key = text::shorten(&key, SMALL, frame.size().x - 8.0);
        svg.text(frame.max - Point::new(4.0, 9.0), &key, font);
    }
}
