//! Lets plotters draw into our SVG.
//!
//! Plotters works in whole units, so one unit here is a tenth of a pixel.

use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use super::svg::{Align, Font, Svg};
use crate::plot::Point;
use crate::plot::style::Style;

const UNITS_PER_PIXEL: f64 = 10.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}

fn pixels((x, y): BackendCoord) -> Point {
    Point::new(x.into(), y.into()) / UNITS_PER_PIXEL
}

fn rgb(
    BackendColor {
        rgb: (red, green, blue),
        ..
    }: BackendColor,
) -> RGBColor {
    RGBColor(red, green, blue)
}

pub struct Backend<'a> {
    pub svg: &'a mut Svg,
    /// The far corner of all that will be drawn.
    pub extent: Point,
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (units(self.extent.x) as u32, units(self.extent.y) as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_line((x, y), (x + 1, y), &colour)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let line = Style::line(
            rgb(style.color()),
            f64::from(style.stroke_width()) / UNITS_PER_PIXEL,
        );
        let style = Style {
            opacity: style.color().alpha,
            ..line
        };
        self.svg
            .lines(&[path.into_iter().map(pixels).collect()], &style);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let size = style.size() / UNITS_PER_PIXEL;
        let align = match style.anchor().h_pos {
            HPos::Left => Align::Start,
            HPos::Center => Align::Middle,
            HPos::Right => Align::End,
        };
        let to_middle = match style.anchor().v_pos {
            VPos::Top => size / 2.0,
            VPos::Center => 0.0,
            VPos::Bottom => -size / 2.0,
        };
        let (angle, offset) = match style.transform() {
            FontTransform::Rotate270 => (-90.0, Point::new(to_middle, 0.0)),
            _ => (0.0, Point::new(0.0, to_middle)),
        };
        self.svg.text(
            pixels(at) + offset,
            text,
            Font {
                angle,
                ..Font::new(size, rgb(style.color()), align)
            },
        );
        Ok(())
    }
}
