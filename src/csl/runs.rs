//! hayagriva's elements → runs of text. Its own HTML is never used, since that is not escaped.

use super::engine::Engine;
use super::item::{FIXED_SPACE, OTHERS};
use super::punctuation::tidy;
use crate::post::bibliography::{Date, Font, Run, plain};
use hayagriva::citationberg::taxonomy::{OtherTerm, Term};
use hayagriva::citationberg::{FontStyle, FontVariant, FontWeight, TextDecoration, VerticalAlign};
use hayagriva::{Elem, ElemChild, ElemChildren, ElemMeta, Formatted, Formatting};
use std::ops::Range;

/// What tells a work from others that would be cited alike.
#[derive(Default)]
pub struct Distinction {
    /// To go before its first author.
    pub initials: String,
    /// To replace the names in its citations.
    pub names: Option<Elem>,
    /// To go after its year.
    pub letter: String,
}

/// The text of one work, in a citation or in the list.
pub struct Text {
    pub runs: Vec<Run>,
    /// Its first list of names, or the title that stands in for that.
    author: Option<Range<usize>>,
    /// The names in that, without "et al." or a label such as "eds."
    names: Option<Range<usize>>,
}

pub fn of_citation(
    engine: &Engine,
    work: usize,
    distinction: &Distinction,
    children: &ElemChildren,
) -> Text {
    Reader::new(engine, work, distinction).read(&children.0)
}

pub fn of_entry(engine: &Engine, work: usize, letter: &str, children: &[ElemChild]) -> Text {
    let distinction = Distinction { letter: letter.into(), ..Distinction::default() };
    Reader::new(engine, work, &distinction).read(children)
}

impl Text {
    pub fn author(&self) -> String {
        plain(&self.runs[self.author.clone().unwrap_or_default()])
    }

    pub fn names(&self) -> String {
        plain(&self.runs[self.names.clone().unwrap_or_default()])
    }

    pub fn replace_names(&mut self, text: &str) {
        if let Some(names) = self.names.take() {
            self.runs.splice(names, [Run::new(text)]);
        }
    }

    pub fn whole(self) -> Vec<Run> {
        tidy(self.runs)
    }

    /// The author, and the rest without the punctuation that parted them.
    pub fn split(mut self) -> (Vec<Run>, Vec<Run>) {
        let Some(range) = self.author else { return (Vec::new(), tidy(self.runs)) };
        let mut author = Vec::from_iter(self.runs.drain(range.clone()));
        if let Some(last) = author.last_mut() {
            last.text = last.text.replace(",”", "”").trim_end_matches([',', ' ']).to_string();
        }
        for run in &mut self.runs[range.start..] {
            run.text = run.text.trim_start_matches([',', '.', ':', ';', ' ']).to_string();
            if !run.text.is_empty() {
                break;
            }
        }
        (tidy(author), tidy(self.runs))
    }
}

struct Reader<'a> {
    engine: &'a Engine<'a>,
    distinction: &'a Distinction,
    issued: Option<&'a Date>,
    /// Until it has been placed.
    letter: Option<&'a str>,
    text: Text,
    has_met_names: bool,
    /// How many runs there were after the last person's name.
    name_end: usize,
}

impl<'a> Reader<'a> {
    fn new(engine: &'a Engine, work: usize, distinction: &'a Distinction) -> Self {
        Reader {
            engine,
            distinction,
            issued: engine.request.works[work].dates.get("issued"),
            letter: Some(&distinction.letter),
            text: Text { runs: Vec::new(), author: None, names: None },
            has_met_names: false,
            name_end: 0,
        }
    }

    fn read(mut self, children: &[ElemChild]) -> Text {
        self.children(children);
        if let Some(letter) = self.letter.filter(|letter| !letter.is_empty())
            && let Engine { style, language, .. } = self.engine
            && let Some(no_date) = style.term(Term::Other(OtherTerm::NoDate), language.as_ref())
        {
            // The full stop of "n.d." may have ended a sentence too.
            let is_last =
                no_date.ends_with('.') && plain(&self.text.runs).contains(&format!("{no_date} "));
            let stop = if is_last { "." } else { "" };
            self.replace(0, no_date, &format!("{no_date}-{letter}{stop}"));
        }
        self.text
    }

    fn children(&mut self, children: &[ElemChild]) {
        for child in children {
            match child {
                ElemChild::Text(text) => self.push(text),
                ElemChild::Elem(element) => self.element(element),
                ElemChild::Link { text, url } => {
                    let font = font(text.formatting);
                    self.text.runs.push(Run {
                        font,
                        url: Some(url.clone()),
                        ..Run::new(&text.text)
                    });
                }
                // These come only from input that we never give.
                ElemChild::Markup(_) | ElemChild::Transparent { .. } => {}
            }
        }
    }

    fn element(&mut self, element: &Elem) {
        if element.display.is_some() {
            self.text.runs.push(Run::new(" "));
        }
        let start = self.text.runs.len();
        let is_author = matches!(element.meta, Some(ElemMeta::Names(_))) && !self.has_met_names;
        if is_author {
            self.has_met_names = true;
            self.children(&self.distinction.names.as_ref().unwrap_or(element).children.0);
            self.text.author = Some(start..self.text.runs.len());
        } else {
            self.children(&element.children.0);
        }
        match element.meta {
            Some(ElemMeta::Name(_, index)) => self.finish_name(start, index),
            Some(ElemMeta::Date) => self.finish_date(start),
            Some(ElemMeta::CitationLabel) => {
                let last = self.text.runs[start..]
                    .iter_mut()
                    .rfind(|run| run.text.contains(char::is_alphanumeric));
                if let Some(run) = last {
                    let end = run.text.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
                    run.text.insert_str(end, self.letter.take().unwrap_or_default());
                }
            }
            _ => {}
        }
        if element.display.is_some() {
            self.text.runs.push(Run::new(" "));
        }
    }

    fn finish_name(&mut self, start: usize, index: usize) {
        let runs = &mut self.text.runs;
        if runs[start..].iter().any(|run| run.text.to_lowercase().contains(OTHERS)) {
            runs.truncate(self.name_end.min(start));
            runs.push(Run::new(if index > 1 { ", et al." } else { " et al." }));
        }
        let Distinction { initials, names, .. } = self.distinction;
        if index == 0 && self.text.author.is_none() && names.is_none() && !initials.is_empty() {
            runs.insert(start.min(runs.len()), Run::new(format!("{initials} ")));
        }
        self.name_end = runs.len();
        if self.text.author.is_none() {
            self.text.names.get_or_insert(start..start).end = self.name_end;
        }
    }

    /// hayagriva has only a number for the year, where the work may have "in press".
    fn finish_date(&mut self, start: usize) {
        let Some(issued) = self.issued else { return };
        let letter = self.letter.unwrap_or_default();
        let is_word = !issued.year.ends_with(|c: char| c.is_ascii_digit());
        let hyphen = if is_word && !letter.is_empty() { "-" } else { "" };
        let year = format!("{}{hyphen}{letter}", issued.year);
        if self.replace(start, &issued.sort_year().to_string(), &year) {
            self.letter = None;
        }
    }

    /// Says whether `old` was found, from the run at `start` on.
    fn replace(&mut self, start: usize, old: &str, new: &str) -> bool {
        let Some(run) = self.text.runs[start..].iter_mut().find(|run| run.text.contains(old))
        else {
            return false;
        };
        run.text = run.text.replacen(old, new, 1);
        true
    }

    fn push(&mut self, text: &Formatted) {
        let words = text.text.replace(FIXED_SPACE, " ");
        self.text.runs.extend(self.engine.marks.restore(&words, font(text.formatting)));
    }
}

fn font(formatting: Formatting) -> Font {
    Font {
        italic: formatting.font_style == FontStyle::Italic,
        bold: formatting.font_weight == FontWeight::Bold,
        small_caps: formatting.font_variant == FontVariant::SmallCaps,
        underlined: formatting.text_decoration == TextDecoration::Underline,
        superscript: formatting.vertical_align == VerticalAlign::Sup,
        subscript: formatting.vertical_align == VerticalAlign::Sub,
    }
}
