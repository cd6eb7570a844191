//! What a document is made from.

use crate::csl::{Formatted, Request};
use crate::diagnostic::{Diagnostic, Source};
use crate::figure::{Drawing, Plot};
use crate::post::bibliography::Bibliography;
use crate::post::{Count, Post, Target, Words, capitalized};
use crate::run::Transcript;
use katex::ParseError;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub source: &'a Source,
    pub post: &'a Post,
    pub transcript: &'a Transcript,
    pub destinations: &'a Destinations,
    pub numbering: &'a Numbering,
    pub bibliography: &'a Bibliography<'a>,
    /// The post's controls are at their defaults, so its tests count.
    pub judged: bool,
    /// `Katex::render`, or what remembers its results.
    pub typeset: &'a dyn Fn(&str, bool) -> Result<String, ParseError>,
    pub draw: Draw<'a>,
    /// `csl::format` in the post's style, or what remembers its results.
    pub cite: &'a dyn Fn(&Request) -> Result<Formatted, String>,
    pub parse: Parse,
}

/// `parse_passage`, for the Markdown that cells show. Most live pages do without it.
pub type Parse = fn(&str) -> (Source, Post, Vec<Diagnostic>);

/// `figure::draw`, or what remembers its results.
pub type Draw<'a> = &'a dyn Fn(&Arc<Plot>, Option<&str>, &str) -> Result<Drawing, String>;

/// Where a post's links and references lead, from its own page.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Destinations {
    /// One for each link of the post.
    pub links: Vec<String>,
    /// By label.
    pub references: BTreeMap<String, Reference>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Reference {
    pub href: String,
    /// "Figure 2.1".
    pub name: String,
    /// "2.1".
    pub number: String,
}

impl Reference {
    /// The name without the number, and with the space before that.
    pub fn prefix(&self) -> &str {
        self.name.strip_suffix(&self.number).unwrap_or_default()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Numbering {
    pub chapter: Option<String>,
    /// Headings have numbers too.
    pub sections: bool,
    /// What stands before the numbers.
    pub words: Words,
}

impl Numbering {
    /// The number that readers see, with the chapter's before it.
    pub fn of(&self, target: &Target) -> Option<String> {
        if target.heading.is_some() && !self.sections {
            return None;
        }
        let number = target.number.as_ref()?;
        match &self.chapter {
            Some(chapter) if !matches!(target.count, Count::Tag(_)) => {
                Some(format!("{chapter}.{number}"))
            }
            _ => Some(number.clone()),
        }
    }

    /// What `@label` reads in a post with these `words`. A heading with no number gives its own.
    pub fn reference(
        &self,
        target: &Target,
        label: &str,
        href: String,
        words: &Words,
    ) -> Reference {
        let is_title = target.heading.as_ref().is_some_and(|heading| heading.level == 0);
        let (kind, number) = match (&self.chapter, target.kind, self.of(target)) {
            (Some(chapter), ..) if is_title => {
                let kind = if chapter.parse::<u32>().is_ok() { "Chapter" } else { "Appendix" };
                (kind.to_string(), chapter.clone())
            }
            (_, Some(kind), Some(number)) => (kind.to_string(), number),
            _ => {
                let words = target.heading.as_ref().map_or("", |heading| &heading.words);
                return Reference { href, name: words.into(), number: words.into() };
            }
        };
        let mut prefix = words.prefix(&kind);
        if label.starts_with(char::is_uppercase) {
            prefix = capitalized(&prefix);
        }
        if !prefix.is_empty() {
            prefix.push('\u{a0}');
        }
        Reference { href, name: prefix + &number, number }
    }
}
