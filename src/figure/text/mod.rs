//! Text with maths in it, as rows of glyphs that can be measured and wrapped.

mod glyph;
mod label;
mod tex;

pub use glyph::{AXIS_NAME, Font, Glyph, NORMAL, SMALL, TITLE};
pub use label::{Label, check, plain, total_height, widest};
