//! `:::` boxes: what their lines say, and which of them are open.

use super::builder::{ParseInline, PostBuilder};
use super::hidden::{Checkpoint, Macros};
use super::unused;
use crate::diagnostic::{Span, near_miss};
use crate::post::model::{Attributes, Div, DivKind, Kind, Layout, Prose, capitalized};
use crate::post::scan::{attributes, condition};
use crate::post::{Problems, Snippet};
use std::ops::Range;

const CALLOUTS: [&str; 5] =
    ["callout-note", "callout-tip", "callout-important", "callout-warning", "callout-caution"];

const PROOFS: [&str; 3] = ["proof", "remark", "solution"];

/// What a `:::` line does.
pub enum BoxFence {
    Close,
    OpenHidden(Macros),
    /// It has a condition that holds, and nothing else: its content stands as if it had no box.
    OpenUnframed,
    OpenFramed(BoxHead),
}

pub struct BoxHead {
    attributes: Attributes,
    title: Option<Snippet>,
}

impl BoxHead {
    pub fn into_frame(self, parse_inline: ParseInline, builder: &mut PostBuilder) -> Div {
        let BoxHead { mut attributes, title } = self;
        let target = builder.add_label_of(&attributes);
        let numbered = target.and_then(|target| builder.post.targets[target].kind);
        if let Some(kind) = numbered
            && kind.is_callout()
            && !attributes.classes.iter().any(|class| class.starts_with("callout"))
        {
            attributes.classes.push(format!("callout-{kind}").to_lowercase());
        }
        let kind = kind_of(&mut attributes, numbered);
        let title = ["title", "name", "fig-cap", "tbl-cap", "lst-cap"]
            .into_iter()
            .fold(title, |title, key| title.or_else(|| attributes.take(key)));
        let collapse = attributes.take("collapse");
        Div {
            kind,
            target,
            title: title.map_or(Prose::new(), |title| parse_inline(&title, builder)),
            collapsed: collapse.map(|word| word.text.eq_ignore_ascii_case("true")),
            layout: take_layout(&mut attributes, &mut builder.problems),
            is_in_margin: attributes.take_margin(),
            styling: unused::styling(attributes, builder),
        }
    }
}

fn kind_of(attributes: &mut Attributes, numbered: Option<Kind>) -> DivKind {
    let mut classes = attributes.classes.iter();
    let callout = classes.find_map(|class| class.strip_prefix("callout-")).map(capitalized);
    let proof = PROOFS.into_iter().find(|class| attributes.has_class(class)).map(capitalized);
    match (numbered, callout, proof) {
        (Some(kind), ..) if kind.is_float() => DivKind::Float,
        (Some(kind), ..) if !kind.is_callout() => DivKind::Statement,
        (_, Some(name), _) => DivKind::Callout(name),
        (_, _, Some(name)) => DivKind::Proof(name),
        _ if attributes.has_class("callout") => DivKind::Callout(String::new()),
        _ if attributes.take_class("panel-tabset") => DivKind::Tabs,
        _ if attributes.id.as_deref() == Some("refs") => DivKind::References,
        _ => DivKind::Group,
    }
}

fn take_layout(attributes: &mut Attributes, problems: &mut Problems) -> Option<Layout> {
    let (key, value) =
        Layout::KEYS.into_iter().find_map(|key| Some((key, attributes.take(key)?)))?;
    Layout::parse(key, &value, problems)
}

/// What the end of an open box must do.
pub enum BoxEnd {
    HideSince(Checkpoint, Macros),
    Nothing,
    CloseFrame(Frame),
}

/// What the content of an open box needs to know of it.
pub struct Frame {
    pub kind: DivKind,
    pub target: Option<usize>,
    pub has_layout: bool,
    /// The level of the headings that start its tabs, once it has one.
    pub tab_level: Option<usize>,
}

impl Frame {
    pub fn of(div: &Div) -> Frame {
        let (kind, has_layout) = (div.kind.clone(), div.layout.is_some());
        Frame { kind, target: div.target, has_layout, tab_level: None }
    }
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
        self.0.iter().any(|open| matches!(open.end, BoxEnd::HideSince(..)))
    }

    /// The innermost first.
    fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.0.iter().rev().filter_map(|open| match &open.end {
            BoxEnd::CloseFrame(frame) => Some(frame),
            _ => None,
        })
    }

    /// The target of the innermost figure, table or listing.
    pub fn float(&self) -> Option<usize> {
        self.frames().find(|frame| frame.kind == DivKind::Float)?.target
    }

    pub fn any_holds_figures(&self) -> bool {
        self.frames().any(|frame| frame.has_layout || frame.kind == DivKind::Float)
    }

    /// Whether a heading of this level, at this `depth`, starts a tab.
    pub fn starts_tab(&mut self, level: usize, depth: usize) -> bool {
        match self.0.iter_mut().rfind(|open| !matches!(open.end, BoxEnd::Nothing)) {
            Some(OpenBox { depth: at, end: BoxEnd::CloseFrame(frame), .. })
                if *at == depth && frame.kind == DivKind::Tabs =>
            {
                *frame.tab_level.get_or_insert(level) == level
            }
            _ => false,
        }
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
        if let BoxEnd::CloseFrame(Frame { kind: DivKind::Tabs, tab_level: None, .. }) = open.end {
            problems.notice(open.fence, "this set has no tabs", "start each tab with a heading");
        }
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
        (bare_head(text, range), format!(".{words}"))
    } else {
        if words != "{}" && attributes::length(words) != Some(words.len()) {
            let hint = "write them as `{#def-x .class title=\"Words\"}`, with nothing after them";
            problems.add(span, "cannot read this box's attributes", hint);
        }
        (BoxHead { attributes: attributes::parse(text, range), title: None }, words.to_string())
    };
    head.attributes.span = if head.attributes.id.is_some() { head.attributes.span } else { span };
    match condition::parse_or_hide(&as_attributes, span, problems) {
        Some(condition) if !condition.is_shown => BoxFence::OpenHidden(if condition.is_qualified {
            Macros::Dropped
        } else {
            Macros::BareKept
        }),
        _ if head.attributes.has_class("hidden") => BoxFence::OpenHidden(Macros::Kept),
        Some(condition) if !condition.has_other_attributes() => BoxFence::OpenUnframed,
        _ => {
            condition::remove_from(&mut head.attributes);
            check_callouts(&mut head.attributes.classes, span, problems);
            BoxFence::OpenFramed(head)
        }
    }
}

/// `callout-tip`, `tip Words` or `tip[Words]`.
fn bare_head(text: &Snippet, range: Range<usize>) -> BoxHead {
    let words = &text.text[range.clone()];
    let (name, rest) = words.split_at(words.find([' ', '\t', '[']).unwrap_or(words.len()));
    let callout = format!("callout-{}", name.to_lowercase());
    let class = if CALLOUTS.contains(&&*callout) { callout } else { name.to_string() };
    let rest = rest.trim_start();
    let mut title = range.end - rest.len()..range.end;
    if rest.starts_with('[') && rest.ends_with(']') {
        title = title.start + 1..title.end - 1;
    }
    let attributes = Attributes { classes: vec![class], ..Attributes::default() };
    BoxHead { attributes, title: (!title.is_empty()).then(|| text.slice(title)) }
}

/// Puts the classes of callouts in lower case, and reports those that are misspelt.
fn check_callouts(classes: &mut [String], fence: Span, problems: &mut Problems) {
    for class in classes {
        match near_miss(class, CALLOUTS.into_iter().chain(["panel-tabset"])) {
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
    use super::*;

    #[test]
    fn a_bare_head_is_a_class_and_a_title() {
        let heads = [
            ("Tip Two words", "callout-tip", "Two words"),
            ("note[A]", "callout-note", "A"),
            ("proof", "proof", ""),
        ];
        for (words, class, title) in heads {
            let head = bare_head(&Snippet::new(words, 0), 0..words.len());
            let found = head.title.unwrap_or_default().text;
            assert_eq!((&*head.attributes.classes[0], &*found), (class, title));
        }
    }
}
