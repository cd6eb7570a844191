//! A post: its front matter, its prose, and the lists that the prose points into.

use super::{Cell, Link, Prose, Target, Value, plain_text_before_run};
use crate::diagnostic::Span;
use crate::post::problems::Notice;
use crate::post::settings::FrontMatter;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default)]
pub struct Post {
    pub front: FrontMatter,
    /// Empty if neither the front matter nor a heading gives one.
    pub title: Prose,
    /// The target of the heading that became the title.
    pub title_target: Option<usize>,
    pub subtitle: Prose,
    pub summary: Prose,
    /// Blocks, as the body has.
    pub abstract_: Prose,
    pub equation: Prose,
    pub body: Prose,
    pub cells: Vec<Cell>,
    pub values: Vec<Value>,
    /// The cells and values, in the order in which they run.
    pub steps: Vec<Step>,
    pub targets: Vec<Target>,
    pub links: Vec<Link>,
    pub references: Vec<Link>,
    pub first_inline_note: Option<Span>,
    pub notices: Vec<Notice>,
    /// The conditions that would show or hide something else in a PDF.
    pub page_conditions: Vec<Span>,
    /// False after a problem that leaves the post's code in doubt.
    pub runnable: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Step {
    Cell(usize),
    Value(usize),
}

impl Post {
    pub fn span_of(&self, step: Step) -> Span {
        match step {
            Step::Cell(cell) => self.cells[cell].span,
            Step::Value(value) => self.values[value].span,
        }
    }

    /// The title's words, as far as they are known before the post has run.
    pub fn title_words(&self) -> String {
        let first_heading = self.targets.iter().find_map(|target| target.heading.as_ref());
        match first_heading {
            Some(heading) if self.title.is_empty() => heading.words.clone(),
            _ => plain_text_before_run(&self.title),
        }
    }
}
