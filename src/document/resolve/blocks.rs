//! Nodes → blocks: nests the post's flat run of nodes.

use super::cells::CellResolver;
use super::inlines::{InlineResolver, Nodes};
use super::passages::Passages;
use super::{floats, pseudocode, tables};
use crate::document::inputs::Inputs;
use crate::document::text;
use crate::document::tree::{
    Block, Caption, Definition, Div, Float, FrameKind, Heading, PassageId, Tab, TextLine, is_blank,
    is_empty, without_links,
};
use crate::post::{self, DivKind, Fold, Kind, ListStyle, Node, Styling};
use pulldown_cmark::{Event, Tag};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

pub struct BlockResolver<'a> {
    pub inlines: InlineResolver<'a>,
    pub cells: CellResolver,
    pub contents: Vec<Heading>,
    pub footnotes: BTreeMap<usize, Vec<Block>>,
    pub has_placed_references: bool,
    tab_sets: usize,
    shown: &'a Passages,
    pub passages: BTreeMap<PassageId, Vec<Block>>,
}

impl<'a> BlockResolver<'a> {
    pub fn new(inputs: Inputs<'a>, shown: &'a Passages) -> Self {
        BlockResolver {
            inlines: InlineResolver::new(inputs, shown),
            cells: CellResolver::default(),
            contents: Vec::new(),
            footnotes: BTreeMap::new(),
            has_placed_references: false,
            tab_sets: 0,
            shown,
            passages: BTreeMap::new(),
        }
    }

    pub fn blocks(&mut self, prose: &[Node]) -> Vec<Block> {
        self.content(&mut prose.iter().peekable())
    }

    /// Reads the content of the quote, item or footnote that has just opened, and its end.
    fn content(&mut self, nodes: &mut Nodes) -> Vec<Block> {
        let mut blocks = self.until_an_end(nodes);
        // A hidden span can take away the start of a box and leave its end.
        while let Some(Node::BoxEnd) = nodes.next() {
            blocks.extend(self.until_an_end(nodes));
        }
        blocks
    }

    fn until_an_end(&mut self, nodes: &mut Nodes) -> Vec<Block> {
        let mut blocks = Vec::new();
        while let Some(node) = nodes.next_if(|node| node.nesting() >= 0) {
            self.push(node, nodes, &mut blocks);
            if !matches!(blocks.last(), Some(Block::Plain(_))) {
                self.take_notes(&mut blocks);
            }
        }
        self.take_notes(&mut blocks);
        blocks
    }

    /// Makes footnotes of the `^[…]` notes that have been read, as if they were written here.
    fn take_notes(&mut self, blocks: &mut Vec<Block>) {
        for (number, text) in std::mem::take(&mut self.inlines.notes) {
            self.footnotes.insert(number, vec![Block::Paragraph(text)]);
            blocks.push(Block::FootnoteDefinition(number));
        }
    }

    /// Adds `node` to `blocks`. If it opens an element, the content is read from `nodes`.
    fn push(&mut self, node: &Node, nodes: &mut Nodes, blocks: &mut Vec<Block>) {
        let block = match node {
            Node::Markdown(Event::Start(Tag::Paragraph)) => {
                let content = self.inlines.content(nodes);
                // Such as one that only defines macros.
                if is_blank(&content) { Block::Plain(content) } else { Block::Paragraph(content) }
            }
            Node::Markdown(Event::Start(Tag::BlockQuote(_))) => Block::Quote(self.content(nodes)),
            Node::Markdown(Event::Start(Tag::List(_))) => {
                self.list(None, ListStyle::Decimal, nodes)
            }
            Node::NumberedList { first, style } => self.list(Some(*first), *style, nodes),
            Node::Markdown(Event::Start(Tag::DefinitionList)) => self.definitions(nodes),
            Node::Lines(lines) => self.lines(lines),
            Node::Tab { .. } => self.tabs(node, nodes),
            Node::PageBreak => Block::PageBreak,
            Node::References if std::mem::replace(&mut self.has_placed_references, true) => return,
            Node::References => Block::References,
            Node::Markdown(Event::Start(Tag::Table(columns))) => {
                let table = tables::typed(columns, nodes, &mut self.inlines);
                Block::Table { table, caption: None }
            }
            Node::Markdown(Event::Start(Tag::FootnoteDefinition(label))) => {
                return blocks.extend(self.footnote(label, nodes));
            }
            Node::Markdown(Event::Rule) => Block::Rule,
            Node::Listing { language, code } => {
                Block::Listing { language: language.clone(), code: code.clone() }
            }
            Node::Heading { level, target, content } => self.heading(*level, *target, content),
            Node::Captioned { target, caption, content } => {
                self.captioned(*target, caption, content)
            }
            Node::BoxStart(div) => self.div(div, nodes),
            Node::Cell(index) => {
                let cell = self.cells.resolve(*index, &mut self.inlines);
                self.passages_of(*index);
                let typed = &self.inlines.inputs.post.cells[*index];
                let parts = cell.map(|cell| floats::of_cell(cell, typed, &mut self.inlines));
                return blocks.extend(parts.into_iter().flatten());
            }
            inline => {
                if let Some(Block::Plain(content)) = blocks.last_mut() {
                    return self.inlines.push(inline, nodes, content);
                }
                let mut content = Vec::new();
                self.inlines.push(inline, nodes, &mut content);
                Block::Plain(content)
            }
        };
        blocks.push(block);
    }

    /// Resolves the Markdown that a cell shows, as if it stood in the post at this place.
    fn passages_of(&mut self, cell: usize) {
        let outer = self.inlines.inputs;
        // A live page sets these formulas again with their cell, so they need no slots.
        let has_computed_macro = std::mem::take(&mut self.inlines.computed.has_computed_macro);
        let [first, last] = [0, usize::MAX].map(|output| PassageId { cell, output });
        for (id, passage) in self.shown.range(first..last) {
            let earlier = self.inlines.problems.len();
            self.inlines.inputs = passage.inputs(outer);
            // A passage does not place the references, even if it ends on a heading.
            let was_placed = std::mem::replace(&mut self.has_placed_references, true);
            let content = self.blocks(&passage.post.body);
            self.has_placed_references = was_placed;
            self.passages.insert(*id, content);
            let found = self.inlines.problems.split_off(earlier).into_iter();
            self.inlines
                .problems
                .extend(found.map(|problem| passage.placed(problem, outer.source)));
        }
        self.inlines.inputs = outer;
        self.inlines.computed.has_computed_macro = has_computed_macro;
    }

    fn list(&mut self, start: Option<u64>, style: ListStyle, nodes: &mut Nodes) -> Block {
        let mut items = Vec::new();
        while let Some(Node::Markdown(Event::Start(Tag::Item))) = nodes.next() {
            items.push(self.content(nodes));
        }
        Block::List { start, style, items }
    }

    /// Of two texts with one label, the first counts.
    fn footnote(&mut self, label: &str, nodes: &mut Nodes) -> Option<Block> {
        let content = self.content(nodes);
        let number = self.inlines.footnote_numbers.of(label)?;
        let Entry::Vacant(entry) = self.footnotes.entry(number) else { return None };
        entry.insert(content);
        Some(Block::FootnoteDefinition(number))
    }

    fn heading(&mut self, level: usize, target: usize, content: &[Node]) -> Block {
        let Inputs { post, numbering, .. } = self.inlines.inputs;
        let target = &post.targets[target];
        let content = self.inlines.resolve(content);
        let text = text::plain(&content);
        let heading = |content| Heading {
            level,
            id: target.id.clone(),
            number: numbering.of(target),
            content,
            text: text.clone(),
        };
        if target.heading.as_ref().is_some_and(|heading| !heading.unlisted) {
            self.contents.push(heading(without_links(&content)));
        }
        Block::Heading(heading(content))
    }

    fn captioned(&mut self, target: Option<usize>, caption: &[Node], content: &[Node]) -> Block {
        match content {
            [Node::Image(image)] => {
                Block::Image(self.inlines.captioned_image(image, target, caption))
            }
            [Node::Markdown(Event::Start(Tag::Table(columns))), rows @ ..] => {
                let table = tables::typed(columns, &mut rows.iter().peekable(), &mut self.inlines);
                Block::Table { table, caption: Some(self.inlines.caption(target, caption)) }
            }
            _ => unreachable!("only images and tables take captions"),
        }
    }

    fn definitions(&mut self, nodes: &mut Nodes) -> Block {
        let mut definitions: Vec<Definition> = Vec::new();
        while let Some(Node::Markdown(Event::Start(tag))) = nodes.next() {
            if *tag == Tag::DefinitionListTitle {
                definitions
                    .push(Definition { term: self.inlines.content(nodes), meanings: Vec::new() });
            } else if let (meaning, Some(last)) = (self.content(nodes), definitions.last_mut()) {
                last.meanings.push(meaning);
            }
        }
        Block::Definitions(definitions)
    }

    fn lines(&mut self, typed: &[post::Line]) -> Block {
        let (mut lines, mut numbers) = (Vec::new(), 1..);
        for line in typed {
            lines.push(TextLine {
                indent: line.indent,
                number: if line.is_numbered == Some(true) { numbers.next() } else { None },
                content: self.inlines.resolve(&line.content),
                comment: self.inlines.resolve(&line.comment),
            });
        }
        Block::Lines { lines, is_pseudocode: typed.iter().any(|line| line.is_numbered.is_some()) }
    }

    /// Reads the tab that has just started, and those after it.
    fn tabs(&mut self, first: &Node, nodes: &mut Nodes) -> Block {
        self.tab_sets += 1;
        let (number, mut tabs, mut next) = (self.tab_sets, Vec::new(), Some(first));
        let is_tab = |node: &Node| matches!(node, Node::Tab { .. });
        while let Some(Node::Tab { title, target, is_chosen }) = next {
            let (title, mut content) = (self.inlines.resolve(title), Vec::new());
            while let Some(node) = nodes.next_if(|node| node.nesting() >= 0 && !is_tab(node)) {
                self.push(node, nodes, &mut content);
            }
            tabs.push(Tab {
                id: self.inlines.label(*target).id,
                title,
                is_chosen: *is_chosen,
                content,
            });
            next = nodes.next_if(|node| is_tab(node));
        }
        Block::Tabs { number, tabs }
    }

    fn div(&mut self, div: &post::Div, nodes: &mut Nodes) -> Block {
        let mut title = self.inlines.resolve(&div.title);
        if is_empty(&title) {
            title.clear();
        }
        let mut content = self.until_an_end(nodes);
        // A hidden span can take away the end of a box too.
        nodes.next_if(|node| matches!(node, Node::BoxEnd));

        let mut label = self.inlines.label(div.target);
        if div.kind == DivKind::Float && title.is_empty() {
            title = floats::take_caption(&mut content);
        }
        if label.number.as_ref().is_some_and(|number| number.kind == Kind::Algorithm) {
            pseudocode::number_lines(&mut content);
        }
        if let Some(layout) = &div.layout {
            content = vec![floats::arrange(content, layout)];
        }
        if div.kind == DivKind::Float {
            let caption =
                Caption { label: std::mem::take(&mut label), content: std::mem::take(&mut title) };
            content = vec![Block::Float(Float { caption, content })];
        }
        let words = &self.inlines.inputs.numbering.words;
        let kind = match (&div.kind, label.number) {
            (DivKind::Statement, Some(number)) => FrameKind::Statement(number),
            (DivKind::Callout(name), number) => {
                FrameKind::Callout { name: words.title(name), number }
            }
            (DivKind::Proof(name), _) => FrameKind::Proof(words.title(name)),
            (DivKind::File, _) => FrameKind::File,
            _ => FrameKind::Group,
        };
        let fold = match div.collapsed {
            None => Fold::Never,
            Some(true) => Fold::Closed,
            Some(false) => Fold::Open,
        };
        let framed = Div { kind, id: label.id, styling: div.styling.clone(), title, fold, content };
        let block = unframed(framed);
        if div.is_in_margin { Block::Margin(vec![block]) } else { block }
    }
}

/// The one block of a box that adds nothing to it, or else the box.
fn unframed(mut div: Div) -> Block {
    let is_bare = div.kind == FrameKind::Group
        && div.id.is_none()
        && div.title.is_empty()
        && div.fold == Fold::Never
        && div.styling == Styling::default();
    match div.content[..] {
        [Block::Float(_) | Block::Grid(_) | Block::Tabs { .. }] if is_bare => div.content.remove(0),
        _ => Block::Box(div),
    }
}
