//! A flat panel. `panel` fits a `frame` between its `axes`, and marks draw through that frame,
//! which cuts their shapes down to what the eye can see by `simplify` and `coverage`.

mod axes;
mod colour_bar;
mod coverage;
mod frame;
mod panel;
mod simplify;

pub use colour_bar::ColourBar;
pub use frame::Frame;
pub use panel::draw;
