//! Pandoc's attributes, and what is kept of them.

use crate::diagnostic::Span;
use crate::post::{Problems, Snippet};
use serde::{Deserialize, Serialize};

/// `{#id .class key=value}`.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub text: String,
    pub span: Span,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub pairs: Vec<(String, Snippet)>,
}

/// What the author says of a box or a span for the sake of their own style sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Styling {
    pub classes: Vec<String>,
    /// `style`, `lang`, `dir` and `title`.
    pub pairs: Vec<(&'static str, String)>,
}

/// How a box sets its content side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Columns(usize),
    Rows(usize),
    /// The relative widths in each row. A negative one is a gap.
    Widths(Vec<Vec<f64>>),
}

impl Attributes {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value.text.as_str())
    }

    /// Removes a value that is honoured, so that those which are left can be reported.
    pub fn take(&mut self, key: &str) -> Option<Snippet> {
        let index = self.pairs.iter().position(|(name, _)| name == key)?;
        Some(self.pairs.remove(index).1)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.iter().any(|other| other == class)
    }

    /// Removes a class that is honoured, and says whether it was there.
    pub fn take_class(&mut self, class: &str) -> bool {
        self.classes.extract_if(.., |other| other == class).count() > 0
    }

    /// Removes Quarto's classes for the margin, and says whether there was one.
    pub fn take_margin(&mut self) -> bool {
        self.take_class("column-margin") | self.take_class("aside")
    }
}

impl Layout {
    pub const KEYS: [&str; 3] = ["layout-ncol", "layout-nrow", "layout"];

    /// The layout that the value of one of [`Self::KEYS`] gives.
    pub fn parse(key: &str, value: &Snippet, problems: &mut Problems) -> Option<Layout> {
        let span = value.span(0..value.text.len());
        let report = |hint| problems.add(span, format!("cannot read `{key}`"), hint);
        Layout::or_hint(key, &value.text).map_err(report).ok()
    }

    fn or_hint(key: &str, value: &str) -> Result<Layout, &'static str> {
        if key == "layout" {
            // Quarto's visual editor escapes the brackets.
            let value = &value.replace('\\', "");
            let rows = serde_json::from_str::<Vec<Vec<f64>>>(value)
                .or_else(|_| serde_json::from_str(value).map(|row| vec![row]))
                .unwrap_or_default();
            let is_row = |row: &Vec<f64>| row.iter().any(|width| *width > 0.0);
            if rows.is_empty() || !rows.iter().all(is_row) {
                return Err("write the widths of each row, as in `[[1, 1], [1]]`");
            }
            return Ok(Layout::Widths(rows));
        }
        match value.trim().parse() {
            Ok(count @ 1..=100) if key == "layout-ncol" => Ok(Layout::Columns(count)),
            Ok(count @ 1..=100) => Ok(Layout::Rows(count)),
            _ => Err("write a whole number from 1 to 100"),
        }
    }
}
