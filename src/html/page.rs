//! The parts of a post's page, as its template gets them.

use super::writer::{Options, Variant, Writer};
use super::{blocks, inlines, references};
use crate::document::{Block, Document, Inline, text, url, without_links};
use crate::post::Author;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Serialize)]
pub struct PageParts {
    pub title: String,
    pub title_html: String,
    pub title_block: TitleParts,
    pub summary: String,
    pub summary_html: String,
    pub equation_html: String,
    /// With the footnotes and the references.
    pub body: String,
    pub toc: Vec<ContentsEntry>,
    pub toc_title: String,
    pub toc_depth: usize,
    /// A figure can be turned, so the page needs `surface.js`.
    pub has_surface: bool,
    /// The title without links, for other pages to show.
    #[serde(skip)]
    pub card_title_html: String,
    #[serde(skip)]
    pub card_summary_html: String,
}

/// What stands under the title.
#[derive(Clone, Serialize)]
pub struct TitleParts {
    subtitle_html: String,
    /// Empty if they have nothing but their names.
    authors: Vec<Author>,
    date_modified: Option<String>,
    doi: Option<String>,
    abstract_title: String,
    abstract_html: String,
    keywords: Vec<String>,
    statements: BTreeMap<String, String>,
}

#[derive(Clone, Serialize)]
pub struct ContentsEntry {
    pub level: usize,
    pub href: String,
    pub html: String,
}

pub fn page(document: &Document, options: Options) -> PageParts {
    // Other pages show the card, and may have slots of their own.
    let card = |content: &[Inline]| {
        line(document, Options { variant: Variant::Still, ..options }, content)
    };
    let line = |content: &[Inline]| line(document, options, content);
    let toc = document.contents.headings.iter().map(|heading| ContentsEntry {
        level: heading.level,
        href: url::fragment(&heading.id),
        html: Writer::collect(document, options, |out| blocks::heading_content(out, heading)),
    });
    PageParts {
        title: text::plain(&document.title),
        title_html: line(&document.title),
        title_block: title_parts(document, options),
        summary: text::plain(&document.summary),
        summary_html: line(&document.summary),
        equation_html: line(&document.equation),
        body: Writer::collect(document, options, |out| {
            blocks::write(out, &document.body);
            footnotes(out);
            if !document.references.is_placed {
                references::write(out);
            }
        }),
        toc: toc.collect(),
        toc_title: document.contents.title.clone(),
        toc_depth: document.contents.depth,
        has_surface: document.figures.iter().any(|figure| figure.drawing.rotatable),
        card_title_html: card(&without_links(&document.title)),
        card_summary_html: card(&without_links(&document.summary)),
    }
}

pub fn line(document: &Document, options: Options, content: &[Inline]) -> String {
    Writer::collect(document, options, |out| inlines::write(out, content))
}

fn title_parts(document: &Document, options: Options) -> TitleParts {
    let block = &document.title_block;
    let has_details =
        |author: &Author| *author != Author { name: author.name.clone(), ..Author::default() };
    TitleParts {
        subtitle_html: line(document, options, &block.subtitle),
        authors: if block.authors.iter().any(has_details) {
            block.authors.clone()
        } else {
            Vec::new()
        },
        date_modified: block.date_modified.clone(),
        doi: block.doi.clone(),
        abstract_title: block.abstract_title.clone(),
        abstract_html: Writer::collect(document, options, |out| {
            blocks::write(out, &block.abstract_)
        }),
        keywords: block.keywords.clone(),
        statements: block.statements.clone(),
    }
}

/// The links from a footnote to its marks. If it has several, each mark leads to its own link,
/// and the style sheet then hides the others.
fn backlinks(number: usize, marks: usize) -> String {
    let link = |occurrence| {
        let suffix = inlines::mark_suffix(number, occurrence);
        let start = format!(" <a href=\"#mark:{suffix}\"");
        if marks == 1 {
            return format!("{start} role=\"doc-backlink\" aria-label=\"Back to the text\">↑</a>");
        }
        format!(
            "{start} id=\"note:{number}:{occurrence}\" role=\"doc-backlink\" aria-label=\"Back to mark {occurrence}\">↑<sup>{occurrence}</sup></a>"
        )
    };
    (1..=marks).map(link).collect()
}

fn footnotes(out: &mut Writer) {
    let document = out.document;
    if document.footnotes.is_empty() {
        return;
    }
    out.markup("<section class=\"footnotes\" aria-label=\"Footnotes\"><ol>\n");
    for (number, content) in &document.footnotes {
        let html = Writer::collect(document, out.options, |out| footnote(out, *number, content));
        out.markup(&format!("<li id=\"note:{number}\">{html}</li>\n"));
    }
    out.markup("</ol></section>\n");
}

/// The link back to the text goes inside the last paragraph, if the footnote ends in one.
fn footnote(out: &mut Writer, number: usize, content: &[Block]) {
    let end = content.iter().rposition(|block| !block.is_empty()).map_or(0, |last| last + 1);
    let content = &content[..end];
    let back = backlinks(number, out.document.footnote_marks.get(&number).copied().unwrap_or(0));
    if let [before @ .., Block::Paragraph(last)] = content {
        blocks::write(out, before);
        out.block_markup("<p>");
        inlines::write(out, last);
        out.markup(&format!("{back}</p>"));
    } else if let [before @ .., Block::Plain(last)] = content
        && let [pieces @ .., Inline::Html(html)] = &last[..]
        && let Some(unclosed) = html.strip_suffix("</p>\n")
    {
        // The author wrote that paragraph in HTML.
        blocks::write(out, before);
        inlines::write(out, pieces);
        out.markup(&format!("{unclosed}{back}</p>"));
    } else {
        blocks::write(out, content);
        out.markup(&back);
    }
}
