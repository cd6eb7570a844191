//! A value's `Debug` text, arranged by its type: matrices by rows, hash maps and sets sorted.
//!
//! A type's name tells what its text holds, but not the types of a struct's fields. So the `Debug`
//! impls in a post wrap each field in a [`Typed`], which arranges that field's text.

mod arrange;
mod syntax;
mod typed;
mod types;
mod view;

pub use typed::{Typed, delegate, describe, formatted, variant};
