//! Where a figure's axes are on the page.

/// Where a panel lies in its figure, which the book needs to let a reader drag points about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The panel's title, which may be empty.
    pub title: String,
    /// The $x$ axis and the $y$ axis.
    pub axes: [FrameAxis; 2],
}

/// One axis of a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
pub struct FrameAxis {
    /// What is written along it.
    pub label: String,
    /// The values at its low and high ends.
    pub values: [f64; 2],
    /// Where those ends are in the SVG, in pixels from its left or its top.
    pub pixels: [f64; 2],
    /// Whether it is logarithmic.
    pub log: bool,
}
