//! The rules of TeX that prose and the labels of figures both follow.

mod comment;
pub mod dollar;

pub use comment::comment_start;
