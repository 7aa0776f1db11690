//! Finds the outline of the set of points where a function passes a test.
//!
//! Marching squares says which edges of a grid the outline crosses. Bisection then finds each
//! crossing, so that outlines are smooth even where the function jumps, as a class label does.

use contour::ContourBuilder;

use super::Point;
use super::range::Scale;
use crate::check::same_size;
use crate::{Error, Matrix, Result};

/// The number of grid nodes along each axis.
const NODES: usize = 160;
const BISECTIONS: usize = 7;
/// How far the first and last nodes of each axis lie inside the frame. These are uneven so that
/// no outline of a symmetric function meets a node, where rounding would decide its side.
const INSETS: [(f64, f64); 2] = [(0.000_083, 0.000_197), (0.000_241, 0.000_059)];
/// Outlines close this far outside the frame, where they are clipped.
const OUTSIDE: f64 = 0.03;
const MAX_CROSSINGS: usize = 1_000_000;

pub(super) type Function<'a> = dyn FnMut(&Matrix) -> Result<Vec<f64>> + 'a;

/// The set where a function is at least `key` or, if `exact`, equal to it.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub key: f64,
    pub exact: bool,
}

impl Set {
    fn holds(self, value: f64) -> bool {
        if self.exact {
            value == self.key
        } else {
            value >= self.key
        }
    }
}

#[derive(Default)]
pub(super) struct Outline {
    /// The whole outline, for filling.
    pub rings: Vec<Vec<Point>>,
    /// The parts that border on lower values. So two neighbouring sets give their border once.
    pub borders: Vec<Vec<Point>>,
}

/// Two points, as fractions of the frame, with the outline between them.
#[derive(Clone, Copy)]
struct Crossing {
    inside: Point,
    outside: Point,
    /// The function's value at `outside`, or NaN if that is off the grid.
    beyond: f64,
    on_grid: bool,
}

impl Crossing {
    fn middle(&self) -> Point {
        (self.inside + self.outside) / 2.0
    }
}

/// A function, and its values on a grid that covers the frame.
pub(super) struct Grid<'a, 'f> {
    function: &'a mut Function<'f>,
    scales: [Scale; 2],
    pub values: Vec<f64>,
}

impl<'a, 'f> Grid<'a, 'f> {
    pub fn sample(scales: [Scale; 2], function: &'a mut Function<'f>) -> Result<Self> {
        let mut grid = Self {
            function,
            scales,
            values: Vec::new(),
        };
        let nodes =
            (0..NODES * NODES).map(|index| node([index % NODES, index / NODES].map(|i| i as f64)));
        grid.values = grid.evaluate(&Vec::from_iter(nodes))?;
        Ok(grid)
    }

    pub fn outlines(&mut self, sets: &[Set]) -> Result<Vec<Outline>> {
        let mut traced = Vec::new();
        let mut crossings = 0;
        for &set in sets {
            let rings = self.rings(set)?;
            crossings += rings.iter().map(Vec::len).sum::<usize>();
            if crossings > MAX_CROSSINGS {
                return Err(Error::invalid(
                    "the function changes too often to draw; show a smaller range",
                ));
            }
            traced.push((set, rings));
        }
        for _ in 0..BISECTIONS {
            self.bisect(&mut traced)?;
        }
        Ok(traced
            .iter()
            .map(|(set, rings)| self.outline(*set, rings))
            .collect())
    }

    fn to_data(&self, fraction: Point) -> Point {
        Point::new(
            self.scales[0].value(fraction.x),
            self.scales[1].value(fraction.y),
        )
    }

    fn evaluate(&mut self, fractions: &[Point]) -> Result<Vec<f64>> {
        if fractions.is_empty() {
            return Ok(Vec::new());
        }
        let points = Matrix::from_fn(fractions.len(), 2, |n, axis| {
            self.scales[axis].value(fractions[n][axis])
        });
        let values = (self.function)(&points)?;
        same_size(
            "the closure must answer for each row that it is given",
            fractions.len(),
            values.len(),
        )?;
        Ok(values)
    }

    fn rings(&self, set: Set) -> Result<Vec<Vec<Crossing>>> {
        let mask = Vec::from_iter(self.values.iter().map(|&value| f64::from(set.holds(value))));
        let lines = ContourBuilder::new(NODES, NODES, false)
            .lines(&mask, &[0.5])
            .map_err(|cause| Error::invalid(cause.to_string()))?;
        let rings = lines.iter().flat_map(|line| line.geometry());
        // The `contour` crate puts node i at i + ½, and each crossing midway between two nodes.
        Ok(rings
            .map(|ring| {
                ring.coords()
                    .map(|at| self.crossing(set, [at.x - 0.5, at.y - 0.5]))
                    .collect()
            })
            .collect())
    }

    fn crossing(&self, set: Set, between: [f64; 2]) -> Crossing {
        let value = |index: [f64; 2]| {
            let on_grid = index.iter().all(|i| (0.0..NODES as f64).contains(i));
            on_grid.then(|| self.values[index[1] as usize * NODES + index[0] as usize])
        };
        let (mut inside, mut outside) = (between.map(f64::floor), between.map(f64::ceil));
        if !value(inside).is_some_and(|value| set.holds(value)) {
            std::mem::swap(&mut inside, &mut outside);
        }
        match value(outside) {
            Some(beyond) => Crossing {
                inside: node(inside),
                outside: node(outside),
                beyond,
                on_grid: true,
            },
            None => Crossing {
                inside: node(outside),
                outside: node(outside),
                beyond: f64::NAN,
                on_grid: false,
            },
        }
    }

    /// Halves every crossing's gap, with one call of the function.
    fn bisect(&mut self, traced: &mut [(Set, Vec<Vec<Crossing>>)]) -> Result<()> {
        let mut open = Vec::new();
        for (set, rings) in traced {
            let crossings = rings
                .iter_mut()
                .flatten()
                .filter(|crossing| crossing.on_grid);
            open.extend(crossings.map(|crossing| (*set, crossing)));
        }
        let values = self.evaluate(&Vec::from_iter(
            open.iter().map(|(_, crossing)| crossing.middle()),
        ))?;
        for ((set, crossing), value) in open.into_iter().zip(values) {
            if set.holds(value) {
                crossing.inside = crossing.middle();
            } else {
                (crossing.outside, crossing.beyond) = (crossing.middle(), value);
            }
        }
        Ok(())
    }

    fn outline(&self, set: Set, rings: &[Vec<Crossing>]) -> Outline {
        let path = |run: &[Crossing]| {
            Vec::from_iter(run.iter().map(|crossing| self.to_data(crossing.middle())))
        };
        let borders_lower = |a: &Crossing, b: &Crossing| a.beyond < set.key || b.beyond < set.key;
        let runs = rings.iter().flat_map(|ring| ring.chunk_by(borders_lower));
        Outline {
            rings: rings.iter().map(|ring| path(ring)).collect(),
            borders: runs.filter(|run| run.len() > 1).map(path).collect(),
        }
    }
}

/// The node with these indices, as fractions of the frame.
fn node(index: [f64; 2]) -> Point {
    Point::from_fn(|axis, _| {
        let (first, last) = INSETS[axis];
        match index[axis] / (NODES - 1) as f64 {
            ..0.0 => -OUTSIDE,
            along @ ..=1.0 => first + along * (1.0 - first - last),
            _ => 1.0 + OUTSIDE,
        }
    })
}
