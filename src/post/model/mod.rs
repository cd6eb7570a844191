//! What a post is once it has been read.

mod cell;
mod names;
mod node;
mod post;
mod target;

pub use cell::{Cell, Role};
pub use names::{UniqueNames, slugify};
pub use node::*;
pub use post::{Post, Step};
pub use target::{Heading, Target, label_kind};
