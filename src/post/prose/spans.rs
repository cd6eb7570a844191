//! `[words]{.content-hidden}`: finding the bracket that a condition belongs to.

use super::hidden::Checkpoint;
use crate::post::scan::condition;
use crate::post::{Problems, Snippet};
use std::ops::Range;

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

/// A span with a condition, which has just ended.
pub struct ConditionalSpan {
    /// Before its `[`.
    pub start: Checkpoint,
    pub is_shown: bool,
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
        match words {
            "[" => self.open.push(Bracket { start: Some(here), parent }),
            "![" => self.open.push(Bracket { start: None, parent }),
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

    /// The span that the condition at `attributes` belongs to.
    pub fn take_span(
        &mut self,
        text: &Snippet,
        attributes: Range<usize>,
        problems: &mut Problems,
    ) -> Option<ConditionalSpan> {
        let (written, span) = (&text.text[attributes.clone()], text.span(attributes.clone()));
        if !written.ends_with('}') {
            problems.add(span, "these attributes are never closed", "end them with `}`");
            return None;
        }
        let condition = condition::parse_or_hide(written, span, problems)?;
        let closed = self.closed.take_if(|(_, end)| *end == attributes.start);
        let Some(start) = closed.and_then(|(bracket, _)| bracket.start) else {
            let hint = "write `[words]{.content-hidden}` within one paragraph, \
                        or put a `::: {.content-hidden}` box around it";
            problems.add(span, "this condition has no span or box to act on", hint);
            return None;
        };
        if condition.is_shown && condition.has_other_attributes() {
            problems.add(span, "a span takes only a condition", "use HTML for the rest");
        }
        Some(ConditionalSpan { start, is_shown: condition.is_shown })
    }
}

/// Whether the `bracket` at `range` was typed as such, and not as an entity or after a backslash.
fn is_unescaped(bracket: &str, text: &str, range: &Range<usize>) -> bool {
    let before = &text[..range.start];
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    range.len() == bracket.len() && backslashes.is_multiple_of(2)
}
