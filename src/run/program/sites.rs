//! From the positions that a running program reports to the author's own.

use super::cache::is_compiled;
use crate::cell::event::Site;
use crate::diagnostic::{Source, Span};
use crate::post::{Cell, Post, Snippet, rust};
use std::ops::Range;

/// A kept event outlives the program that sent it, so its site counts cells and words, which no
/// comment or layout moves. Such a site has a line from here on: this, plus the number of its cell.
const FIRST_CELL: usize = usize::MAX / 2;

/// It borrows nothing, since a run under `serve` may outlast the text of its post.
pub struct Sites {
    code: Snippet,
    lines: Source,
    /// The compiled cells, down to the last cached one.
    cells: Vec<CellWords>,
}

struct CellWords {
    index: usize,
    range: Range<usize>,
    words: Vec<Span>,
}

impl Sites {
    pub fn new(post: &Post, code: &Snippet, last_cached_cell: Option<usize>) -> Self {
        let above = post.cells.iter().enumerate().take(last_cached_cell.map_or(0, |last| last + 1));
        let cells = above.filter(|(_, cell)| is_compiled(cell)).map(CellWords::of).collect();
        Sites { code: code.clone(), lines: Source::new("", &code.text), cells }
    }

    /// None for a site in a library.
    pub fn span(&self, site: Site) -> Option<Span> {
        if site.line == 0 {
            return None;
        }
        if let Some(cell) = site.line.checked_sub(FIRST_CELL) {
            return self.cells.get(cell)?.words.get(site.column).copied();
        }
        let start = self.lines.offset_of(site.line, site.column);
        Some(word_at(&self.code, start))
    }

    /// The same place as a site that holds for as long as the code down to `last_cell` does. None
    /// if it is below that.
    pub fn lasting(&self, site: Site, last_cell: usize) -> Option<Site> {
        let Some(span) = self.span(site) else { return Some(site) };
        // The words of a file that a cell takes in with `include!` lie outside the cell's range.
        let is_in = |CellWords { index, range, words }: &CellWords| {
            *index <= last_cell
                && (range.contains(&span.start) || words.iter().any(|it| it.start == span.start))
        };
        let cell = self.cells.iter().position(is_in)?;
        let words = &self.cells[cell].words;
        let after = words.iter().enumerate().filter(|(_, word)| word.start >= span.start);
        let word = after.min_by_key(|(_, word)| word.start).map_or(words.len(), |(index, _)| index);
        Some(Site { line: FIRST_CELL + cell, column: word })
    }
}

impl CellWords {
    fn of((index, Cell { code, .. }): (usize, &Cell)) -> CellWords {
        let tokens = rust::significant(&code.text).into_iter();
        let words = tokens.filter(|token| {
            token.text.starts_with(|c: char| c.is_alphanumeric() || "_\"".contains(c))
        });
        let words = words.map(|word| word_at(code, word.start)).collect();
        CellWords { index, range: code.locate(0)..code.locate(code.text.len()), words }
    }
}

fn word_at(code: &Snippet, start: usize) -> Span {
    let length = code.text[start..].find(|c: char| !c.is_alphanumeric() && !"_!".contains(c));
    code.span(start..start + length.unwrap_or(0))
}
