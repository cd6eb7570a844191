//! `[words]{.content-hidden}`: finding the bracket that a condition belongs to.

use super::hidden::Checkpoint;

/// The brackets that Markdown left as text, in the paragraph that is being read.
#[derive(Default)]
pub struct Brackets {
    open: Vec<Bracket>,
    /// The pair that was closed last, and the offset after it.
    closed: Option<(Bracket, usize)>,
}

#[derive(Clone, Copy)]
struct Bracket {
    /// None for the `![` of what is no image.
    start: Option<Checkpoint>,
    /// The element that it stands in, by its first node.
    parent: Option<usize>,
}

impl Brackets {
    pub fn open(&mut self, start: Option<Checkpoint>, parent: Option<usize>) {
        self.open.push(Bracket { start, parent });
    }

    pub fn close(&mut self, end: usize, parent: Option<usize>) {
        self.closed = self.open.pop_if(|open| open.parent == parent).map(|open| (open, end));
    }

    /// A bracket that is still open when its element ends is only text.
    pub fn end_element(&mut self, element: usize) {
        while self.open.pop_if(|open| open.parent >= Some(element)).is_some() {}
    }

    /// Where the span starts whose `]` stands just before `offset`.
    pub fn span_before(&mut self, offset: usize) -> Option<Checkpoint> {
        self.closed.take_if(|(_, end)| *end == offset)?.0.start
    }
}
