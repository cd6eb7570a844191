//! Content that is read, and whose code runs, but of which nothing reaches the site.
//!
//! It is built like any other, and at its end all that it added for readers is taken back.

use super::{Post, Problems, Prose};
use crate::diagnostic::Span;
use std::collections::{HashMap, HashSet};

/// How long the post's lists were where the hidden content starts.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub nodes: usize,
    cells: usize,
    targets: usize,
    links: usize,
    references: usize,
    marks: usize,
    texts: usize,
}

/// Which footnotes readers can reach. Labels are in lower case.
#[derive(Default)]
pub struct Footnotes {
    marks: Vec<Mark>,
    texts: Vec<(String, Span)>,
    /// The footnotes whose text is being read, the innermost last.
    open: Vec<(String, Checkpoint)>,
    /// Those that an earlier reading found no way to.
    unreachable: HashSet<String>,
}

struct Mark {
    label: String,
    span: Span,
    /// The footnote in whose text it stands.
    within: Option<String>,
}

impl Checkpoint {
    pub fn of(post: &Post, footnotes: &Footnotes, nodes: &Prose) -> Self {
        Checkpoint {
            nodes: nodes.len(),
            cells: post.cells.len(),
            targets: post.targets.len(),
            links: post.links.len(),
            references: post.references.len(),
            marks: footnotes.marks.len(),
            texts: footnotes.texts.len(),
        }
    }

    /// Cells and values stay among the post's steps, so they still run and are recorded.
    pub fn restore(self, post: &mut Post, footnotes: &mut Footnotes, nodes: &mut Prose) {
        nodes.truncate(self.nodes);
        post.targets.truncate(self.targets);
        post.links.truncate(self.links);
        post.references.truncate(self.references);
        footnotes.marks.truncate(self.marks);
        footnotes.texts.truncate(self.texts);
        for cell in &mut post.cells[self.cells..] {
            cell.target = None;
            cell.figure_caption.clear();
            cell.table_caption.clear();
            cell.alt.clear();
        }
    }
}

impl Footnotes {
    pub fn without(unreachable: HashSet<String>) -> Self {
        Footnotes { unreachable, ..Footnotes::default() }
    }

    pub fn mark(&mut self, label: &str, span: Span) {
        let within = self.open.last().map(|(label, _)| label.clone());
        self.marks.push(Mark { label: label.to_lowercase(), span, within });
    }

    pub fn start_text(&mut self, label: &str, span: Span, start: Checkpoint) {
        self.texts.push((label.to_lowercase(), span));
        self.open.push((label.to_lowercase(), start));
    }

    /// Where the text started, if it is to be taken back.
    pub fn end_text(&mut self) -> Option<Checkpoint> {
        let (label, start) = self.open.pop()?;
        self.unreachable.contains(&label).then_some(start)
    }

    /// The footnotes that no mark in the shown text leads to, even by way of another footnote.
    pub fn find_unreachable(&self) -> HashSet<String> {
        let mut marks_within: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
        for mark in &self.marks {
            marks_within.entry(mark.within.as_deref()).or_default().push(&mark.label);
        }
        let mut unreachable: HashSet<_> =
            self.texts.iter().map(|(label, _)| label.clone()).collect();
        let mut reached = marks_within.remove(&None).unwrap_or_default();
        while let Some(label) = reached.pop() {
            unreachable.remove(label);
            reached.extend(marks_within.remove(&Some(label)).unwrap_or_default());
        }
        unreachable
    }

    pub fn refuse_repeated_texts(&self, problems: &mut Problems) {
        let mut first = HashMap::new();
        for (label, span) in &self.texts {
            let earlier = *first.entry(label).or_insert(*span);
            if earlier != *span && !problems.is_full() {
                let source = problems.source;
                let error = source.error(*span, format!("the footnote `{label}` has two texts"));
                let error = error.at(source.place(earlier).label("first here"));
                problems.found.push(error.hint("delete one, or give it another name"));
            }
        }
    }

    pub fn refuse_marks_of_hidden_texts(&self, problems: &mut Problems) {
        let texts: HashSet<_> = self.texts.iter().map(|(label, _)| label).collect();
        for mark in self.marks.iter().filter(|mark| !texts.contains(&mark.label)) {
            let message = format!("the text of the footnote `{}` is hidden", mark.label);
            problems.add(mark.span, message, "move it out of the hidden content, or hide this too");
        }
    }
}
