//! What a post is once it has been read.

mod attributes;
mod cell;
mod list;
mod mention;
mod names;
mod node;
mod post;
mod target;

pub use attributes::{Attributes, Layout, Styling};
pub use cell::{Cell, Role};
pub use list::ListStyle;
pub use mention::{Locator, Mentioned};
pub use names::{UniqueNames, capitalized, slugify};
pub use node::*;
pub use post::{Post, Step};
pub use target::{Count, Heading, Kind, Target, label_kind};
