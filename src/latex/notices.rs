//! What a paper lacks, and the lines of the post that have it.
//!
//! A document has no spans. Links, cells and values have theirs in the post, and the rest is
//! found by its text: each place that has a lost character or tag gets a notice.

use crate::diagnostic::{Diagnostic, Level, Source, Span};
use crate::document::Destinations;
use crate::post::{Cell, Post};
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A message quotes no more characters than this.
const MOST_QUOTED: usize = 12;

/// What the post has of a thing that is lost.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Typed {
    /// A tag or a command.
    Markup(String),
    /// A link, a reference or an image, by where it leads.
    Url(String),
}

/// The start and the end of the cell, value or citation that gave a thing. None for the prose.
type Origin = Option<(usize, usize)>;

#[derive(Default)]
pub struct Losses {
    /// Each with its message and its hint.
    things: BTreeSet<(Origin, Typed, String, &'static str)>,
    characters: BTreeMap<Origin, BTreeSet<char>>,
}

impl Losses {
    pub fn add(&mut self, origin: Option<Span>, typed: Typed, message: String, hint: &'static str) {
        self.things.insert((origin.map(|span| (span.start, span.end)), typed, message, hint));
    }

    pub fn add_characters(&mut self, origin: Option<Span>, text: &str) {
        let lost = self.characters.entry(origin.map(|span| (span.start, span.end))).or_default();
        lost.extend(text.chars().filter(|character| !character.is_ascii()));
    }

    /// In the order of the post.
    pub fn notices(&self, source: &Source, post: &Post, links: &Destinations) -> Vec<Diagnostic> {
        if self.things.is_empty() && self.characters.is_empty() && post.page_conditions.is_empty() {
            return Vec::new();
        }
        let prose = prose(&source.text, post);
        let markup = without_code(&prose);
        let mut found = Vec::from_iter(post.page_conditions.iter().map(as_on_page));
        for (origin, typed, message, hint) in &self.things {
            let mut places = Vec::from_iter(
                match (origin, typed) {
                    (Some((start, end)), _) => Vec::from_iter(Some(*start..*end)),
                    (None, Typed::Url(url)) => links_to(url, post, links),
                    (None, Typed::Markup(typed)) => occurrences(typed, &markup, &source.text),
                }
                .into_iter()
                .map(Some),
            );
            if places.is_empty() {
                places.push(None);
            }
            found.extend(places.into_iter().map(|place| (place, message.clone(), *hint)));
        }
        for (origin, lost) in &self.characters {
            let (text, start) = match *origin {
                Some((start, end)) => (source.text.get(start..end).unwrap_or_default(), start),
                None => (prose.as_str(), 0),
            };
            let mut untyped = lost.clone();
            for (place, characters) in lines_with(lost, text, start) {
                untyped.retain(|character| !characters.contains(*character));
                found.push(no_font(Some(place), &characters));
            }
            if !untyped.is_empty() {
                let place = origin.map(|(start, end)| start..end);
                found.push(no_font(place, &String::from_iter(untyped)));
            }
        }
        found.sort_by_key(|(place, ..)| place.as_ref().map(|place| place.start));
        let notice = |(place, message, hint): Found| {
            let notice = match place {
                Some(place) => source.error(place, message),
                None => Diagnostic::error(message).in_file(&source.name),
            };
            notice.level(Level::Notice).hint(hint)
        };
        found.into_iter().map(notice).collect()
    }
}

/// A place, a message and a hint.
type Found = (Option<Range<usize>>, String, &'static str);

fn as_on_page(condition: &Span) -> Found {
    let message = "the paper shows and hides what the page does, despite this condition";
    let hint = "to have it otherwise, export to LaTeX and edit the paper";
    (Some(condition.start..condition.end), message.into(), hint)
}

fn no_font(place: Option<Range<usize>>, characters: &str) -> Found {
    let mut quoted = String::from_iter(characters.chars().take(MOST_QUOTED));
    if quoted.len() < characters.len() {
        quoted.push('…');
    }
    let message = format!(
        "pdfLaTeX has no font for `{}`, so the paper shows code points instead",
        quoted.escape_debug()
    );
    (
        place,
        message,
        "write it in other letters; or, outside code, give it a font with `\\missingtext` in templates/paper.tex",
    )
}

/// For each line that has any of `lost`, the place of the first, and all of them.
fn lines_with(lost: &BTreeSet<char>, text: &str, mut start: usize) -> Vec<(Range<usize>, String)> {
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        if let Some((at, first)) = line.match_indices(|c| lost.contains(&c)).next() {
            let characters = line.chars().filter(|c| lost.contains(c)).collect();
            lines.push((start + at..start + at + first.len(), characters));
        }
        start += line.len();
    }
    lines
}

fn links_to(url: &str, post: &Post, destinations: &Destinations) -> Vec<Range<usize>> {
    let references = post.references.iter().filter_map(|reference| {
        Some((reference, &destinations.references.get(&reference.to)?.href))
    });
    let all = post.links.iter().zip(&destinations.links).chain(references);
    all.filter(|(_, href)| *href == url).map(|(link, _)| link.span.start..link.span.end).collect()
}

/// Those of the first line of `typed` in `markup`. With none there, the first in all the `text`.
fn occurrences(typed: &str, markup: &str, text: &str) -> Vec<Range<usize>> {
    let Some(typed) = typed.trim().lines().next() else { return Vec::new() };
    let mut starts = Vec::from_iter(markup.match_indices(typed).map(|(at, _)| at));
    if starts.is_empty() {
        starts.extend(text.find(typed));
    }
    starts.into_iter().map(|start| start..start + typed.len()).collect()
}

/// From a cell's opening fence to the end of its code.
pub fn extent(cell: &Cell) -> Span {
    let end = cell.typed.span(0..cell.typed.text.len()).end;
    Span { start: cell.span.start, end: end.max(cell.span.end) }
}

/// The text with blanks for its comments, and for the cells that have notices of their own.
fn prose(text: &str, post: &Post) -> String {
    let cells = post
        .cells
        .iter()
        .filter(|cell| cell.shows_output() || !cell.options.include || !cell.options.echo);
    let text = blanked(text, cells.map(extent).map(|span| span.start..span.end));
    let mut comments = Vec::new();
    let markup = without_code(&text);
    let mut end = 0;
    while let Some(start) = markup[end..].find("<!--").map(|at| end + at)
        && let Some(length) = markup[start..].find("-->")
    {
        end = start + length;
        comments.push(start..end);
    }
    blanked(&text, comments.into_iter())
}

fn without_code(text: &str) -> String {
    let events = Parser::new(text).into_offset_iter();
    let code = events
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    blanked(text, code.map(|(_, range)| range))
}

/// Every offset and every line stays where it was.
fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        let part = bytes.get_mut(range).unwrap_or_default();
        part.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
