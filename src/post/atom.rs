//! Turns what the scanner found into nodes.

use super::scan::{ATTRIBUTE, Atom, Kind};
use super::{Attributes, Formula, Link, Mention, Node, Reader, Snippet, Step, Value};
use super::{MAX_FORMULA, fence, kind_of, mention, tex};
use crate::diagnostic::Span;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

impl Reader<'_> {
    pub(super) fn formula(&mut self, text: &Snippet, atom: &Atom) -> Node {
        let Kind::Formula { tex, display, values } = &atom.kind else { unreachable!() };
        let quotes = quote_depth(text, atom);
        let (mut pieces, mut from) = (Vec::new(), tex.start);
        for value in values {
            let before = unquoted(text, from..value.range.start, quotes);
            pieces.push((before, Some(self.value(text, value, false))));
            from = value.range.end;
        }
        pieces.push((unquoted(text, from..tex.end, quotes), None));
        self.formula_of(pieces, *display, text.span(atom.range.clone()))
    }

    pub(super) fn formula_of(
        &mut self,
        mut pieces: Vec<(Snippet, Option<usize>)>,
        display: bool,
        span: Span,
    ) -> Node {
        if pieces.iter().map(|(tex, _)| tex.text.len()).sum::<usize>() > MAX_FORMULA {
            let message = format!("a formula is limited to {MAX_FORMULA} bytes");
            self.problems.add(span, message, "split it, or see whether its end is missing");
            pieces.clear();
        }
        let pieces = tex::pieces_without_comments(pieces);
        Node::Formula(Formula { pieces, display, target: None })
    }

    pub(super) fn value(&mut self, text: &Snippet, atom: &Atom, in_table: bool) -> usize {
        let Kind::Value { ticks } = atom.kind else { unreachable!() };
        let code = unquoted(
            text,
            atom.range.start + ticks..atom.range.end - ticks,
            quote_depth(text, atom),
        );
        let (head, rest) = code.text.split_once('}').expect("the scanner saw a brace");
        let span = text.span(atom.range.clone());
        let mut from = code.text.len() - rest.trim_start().len();
        let mut expression = Snippet::default();
        // In a table GitHub wants `\|`, and authors have the habit.
        for (at, _) in code.text.match_indices("\\|").filter(|(at, _)| in_table && *at > head.len())
        {
            expression.push_from(&code, from..at);
            from = at + 1;
        }
        expression.push_from(&code, from..code.text.len());

        let unchecked = head.contains("unchecked");
        let head = head.replace(", unchecked", "").replace(",unchecked", "");
        let (words, spec) = head.split_once(':').map_or((&*head, None), |(a, b)| (a, Some(b)));
        if !fence::is_rust(words.trim().trim_start_matches('{').trim())
            || spec.is_some_and(|spec| spec.contains(['{', '"', '\\']))
        {
            let hint = "write `{rust}`, `{rust:.3e}` or `{rust,unchecked}`";
            self.problems.add(span, format!("cannot read `{}}}`", head.trim()), hint);
            self.post.runnable = false;
        }
        let spec = spec.filter(|spec| !spec.is_empty()).map(String::from);
        let value = Value { expression, spec, recorded: !unchecked, at_end: self.at_end, span };
        self.post.values.push(value);
        self.post.steps.push(Step::Value(self.post.values.len() - 1));
        self.post.values.len() - 1
    }

    pub(super) fn mention(&mut self, text: &Snippet, atom: &Atom) -> Node {
        let bracketed = text.text[atom.range.clone()].starts_with('[');
        let margin = usize::from(bracketed);
        let inside = atom.range.start + margin..atom.range.end - margin;
        let inside = unquoted(text, inside, quote_depth(text, atom));
        let mut items = mention::items(&inside.text).unwrap_or_default();
        for item in &mut items {
            item.span = inside.span(item.span.start..item.span.end);
        }
        let references = items.iter().filter(|item| kind_of(&item.key).is_some());
        self.post
            .references
            .extend(references.map(|item| Link { to: item.key.clone(), span: item.span }));
        Node::Mention(Mention { bracketed, items })
    }
}

pub(super) fn attributes(text: &Snippet, range: Range<usize>) -> Attributes {
    static ONE: LazyLock<Regex> = LazyLock::new(|| Regex::new(ATTRIBUTE).unwrap());
    let written = &text.text[range.clone()];
    let mut attributes =
        Attributes { text: written.to_string(), span: text.span(range), ..Attributes::default() };
    for found in ONE.captures_iter(written) {
        let part = |index| found.get(index).map(|part| part.as_str().to_string());
        match (part(1), part(2), part(3)) {
            (Some(id), ..) => attributes.id = Some(id.trim_end_matches(',').into()),
            (_, Some(class), _) => attributes.classes.push(class),
            (.., Some(key)) => {
                attributes.pairs.extend((4..=6).find_map(part).map(|value| (key, value)))
            }
            _ => attributes.classes.push("unnumbered".into()),
        }
    }
    attributes
}

/// How many block quotes a piece of several lines stands in.
fn quote_depth(text: &Snippet, atom: &Atom) -> usize {
    if !text.text[atom.range.clone()].contains('\n') {
        return 0;
    }
    let line = text.text[..atom.range.start].rsplit('\n').next().unwrap_or_default();
    line.chars()
        .take_while(|&c| " \t>-*+.)".contains(c) || c.is_ascii_digit())
        .filter(|&c| c == '>')
        .count()
}

/// A stretch of `text` without the `>` marks that start its later lines.
fn unquoted(text: &Snippet, range: Range<usize>, quotes: usize) -> Snippet {
    let whole = text.slice(range);
    let mut result = whole.slice(0..0);
    for (start, line) in whole.lines() {
        let mut rest = line;
        for _ in 0..if start == 0 { 0 } else { quotes } {
            rest = rest.trim_start_matches([' ', '\t']).strip_prefix('>').unwrap_or(rest);
        }
        result.push_from(&whole, start + line.len() - rest.len()..start + line.len());
    }
    result
}
