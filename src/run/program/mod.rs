//! A post's cells → the Rust that is compiled for it.
//!
//! Each cell's `tokens` and `shape` are read. Its `test_functions`, `assertions` and `debug_impls`
//! each ask for an `edit` of the author's code. Its tests have `expectations`, also of their `threads`.
//! `generate` writes the module, and `sharing` says whether it may be in one crate with others.
//! `cache` has what is particular to cells with `cache: true`.

mod assertions;
mod cache;
mod debug_impls;
mod derive_cache;
mod derives;
mod edit;
mod expectations;
mod generate;
mod helpers;
mod module;
pub mod portability;
mod shape;
mod sharing;
mod sites;
mod statements;
mod test_functions;
mod threads;
mod tokens;

pub(super) use assertions::is_assertion;
pub(super) use expectations::Expectation;
pub(super) use generate::POST_FOLDER;
pub(super) use module::Module;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::disk::Digest;
use crate::post::rust;
use crate::post::{Cell, Post, Problems, Role};
use cache::CachedCell;
use expectations::{Expectations, TestPlan};
use generate::{Layout, Writer};
use shape::Shape;
use sharing::can_share_crate;
pub(super) use sites::Sites;
use std::collections::BTreeSet;
use tokens::Tokens;

pub struct Program {
    pub(super) code: Module,
    /// The same in one function. Borrows that span a cut compile only in this form.
    pub(super) uncut: Option<Module>,
    pub(super) compile_fail_programs: Vec<CompileFail>,
    pub(super) can_share_crate: bool,
    pub cached_cells: Vec<CachedCell>,
    /// The tests of each cell.
    pub(super) expectations: Vec<Expectations>,
}

/// A `compile_fail` cell, after the cells above it.
pub(super) struct CompileFail {
    /// The cell's opening fence.
    pub span: Span,
    pub code: Module,
    /// Such as `E0382`.
    pub expected_error: Option<String>,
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
        let shapes = shapes_of(post, &tokens);
        refuse_unrunnable_tests(post, &shapes, &mut problems);
        let cached_cells = cache::find(post, &shapes, &tokens, &mut problems);
        if problems.found.is_empty() {
            refuse_ambiguous_names(post, &shapes, &mut problems);
        }
        if !problems.found.is_empty() {
            return Err(problems.found);
        }

        let plan = TestPlan::new(post, &shapes, &tokens);
        let values = Vec::from_iter(post.values.iter().map(|it| Tokens::new(&it.expression.text)));
        let all_code: Vec<_> = tokens.iter().chain(&values).collect();
        let write = |layout, failing| {
            Writer::new(post, &shapes, &plan, &cached_cells).module(layout, failing)
        };
        let mut compile_fail_programs = Vec::new();
        for (index, cell) in post.cells.iter().enumerate() {
            if let Role::CompileFail(expected_error) = &cell.role {
                let (code, expected_error) =
                    (write(Layout::default(), Some(index)), expected_error.clone());
                compile_fail_programs.push(CompileFail { span: cell.span, code, expected_error });
            }
        }
        let layout = Layout::of(post);
        let code = write(layout, None);
        Ok(Program {
            uncut: (layout != Layout::default()).then(|| write(Layout::default(), None)),
            compile_fail_programs,
            // The names of its types say whether a kept result fits.
            can_share_crate: cached_cells.is_empty()
                && code.cell_crates.is_empty()
                && can_share_crate(&all_code, &post.front.defaults.dependencies),
            expectations: plan.expectations,
            cached_cells,
            code,
        })
    }

    /// The program of a post that has one, as if no cell were cached and no function too long.
    /// Only so does a lint see each variable with all its uses.
    pub(super) fn as_written(post: &Post) -> Module {
        let tokens = Vec::from_iter(post.cells.iter().map(|it| Tokens::new(compiled_code(it))));
        let shapes = shapes_of(post, &tokens);
        let plan = TestPlan::new(post, &shapes, &tokens);
        Writer::new(post, &shapes, &plan, &[]).module(Layout::default(), None)
    }

    /// A digest of all that goes to the compiler, and of the errors that it must give.
    pub fn digest(&self) -> Digest {
        let failing = self.compile_fail_programs.iter();
        let failing: Vec<_> = failing.map(|cell| (&cell.code.text, &cell.expected_error)).collect();
        Digest::of(&(&self.code.text, failing))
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

    /// For each cell, a digest of its code and of that of the cells above.
    pub fn prefixes(post: &Post) -> Vec<Digest> {
        cache::prefixes(post)
    }

    pub(super) fn sites(&self, post: &Post, uncut: bool) -> Sites {
        let code = match &self.uncut {
            Some(code) if uncut => code,
            _ => &self.code,
        };
        Sites::new(post, code, self.cached_cells.last().map(|cell| cell.index))
    }

    pub(super) fn has_moved_cfg(&self, cfg: &str) -> bool {
        self.cached_cells.iter().flat_map(|cell| &cell.variables).any(|it| it.moved_cfg == cfg)
    }

    /// The `cfg` that leaves out the variable that a cached cell binds at this place in the post.
    pub(super) fn moved_cfg(&self, origin: usize) -> Option<&str> {
        let mut variables = self.cached_cells.iter().flat_map(|cell| &cell.variables);
        variables.find(|variable| variable.origin == origin).map(|found| found.moved_cfg.as_str())
    }
}

fn shapes_of(post: &Post, tokens: &[Tokens]) -> Vec<Shape> {
    let shape = |(cell, tokens)| Shape::of(compiled_code(cell), tokens);
    post.cells.iter().zip(tokens).map(shape).collect()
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
