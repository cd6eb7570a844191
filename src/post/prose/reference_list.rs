//! The heading of the list of cited works, which has no number.

use crate::post::model::{DivKind, Node, Post, label_kind};
use pulldown_cmark::{Event, Tag};

/// The list stands in `::: {#refs}`, or else under the heading that the post ends on.
pub fn place(post: &mut Post) {
    let is_box =
        |node: &Node| matches!(node, Node::BoxStart(div) if div.kind == DivKind::References);
    let own_box = post.body.iter().position(is_box);
    let before = &post.body[..own_box.unwrap_or(post.body.len())];
    let Some(&Node::Heading { target, .. }) = last_shown(before) else { return };
    let cites = post.body.iter().any(|node| match node {
        Node::Mention(mention) => mention.items.iter().any(|item| label_kind(&item.key).is_none()),
        _ => false,
    });
    let Some(heading) = &mut post.targets[target].heading else { return };
    let names = ["References", "Bibliography", &post.front.defaults.words.title("References")];
    let is_named = names.iter().any(|name| name.to_lowercase() == heading.words.to_lowercase());
    let citing = &post.front.defaults.citing;
    let has_works = (cites || !citing.nocite.is_empty()) && !citing.bibliography.is_empty();
    heading.unnumbered |= is_named || own_box.is_some() || has_works;
    if own_box.is_none() {
        post.body.push(Node::References);
    }
}

/// The last node that is neither blank nor in the text of a footnote.
fn last_shown(nodes: &[Node]) -> Option<&Node> {
    let (mut last, mut depth_in_footnote) = (None, 0);
    for node in nodes {
        let starts_footnote =
            matches!(node, Node::Markdown(Event::Start(Tag::FootnoteDefinition(_))));
        if starts_footnote || depth_in_footnote > 0 {
            depth_in_footnote += node.nesting();
        } else if !node.is_blank()
            && !matches!(node, Node::Markdown(Event::InlineHtml(html)) if html.trim().is_empty())
        {
            last = Some(node);
        }
    }
    last
}
