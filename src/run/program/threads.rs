//! What a cell's code says of the panics of other threads. It is only read, never edited.

use super::assertions::{is_assertion, is_dropped};
use super::tokens::Tokens;
use crate::diagnostic::Span;
use crate::post::Snippet;

#[derive(Default)]
pub struct Threads {
    /// Code that is meant to panic: in `catch_unwind(…)`, or in `assert!(….join().is_err())`.
    pub expected: Vec<Span>,
    /// Code that nobody can join: in `thread::spawn(…);`.
    pub detached: Vec<Span>,
}

impl Threads {
    pub fn of(code: &Snippet, tokens: &Tokens) -> Self {
        let (words, mut threads) = (&tokens.words, Threads::default());
        let span = |opener| code.span(tokens.bytes(opener, tokens.partner(opener)));
        for index in 0..words.len() {
            match words[index..] {
                ["catch_unwind", "(", ..] => threads.expected.push(span(index + 1)),
                [name, "!", "(", ..] if is_assertion(name) => {
                    let mut claim = words[index..tokens.partner(index + 2)].windows(5);
                    if claim.any(|words| words == ["join", "(", ")", ".", "is_err"]) {
                        threads.expected.push(span(index + 2));
                    }
                }
                ["thread", ":", ":", "spawn", "(", ..] if is_dropped(tokens, index + 3) => {
                    threads.detached.push(span(index + 4));
                }
                _ => {}
            }
        }
        threads
    }
}

/// Whether this code joins a thread or catches a panic.
pub fn handles_panics(words: &[&str]) -> bool {
    let handles = |index| {
        matches!(
            words[index..],
            [".", "join", "(", ")", ..] | [":", "join", ..] | ["catch_unwind", "(", ..]
        )
    };
    (0..words.len()).any(handles)
}
