//! Quotes that are boxes: GitHub's `> [!NOTE]`, and Obsidian's `> [!tip]- Title`.

use crate::post::model::{Div, DivKind, Node, Prose, Styling, capitalized};
use pulldown_cmark::{BlockQuoteKind, Event, Tag, TagEnd};

/// The nodes before the title: the starts of the quote and the paragraph, `[`, `!name` and `]`.
const BEFORE_TITLE: usize = 5;

pub fn github(kind: BlockQuoteKind) -> Div {
    let name = match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    };
    callout(name)
}

fn callout(name: &str) -> Div {
    let styling = Styling { classes: vec![format!("callout-{name}")], pairs: Vec::new() };
    Div { kind: DivKind::Callout(capitalized(name)), styling, ..Div::default() }
}

/// The name in the `[!name]` that the nodes of `quote` start with, in lower case.
pub fn obsidian_name(quote: &[Node]) -> Option<String> {
    let [_, Node::Markdown(Event::Start(Tag::Paragraph)), open, name, close, ..] = quote else {
        return None;
    };
    if text_of(open)? != "[" || text_of(close)? != "]" {
        return None;
    }
    let name = text_of(name)?.strip_prefix('!')?.to_lowercase();
    (!name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic())).then_some(name)
}

/// The box for a `quote` that has this [`obsidian_name`]. The rest of its first line is the title.
pub fn obsidian(name: &str, mut quote: Prose) -> Prose {
    let mut title = quote.split_off(BEFORE_TITLE);
    let mut body = title.split_off(first_line_length(&title));
    let mut collapsed = None;
    if let Some(Node::Markdown(Event::Text(first))) = title.first_mut() {
        let mut words = &**first;
        if let Some(rest) = words.strip_prefix(['+', '-']) {
            collapsed = Some(words.starts_with('-'));
            words = rest;
        }
        *first = words.trim_start().to_string().into();
    }
    let title_end = body.remove(0);
    if !matches!(title_end, Node::Markdown(Event::End(TagEnd::Paragraph))) {
        body.insert(0, Node::Markdown(Event::Start(Tag::Paragraph)));
    }
    // The end of the quote.
    body.pop();

    let mut nodes = vec![Node::BoxStart(Div { title, collapsed, ..callout(name) })];
    nodes.extend(body);
    nodes.push(Node::BoxEnd);
    nodes
}

/// How many nodes stand before the paragraph's first line break, or its end.
fn first_line_length(paragraph: &[Node]) -> usize {
    let mut depth = 0;
    for (index, node) in paragraph.iter().enumerate() {
        depth += node.nesting();
        let is_break = matches!(node, Node::Markdown(Event::SoftBreak | Event::HardBreak));
        if depth < 0 || (depth == 0 && is_break) {
            return index;
        }
    }
    unreachable!("the parser closes what it opened")
}

fn text_of(node: &Node) -> Option<&str> {
    match node {
        Node::Markdown(Event::Text(words)) => Some(words),
        _ => None,
    }
}
