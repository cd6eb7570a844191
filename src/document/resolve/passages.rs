//! The Markdown that cells show, parsed.
//!
//! It is known only after the run, when the post's links are settled and its figures numbered. So
//! it may use the post's labels, links, works and macros, but can add none that the build must know.

use crate::diagnostic::{Diagnostic, Source, Span, shortened};
use crate::document::inputs::{Destinations, Inputs, Reference};
use crate::document::tree::PassageId;
use crate::document::url;
use crate::post::{self, Node, Post, Role, UniqueNames, urls};
use crate::run::Output;
use pulldown_cmark::{Event, Tag};
use std::collections::{BTreeMap, HashMap};

/// What messages call a passage, in the place of a file's name.
const NAME: &str = "the shown Markdown";

pub struct Passage {
    source: Source,
    pub post: Post,
    destinations: Destinations,
    /// Of the code that showed it.
    call: Span,
}

pub type Passages = BTreeMap<PassageId, Passage>;

/// The text of one passage, as a post.
pub fn parse_passage(text: &str) -> (Source, Post, Vec<Diagnostic>) {
    let mut refuse = |_: &str, _: &str| {
        Err(Diagnostic::error("Markdown that a cell shows cannot include a file"))
    };
    let (source, mut found) = post::expand_includes(Source::new(NAME, text), &mut refuse);
    let (post, mut unread) = post::parse_passage(&source);
    found.append(&mut unread);
    (source, post, found)
}

/// Leaves out a passage that has a problem.
pub fn parse(outer: Inputs, problems: &mut Vec<Diagnostic>) -> Passages {
    let (mut passages, mut host) = (Passages::new(), None);
    let results = outer.post.cells.iter().zip(&outer.transcript.cells).enumerate();
    for (cell, (_, result)) in results.filter(|(_, (cell, _))| cell.shows_output()) {
        for (output, (call, shown)) in result.outputs.iter().enumerate() {
            let Output::Markdown(text) = shown else { continue };
            let host = host.get_or_insert_with(|| Host::new(outer));
            let (source, post, mut found) = (outer.parse)(text);
            found.extend(post.notices.iter().map(|notice| notice.placed_in(&source)));
            let destinations = Destinations::default();
            let mut passage = Passage { source, post, destinations, call: *call };
            passage.refuse_code_and_footnotes(&mut found);
            passage.name_targets(host, &mut found);
            passage.resolve_links(host, &mut found);
            if !found.iter().any(Diagnostic::fails) {
                passages.insert(PassageId { cell, output }, passage);
            }
            problems.extend(found.into_iter().map(|problem| at_call(problem, *call, outer.source)));
        }
    }
    passages
}

/// The post that shows the passages.
struct Host<'a> {
    inputs: Inputs<'a>,
    /// The ids on its page so far.
    ids: UniqueNames,
    /// Where its own links lead, by what they say.
    links: HashMap<&'a str, &'a String>,
}

impl<'a> Host<'a> {
    fn new(inputs: Inputs<'a>) -> Self {
        let mut ids = UniqueNames::default();
        for target in &inputs.post.targets {
            ids.reserve(&target.id);
        }
        let written = inputs.post.links.iter().map(|link| link.to.as_str());
        Host { inputs, ids, links: written.zip(&inputs.destinations.links).collect() }
    }

    /// A label that the post has, or refers to.
    fn reference(&self, label: &str) -> Option<Reference> {
        let Inputs { post, destinations, numbering, .. } = self.inputs;
        if let Some(reference) = destinations.references.get(label) {
            return Some(reference.clone());
        }
        let mut labelled = post.targets.iter().filter(|it| it.labelled && it.kind.is_some());
        let target = labelled.find(|target| target.id.eq_ignore_ascii_case(label))?;
        Some(numbering.reference(target, label, url::fragment(&target.id), &numbering.words))
    }
}

impl Passage {
    /// What the passage is resolved with, in the place of the post's `outer`.
    pub fn inputs<'a>(&'a self, outer: Inputs<'a>) -> Inputs<'a> {
        Inputs { source: &self.source, post: &self.post, destinations: &self.destinations, ..outer }
    }

    /// A problem in the passage, as one of the post.
    pub fn placed(&self, problem: Diagnostic, outer: &Source) -> Diagnostic {
        at_call(problem, self.call, outer)
    }

    /// Rust that is not meant to run becomes a listing.
    fn refuse_code_and_footnotes(&mut self, problems: &mut Vec<Diagnostic>) {
        let Passage { source, post, .. } = self;
        for node in &mut post.body {
            match node {
                Node::Cell(index) if post.cells[*index].role == Role::Ignore => {
                    let code = post.cells[*index].visible.clone();
                    *node = Node::Listing { language: "rust".into(), code };
                }
                Node::Cell(index) => {
                    let message = "Markdown that a cell shows cannot hold a cell";
                    let hint = "to show the code without running it, write `rust,ignore`";
                    problems.push(source.error(post.cells[*index].span, message).hint(hint));
                }
                Node::Markdown(Event::Start(Tag::FootnoteDefinition(label))) => {
                    let start = source.text.find(&format!("[^{label}]:")).unwrap_or(0);
                    let message = "Markdown that a cell shows cannot hold a footnote";
                    problems.push(source.error(start..start, message).hint("put it in the text"));
                }
                _ => {}
            }
        }
        if let Some(span) = post.first_inline_note {
            let message = "Markdown that a cell shows cannot hold a footnote";
            problems.push(source.error(span, message).hint("put it in the text"));
        }
        for value in &post.values {
            let message = "Markdown that a cell shows cannot hold a `{rust}` value";
            problems.push(source.error(value.span, message).hint("put it in with `format!`"));
        }
    }

    fn name_targets(&mut self, host: &mut Host, problems: &mut Vec<Diagnostic>) {
        for target in &mut self.post.targets {
            target.number = None;
            let error = |message: String| self.source.error(target.span, message);
            if !target.labelled {
                target.id = host.ids.fresh(&target.id);
            } else if target.heading.is_none() && target.kind.is_some() {
                let message = format!("Markdown that a cell shows cannot number `{}`", target.id);
                let hint = "numbers are given before the post runs: take the label off";
                problems.push(error(message).hint(hint));
            } else if !host.ids.reserve(&target.id) {
                let message = format!("the label `{}` stands twice", target.id);
                problems.push(error(message).hint("rename one"));
            }
        }
    }

    fn resolve_links(&mut self, host: &Host, problems: &mut Vec<Diagnostic>) {
        for link in &self.post.links {
            let mut targets = host.inputs.post.targets.iter().chain(&self.post.targets);
            let is_anchor = |id: &str| targets.any(|target| target.id == id);
            if urls::is_external(&link.to) || link.to.strip_prefix('#').is_some_and(is_anchor) {
                self.destinations.links.push(link.to.clone());
            } else if let Some(&href) = host.links.get(link.to.as_str()) {
                self.destinations.links.push(href.clone());
            } else {
                let message =
                    format!("the post's prose has no link to `{}`", shortened(&link.to, 80));
                let hint = "links are followed only from the prose, so link to it there too; \
                            or use `download`, `show_png` or `show_svg`";
                problems.push(self.source.error(link.span, message).hint(hint));
            }
        }
        for mention in &self.post.references {
            if let Some(reference) = host.reference(&mention.to) {
                self.destinations.references.insert(mention.to.clone(), reference);
                continue;
            }
            let message = format!("this post neither has nor refers to the label `{}`", mention.to);
            let labels = host.inputs.post.targets.iter().map(|target| target.id.as_str());
            problems.push(self.source.error(mention.span, message).suggest(&mention.to, labels));
        }
    }
}

fn at_call(mut problem: Diagnostic, call: Span, outer: &Source) -> Diagnostic {
    problem.places.insert(0, outer.place(call));
    problem
}
