//! The z axis of a flat panel: a scale of colours, shown on the right of the frame.

use super::axes::VerticalAxis;
use crate::figure::Axis;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::palette;
use crate::figure::draw::scale::{Extent, Fit, Scale};
use crate::figure::scene::Rect;

/// From the frame to the bar.
const GAP: f64 = 10.0;
const BAR_WIDTH: f64 = 12.0;

pub struct ColourBar {
    scale: Scale,
    axis: VerticalAxis,
}

impl ColourBar {
    pub const SHADES: usize = 48;

    pub fn new(axis: &Axis, name: &str, extent: Extent, room: Rect) -> Self {
        let scale = Scale::new(axis, extent, Fit::Exact);
        ColourBar { scale, axis: VerticalAxis::new(axis, name, &scale, room) }
    }

    /// With its gap and its labels.
    pub fn width(&self) -> f64 {
        GAP + BAR_WIDTH + self.axis.width()
    }

    /// Values beyond the range take the shade at its end.
    pub fn shade(&self, z: f64) -> Option<usize> {
        let place = self.scale.place(z);
        if place.is_nan() {
            return None;
        }
        Some(((place * Self::SHADES as f64) as usize).min(Self::SHADES - 1))
    }

    /// Draws the bar, and a mark's blocks of each shade in the same shape as that shade's step.
    pub fn draw_with(&self, canvas: &mut Canvas, frame: Rect, blocks_by_shade: Vec<Vec<Rect>>) {
        let bar = Rect::new([frame.right + GAP, frame.top], BAR_WIDTH, frame.height());
        let step = bar.height() / Self::SHADES as f64;
        for (shade, mut blocks) in blocks_by_shade.into_iter().enumerate() {
            let top = bar.bottom - step * (shade + 1) as f64;
            blocks.push(Rect::new([bar.left, top], BAR_WIDTH, step));
            canvas.blocks(blocks, palette::heat(shade as f64 / (Self::SHADES - 1) as f64), 1.0);
        }
        canvas.outline(bar, palette::AXIS_STROKE);
        self.axis.draw_right_of(canvas, bar);
    }
}
