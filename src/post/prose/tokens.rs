//! The nodes of formulas and values.

use super::{PostBuilder, equations};
use crate::diagnostic::Span;
use crate::post::Snippet;
use crate::post::cell::fence;
use crate::post::limits::MAX_FORMULA;
use crate::post::model::{Formula, Link, Node, Step, Value};
use crate::post::scan::{FormulaToken, ValueToken};
use crate::post::syntax::markdown::{quote_depth, unquoted, without_escapes};
use crate::post::syntax::{latex, tex};
use pulldown_cmark::Event;
use std::ops::Range;

/// The formula that stands at `range`, delimiters included.
pub fn formula(
    text: &Snippet,
    range: Range<usize>,
    token: &FormulaToken,
    builder: &mut PostBuilder,
) -> Node {
    let depth = quote_depth(&text.text, range.clone());
    let (mut pieces, mut from) = (Vec::new(), token.tex.start);
    for inner in &token.values {
        let before = unquoted(text, from..inner.range.start, depth);
        pieces.push((before, Some(value(text, inner, Bars::Plain, builder))));
        from = inner.range.end;
    }
    pieces.push((unquoted(text, from..token.tex.end, depth), None));
    if token.is_escaped {
        pieces.iter_mut().for_each(|(tex, _)| *tex = without_escapes(tex));
    }
    let is_bare = token.tex == range;
    Node::Formula(Formula {
        is_bare,
        ..formula_of(pieces, token.display, text.span(range), builder)
    })
}

pub fn formula_of(
    mut pieces: Vec<(Snippet, Option<usize>)>,
    display: bool,
    span: Span,
    builder: &mut PostBuilder,
) -> Formula {
    if pieces.iter().map(|(tex, _)| tex.text.len()).sum::<usize>() > MAX_FORMULA {
        let message = format!("a formula is limited to {MAX_FORMULA} bytes");
        builder.problems.add(span, message, "split it, or see whether its end is missing");
        pieces.clear();
    }
    if let Some(percent) = tex::percent_sign(&pieces) {
        let hint = "write `\\%` for a percent sign, or put a space before a comment";
        builder.problems.add(
            percent,
            "this `%` starts a comment, which hides the rest of its line",
            hint,
        );
    }
    let pieces = tex::pieces_without_comments(pieces);
    let mut formula = Formula { pieces, display, ..Formula::default() };
    equations::read(&mut formula, span, builder);
    formula
}

/// The nodes of a `\ref{x}` or the like that is `written` in prose.
pub fn reference(written: &str, span: Span, builder: &mut PostBuilder) -> Vec<Node> {
    let text = |words: &'static str| Node::Markdown(Event::Text(words.into()));
    let mut nodes = Vec::new();
    let latex::Reference { labels, form, .. } =
        latex::reference_at(written, 0).expect("the scanner saw one");
    for (index, label) in labels.iter().enumerate() {
        if index > 0 {
            nodes.push(text(if index + 1 == labels.len() { " and " } else { ", " }));
        }
        builder.post.references.push(Link { to: label.clone(), span });
        nodes.push(Node::Reference { label: label.clone(), form });
    }
    nodes
}

/// How a `|` is written in a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Bars {
    Plain,
    /// As `|` or `\|`. In a table GitHub needs the backslash, so authors write it.
    MaybeEscaped,
}

/// Adds a value to the post, and returns its index.
pub fn value(text: &Snippet, token: &ValueToken, bars: Bars, builder: &mut PostBuilder) -> usize {
    let code = unquoted(text, token.code.clone(), quote_depth(&text.text, token.range.clone()));
    let (head, rest) = code.text.split_once('}').expect("the scanner saw a brace");
    let mut from = code.text.len() - rest.trim_start().len();
    let mut expression = Snippet::default();
    if bars == Bars::MaybeEscaped {
        for (backslash, _) in code.text.match_indices("\\|").filter(|(at, _)| *at > head.len()) {
            expression.push_from(&code, from..backslash);
            from = backslash + 1;
        }
    }
    expression.push_from(&code, from..code.text.len());

    let span = text.span(token.range.clone());
    let recorded = !head.contains("unchecked");
    let head = head.replace(", unchecked", "").replace(",unchecked", "");
    let (language, spec) = head.split_once(':').unwrap_or((&head, ""));
    let language = language.trim().trim_start_matches('{').trim();
    if !fence::is_rust(language) || spec.contains(['{', '"', '\\']) {
        let hint = "write `{rust}`, `{rust:.3e}` or `{rust,unchecked}`";
        builder.add_fatal(span, format!("cannot read `{}}}`", head.trim()), hint);
    }
    let spec = if spec.is_empty() { None } else { Some(spec.to_string()) };

    let index = builder.post.values.len();
    let at_end = builder.is_past_body;
    builder.post.values.push(Value { expression, spec, recorded, at_end, span });
    builder.post.steps.push(Step::Value(index));
    index
}
