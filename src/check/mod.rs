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
    let test = |name: &str, span: Span, ran: bool, problem: Option<&Diagnostic>| {
        let verdict = match problem {
            Some(problem) => Verdict::Failed(problem.to_plain()),
            None if ran => Verdict::Passed,
            None => Verdict::NotRun,
        };
        Test { name: name.into(), line: source.line_of(span.start), verdict }
    };
    let mut tests = Vec::new();
    for (cell, played) in post.cells.iter().zip(&transcript.cells) {
        if let Role::Test(name) = &cell.role {
            tests.push(test(name, cell.span, played.reached, played.problems.first()));
        }
        for function in &played.tests {
            let problem = function.problem.map(|index| &played.problems[index]);
            tests.push(test(&function.name, function.span, function.assertions.is_some(), problem));
        }
    }
    tests
}
