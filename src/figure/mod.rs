//! Figures: `Plot → Scene → SVG`. Nothing here touches the disk or starts a process.
//!
//! A [`Plot`] is a figure's data: panels of series, each with one of the [`marks`]. `draw` lays a
//! plot out as a `Scene` of plain shapes and text, which `svg` writes.

mod csv;
mod dataset;
mod draw;
mod drawing;
mod grid;
mod mark;
pub mod marks;
mod plot;
pub mod scene;
mod svg;
mod text;

pub use crate::cell::figure::{Axis, Style};
pub use csv::csv;
pub use dataset::Dataset;
pub use drawing::{Drawing, draw};
pub use grid::Grid;
pub use mark::{Kind, Mark};
pub use plot::{Panel, Plot, Series};
pub use text::{plain, split_maths};
