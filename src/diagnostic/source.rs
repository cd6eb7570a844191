//! An author's file as clean text, and positions in it.

use super::{Diagnostic, Place, Result, Span};
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Source {
    /// Its path from the project's root.
    pub name: String,
    /// With no byte-order mark, and `\n` for every line ending.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let mut text = text.trim_start_matches('\u{feff}').to_string();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Source { name: name.to_string(), text, line_starts: OnceLock::new() }
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        // UTF-16 with no byte-order mark is valid UTF-8, full of NULs.
        let valid = match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => return Ok(Source::new(name, text)),
            Ok(text) => text.find('\0').unwrap_or(0),
            Err(error) => error.valid_up_to(),
        };
        let start = Source::new(name, &String::from_utf8_lossy(&bytes[..valid])).text.len();
        let lossy = Source::new(name, &String::from_utf8_lossy(bytes));
        let message = format!("this file is not UTF-8 text: it has the byte {:#04X}", bytes[valid]);
        Err(lossy.error(start..start, message).hint("save it with the encoding UTF-8"))
    }

    pub fn error(&self, span: impl Into<Span>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(span))
    }

    /// The first line of `span`.
    pub fn place(&self, span: impl Into<Span>) -> Place {
        let span = span.into();
        let start = self.text.floor_char_boundary(span.start);
        let line = self.line_of(start);
        let from = self.line_starts()[line - 1];
        let to = self.line_starts().get(line).map_or(self.text.len(), |next| next - 1);
        let column = self.text[from..start].chars().count() + 1;
        // What follows on a very long line would only be copied, and never shown.
        let text = &self.text[from..to.min(self.text.ceil_char_boundary(start + 1000))];
        let end = text.ceil_char_boundary(span.end.max(start + 1) - from);
        Place {
            file: self.name.clone(),
            line,
            column,
            label: String::new(),
            text: text.to_string(),
            within: (start - from..end).into(),
        }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The offset of a line and a column in characters, both counted from 1.
    pub fn offset_of(&self, line: usize, column: usize) -> usize {
        let Some(&from) = self.line_starts().get(line.saturating_sub(1)) else {
            return self.text.len();
        };
        let skipped = self.text[from..].chars().take(column.saturating_sub(1));
        from + skipped.map(char::len_utf8).sum::<usize>()
    }

    /// Each line without the white space around it, and where that stands.
    pub fn trimmed_lines(&self) -> impl Iterator<Item = (&str, Span)> {
        self.text.split('\n').zip(self.line_starts()).map(|(line, from)| {
            let start = from + line.len() - line.trim_start().len();
            (line.trim(), (start..start + line.trim().len()).into())
        })
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }
}
