//! Text → a post: front matter, prose and cells, all with their positions.

mod atom;
pub mod bibliography;
mod bibtex;
mod boxes;
mod cell;
mod condition;
mod conditional;
mod date;
mod dependency;
mod dollar;
mod fence;
mod front;
mod front_block;
mod hidden;
mod html;
mod keys;
mod labels;
mod layout;
mod mention;
mod node;
mod problems;
mod prose;
pub mod rust;
mod scan;
mod snippet;
mod spans;
mod target;
pub mod tex;
pub mod urls;
pub mod yaml;

pub use cell::{Cell, Fold, Options};
pub use date::Date;
pub use dependency::Dependency;
pub use fence::Role;
pub use front::{FrontMatter, Shared, html_settings, read_settings};
pub use node::*;
pub use problems::Problems;
pub use snippet::Snippet;
pub use target::{Names, Target, kind_of, slugify};

use crate::diagnostic::{Diagnostic, Source, Span};
use fence::Fence;
use hidden::Footnotes;
use pulldown_cmark::Event;

pub const MAX_CELLS: usize = 2_000;
pub const MAX_VALUES: usize = 10_000;
/// In bytes.
pub const MAX_FORMULA: usize = 20_000;

#[derive(Debug, Default)]
pub struct Post {
    pub front: FrontMatter,
    /// Empty if neither the front matter nor a heading gives one.
    pub title: Prose,
    /// The target of the heading that became the title.
    pub title_target: Option<usize>,
    pub summary: Prose,
    pub equation: Prose,
    pub body: Prose,
    pub cells: Vec<Cell>,
    pub values: Vec<Value>,
    /// The cells and values, in the order in which they run.
    pub steps: Vec<Step>,
    pub targets: Vec<Target>,
    pub links: Vec<Link>,
    pub references: Vec<Link>,
    /// False after a problem that leaves the post's code in doubt.
    pub runnable: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Cell(usize),
    Value(usize),
}

/// Reads as much of a post as can be read, and lists all that is wrong with it.
pub fn parse(source: &Source, defaults: &Shared) -> (Post, Vec<Diagnostic>) {
    parse_over(source, &FrontMatter { shared: defaults.clone(), ..FrontMatter::default() })
}

/// As [`parse`], for a post that inherits front matter from its folder.
pub fn parse_over(source: &Source, inherited: &FrontMatter) -> (Post, Vec<Diagnostic>) {
    let mut reader = Reader::read(source, inherited, Footnotes::default());
    // Only the end of the post tells which footnotes are shown. The others are hidden content.
    let unreachable = reader.footnotes.find_unreachable();
    if !unreachable.is_empty() {
        reader = Reader::read(source, inherited, Footnotes::without(unreachable));
    }
    reader.footnotes.refuse_marks_of_hidden_texts(&mut reader.problems);
    reader.footnotes.refuse_repeated_texts(&mut reader.problems);
    reader.enforce_limits();
    target::finish(&mut reader.post.targets, &mut reader.problems);
    (reader.post, reader.problems.found)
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
            _ => plain_text(&self.title, &mut unrendered),
        }
    }
}

/// The words of a formula, a value or a mention before the post has run.
fn unrendered(node: &Node) -> String {
    match node {
        Node::Formula(formula) => {
            formula.pieces.iter().map(|(tex, _)| format!("${}$", tex.text)).collect()
        }
        Node::Mention(mention) => {
            mention.items.iter().map(|item| format!("@{}", item.key)).collect()
        }
        _ => "…".to_string(),
    }
}

/// A post in the making.
struct Reader<'a> {
    post: Post,
    problems: Problems<'a>,
    /// The body has been read, so values now see every cell.
    at_end: bool,
    footnotes: Footnotes,
}

impl<'a> Reader<'a> {
    fn read(source: &'a Source, inherited: &FrontMatter, footnotes: Footnotes) -> Self {
        let mut problems = Problems::new(source);
        let (front, start) = FrontMatter::parse(inherited, &mut problems);
        let post = Post { front, runnable: true, ..Post::default() };
        let mut reader = Reader { post, problems, at_end: false, footnotes };
        reader.post.body = reader.blocks(&Snippet::new(&source.text[start..], start));
        reader.read_head();
        reader
    }

    fn read_head(&mut self) {
        self.at_end = true;
        if let Some(summary) = self.post.front.summary.take() {
            self.post.summary = self.inline(&summary);
        }
        if let Some(equation) = self.post.front.equation.take() {
            self.post.equation = self.inline(&as_display_formula(&equation));
        }
        match self.post.front.title.take() {
            Some(title) => self.post.title = self.inline(&title),
            None => self.promote_first_heading(),
        }
    }

    /// A `#` heading that comes before all others is the title, and leaves the body.
    fn promote_first_heading(&mut self) {
        let body = &mut self.post.body;
        let first = body.iter().position(|node| matches!(node, Node::Heading { .. }));
        if let Some(first) = first
            && let Node::Heading { level: 1, target, content } = &mut body[first]
        {
            self.post.title = std::mem::take(content);
            self.post.title_target = Some(*target);
            self.post.targets[*target].heading.iter_mut().for_each(|heading| heading.level = 0);
            body[first] = Node::Markdown(Event::Text("".into()));
        }
    }

    fn enforce_limits(&mut self) {
        let cell = self.post.cells.get(MAX_CELLS).map(|cell| (cell.span, MAX_CELLS, "cells"));
        let value =
            self.post.values.get(MAX_VALUES).map(|value| (value.span, MAX_VALUES, "inline values"));
        if let Some((span, limit, what)) = cell.or(value) {
            self.problems.add(
                span,
                format!("a post is limited to {limit} {what}"),
                "split the post",
            );
            self.post.runnable = false;
        }
    }

    fn code_block(&mut self, info: &str, block: Span, code: &Snippet) -> Prose {
        let role = match fence::parse(info) {
            Ok(Fence::Cell(role)) => role,
            Ok(Fence::Listing(language)) => {
                return vec![Node::Listing { language, code: code.text.clone() }];
            }
            Ok(Fence::Maths) => {
                let pieces = vec![(code.clone(), None)];
                return vec![self.formula_of(pieces, true, block)];
            }
            Ok(Fence::Html) => {
                let mut content = Prose::new();
                self.html(code, &mut content);
                return content;
            }
            Err((message, hint)) => {
                self.problems.add(block, message, &hint);
                self.post.runnable = false;
                Role::Ignore
            }
        };
        let defaults = self.post.front.shared.options;
        let (mut cell, captions) = Cell::parse(role, block, code, defaults, &mut self.problems);
        let index = self.post.cells.len();
        if cell.role != Role::Ignore {
            self.post.steps.push(Step::Cell(index));
        }
        // A figure that is not on the page can be neither numbered nor referred to.
        let is_shown = |id: &str| {
            if kind_of(id).is_some() { cell.shows_output() } else { cell.options.include }
        };
        if let Some((id, span)) = captions.label.filter(|(id, _)| is_shown(id)) {
            cell.target =
                self.labelled(&Attributes { id: Some(id), span, ..Attributes::default() });
        }
        if cell.shows_output() {
            let mut read =
                |text: Option<Snippet>| text.map_or_else(Prose::new, |text| self.inline(&text));
            cell.figure_caption = read(captions.figure);
            cell.table_caption = read(captions.table);
            cell.alt = read(captions.alt);
        }
        self.post.cells.push(cell);
        vec![Node::Cell(index)]
    }

    fn labelled(&mut self, attributes: &Attributes) -> Option<usize> {
        let id = attributes.id.clone()?;
        self.post.targets.push(Target {
            id,
            labelled: true,
            span: attributes.span,
            ..Target::default()
        });
        Some(self.post.targets.len() - 1)
    }

    fn link(&mut self, to: String, span: Span) -> usize {
        self.post.links.push(Link { to, span });
        self.post.links.len() - 1
    }
}

/// `equation` is bare TeX, but authors also write it between delimiters.
fn as_display_formula(equation: &Snippet) -> Snippet {
    let text = equation.text.as_str();
    let delimited = |(open, close): &(&str, &str)| {
        text.len() >= 2 * open.len() && text.starts_with(open) && text.ends_with(close)
    };
    let delimiters = [("$$", "$$"), ("$", "$"), ("\\[", "\\]"), ("\\(", "\\)")];
    let margin = delimiters.into_iter().find(delimited).map_or(0, |(open, _)| open.len());
    let mut formula = Snippet::default();
    formula.push_made("$$ ", equation.locate(0));
    formula.push_from(equation, margin..text.len() - margin);
    // A line break ends a comment on the last line.
    let closer = if text.contains('%') { "\n$$" } else { " $$" };
    formula.push_made(closer, equation.locate(0));
    formula
}
