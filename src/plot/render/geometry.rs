//! Paths in pixels: cutting them to a box, and dropping points that make no difference.

use crate::plot::Point;

/// How far a simplified path may stray, in pixels. It is not round, so that no data meet it exactly.
const TOLERANCE: f64 = 0.1237;

/// A box on the page, where y runs downwards.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self {
            min: Point::new(left, top),
            max: Point::new(left + width, top + height),
        }
    }

    pub fn size(&self) -> Point {
        self.max - self.min
    }

    pub fn centre(&self) -> Point {
        (self.min + self.max) / 2.0
    }

    pub fn grown(&self, by: f64) -> Self {
        Self {
            min: self.min.add_scalar(-by),
            max: self.max.add_scalar(by),
        }
    }

    pub fn contains(&self, point: &Point) -> bool {
        self.min <= *point && *point <= self.max
    }

    pub fn corners(&self) -> Vec<Point> {
        vec![
            self.min,
            Point::new(self.max.x, self.min.y),
            self.max,
            Point::new(self.min.x, self.max.y),
        ]
    }

    /// Sutherland and Hodgman's clipping: what leaves the box runs along its edge instead.
    ///
    /// With a box a little larger than the frame, those runs are out of sight.
    pub fn clip(&self, path: &[Point], closed: bool) -> Vec<Point> {
        let mut path = path.to_vec();
        for axis in 0..2 {
            path = clip_to_side(&path, closed, axis, self.min[axis], 1.0);
            path = clip_to_side(&path, closed, axis, self.max[axis], -1.0);
        }
        path
    }
}

fn clip_to_side(path: &[Point], closed: bool, axis: usize, edge: f64, inwards: f64) -> Vec<Point> {
    let inside = |point: &Point| (point[axis] - edge) * inwards >= 0.0;
    let mut kept = Vec::new();
    let mut previous = path.last().filter(|_| closed);
    for point in path {
        if let Some(previous) = previous.filter(|previous| inside(previous) != inside(point)) {
            // Start from the inner end, since the other may be too far away to be precise.
            let (near, far) = if inside(point) {
                (point, previous)
            } else {
                (previous, point)
            };
            kept.push(near + (far - near) * ((edge - near[axis]) / (far[axis] - near[axis])));
        }
        kept.extend(inside(point).then_some(point));
        previous = Some(point);
    }
    kept
}

/// Drops each point that lies close to the line between those kept on either side.
///
/// It works from one end. Douglas and Peucker's method starts at the furthest point, and on a
/// symmetric curve rounding decides which that is.
pub fn simplify(path: &[Point]) -> Vec<Point> {
    const LONGEST_RUN: usize = 100;
    let mut kept = Vec::from_iter(path.first().copied());
    let mut start = 0;
    for end in 2..path.len() {
        let strays = |point: &Point| {
            squared_distance_to_segment(point, &path[start], &path[end]) > TOLERANCE * TOLERANCE
        };
        if end - start > LONGEST_RUN || path[start + 1..end].iter().any(strays) {
            start = end - 1;
            kept.push(path[start]);
        }
    }
    kept.extend(path.iter().skip(1).last());
    kept
}

fn squared_distance_to_segment(point: &Point, from: &Point, to: &Point) -> f64 {
    let (dx, dy, px, py) = (
        to.x - from.x,
        to.y - from.y,
        point.x - from.x,
        point.y - from.y,
    );
    let along = ((px * dx + py * dy) / (dx * dx + dy * dy + 1e-300)).clamp(0.0, 1.0);
    (px - along * dx).powi(2) + (py - along * dy).powi(2)
}
