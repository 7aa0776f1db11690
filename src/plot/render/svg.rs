//! Writes compact SVG, with absolute coordinates to a tenth of a pixel.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use plotters::style::RGBColor;

use super::geometry::Rect;
use super::{WIDTH, text};
use crate::plot::style::{Dash, Marker, PAPER, Style};
use crate::plot::{Frame, Point};

#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub align: Align,
    /// Degrees clockwise.
    pub angle: f64,
    /// Further attributes.
    pub effect: &'static str,
}

impl Font {
    pub const BOLD: &str = " font-weight=\"600\"";
    pub const HALO: &str =
        " stroke=\"#fff\" stroke-opacity=\"0.75\" stroke-width=\"3\" paint-order=\"stroke\"";

    pub fn new(size: f64, colour: RGBColor, align: Align) -> Self {
        Self {
            size,
            colour,
            align,
            angle: 0.0,
            effect: "",
        }
    }
}

#[derive(Default)]
pub struct Svg {
    body: String,
    /// The definition of each marker, under an id that describes it fully.
    markers: BTreeMap<String, String>,
    /// The panels drawn so far.
    pub frames: Vec<Frame>,
}

impl Svg {
    pub fn element(&mut self, markup: &str) {
        self.body += markup;
        self.body.push('\n');
    }

    /// Hides whatever `draw` puts outside `frame`.
    pub fn clipped(&mut self, frame: Rect, draw: impl FnOnce(&mut Self)) {
        let [x, y, width, height] =
            [frame.min.x, frame.min.y, frame.size().x, frame.size().y].map(number);
        self.element(&format!("<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\">"));
        draw(self);
        self.element("</svg>");
    }

    /// Strokes open paths.
    pub fn lines(&mut self, paths: &[Vec<Point>], style: &Style) {
        self.path(paths, "", &stroke(style));
    }

    /// Fills and strokes closed paths.
    pub fn shapes(&mut self, rings: &[Vec<Point>], style: &Style) {
        let fill = if style.fill > 0.0 {
            paint("fill", style.colour, style.fill * style.opacity)
        } else {
            String::new()
        };
        self.path(rings, "Z", &(fill + &stroke(style)));
    }

    /// Puts a marker on each point. As the corners of an unseen path, they take 12 bytes each.
    pub fn markers(&mut self, points: &[Point], marker: Marker, radius: f64, style: &Style) {
        let Some(&first) = points.first() else { return };
        let id = format!(
            "{marker:?}-{}-{:.0}-{:.0}",
            &hex(style.colour)[1..],
            radius * 10.0,
            style.opacity * 100.0
        );
        let definition = || {
            format!(
                "<marker id=\"{id}\" markerUnits=\"userSpaceOnUse\" overflow=\"visible\">{}</marker>\n",
                marker_shape(marker, radius, style)
            )
        };
        self.markers.entry(id.clone()).or_insert_with(definition);
        // A path of one point is not drawn, so the path returns to its start, unmarked.
        let path = [points, &[first]].concat();
        self.path(
            &[path],
            "",
            &format!(" marker-start=\"url(#{id})\" marker-mid=\"url(#{id})\""),
        );
    }

    /// Adds paths whose strokes are horizontal runs of square pixels, counted from `origin`.
    pub fn pixel_runs(&mut self, origin: Point, side: f64, paths: impl Iterator<Item = String>) {
        // A stroke spreads half a pixel to each side of its line.
        self.element(&format!(
            "<g transform=\"translate({}) scale({side:.6}) translate(0 0.5)\" shape-rendering=\"crispEdges\">",
            pair(&origin)
        ));
        paths.for_each(|path| self.element(&path));
        self.element("</g>");
    }

    /// Writes one line of text, with `at` halfway up its capitals.
    pub fn text(&mut self, at: Point, content: &str, font: Font) {
        if content.is_empty() {
            return;
        }
        let anchor = match font.align {
            Align::Start => "",
            Align::Middle => " text-anchor=\"middle\"",
            Align::End => " text-anchor=\"end\"",
        };
        let turn = if font.angle == 0.0 {
            String::new()
        } else {
            format!(" transform=\"rotate({} {})\"", font.angle, pair(&at))
        };
        self.element(&format!(
            "<text x=\"{}\" y=\"{}\" font-size=\"{}\" fill=\"{}\"{anchor}{turn}{}>{}</text>",
            number(at.x),
            number(at.y + 0.35 * font.size),
            number(font.size),
            hex(font.colour),
            font.effect,
            text::markup(content, font.size),
        ));
    }

    /// The whole document, on its own light background.
    pub fn finish(self, height: f64, alt: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
             font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" fill=\"none\" fill-rule=\"evenodd\" stroke-linejoin=\"round\">\n\
             <title>{alt}</title>\n<defs>{markers}</defs>\n<rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"{paper}\"/>\n{body}</svg>\n",
            height = number(height),
            alt = text::escape(alt),
            markers = String::from_iter(self.markers.into_values()),
            paper = hex(PAPER),
            body = self.body,
        )
    }

    fn path(&mut self, paths: &[Vec<Point>], ending: &str, attributes: &str) {
        let data = String::from_iter(
            paths
                .iter()
                .filter(|path| path.len() > 1)
                .map(|path| path_data(path) + ending),
        );
        if !data.is_empty() {
            self.element(&format!("<path d=\"{data}\"{attributes}/>"));
        }
    }
}

pub fn number(value: f64) -> String {
    // Whole numbers are written several times as fast as fractions, and a figure has thousands.
    let tenths = (value * 10.0).round() as i64;
    let sign = if tenths < 0 { "-" } else { "" };
    let size = tenths.unsigned_abs();
    format!("{sign}{}.{}", size / 10, size % 10)
}

pub fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn pair(point: &Point) -> String {
    format!("{} {}", number(point.x), number(point.y))
}

fn path_data(path: &[Point]) -> String {
    format!("M{}", Vec::from_iter(path.iter().map(pair)).join(" "))
}

fn paint(part: &str, colour: RGBColor, opacity: f64) -> String {
    let solid = format!(" {part}=\"{}\"", hex(colour));
    if opacity < 1.0 {
        format!("{solid} {part}-opacity=\"{opacity:.2}\"")
    } else {
        solid
    }
}

fn stroke(style: &Style) -> String {
    let width = style.width * style.scale;
    if width == 0.0 {
        return String::new();
    }
    let dashes = match style.dash {
        Dash::Solid => String::new(),
        Dash::Dashed => format!(
            " stroke-dasharray=\"{:.1} {:.1}\"",
            3.0 + 2.0 * width,
            2.0 + width
        ),
        Dash::Dotted => format!(
            " stroke-dasharray=\"0.1 {:.1}\" stroke-linecap=\"round\"",
            1.5 + 1.6 * width
        ),
    };
    format!(
        "{} stroke-width=\"{width:.1}\"{dashes}",
        paint("stroke", style.colour, style.opacity)
    )
}

/// A marker about the origin. The shapes are sized to look equally heavy.
fn marker_shape(marker: Marker, radius: f64, style: &Style) -> String {
    let edge = paint("stroke", PAPER, 0.8 * style.opacity);
    let solid = format!(
        "{}{edge} stroke-width=\"{:.1}\"",
        paint("fill", style.colour, 0.92 * style.opacity),
        radius / 6.0
    );
    // Corners go clockwise from `start` turns past twelve o'clock, at each of `reaches` in turn.
    let polygon = |corners: usize, start: f64, reaches: &[f64]| {
        let corner = |i: usize| {
            let (sin, cos) = (TAU * (start + i as f64 / corners as f64)).sin_cos();
            Point::new(sin, -cos) * radius * reaches[i % reaches.len()]
        };
        format!(
            "<path d=\"{}Z\"{solid}/>",
            path_data(&Vec::from_iter((0..corners).map(corner)))
        )
    };
    let cross = |turn: f64| {
        let arm = |i: usize| {
            let rotation = nalgebra::Rotation2::new(TAU * (turn + i as f64 / 4.0));
            [(-0.42, -1.3), (0.42, -1.3), (0.42, -0.42)]
                .map(|(x, y)| rotation * Point::new(x, y) * radius)
        };
        format!(
            "<path d=\"{}Z\"{solid}/>",
            path_data(&Vec::from_iter((0..4).flat_map(arm)))
        )
    };
    match marker {
        Marker::Circle => format!("<circle r=\"{radius:.1}\"{solid}/>"),
        Marker::Ring => format!(
            "<circle r=\"{:.1}\" fill=\"none\"{} stroke-width=\"1.4\"/>",
            2.0 * radius,
            paint("stroke", style.colour, style.opacity)
        ),
        Marker::Triangle => polygon(3, 0.0, &[1.42]),
        Marker::TriangleRight => polygon(3, 0.25, &[1.42]),
        Marker::TriangleDown => polygon(3, 0.5, &[1.42]),
        Marker::TriangleLeft => polygon(3, 0.75, &[1.42]),
        Marker::Square => polygon(4, 0.125, &[1.25]),
        Marker::Diamond => polygon(4, 0.0, &[1.4, 1.15]),
        Marker::Hexagon => polygon(6, 0.0, &[1.12]),
        Marker::Star => polygon(10, 0.0, &[1.6, 0.72]),
        Marker::Plus => cross(0.0),
        Marker::Cross => cross(0.125),
    }
}
