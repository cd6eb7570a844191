//! A document's text by section, for the site's search.

use super::tree::{Block, Caption, Cell, CellKind, Document, Graphic, Inline, Output};
use super::{text, url};

/// What stands under one heading.
#[derive(Default)]
pub struct Section {
    pub anchor: String,
    pub heading: String,
    pub prose: String,
    /// Code, the authors, or an entry in the list of references. It counts for less.
    pub rest: String,
}

/// First the summary and the words before any heading, then each heading's, each footnote and each cited work.
pub fn sections(document: &Document) -> Vec<Section> {
    let mut index = Index { document, sections: vec![Section::default()], current: 0 };
    let block = &document.title_block;
    for part in [&block.subtitle, &document.summary, &document.equation] {
        index.passage(part);
    }
    index.blocks(&block.abstract_);
    block.keywords.iter().for_each(|keyword| index.words(keyword));
    for author in &block.authors {
        index.rest(&author.name);
        author.affiliations.iter().for_each(|affiliation| index.rest(&affiliation.name));
    }
    index.blocks(&document.body);
    for (number, content) in &document.footnotes {
        index.start(Section { anchor: format!("#note:{number}"), ..Section::default() });
        index.blocks(content);
    }
    for work in &document.references.works {
        let anchor = url::of_work(&work.key);
        index.start(Section { anchor, rest: index.text(&work.text), ..Section::default() });
    }
    for text in index.sections.iter_mut().flat_map(|it| [&mut it.prose, &mut it.rest]) {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    index.sections
}

/// What cells print is left out.
struct Index<'a> {
    document: &'a Document,
    sections: Vec<Section>,
    /// The one that takes the next words.
    current: usize,
}

impl Index<'_> {
    fn start(&mut self, next: Section) {
        self.current = self.sections.len();
        self.sections.push(next);
    }

    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.block(block);
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Paragraph(content) | Block::Plain(content) => self.passage(content),
            Block::Heading(heading) => {
                self.start(Section {
                    anchor: url::fragment(&heading.id),
                    heading: heading.text.clone(),
                    ..Section::default()
                });
            }
            Block::Quote(content) | Block::Margin(content) => self.blocks(content),
            Block::List { items, .. } => {
                for item in items {
                    self.blocks(item);
                }
            }
            Block::Table { table, caption } => {
                for content in table.head.iter().chain(table.rows.iter().flatten()) {
                    self.passage(content);
                }
                if let Some(caption) = caption {
                    self.caption(caption);
                }
            }
            Block::Image(figure) => self.caption(&figure.caption),
            Block::Box(div) => {
                self.passage(&div.title);
                self.blocks(&div.content);
            }
            Block::Definitions(definitions) => {
                for definition in definitions {
                    self.passage(&definition.term);
                    definition.meanings.iter().for_each(|meaning| self.blocks(meaning));
                }
            }
            Block::Lines { lines, .. } => {
                for line in lines {
                    self.passage(&line.content);
                    self.passage(&line.comment);
                }
            }
            Block::Float(float) => {
                self.blocks(&float.content);
                self.caption(&float.caption);
            }
            Block::CellRest { content, .. } => self.blocks(content),
            Block::Grid(rows) => rows.iter().flatten().for_each(|it| self.blocks(&it.content)),
            Block::Tabs { tabs, .. } => {
                // A heading in a tab heads nothing outside it.
                let outer = self.current;
                for tab in tabs {
                    self.passage(&tab.title);
                    self.blocks(&tab.content);
                    self.current = outer;
                }
            }
            Block::Cell(cell) => self.cell(cell),
            Block::Listing { code, .. } => self.rest(code),
            Block::FootnoteDefinition(_) | Block::Rule | Block::PageBreak | Block::References => {}
        }
    }

    fn cell(&mut self, cell: &Cell) {
        self.rest(cell.code.as_deref().unwrap_or_default());
        for output in &cell.outputs {
            match output {
                Output::Figures { figures, caption } => {
                    for graphic in figures {
                        if let Graphic::Figure(index) = graphic {
                            self.words(&self.document.figures[*index].title);
                        }
                    }
                    self.caption(caption);
                }
                Output::Tables { caption, .. } => self.caption(caption),
                Output::Prose(passages) => {
                    for content in passages.iter().filter_map(|id| self.document.passages.get(id)) {
                        self.blocks(content);
                    }
                }
                Output::Text { .. }
                | Output::Controls { .. }
                | Output::Html(_)
                | Output::Downloads(_) => {}
            }
        }
        for test in &cell.tests {
            self.words(&test.name);
        }
        if let CellKind::Test(test) = &cell.kind {
            self.words(&test.name);
        }
    }

    fn caption(&mut self, caption: &Caption) {
        self.passage(&caption.content);
    }

    fn passage(&mut self, content: &[Inline]) {
        self.words(&self.text(content));
    }

    fn text(&self, content: &[Inline]) -> String {
        text::searched(content, &self.document.typeset)
    }

    fn words(&mut self, words: &str) {
        self.sections[self.current].prose.push_str(words);
        self.sections[self.current].prose.push(' ');
    }

    fn rest(&mut self, text: &str) {
        self.sections[self.current].rest.push_str(text);
        self.sections[self.current].rest.push(' ');
    }
}
