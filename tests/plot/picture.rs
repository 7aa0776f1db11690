//! Reads the shapes and text of a figure back from its SVG.

use foml::prelude::*;

pub const BLUE: &str = "#0072b2";
pub const ORANGE: &str = "#e68f00";
pub const INK: &str = "#22262c";

pub type Xy = [f64; 2];

pub struct Path {
    /// The value of every attribute but `d`, joined by spaces.
    pub paint: String,
    pub pieces: Vec<Vec<Xy>>,
}

pub struct Picture {
    /// The left, top, width and height of each clipped area.
    pub frames: Vec<[f64; 4]>,
    /// The paths inside the frames.
    pub paths: Vec<Path>,
    pub texts: Vec<(String, Xy)>,
    pub height: f64,
}

/// A plot that shows `low` to `high` on both axes.
pub fn square(low: f64, high: f64) -> Plot {
    Plot::new("x", "y").x_range(low, high).y_range(low, high)
}

pub fn draw(plot: Plot) -> Picture {
    Picture::read(&plot.figure("alt", "caption").unwrap())
}

pub fn message(plot: Plot) -> String {
    plot.figure("alt", "caption").unwrap_err().to_string()
}

#[track_caller]
pub fn assert_near(found: &[Xy], expected: &[Xy], tolerance: f64) {
    let near = |(a, b): (&Xy, &Xy)| (a[0] - b[0]).hypot(a[1] - b[1]) <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(near),
        "found {found:?}, expected {expected:?}"
    );
}

impl Picture {
    pub fn read(figure: &Figure) -> Self {
        let document = roxmltree::Document::parse(figure.svg()).unwrap();
        let root = document.root_element();
        let number = |node: roxmltree::Node, name: &str| {
            node.attribute(name).unwrap().parse::<f64>().unwrap()
        };
        let frames = root.children().filter(|node| node.has_tag_name("svg"));
        let paths = frames
            .clone()
            .flat_map(|frame| frame.children())
            .filter(|node| node.has_tag_name("path"));
        let piece = |data: &str| {
            let numbers = Vec::from_iter(
                data.trim_end_matches('Z')
                    .split(' ')
                    .map(|n| n.parse().unwrap()),
            );
            numbers.as_chunks().0.to_vec()
        };
        let path = |node: roxmltree::Node| Path {
            paint: Vec::from_iter(
                node.attributes()
                    .filter(|a| a.name() != "d")
                    .map(|a| a.value()),
            )
            .join(" "),
            pieces: node
                .attribute("d")
                .unwrap()
                .split('M')
                .skip(1)
                .map(piece)
                .collect(),
        };
        let text = |node: roxmltree::Node| {
            let parts = node
                .descendants()
                .filter(|part| part.is_text())
                .filter_map(|part| part.text());
            (parts.collect(), [number(node, "x"), number(node, "y")])
        };
        let mut frames = Vec::from_iter(
            frames.map(|node| ["x", "y", "width", "height"].map(|name| number(node, name))),
        );
        frames.dedup();
        Self {
            frames,
            paths: paths.map(path).collect(),
            texts: root
                .descendants()
                .filter(|node| node.has_tag_name("text"))
                .map(text)
                .collect(),
            height: number(root, "height"),
        }
    }

    /// The pieces of every path whose paint mentions `paint`, in pixels.
    pub fn pixels(&self, paint: &str) -> Vec<Vec<Xy>> {
        let paths = self.paths.iter().filter(|path| path.paint.contains(paint));
        paths.flat_map(|path| path.pieces.clone()).collect()
    }

    /// The same in data units, for a plot made by [`square`].
    pub fn data(&self, paint: &str, low: f64, high: f64) -> Vec<Vec<Xy>> {
        let [left, top, width, height] = self.frames[0];
        let value = |[x, y]: Xy| {
            [(x - left) / width, 1.0 - (y - top) / height].map(|f| low + f * (high - low))
        };
        let pieces = self.pixels(paint).into_iter();
        pieces
            .map(|piece| piece.into_iter().map(value).collect())
            .collect()
    }

    pub fn count(&self, text: &str) -> usize {
        self.texts.iter().filter(|(found, _)| found == text).count()
    }

    #[track_caller]
    pub fn place_of(&self, text: &str) -> Xy {
        self.texts
            .iter()
            .find(|(found, _)| found == text)
            .expect(text)
            .1
    }

    /// The labels of the ticks under the first frame.
    pub fn x_ticks(&self) -> Vec<&str> {
        let foot = self.frames[0][1] + self.frames[0][3];
        let under = self
            .texts
            .iter()
            .filter(|(_, [_, y])| (foot + 10.0..foot + 25.0).contains(y));
        under.map(|(text, _)| text.as_str()).collect()
    }
}
