//! Puts one citation together from the style's text and the author's words, as Pandoc does.

use super::citations::{Citations, Plan};
use super::references::{self, in_font, link};
use super::tex::Typesetter;
use crate::csl::{FormattedGroup, Layout};
use crate::document::tree::{Citation, CitationItem, Inline, is_empty};
use crate::document::url;
use crate::post::{Mention, Mentioned, Prose, TextStyle};

/// An item of a mention, with the author's words resolved.
pub struct Item<'a> {
    pub mentioned: &'a Mentioned<Prose>,
    pub before: Vec<Inline>,
    /// What it shows if it is no work: a reference, or its key as typed.
    pub other: Vec<Inline>,
    pub after: Vec<Inline>,
}

impl Item<'_> {
    /// The words before its key, and the space after them.
    pub fn lead(&self) -> Vec<Inline> {
        let mut lead = self.before.clone();
        if !lead.is_empty() && !self.mentioned.is_close {
            lead.push(literal(" "));
        }
        lead
    }
}

/// The citation, and the text of its footnote if it has one. The mark is for the caller to add.
pub fn citation(
    mention: &Mention,
    items: &[Item],
    plan: &Plan,
    citations: &Citations,
    typesetter: &mut Typesetter,
) -> (Citation, Option<Vec<Inline>>) {
    let layout = &citations.formatted.layout;
    let (mut author, mut inside) = (Vec::new(), Vec::new());
    for (range, group) in &plan.segments {
        let item = &items[range.start];
        let is_narrative = range.start == 0 && !mention.bracketed;
        let group = group.map(|group| &citations.formatted.groups[group]);
        if is_narrative && !item.mentioned.short {
            author = match group {
                Some(group) => references::inlines(&group.author, typesetter),
                None => item.other.clone(),
            };
        }
        let core = match group {
            Some(group) => works(group, citations, typesetter),
            None if is_narrative => typed_locator(item.mentioned),
            None => item.other.clone(),
        };
        let part = with_words(item, core, is_narrative, layout);
        let is_parted = item.mentioned.runs_on || group.is_some_and(|group| group.has_delimiter);
        if !is_parted && !is_empty(&inside) && !is_empty(&part) {
            let has_words = !item.before.is_empty() && layout.delimiter.trim() == layout.delimiter;
            push_punctuation(&mut inside, &layout.delimiter, layout);
            if has_words {
                inside.push(literal(" "));
            }
        }
        inside.extend(part);
    }

    let is_note = layout.is_note && plan.note.is_some();
    let is_mark = author.is_empty() && (is_note || layout.font.superscript);
    let (mut content, mut note) = (author, None);
    if is_note {
        capitalize(&mut inside);
        note = Some(enclosed(&layout.prefix, inside, &layout.suffix, layout));
    } else if !is_empty(&inside) {
        // A footnote cannot have another, so the text of that stands in it.
        let (open, close) = match (layout.is_note, content.is_empty()) {
            (true, true) => ("(", ")"),
            (true, false) => (", ", ""),
            (false, _) => (layout.prefix.as_str(), layout.suffix.as_str()),
        };
        if !content.is_empty() && !layout.font.superscript && !open.starts_with([' ', ',']) {
            content.push(literal(" "));
        }
        content.extend(in_font(layout.font, enclosed(open, inside, close, layout)));
    }
    let items = items.iter().map(|item| CitationItem {
        key: citations.work(&item.mentioned.key).map(|work| work.key.clone()),
        runs_on: item.mentioned.runs_on,
        prefix: item.before.clone(),
        locator: item.mentioned.locator.as_ref().map(|place| (place.label, place.value.clone())),
        suffix: item.after.clone(),
        omits_author: item.mentioned.short,
    });
    let (is_narrative, items) = (!mention.bracketed, items.collect());
    (Citation { is_narrative, is_mark, items, content, punctuation: String::new() }, note)
}

/// A mention in which no key is a work's. Brackets stay only after a word that is plain text.
pub fn without_works(mention: &Mention, items: Vec<Item>) -> Vec<Inline> {
    let (mut word, mut inside) = (Vec::new(), Vec::new());
    for (index, mut item) in items.into_iter().enumerate() {
        if index == 0 && !mention.bracketed {
            word = std::mem::take(&mut item.other);
        }
        if !inside.is_empty() && !item.mentioned.runs_on {
            inside.push(literal("; "));
        }
        inside
            .extend([item.lead(), item.other, typed_locator(item.mentioned), item.after].concat());
    }
    if word.is_empty() || inside.is_empty() {
        return [word, inside].concat();
    }
    [word, vec![literal(" [")], inside, vec![literal("]")]].concat()
}

fn typed_locator(item: &Mentioned<Prose>) -> Vec<Inline> {
    item.locator.iter().map(|locator| literal(&locator.typed)).collect()
}

fn works(
    group: &FormattedGroup,
    citations: &Citations,
    typesetter: &mut Typesetter,
) -> Vec<Inline> {
    let mut inlines = Vec::new();
    for (work, runs) in group.parts.iter().filter(|(_, runs)| !runs.is_empty()) {
        let text = references::inlines(runs, typesetter);
        let has_link = runs.iter().any(|run| run.url.is_some());
        match work {
            Some(work) if citations.has_links && !has_link => {
                inlines.push(link(url::of_work(&citations.works[*work].key), text));
            }
            _ => inlines.extend(text),
        }
    }
    inlines
}

fn with_words(item: &Item, core: Vec<Inline>, is_narrative: bool, layout: &Layout) -> Vec<Inline> {
    let mut part = item.lead();
    part.extend(core);
    let mut after = item.after.clone();
    if let Some(Inline::Text(text)) = after.first_mut()
        && let Some(rest) = text.strip_prefix(',')
    {
        *text = rest.to_string();
        push_punctuation(&mut part, ",", layout);
    } else if is_narrative
        && item.mentioned.locator.is_none()
        && !after.is_empty()
        && !is_empty(&part)
    {
        push_punctuation(&mut part, ", ", layout);
    }
    part.extend(after);
    part
}

fn enclosed(open: &str, inside: Vec<Inline>, close: &str, layout: &Layout) -> Vec<Inline> {
    let mut text = [vec![literal(open)], inside].concat();
    push_punctuation(&mut text, close, layout);
    text
}

/// A full stop is never doubled, and American styles put it and a comma inside quotation marks.
fn push_punctuation(text: &mut Vec<Inline>, mut marks: &str, layout: &Layout) {
    if let Some(last) = last_words(text) {
        let unquoted = last.trim_end_matches(['”', '’']);
        if unquoted.ends_with(['.', '?', '!']) {
            marks = marks.strip_prefix('.').unwrap_or(marks);
        }
        if layout.punctuation_in_quote && last.ends_with('”') && marks.starts_with(['.', ',']) {
            last.insert_str(unquoted.len(), &marks[..1]);
            marks = &marks[1..];
        }
    }
    if !marks.is_empty() {
        text.push(literal(marks));
    }
}

fn last_words(text: &mut [Inline]) -> Option<&mut String> {
    match text.last_mut()? {
        Inline::Text(words) | Inline::Literal(words) => Some(words),
        Inline::Emphasis(content) => last_words(content),
        _ => None,
    }
}

fn capitalize(text: &mut [Inline]) {
    if let Some(Inline::Text(words) | Inline::Literal(words)) = text.first_mut()
        && let Some(first) = words.chars().next()
    {
        words.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
    }
}

/// Takes away the space before a citation that is a raised mark.
pub fn close_up(before: &mut Vec<Inline>) {
    before.pop_if(|last| *last == Inline::SoftBreak);
    if let Some(Inline::Text(words)) = before.last_mut() {
        words.truncate(words.trim_end().len());
    }
}

/// Adds `words`. Punctuation at their start may go before the mark that a citation ends in.
pub fn push_words(inlines: &mut Vec<Inline>, mut words: &str, citations: &Citations) {
    let is_mark = |last: &mut Inline| {
        matches!(last, Inline::FootnoteMark { .. } | Inline::Styled(TextStyle::Superscript, _))
    };
    if citations.moves_punctuation
        && let Some(Inline::Citation(citation)) = inlines.last_mut()
        && let Some(mark) = citation.content.pop_if(is_mark)
    {
        let rest = words.trim_start_matches(['.', ',', ';', ':', '?', '!']);
        let punctuation = &words[..words.len() - rest.len()];
        citation.punctuation.push_str(punctuation);
        citation.content.extend([literal(punctuation), mark]);
        words = rest;
    }
    inlines.push(Inline::Text(words.into()));
}

fn literal(text: &str) -> Inline {
    Inline::Literal(text.to_string())
}
