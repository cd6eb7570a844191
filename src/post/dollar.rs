//! The rule for `$` is shared with the labels of figures.

pub use crate::dollar::{closes, opens};
