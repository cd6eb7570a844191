//! A post's page: the values that its template gets, and the files that come out.

use super::downloads::Download;
use super::globals::merged;
use super::lists::{Card, Dated, ListEntry};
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
        if source.slug == "index" {
            // It heads the list of posts, and is written with that.
            front_page = Some(values.to_string());
        } else {
            let html = fill_template(site, source, values)?;
            files.push(site.destination.stage(&source.page(), html.as_bytes())?);
        }
        let sections = search::sections(&document);
        for Figure { name, drawing, plot, .. } in &document.figures {
            let stem = format!("{}/{name}", source.slug);
            files.push(site.destination.stage(&format!("{stem}.svg"), drawing.file.as_bytes())?);
            files.push(stage_csv(&site.destination, &format!("{stem}.csv"), plot)?);
        }
        let mut downloads = Vec::new();
        for attachment in document.attachments {
            let path = format!("{}/{}", source.slug, attachment.name);
            files.push(site.destination.stage(&path, &attachment.bytes)?);
            downloads.extend(attachment.download.map(|call| Download { path, call }));
        }
        Ok(Page { entry: ListEntry::new(card, &sections, front_page), files, downloads })
    }
}

/// A page that goes into no site, with the files that it links to.
pub struct LoosePage {
    pub html: String,
    /// Its post has not run to its end.
    pub is_unfinished: bool,
    /// By their path in the site.
    files: BTreeMap<String, LooseFile>,
}

enum LooseFile {
    Bytes(Arc<[u8]>),
    /// It is large, and seldom asked for.
    CsvOf(Arc<Plot>),
}

impl LoosePage {
    pub fn new(
        site: &SiteWriter,
        source: &PostSource,
        document: &Document,
        mut parts: PageParts,
        checks: &Checks,
    ) -> Result<LoosePage> {
        let card = card(source, &mut parts);
        let html = fill_template(site, source, values(source.post(), &card, &parts, checks))?;
        Ok(LoosePage { html, is_unfinished: checks.unfinished, files: files_of(source, document) })
    }

    /// As [`LoosePage::new`], for a page that leaves the site, and so its book.
    pub fn alone(
        site: &SiteWriter,
        source: &PostSource,
        document: &Document,
        mut parts: PageParts,
        checks: &Checks,
    ) -> Result<LoosePage> {
        let card = card(source, &mut parts);
        let own = values(source.post(), &card, &parts, checks);
        let all = merged([site.globals.with_page(&source.page(), own), json!({ "book": null })]);
        let html = site.theme.render("post.html", &all)?;
        Ok(LoosePage { html, is_unfinished: false, files: files_of(source, document) })
    }

    pub fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        Some(match self.files.get(path)? {
            LooseFile::Bytes(bytes) => bytes.to_vec(),
            LooseFile::CsvOf(plot) => figure::csv(plot).into_bytes(),
        })
    }
}

fn files_of(source: &PostSource, document: &Document) -> BTreeMap<String, LooseFile> {
    let (mut files, slug) = (BTreeMap::new(), &source.slug);
    for Figure { name, drawing, plot, .. } in &document.figures {
        let svg = LooseFile::Bytes(drawing.file.as_bytes().into());
        files.insert(format!("{slug}/{name}.svg"), svg);
        files.insert(format!("{slug}/{name}.csv"), LooseFile::CsvOf(Arc::clone(plot)));
    }
    for attachment in &document.attachments {
        let bytes = LooseFile::Bytes(Arc::clone(&attachment.bytes));
        files.insert(format!("{slug}/{}", attachment.name), bytes);
    }
    files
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
