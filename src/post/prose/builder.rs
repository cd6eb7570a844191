//! A post while it is being read.

use super::{Footnotes, leftovers, numbering, reference_list};
use crate::diagnostic::{Diagnostic, Span};
use crate::post::limits::{MAX_CELLS, MAX_VALUES};
use crate::post::model::{Attributes, Count, Kind, Link, Node, Post, Prose, Target, label_kind};
use crate::post::settings::{FrontMatter, unsupported};
use crate::post::syntax::markdown::Dialect;
use crate::post::{Problems, Snippet};

/// Parses a caption or a title. The parser passes itself as this to the constructs that hold one.
pub type ParseInline = fn(&Snippet, &mut PostBuilder) -> Prose;

pub struct PostBuilder<'a> {
    pub post: Post,
    pub footnotes: Footnotes,
    pub problems: Problems<'a>,
    /// The body has been read, so values now see every cell.
    pub is_past_body: bool,
    /// What is being read is in a hidden box.
    pub is_hiding: bool,
    /// The target of the figure, table or listing whose box is being read.
    pub open_float: Option<usize>,
}

impl<'a> PostBuilder<'a> {
    pub fn new(front: FrontMatter, footnotes: Footnotes, problems: Problems<'a>) -> Self {
        let post = Post { front, runnable: true, ..Post::default() };
        PostBuilder {
            post,
            footnotes,
            problems,
            is_past_body: false,
            is_hiding: false,
            open_float: None,
        }
    }

    pub fn dialect(&self) -> Dialect {
        Dialect::of_file(&self.problems.source.name)
    }

    /// Checks and numbers what needs the whole post.
    pub fn finish(mut self) -> (Post, Vec<Diagnostic>) {
        self.footnotes.refuse_marks_of_hidden_texts(&mut self.problems);
        self.footnotes.refuse_repeated_texts(&mut self.problems);
        self.enforce_limits();
        self.refuse_unclaimed_attributes();
        reference_list::place(&mut self.post);
        numbering::refuse_duplicate_labels(&self.post.targets, &mut self.problems);
        numbering::name_headings(&mut self.post.targets);
        if self.dialect() == Dialect::Pandoc {
            leftovers::link_to_headings(&mut self);
        }
        numbering::number(&mut self.post.targets, self.post.front.defaults.number_depth);
        self.post.notices = self.problems.notices;
        self.post.page_conditions = self.problems.page_conditions;
        (self.post, self.problems.found)
    }

    /// Attributes that nothing has claimed stay text, unless they were surely meant to act.
    fn refuse_unclaimed_attributes(&mut self) {
        for node in &self.post.body {
            let Node::Attributes(attributes) = node else { continue };
            let is_label = attributes.id.as_deref().and_then(label_kind).is_some()
                || attributes.text.starts_with('\\');
            let hint = "put it straight after a heading, an image, a displayed formula, \
                        a table's caption, a `[span]` or a `:::`";
            if is_label
                || attributes.classes.iter().any(|class| unsupported::is_hiding_class(class))
            {
                self.problems.add(attributes.span, "this belongs to nothing", hint);
            } else if attributes.text.contains(['#', '.', '"']) || self.dialect() == Dialect::Pandoc
            {
                let message =
                    format!("`{}` belongs to nothing, and is shown as text", attributes.text);
                self.problems.notice(attributes.span, message, hint);
            }
        }
    }

    /// Reports a problem that leaves the post's code in doubt, so that it is not run.
    pub fn add_fatal(&mut self, span: Span, message: String, hint: &str) {
        self.problems.add(span, message, hint);
        self.post.runnable = false;
    }

    /// The index of a new target, for a label that the author wrote.
    pub fn add_label(&mut self, id: String, span: Span) -> usize {
        let mut target =
            Target { kind: label_kind(&id), id, labelled: true, span, ..Target::default() };
        if let Some(whole) = self.open_float
            && matches!(target.kind, Some(Kind::Figure | Kind::Table))
        {
            (target.kind, target.count) = (self.post.targets[whole].kind, Count::PartOf(whole));
        }
        self.add_target(target)
    }

    pub fn add_target(&mut self, target: Target) -> usize {
        self.post.targets.push(target);
        self.post.targets.len() - 1
    }

    /// A target that has no number whatever its id, if `attributes` have one.
    pub fn add_anchor_of(&mut self, attributes: &Attributes) -> Option<usize> {
        let (id, span) = (attributes.id.clone()?, attributes.span);
        Some(self.add_target(Target { id, labelled: true, span, ..Target::default() }))
    }

    /// Quarto leaves such content out of a page too.
    pub fn leave_out_raw(&mut self, span: Span) {
        if !self.is_hiding {
            let hint = "put it in a `::: {.content-visible when-format=\"pdf\"}` box, or delete it";
            self.problems.notice(span, "raw content for another format is left out", hint);
        }
    }

    /// As [`Self::add_label`], if `attributes` have an id.
    pub fn add_label_of(&mut self, attributes: &Attributes) -> Option<usize> {
        Some(self.add_label(attributes.id.clone()?, attributes.span))
    }

    pub fn add_link(&mut self, to: String, span: Span) -> usize {
        self.post.links.push(Link { to, span });
        self.post.links.len() - 1
    }

    fn enforce_limits(&mut self) {
        let (span, limit) = if let Some(cell) = self.post.cells.get(MAX_CELLS) {
            (cell.span, format!("{MAX_CELLS} cells"))
        } else if let Some(value) = self.post.values.get(MAX_VALUES) {
            (value.span, format!("{MAX_VALUES} inline values"))
        } else {
            return;
        };
        self.add_fatal(span, format!("a post is limited to {limit}"), "split the post");
    }
}
