//! The few kinds of mark that every method of a plot comes down to.

use super::Point;
use super::style::{Side, Style};

/// A shape in data units.
#[derive(Clone, Debug)]
pub(super) enum Mark {
    /// Open paths. A point that the axes cannot show leaves a gap.
    Lines(Vec<Vec<Point>>),
    /// Closed paths, of which an inner one is a hole.
    Shapes(Vec<Vec<Point>>),
    Points(Vec<Point>),
    /// Pairs of tail and tip.
    Arrows(Vec<[Point; 2]>),
    /// The top of each bar, whose x is the index of its category.
    Bars(Vec<Point>),
    /// A line right across the frame, at this value of this axis.
    Rule {
        axis: usize,
        value: f64,
    },
    /// A small square, with sides along two vectors that had unit length before any projection.
    RightAngle {
        corner: Point,
        sides: [Point; 2],
    },
    Text {
        at: Point,
        text: String,
        place: Place,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Side(Side),
    /// Further along the line that comes from this point.
    Beyond(Point),
    /// To the right of the line that comes from this point.
    Beside(Point),
}

/// The order of painting. Marks of one depth are painted in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Backdrop,
    BehindPlane,
    Veil,
    Area,
    Guide,
    Data,
    Text,
}

/// How much room a mark asks of an axis whose range is automatic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Room {
    /// Its extent and a margin.
    Margin,
    /// Its extent, so that it may touch the frame.
    Flush,
    /// A margin, except at zero, on which it stands.
    Grounded,
    /// None: it was made to fit the frame.
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub mark: Mark,
    pub style: Style,
    pub label: Option<String>,
    pub depth: Depth,
    pub room: [Room; 2],
}

impl Layer {
    pub fn new(mark: Mark, style: Style) -> Self {
        let depth = match mark {
            Mark::Shapes(_) | Mark::Bars(_) => Depth::Area,
            Mark::Rule { .. } | Mark::RightAngle { .. } => Depth::Guide,
            Mark::Text { .. } => Depth::Text,
            Mark::Lines(_) | Mark::Points(_) | Mark::Arrows(_) => Depth::Data,
        };
        Self {
            mark,
            style,
            label: None,
            depth,
            room: [Room::Margin; 2],
        }
    }

    pub fn labelled(self, label: Option<&String>) -> Self {
        Self {
            label: label.cloned(),
            ..self
        }
    }

    pub fn at_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    pub fn with_room(self, x: Room, y: Room) -> Self {
        Self {
            room: [x, y],
            ..self
        }
    }

    /// The mark's coordinates along one axis.
    pub fn coordinates(&self, along: usize) -> Vec<f64> {
        let of = |points: &[Point]| points.iter().map(|point| point[along]).collect();
        match &self.mark {
            Mark::Lines(paths) | Mark::Shapes(paths) => of(&paths.concat()),
            Mark::Points(points) => of(points),
            Mark::Arrows(arrows) => of(arrows.as_flattened()),
            Mark::Bars(tops) => {
                let corners =
                    |top: &Point| [Point::new(top.x - 0.6, 0.0), Point::new(top.x + 0.6, top.y)];
                of(&Vec::from_iter(tops.iter().flat_map(corners)))
            }
            Mark::Rule { axis, value } => Vec::from_iter((*axis == along).then_some(*value)),
            Mark::RightAngle { corner: at, .. } | Mark::Text { at, .. } => vec![at[along]],
        }
    }
}
