//! The scanner's tokens and the Markdown parser's events → nodes.
//!
//! `parser.rs` walks over both, and hands each construct to the file that is named for it. Those
//! add the post's cells, values, links and targets to a [`PostBuilder`].

mod alerts;
mod boxes;
mod builder;
mod code_block;
mod figures;
mod footnotes;
mod header;
mod hidden;
mod html;
mod inline;
mod labels;
mod numbering;
mod parser;
mod spans;
mod tables;
mod tokens;

pub use builder::PostBuilder;
pub use footnotes::Footnotes;
pub use header::parse_header;
pub use parser::parse_blocks;
