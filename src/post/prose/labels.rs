//! What `{#label}` and other attributes belong to: a heading, an image, a link or a formula.

use super::{PostBuilder, equations, figures, unused};
use crate::diagnostic::Span;
use crate::post::model::{
    Attributes, DivKind, Heading, Kind, Node, Prose, Target, plain_text_before_run,
};
use pulldown_cmark::{Event, Tag};

/// Gives attributes to the image, link, code or display formula before them. With none, they stay
/// a node.
pub fn attach(
    mut attributes: Attributes,
    nodes: &mut Prose,
    is_in_image: bool,
    builder: &mut PostBuilder,
) {
    let owner = nodes.iter().rposition(|node| !node.is_blank()).unwrap_or(0);
    let (is_adjacent, has_id) = (owner + 1 == nodes.len(), attributes.id.is_some());
    let mut target = None;
    match nodes.get_mut(..=owner).unwrap_or_default() {
        [.., Node::Image(image)] => {
            if !is_in_image {
                target = builder.add_label_of(&attributes);
            }
            figures::take_attributes(image, attributes, builder);
        }
        [.., Node::LinkEnd | Node::Markdown(Event::Code(_))] if is_adjacent && !has_id => {
            // Pandoc writes these itself, after an address in angle brackets.
            attributes.classes.retain(|class| class != "uri" && class != "email");
            unused::report(&attributes, builder);
        }
        [.., Node::Formula(formula)] if formula.display && has_id => {
            equations::label(formula, &attributes, builder);
            unused::report(&attributes, builder);
        }
        // LaTeX's authors put the label on the line below.
        [.., Node::Heading { target, .. }, Node::Markdown(Event::Start(Tag::Paragraph))]
            if attributes.text.starts_with('\\') && !builder.post.targets[*target].labelled =>
        {
            let target = &mut builder.post.targets[*target];
            (target.id, target.labelled) = (attributes.id.unwrap_or_default(), true);
        }
        _ => return nodes.push(Node::Attributes(attributes)),
    }
    nodes.truncate(owner + 1);
    if target.is_some() {
        figures::wrap_image(nodes, target);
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
    let mut attributes = take_attributes(&mut content);
    // Markdown takes a closing `##` off only at the very end, and not before attributes.
    if !attributes.text.is_empty()
        && let Some(Node::Markdown(Event::Text(words))) = content.last_mut()
        && let Some(bare) = words.trim_end_matches('#').strip_suffix(' ')
    {
        *words = bare.to_string().into();
    }
    let (unnumbered, unlisted) =
        (attributes.take_class("unnumbered"), attributes.take_class("unlisted"));
    unused::report(&attributes, builder);
    if let Some(Node::BoxStart(div)) = nodes.last_mut()
        && div.title.is_empty()
        && (div.collapsed.is_some()
            || matches!(div.kind, DivKind::Statement | DivKind::Callout(_) | DivKind::Proof(_)))
    {
        div.title = content;
        div.target = div.target.or_else(|| builder.add_anchor_of(&attributes));
        return;
    }
    let words = plain_text_before_run(&content);
    let target = builder.add_target(Target {
        labelled: attributes.id.is_some(),
        id: attributes.id.unwrap_or_default(),
        kind: Some(Kind::Section),
        heading: Some(Heading { level, words, unnumbered, unlisted }),
        span,
        ..Target::default()
    });
    nodes.push(Node::Heading { level, target, content });
}

/// Makes the heading that begins at `start` the start of a tab.
pub fn end_tab_title(nodes: &mut Prose, start: usize, builder: &mut PostBuilder) {
    let mut title = nodes.split_off(start + 1);
    nodes.pop();
    let mut attributes = take_attributes(&mut title);
    let is_chosen = attributes.take_class("active");
    attributes.take_class("unnumbered");
    attributes.take_class("unlisted");
    unused::report(&attributes, builder);
    nodes.push(Node::Tab { title, target: builder.add_anchor_of(&attributes), is_chosen });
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
