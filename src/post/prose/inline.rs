//! Text that has no blocks, such as a title. Markdown is given it as one paragraph.

use crate::post::Snippet;
use crate::post::model::{Node, Prose};
use pulldown_cmark::{Event, Tag, TagEnd};

/// A first word, after which `1.` or `#` starts no block.
const PREFIX: &str = "a ";

pub fn as_paragraph(text: &Snippet) -> Snippet {
    let mut paragraph = Snippet::default();
    paragraph.push_generated(PREFIX, text.locate(0));
    paragraph.push_from(text, 0..text.text.len());
    paragraph
}

/// Undoes [`as_paragraph`] in the nodes that were parsed from it.
pub fn paragraph_content(mut nodes: Prose) -> Prose {
    nodes.retain(|node| {
        !matches!(
            node,
            Node::Markdown(Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph))
        )
    });
    if let Some(Node::Markdown(Event::Text(first))) = nodes.first_mut() {
        *first = first.get(PREFIX.len()..).unwrap_or_default().to_string().into();
    }
    nodes
}
