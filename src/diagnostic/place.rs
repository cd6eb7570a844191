//! Positions in an author's file.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A range of bytes in a `Source`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Span { start, end }
    }
}

/// A stretch of a file. It carries its own line of text, so that it outlives its `Source`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Place {
    /// From the project's root.
    pub file: String,
    /// From 1; 0 means the file as a whole.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub label: String,
    #[serde(skip)]
    pub(super) text: String,
    #[serde(skip)]
    pub(super) within: Span,
}

impl Place {
    pub fn label(self, label: impl Into<String>) -> Self {
        Place { label: label.into(), ..self }
    }
}
