//! The title and what stands under it. They are read last, since their values see all the cells.

use super::PostBuilder;
use super::parser::{parse_blocks, parse_inline};
use crate::post::Snippet;
use crate::post::model::{Node, Post};
use crate::post::syntax::markdown::Dialect;
use pulldown_cmark::Event;

pub fn parse_header(builder: &mut PostBuilder) {
    builder.is_past_body = true;
    if let Some(summary) = builder.post.front.summary.take() {
        builder.post.summary = parse_inline(&summary, builder);
    }
    if let Some(subtitle) = builder.post.front.subtitle.take() {
        builder.post.subtitle = parse_inline(&subtitle, builder);
    }
    if let Some(text) = builder.post.front.abstract_.take() {
        builder.post.abstract_ = parse_blocks(&text, builder);
    }
    if let Some(equation) = builder.post.front.equation.take() {
        builder.post.equation = parse_inline(&as_display_formula(&equation), builder);
    }
    match builder.post.front.title.take() {
        Some(title) => builder.post.title = parse_inline(&title, builder),
        None if builder.dialect() == Dialect::Pandoc && has_several_chapters(&builder.post) => {}
        None => promote_first_heading(&mut builder.post),
    }
}

/// Then the first is counted with the others, and is no title.
fn has_several_chapters(post: &Post) -> bool {
    let headings = post.targets.iter().filter_map(|target| target.heading.as_ref());
    headings.filter(|heading| heading.level == 1 && !heading.unnumbered).count() > 1
        && post.front.defaults.number_sections == Some(true)
}

/// A `#` heading that comes before all others is the title, and leaves the body.
fn promote_first_heading(post: &mut Post) {
    let Some(first) = post.body.iter_mut().find(|node| matches!(node, Node::Heading { .. })) else {
        return;
    };
    if let Node::Heading { level: 1, target, content } = first {
        post.title = std::mem::take(content);
        post.title_target = Some(*target);
        if let Some(heading) = &mut post.targets[*target].heading {
            heading.level = 0;
        }
        *first = Node::Markdown(Event::Text("".into()));
    }
}

/// `equation` is bare TeX, but authors also write it between delimiters.
fn as_display_formula(equation: &Snippet) -> Snippet {
    let text = equation.text.as_str();
    let delimited = |(open, close): &(&str, &str)| {
        text.len() >= 2 * open.len() && text.starts_with(open) && text.ends_with(close)
    };
    let delimiters = [("$$", "$$"), ("$", "$"), ("\\[", "\\]"), ("\\(", "\\)")];
    let margin = delimiters.into_iter().find(delimited).map_or(0, |(open, _)| open.len());
    let mut formula = Snippet::default();
    formula.push_generated("$$ ", equation.locate(0));
    formula.push_from(equation, margin..text.len() - margin);
    // A line break ends a comment on the last line.
    let closer = if text.contains('%') { "\n$$" } else { " $$" };
    formula.push_generated(closer, equation.locate(0));
    formula
}
