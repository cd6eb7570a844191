//! A block of code: a cell, a listing, maths or HTML.

use super::builder::ParseInline;
use super::{PostBuilder, algorithms, cells, html, line_blocks, tokens, unused};
use crate::diagnostic::Span;
use crate::post::cell::fence::{self, Fence};
use crate::post::cell::option_lines;
use crate::post::model::{Attributes, Div, DivKind, Kind, Node, Prose, Role};
use crate::post::scan::{attributes, condition};
use crate::post::settings::unsupported::{self, no_effect};
use crate::post::syntax::yaml;
use crate::post::{Problems, Snippet};
use pulldown_cmark::Event;
use std::ops::Range;

/// Blocks that mdBook's preprocessors turn into boxes and diagrams.
const OF_PREPROCESSORS: [&str; 4] = ["admonish", "mermaid", "plantuml", "bob"];

/// The words after a fence, without their condition.
pub struct Info {
    words: String,
    attributes: Attributes,
    pub is_hidden: bool,
}

impl Info {
    pub fn parse(info: &Snippet, block: Span, problems: &mut Problems) -> Info {
        // A test's name is free text, so there attributes start only at a brace.
        let is_test = info.text.split([' ', ',']).any(|word| word == "test");
        let length = info.text.len();
        let name_length = if is_test { info.text.find('{').unwrap_or(length) } else { 0 };
        let (name, rest) = info.text.split_at(name_length);
        let mut attributes = attributes::parse(info, name_length..length);
        condition::remove_from(&mut attributes);
        let is_hidden = attributes.take_class("hidden");
        let Some(condition) = condition::parse_or_hide(rest, block, problems) else {
            return Info { words: info.text.clone(), attributes, is_hidden };
        };
        let rest = if condition.has_other_attributes() { &condition.rest } else { "" };
        let is_hidden = is_hidden || !condition.is_shown;
        Info { words: format!("{name}{rest}"), attributes, is_hidden }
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
    mut info: Info,
    block: Span,
    code: &Snippet,
    parse_inline: ParseInline,
    builder: &mut PostBuilder,
) -> Prose {
    let mut nodes = match fence::parse(&info.words) {
        Ok(Fence::Cell(role)) => {
            let index = cells::add(role, block, code, parse_inline, builder);
            cells::set_edition(index, &info.words, builder);
            cells::name_listing(&builder.post.cells[index], &mut info.attributes);
            vec![Node::Cell(index)]
        }
        Ok(Fence::Listing(language)) if language == "pseudocode" => {
            return pseudocode(code, &info.attributes, parse_inline, builder);
        }
        Ok(Fence::Listing(language)) => {
            if OF_PREPROCESSORS.contains(&language.as_str())
                && !builder.is_hiding
                && !info.is_hidden
            {
                let message = format!("a `{language}` block is shown as code");
                let hint = "write a callout or link to an image, or mark the block as `text`";
                builder.problems.notice(block, message, hint);
            }
            vec![Node::Listing { language, code: shown_lines(&code.text, &mut info.attributes) }]
        }
        Ok(Fence::Maths) => {
            let formula = tokens::formula_of(vec![(code.clone(), None)], true, block, builder);
            return vec![Node::Formula(formula)];
        }
        Ok(Fence::Html) => return html::parse(code, builder),
        Ok(Fence::OtherFormat) => {
            builder.leave_out_raw(block);
            return Prose::new();
        }
        Err(mistake) => {
            builder.add_fatal(block, mistake.message, &mistake.hint);
            return vec![Node::Cell(cells::add(Role::Ignore, block, code, parse_inline, builder))];
        }
    };
    for div in frames(info.attributes, parse_inline, builder) {
        nodes.insert(0, Node::BoxStart(div));
        nodes.push(Node::BoxEnd);
    }
    nodes
}

/// The boxes that a block's file name, label and caption put around it, the innermost first.
fn frames(
    mut attributes: Attributes,
    parse_inline: ParseInline,
    builder: &mut PostBuilder,
) -> Vec<Div> {
    let mut frames = Vec::new();
    if let Some(name) = attributes.take("filename").or_else(|| attributes.take("title")) {
        let title = vec![Node::Markdown(Event::Code(name.text.into()))];
        frames.push(Div { kind: DivKind::File, title, ..Div::default() });
    }
    let target = builder.add_label_of(&attributes);
    let caption = attributes.take("lst-cap").or_else(|| attributes.take("caption"));
    let is_in_margin = attributes.take_margin();
    if target.is_some() || caption.is_some() || is_in_margin {
        let kind = target.and_then(|target| builder.post.targets[target].kind);
        let kind = match kind {
            Some(kind) if !Kind::is_float(kind) => DivKind::Statement,
            None if caption.is_none() => DivKind::Group,
            _ => DivKind::Float,
        };
        let title = caption.map_or(Prose::new(), |caption| parse_inline(&caption, builder));
        frames.push(Div { kind, target, title, is_in_margin, ..Div::default() });
    }
    // The other classes name a language.
    attributes
        .classes
        .retain(|it| unsupported::is_class_for_looks(it) || unsupported::is_hiding_class(it));
    attributes.take("shortcodes");
    unused::report(&attributes, builder);
    frames
}

/// Without the lines that mdBook's `hidelines=PREFIX` hides.
fn shown_lines(code: &str, attributes: &mut Attributes) -> String {
    let Some(value) = attributes.take("hidelines") else { return code.to_string() };
    let prefix = value.text.split(',').find(|prefix| !prefix.is_empty()).unwrap_or(",");
    code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(prefix)).collect()
}

/// A block as Quarto's extension for pseudo-code has it, with `#| label:` at its top.
fn pseudocode(
    code: &Snippet,
    attributes: &Attributes,
    parse_inline: ParseInline,
    builder: &mut PostBuilder,
) -> Prose {
    let (options, start) = option_lines::split(code);
    let mut label = builder.add_label_of(attributes);
    for field in yaml::fields(&options, &mut builder.problems) {
        if field.key != "label" {
            builder.problems.notice(field.span, no_effect(&field.key), "delete it");
        } else if let Some(id) = builder.problems.ok_or_report(field.word()) {
            label = Some(builder.add_label(id, field.span));
        }
    }
    let code = code.slice(start..code.text.len());
    if code.text.contains("\\begin{algorithm") {
        return algorithms::parse(&code, label, parse_inline, builder);
    }
    algorithms::boxed(line_blocks::of_code(&code, builder), label, Prose::new(), builder)
}
