//! What stands on lines of its own.

use super::cell::Cell;
use super::inline::{Caption, CaptionedImage, Inline, Number, is_empty};
use super::table::Table;
use crate::post::Fold;

#[derive(Debug)]
pub enum Block {
    Paragraph(Vec<Inline>),
    /// Inlines that are no paragraph: a tight list's text, a `math` fence, or a block of HTML.
    Plain(Vec<Inline>),
    Heading(Heading),
    Quote(Vec<Block>),
    List {
        /// The first item's number, if the items are numbered.
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    Rule,
    Listing {
        language: String,
        code: String,
    },
    Table {
        table: Table,
        caption: Option<Caption>,
    },
    Image(Box<CaptionedImage>),
    Box(Div),
    Cell(Cell),
    /// Where the author wrote the footnote with this number. Only the search has a use for that.
    FootnoteDefinition(usize),
}

#[derive(Debug)]
pub struct Heading {
    pub level: usize,
    pub id: String,
    pub number: Option<String>,
    pub content: Vec<Inline>,
    /// The content as plain text.
    pub text: String,
}

/// A `:::` box or an alert.
#[derive(Debug)]
pub struct Div {
    pub kind: FrameKind,
    pub id: Option<String>,
    /// As the author gave them.
    pub classes: Vec<String>,
    /// Empty if the author gave none.
    pub title: Vec<Inline>,
    pub fold: Fold,
    pub content: Vec<Block>,
}

#[derive(Debug, PartialEq)]
pub enum FrameKind {
    /// A theorem, a definition or the like.
    Statement(Number),
    /// A note, a warning or a proof, with the title that it has by default.
    Callout(String),
    /// It only groups its content.
    Group,
}

impl Block {
    /// Whether it shows nothing at all.
    pub fn is_empty(&self) -> bool {
        match self {
            Block::Plain(content) => is_empty(content),
            Block::FootnoteDefinition(_) => true,
            _ => false,
        }
    }
}
