//! A cell as readers see it: its code, its verdicts, and what it gave out.

use super::inline::{Caption, Inline};
use super::table::Table;
use crate::cell::event::Doubts;
use crate::post::Fold;

#[derive(Debug)]
pub struct Cell {
    /// None if it has no label, or if its label is a figure's or a table's.
    pub id: Option<String>,
    pub kind: CellKind,
    /// Without its hidden lines. None if no code is shown.
    pub code: Option<String>,
    pub fold: Fold,
    pub outputs: Vec<Output>,
    /// Its outputs are compared with the record.
    pub is_recorded: bool,
    /// Its `#[test]` functions.
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub enum CellKind {
    Run,
    Test(Test),
    ShouldPanic,
    NoRun,
    CompileFail,
    Ignore,
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    NotRun,
    /// It ran with a control away from its default.
    NotJudged,
}

/// Consecutive outputs of one kind.
#[derive(Debug)]
pub enum Output {
    /// Printed text and shown values, abridged.
    Text {
        text: String,
        doubts: Doubts,
    },
    Figures {
        /// Indices into the document's figures.
        figures: Vec<usize>,
        caption: Caption,
    },
    Tables {
        tables: Vec<Table>,
        caption: Caption,
    },
    Controls {
        controls: Vec<Control>,
        /// They are the post's first.
        is_first: bool,
    },
}

#[derive(Debug)]
pub struct Control {
    /// The label as it was typed, by which the post knows the control.
    pub name: String,
    pub label: Vec<Inline>,
    pub input: ControlInput,
}

#[derive(Debug)]
pub enum ControlInput {
    Slider { low: f64, high: f64, value: f64, is_whole: bool },
    Choice { options: Vec<String>, selected: usize },
}

impl Output {
    pub fn is_figure_or_table(&self) -> bool {
        matches!(self, Output::Figures { .. } | Output::Tables { .. })
    }
}
