//! A post's page: the values that its template gets, and the files that come out.

use super::downloads::Download;
use super::globals::merged;
use super::lists::{Card, Dated, ListEntry, Lists};
use super::publish::{Destination, SiteFile};
use super::writer::SiteWriter;
use crate::diagnostic::Result;
use crate::document::url::encode;
use crate::document::{Document, Figure, search};
use crate::figure::{self, Plot};
use crate::html::{PageParts, escape};
use crate::post::Post;
use crate::project::{Group, PostSource};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The slug of the post that heads the list of posts.
const FRONT_PAGE: &str = "index";

/// A post's part of the site.
#[derive(Default, Serialize, Deserialize)]
pub struct Page {
    pub entry: ListEntry,
    pub files: Vec<SiteFile>,
    /// Those of its files that its cells named.
    pub(super) downloads: Vec<Download>,
}

/// What the page says was checked.
#[derive(Default, Serialize)]
pub struct Checks {
    pub tests: usize,
    pub references: usize,
    pub recorded: usize,
    pub unrecorded: usize,
    /// Some output is kept out of the record.
    pub unchecked: bool,
    pub drifted: bool,
    /// The controls are at their defaults.
    pub judged: bool,
    /// The post is still running, or was stopped.
    pub unfinished: bool,
}

impl Page {
    pub fn write(
        site: &SiteWriter,
        source: &PostSource,
        document: Document,
        mut parts: PageParts,
        checks: &Checks,
        stage_csv: impl Fn(&Destination, &str, &Arc<Plot>) -> Result<SiteFile>,
    ) -> Result<Page> {
        let card = card(source, &mut parts);
        let values = values(source.post(), &card, &parts, checks);
        let (mut files, mut front_page) = (Vec::new(), None);
        if source.slug == FRONT_PAGE {
            // It is written with the lists.
            front_page = Some(values.to_string());
        } else {
            let html = fill_template(site, source, values)?;
            files.push(site.destination.stage(&source.page(), html.as_bytes())?);
        }
        let sections = search::sections(&document);
        for (path, file) in files_of(source, &document) {
            files.push(match file {
                PageFile::Bytes(bytes) => site.destination.stage(&path, &bytes)?,
                PageFile::CsvOf(plot) => stage_csv(&site.destination, &path, &plot)?,
            });
        }
        let downloads = document.attachments.into_iter().filter_map(|attachment| {
            Some(Download { path: path_of(source, &attachment.name), call: attachment.download? })
        });
        let downloads = downloads.collect();
        Ok(Page { entry: ListEntry::new(card, &sections, front_page), files, downloads })
    }
}

/// A page that goes into no site, with the files that it links to.
pub struct LoosePage {
    pub html: String,
    /// Its post has not run to its end.
    pub is_unfinished: bool,
    /// By their path in the site.
    files: BTreeMap<String, PageFile>,
}

enum PageFile {
    Bytes(Arc<[u8]>),
    /// It is large, and seldom asked for.
    CsvOf(Arc<Plot>),
}

/// Where a loose page is read.
pub enum Placement<'a> {
    /// In the preview of a site that has these posts.
    Preview(&'a [&'a ListEntry]),
    /// Away from the site, and so from its book.
    Alone,
}

impl LoosePage {
    pub fn new(
        site: &SiteWriter,
        source: &PostSource,
        document: &Document,
        mut parts: PageParts,
        checks: &Checks,
        placement: Placement,
    ) -> Result<LoosePage> {
        let card = card(source, &mut parts);
        let values = values(source.post(), &card, &parts, checks);
        let html = match placement {
            Placement::Preview(entries) if source.slug == FRONT_PAGE => {
                Lists::new(site, entries).index(values)?
            }
            Placement::Preview(_) => fill_template(site, source, values)?,
            Placement::Alone => {
                let values = site.globals.with_page(&source.page(), values);
                site.theme.render("post.html", &merged([values, json!({ "book": null })]))?
            }
        };
        let files = files_of(source, document).into_iter().collect();
        Ok(LoosePage { html, is_unfinished: checks.unfinished, files })
    }

    pub fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        Some(match self.files.get(path)? {
            PageFile::Bytes(bytes) => bytes.to_vec(),
            PageFile::CsvOf(plot) => figure::csv(plot).into_bytes(),
        })
    }
}

/// The files that a page links to, with their paths in the site.
fn files_of(source: &PostSource, document: &Document) -> Vec<(String, PageFile)> {
    let mut files = Vec::new();
    for Figure { name, drawing, plot, .. } in &document.figures {
        let stem = path_of(source, name);
        files.push((format!("{stem}.svg"), PageFile::Bytes(drawing.file.as_bytes().into())));
        files.push((format!("{stem}.csv"), PageFile::CsvOf(Arc::clone(plot))));
    }
    for attachment in &document.attachments {
        let bytes = PageFile::Bytes(Arc::clone(&attachment.bytes));
        files.push((path_of(source, &attachment.name), bytes));
    }
    files
}

fn path_of(source: &PostSource, name: &str) -> String {
    format!("{}/{name}", source.slug)
}

fn fill_template(site: &SiteWriter, source: &PostSource, values: Value) -> Result<String> {
    site.theme.render("post.html", &site.globals.with_page(&source.page(), values))
}

fn card(source: &PostSource, parts: &mut PageParts) -> Card {
    let post = source.post();
    if parts.title_html.is_empty() {
        parts.title = figure::plain(&source.outline.title);
        parts.title_html = escape(&parts.title);
        parts.card_title_html = parts.title_html.clone();
    }
    Card {
        url: encode(&source.page()),
        title: parts.title.clone(),
        title_html: parts.card_title_html.clone(),
        summary: parts.summary.clone(),
        summary_html: parts.card_summary_html.clone(),
        date: post.front.date.map(|date| Dated::new(date, &post.front.defaults.words)),
        authors: post.front.defaults.author_names(),
        tags: Group::tags(&post.front),
        channel: Group::channel(&post.front),
        kind: post.front.kind.clone(),
        chapter: source.numbering.chapter.clone(),
        draft: post.front.draft,
    }
}

/// `checks` and `page` in the templates. `page` has the author's own keys, under the card's, under the parts.
fn values(post: &Post, card: &Card, parts: &PageParts, checks: &Checks) -> Value {
    let defaults = &post.front.defaults;
    let title_id = post.title_target.map(|target| &post.targets[target].id);
    let words = ["Chapter", "Appendix", "Keywords", "Modified"]
        .map(|english| (english.to_lowercase(), defaults.words.title(english)));
    let rest = json!({
        "extra": defaults.extra, "lang": defaults.lang, "title_id": title_id, "words": Value::from_iter(words),
    });
    let mut values = json!({ "checks": checks });
    values["page"] = merged([json!(defaults.extra), json!(card), json!(parts), rest]);
    values
}
