//! The scanner's tokens and the Markdown parser's events → nodes.
//!
//! `parser.rs` walks over the events, and `extensions.rs` over the tokens. They hand each construct
//! to the file that is named for it. Those add the post's cells, values, links and targets to a [`PostBuilder`].

mod alerts;
mod algorithms;
mod boxes;
mod builder;
mod cells;
mod code_block;
mod equations;
mod extensions;
mod figures;
mod footnotes;
mod header;
mod hidden;
mod html;
mod inline;
mod labels;
mod leftovers;
mod line_blocks;
mod mention;
mod numbering;
mod parser;
mod reference_list;
mod spans;
mod tables;
mod tokens;
mod unused;

pub use builder::PostBuilder;
pub use footnotes::Footnotes;
pub use header::parse_header;
pub use parser::parse_blocks;
