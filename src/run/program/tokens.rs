//! A cell's tokens with their brackets paired, which reaches into macros where a parser cannot.

use crate::post::rust::{self, Token};
use std::ops::Range;

pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    pub words: Vec<&'a str>,
    /// For a bracket, the index of its partner. For any other token, its own.
    partners: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(code: &'a str) -> Self {
        let all = rust::significant(code);
        let words: Vec<_> = all.iter().map(|token| token.text.trim_start_matches("r#")).collect();
        let (mut partners, mut open) = (Vec::from_iter(0..all.len()), Vec::new());
        for (index, word) in words.iter().enumerate() {
            if is_opener(word) {
                open.push(index);
            } else if matches!(*word, ")" | "]" | "}")
                && let Some(opener) = open.pop()
            {
                partners.swap(opener, index);
            }
        }
        Tokens { all, words, partners }
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners[index]
    }

    /// The indices of the tokens in a range of bytes.
    pub fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        let index = |offset| self.all.partition_point(|token| token.start < offset);
        index(bytes.start)..index(bytes.end)
    }

    /// The bytes from the token `first` to the token `last`, with both.
    pub fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        self.all[first].start..self.all[last].range().end
    }

    /// The index of the first of `words` from `start` on that is in no bracket opened since.
    pub fn next_of(&self, start: usize, words: &[&str]) -> Option<usize> {
        let mut index = start;
        while !words.contains(self.words.get(index)?) {
            index = self.partners[index].max(index) + 1;
        }
        Some(index)
    }

    /// The tokens between the brackets of each `#[…]`.
    pub fn attributes(&self) -> impl Iterator<Item = Range<usize>> {
        let opens = |&index: &usize| {
            self.words[index] == "[" && matches!(self.words[..index], [.., "#"] | [.., "#", "!"])
        };
        let inside = |index| index + 1..self.partner(index).max(index + 1);
        (0..self.words.len()).filter(opens).map(inside)
    }
}

pub fn is_opener(word: &str) -> bool {
    matches!(word, "(" | "[" | "{")
}
