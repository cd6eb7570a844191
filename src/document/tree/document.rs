//! The root of the tree, and the lists that its nodes point into.

use super::block::{Block, Heading};
use super::cell::PassageId;
use super::computed::Computed;
use super::inline::{Formula, Inline};
use crate::diagnostic::Span;
use crate::figure::{Drawing, Plot};
use crate::post::Author;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Document {
    /// Empty if the post gives none.
    pub title: Vec<Inline>,
    pub title_block: TitleBlock,
    pub summary: Vec<Inline>,
    /// The front matter's `equation`.
    pub equation: Vec<Inline>,
    pub body: Vec<Block>,
    pub contents: Contents,
    /// By number.
    pub footnotes: BTreeMap<usize, Vec<Block>>,
    /// How many marks each footnote has.
    pub footnote_marks: BTreeMap<usize, usize>,
    pub references: ReferenceList,
    /// The figures that the cells drew.
    pub figures: Vec<Figure>,
    /// The Markdown that the cells showed.
    pub passages: BTreeMap<PassageId, Vec<Block>>,
    pub attachments: Vec<Attachment>,
    pub typeset: Typeset,
    pub computed: Computed,
}

/// What an article has under its title.
#[derive(Debug, Default)]
pub struct TitleBlock {
    pub subtitle: Vec<Inline>,
    pub authors: Vec<Author>,
    pub date_modified: Option<String>,
    pub doi: Option<String>,
    pub abstract_title: String,
    pub abstract_: Vec<Block>,
    pub keywords: Vec<String>,
    /// By their keys: `thanks`, `license`, `copyright` and `funding`.
    pub statements: BTreeMap<String, String>,
}

#[derive(Debug, Default)]
pub struct Contents {
    pub title: String,
    /// The deepest level that is to be shown.
    pub depth: usize,
    /// Without their links. Empty if the author wants no contents.
    pub headings: Vec<Heading>,
}

/// The works that the post cites.
#[derive(Debug, Default)]
pub struct ReferenceList {
    /// The body has its place, under a heading of the author's. If not, it comes last.
    pub is_placed: bool,
    /// For a list that the post does not place.
    pub title: String,
    pub works: Vec<CitedWork>,
}

#[derive(Debug)]
pub struct CitedWork {
    pub key: String,
    /// "[1]", if the style sets that in the margin.
    pub label: Vec<Inline>,
    pub text: Vec<Inline>,
    /// Its entry, which needs no `@String` and no other entry.
    pub bibtex: String,
}

#[derive(Debug)]
pub struct Figure {
    /// The stem of its files' names, unique within the post.
    pub name: String,
    /// As plain text.
    pub title: String,
    pub drawing: Drawing,
    /// Its data, for the CSV.
    pub plot: Arc<Plot>,
}

/// A file for the post's folder: a picture or a download.
#[derive(Debug)]
pub struct Attachment {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// For a download, the code that named it.
    pub download: Option<Span>,
}

impl Attachment {
    pub(in crate::document) fn is_copy_of(&self, other: &Attachment) -> bool {
        self.name == other.name && self.bytes == other.bytes
    }
}

/// KaTeX's output for each formula. KaTeX finds some mistakes only while it typesets, so the check
/// keeps its result here, and no writer has to typeset again.
#[derive(Debug, Default)]
pub struct Typeset(Vec<String>);

impl Typeset {
    /// Gives the [`Formula::index`] of `output`.
    pub(in crate::document) fn keep(&mut self, output: String) -> usize {
        self.0.push(output);
        self.0.len() - 1
    }

    pub fn of(&self, formula: &Formula) -> &str {
        &self.0[formula.index]
    }
}
