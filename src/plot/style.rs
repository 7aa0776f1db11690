//! The look that all figures share.

use plotters::style::RGBColor;

pub(super) const PAPER: RGBColor = RGBColor(255, 255, 255);
pub(super) const INK: RGBColor = RGBColor(34, 38, 44);
pub(super) const FAINT_INK: RGBColor = RGBColor(84, 91, 100);
pub(super) const RULE: RGBColor = RGBColor(176, 182, 190);

/// A colour of the palette, which extends Okabe and Ito's colour-blind-safe set.
///
/// Series and classes take the first ten in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// The colour of class 0.
    Blue,
    /// The colour of class 1.
    Orange,
    /// The colour of class 2.
    Green,
    /// The colour of class 3.
    Pink,
    /// Vermilion, the colour of class 4.
    Red,
    /// Light blue, the colour of class 5.
    Sky,
    /// The colour of class 6.
    Purple,
    /// The colour of class 7.
    Brown,
    /// The colour of class 8.
    Olive,
    /// The colour of class 9, and of arrows and text.
    Black,
    /// The colour of guide lines.
    Grey,
}

impl Colour {
    /// The colour of class `k`, counting from 0. The colours repeat after ten.
    pub fn of_class(k: usize) -> Self {
        use Colour::*;
        let cycle = [
            Blue, Orange, Green, Pink, Red, Sky, Purple, Brown, Olive, Black,
        ];
        cycle[k % cycle.len()]
    }

    pub(super) fn rgb(self) -> RGBColor {
        match self {
            Self::Blue => RGBColor(0, 114, 178),
            Self::Orange => RGBColor(230, 143, 0),
            Self::Green => RGBColor(0, 158, 115),
            Self::Pink => RGBColor(204, 121, 167),
            Self::Red => RGBColor(204, 66, 20),
            Self::Sky => RGBColor(86, 180, 233),
            Self::Purple => RGBColor(94, 60, 153),
            Self::Brown => RGBColor(133, 82, 30),
            Self::Olive => RGBColor(160, 164, 40),
            Self::Black => INK,
            Self::Grey => RGBColor(120, 127, 136),
        }
    }
}

/// The shape of a point. Classes take the shapes in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// ●
    Circle,
    /// ▲
    Triangle,
    /// ■
    Square,
    /// ◆
    Diamond,
    /// ▼
    TriangleDown,
    /// ✚
    Plus,
    /// ✖
    Cross,
    /// ★
    Star,
    /// ◀
    TriangleLeft,
    /// ▶
    TriangleRight,
    /// ⬢
    Hexagon,
    /// ○, wide enough to go round another marker. No class takes it.
    Ring,
}

impl Marker {
    /// The shape of class `k`. Eleven shapes and ten colours give 110 different pairs.
    pub fn of_class(k: usize) -> Self {
        use Marker::*;
        let cycle = [
            Circle,
            Triangle,
            Square,
            Diamond,
            TriangleDown,
            Plus,
            Cross,
            Star,
            TriangleLeft,
            TriangleRight,
            Hexagon,
        ];
        cycle[k % cycle.len()]
    }
}

/// Where a piece of text sits, seen from its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// On the point.
    Centre,
    /// ↑
    Above,
    /// ↓
    Below,
    /// ←
    Left,
    /// →
    Right,
    /// ↖
    AboveLeft,
    /// ↗
    AboveRight,
    /// ↙
    BelowLeft,
    /// ↘
    BelowRight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dash {
    Solid,
    Dashed,
    Dotted,
}

/// How one mark is painted. A width or a fill of zero leaves that part out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub colour: RGBColor,
    pub width: f64,
    pub dash: Dash,
    pub fill: f64,
    pub opacity: f64,
    pub marker: Option<Marker>,
    /// Multiplies the size of lines, markers and text.
    pub scale: f64,
}

impl Style {
    pub fn line(colour: RGBColor, width: f64) -> Self {
        Self {
            colour,
            width,
            dash: Dash::Solid,
            fill: 0.0,
            opacity: 1.0,
            marker: None,
            scale: 1.0,
        }
    }

    pub fn area(colour: RGBColor, fill: f64) -> Self {
        Self {
            fill,
            ..Self::line(colour, 0.0)
        }
    }

    pub fn points(colour: RGBColor, marker: Marker) -> Self {
        Self {
            marker: Some(marker),
            ..Self::line(colour, 0.0)
        }
    }
}

/// Turns a number into a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ColourMap {
    /// White to black, as ink on paper.
    Grey,
    /// Pale to deep, and never so dark as to hide a point.
    Sequential,
    /// From the colour of class 0, through white, to that of class 1.
    Diverging,
    /// The same, but paler than the points that are drawn on it.
    PaleDiverging,
}

impl ColourMap {
    /// The colour at `fraction` of the way along the map.
    pub fn at(self, fraction: f64) -> RGBColor {
        let stops: &[[u8; 3]] = match self {
            Self::Grey => &[[255, 255, 255], [16, 18, 22]],
            Self::Sequential => &[
                [254, 255, 250],
                [205, 234, 208],
                [128, 202, 198],
                [66, 156, 196],
                [52, 104, 172],
            ],
            Self::Diverging => &[
                [8, 66, 128],
                [84, 160, 208],
                [255, 255, 255],
                [240, 160, 72],
                [150, 58, 4],
            ],
            Self::PaleDiverging => &[[146, 194, 226], [255, 255, 255], [250, 207, 144]],
        };
        let position = fraction.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let below = (position as usize).min(stops.len() - 2);
        let mix = |channel: usize| {
            let [from, to] = [below, below + 1].map(|stop| f64::from(stops[stop][channel]));
            // Not 0.5, which the middle of two stops would meet exactly.
            (from + (to - from) * (position - below as f64) + 0.4937) as u8
        };
        RGBColor(mix(0), mix(1), mix(2))
    }
}

/// The key to a colour map: band `i` runs from `edges[i]` to `edges[i + 1]`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ColourBar {
    pub label: String,
    pub edges: Vec<f64>,
    pub colours: Vec<RGBColor>,
}
