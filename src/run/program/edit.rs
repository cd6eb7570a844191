//! Changes to the author's code on its way into the program.

use crate::post::Snippet;
use std::ops::Range;
use syn::spanned::Spanned;

#[derive(Clone)]
pub struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Edit::replace(at..at, text)
    }

    /// Whether it changes `bytes`, or puts text at either end of them.
    pub fn touches(&self, bytes: &Range<usize>) -> bool {
        bytes.start <= self.range.start && self.range.end <= bytes.end
    }

    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Edit { range, text: text.into() }
    }
}

/// Appends `code` with `edits`. Insertions at one place keep their order, and an edit inside a
/// replaced range is dropped.
pub fn apply(out: &mut Snippet, code: &Snippet, mut edits: Vec<Edit>) {
    edits.sort_by_key(|edit| (edit.range.start, !edit.range.is_empty()));
    let mut from = 0;
    for Edit { range, text } in edits {
        if range.start >= from {
            out.push_from(code, from..range.start);
            out.push_generated(&text, code.locate(range.start));
            from = range.end;
        }
    }
    out.push_from(code, from..code.text.len());
}

/// Where a piece of syntax stands in the code that was parsed.
pub fn range_of(syntax: &impl Spanned) -> Range<usize> {
    syntax.span().byte_range()
}
