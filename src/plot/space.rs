//! A view of three dimensions, projected on to a flat plot with no frame.

use nalgebra::Vector3;

use super::input::{Values, check_finite};
use super::layer::{Depth, Layer, Mark, Place};
use super::range::extremes;
use super::style::{Colour, FAINT_INK, PAPER, Side, Style};
use super::{Plot, Point};
use crate::check::same_size;
use crate::{Error, Result};

type Place3 = Vector3<f64>;

/// Lengths below this fraction of the scene's size are rounding.
const SLACK: f64 = 1e-9;

/// # Three dimensions
impl Plot {
    /// A view of space, with equal scales and three named axes, of which the third points up.
    ///
    /// The eye is `azimuth` degrees round from the first axis towards the second, and `elevation`
    /// degrees above them. Every method that takes places then takes three coordinates.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let (origin, t, y) = ([0.0; 3], [1.0, 2.0, 2.0], [1.0, 2.0, 0.0]);
    /// let figure = Plot::in_3d(["t₁", "t₂", "t₃"], 25.0, 20.0)
    ///     .plane([1.0, 0.0, 0.0], [1.0, 1.0, 0.0], "S")
    ///     .arrow(origin, t).tag("t")
    ///     .arrow(origin, y).tag("y").colour(Colour::Blue)
    ///     .segment(y, t).tag("t − y").dashed()
    ///     .right_angle(y, origin, t)
    ///     .figure("A vector above a plane.", "y is the point of S nearest to t.")?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn in_3d(axis_names: [&str; 3], azimuth: f64, elevation: f64) -> Self {
        Self::default()
            .equal_scales()
            .attempt("in_3d", &mut |plot| {
                check_finite("the azimuth and the elevation", &[azimuth, elevation])?;
                plot.space = Some(Space::new(axis_names, azimuth, elevation));
                Ok(())
            })
    }

    /// The plane through the origin that `u` and `v` span, with `name` written in a corner.
    ///
    /// It grows to lie under everything else in the view. If `u` and `v` are parallel it is a line.
    pub fn plane(self, u: impl Values, v: impl Values, name: impl AsRef<str>) -> Self {
        self.attempt("plane", &mut |plot| plot.add_plane([&u, &v], name.as_ref()))
    }

    /// Keeps the scale and centre of a 3-D view the same at every azimuth, for a figure that
    /// turns. Otherwise the view is zoomed to fit.
    pub fn turntable(self) -> Self {
        self.attempt("turntable", &mut |plot| {
            plot.space_mut().map(|space| space.turntable = true)
        })
    }

    fn space_mut(&mut self) -> Result<&mut Space> {
        self.space
            .as_mut()
            .ok_or_else(|| Error::invalid("a 3-D view is needed; start from `Plot::in_3d`"))
    }

    fn add_plane(&mut self, spanning: [&dyn Values; 2], name: &str) -> Result<()> {
        let layer = self.layers.len();
        let space = self.space_mut()?;
        // Gram–Schmidt, leaving out a vector that adds no direction.
        let mut basis: Vec<Place3> = Vec::new();
        for vector in spanning {
            let vector = Space::vector(&vector.plot_values()?)?;
            check_finite("coordinates", vector.as_slice())?;
            let vector = vector / vector.amax().max(f64::MIN_POSITIVE);
            let rest = basis
                .iter()
                .fold(vector, |rest, unit| rest - unit * unit.dot(&vector));
            basis.extend(rest.try_normalize(SLACK));
        }
        let colour = Colour::of_class(space.planes.len()).rgb();
        space.planes.push(Plane {
            basis,
            name: name.into(),
            layer,
        });
        self.add([Layer::new(
            Mark::Shapes(Vec::new()),
            Style {
                fill: 0.13,
                ..Style::line(colour, 1.1)
            },
        )])
    }
}

#[derive(Clone, Debug)]
struct Plane {
    /// Orthonormal vectors: two, or fewer if the plane has collapsed.
    basis: Vec<Place3>,
    name: String,
    /// The layer that will hold its outline.
    layer: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Space {
    axis_names: [String; 3],
    right: Place3,
    up: Place3,
    /// Every place in the scene, with the index of its layer.
    places: Vec<(usize, Place3)>,
    planes: Vec<Plane>,
    turntable: bool,
}

impl Space {
    fn new(axis_names: [&str; 3], azimuth: f64, elevation: f64) -> Self {
        let (sin_a, cos_a) = azimuth.to_radians().sin_cos();
        let (sin_e, cos_e) = elevation.to_radians().sin_cos();
        Self {
            axis_names: axis_names.map(Into::into),
            right: Place3::new(-sin_a, cos_a, 0.0),
            up: Place3::new(-sin_e * cos_a, -sin_e * sin_a, cos_e),
            places: Vec::new(),
            planes: Vec::new(),
            turntable: false,
        }
    }

    pub fn vector(coordinates: &[f64]) -> Result<Place3> {
        same_size(
            "a point in a 3-D view needs three coordinates",
            3,
            coordinates.len(),
        )?;
        Ok(Place3::from_column_slice(coordinates))
    }

    pub fn project(&self, place: &Place3) -> Point {
        Point::new(self.right.dot(place), self.up.dot(place))
    }

    pub fn remember(&mut self, layer: usize, rows: &[Vec<f64>]) {
        let places = rows.iter().filter_map(|row| Self::vector(row).ok());
        let finite = places.filter(|place| place.iter().all(|value| value.is_finite()));
        self.places.extend(finite.map(|place| (layer, place)));
    }

    /// Adds the axes and the planes, whose sizes depend on everything else in the scene.
    pub fn furnish(&self, layers: &mut Vec<Layer>) {
        let largest = self
            .places
            .iter()
            .map(|(_, place)| place.amax())
            .fold(0.0, f64::max);
        let size = if largest > 0.0 { largest } else { 1.0 };
        for group in self.places.chunk_by(|a, b| a.0 == b.0) {
            let middle: Place3 = group
                .iter()
                .map(|(_, place)| place / size / group.len() as f64)
                .sum();
            if let Some(layer) = layers
                .get_mut(group[0].0)
                .filter(|layer| layer.depth != Depth::Text)
            {
                layer.depth = self.depth_at(&middle, layer.depth);
            }
        }
        let mut outermost = Vec::from_iter(self.places.iter().map(|(_, place)| *place));
        for (axis, name) in self.axis_names.iter().enumerate() {
            let unit = Place3::ith(axis, 1.0);
            let tip = unit * (self.reach(&unit).1.max(0.55 * size) + 0.25 * size);
            let (origin, at) = (Point::zeros(), self.project(&tip));
            let arrow = Layer::new(
                Mark::Arrows(vec![[origin, at]]),
                Style::line(Colour::Grey.rgb(), 1.1),
            );
            let text = Mark::Text {
                at,
                text: name.clone(),
                place: Place::Beyond(origin),
            };
            layers.push(arrow.at_depth(self.depth_at(&unit, Depth::Guide)));
            layers.push(Layer::new(text, Style::line(FAINT_INK, 0.0)));
            outermost.push(tip);
        }
        for plane in &self.planes {
            outermost.extend(self.draw_plane(plane, size, layers));
        }
        if self.turntable {
            layers.push(self.swept_frame(&outermost));
        }
    }

    /// How far the scene, with its origin, reaches backwards and forwards along `unit`.
    fn reach(&self, unit: &Place3) -> (f64, f64) {
        let along = self.places.iter().map(|(_, place)| unit.dot(place));
        extremes(&Vec::from_iter(along.chain([0.0]))).unwrap_or_default()
    }

    /// Puts a mark beneath the planes if one of them lies between it and the eye.
    fn depth_at(&self, place: &Place3, otherwise: Depth) -> Depth {
        let eye = self.right.cross(&self.up);
        let hides = |plane: &Plane| match plane.basis[..] {
            [u, v] => u.cross(&v).dot(place) * u.cross(&v).dot(&eye) < -SLACK,
            _ => false,
        };
        if self.planes.iter().any(hides) {
            Depth::BehindPlane
        } else {
            otherwise
        }
    }

    /// Draws a ruled rectangle under the scene, and returns its corners.
    fn draw_plane(&self, plane: &Plane, size: f64, layers: &mut Vec<Layer>) -> [Place3; 4] {
        let cell = 0.25 * size;
        let [(u, u_cells), (v, v_cells)] = [0, 1].map(|i| match plane.basis.get(i) {
            Some(unit) => {
                let (back, forth) = self.reach(unit);
                let cells = |length: f64| (length / cell + 0.7137).ceil().min(12.0) as i32;
                (unit * cell, -cells(-back)..=cells(forth).max(2))
            }
            None => (Place3::zeros(), 0..=0),
        });
        let node = |i: i32, j: i32| u * f64::from(i) + v * f64::from(j);
        let ((i0, i1), (j0, j1)) = (u_cells.into_inner(), v_cells.into_inner());
        let corners = [node(i0, j0), node(i1, j0), node(i1, j1), node(i0, j1)];
        let rulings = (i0 + 1..i1)
            .map(|i| [node(i, j0), node(i, j1)])
            .chain((j0 + 1..j1).map(|j| [node(i0, j), node(i1, j)]));
        let flat =
            |places: &[Place3]| Vec::from_iter(places.iter().map(|place| self.project(place)));

        let outline = Mark::Shapes(vec![flat(&corners)]);
        layers[plane.layer].mark = outline.clone();
        let colour = layers[plane.layer].style.colour;
        if plane.basis.len() < 2 {
            layers[plane.layer].style.width *= 2.0;
        }
        // A veil of white dims whatever is behind the plane.
        let veil = Layer::new(outline, Style::area(PAPER, 0.5));
        layers.push(veil.at_depth(Depth::Veil));
        let ruling = Style {
            opacity: 0.2,
            ..Style::line(colour, 0.8)
        };
        layers.push(
            Layer::new(
                Mark::Lines(rulings.map(|ends| flat(&ends)).collect()),
                ruling,
            )
            .at_depth(Depth::Area),
        );

        // The name goes in the corner that is furthest from every mark. The weights settle ties.
        let along = |pair: &[(usize, Place3)]| {
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| pair[0].1.lerp(&pair[1].1, t))
        };
        let marks = flat(&Vec::from_iter(
            self.places
                .windows(2)
                .flat_map(along)
                .chain([Place3::zeros()]),
        ));
        let inset = flat(&[
            node(i0, j0) + (u + v) * 0.6,
            node(i1, j0) + (v - u) * 0.6,
            node(i1, j1) - (u + v) * 0.6,
            node(i0, j1) + (u - v) * 0.6,
        ]);
        let clearance = |corner: usize| {
            let distances = marks
                .iter()
                .map(|mark| ((mark - inset[corner]) / size).norm());
            distances.fold(f64::INFINITY, f64::min) * (1.0 + 0.0013 * corner as f64)
        };
        let best = (0..4)
            .max_by(|&a, &b| clearance(a).total_cmp(&clearance(b)))
            .unwrap_or(0);
        let side = if plane.basis.len() == 2 {
            Side::Centre
        } else {
            Side::Above
        };
        let name = Mark::Text {
            at: inset[best],
            text: plane.name.clone(),
            place: Place::Side(side),
        };
        layers.push(Layer::new(
            name,
            Style {
                scale: 1.2,
                ..Style::line(colour, 0.0)
            },
        ));
        corners
    }

    /// An invisible layer that spans all that `places` sweep out as the azimuth goes round.
    fn swept_frame(&self, places: &[Place3]) -> Layer {
        let middle = |axis: usize| {
            let (low, high) = extremes(&Vec::from_iter(places.iter().map(|place| place[axis])))
                .unwrap_or_default();
            low.midpoint(high)
        };
        let pivot = Place3::new(middle(0), middle(1), 0.0);
        let tilt = self.up.xy().norm();
        let extent = |place: &Place3| {
            let radius = (place.x - pivot.x).hypot(place.y - pivot.y);
            let centre = self.project(&Place3::new(pivot.x, pivot.y, place.z));
            [-radius, radius].map(|reach| centre + Point::new(reach, reach * tilt))
        };
        let unseen = Style::area(FAINT_INK, 0.0);
        Layer::new(
            Mark::Points(places.iter().flat_map(extent).collect()),
            unseen,
        )
    }
}
