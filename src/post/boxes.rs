//! `:::` boxes and GitHub's alerts.

use super::atom::attributes;
use super::hidden::Checkpoint;
use super::prose::Builder;
use super::scan::ATTRIBUTES;
use super::{Attributes, Frame, Node, Prose};
use crate::diagnostic::near_miss;
use pulldown_cmark::{BlockQuoteKind, Event, Tag, TagEnd};
use std::ops::Range;

const CALLOUTS: [&str; 5] =
    ["callout-note", "callout-tip", "callout-important", "callout-warning", "callout-caution"];

pub(super) struct OpenBox {
    fence: Range<usize>,
    /// How many lists and quotes it stands in.
    depth: usize,
    kind: BoxKind,
}

enum BoxKind {
    Framed {
        folds: bool,
    },
    /// A condition that holds, and nothing else: its content stands as if it had no box.
    Unframed,
    Hidden(Checkpoint),
}

impl OpenBox {
    pub fn is_hidden(&self) -> bool {
        matches!(self.kind, BoxKind::Hidden(_))
    }
}

pub(super) fn alert(kind: BlockQuoteKind) -> Frame {
    Frame { classes: vec![format!("callout-{kind:?}").to_lowercase()], ..Frame::default() }
}

impl Builder<'_, '_> {
    pub(super) fn box_fence(&mut self, fence: Range<usize>) {
        let line = &self.text.text[fence.clone()];
        let words = line.trim_matches(|c: char| c == ':' || c.is_whitespace());
        if words.is_empty() {
            return self.close_box(fence);
        }
        let start = fence.start + line.find(words).unwrap_or(0);
        let words = start..start + words.len();
        let is_bare = self.text.text[start..].starts_with(char::is_alphanumeric);
        let head = format!("{}{}", if is_bare { "." } else { "" }, &self.text.text[words.clone()]);
        let (mut attributes, title) =
            if is_bare { self.bare_head(words) } else { self.braced_head(words, &fence) };
        let depth = self.open.len();
        match self.condition(&head, fence.clone()) {
            Some(condition) if !condition.is_shown => {
                let kind = BoxKind::Hidden(self.checkpoint());
                self.boxes.push(OpenBox { fence, depth, kind });
                // Or else its first heading would be the title of a box around it.
                return self.nodes.push(Node::BoxStart(Frame::default()));
            }
            Some(condition) if !condition.has_other_attributes() => {
                return self.boxes.push(OpenBox { fence, depth, kind: BoxKind::Unframed });
            }
            _ => {}
        }
        for class in &mut attributes.classes {
            match near_miss(class, CALLOUTS) {
                Some(meant) if meant.eq_ignore_ascii_case(class) => *class = meant.to_string(),
                Some(meant) => {
                    let hint = format!("did you mean `{meant}`?");
                    self.problem(fence.clone(), format!("unknown box `{class}`"), &hint);
                }
                None => {}
            }
        }
        let frame = Frame {
            target: self.reader.labelled(&attributes),
            title: if title.is_empty() {
                Prose::new()
            } else {
                self.reader.inline(&self.text.slice(title))
            },
            collapsed: attributes.get("collapse").map(|word| word.eq_ignore_ascii_case("true")),
            classes: attributes.classes,
        };
        let kind = BoxKind::Framed { folds: frame.collapsed.is_some() };
        self.boxes.push(OpenBox { fence, depth, kind });
        self.nodes.push(Node::BoxStart(frame));
    }

    /// `{.callout-tip title="Words"}`: its attributes, and where its title stands.
    fn braced_head(
        &mut self,
        at: Range<usize>,
        fence: &Range<usize>,
    ) -> (Attributes, Range<usize>) {
        let words = &self.text.text[at.clone()];
        if words != "{}" && ATTRIBUTES.find(words).is_none_or(|found| found.end() < words.len()) {
            let hint = "write them as `{#def-x .class title=\"Words\"}`, with nothing after them";
            self.problem(fence.clone(), "cannot read this box's attributes", hint);
        }
        let attributes = attributes(self.text, at.clone());
        let title = attributes.get("title").or(attributes.get("name")).unwrap_or_default();
        let start = at.start + words.rfind(title).unwrap_or(0);
        let title = start..start + title.len();
        (attributes, title)
    }

    /// `callout-tip`, `tip Words` or `tip[Words]`: its class, and where its title stands.
    fn bare_head(&self, at: Range<usize>) -> (Attributes, Range<usize>) {
        let words = &self.text.text[at.clone()];
        let (name, rest) = words.split_at(words.find([' ', '\t', '[']).unwrap_or(words.len()));
        let callout = format!("callout-{}", name.to_lowercase());
        let class = if CALLOUTS.contains(&&*callout) { callout } else { name.to_string() };
        let rest = rest.trim_start();
        let margin = usize::from(rest.starts_with('[') && rest.ends_with(']'));
        let title = at.end - rest.len() + margin..at.end - margin;
        (Attributes { classes: vec![class], ..Attributes::default() }, title)
    }

    /// Makes a box of the quote that has just ended, if it starts as Obsidian's `[!tip]- Title`.
    pub(super) fn titled_alert(&mut self, start: usize) {
        let text = |index: usize| match self.nodes.get(start + index) {
            Some(Node::Markdown(Event::Text(words))) => &**words,
            _ => "",
        };
        let name = text(3).strip_prefix('!').unwrap_or_default().to_lowercase();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
        let in_paragraph =
            matches!(self.nodes[start + 1], Node::Markdown(Event::Start(Tag::Paragraph)));
        if !(in_paragraph && text(2) == "[" && is_name && text(4) == "]") {
            return;
        }
        let collapsed =
            text(5).get(..1).filter(|&mark| "+-".contains(mark)).map(|mark| mark == "-");
        let mut title = self.nodes.split_off(start + 5);
        let mut depth = 0;
        let ends_line = |node: &Node| {
            depth += node.nesting();
            depth < 0
                || depth == 0 && matches!(node, Node::Markdown(Event::SoftBreak | Event::HardBreak))
        };
        let length = title.iter().position(ends_line).expect("the paragraph ends");
        let mut body = title.split_off(length);
        if let Some(Node::Markdown(Event::Text(first))) = title.first_mut() {
            *first = first[usize::from(collapsed.is_some())..].trim_start().to_string().into();
        }
        if !matches!(body.remove(0), Node::Markdown(Event::End(TagEnd::Paragraph))) {
            body.insert(0, Node::Markdown(Event::Start(Tag::Paragraph)));
        }
        body.pop();
        self.nodes.truncate(start);
        (self.table, self.caption_above) = (0..0, 0..0);
        let classes = vec![format!("callout-{name}")];
        self.nodes.push(Node::BoxStart(Frame { classes, target: None, title, collapsed }));
        self.nodes.extend(body);
        self.nodes.push(Node::BoxEnd { folds: collapsed.is_some() });
    }

    fn close_box(&mut self, fence: Range<usize>) {
        match self.boxes.pop_if(|open| open.depth == self.open.len()) {
            Some(open) => self.end_box(open.kind),
            None => self.problem(
                fence,
                "this closes no box",
                "indent it as the line that opens the box",
            ),
        }
    }

    /// Reports the boxes at `depth` or deeper, whose list, quote or post is ending.
    pub(super) fn close_boxes_left_open(&mut self, depth: usize) {
        while let Some(open) = self.boxes.pop_if(|open| open.depth >= depth) {
            self.problem(open.fence, "this box is never closed", "end it with a `:::` line");
            self.end_box(open.kind);
        }
    }

    fn end_box(&mut self, kind: BoxKind) {
        match kind {
            BoxKind::Framed { folds } => self.nodes.push(Node::BoxEnd { folds }),
            BoxKind::Unframed => {}
            BoxKind::Hidden(start) => self.hide_since(start),
        }
    }
}
