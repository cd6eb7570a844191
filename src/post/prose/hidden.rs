//! Content that is read, and whose code runs, but of which nothing reaches the site.
//!
//! It is built like any other, and at its end all that it added for readers is removed.

use super::PostBuilder;
use super::footnotes::FootnoteCounts;
use crate::post::model::Prose;

/// How long the post's lists were where content starts that may turn out to be hidden.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub nodes: usize,
    cells: usize,
    targets: usize,
    links: usize,
    references: usize,
    footnotes: FootnoteCounts,
}

impl Checkpoint {
    pub fn of(nodes: &Prose, builder: &PostBuilder) -> Self {
        let post = &builder.post;
        Checkpoint {
            nodes: nodes.len(),
            cells: post.cells.len(),
            targets: post.targets.len(),
            links: post.links.len(),
            references: post.references.len(),
            footnotes: builder.footnotes.counts(),
        }
    }

    /// Cells and values stay among the post's steps, so they still run and are recorded.
    pub fn restore(self, nodes: &mut Prose, builder: &mut PostBuilder) {
        nodes.truncate(self.nodes);
        builder.footnotes.truncate(self.footnotes);
        let post = &mut builder.post;
        post.targets.truncate(self.targets);
        post.links.truncate(self.links);
        post.references.truncate(self.references);
        for cell in &mut post.cells[self.cells..] {
            cell.target = None;
            cell.figure_caption.clear();
            cell.table_caption.clear();
            cell.alt.clear();
        }
    }
}
