//! What takes a label: headings, formulas, and the images and tables that captions number.

use super::prose::Builder;
use super::target::Heading;
use super::{Attributes, Node, Prose, Target, plain_text};
use pulldown_cmark::{Event, Tag, TagEnd};
use std::ops::Range;

impl Builder<'_, '_> {
    /// The last node is an image with a label. It is a figure, and its text is the caption.
    fn figure(&mut self, attributes: &Attributes) {
        let target = self.reader.labelled(attributes);
        let content = self.nodes.split_off(self.nodes.len() - 1);
        let [Node::Image(image)] = &content[..] else { unreachable!() };
        let caption = image.alt.clone();
        self.nodes.push(Node::Captioned { target, caption, content, above: false });
    }

    /// Looks for captions and figures in the paragraph that has just ended.
    pub(super) fn paragraph(&mut self, start: usize) {
        let is_below_table = self.table.end == start && !self.table.is_empty();
        let has_mark = |mark| match self.nodes.get(start + 1) {
            Some(Node::Markdown(Event::Text(first))) => first.starts_with(mark),
            _ => false,
        };
        if is_below_table && (has_mark(": ") || has_mark("Table: ")) {
            let caption = self.take_caption(start);
            self.caption_table(caption);
        } else if has_mark(": ") {
            self.caption_above = start..self.nodes.len();
        } else if self.nodes[start..].iter().any(|node| matches!(node, Node::Captioned { .. })) {
            self.part_at_figures(start);
        }
    }

    /// Before a table starts.
    pub(super) fn take_caption_above(&mut self) {
        let above = std::mem::take(&mut self.caption_above);
        if above.end == self.nodes.len() && !above.is_empty() {
            self.caption = Some(self.take_caption(above.start));
        }
    }

    /// With no blank line before it, a caption is read as a row of one cell.
    pub(super) fn take_caption_row(&mut self, start: usize) {
        let is_end = |node: &Node| matches!(node, Node::Markdown(Event::End(TagEnd::TableCell)));
        let length = self.nodes[start..].iter().position(is_end).unwrap_or(0);
        self.nodes.truncate(start + length + 1);
        self.nodes.remove(start);
        self.caption = Some(self.take_caption(start));
    }

    /// Gives `caption` to the table that the nodes end with.
    pub(super) fn caption_table(&mut self, mut caption: Prose) {
        let target = self.reader.labelled(&take_attributes(&mut caption));
        let content = self.nodes.split_off(std::mem::take(&mut self.table).start);
        self.nodes.push(Node::Captioned { target, caption, content, above: true });
    }

    /// What the last element holds after its colon.
    fn take_caption(&mut self, start: usize) -> Prose {
        let mut caption: Prose = self.nodes.drain(start..).skip(1).collect();
        caption.pop();
        if let Some(Node::Markdown(Event::Text(first))) = caption.first_mut() {
            *first = first.split_once(": ").map_or("", |(_, words)| words).to_string().into();
        }
        caption
    }

    /// In HTML a figure cannot stand inside a paragraph.
    fn part_at_figures(&mut self, start: usize) {
        let (mut words, mut depth) = (Prose::new(), 0);
        for node in self.nodes.split_off(start).into_iter().skip(1) {
            depth += node.nesting();
            if depth < 0 || (depth == 0 && matches!(node, Node::Captioned { .. })) {
                while words.pop_if(|last| is_blank(last)).is_some() {}
                if !words.is_empty() {
                    self.nodes.push(Node::Markdown(Event::Start(Tag::Paragraph)));
                    self.nodes.extend(words.drain(..).skip_while(is_blank));
                    self.nodes.push(Node::Markdown(Event::End(TagEnd::Paragraph)));
                }
                self.nodes.extend((depth == 0).then_some(node));
            } else {
                words.push(node);
            }
        }
    }

    /// Gives attributes to the image, link or display formula before them, if there is one.
    pub(super) fn attach(&mut self, attributes: Attributes) {
        let owner = self.nodes.iter().rposition(|node| !is_blank(node)).unwrap_or(0);
        let (touches, labels) = (owner + 1 == self.nodes.len(), attributes.id.is_some());
        match self.nodes.get_mut(owner) {
            Some(Node::Image(image)) => image.attributes = attributes.clone(),
            Some(Node::LinkEnd) if touches && !labels => {}
            Some(Node::Formula(formula)) if formula.display && labels => {
                formula.target = self.reader.labelled(&attributes);
            }
            _ => return self.nodes.push(Node::Attributes(attributes)),
        }
        self.nodes.truncate(owner + 1);
        if labels && self.open_images == 0 && matches!(self.nodes[owner], Node::Image(_)) {
            self.figure(&attributes);
        }
    }

    pub(super) fn heading(&mut self, level: usize, start: usize, range: Range<usize>) {
        let mut content = self.nodes.split_off(start + 1);
        self.nodes.pop();
        let attributes = take_attributes(&mut content);
        if let Some(Node::BoxStart(frame)) = self.nodes.last_mut()
            && frame.title.is_empty()
        {
            frame.title = content;
            return;
        }
        let unnumbered = attributes.classes.iter().any(|class| class == "unnumbered");
        let words = plain_text(&content, &mut super::unrendered);
        self.reader.post.targets.push(Target {
            labelled: attributes.id.is_some(),
            id: attributes.id.unwrap_or_default(),
            heading: Some(Heading { level, words, unnumbered }),
            span: self.text.span(range),
            number: None,
        });
        self.nodes.push(Node::Heading {
            level,
            target: self.reader.post.targets.len() - 1,
            content,
        });
    }
}

fn is_blank(node: &Node) -> bool {
    match node {
        Node::Markdown(Event::Text(words)) => words.trim().is_empty(),
        node => matches!(node, Node::Markdown(Event::SoftBreak)),
    }
}

/// Takes the attributes off the end of a heading or a caption.
fn take_attributes(content: &mut Prose) -> Attributes {
    let Some(Node::Attributes(attributes)) =
        content.pop_if(|last| matches!(last, Node::Attributes(_)))
    else {
        return Attributes::default();
    };
    if let Some(Node::Markdown(Event::Text(words))) = content.last_mut() {
        *words = words.trim_end().to_string().into();
    }
    attributes
}
