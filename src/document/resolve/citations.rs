//! Gathers a post's citations in the order in which they are read, and has the style format them.

use super::survey::{Found, Place, Survey};
use crate::csl::{Formatted, Group, Request};
use crate::diagnostic::{Diagnostic, Level};
use crate::document::inputs::Inputs;
use crate::post::bibliography::Work;
use crate::post::{Mention, Mentioned, Prose, label_kind};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

#[derive(Default)]
pub struct Citations {
    /// Those that are cited, and then those of `nocite`.
    pub works: Vec<Work>,
    pub formatted: Formatted,
    /// Each citation leads to its work in the list.
    pub has_links: bool,
    /// Punctuation that follows a raised mark goes before it.
    pub moves_punctuation: bool,
    /// Indices into `works`, by each spelling of their keys.
    by_key: HashMap<String, usize>,
    plans: HashMap<*const Mention, Plan>,
}

/// How a mention that cites a work is put together.
#[derive(Clone)]
pub struct Plan {
    /// Ranges of its items, each with the index of its formatted group unless it is no work.
    pub segments: Vec<(Range<usize>, Option<usize>)>,
    /// The label of its footnote under a note style, if it stands where one can.
    pub note: Option<String>,
}

impl Citations {
    /// Also gives the label of every footnote mark in order, with those that a note style adds.
    pub fn new(
        inputs: Inputs,
        survey: &Survey,
        problems: &mut Vec<Diagnostic>,
    ) -> (Self, Vec<String>) {
        let mut citations = Citations::default();
        let mut groups = Vec::new();
        let mut marks = Marks::default();
        let mut first_locator = None;
        for found in survey.in_reading_order() {
            match *found {
                Found::FootnoteMark(label) => marks.push(label, false),
                Found::Mention(mention, place) => {
                    let items = mention.items.iter();
                    let works = Vec::from_iter(
                        items.map(|item| citations.add(&item.key, inputs, problems)),
                    );
                    if works.iter().all(Option::is_none) {
                        continue;
                    }
                    let mut cited = mention.items.iter().zip(&works);
                    let located =
                        cited.find(|(item, work)| work.is_some() && item.locator.is_some());
                    first_locator = first_locator.or(located.map(|(item, _)| item.span));
                    // No label that an author types has a bracket.
                    let note = (place == Place::Text).then(|| format!("]{}", groups.len()));
                    if let Some(label) = &note {
                        marks.push(label, true);
                    }
                    let segments = segments(mention, &works, marks.labels.len(), &mut groups);
                    citations.plans.insert(mention, Plan { segments, note });
                }
            }
        }
        citations.add_uncited(inputs, problems);
        citations.format(groups, inputs, problems);
        if let Some(span) = first_locator
            && citations.formatted.layout.omits_locators
        {
            let message = "this citation style shows no page or other place in a work";
            let hint = "to show it all the same, put `{}` after the key: `[@key{}, p. 3]`";
            problems.push(inputs.source.error(span, message).level(Level::Notice).hint(hint));
        }
        let is_note = citations.formatted.layout.is_note;
        let marks = marks.all.into_iter().filter(|(_, is_citation)| is_note || !is_citation);
        (citations, marks.map(|(label, _)| label).collect())
    }

    pub fn plan(&self, mention: &Mention) -> Option<&Plan> {
        self.plans.get(&std::ptr::from_ref(mention))
    }

    pub fn work(&self, key: &str) -> Option<&Work> {
        Some(&self.works[*self.by_key.get(key)?])
    }

    /// The problem with `item`, if it seems to cite a work that the bibliography lacks.
    pub fn problem(
        &self,
        item: &Mentioned<Prose>,
        bracketed: bool,
        inputs: Inputs,
    ) -> Option<Diagnostic> {
        if label_kind(&item.key).is_some() || self.work(&item.key).is_some() {
            return None;
        }
        let error = inputs.source.error(item.span, no_such_work(&item.key));
        let error = error.suggest(&item.key, inputs.bibliography.keys());
        let is_near_miss = !error.hints.is_empty();
        match (bracketed, is_near_miss) {
            (true, true) => Some(error),
            (true, false) => Some(error.hint("list its BibTeX file under `bibliography:`")),
            // A bare word is text, but one that is close to a key may be a typing mistake.
            (false, true) => Some(error.level(Level::Notice).hint("write `\\@` for a plain @")),
            (false, false) => None,
        }
    }

    fn add(&mut self, key: &str, inputs: Inputs, problems: &mut Vec<Diagnostic>) -> Option<usize> {
        if label_kind(key).is_some() {
            return None;
        }
        let spelling = inputs.bibliography.spelling(key)?;
        if !self.by_key.contains_key(spelling) {
            self.works.push(inputs.bibliography.work(spelling, problems)?);
            self.by_key.insert(spelling.to_string(), self.works.len() - 1);
        }
        let index = self.by_key[spelling];
        self.by_key.insert(key.to_string(), index);
        Some(index)
    }

    fn add_uncited(&mut self, inputs: Inputs, problems: &mut Vec<Diagnostic>) {
        for (key, place) in &inputs.post.front.defaults.citing.nocite {
            if key == "*" {
                for key in inputs.bibliography.keys() {
                    self.add(key, inputs, problems);
                }
            } else if self.add(key, inputs, problems).is_none() {
                let error = Diagnostic::error(no_such_work(key)).at(place.clone());
                problems.push(error.suggest(key, inputs.bibliography.keys()));
            }
        }
    }

    fn format(&mut self, groups: Vec<Group>, inputs: Inputs, problems: &mut Vec<Diagnostic>) {
        if self.works.is_empty() {
            return;
        }
        let defaults = &inputs.post.front.defaults;
        let works = std::mem::take(&mut self.works);
        let request = Request { language: defaults.lang.clone(), works, groups };
        match (inputs.cite)(&request) {
            Ok(formatted) => self.formatted = formatted,
            Err(why) => {
                let mut error = Diagnostic::error(format!("cannot use this citation style: {why}"));
                error.places.extend(defaults.citing.csl.iter().map(|(_, place)| place.clone()));
                problems.push(error);
                self.plans.clear();
            }
        }
        self.works = request.works;
        let (citing, is_note) = (&defaults.citing, self.formatted.layout.is_note);
        if citing.hides_list {
            self.formatted.entries.clear();
        }
        // A note has the work's own links instead.
        self.has_links = !citing.has_no_links && !is_note && !self.formatted.entries.is_empty();
        self.moves_punctuation = citing.marks_after_punctuation.unwrap_or(is_note);
    }
}

fn no_such_work(key: &str) -> String {
    format!("there is no work with the key `{key}`")
}

/// The footnote marks so far, if citations were footnotes.
#[derive(Default)]
struct Marks {
    /// Each with whether it is a citation's.
    all: Vec<(String, bool)>,
    labels: HashSet<String>,
}

impl Marks {
    fn push(&mut self, label: &str, is_citation: bool) {
        self.labels.insert(label.to_lowercase());
        self.all.push((label.to_string(), is_citation));
    }
}

/// The style may sort neighbours, but not one that has words of the author's around it.
fn segments(
    mention: &Mention,
    works: &[Option<usize>],
    note: usize,
    groups: &mut Vec<Group>,
) -> Vec<(Range<usize>, Option<usize>)> {
    let mut segments: Vec<(Range<usize>, Option<usize>)> = Vec::new();
    let (mut is_open, mut ends_in_work) = (false, false);
    for (index, (item, &work)) in mention.items.iter().zip(works).enumerate() {
        let Some(work) = work else {
            segments.push((index..index + 1, None));
            (is_open, ends_in_work) = (false, false);
            continue;
        };
        let splits_author = item.short || (index == 0 && !mention.bracketed);
        let is_plain = !splits_author && item.before.is_empty() && item.after.is_empty();
        let cite = (work, item.locator.clone());
        match segments.last_mut() {
            Some((items, Some(group))) if is_open && is_plain => {
                items.end += 1;
                groups[*group].cites.push(cite);
            }
            _ => {
                segments.push((index..index + 1, Some(groups.len())));
                let follows_last = ends_in_work && is_plain;
                groups.push(Group { cites: vec![cite], splits_author, follows_last, note });
            }
        }
        (is_open, ends_in_work) = (is_plain, item.after.is_empty());
    }
    segments
}
