//! Which footnotes readers can reach, and which marks lead nowhere.

use crate::diagnostic::Span;
use crate::post::{Problems, Snippet};
use std::collections::{HashMap, HashSet};

/// The marks and texts of a post's footnotes. Labels are in lower case.
#[derive(Default)]
pub struct Footnotes {
    marks: Vec<Mark>,
    texts: Vec<(String, Span)>,
    /// The footnotes whose text is being read, the innermost last.
    open: Vec<String>,
    /// Those that an earlier reading found to be unreachable.
    hidden: HashSet<String>,
}

struct Mark {
    label: String,
    span: Span,
    /// The footnote in whose text it stands.
    within: Option<String>,
}

#[derive(Clone, Copy)]
pub struct FootnoteCounts {
    marks: usize,
    texts: usize,
}

impl Footnotes {
    pub fn hiding(hidden: HashSet<String>) -> Self {
        Footnotes { hidden, ..Footnotes::default() }
    }

    pub fn add_mark(&mut self, label: &str, span: Span) {
        let within = self.open.last().cloned();
        self.marks.push(Mark { label: label.to_lowercase(), span, within });
    }

    pub fn start_text(&mut self, label: &str, span: Span) {
        self.texts.push((label.to_lowercase(), span));
        self.open.push(label.to_lowercase());
    }

    pub fn end_text(&mut self) {
        self.open.pop();
    }

    pub fn is_hidden(&self, label: &str) -> bool {
        self.hidden.contains(&label.to_lowercase())
    }

    pub fn counts(&self) -> FootnoteCounts {
        FootnoteCounts { marks: self.marks.len(), texts: self.texts.len() }
    }

    pub fn truncate(&mut self, counts: FootnoteCounts) {
        self.marks.truncate(counts.marks);
        self.texts.truncate(counts.texts);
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
        let mut first_spans = HashMap::new();
        for (label, span) in &self.texts {
            let first = *first_spans.entry(label).or_insert(*span);
            if first != *span {
                let message = format!("the footnote `{label}` has two texts");
                problems.add_duplicate(
                    *span,
                    first,
                    message,
                    "delete one, or give it another name",
                );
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

/// Checks a `[` that Markdown left as text, which it does with `[^name]` if that has no text.
pub fn refuse_undefined(text: &Snippet, bracket: usize, problems: &mut Problems) {
    let (before, rest) = text.text.split_at(bracket);
    if !before.ends_with('\\')
        && let Some(name) = name_in_mark(rest)
    {
        let span = text.span(bracket..bracket + name.len() + "[^]".len());
        let hint = format!("add a paragraph that starts with `[^{name}]:`");
        problems.add(span, format!("there is no footnote `{name}`"), &hint);
    }
}

/// The name in the `[^name]` that `text` starts with.
fn name_in_mark(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("[^")?;
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c))?);
    // `[^a-z]` is a regular expression.
    let is_pattern = name.find('-') == Some(1);
    (!name.is_empty() && !is_pattern && after.starts_with(']')).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footnote_is_reached_only_through_footnotes_that_are() {
        let mut footnotes = Footnotes::default();
        footnotes.add_mark("A", Span::default());
        for (label, mark) in [("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")] {
            footnotes.start_text(label, Span::default());
            footnotes.add_mark(mark, Span::default());
            footnotes.end_text();
        }
        assert_eq!(footnotes.find_unreachable(), HashSet::from(["c".into(), "d".into()]));
    }

    #[test]
    fn a_class_of_characters_is_no_mark() {
        assert_eq!(name_in_mark("[^my-note] and"), Some("my-note"));
        assert_eq!(["[^a-z]", "[^]", "[^a b]", "[^a"].map(name_in_mark), [None; 4]);
    }
}
