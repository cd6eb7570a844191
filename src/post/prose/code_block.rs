//! A block of code: a cell, a listing, maths or HTML.

use super::builder::ParseInline;
use super::{PostBuilder, html, tokens};
use crate::diagnostic::Span;
use crate::post::cell::fence::{self, Fence};
use crate::post::model::{Node, Prose, Role, Step, label_kind};
use crate::post::scan::condition;
use crate::post::{Problems, Snippet, cell};
use pulldown_cmark::Event;
use std::ops::Range;

/// The words after a fence, without their condition.
pub struct Info {
    pub words: String,
    pub is_hidden: bool,
}

impl Info {
    pub fn parse(info: &str, block: Span, problems: &mut Problems) -> Info {
        // A test's name is free text, so there a condition starts only at a brace.
        let is_test = info.split([' ', ',']).any(|word| word == "test");
        let name_length = if is_test { info.find('{').unwrap_or(info.len()) } else { 0 };
        let (name, attributes) = info.split_at(name_length);
        let Some(condition) = condition::parse_or_hide(attributes, block, problems) else {
            return Info { words: info.to_string(), is_hidden: false };
        };
        let rest = if condition.has_other_attributes() { &condition.rest } else { "" };
        Info { words: format!("{name}{rest}"), is_hidden: !condition.is_shown }
    }

    /// Whether the block is raw content for a format, such as `{=latex}`.
    pub fn is_raw(&self) -> bool {
        self.words.starts_with("{=")
    }
}

/// Takes the events up to the block's end, and gives its text without the marks of its containers.
pub fn collect_text<'e>(
    text: &Snippet,
    events: &mut impl Iterator<Item = (Event<'e>, Range<usize>)>,
) -> Snippet {
    let mut code = Snippet::default();
    while let Some((Event::Text(part), range)) = events.next() {
        if part.len() == range.len() {
            code.push_from(text, range);
        } else {
            code.push_generated(&part, text.locate(range.start));
        }
    }
    code
}

pub fn parse(
    info: &Info,
    block: Span,
    code: &Snippet,
    parse_inline: ParseInline,
    builder: &mut PostBuilder,
) -> Prose {
    let role = match fence::parse(&info.words) {
        Ok(Fence::Cell(role)) => role,
        Ok(Fence::Listing(language)) => {
            return vec![Node::Listing { language, code: code.text.clone() }];
        }
        Ok(Fence::Maths) => {
            return vec![tokens::formula_of(vec![(code.clone(), None)], true, block, builder)];
        }
        Ok(Fence::Html) => return html::parse(code, builder),
        Err(mistake) => {
            builder.add_fatal(block, mistake.message, &mistake.hint);
            Role::Ignore
        }
    };
    vec![Node::Cell(add_cell(role, block, code, parse_inline, builder))]
}

fn add_cell(
    role: Role,
    block: Span,
    code: &Snippet,
    parse_inline: ParseInline,
    builder: &mut PostBuilder,
) -> usize {
    let defaults = builder.post.front.defaults.options;
    let mut cell = cell::parse(role, block, code, defaults, &mut builder.problems);
    let index = builder.post.cells.len();
    // The cell's step comes before those of the values in its captions, which see its variables.
    if cell.role != Role::Ignore {
        builder.post.steps.push(Step::Cell(index));
    }
    if let Some((id, span)) = &cell.own_options.label {
        // A figure that is not on the page can be neither numbered nor referred to.
        let is_shown =
            if label_kind(id).is_some() { cell.shows_output() } else { cell.options.include };
        if is_shown {
            cell.target = Some(builder.add_label(id.clone(), *span));
        }
    }
    if cell.shows_output() {
        let mut caption = |text: &Option<Snippet>| match text {
            Some(text) => parse_inline(text, builder),
            None => Prose::new(),
        };
        cell.figure_caption = caption(&cell.own_options.figure_caption);
        cell.table_caption = caption(&cell.own_options.table_caption);
        cell.alt = caption(&cell.own_options.alt);
    }
    builder.post.cells.push(cell);
    index
}
