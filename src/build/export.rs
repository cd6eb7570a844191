//! One checked post, in a form that can leave the site.

use super::context::Context;
use super::exported::{Export, SEAL};
use super::paper;
use super::policy::ExportFormat;
use crate::diagnostic::{Diagnostic, Result, ok_or_report};
use crate::disk::folders::TEMPLATES;
use crate::document::Document;
use crate::html::PageParts;
use crate::latex;
use crate::project::PostSource;
use crate::project::links::Links;
use crate::run::{Output, Transcript};
use crate::site::{Checks, LoosePage, Placement, SingleFile};

/// What an export is made from.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub source: &'a PostSource,
    pub document: &'a Document,
    pub links: &'a Links,
    pub transcript: &'a Transcript,
    /// Of its page in the site.
    pub parts: &'a PageParts,
    pub checks: &'a Checks,
}

/// Leaves the post's export in the context, if the command asks for one. Nothing is written yet.
pub fn prepare(cx: &Context, post: Resolved, problems: &mut Vec<Diagnostic>) {
    let Some(format) = cx.policy.exports else { return };
    // Posts that link to a file which this one writes are checked with it.
    if !cx.project.covers(&post.source.slug, None) || problems.iter().any(Diagnostic::fails) {
        return;
    }
    let made = make(cx, format, post, problems);
    if let Some(export) = ok_or_report(made, problems) {
        cx.export.get_or_init(|| export);
    }
}

fn make(
    cx: &Context,
    format: ExportFormat,
    post: Resolved,
    notices: &mut Vec<Diagnostic>,
) -> Result<Export> {
    match format {
        ExportFormat::Html => single_file(cx, post, notices).map(Export::File),
        ExportFormat::Latex => latex_folder(cx, post, notices).map(Export::Folder),
        ExportFormat::Pdf => {
            let files = latex_folder(cx, post, notices)?;
            paper::pdf(cx, post.source, &files, notices).map(Export::File)
        }
    }
}

fn latex_folder(
    cx: &Context,
    Resolved { source, document, links, transcript, .. }: Resolved,
    notices: &mut Vec<Diagnostic>,
) -> Result<paper::Files> {
    let read = |in_site: &str| {
        let file = links.files.iter().find(|file| file.in_site == in_site)?;
        std::fs::read(&file.on_disk).ok()
    };
    let title_of = |slug: &str| {
        let other = cx.catalog.get(slug)?;
        let is_one_book = other.numbering.chapter.is_some() && source.numbering.chapter.is_some();
        if is_one_book { None } else { Some(crate::figure::plain(&other.outline.title)) }
    };
    let own_frame = std::fs::read_to_string(cx.project.root.join(TEMPLATES).join("paper.tex")).ok();
    let inputs = latex::Inputs {
        document,
        source: &source.source,
        post: source.post(),
        transcript,
        numbering: &source.numbering,
        destinations: &links.destinations,
        slug: &source.slug,
        site_url: source.site_url(),
        own_frame: own_frame.as_deref(),
        read: &read,
        title_of: &title_of,
    };
    paper::folder(cx, source, inputs, notices)
}

fn single_file(cx: &Context, post: Resolved, notices: &mut Vec<Diagnostic>) -> Result<Vec<u8>> {
    let Resolved { source, document, links, transcript, parts, checks } = post;
    let page = LoosePage::new(cx.site, source, document, parts.clone(), checks, Placement::Alone)?;
    let mut outputs = transcript.cells.iter().flat_map(|cell| &cell.outputs);
    let is_live = cx.goes_live && source.post().front.defaults.live == Some(true);
    let can_change = is_live && outputs.any(|(_, output)| matches!(output, Output::Control(_)));
    let html = SingleFile { source, links, page, can_change }.write(cx.site, notices)?;
    Ok(format!("{html}<!-- {SEAL} -->\n").into_bytes())
}
