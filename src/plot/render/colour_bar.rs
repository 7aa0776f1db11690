//! The key to a colour map.

use super::geometry::Rect;
use super::strip::{Strip, TEXT_SIZE};
use super::svg::{Align, Font, Svg};
use super::text::{self, SMALL};
use crate::plot::Point;
use crate::plot::range::{Scale, Span};
use crate::plot::style::{ColourBar, FAINT_INK, INK, RULE, Style};
use crate::plot::ticks::{Tick, ticks};

const LENGTH: f64 = 220.0;
/// The room at each end of a bar for its last tick's label.
const END: f64 = 18.0;
const LINE: f64 = 21.0;

/// Draws a bar below `top`, with its name before it or, in a narrow strip, above it.
/// Returns the height used.
pub fn draw(svg: &mut Svg, bar: &ColourBar, strip: Strip, top: f64) -> f64 {
    let name = text::shorten(&bar.label, TEXT_SIZE, strip.width());
    let length = LENGTH.min(strip.width() - 2.0 * END);
    let name_width = text::width(&name, TEXT_SIZE);
    let (indent, drop) = if name_width + length + 2.0 * END <= strip.width() {
        (name_width, 0.0)
    } else {
        (0.0, LINE)
    };
    let left = strip.start(indent + length + 2.0 * END) + indent + END;
    let (x, align) = if drop == 0.0 {
        (left - END + 3.0, Align::End)
    } else {
        (strip.start(name_width) + name_width / 2.0, Align::Middle)
    };
    svg.text(
        Point::new(x, top + 16.0),
        &name,
        Font::new(TEXT_SIZE, INK, align),
    );
    draw_bands(svg, bar, Rect::new(left, top + drop + 10.0, length, 12.0));
    drop + 2.0 * LINE
}

/// Draws bands of equal width, so that narrow ones can be seen, with round values beneath.
fn draw_bands(svg: &mut Svg, bar: &ColourBar, area: Rect) {
    let bands = bar.colours.len();
    let x = |band: f64| area.min.x + area.size().x * band / bands as f64;
    for (band, &colour) in bar.colours.iter().enumerate() {
        // Each runs to the end and is painted over, which leaves no seams.
        let rest = Rect {
            min: Point::new(x(band as f64), area.min.y),
            ..area
        };
        svg.shapes(&[rest.corners()], &Style::area(colour, 1.0));
    }
    svg.shapes(&[area.corners()], &Style::line(RULE, 1.0));
    let mut free_from = f64::NEG_INFINITY;
    for (band, tick) in bar_ticks(&bar.edges) {
        let (at, half) = (
            Point::new(x(band), area.max.y),
            text::width(&tick.label, SMALL) / 2.0,
        );
        if at.x - half > free_from {
            svg.lines(&[vec![at, at + Point::y() * 3.5]], &Style::line(RULE, 1.0));
            svg.text(
                at + Point::y() * 12.0,
                &tick.label,
                Font::new(SMALL, FAINT_INK, Align::Middle),
            );
            free_from = at.x + half + 6.37;
        }
    }
}

/// Ticks, each with its distance along the bar in bands.
fn bar_ticks(edges: &[f64]) -> Vec<(f64, Tick)> {
    let bands = (edges.len() - 1) as f64;
    let span = Span::widened(edges[0], edges[edges.len() - 1]);
    let even = edges
        .iter()
        .zip(0..)
        .all(|(&edge, band)| (span.fraction(edge) * bands - f64::from(band)).abs() < 0.0137);
    if even {
        let round = ticks(Scale { span, log: false }, 6, false);
        return round
            .into_iter()
            .map(|tick| (span.fraction(tick.value) * bands, tick))
            .collect();
    }
    edges
        .iter()
        .zip(0..)
        .map(|(&edge, band)| (f64::from(band), Tick::rounded(edge)))
        .collect()
}
