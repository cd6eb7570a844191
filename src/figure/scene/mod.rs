//! A figure that is laid out: shapes, text and groups as plain data, in pixels, with y downwards.
//!
//! A back end only writes a scene down. Data is already clipped to its frame, and thinned to what
//! the eye can see.

pub mod geometry;
mod paint;

pub use super::text::Label;
pub use geometry::{Point, Rect};
pub use paint::{Colour, Dash, Marker, Outline, Stroke, Symbol};

pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub title: String,
    /// The text alternative.
    pub description: String,
    /// For a figure that stands alone. On a page it has none.
    pub background: Colour,
    /// From back to front.
    pub nodes: Vec<Node>,
}

pub enum Node {
    Line {
        points: Vec<Point>,
        stroke: Stroke,
    },
    /// It has at least three corners.
    Polygon {
        corners: Vec<Point>,
        colour: Colour,
        opacity: f64,
    },
    /// Closed rings of at least three corners, filled by the nonzero rule, so it can have holes.
    Area {
        rings: Vec<Vec<Point>>,
        colour: Colour,
        opacity: f64,
    },
    /// Rectangles that meet without a seam.
    Blocks {
        rects: Vec<Rect>,
        colour: Colour,
        opacity: f64,
    },
    /// A marker at each point, of which there is at least one.
    Dots {
        points: Vec<Point>,
        marker: Marker,
    },
    /// One line of text. `at` is on its baseline.
    Text {
        label: Label,
        at: Point,
        anchor: Anchor,
        colour: Colour,
    },
    Group {
        properties: Vec<Property>,
        nodes: Vec<Node>,
    },
}

/// The values at the ends of an axis, or on a log axis their logarithms.
#[derive(Clone, Copy)]
pub struct Limits {
    pub start: f64,
    pub end: f64,
    pub log: bool,
}

/// Which part of a line of text stands at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// What a group does to its nodes, or tells the page's script. A still picture ignores the latter.
pub enum Property {
    Bold,
    Hidden,
    Opacity(f64),
    Translate(Point),
    /// A quarter turn anticlockwise about this point.
    QuarterTurn(Point),
    /// A line around each polygon.
    Edges {
        colour: Colour,
        opacity: f64,
        width: f64,
    },
    /// For the script: the group is a series, which the legend entry with this label explains.
    Series(String),
    /// For the script: the group is the legend entry with this label.
    Entry(String),
    /// For the script: the frame of a flat panel, and its x, left and right axes.
    Frame(Rect, Box<[Limits; 3]>),
    /// For the script: the name by which it finds the group.
    Part(&'static str),
    /// For the script: named numbers, which need three decimals.
    Numbers(&'static str, Vec<f64>),
    /// For the script: the group is a label `gap` pixels out from a point `along` an axis of a box.
    AxisLabel {
        axis: usize,
        along: f64,
        gap: f64,
        half_size: [f64; 2],
    },
}
