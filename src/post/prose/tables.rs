//! A table's caption: `: Words {#tbl-x}` above it, below it, or as its last row.

use super::{PostBuilder, labels, unused};
use crate::post::Snippet;
use crate::post::model::{Node, Prose};
use pulldown_cmark::{Event, TagEnd};
use std::ops::Range;

/// Ranges are of nodes.
#[derive(Default)]
pub struct Tables {
    pub is_in_table: bool,
    /// Where in the text the latest cell ends.
    pub cell_end: usize,
    /// The caption of the table that is being read.
    caption: Option<Prose>,
    /// The latest table, if it has no caption yet.
    last_table: Option<Range<usize>>,
    /// The latest paragraph that could be the next table's caption.
    last_caption: Option<Range<usize>>,
}

impl Tables {
    /// Called before the table's first node is added.
    pub fn start_table(&mut self, nodes: &mut Prose) {
        self.is_in_table = true;
        if let Some(paragraph) = self.last_caption.take()
            && paragraph.end == nodes.len()
        {
            self.caption = Some(take_caption(nodes, paragraph.start));
        }
    }

    /// Markdown drops the cells of a row that its head has no columns for.
    pub fn refuse_surplus(&self, text: &Snippet, row_end: usize, builder: &mut PostBuilder) {
        let is_frame = |c: char| c == '|' || c.is_whitespace();
        let rest = text.text[self.cell_end.min(row_end)..row_end].trim_start_matches(is_frame);
        let (start, surplus) = (row_end - rest.len(), rest.trim_end_matches(is_frame));
        let is_comment = surplus.starts_with("<!--") && surplus.ends_with("-->");
        if !surplus.is_empty() && !is_comment && !builder.is_hiding {
            let hint =
                "add a column to the head and its rule, or write `\\|` for a bar within a cell";
            builder.problems.add(
                text.span(start..start + surplus.len()),
                "this row has more cells than the table has columns",
                hint,
            );
        }
    }

    /// With no blank line before it, a caption is read as a row, of which it is the first cell.
    pub fn take_caption_row(&mut self, nodes: &mut Prose, row: usize) {
        let is_end = |node: &Node| matches!(node, Node::Markdown(Event::End(TagEnd::TableCell)));
        let length = nodes[row..].iter().position(is_end).unwrap_or(0);
        nodes.truncate(row + length + 1);
        nodes.remove(row);
        self.caption = Some(take_caption(nodes, row));
    }

    pub fn end_table(&mut self, nodes: &mut Prose, start: usize, builder: &mut PostBuilder) {
        self.is_in_table = false;
        self.last_table = Some(start..nodes.len());
        if let Some(caption) = self.caption.take() {
            self.add_caption(nodes, start, caption, builder);
        }
    }

    /// Takes the paragraph that has just ended if it is written as a caption, and says if it is.
    pub fn take_paragraph(
        &mut self,
        nodes: &mut Prose,
        start: usize,
        builder: &mut PostBuilder,
    ) -> bool {
        let Some(Node::Markdown(Event::Text(first))) = nodes.get(start + 1) else { return false };
        if ![": ", "Table: ", "table: "].iter().any(|mark| first.starts_with(mark)) {
            return false;
        }
        if let Some(table) = self.last_table.clone()
            && table.end == start
        {
            let caption = take_caption(nodes, start);
            self.add_caption(nodes, table.start, caption, builder);
        } else {
            self.last_caption = Some(start..nodes.len());
        }
        true
    }

    /// Called when the nodes from `start` on have been removed or moved.
    pub fn forget_from(&mut self, start: usize) {
        self.last_table.take_if(|table| table.end > start);
        self.last_caption.take_if(|caption| caption.end > start);
    }

    /// Gives `caption` to the table that goes from `start` to the end of the nodes.
    fn add_caption(
        &mut self,
        nodes: &mut Prose,
        start: usize,
        mut caption: Prose,
        builder: &mut PostBuilder,
    ) {
        self.last_table = None;
        let attributes = labels::take_attributes(&mut caption);
        let target = builder.add_label_of(&attributes);
        unused::report(&attributes, builder);
        let content = nodes.split_off(start);
        nodes.push(Node::Captioned { target, caption, content });
    }
}

/// Removes the last element, which begins at `start`, and gives what it holds after its colon.
fn take_caption(nodes: &mut Prose, start: usize) -> Prose {
    let mut caption: Prose = nodes.drain(start..).skip(1).collect();
    caption.pop();
    if let Some(Node::Markdown(Event::Text(first))) = caption.first_mut() {
        *first = first.split_once(": ").map_or("", |(_, words)| words).to_string().into();
    }
    caption
}
