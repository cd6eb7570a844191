//! The files that are about all posts: the index, tags, channels, feed, sitemap and search data.

use super::globals::merged;
use super::publish::SiteFile;
use super::writer::SiteWriter;
use crate::diagnostic::Result;
use crate::disk::Digest;
use crate::document::search::Section;
use crate::post::{Date, Words};
use crate::project::Group;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const FEED_LENGTH: usize = 100;

/// What the pages that list posts show.
pub struct Lists<'a> {
    site: &'a SiteWriter,
    entries: &'a [&'a ListEntry],
    front_page: Option<&'a str>,
    /// Newest first.
    cards: Vec<&'a Card>,
}

/// What other pages show of a post.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Card {
    /// From the site's root.
    pub url: String,
    pub title: String,
    pub title_html: String,
    pub summary: String,
    pub summary_html: String,
    pub date: Option<Dated>,
    pub authors: Vec<String>,
    pub tags: Vec<Group>,
    pub channel: Option<Group>,
    pub kind: Option<String>,
    pub chapter: Option<String>,
    pub draft: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dated {
    iso: String,
    long: String,
}

/// What a post adds to the lists.
#[derive(Default, Serialize, Deserialize)]
pub struct ListEntry {
    pub card: Card,
    /// Its part of the search data. It is made with the page, since any edit writes all the parts.
    #[serde(with = "serde_bytes")]
    pub search: Vec<u8>,
    /// For `index.md`, the values of its page as JSON.
    pub front_page: Option<String>,
}

impl ListEntry {
    pub fn new(card: Card, sections: &[Section], front_page: Option<String>) -> Self {
        let sections = sections.iter().map(|it| [&it.anchor, &it.heading, &it.prose, &it.rest]);
        let tags = card.tags.iter().map(|tag| &tag.name);
        let post = (&card.url, &card.title, Vec::from_iter(tags), Vec::from_iter(sections));
        let mut search = serde_json::to_vec(&post).expect("strings can be written to memory");
        search.extend(b",\n");
        ListEntry { card, search, front_page }
    }
}

impl Dated {
    pub fn new(date: Date, words: &Words) -> Self {
        Dated { iso: date.iso(), long: words.date(date) }
    }
}

impl<'a> Lists<'a> {
    pub fn new(site: &'a SiteWriter, entries: &'a [&'a ListEntry]) -> Self {
        let front_page = entries.iter().find_map(|entry| entry.front_page.as_deref());
        let listed = entries.iter().filter(|entry| entry.front_page.is_none());
        let mut cards: Vec<_> = listed.map(|entry| &entry.card).collect();
        cards.sort_by_key(|card| Reverse(&card.date));
        Lists { site, entries, front_page, cards }
    }

    /// A digest of all that [`Lists::pages`] makes them from.
    pub fn digest(&self) -> Digest {
        Digest::of(&(self.site.digest(), self.front_page, &self.cards))
    }

    pub fn pages(&self) -> Result<Vec<SiteFile>> {
        let cards = &self.cards[..];
        let (tags, channels) = (self.tags(), self.channels());
        let front_page = self.front_page.and_then(|values| serde_json::from_str(values).ok());
        let index = self.index(front_page.unwrap_or(json!({ "page": null })))?;
        let mut files = vec![self.site.destination.stage("index.html", index.as_bytes())?];
        for (kind, groups) in [("tag", &tags), ("channel", &channels)] {
            for (group, cards) in groups {
                let values = json!({ "group": { "kind": kind, "name": group.name } });
                files.push(self.list_page("list.html", &group.path, cards, values)?);
            }
        }
        if self.site.url.is_some() {
            let dated = cards.partition_point(|card| card.date.is_some());
            let latest = &cards[..dated.min(FEED_LENGTH)];
            let groups = json!({ "groups": [sizes(&tags), sizes(&channels)] });
            files.push(self.list_page("feed.xml", "feed.xml", latest, Value::Null)?);
            files.push(self.list_page("sitemap.xml", "sitemap.xml", cards, groups)?);
        }
        Ok(files)
    }

    /// The HTML of the list of all posts, under the `front_page`.
    pub(super) fn index(&self, front_page: Value) -> Result<String> {
        let groups = json!({ "tags": sizes(&self.tags()), "channels": sizes(&self.channels()) });
        self.render("index.html", "index.html", &self.cards, merged([front_page, groups]))
    }

    fn tags(&self) -> Groups<'a> {
        grouped(&self.cards, |card| &card.tags)
    }

    fn channels(&self) -> Groups<'a> {
        grouped(&self.cards, |card| card.channel.as_slice())
    }

    fn list_page(
        &self,
        template: &str,
        path: &str,
        posts: &[&Card],
        values: Value,
    ) -> Result<SiteFile> {
        self.site.destination.stage(path, self.render(template, path, posts, values)?.as_bytes())
    }

    fn render(&self, template: &str, path: &str, posts: &[&Card], values: Value) -> Result<String> {
        #[derive(Serialize)]
        struct Values<'a> {
            posts: &'a [&'a Card],
            #[serde(flatten)]
            rest: Value,
        }
        let values = Values { posts, rest: self.site.globals.with_page(path, values) };
        self.site.theme.render(template, &values)
    }

    /// A script and not JSON, because a page on `file://` may load scripts only.
    pub fn search_data(&self) -> Result<SiteFile> {
        let mut parts = vec![&b"window.docbuildSearch = [\n"[..]];
        parts.extend(self.entries.iter().map(|entry| &entry.search[..]));
        parts.push(b"];\n");
        self.site.destination.stage("assets/search-data.js", &parts.concat())
    }
}

/// Each tag or channel, with its posts.
type Groups<'a> = Vec<(&'a Group, Vec<&'a Card>)>;

fn grouped<'a>(cards: &[&'a Card], groups_of: fn(&Card) -> &[Group]) -> Groups<'a> {
    let mut groups = BTreeMap::new();
    for &card in cards {
        for group in groups_of(card) {
            groups.entry(&group.path).or_insert((group, Vec::new())).1.push(card);
        }
    }
    groups.into_values().collect()
}

fn sizes(groups: &Groups) -> Vec<Value> {
    let size = |(group, cards): &(&Group, Vec<&Card>)| json!({ "name": group.name, "url": group.url, "count": cards.len() });
    groups.iter().map(size).collect()
}
