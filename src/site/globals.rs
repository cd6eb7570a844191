//! What every template can use: `site`, `book`, `root` and `url`.

use crate::disk::Digest;
use crate::document::url::{encode, root_from};
use crate::figure::plain;
use crate::project::{Catalog, Settings};
use serde::Serialize;
use serde_json::{Value, json};

pub struct TemplateGlobals {
    site: Value,
    chapters: Vec<Chapter>,
}

#[derive(Serialize)]
struct Chapter {
    title: String,
    number: Option<String>,
    url: String,
}

impl TemplateGlobals {
    pub fn new(settings: &Settings, catalog: &Catalog) -> Self {
        let defaults = &settings.defaults;
        let front_page = catalog.get("index").map(|post| &post.outline);
        let front_page = front_page.filter(|page| !page.draft && page.title != "index");
        let title = settings.title.clone().or(front_page.map(|page| plain(&page.title)));
        let own = json!({
            "title": title.as_deref().unwrap_or("Posts"),
            "description": settings.description,
            "url": settings.url,
            "lang": defaults.lang.as_deref().unwrap_or("en"),
            "authors": defaults.authors,
            "extra": defaults.extra,
        });
        let chapters = catalog.chapters.iter().map(|&index| &catalog.posts[index]);
        let chapters = chapters.filter(|post| !post.outline.draft).map(|post| Chapter {
            title: plain(&post.outline.title),
            number: post.numbering.chapter.clone(),
            url: encode(&post.page()),
        });
        TemplateGlobals { site: merged([json!(defaults.extra), own]), chapters: chapters.collect() }
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&(self.site.to_string(), &self.chapters))
    }

    /// `values`, and the globals for the page at `path`.
    pub fn with_page(&self, path: &str, values: Value) -> Value {
        let url = encode(path);
        merged([
            values,
            json!({ "site": self.site, "book": self.book(&url), "root": root_from(path), "url": url }),
        ])
    }

    fn book(&self, url: &str) -> Option<Value> {
        let here = self.chapters.iter().position(|chapter| chapter.url == url);
        let neighbour = |step| self.chapters.get(here?.checked_add_signed(step)?);
        let marked =
            |chapter: &Chapter| merged([json!(chapter), json!({ "current": chapter.url == url })]);
        let chapters: Vec<_> = self.chapters.iter().map(marked).collect();
        (!chapters.is_empty()).then(
            || json!({ "chapters": chapters, "previous": neighbour(-1), "next": neighbour(1) }),
        )
    }
}

/// The fields of all these objects. Later ones win.
pub fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let fields = |object| if let Value::Object(fields) = object { Some(fields) } else { None };
    Value::Object(objects.into_iter().filter_map(fields).flatten().collect())
}
