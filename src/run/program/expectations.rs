//! What each test of a post must do to pass, and the edits by which the running post tells.

use super::assertions::{Assertions, Macros, is_dropped_claim, own_code};
use super::edit::Edit;
use super::helpers::{Code, Scope};
use super::shape::Shape;
use super::test_functions::{TestFunction, enable_cfg_test};
use super::threads::{Threads, handles_panics};
use super::tokens::Tokens;
use crate::cell::event::Reached;
use crate::diagnostic::Span;
use crate::post::{Post, Role};
use std::collections::HashSet;
use std::ops::Range;

pub struct Expectation {
    pub name: String,
    pub span: Span,
    pub is_empty: bool,
    /// An assertion of its own if it has any, else one of a helper's if those have any.
    pub must_reach: Reached,
    /// An `all` or `any` whose result it drops.
    pub dropped_claim: Option<Span>,
    /// It joins threads, so their panics are its own business.
    pub joins: bool,
    /// It must panic, with this text in the message.
    pub panics_with: Option<String>,
}

/// The tests of one cell.
#[derive(Default)]
pub struct Expectations {
    /// For a `test` fence.
    pub fence: Option<Expectation>,
    pub functions: Vec<Expectation>,
    pub threads: Threads,
}

pub struct TestPlan {
    /// One for each cell.
    pub expectations: Vec<Expectations>,
    pub edits: Vec<Vec<Edit>>,
    pub spawns_threads: bool,
}

impl TestPlan {
    pub fn new(post: &Post, shapes: &[Shape], cells: &[Tokens]) -> TestPlan {
        let says = |wanted: &[&str]| {
            cells.iter().any(|cell| cell.words.windows(wanted.len()).any(|words| words == wanted))
        };
        let spawns_threads = says(&["spawn"]) || says(&["spawn_scoped"]);
        let mut plan = TestPlan { expectations: Vec::new(), edits: Vec::new(), spawns_threads };
        plan.expectations.resize_with(cells.len(), Expectations::default);
        plan.edits.resize_with(cells.len(), Vec::new);
        let has_functions = shapes.iter().any(|shape| !shape.tests.found.is_empty());
        let has_fences = post.cells.iter().any(|cell| matches!(cell.role, Role::Test(_)));
        if has_functions || has_fences || spawns_threads {
            plan.add_tests(post, shapes, cells, !says(&["fn", "all"]) && !says(&["fn", "any"]));
        }
        for (index, tokens) in cells.iter().enumerate() {
            plan.expectations[index].threads = Threads::of(&post.cells[index].code, tokens);
            // A cell with code for both cases runs as it does outside tests.
            if has_functions && !tokens.words.windows(3).any(|words| words == ["not", "(", "test"])
            {
                plan.edits[index].extend(enable_cfg_test(tokens, &(0..usize::MAX)));
            }
        }
        plan
    }

    /// With `knows_claims`, no `all` or `any` is the post's own.
    fn add_tests(&mut self, post: &Post, shapes: &[Shape], cells: &[Tokens], knows_claims: bool) {
        let macros = Macros::of(cells);
        let find = |(tokens, shape): (_, &Shape)| Assertions::find(tokens, shape.has_main, &macros);
        let all: Vec<_> = cells.iter().zip(shapes).map(find).collect();
        let (mut shared, mut helpers_join) = (Scope::default(), false);
        for (index, (cell, shape)) in post.cells.iter().zip(shapes).enumerate() {
            let (tokens, assertions, whole) = (&cells[index], &all[index], 0..cell.code.text.len());
            let code = |bytes: &Range<usize>| Code { tokens, assertions, bytes: bytes.clone() };
            let joins = |bytes: &Range<usize>| handles_panics(&tokens.words[tokens.within(bytes)]);
            let mut apart = Scope::default();
            let scope = if shape.has_main { &mut apart } else { &mut shared };
            scope.add(&shape.helpers, &code(&whole));
            let helper_joins = helpers_join || shape.helpers.iter().any(|it| joins(&it.body));

            let mut all_own = HashSet::new();
            let mut expect = |name: &str, span, bytes: &Range<usize>| {
                let own = own_code(tokens, bytes);
                let has_own = own.iter().any(|&at| assertions.is_at(at));
                let must_reach = if has_own && !assertions.any_quoted(&tokens.within(bytes)) {
                    Reached::OwnAssertion
                } else if scope.asserts(code(bytes)) {
                    Reached::Assertion
                } else {
                    Reached::Nothing
                };
                let dropped = own.iter().find(|&&at| knows_claims && is_dropped_claim(tokens, at));
                let dropped_claim = dropped.map(|&at| cell.code.span(tokens.bytes(at, at)));
                all_own.extend(own);
                let (name, joins) = (name.to_string(), helper_joins || joins(bytes));
                let (is_empty, panics_with) = (shape.is_idle, None);
                Expectation { name, span, is_empty, must_reach, dropped_claim, joins, panics_with }
            };
            let function = |test: &TestFunction| Expectation {
                is_empty: test.is_empty,
                panics_with: test.panics_with.clone(),
                ..expect(&test.name, cell.code.span(test.place.clone()), &test.body)
            };
            self.expectations[index].functions = shape.tests.found.iter().map(function).collect();
            if let Role::Test(name) = &cell.role {
                self.expectations[index].fence = Some(expect(name, cell.span, &whole));
            }

            let edits = &mut self.edits[index];
            edits.extend(assertions.edits(tokens, &all_own, self.spawns_threads));
            let asserting = shape.helpers.iter().filter(|it| scope.asserts(code(&it.body)));
            edits.extend(asserting.filter_map(|helper| helper.mark()));
            if cell.role == Role::Run {
                helpers_join = helper_joins;
            } else {
                scope.remove(&shape.helpers);
            }
        }
    }
}
