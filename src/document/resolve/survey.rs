//! What must be known of the whole post before any of it is resolved.

use super::passages::Passages;
use crate::document::tree::PassageId;
use crate::post::{Mention, Node, Post};
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::{HashMap, HashSet};

/// What is numbered in the order in which readers meet it.
pub enum Found<'a> {
    FootnoteMark(&'a str),
    Mention(&'a Mention, Place),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Text,
    /// Or anywhere else where a citation cannot become a footnote: in a link, or in another citation.
    Footnote,
    /// It can cite a work, but cannot show a footnote's mark.
    AltText,
}

pub struct Survey<'a> {
    post: &'a Post,
    shown: &'a Passages,
    /// By the label of the footnote that they stand in, in lower case.
    found: HashMap<Option<String>, Vec<Found<'a>>>,
    /// The footnotes that are being read, the innermost last.
    open: Vec<String>,
}

impl<'a> Survey<'a> {
    pub fn of(post: &'a Post, shown: &'a Passages) -> Self {
        let mut survey = Survey { post, shown, found: HashMap::new(), open: Vec::new() };
        for prose in [
            &post.body,
            &post.summary,
            &post.equation,
            &post.title,
            &post.subtitle,
            &post.abstract_,
        ] {
            survey.read(prose, Place::Text);
        }
        survey
    }

    /// What stands in a footnote comes right after its first mark.
    pub fn in_reading_order(&self) -> Vec<&Found<'a>> {
        let within = |label| self.found.get(&label).into_iter().flatten().rev();
        let (mut ahead, mut order, mut marked) =
            (Vec::from_iter(within(None)), Vec::new(), HashSet::new());
        while let Some(found) = ahead.pop() {
            if let Found::FootnoteMark(label) = found
                && marked.insert(label.to_lowercase())
            {
                ahead.extend(within(Some(label.to_lowercase())));
            }
            order.push(found);
        }
        order
    }

    fn read(&mut self, prose: &'a [Node], place: Place) {
        for node in prose {
            match node {
                Node::Markdown(Event::FootnoteReference(label)) if place != Place::AltText => {
                    self.push(Found::FootnoteMark(label));
                }
                Node::Markdown(Event::Start(Tag::FootnoteDefinition(label))) => {
                    self.open.push(label.to_lowercase());
                }
                Node::Markdown(Event::End(TagEnd::FootnoteDefinition)) => drop(self.open.pop()),
                Node::Mention(mention) => {
                    let within = if place == Place::AltText { place } else { Place::Footnote };
                    let can_have_note = self.open.is_empty() && !mention.is_in_link;
                    self.push(Found::Mention(mention, if can_have_note { place } else { within }));
                    for item in &mention.items {
                        self.read(&item.before, within);
                        self.read(&item.after, within);
                    }
                }
                Node::Cell(index) => self.read_cell(*index),
                Node::Note { label, content } if place != Place::AltText => {
                    self.push(Found::FootnoteMark(label));
                    self.read(content, Place::Footnote);
                }
                Node::Heading { content, .. } | Node::Tab { title: content, .. } => {
                    self.read(content, place)
                }
                Node::Lines(lines) => {
                    for line in lines {
                        self.read(&line.content, place);
                        self.read(&line.comment, place);
                    }
                }
                Node::BoxStart(div) => self.read(&div.title, place),
                Node::Captioned { caption, content, .. } => {
                    self.read(content, place);
                    self.read(caption, place);
                }
                Node::Image(image) if image.own_alt.is_none() => {
                    self.read(&image.alt, Place::AltText);
                }
                _ => {}
            }
        }
    }

    fn read_cell(&mut self, index: usize) {
        let cell = &self.post.cells[index];
        self.read(&cell.figure_caption, Place::Text);
        self.read(&cell.table_caption, Place::Text);
        self.read(&cell.alt, Place::AltText);
        for (_, caption) in cell.subcaptions.iter().flatten() {
            self.read(caption, Place::Text);
        }
        let [first, last] = [0, usize::MAX].map(|output| PassageId { cell: index, output });
        for (_, passage) in self.shown.range(first..last) {
            self.read(&passage.post.body, Place::Text);
        }
    }

    fn push(&mut self, found: Found<'a>) {
        self.found.entry(self.open.last().cloned()).or_default().push(found);
    }
}
