//! A post's statements as words, to follow what can reach what by name.
//!
//! Going by names alone finds too much at times, and never too little.

use crate::post::rust::Token;
use crate::post::{Cell, Post, Role};
use crate::run::program::shape::Shape;
use crate::run::program::statements::Statement;
use crate::run::program::tokens::Tokens;
use std::collections::HashSet;
use std::ops::Range;

/// One statement at the top level of a cell.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    /// The index of its cell.
    pub index: usize,
    pub cell: &'a Cell,
    pub statement: &'a Statement,
    tokens: &'a Tokens<'a>,
}

pub type Names<'a> = HashSet<&'a str>;

/// The statements of every cell that is compiled into the post's program.
pub fn statements<'a>(post: &'a Post, shapes: &'a [Shape], tokens: &'a [Tokens]) -> Vec<Code<'a>> {
    let mut all = Vec::new();
    for (index, cell) in post.cells.iter().enumerate().filter(|(_, cell)| is_compiled(cell)) {
        let tokens = &tokens[index];
        all.extend(shapes[index].statements.iter().map(|statement| Code {
            index,
            cell,
            statement,
            tokens,
        }));
    }
    all
}

pub fn is_compiled(cell: &Cell) -> bool {
    !matches!(cell.role, Role::Ignore | Role::CompileFail(_))
}

impl<'a> Code<'a> {
    pub fn text(&self) -> &'a str {
        &self.cell.code.text[self.statement.bytes.clone()]
    }

    pub fn words(&self) -> &'a [&'a str] {
        self.words_in(&self.statement.bytes)
    }

    pub fn words_in(&self, bytes: &Range<usize>) -> &'a [&'a str] {
        &self.tokens.words[self.tokens.within(bytes)]
    }

    pub fn tokens_in(&self, bytes: &Range<usize>) -> &'a [Token<'a>] {
        &self.tokens.all[self.tokens.within(bytes)]
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.statement.names.iter().map(|name| name.text.trim_start_matches("r#"))
    }

    pub fn mentions(&self, names: &Names) -> bool {
        self.words().iter().any(|word| names.contains(word))
    }
}

/// Adds to `names` those of each statement that mentions one of them, until there are no more.
pub fn with_users<'a>(mut names: Names<'a>, statements: &[Code<'a>]) -> Names<'a> {
    loop {
        let before = names.len();
        for code in statements {
            if code.mentions(&names) {
                names.extend(code.names());
            }
        }
        if names.len() == before {
            return names;
        }
    }
}
