//! Ordinary posts are never misread.

mod encodings;
mod invariants;
mod large;
mod properties;
mod rust_tokens;
