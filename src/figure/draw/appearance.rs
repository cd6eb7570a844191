//! The stroke and the markers that a series is drawn with.

use super::palette;
use crate::figure::Style;
use crate::figure::scene::{Colour, Dash, Marker, Stroke, Symbol};

/// Series take these in turn, as they do colours.
const SYMBOLS: [Symbol; 4] = [Symbol::Circle, Symbol::Square, Symbol::Triangle, Symbol::Diamond];
const THIN: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct Appearance {
    pub stroke: Stroke,
    pub symbol: Symbol,
    /// Whether a line has a marker at each point.
    pub markers: bool,
}

impl Appearance {
    /// The ring where a solver's path begins.
    pub const START: Appearance =
        Appearance { stroke: Stroke::new(palette::TEXT, 0.0), symbol: Symbol::Ring, markers: true };

    /// A mark's default stroke, with a style applied.
    pub fn new(mut stroke: Stroke, style: Style) -> Self {
        if let Some(index) = style.color {
            stroke.colour = palette::SERIES[index % palette::SERIES.len()];
        }
        if style.thin {
            stroke.width = THIN;
        }
        if style.dotted {
            stroke.dash = Dash::Dotted;
        } else if style.dashed {
            stroke.dash = Dash::Dashed;
        }
        let symbol = SYMBOLS[style.color.unwrap_or(0) % SYMBOLS.len()];
        Appearance { stroke, symbol, markers: style.markers }
    }

    pub fn colour(&self) -> Colour {
        self.stroke.colour
    }

    /// The marker for a series of so many points: the more, the smaller.
    pub fn marker(&self, points: usize) -> Marker {
        let radius = match points {
            0..=100 => 2.8,
            101..=1000 => 2.1,
            _ => 1.4,
        };
        Marker { symbol: self.symbol, colour: self.colour(), radius }
    }
}
