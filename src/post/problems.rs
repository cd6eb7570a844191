//! A list of the problems of one file, so that reading can go on after each.

use crate::diagnostic::{Diagnostic, Level, Result, Source, Span};
use serde::{Deserialize, Serialize};

/// A file with more problems is probably of another format, and the rest would only be noise.
pub const MAX_LISTED: usize = 100;

pub struct Problems<'a> {
    pub source: &'a Source,
    pub found: Vec<Diagnostic>,
    pub notices: Vec<Notice>,
    /// The conditions that would show or hide something else in a PDF.
    pub page_conditions: Vec<Span>,
}

/// Something that has no effect. It is kept apart from errors, since it stops no reuse of a page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    span: Span,
    message: String,
    hint: String,
}

impl Notice {
    pub fn placed_in(&self, source: &Source) -> Diagnostic {
        source.error(self.span, &self.message).level(Level::Notice).hint(&self.hint)
    }
}

impl<'a> Problems<'a> {
    pub fn new(source: &'a Source) -> Self {
        Problems { source, found: Vec::new(), notices: Vec::new(), page_conditions: Vec::new() }
    }

    /// Each message is given once in a file.
    pub fn notice(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        let message = message.into();
        let is_new = self.notices.iter().all(|notice| notice.message != message);
        if is_new && self.notices.len() < MAX_LISTED {
            self.notices.push(Notice { span, message, hint: hint.to_string() });
        }
    }

    /// The errors and the notices.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.found.extend(self.notices.iter().map(|notice| notice.placed_in(self.source)));
        self.found
    }

    pub fn add(&mut self, span: impl Into<Span>, message: impl Into<String>, hint: &str) {
        if !self.is_full() {
            self.found.push(self.source.error(span, message).hint(hint));
        }
    }

    /// Reports what stands at `span`, and already stood at `first`.
    pub fn add_duplicate(&mut self, span: Span, first: Span, message: String, hint: &str) {
        if !self.is_full() {
            let first = self.source.place(first).label("first here");
            self.found.push(self.source.error(span, message).at(first).hint(hint));
        }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_LISTED
    }

    /// The value of `result`. Its error, if it has one, is added to the list.
    pub fn ok_or_report<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(problem) => {
                if !self.is_full() {
                    self.found.push(problem);
                }
                None
            }
        }
    }
}

/// A problem whose place only the caller knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub message: String,
    pub hint: String,
}

impl Mistake {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Mistake { message: message.into(), hint: hint.into() }
    }
}
