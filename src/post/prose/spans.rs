//! `[words]{.class}` and `^[a note]`: finding the bracket that starts them.

use super::hidden::Checkpoint;
use super::{PostBuilder, unused};
use crate::post::model::{Attributes, Node, Prose, Styling, TextSpan, TextStyle};
use pulldown_cmark::Event;
use std::ops::Range;

const STYLES: [(&str, TextStyle); 5] = [
    ("smallcaps", TextStyle::SmallCaps),
    ("underline", TextStyle::Underline),
    ("ul", TextStyle::Underline),
    ("mark", TextStyle::Highlight),
    ("kbd", TextStyle::Keyboard),
];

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
    offset: usize,
    /// The element that it stands in, by its first node.
    parent: Option<usize>,
}

impl Brackets {
    /// Called with each text before it becomes a node. Markdown gives each bracket that makes no
    /// link as a text of its own.
    pub fn read(
        &mut self,
        words: &str,
        text: &str,
        range: Range<usize>,
        here: Checkpoint,
        parent: Option<usize>,
    ) {
        if !matches!(words, "[" | "![" | "]") || !is_unescaped(words, text, &range) {
            return;
        }
        let offset = range.start;
        match words {
            "[" => self.open.push(Bracket { start: Some(here), offset, parent }),
            "![" => self.open.push(Bracket { start: None, offset, parent }),
            _ => {
                let opening = self.open.pop_if(|open| open.parent == parent);
                self.closed = opening.map(|bracket| (bracket, range.end));
            }
        }
    }

    /// A bracket that is still open when its element ends is only text.
    pub fn end_element(&mut self, element: usize) {
        while self.open.pop_if(|open| open.parent >= Some(element)).is_some() {}
    }

    /// What came before the `[` whose `]` ends at `end`.
    pub fn take_span(&mut self, end: usize) -> Option<Checkpoint> {
        self.closed.take_if(|(_, closed)| *closed == end)?.0.start
    }

    /// As [`Self::take_span`], if a `^` makes the brackets a footnote.
    pub fn take_note(&mut self, text: &str, end: usize) -> Option<Checkpoint> {
        let (Bracket { offset, .. }, _) = self.closed.filter(|(_, closed)| *closed == end)?;
        let caret = text[..offset].strip_suffix('^')?.len();
        if !is_unescaped("^", text, &(caret..offset)) || is_pattern(&text[offset + 1..end - 1]) {
            return None;
        }
        self.take_span(end)
    }
}

/// `^[a-z]` is a regular expression.
fn is_pattern(inside: &str) -> bool {
    let is_range =
        |&[from, dash, to]: &[u8; 3]| dash == b'-' && b"aA01".contains(&from) && from < to;
    inside.is_empty()
        || (inside.len() <= 12 && inside.as_bytes().first_chunk().is_some_and(is_range))
}

/// Whether the `bracket` at `range` was typed as such, and not as an entity or after a backslash.
fn is_unescaped(bracket: &str, text: &str, range: &Range<usize>) -> bool {
    let before = &text[..range.start];
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    range.len() == bracket.len() && backslashes.is_multiple_of(2)
}

/// Makes a span of the nodes from the `[` at `start` to the `]` at their end.
pub fn enclose(
    nodes: &mut Prose,
    start: usize,
    mut attributes: Attributes,
    builder: &mut PostBuilder,
) {
    let mut styles = Vec::new();
    for (class, style) in STYLES {
        if attributes.take_class(class) {
            styles.push(style);
        }
    }
    let target = builder.add_label_of(&attributes);
    let is_in_margin = attributes.take_margin();
    let styling = unused::styling(attributes, builder);
    nodes[start] = Node::SpanStart(TextSpan { styles, target, is_in_margin, styling });
    nodes.pop();
    nodes.push(Node::SpanEnd);
}

/// Adds an empty span, which has the id of `attributes`.
pub fn add_anchor(nodes: &mut Prose, attributes: Attributes, builder: &mut PostBuilder) {
    let target = builder.add_anchor_of(&attributes);
    unused::report(&attributes, builder);
    let span =
        TextSpan { styles: Vec::new(), target, is_in_margin: false, styling: Styling::default() };
    nodes.extend([Node::SpanStart(span), Node::SpanEnd]);
}

/// Makes a footnote of the nodes after the `[` at `start`, and takes away the `^` before that.
pub fn make_note(nodes: &mut Prose, start: usize, label: String) {
    let content = nodes.drain(start..).skip(1).collect();
    if let Some(Node::Markdown(Event::Text(before))) = nodes.last_mut() {
        *before = before.strip_suffix('^').unwrap_or(before).to_string().into();
    }
    nodes.push(Node::Note { label, content });
}
