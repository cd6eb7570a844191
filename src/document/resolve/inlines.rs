//! Nodes → inlines: text, links, images, formulas, values and mentions.

use super::citation_text::{self, Item};
use super::citations::Citations;
use super::footnotes::FootnoteNumbers;
use super::passages::Passages;
use super::survey::Survey;
use super::tex::{self, Typesetter};
use super::{cross_references, tex_value};
use crate::diagnostic::{Diagnostic, Span};
use crate::document::inputs::Inputs;
use crate::document::text;
use crate::document::tree::{
    self, Caption, CaptionedImage, Computed, Image, Inline, Label, Link, Number,
};
use crate::figure;
use crate::post::latex::{self, ReferenceForm, definitions};
use crate::post::{self, Count, Node, Snippet, Styling, TextSpan, TextStyle, label_kind};
use katex::ParseError;
use pulldown_cmark::{Event, Tag};
use std::collections::BTreeMap;
use std::iter::Peekable;

/// The part of a post's flat run of nodes that is still to be read.
pub type Nodes<'n> = Peekable<std::slice::Iter<'n, Node>>;

pub struct InlineResolver<'a> {
    pub inputs: Inputs<'a>,
    pub typesetter: Typesetter<'a>,
    pub citations: Citations,
    pub footnote_numbers: FootnoteNumbers,
    /// The texts of `^[…]` footnotes and of a note style's citations, by number.
    pub notes: BTreeMap<usize, Vec<Inline>>,
    /// The macros that the post has defined so far, as `\def`s.
    pub definitions: String,
    pub computed: Computed,
    pub problems: Vec<Diagnostic>,
}

impl<'a> InlineResolver<'a> {
    pub fn new(inputs: Inputs<'a>, shown: &'a Passages) -> Self {
        let mut problems = Vec::new();
        let (citations, marks) =
            Citations::new(inputs, &Survey::of(inputs.post, shown), &mut problems);
        InlineResolver {
            inputs,
            typesetter: Typesetter::new(inputs.typeset),
            citations,
            notes: BTreeMap::new(),
            definitions: String::new(),
            footnote_numbers: FootnoteNumbers::new(&Vec::from_iter(
                marks.iter().map(String::as_str),
            )),
            computed: Computed::default(),
            problems,
        }
    }

    pub fn resolve(&mut self, prose: &[Node]) -> Vec<Inline> {
        self.content(&mut prose.iter().peekable())
    }

    /// Reads the content of the element that has just opened, and the node that closes it.
    pub fn content(&mut self, nodes: &mut Nodes) -> Vec<Inline> {
        let mut inlines = Vec::new();
        while let Some(node) = nodes.next() {
            if node.nesting() < 0 {
                break;
            }
            self.push(node, nodes, &mut inlines);
        }
        inlines
    }

    /// Adds `node` to `inlines`. If it opens an element, the content is read from `nodes`.
    pub fn push(&mut self, node: &Node, nodes: &mut Nodes, inlines: &mut Vec<Inline>) {
        let inline = match node {
            Node::Markdown(Event::Text(words)) => {
                return citation_text::push_words(inlines, words, &self.citations);
            }
            Node::Markdown(event) => return inlines.extend(self.markdown(event, nodes)),
            Node::Formula(formula) => return inlines.extend(self.formula(formula)),
            Node::Mention(mention) if mention.is_in_link => {
                let mut linked = Vec::new();
                self.mention(mention, &mut linked);
                Inline::Literal(text::plain(&linked))
            }
            Node::Mention(mention) => return self.mention(mention, inlines),
            Node::Reference { label, form } => {
                cross_references::of_label(label, *form, self.inputs.destinations)
            }
            Node::Note { label, content } => return inlines.extend(self.note(label, content)),
            Node::SpanStart(span) => return inlines.extend(self.span(span, nodes)),
            Node::Value(index) => Inline::Value {
                text: self.value(*index).to_string(),
                is_recorded: self.inputs.post.values[*index].recorded,
                index: *index,
            },
            Node::LinkStart { link, title } => Inline::Link(Box::new(Link {
                href: self.destination(*link),
                title: title.clone(),
                content: self.content(nodes),
            })),
            Node::Url(link) => Inline::HtmlUrl(self.destination(*link)),
            Node::Image(image) => {
                let alt = match &image.own_alt {
                    Some(alt) => alt.to_string(),
                    None => self.alt_text(&image.alt),
                };
                Inline::Image(Box::new(self.image(image, alt)))
            }
            Node::Captioned { target, caption, content } => {
                let [Node::Image(image)] = &content[..] else {
                    unreachable!("a table never stands within a line")
                };
                Inline::CaptionedImage(self.captioned_image(image, *target, caption))
            }
            Node::Attributes(attributes) => Inline::Literal(attributes.text.clone()),
            Node::Cell(_)
            | Node::Listing { .. }
            | Node::Heading { .. }
            | Node::BoxStart(_)
            | Node::BoxEnd
            | Node::NumberedList { .. }
            | Node::Tab { .. }
            | Node::Lines(_)
            | Node::PageBreak
            | Node::References
            | Node::SpanEnd
            | Node::LinkEnd => unreachable!("{node:?} starts no inline"),
        };
        inlines.push(inline);
    }

    pub fn caption(&mut self, target: Option<usize>, content: &[Node]) -> Caption {
        Caption { label: self.label(target), content: self.resolve(content) }
    }

    /// The caption is the image's alt text too, unless the author gave another.
    pub fn captioned_image(
        &mut self,
        image: &post::Image,
        target: Option<usize>,
        caption: &[Node],
    ) -> Box<CaptionedImage> {
        let caption = self.caption(target, caption);
        let alt = match &image.own_alt {
            Some(alt) => alt.to_string(),
            None => text::plain(&caption.content),
        };
        Box::new(CaptionedImage { image: self.image(image, alt), caption })
    }

    /// Its formulas are spelled out and not typeset, and it has no footnote marks.
    pub fn alt_text(&mut self, prose: &[Node]) -> String {
        let mut spelled = Vec::new();
        for node in prose {
            match node {
                Node::Markdown(Event::FootnoteReference(_)) | Node::Note { .. } => {}
                Node::Formula(formula) => {
                    let words = text::of_tex(&self.tex(formula).text);
                    spelled.push(Node::Markdown(Event::Text(words.into())));
                }
                node => spelled.push(node.clone()),
            }
        }
        text::plain(&self.resolve(&spelled))
    }

    /// Text from the code at `span`, in which `$maths$` is the only markup.
    pub fn cell_text(&mut self, text: &str, span: Span) -> Vec<Inline> {
        let pieces = figure::split_maths(text);
        let mut inlines = Vec::with_capacity(pieces.len());
        for (piece, is_maths) in pieces {
            if is_maths {
                let mut tex = Snippet::default();
                tex.push_generated(&piece, span.start);
                let result = self.typesetter.formula(&tex.text, false);
                inlines.extend(
                    self.ok_or_report(result, &tex).map(|it| Inline::Formula(Box::new(it))),
                );
            } else if !piece.is_empty() {
                inlines.push(Inline::Literal(piece));
            }
        }
        inlines
    }

    pub fn label(&self, target: Option<usize>) -> Label {
        let Some(index) = target else { return Label::default() };
        let target = &self.inputs.post.targets[index];
        let number = match (target.kind, &target.count, self.inputs.numbering.of(target)) {
            (Some(kind), Count::Own | Count::PartOf(_), Some(value)) => {
                let name = self.inputs.numbering.words.title(&kind.to_string());
                Some(Number { kind, name, value, letter: target.letter.clone() })
            }
            _ => None,
        };
        Label { id: target.labelled.then(|| target.id.clone()), number }
    }

    fn markdown(&mut self, event: &Event, nodes: &mut Nodes) -> Option<Inline> {
        Some(match event {
            Event::Code(code) => Inline::Code(code.to_string()),
            Event::InlineHtml(html) | Event::Html(html) => Inline::Html(html.to_string()),
            Event::SoftBreak => Inline::SoftBreak,
            Event::HardBreak => Inline::HardBreak,
            Event::TaskListMarker(is_done) => Inline::Checkbox { is_done: *is_done },
            Event::FootnoteReference(label) => self.footnote_numbers.mark(label)?,
            Event::Start(Tag::Emphasis) => Inline::Emphasis(self.content(nodes)),
            Event::Start(Tag::Strong) => Inline::Strong(self.content(nodes)),
            Event::Start(Tag::Strikethrough) => Inline::Strikethrough(self.content(nodes)),
            Event::Start(Tag::Superscript) => {
                Inline::Styled(TextStyle::Superscript, self.content(nodes))
            }
            Event::Start(Tag::Subscript) => {
                Inline::Styled(TextStyle::Subscript, self.content(nodes))
            }
            _ => unreachable!("{event:?} starts no inline"),
        })
    }

    fn note(&mut self, label: &str, content: &[Node]) -> Option<Inline> {
        let content = self.resolve(content);
        self.notes.insert(self.footnote_numbers.of(label)?, content);
        self.footnote_numbers.mark(label)
    }

    fn span(&mut self, span: &TextSpan, nodes: &mut Nodes) -> Vec<Inline> {
        let mut content = self.content(nodes);
        for &style in &span.styles {
            content = vec![Inline::Styled(style, content)];
        }
        let (id, styling) = (self.label(span.target).id, span.styling.clone());
        if id.is_some() || styling != Styling::default() {
            content = vec![Inline::Span(Box::new(tree::Span { id, styling, content }))];
        }
        if span.is_in_margin { vec![Inline::MarginNote(content)] } else { content }
    }

    fn mention(&mut self, mention: &post::Mention, inlines: &mut Vec<Inline>) {
        let mut items = Vec::new();
        for mentioned in &mention.items {
            self.problems.extend(self.citations.problem(mentioned, mention.bracketed, self.inputs));
            let other = if label_kind(&mentioned.key).is_some() {
                let form =
                    if mentioned.short { ReferenceForm::Number } else { ReferenceForm::Name };
                cross_references::of_label(&mentioned.key, form, self.inputs.destinations)
            } else {
                Inline::Literal(mentioned.typed.clone())
            };
            let (before, after) = (self.resolve(&mentioned.before), self.resolve(&mentioned.after));
            items.push(Item { mentioned, before, other: vec![other], after });
        }
        if let Some(references) = cross_references::of_items(&items, self.inputs.destinations) {
            return inlines.extend(references);
        }
        let Some(plan) = self.citations.plan(mention) else {
            return inlines.extend(citation_text::without_works(mention, items));
        };
        let (mut citation, note) =
            citation_text::citation(mention, &items, plan, &self.citations, &mut self.typesetter);
        if let Some((text, label)) = note.zip(plan.note.as_ref()) {
            citation.content.extend(self.footnote_numbers.mark(label));
            self.notes.extend(self.footnote_numbers.of(label).map(|number| (number, text)));
        }
        if citation.is_mark {
            citation_text::close_up(inlines);
        }
        inlines.push(Inline::Citation(Box::new(citation)));
    }

    fn formula(&mut self, written: &post::Formula) -> Option<Inline> {
        let (tex, destinations) = (self.tex(written), self.inputs.destinations);
        let rows: Vec<_> = written.rows.iter().map(|&target| self.label(target)).collect();
        let numbers: Vec<_> = rows.iter().map(|row| Some(&*row.number.as_ref()?.value)).collect();
        let for_katex = latex::for_katex(&tex, written.display, &numbers, &|reference| {
            let spell =
                |label: &String| cross_references::spelled(label, reference.form, destinations);
            reference.labels.iter().map(spell).collect::<Vec<_>>().join(", ")
        });
        self.definitions.push_str(&definitions::text_of(&for_katex.text));
        let slot = self.computed.note(written);
        if !written.is_shown {
            let result = self.typesetter.define(&for_katex.text, written.display);
            self.ok_or_report(result, &for_katex)?;
            return Some(Inline::TexDefinitions(definitions::text_of(&tex.text)));
        }
        let result = self.typesetter.translated(&tex.text, &for_katex.text, written.display);
        let mut formula = self.ok_or_report(result, &for_katex)?;
        formula.slot = slot;
        formula.is_recorded = written.values().all(|index| self.inputs.post.values[index].recorded);
        formula.label = self.label(written.target);
        if numbers.iter().any(Option::is_some) {
            formula.label.number = None;
        }
        formula.rows = rows;
        Some(Inline::Formula(Box::new(formula)))
    }

    /// The formula's TeX, with its values put in.
    fn tex(&self, formula: &post::Formula) -> Snippet {
        let mut tex = Snippet::default();
        for (piece, value) in &formula.pieces {
            tex.push_from(piece, 0..piece.text.len());
            if let Some(index) = *value {
                let literal = tex_value::literal(self.value(index), &tex.text);
                tex.push_generated(&literal, self.inputs.post.values[index].span.start);
            }
        }
        tex
    }

    fn ok_or_report<T>(&mut self, result: Result<T, ParseError>, tex: &Snippet) -> Option<T> {
        result
            .map_err(|error| self.problems.push(tex::problem(&error, tex, self.inputs.source)))
            .ok()
    }

    /// An ellipsis if the post stopped before it.
    fn value(&self, index: usize) -> &'a str {
        self.inputs.transcript.value(index).map_or("…", |written| &written.text)
    }

    /// Empty if the links were not all resolved, which happens only after too many problems.
    fn destination(&self, link: usize) -> String {
        self.inputs.destinations.links.get(link).cloned().unwrap_or_default()
    }

    fn image(&self, image: &post::Image, alt: String) -> Image {
        Image {
            source: self.destination(image.link),
            title: image.title.clone(),
            alt,
            width: image.width.as_deref().map(length),
            height: image.height.as_deref().map(length),
        }
    }
}

/// A bare number is in pixels.
fn length(written: &str) -> String {
    let unit = if written.ends_with(|c: char| c.is_ascii_digit()) { "px" } else { "" };
    format!("{written}{unit}")
}

#[cfg(test)]
mod tests {
    use super::length;

    #[test]
    fn a_length_has_a_unit() {
        assert_eq!(length("250"), "250px");
        assert_eq!(length("12.5%"), "12.5%");
    }
}
