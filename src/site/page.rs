//! A post's page: the values that its template gets, and the files that come out.

use super::globals::merged;
use super::lists::{Card, Entry};
use super::publish::SiteFile;
use super::writer::SiteWriter;
use crate::diagnostic::Result;
use crate::figure;
use crate::post::Post;
use crate::project::{Group, PostSource};
use crate::render::Rendered;
use crate::render::html::{encode, escape};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A post's part of the site.
#[derive(Default, Serialize, Deserialize)]
pub struct Page {
    pub entry: Entry,
    pub files: Vec<SiteFile>,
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
}

impl Page {
    pub fn write(
        site: &SiteWriter,
        source: &PostSource,
        mut rendered: Rendered,
        checks: &Checks,
    ) -> Result<Page> {
        let card = card(source, &mut rendered);
        let values = values(source.post(), &card, &rendered, checks);
        let (mut files, mut front_page) = (Vec::new(), None);
        if source.slug == "index" {
            // It heads the list of posts, and is written with that.
            front_page = Some(values.to_string());
        } else {
            let html = fill_template(site, source, values)?;
            files.push(site.destination.stage(&source.page(), html.as_bytes())?);
        }
        for (path, text) in &rendered.files {
            files.push(site.destination.stage(path, text.as_bytes())?);
        }
        Ok(Page { entry: Entry { card, sections: rendered.sections, front_page }, files })
    }

    /// The page's HTML alone, which goes nowhere.
    pub fn html(
        site: &SiteWriter,
        source: &PostSource,
        mut rendered: Rendered,
        checks: &Checks,
    ) -> Result<String> {
        let card = card(source, &mut rendered);
        fill_template(site, source, values(source.post(), &card, &rendered, checks))
    }
}

fn fill_template(site: &SiteWriter, source: &PostSource, values: Value) -> Result<String> {
    site.theme.render("post.html", &site.globals.with_page(&source.page(), values))
}

fn card(source: &PostSource, rendered: &mut Rendered) -> Card {
    let post = source.post();
    if rendered.title_html.is_empty() {
        rendered.title = figure::plain(&source.outline.title);
        rendered.title_html = escape(&rendered.title);
        rendered.card_html.0 = rendered.title_html.clone();
    }
    let (title_html, summary_html) = rendered.card_html.clone();
    Card {
        url: encode(&source.page()),
        title: rendered.title.clone(),
        title_html,
        summary: rendered.summary.clone(),
        summary_html,
        date: post.front.date.map(Into::into),
        authors: post.front.shared.authors.clone(),
        tags: Group::tags(&post.front),
        channel: Group::channel(&post.front),
        kind: post.front.kind.clone(),
        chapter: source.numbering.chapter.clone(),
        draft: post.front.draft,
    }
}

/// `checks` and `page` in the templates. `page` has the author's own keys, under the card's, under the rendered parts.
fn values(post: &Post, card: &Card, rendered: &Rendered, checks: &Checks) -> Value {
    let shared = &post.front.shared;
    let title_id = post.title_target.map(|target| &post.targets[target].id);
    let rest = json!({ "extra": shared.extra, "lang": shared.lang, "title_id": title_id });
    let mut values = json!({ "checks": checks });
    values["page"] = merged([json!(shared.extra), json!(card), json!(rendered), rest]);
    values
}
