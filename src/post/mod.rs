//! Text → a post: front matter, prose and cells, all with their positions.
//!
//! Each folder imports only from those above it:
//!
//! | folder | holds |
//! |---|---|
//! | `syntax` | the languages that stand in a post: Markdown, YAML, Rust, TeX, HTML and CSS |
//! | `include` | a post's file and those that it includes → one text |
//! | `settings` | front matter and cell options. A new option goes in `cell_options.rs` |
//! | `model` | the result: a [`Post`], its nodes, cells and targets |
//! | `cell` | a fenced block → a cell |
//! | `scan` | Markdown → tokens for what CommonMark lacks: maths, values, citations, boxes |
//! | `prose` | those tokens and the Markdown parser's events → nodes |
//! | `bibliography` | a BibTeX file → works |

pub mod bibliography;
mod cell;
mod include;
mod limits;
mod model;
mod problems;
mod prose;
mod scan;
mod settings;
mod snippet;
mod syntax;

pub use cell::hidden_lines;
pub use include::{expand as expand_includes, has_include, included_by_line};
pub use limits::{MAX_CELLS, MAX_FORMULA, MAX_VALUES};
pub use model::*;
pub use problems::{Mistake, Notice, Problems};
pub use settings::{
    Affiliation, Author, CellOptions, Citing, Date, Defaults, Dependency, Fold, FrontMatter,
    OutputMode, Words, html_settings, read_settings, unsupported,
};
pub use snippet::Snippet;
pub use syntax::{latex, rust, tex, urls, yaml};

use crate::diagnostic::{Diagnostic, Source};
use prose::{Footnotes, PostBuilder};

/// Reads as much of a post as can be read, and lists all that is wrong with it.
pub fn parse(source: &Source, defaults: &Defaults) -> (Post, Vec<Diagnostic>) {
    parse_inheriting(source, &FrontMatter { defaults: defaults.clone(), ..FrontMatter::default() })
}

/// As [`parse`], for a post that inherits front matter from its folder.
pub fn parse_inheriting(source: &Source, inherited: &FrontMatter) -> (Post, Vec<Diagnostic>) {
    let mut builder = read(source, inherited, Footnotes::default());
    // A footnote with no mark on the page is hidden content. Which those are is known only at the
    // end of the post, so a post that has any is read again.
    let unreachable = builder.footnotes.find_unreachable();
    if !unreachable.is_empty() {
        builder = read(source, inherited, Footnotes::hiding(unreachable));
    }
    builder.finish()
}

/// Reads the Markdown that a cell shows. It is a body alone, with no front matter and no title.
pub fn parse_passage(source: &Source) -> (Post, Vec<Diagnostic>) {
    let (front, problems) = (FrontMatter::default(), Problems::new(source));
    let mut builder = PostBuilder::new(front, Footnotes::default(), problems);
    builder.post.body = prose::parse_blocks(&Snippet::new(&source.text, 0), &mut builder);
    builder.finish()
}

fn read<'a>(source: &'a Source, inherited: &FrontMatter, footnotes: Footnotes) -> PostBuilder<'a> {
    let mut problems = Problems::new(source);
    let (front, body_start) = FrontMatter::parse(inherited, &mut problems);
    let mut builder = PostBuilder::new(front, footnotes, problems);
    let body = Snippet::new(&source.text[body_start..], body_start);
    builder.post.body = prose::parse_blocks(&body, &mut builder);
    prose::parse_header(&mut builder);
    builder
}
