//! A panel in three dimensions. Its groups carry what `assets/surface.js` needs to turn it.

mod axes;
mod faces;
mod panel;
mod view;

pub use panel::draw;
pub use view::{Place, View};
