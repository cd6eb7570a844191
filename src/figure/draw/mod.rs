//! Plot → Scene.
//!
//! `layout` sets a plot's panels and legend on a page. A panel is `flat` or in `space`: either
//! asks its marks for their extents, makes scales, ticks and axes, and has each mark draw itself
//! on a `Canvas`. What a mark must tell them is the trait in `mark`.

mod alt;
mod appearance;
mod canvas;
mod decimal;
mod extents;
mod flat;
mod key;
mod layout;
mod legend;
mod mark;
mod mesh;
pub mod palette;
mod scale;
mod space;
mod styles;
pub mod ticks;
pub mod words;

pub use alt::describe;
pub use appearance::Appearance;
pub use canvas::Canvas;
pub use decimal::Decimal;
pub use flat::{ColourBar, Frame};
pub use key::Key;
pub use layout::{Page, scene};
pub use mark::{Context, Context3d, Draw, Layer, Role};
pub use mesh::Mesh;
pub use scale::Extents;
pub use space::Place;
