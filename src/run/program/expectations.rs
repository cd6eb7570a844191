//! What each test of a post must do to pass, and the edits by which the running post tells.

use super::assertions::{self, Assertions, Code, Scope};
use super::caught;
use super::edit::Edit;
use super::shape::Shape;
use super::test_functions::{TestFunction, enable_cfg_test};
use super::tokens::Tokens;
use crate::diagnostic::Span;
use crate::post::{Post, Role};
use std::collections::HashSet;

pub struct Expectation {
    pub name: String,
    pub span: Span,
    pub is_empty: bool,
    /// It has assertions, in its own code or in a helper's, and so must reach one.
    pub asserts: bool,
    /// It must panic, with this text in the message.
    pub panics_with: Option<String>,
}

/// The tests of one cell.
#[derive(Default)]
pub struct Expectations {
    /// For a `test` fence.
    pub fence: Option<Expectation>,
    pub functions: Vec<Expectation>,
}

pub struct Plan {
    /// One for each cell.
    pub expectations: Vec<Expectations>,
    pub edits: Vec<Vec<Edit>>,
    pub spawns_threads: bool,
}

impl Plan {
    pub fn new(post: &Post, shapes: &[Shape], cells: &[Tokens]) -> Plan {
        let says = |wanted: &[&str]| {
            cells.iter().any(|cell| cell.words.windows(wanted.len()).any(|words| words == wanted))
        };
        let spawns_threads = says(&["spawn"]) || says(&["spawn_scoped"]);
        let joins = spawns_threads && !says(&["fn", "join"]);
        let mut edits: Vec<_> = cells.iter().map(|tokens| caught::edits(tokens, joins)).collect();

        let has_functions = shapes.iter().any(|shape| !shape.tests.found.is_empty());
        if !has_functions && !post.cells.iter().any(|cell| matches!(cell.role, Role::Test(_))) {
            let expectations = cells.iter().map(|_| Expectations::default()).collect();
            return Plan { expectations, edits, spawns_threads };
        }
        let in_constants: HashSet<_> =
            cells.iter().flat_map(assertions::words_in_constants).collect();
        let find =
            |(tokens, shape): (_, &Shape)| Assertions::find(tokens, shape.has_main, &in_constants);
        let assertions: Vec<_> = cells.iter().zip(shapes).map(find).collect();
        for ((edits, tokens), assertions) in edits.iter_mut().zip(cells).zip(&assertions) {
            edits.extend(assertions.edits.iter().cloned());
            // A cell with code for both cases runs as it does outside tests.
            if has_functions && !tokens.words.windows(3).any(|words| words == ["not", "(", "test"])
            {
                edits.extend(enable_cfg_test(tokens, &(0..usize::MAX)));
            }
        }
        Plan { expectations: expectations(post, shapes, cells, &assertions), edits, spawns_threads }
    }
}

fn expectations(
    post: &Post,
    shapes: &[Shape],
    cells: &[Tokens],
    assertions: &[Assertions],
) -> Vec<Expectations> {
    let (mut shared, mut all) = (Scope::default(), Vec::new());
    for (index, (cell, shape)) in post.cells.iter().zip(shapes).enumerate() {
        let bytes = 0..cell.code.text.len();
        let code = Code { tokens: &cells[index], assertions: &assertions[index], bytes };
        let mut apart = Scope::default();
        let scope = if shape.has_main { &mut apart } else { &mut shared };
        scope.add(&shape.helpers, &code);
        let function = |test: &TestFunction| Expectation {
            name: test.name.clone(),
            span: cell.code.span(test.place.clone()),
            is_empty: test.is_empty,
            asserts: scope.asserts(Code { bytes: test.body.clone(), ..code.clone() }),
            panics_with: test.panics_with.clone(),
        };
        let functions: Vec<_> = shape.tests.found.iter().map(function).collect();
        let fence = match &cell.role {
            Role::Test(name) => Some(Expectation {
                name: name.clone(),
                span: cell.span,
                is_empty: shape.is_idle,
                // A function that should panic may well do so before any assertion.
                asserts: functions.iter().all(|it| it.panics_with.is_none()) && scope.asserts(code),
                panics_with: None,
            }),
            _ => None,
        };
        all.push(Expectations { fence, functions });
        if cell.role != Role::Run {
            scope.remove(&shape.helpers);
        }
    }
    all
}
