//! `:::` boxes: what their lines say, and which of them are open.

use super::builder::{ParseInline, PostBuilder};
use super::hidden::Checkpoint;
use crate::diagnostic::{Span, near_miss};
use crate::post::model::{Attributes, Div, Prose};
use crate::post::scan::{attributes, condition};
use crate::post::{Problems, Snippet};
use std::ops::Range;

const CALLOUTS: [&str; 5] =
    ["callout-note", "callout-tip", "callout-important", "callout-warning", "callout-caution"];

/// What a `:::` line does.
pub enum BoxFence {
    Close,
    OpenHidden,
    /// It has a condition that holds, and nothing else: its content stands as if it had no box.
    OpenUnframed,
    OpenFramed(BoxHead),
}

pub struct BoxHead {
    attributes: Attributes,
    /// Empty if the line gives no title.
    title: Range<usize>,
}

impl BoxHead {
    pub fn into_frame(
        self,
        text: &Snippet,
        parse_inline: ParseInline,
        builder: &mut PostBuilder,
    ) -> Div {
        let target = builder.add_label_of(&self.attributes);
        let title = if self.title.is_empty() {
            Prose::new()
        } else {
            parse_inline(&text.slice(self.title), builder)
        };
        let collapsed =
            self.attributes.get("collapse").map(|word| word.eq_ignore_ascii_case("true"));
        Div { classes: self.attributes.classes, target, title, collapsed }
    }
}

/// What the end of an open box must do.
pub enum BoxEnd {
    HideSince(Checkpoint),
    Nothing,
    CloseFrame { folds: bool },
}

/// The boxes that have been opened and not yet closed, the innermost last.
#[derive(Default)]
pub struct OpenBoxes(Vec<OpenBox>);

struct OpenBox {
    fence: Span,
    /// How many lists and quotes it stands in.
    depth: usize,
    end: BoxEnd,
}

impl OpenBoxes {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn any_is_hidden(&self) -> bool {
        self.0.iter().any(|open| matches!(open.end, BoxEnd::HideSince(_)))
    }

    pub fn open(&mut self, fence: Span, depth: usize, end: BoxEnd) {
        self.0.push(OpenBox { fence, depth, end });
    }

    /// Closes the innermost box, which must stand at the same `depth` as the closing `fence`.
    pub fn close(&mut self, fence: Span, depth: usize, problems: &mut Problems) -> Option<BoxEnd> {
        let Some(open) = self.0.pop_if(|open| open.depth == depth) else {
            problems.add(fence, "this closes no box", "indent it as the line that opens the box");
            return None;
        };
        Some(open.end)
    }

    /// Reports and closes a box at `depth` or deeper, whose list, quote or post is ending.
    pub fn close_unclosed(&mut self, depth: usize, problems: &mut Problems) -> Option<BoxEnd> {
        let open = self.0.pop_if(|open| open.depth >= depth)?;
        problems.add(open.fence, "this box is never closed", "end it with a `:::` line");
        Some(open.end)
    }
}

pub fn parse_fence(text: &Snippet, fence: Range<usize>, problems: &mut Problems) -> BoxFence {
    let line = &text.text[fence.clone()];
    let words = line.trim_matches(|c: char| c == ':' || c.is_whitespace());
    if words.is_empty() {
        return BoxFence::Close;
    }
    let start = fence.start + line.find(words).unwrap_or(0);
    let (range, span) = (start..start + words.len(), text.span(fence));
    let (mut head, as_attributes) = if words.starts_with(char::is_alphanumeric) {
        (bare_head(&text.text, range), format!(".{words}"))
    } else {
        if words != "{}" && attributes::length(words) != Some(words.len()) {
            let hint = "write them as `{#def-x .class title=\"Words\"}`, with nothing after them";
            problems.add(span, "cannot read this box's attributes", hint);
        }
        (braced_head(text, range), words.to_string())
    };
    match condition::parse_or_hide(&as_attributes, span, problems) {
        Some(condition) if !condition.is_shown => BoxFence::OpenHidden,
        Some(condition) if !condition.has_other_attributes() => BoxFence::OpenUnframed,
        _ => {
            check_callouts(&mut head.attributes.classes, span, problems);
            BoxFence::OpenFramed(head)
        }
    }
}

/// `{.callout-tip title="Words"}`.
fn braced_head(text: &Snippet, range: Range<usize>) -> BoxHead {
    let attributes = attributes::parse(text, range.clone());
    let title = attributes.get("title").or(attributes.get("name")).unwrap_or_default();
    let start = range.start + text.text[range].rfind(title).unwrap_or(0);
    BoxHead { title: start..start + title.len(), attributes }
}

/// `callout-tip`, `tip Words` or `tip[Words]`.
fn bare_head(text: &str, range: Range<usize>) -> BoxHead {
    let words = &text[range.clone()];
    let (name, rest) = words.split_at(words.find([' ', '\t', '[']).unwrap_or(words.len()));
    let callout = format!("callout-{}", name.to_lowercase());
    let class = if CALLOUTS.contains(&&*callout) { callout } else { name.to_string() };
    let rest = rest.trim_start();
    let mut title = range.end - rest.len()..range.end;
    if rest.starts_with('[') && rest.ends_with(']') {
        title = title.start + 1..title.end - 1;
    }
    BoxHead { attributes: Attributes { classes: vec![class], ..Attributes::default() }, title }
}

/// Puts the classes of callouts in lower case, and reports those that are misspelt.
fn check_callouts(classes: &mut [String], fence: Span, problems: &mut Problems) {
    for class in classes {
        match near_miss(class, CALLOUTS) {
            Some(meant) if meant.eq_ignore_ascii_case(class) => *class = meant.to_string(),
            Some(meant) => {
                let hint = format!("did you mean `{meant}`?");
                problems.add(fence, format!("unknown box `{class}`"), &hint);
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::bare_head;

    #[test]
    fn a_bare_head_is_a_class_and_a_title() {
        let heads = [
            ("Tip Two words", "callout-tip", "Two words"),
            ("note[A]", "callout-note", "A"),
            ("proof", "proof", ""),
        ];
        for (words, class, title) in heads {
            let head = bare_head(words, 0..words.len());
            assert_eq!((&*head.attributes.classes[0], &words[head.title]), (class, title));
        }
    }
}
