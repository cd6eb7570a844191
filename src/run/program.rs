//! A post's code, vetted and in the forms that it may be compiled in.

use super::generate::Writer;
use super::shape::{self, Shape};
use super::sharing::can_share_crate;
use super::tokens::Tokens;
use super::verdicts::{Expectations, Plan};
use crate::cell::event::Site;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::disk::Digest;
use crate::post::rust::{self};
use crate::post::{Cell, Post, Problems, Role, Snippet};
use std::collections::BTreeSet;

/// rustc takes quadratic time over one long function, so a long post is cut into several.
const CELLS_PER_FUNCTION: usize = 50;

pub struct Program {
    pub(super) code: Snippet,
    /// The same in one function. Borrows that span a cut compile only in this form.
    pub(super) uncut: Option<Snippet>,
    /// For each `compile_fail` cell: its index, and the cells above with it at the end.
    pub(super) refutations: Vec<(usize, Snippet)>,
    /// Whether it may share a crate with other posts.
    pub(super) sociable: bool,
    /// The tests of each cell.
    pub(super) expectations: Vec<Expectations>,
}

impl Program {
    pub fn new(post: &Post, source: &Source) -> Result<Program, Vec<Diagnostic>> {
        let mut problems = Problems::new(source);
        let checked = post
            .cells
            .iter()
            .filter(|cell| !matches!(cell.role, Role::Ignore | Role::CompileFail(_)));
        let code =
            checked.map(|cell| &cell.code).chain(post.values.iter().map(|value| &value.expression));
        for code in code {
            if let Some((range, message)) = shape::imbalance(&code.text) {
                problems.found.push(source.error(code.span(range), message));
            }
        }
        let tokens: Vec<_> =
            post.cells.iter().map(|cell| Tokens::new(compiled_code(cell))).collect();
        let shape = |(cell, tokens)| Shape::of(compiled_code(cell), tokens);
        let shapes: Vec<_> = post.cells.iter().zip(&tokens).map(shape).collect();
        refuse_unrunnable_tests(post, &shapes, &mut problems);
        if problems.found.is_empty() {
            refuse_ambiguous_names(post, &shapes, &mut problems);
        }
        if !problems.found.is_empty() {
            return Err(problems.found);
        }

        let plan = Plan::new(post, &shapes, &tokens);
        let values = Vec::from_iter(post.values.iter().map(|it| Tokens::new(&it.expression.text)));
        let all_code: Vec<_> = tokens.iter().chain(&values).collect();
        let write =
            |cut_every, refuted| Writer::new(post, &shapes, &plan).module(cut_every, refuted);
        let must_fail = post
            .cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| matches!(cell.role, Role::CompileFail(_)));
        let code = write(CELLS_PER_FUNCTION, None);
        Ok(Program {
            uncut: (post.cells.len() > CELLS_PER_FUNCTION).then(|| write(usize::MAX, None)),
            refutations: must_fail
                .map(|(index, _)| (index, write(usize::MAX, Some(index))))
                .collect(),
            sociable: can_share_crate(&all_code, &post.front.shared.dependencies),
            expectations: plan.expectations,
            code,
        })
    }

    /// A digest of all that the post computes, which no reformatting or rewording changes.
    pub fn fingerprint(post: &Post) -> Digest {
        let running = post.cells.iter().filter(|cell| cell.role != Role::Ignore);
        let cells = running.map(|cell| {
            (rust::canonical(&cell.code.text), cell.options.record, cell.shows_output())
        });
        let values = post.values.iter().filter(|value| value.recorded);
        let values = values.map(|value| rust::canonical(&value.expression.text));
        Digest::of(&(Vec::from_iter(cells), BTreeSet::from_iter(values)))
    }

    /// A way from the positions that the running program reports to the author's own.
    pub(super) fn locator(&self, uncut: bool) -> impl Fn(Site) -> Option<Span> + use<'_> {
        let code = self.uncut.as_ref().filter(|_| uncut).unwrap_or(&self.code);
        let lines = Source::new("", &code.text);
        move |site| {
            let start = Some(lines.offset_of(site.line, site.column)).filter(|_| site.line > 0)?;
            let word = code.text[start..].find(|c: char| !c.is_alphanumeric() && !"_!".contains(c));
            Some(code.span(start..start + word.unwrap_or(0)))
        }
    }
}

/// Empty for a cell that is not compiled, or whose brackets do not match.
fn compiled_code(cell: &Cell) -> &str {
    if cell.role == Role::Ignore || shape::imbalance(&cell.code.text).is_some() {
        return "";
    }
    &cell.code.text
}

fn refuse_unrunnable_tests(post: &Post, shapes: &[Shape], problems: &mut Problems) {
    for (cell, shape) in post.cells.iter().zip(shapes) {
        if !matches!(cell.role, Role::CompileFail(_)) {
            for (range, why) in &shape.tests.refused {
                problems.add(cell.code.span(range.clone()), "this test cannot be run", why);
            }
        }
    }
}

/// The summary stands at the top and sees the end, so a reader cannot tell which binding it means.
fn refuse_ambiguous_names(post: &Post, shapes: &[Shape], problems: &mut Problems) {
    let shared = post
        .cells
        .iter()
        .zip(shapes)
        .filter(|(cell, shape)| cell.role == Role::Run && !shape.has_main);
    let bound = shared.flat_map(|(cell, shape)| {
        shape.bound.iter().map(|(name, range)| (name, cell.code.span(range.clone())))
    });
    let bound: Vec<_> = bound.collect();
    for value in post.values.iter().filter(|value| value.at_end) {
        for name in shape::free_names(&value.expression.text) {
            let mut places = bound
                .iter()
                .filter(|(other, _)| *other == name)
                .map(|(_, span)| problems.source.place(*span));
            if let (Some(first), Some(second)) = (places.next(), places.next()) {
                let error = problems.source.error(
                    value.span,
                    format!("the cells bind `{name}` twice, so it is ambiguous here"),
                );
                let error = error.at(first.label("bound here")).at(second.label("and here"));
                problems.found.push(error.hint("give the value that you mean a name of its own"));
            }
        }
    }
}
