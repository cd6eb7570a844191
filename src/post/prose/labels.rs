//! What `{#label}` and other attributes belong to: a heading, an image, a link or a formula.

use super::{PostBuilder, figures};
use crate::diagnostic::Span;
use crate::post::model::{Attributes, Heading, Node, Prose, Target, plain_text_before_run};
use pulldown_cmark::Event;

/// Gives attributes to the image, link or display formula before them. With none, they stay a node.
pub fn attach(
    attributes: Attributes,
    nodes: &mut Prose,
    is_in_image: bool,
    builder: &mut PostBuilder,
) {
    let owner = nodes.iter().rposition(|node| !node.is_blank()).unwrap_or(0);
    let (is_adjacent, has_id) = (owner + 1 == nodes.len(), attributes.id.is_some());
    match nodes.get_mut(owner) {
        Some(Node::Image(image)) => image.attributes = attributes,
        Some(Node::LinkEnd) if is_adjacent && !has_id => {}
        Some(Node::Formula(formula)) if formula.display && has_id => {
            formula.target = builder.add_label_of(&attributes);
        }
        _ => return nodes.push(Node::Attributes(attributes)),
    }
    nodes.truncate(owner + 1);
    if !is_in_image {
        figures::wrap_labelled_image(nodes, builder);
    }
}

/// Makes one node of the heading that begins at `start`, or makes it the title of its box.
pub fn end_heading(
    nodes: &mut Prose,
    start: usize,
    level: usize,
    span: Span,
    builder: &mut PostBuilder,
) {
    let mut content = nodes.split_off(start + 1);
    nodes.pop();
    let attributes = take_attributes(&mut content);
    if let Some(Node::BoxStart(div)) = nodes.last_mut()
        && div.title.is_empty()
    {
        div.title = content;
        return;
    }
    let unnumbered = attributes.classes.iter().any(|class| class == "unnumbered");
    let target = builder.post.targets.len();
    builder.post.targets.push(Target {
        labelled: attributes.id.is_some(),
        id: attributes.id.unwrap_or_default(),
        heading: Some(Heading { level, words: plain_text_before_run(&content), unnumbered }),
        span,
        number: None,
    });
    nodes.push(Node::Heading { level, target, content });
}

/// Takes the attributes off the end of a heading or a caption.
pub fn take_attributes(content: &mut Prose) -> Attributes {
    let Some(Node::Attributes(attributes)) =
        content.pop_if(|last| matches!(last, Node::Attributes(_)))
    else {
        return Attributes::default();
    };
    if let Some(Node::Markdown(Event::Text(words))) = content.last_mut() {
        *words = words.trim_end().to_string().into();
    }
    attributes
}
