//! Applies conditions to spans and fences, and takes hidden content out of the nodes.

use super::condition::{self, Condition};
use super::hidden::Checkpoint;
use super::prose::Builder;
use super::{Node, Snippet};
use pulldown_cmark::Event;
use std::ops::Range;

impl Builder<'_, '_> {
    /// The condition in `attributes`. After a mistake, which is reported `at`, the content is hidden.
    pub(super) fn condition(&mut self, attributes: &str, at: Range<usize>) -> Option<Condition> {
        condition::of(attributes).unwrap_or_else(|(message, hint)| {
            self.problem(at, message, &hint);
            Some(Condition { is_shown: false, rest: attributes.to_string() })
        })
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint::of(&self.reader.post, &self.reader.footnotes, &self.nodes)
    }

    pub(super) fn hide_since(&mut self, start: Checkpoint) {
        start.restore(&mut self.reader.post, &mut self.reader.footnotes, &mut self.nodes);
        for range in [&mut self.table, &mut self.caption_above] {
            if range.end > start.nodes {
                *range = 0..0;
            }
        }
    }

    pub(super) fn end_footnote(&mut self) {
        if let Some(start) = self.reader.footnotes.end_text() {
            self.hide_since(start);
        }
    }

    pub(super) fn code_block(&mut self, info: &str, block: Range<usize>, code: &Snippet) {
        // A test's name is free text.
        let is_named = info.split([' ', ',']).any(|word| word == "test");
        let (name, attributes) =
            info.split_at(if is_named { info.find('{').unwrap_or(info.len()) } else { 0 });
        let condition = self.condition(attributes, block.clone());
        let is_hidden = condition.as_ref().is_some_and(|condition| !condition.is_shown);
        let info = match &condition {
            Some(condition) if condition.has_other_attributes() => {
                format!("{name}{}", condition.rest)
            }
            Some(_) => name.to_string(),
            None => info.to_string(),
        };
        // Raw content for another format, such as `{=latex}`, is what conditions are often for.
        if info.starts_with("{=") && (is_hidden || self.boxes.iter().any(|open| open.is_hidden())) {
            return;
        }
        let start = self.checkpoint();
        let nodes = self.reader.code_block(&info, self.text.span(block), code);
        self.nodes.extend(nodes);
        if is_hidden {
            self.hide_since(start);
        }
    }

    /// Called before `words` become a node. The parser gives each bracket as a text of its own.
    pub(super) fn note_bracket(&mut self, words: &str, range: &Range<usize>) {
        let parent = self.open.last().copied();
        let is_typed = || {
            let before = &self.text.text[..range.start];
            let backslashes = before.len() - before.trim_end_matches('\\').len();
            range.len() == words.len() && backslashes.is_multiple_of(2)
        };
        match words {
            "[" if is_typed() => self.brackets.open(Some(self.checkpoint()), parent),
            "![" if is_typed() => self.brackets.open(None, parent),
            "]" if is_typed() => self.brackets.close(range.end, parent),
            _ => {}
        }
    }

    /// Hides the span before these attributes, or takes its brackets away.
    pub(super) fn conditional_span(&mut self, attributes: Range<usize>) {
        let written = &self.text.text[attributes.clone()];
        if !written.ends_with('}') {
            return self.problem(
                attributes,
                "these attributes are never closed",
                "end them with `}`",
            );
        }
        let Some(condition) = self.condition(written, attributes.clone()) else { return };
        let Some(start) = self.brackets.span_before(attributes.start) else {
            let hint = "write `[words]{.content-hidden}` within one paragraph, \
                        or put a `::: {.content-hidden}` box around it";
            return self.problem(attributes, "this condition has no span or box to act on", hint);
        };
        if !condition.is_shown {
            return self.hide_since(start);
        }
        if condition.has_other_attributes() {
            self.problem(attributes, "a span takes only a condition", "use HTML for the rest");
        }
        self.nodes.pop();
        self.nodes[start.nodes] = Node::Markdown(Event::Text("".into()));
    }
}
