//! A post's statements as words, to follow what can reach what by name.
//!
//! Going by names alone finds too much at times, and never too little.

use crate::diagnostic::Span;
use crate::post::rust::Token;
use crate::post::{Cell, Post, Role};
use crate::run::program::shape::Shape;
use crate::run::program::statements::{Kind, Statement};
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
        self.mention(names).is_some()
    }

    /// The index of its first word that is one of `names`.
    pub fn mention(&self, names: &Names) -> Option<usize> {
        self.words().iter().position(|word| names.contains(word))
    }

    pub fn span_of(&self, word: usize) -> Span {
        self.cell.code.span(self.tokens_in(&self.statement.bytes)[word].range())
    }

    pub fn identifiers(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.words()
            .iter()
            .copied()
            .filter(|word| word.starts_with(|c: char| c.is_alphabetic() || c == '_'))
    }

    pub fn defines_a_macro(&self) -> bool {
        self.statement.is_item()
            && self
                .words()
                .iter()
                .take_while(|word| **word != "{")
                .any(|word| *word == "macro_rules")
    }

    /// The macro that it starts by calling, which may expand to whole statements.
    pub fn called_macro(&self) -> Option<&'a str> {
        match self.words() {
            [name, "!", ..] if self.statement.kind == Kind::Expression => Some(name),
            _ => None,
        }
    }

    /// Also one inside a function, a module or a macro.
    pub fn implements_a_trait(&self) -> bool {
        let mut after_impl = self.words().split(|word| *word == "impl").skip(1);
        after_impl
            .any(|rest| rest.iter().take_while(|word| **word != "{").any(|word| *word == "for"))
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
