//! A request → the text of its citations and of its list.

use super::ambiguity;
use super::engine::{Citation, Engine};
use super::locators::Locators;
use super::request::{Entry, Formatted, FormattedGroup, Group, Layout, Request};
use super::runs::{self, Distinction, Text};
use super::style::{Parsed, Style};
use crate::post::bibliography::Run;
use hayagriva::{CitationItem, ElemChild, ElemChildren, ElemMeta};

/// The error says what is wrong with the style.
pub fn format(style: &Style, request: &Request) -> Result<Formatted, String> {
    let style = style.parsed()?;
    let engine = Engine::new(style, request);
    let cited = request.groups.iter().flat_map(|group| &group.cites);
    let locators = Locators::new(style, cited.filter_map(|(_, locator)| locator.as_ref()));
    let citations = request.groups.iter().map(|group| citation(&engine, group, &locators));
    // Each work is cited once more at the end, which lists it and shows whether it is ambiguous.
    let works = 0..request.works.len();
    let all = citations.chain(works.clone().map(|work| engine.bare(work)));
    let mut rendered = engine.render(&style.csl, all);

    let bare = rendered.citations.split_off(request.groups.len());
    let bare = Vec::from_iter(bare.into_iter().map(|bare| bare.citation));
    let listed = rendered.bibliography.map(|list| list.items).unwrap_or_default();
    let mut order = Vec::from_iter(listed.iter().filter_map(|item| item.key.parse().ok()));
    if order.is_empty() {
        order.extend(works);
    }
    let distinctions = ambiguity::resolve(&engine, &bare, &order);

    let groups = request.groups.iter().zip(&rendered.citations);
    let mut previous = None;
    let groups = groups.map(|(group, text)| {
        let cites = cites(&engine, group, &text.citation, &distinctions, &locators);
        joined(style, group, cites, &mut previous)
    });
    let mut last_names = String::new();
    let entries = order.iter().zip(&listed).map(|(&work, item)| {
        let read = |children| runs::of_entry(&engine, work, &distinctions[work].letter, children);
        let mut text = read(&item.content.0);
        let names = text.names();
        if let Some(dash) = &style.for_repeated_names
            && names == last_names
        {
            text.replace_names(dash);
        }
        last_names = names;
        Entry { work, label: read(item.first_field.as_slice()).whole(), text: text.whole() }
    });
    let punctuation_in_quote = style.punctuation_in_quote(engine.language.as_ref());
    Ok(Formatted {
        layout: Layout { punctuation_in_quote, ..style.layout.clone() },
        groups: groups.collect(),
        entries: entries.collect(),
    })
}

fn citation<'a>(engine: &'a Engine, group: &Group, locators: &'a Locators) -> Citation<'a> {
    let items = group.cites.iter().map(|(work, locator)| {
        let locator = locator.as_ref().map(|locator| locators.given(locator));
        CitationItem::with_locator(&engine.items[*work], locator)
    });
    (items.collect(), Some(group.note))
}

/// One work in a group.
struct Cite<'a> {
    work: usize,
    /// Before it, if that is not the layout's: the dash of a range.
    delimiter: &'a str,
    has_locator: bool,
    text: Text,
}

fn cites<'a>(
    engine: &Engine,
    group: &Group,
    citation: &'a ElemChildren,
    distinctions: &[Distinction],
    locators: &Locators,
) -> Vec<Cite<'a>> {
    let (mut cites, mut delimiter) = (Vec::new(), "");
    for child in &citation.0 {
        match child {
            ElemChild::Text(text) => delimiter = &text.text,
            ElemChild::Elem(element) if let Some(ElemMeta::Entry(index)) = element.meta => {
                let (work, locator) = &group.cites[index];
                let mut text =
                    runs::of_citation(engine, *work, &distinctions[*work], &element.children);
                if let Some(locator) = locator {
                    locators.restore(locator, &mut text.runs);
                }
                let delimiter = std::mem::take(&mut delimiter);
                cites.push(Cite { work: *work, delimiter, has_locator: locator.is_some(), text });
            }
            other => unreachable!("a citation holds only works and delimiters, not {other:?}"),
        }
    }
    cites
}

/// `previous` is the author of the last work that was cited, and whether that had a locator.
fn joined(
    style: &Parsed,
    group: &Group,
    mut cites: Vec<Cite>,
    previous: &mut Option<(String, bool)>,
) -> FormattedGroup {
    if style.year_delimiter.is_some() {
        let authors = Vec::from_iter(cites.iter().map(|cite| cite.text.author()));
        cites.sort_by_cached_key(|cite| {
            let author = cite.text.author();
            authors.iter().position(|other| *other == author)
        });
    }
    let has_delimiter = group.follows_last && style.year_delimiter.is_some();
    if !has_delimiter {
        *previous = None;
    }
    let mut formatted = FormattedGroup { has_delimiter, ..FormattedGroup::default() };
    for Cite { work, mut delimiter, has_locator, text } in cites {
        let mut omits_author = group.splits_author;
        if delimiter.is_empty() {
            delimiter = &style.layout.delimiter;
        }
        if let Some((author, had_locator)) = previous.replace((text.author(), has_locator)) {
            if let Some(between_years) = &style.year_delimiter {
                omits_author = !author.is_empty() && author == text.author();
                delimiter = if omits_author && !had_locator {
                    between_years
                } else {
                    &style.layout.delimiter
                };
            }
            formatted.parts.push((None, vec![Run::new(delimiter)]));
        }
        let (author, rest) = if omits_author { text.split() } else { (Vec::new(), text.whole()) };
        if group.splits_author {
            formatted.author = author;
        }
        formatted.parts.push((Some(work), rest));
    }
    formatted
}
