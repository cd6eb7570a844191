//! The sizes beyond which a post is refused.

pub const MAX_CELLS: usize = 2_000;
pub const MAX_VALUES: usize = 10_000;
/// In bytes.
pub const MAX_FORMULA: usize = 20_000;
/// Of lists, quotes and boxes, and of YAML's brackets.
pub const MAX_NESTING: usize = 100;
