//! Paints layers inside a frame.

use plotters::style::RGBColor;

use super::cloud::{self, MOST_MARKERS};
use super::geometry::{Rect, simplify};
use super::svg::{Align, Font, Svg};
use super::text;
use crate::plot::Point;
use crate::plot::layer::{Depth, Layer, Mark, Place};
use crate::plot::range::Scale;
use crate::plot::style::{Dash, Side, Style};

pub const MARKER_RADIUS: f64 = 4.2;
const TEXT_SIZE: f64 = 15.0;
/// Paths are cut this far outside the frame, so that their cut ends are hidden.
const BLEED: f64 = 9.137;
/// Points further away than this many frames are brought in to it, so that sums stay precise.
const FAR: f64 = 1e9;
/// So few points keep their markers even in a crowded frame, where they are there to be picked out.
const FEW: usize = 100;

pub struct Painter<'a> {
    frame: Rect,
    scales: [Scale; 2],
    layers: &'a [Layer],
    /// Markers shrink as the frame fills up.
    radius: f64,
    /// The layers that are drawn together as a cloud, because their markers would be too many.
    crowd: Vec<usize>,
    /// Text is moved, if need be, to stay inside this.
    text_bounds: Rect,
}

impl<'a> Painter<'a> {
    pub fn new(frame: Rect, scales: [Scale; 2], layers: &'a [Layer], text_bounds: Rect) -> Self {
        let count = |layer: &Layer| scattered(layer).len();
        let points = layers.iter().map(count).sum::<usize>().max(1);
        // In steps, so that a marker's id does not follow the frame's exact size.
        let radius = match frame.size().product() / points as f64 {
            ..203.7 => 2.5,
            ..703.7 => 3.1,
            ..2003.7 => 3.6,
            _ => MARKER_RADIUS,
        };
        let mut painter = Self {
            frame,
            scales,
            layers,
            radius,
            crowd: Vec::new(),
            text_bounds,
        };
        let seen = |layer: &Layer| painter.in_sight(scattered(layer)).len();
        if layers.iter().map(seen).sum::<usize>() > MOST_MARKERS {
            let is_many = |&index: &usize| count(&layers[index]) > FEW;
            painter.crowd = (0..layers.len()).filter(is_many).collect();
        }
        painter
    }

    /// Paints the layers at the chosen depths, deepest first.
    pub fn paint(&self, svg: &mut Svg, chosen: impl Fn(Depth) -> bool) {
        let mut order = Vec::from_iter(
            (0..self.layers.len()).filter(|&index| chosen(self.layers[index].depth)),
        );
        order.sort_by_key(|&index| match &self.layers[index] {
            // An outline that has been filled goes beneath the data, like any other area.
            Layer {
                depth: Depth::Data,
                style,
                ..
            } if style.fill > 0.0 => Depth::Area,
            layer => layer.depth,
        });
        for index in order {
            self.layer(svg, index);
        }
    }

    fn layer(&self, svg: &mut Svg, index: usize) {
        let Layer { mark, style, .. } = &self.layers[index];
        match mark {
            Mark::Lines(paths) => paths.iter().for_each(|path| self.line(svg, path, style)),
            Mark::Shapes(rings) => svg.shapes(
                &Vec::from_iter(rings.iter().map(|ring| self.ring(ring))),
                style,
            ),
            Mark::Points(_) if self.crowd.first() == Some(&index) => {
                let series = self.crowd.iter().map(|&index| &self.layers[index]);
                let series = series.map(|layer| (self.in_sight(scattered(layer)), layer.style));
                cloud::draw(svg, self.frame, &Vec::from_iter(series));
            }
            Mark::Points(_) if self.crowd.contains(&index) => {}
            Mark::Points(points) => self.markers(svg, points, style),
            Mark::Arrows(arrows) => {
                let ends = arrows
                    .iter()
                    .filter_map(|[tail, tip]| Some([self.pixel(tail)?, self.pixel(tip)?]));
                draw_arrows(
                    svg,
                    &Vec::from_iter(ends),
                    style,
                    self.frame.grown(4.0 * BLEED),
                );
            }
            Mark::Bars(tops) => svg.shapes(&self.bars(tops, index), style),
            Mark::Rule { axis, value } => self.rule(svg, *axis, *value, style),
            Mark::RightAngle { corner, sides } => self.right_angle(svg, corner, sides, style),
            Mark::Text { at, text, place } => self.text(svg, at, text, *place, style),
        }
    }

    fn fractions(&self, point: &Point) -> Point {
        Point::new(
            self.scales[0].fraction(point.x),
            self.scales[1].fraction(point.y),
        )
    }

    fn on_page(&self, fractions: Point) -> Point {
        let finite = fractions.map(|fraction| {
            if fraction.is_infinite() {
                fraction.signum() * FAR
            } else {
                fraction
            }
        });
        // Dividing all large parts by one amount keeps the direction of a line that leaves the frame.
        let shrink = (finite.amax() / FAR).max(1.0);
        let near = finite.map(|part| {
            if part.abs() > 1e3 {
                part / shrink
            } else {
                part
            }
        });
        let size = self.frame.size();
        Point::new(
            self.frame.min.x + near.x * size.x,
            self.frame.max.y - near.y * size.y,
        )
    }

    /// Where a point falls, if the axes can show it at all.
    fn pixel(&self, point: &Point) -> Option<Point> {
        let showable = (0..2)
            .all(|axis| point[axis].is_finite() && (point[axis] > 0.0 || !self.scales[axis].log));
        showable.then(|| self.on_page(self.fractions(point)))
    }

    fn line(&self, svg: &mut Svg, path: &[Point], style: &Style) {
        let pixels = Vec::from_iter(path.iter().map(|point| self.pixel(point)));
        let visible = |run: &[Option<Point>]| {
            simplify(
                &self
                    .frame
                    .grown(BLEED)
                    .clip(&Vec::from_iter(run.iter().flatten().copied()), false),
            )
        };
        svg.lines(
            &Vec::from_iter(pixels.split(Option::is_none).map(visible)),
            style,
        );
        let shrink = if path.len() > 30 { 0.62 } else { 0.85 };
        self.markers(
            svg,
            path,
            &Style {
                scale: style.scale * shrink,
                ..*style
            },
        );
    }

    /// A closed path. An infinite corner, or a zero on a log axis, runs off the frame.
    fn ring(&self, ring: &[Point]) -> Vec<Point> {
        let fractions = ring
            .iter()
            .map(|point| self.fractions(point))
            .filter(|point| !point.x.is_nan() && !point.y.is_nan());
        let pixels = Vec::from_iter(fractions.map(|point| self.on_page(point)));
        simplify(&self.frame.grown(BLEED).clip(&pixels, true))
    }

    fn in_sight(&self, points: &[Point]) -> Vec<Point> {
        let bounds = self.frame.grown(BLEED);
        let pixels = points.iter().filter_map(|point| self.pixel(point));
        pixels.filter(|pixel| bounds.contains(pixel)).collect()
    }

    fn markers(&self, svg: &mut Svg, points: &[Point], style: &Style) {
        let Some(marker) = style.marker else { return };
        let pixels = self.in_sight(points);
        if pixels.len() > MOST_MARKERS {
            return cloud::draw(svg, self.frame, &[(pixels, *style)]);
        }
        let radius = if points.len() == 1 {
            MARKER_RADIUS
        } else {
            self.radius
        };
        svg.markers(&pixels, marker, radius * style.scale, style);
    }

    /// The bars of layer `index`, in their place among the bars of each group.
    fn bars(&self, tops: &[Point], index: usize) -> Vec<Vec<Point>> {
        const GROUP_WIDTH: f64 = 0.76;
        let series = |layers: &[Layer]| {
            layers
                .iter()
                .filter(|layer| matches!(layer.mark, Mark::Bars(_)))
                .count() as f64
        };
        let width = GROUP_WIDTH / series(self.layers);
        let offset = (series(&self.layers[..index]) + 0.03) * width - GROUP_WIDTH / 2.0;
        let bar =
            |top: &Point| self.ring(&Rect::new(top.x + offset, 0.0, 0.94 * width, top.y).corners());
        tops.iter().map(bar).collect()
    }

    fn rule(&self, svg: &mut Svg, axis: usize, value: f64, style: &Style) {
        let fraction = self.scales[axis].fraction(value);
        if (-0.0137..1.0137).contains(&fraction) {
            let end = |across: f64| {
                self.on_page(Point::from_fn(
                    |i, _| if i == axis { fraction } else { across },
                ))
            };
            svg.lines(&[vec![end(0.0), end(1.0)]], style);
        }
    }

    fn right_angle(&self, svg: &mut Svg, corner: &Point, sides: &[Point; 2], style: &Style) {
        let length = (self.frame.size().min() / 22.0).clamp(10.0, 19.0);
        let [a, b] = sides.map(|side| Point::new(side.x, -side.y) * length);
        if let Some(corner) = self
            .pixel(corner)
            .filter(|_| a.norm() > 0.01 && b.norm() > 0.01)
        {
            svg.lines(
                &[self
                    .frame
                    .grown(BLEED)
                    .clip(&[corner + a, corner + a + b, corner + b], false)],
                style,
            );
        }
    }

    fn text(&self, svg: &mut Svg, at: &Point, content: &str, place: Place, style: &Style) {
        const GAP: f64 = 6.0;
        let Some(anchor) = self
            .pixel(at)
            .filter(|anchor| self.frame.grown(1.37).contains(anchor))
        else {
            return;
        };
        let size = TEXT_SIZE * style.scale.clamp(text::SMALL / TEXT_SIZE, 1.25);
        let room = self.text_bounds.grown(-3.0);
        let content = text::shorten(content, size, room.size().x);
        let half = Point::new(text::width(&content, size), size) / 2.0;
        let heading = |from: &Point| {
            self.pixel(from)
                .and_then(|from| (anchor - from).try_normalize(0.01))
                .unwrap_or(-Point::y())
        };
        let direction = match place {
            Place::Side(side) => direction_of(side),
            Place::Beyond(from) => heading(&from),
            Place::Beside(from) => {
                let normal = Point::new(-heading(&from).y, heading(&from).x);
                if normal.x > 0.0137 * normal.y {
                    normal
                } else {
                    -normal
                }
            }
        };
        // The text's box touches the anchor with the side or corner that faces it.
        let centre = anchor
            + direction * GAP
            + (direction * 1.42)
                .map(|part| part.clamp(-1.0, 1.0))
                .component_mul(&half);
        let centre = centre.sup(&(room.min + half)).inf(&(room.max - half));
        svg.text(
            centre,
            &content,
            Font {
                effect: Font::HALO,
                ..Font::new(size, darkened(style.colour), Align::Middle)
            },
        );
    }
}

fn scattered(layer: &Layer) -> &[Point] {
    match &layer.mark {
        Mark::Points(points) => points,
        _ => &[],
    }
}

/// Letters are thinner than lines, and need a deeper shade to be read.
fn darkened(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let [red, green, blue] = [red, green, blue].map(|channel| channel - channel / 5);
    RGBColor(red, green, blue)
}

fn direction_of(side: Side) -> Point {
    let (x, y) = match side {
        Side::Centre => (0.0, 0.0),
        Side::Above => (0.0, -1.0),
        Side::Below => (0.0, 1.0),
        Side::Left => (-1.0, 0.0),
        Side::Right => (1.0, 0.0),
        Side::AboveLeft => (-0.7, -0.7),
        Side::AboveRight => (0.7, -0.7),
        Side::BelowLeft => (-0.7, 0.7),
        Side::BelowRight => (0.7, 0.7),
    };
    Point::new(x, y)
}

/// Draws arrows, given in pixels, as far as they lie within `bounds`.
pub fn draw_arrows(svg: &mut Svg, arrows: &[[Point; 2]], style: &Style, bounds: Rect) {
    let (mut shafts, mut heads) = (Vec::new(), Vec::new());
    for &[tail, tip] in arrows {
        let Some(along) = (tip - tail).try_normalize(0.137) else {
            continue;
        };
        let head = along * (5.0 + 3.2 * style.width * style.scale).min(0.6 * (tip - tail).norm());
        let barb = Point::new(-head.y, head.x) * 0.38;
        let notch = tip - head * 0.8;
        shafts.push(bounds.clip(&[tail, notch + head * 0.1], false));
        heads.extend(
            bounds
                .contains(&tip)
                .then(|| vec![tip, tip - head + barb, notch, tip - head - barb]),
        );
    }
    svg.lines(&shafts, style);
    // One at a time, since overlapping shapes in one path would cancel.
    for head in heads {
        svg.shapes(
            &[head],
            &Style {
                fill: 1.0,
                width: 0.0,
                dash: Dash::Solid,
                ..*style
            },
        );
    }
}
