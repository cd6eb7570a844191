//! Builds the document in one pass over the post, in the order in which it was written.

mod blocks;
mod cells;
mod citation_text;
mod citations;
mod cross_references;
mod files;
mod floats;
mod footnotes;
mod inlines;
mod katex_markup;
mod passages;
mod printed;
mod pseudocode;
mod references;
mod survey;
mod tables;
mod tex;
mod tex_value;

pub use passages::parse_passage;
pub use tex::{Katex, warm_up};

use super::inputs::Inputs;
use super::tree::{Contents, Document, ReferenceList, TitleBlock};
use crate::diagnostic::Diagnostic;
use blocks::BlockResolver;

/// Makes as much of the document as it can, and lists all that is wrong with it. A post that has
/// failed, or has not run, has a document too.
pub fn resolve(inputs: Inputs) -> (Document, Vec<Diagnostic>) {
    let post = inputs.post;
    let mut problems = Vec::new();
    let shown = passages::parse(inputs, &mut problems);
    let mut resolver = BlockResolver::new(inputs, &shown);
    let body = resolver.blocks(&post.body);

    // These come after the body, so that they can use its TeX macros.
    let summary = resolver.inlines.resolve(&post.summary);
    let equation = resolver.inlines.resolve(&post.equation);
    let title = resolver.inlines.resolve(&post.title);
    let title_block = title_block(&mut resolver);
    let BlockResolver {
        mut inlines,
        cells,
        contents,
        footnotes,
        passages,
        has_placed_references,
        ..
    } = resolver;

    let defaults = &post.front.defaults;
    let contents = Contents {
        title: defaults.toc_title.clone().unwrap_or_else(|| defaults.words.title("Contents")),
        depth: defaults.toc_depth.unwrap_or(3),
        headings: if defaults.toc == Some(false) { Vec::new() } else { contents },
    };
    let references = ReferenceList {
        is_placed: has_placed_references,
        title: defaults.citing.title.clone().unwrap_or_else(|| defaults.words.title("References")),
        works: references::list(&inlines.citations, &mut inlines.typesetter),
    };

    problems.append(&mut inlines.problems);
    let attachments = cells.files.finish(&cells.figures, inputs.source, &mut problems);

    let document = Document {
        title,
        title_block,
        summary,
        equation,
        body,
        contents,
        footnotes,
        footnote_marks: inlines.footnote_numbers.marks,
        references,
        figures: cells.figures,
        passages,
        attachments,
        typeset: inlines.typesetter.typeset,
        computed: inlines.computed,
    };
    (document, problems)
}

fn title_block(resolver: &mut BlockResolver) -> TitleBlock {
    let post = resolver.inlines.inputs.post;
    let (front, words) = (&post.front, &post.front.defaults.words);
    TitleBlock {
        subtitle: resolver.inlines.resolve(&post.subtitle),
        authors: front.defaults.authors.clone(),
        date_modified: front.date_modified.map(|date| words.date(date)),
        doi: front.doi.clone(),
        abstract_title: front.abstract_title.clone().unwrap_or_else(|| words.title("Abstract")),
        // Blocks come last, since they take in the footnotes of the lines above.
        abstract_: resolver.blocks(&post.abstract_),
        keywords: front.keywords.clone(),
        statements: front.statements.clone(),
    }
}
