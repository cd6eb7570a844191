//! Colours, strokes and markers.

use super::geometry::Point;

/// A colour for a light page and its counterpart for a dark one, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour {
    pub light: u32,
    pub dark: u32,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub dash: Dash,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
}

impl Stroke {
    pub const fn new(colour: Colour, width: f64) -> Self {
        Stroke { colour, width, dash: Dash::Solid }
    }

    /// The lengths of a dash and of a gap, for a line with round caps.
    pub fn dash_pattern(&self) -> Option<[f64; 2]> {
        match self.dash {
            Dash::Solid => None,
            Dash::Dashed => Some([3.0 + 1.5 * self.width, 2.5 + 1.5 * self.width]),
            Dash::Dotted => Some([0.1, 1.5 + 1.5 * self.width]),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Marker {
    pub symbol: Symbol,
    pub colour: Colour,
    pub radius: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    Circle,
    Square,
    Triangle,
    Diamond,
    /// Wide enough to go round one of the others.
    Ring,
    /// It points down, with its tip on the point.
    Arrowhead,
}

/// The shape of a symbol about its point, in radii of the marker.
pub enum Outline {
    Disc,
    /// The width of its line is in pixels.
    Ring {
        radius: f64,
        width: f64,
    },
    Polygon(&'static [Point]),
}

impl Symbol {
    /// The filled shapes have about the same area.
    pub fn outline(self) -> Outline {
        match self {
            Symbol::Circle => Outline::Disc,
            Symbol::Square => {
                Outline::Polygon(&[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]])
            }
            Symbol::Triangle => Outline::Polygon(&[[0.0, -1.4], [1.25, 0.8], [-1.25, 0.8]]),
            Symbol::Diamond => {
                Outline::Polygon(&[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]])
            }
            Symbol::Ring => Outline::Ring { radius: 2.2, width: 1.2 },
            Symbol::Arrowhead => Outline::Polygon(&[[0.0, 0.0], [-1.0, -2.0], [1.0, -2.0]]),
        }
    }
}
