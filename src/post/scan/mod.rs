//! Finds what CommonMark does not have: maths, computed values, mentions, attributes, boxes.
//!
//! These come before Markdown's own syntax, so that `|` in a formula ends no table cell and `=`
//! makes no heading. [`scan`] finds them as tokens. [`Masked`] overwrites each with as many neutral
//! bytes, so the Markdown parser's offsets are still those of the post. The time is linear: no
//! search that fails is made twice.

pub mod attributes;
mod backticks;
mod commands;
pub mod condition;
mod formula;
mod layout;
mod locator;
pub mod markers;
mod mask;
pub mod mention;
mod pandoc;
mod scanner;
mod token;
mod typography;

pub use mask::Masked;
pub use scanner::scan;
pub use token::{FormulaToken, Token, TokenKind, ValueToken};
