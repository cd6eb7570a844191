//! Transcript, reference outputs and record → verdicts and differences.

mod distance;
pub mod record;
mod reference;

pub use reference::References;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::post::{Post, Role};
use crate::run::Transcript;
use serde::{Deserialize, Serialize};

/// How a named test fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub line: usize,
    pub verdict: Verdict,
    #[serde(skip)]
    pub problems: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed(String),
    NotRun,
}

/// The post's `test` fences and `#[test]` functions, in order.
pub fn tests(post: &Post, source: &Source, transcript: &Transcript) -> Vec<Test> {
    let test = |name: &str, span: Span, ran: bool, first: Option<&Diagnostic>, problems| {
        let verdict = match first {
            Some(problem) => Verdict::Failed(problem.to_plain()),
            None if ran => Verdict::Passed,
            None => Verdict::NotRun,
        };
        Test { name: name.into(), line: source.line_of(span.start), verdict, problems }
    };
    let mut tests = Vec::new();
    for (cell, result) in post.cells.iter().zip(&transcript.cells) {
        let problems_of = |function: Option<usize>| {
            let owned = result.problems.iter().zip(&result.failed_functions);
            owned
                .filter(|(_, owner)| **owner == function)
                .map(|(problem, _)| problem.clone())
                .collect()
        };
        if let Role::Test(name) = &cell.role {
            tests.push(test(
                name,
                cell.span,
                result.reached,
                result.problems.first(),
                problems_of(None),
            ));
        }
        for (index, function) in result.tests.iter().enumerate() {
            let (ran, first) = (
                function.assertions.is_some(),
                function.problem.map(|first| &result.problems[first]),
            );
            tests.push(test(&function.name, function.span, ran, first, problems_of(Some(index))));
        }
    }
    tests
}
