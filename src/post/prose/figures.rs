//! An image with a label is a figure, and its text is the caption.

use super::PostBuilder;
use crate::post::model::{Node, Prose};
use pulldown_cmark::{Event, Tag, TagEnd};

/// Makes a figure of the last node, if that is an image with a label.
pub fn wrap_labelled_image(nodes: &mut Prose, builder: &mut PostBuilder) {
    if let Some(Node::Image(image)) = nodes.last()
        && let Some(target) = builder.add_label_of(&image.attributes)
    {
        let caption = image.alt.clone();
        let content = nodes.split_off(nodes.len() - 1);
        nodes.push(Node::Captioned { target: Some(target), caption, content, above: false });
    }
}

/// Splits the paragraph that has just ended at its figures, which HTML does not allow in one.
pub fn lift_out_of_paragraph(nodes: &mut Prose, start: usize) {
    let is_figure = |node: &Node| matches!(node, Node::Captioned { .. });
    if !nodes[start..].iter().any(is_figure) {
        return;
    }
    let (mut words, mut depth) = (Prose::new(), 0);
    for node in nodes.split_off(start).into_iter().skip(1) {
        depth += node.nesting();
        if depth < 0 {
            push_paragraph(nodes, std::mem::take(&mut words));
        } else if depth == 0 && is_figure(&node) {
            push_paragraph(nodes, std::mem::take(&mut words));
            nodes.push(node);
        } else {
            words.push(node);
        }
    }
}

fn push_paragraph(nodes: &mut Prose, mut words: Prose) {
    while words.pop_if(|last| last.is_blank()).is_some() {}
    if !words.is_empty() {
        nodes.push(Node::Markdown(Event::Start(Tag::Paragraph)));
        nodes.extend(words.into_iter().skip_while(Node::is_blank));
        nodes.push(Node::Markdown(Event::End(TagEnd::Paragraph)));
    }
}
