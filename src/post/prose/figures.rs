//! An image with a label is a figure, and its text is the caption.

use super::{PostBuilder, unused};
use crate::post::model::{Attributes, Div, DivKind, Image, Node, Prose};
use pulldown_cmark::{Event, Tag, TagEnd};

/// A bare number is in pixels.
const UNITS: [&str; 13] =
    ["", "%", "px", "pt", "pc", "in", "cm", "mm", "em", "rem", "ex", "vw", "vh"];

/// Gives an image the attributes that follow it.
pub fn take_attributes(image: &mut Image, mut attributes: Attributes, builder: &mut PostBuilder) {
    image.is_figure |= attributes.pairs.iter().any(|(key, _)| key.starts_with("fig-"));
    image.is_in_margin = attributes.take_margin();
    for key in ["width", "height"] {
        if !attributes.get(key).is_none_or(is_length) {
            attributes.take(key);
            let message = format!("this `{key}` has no effect in docbuild");
            builder.problems.notice(
                attributes.span,
                message,
                "write it as `50%`, `300px` or `8cm`",
            );
        }
    }
    let mut take = |key| attributes.take(key).map(|value| value.text);
    image.own_alt = take("fig-alt").or_else(|| take("alt"));
    (image.width, image.height) = (take("width"), take("height"));
    // A figure is centred anyway.
    if attributes.get("fig-align") == Some("center") {
        attributes.take("fig-align");
    }
    unused::report(&attributes, builder);
}

fn is_length(value: &str) -> bool {
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    value == "auto" || (unit.len() < value.len() && UNITS.contains(&unit))
}

/// Makes a figure of the last node, which is an image.
pub fn wrap_image(nodes: &mut Prose, target: Option<usize>) {
    if let Some(Node::Image(image)) = nodes.last() {
        let caption = image.alt.clone();
        let content = nodes.split_off(nodes.len() - 1);
        nodes.push(Node::Captioned { target, caption, content });
    }
}

/// Finds the figures in the paragraph that has just ended. With `is_implicit`, an image that has
/// a text and is alone in it is one, as in Pandoc.
pub fn end_paragraph(nodes: &mut Prose, start: usize, is_implicit: bool) {
    let image = match &nodes[start + 1..] {
        [Node::Image(image), _] => image,
        [Node::Captioned { content, .. }, _] if let [Node::Image(image)] = &content[..] => image,
        [Node::LinkStart { .. }, _, Node::LinkEnd, _] => {
            return frame_link(nodes, start, is_implicit);
        }
        _ => return lift_out_of_paragraph(nodes, start),
    };
    let is_in_margin = image.is_in_margin;
    if (is_implicit || image.is_figure || is_in_margin) && !image.alt.is_empty() {
        let end = nodes.pop();
        wrap_image(nodes, None);
        nodes.extend(end);
    }
    lift_out_of_paragraph(nodes, start);
    if is_in_margin {
        nodes.insert(start, Node::BoxStart(Div { is_in_margin, ..Div::default() }));
        nodes.push(Node::BoxEnd);
    }
}

/// If the link that is all of the paragraph holds a figure, the figure goes around the link.
fn frame_link(nodes: &mut Prose, start: usize, is_implicit: bool) {
    let content = start + 2;
    let (target, title) = match &mut nodes[content] {
        Node::Image(image) if (is_implicit || image.is_figure) && !image.alt.is_empty() => {
            (None, image.alt.clone())
        }
        Node::Captioned { target, caption, content: image } => {
            let frame = (*target, std::mem::take(caption));
            nodes[content] = image.remove(0);
            frame
        }
        _ => return,
    };
    nodes.insert(
        start,
        Node::BoxStart(Div { kind: DivKind::Float, target, title, ..Div::default() }),
    );
    nodes.push(Node::BoxEnd);
}

/// Splits the paragraph that has just ended at its figures, which HTML does not allow in one.
fn lift_out_of_paragraph(nodes: &mut Prose, start: usize) {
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
