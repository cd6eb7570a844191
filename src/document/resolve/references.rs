//! The list of references, after the Chicago author-date style.

use super::citations::{Citations, Cited};
use super::tex::Typesetter;
use crate::document::tree::{CitedWork, Inline, Link, is_empty};
use crate::document::url;
use crate::post::bibliography::{Name, Words, Work};

const JOURNAL: &[&str] = &["journaltitle", "journal"];
const PUBLISHER: &[&str] = &["publisher", "institution", "school", "organization", "howpublished"];

pub fn list(citations: &Citations, typesetter: &mut Typesetter) -> Vec<CitedWork> {
    citations.cited.iter().map(|cited| entry(cited, typesetter)).collect()
}

fn entry(cited: &Cited, typesetter: &mut Typesetter) -> CitedWork {
    let work = cited.work;
    let title = title(work, typesetter);
    let year = vec![literal(&cited.year)];
    let mut parts = if work.authors.is_empty() {
        vec![title, year]
    } else {
        vec![vec![literal(&full_names(work))], year, title]
    };
    parts.push(container(work));
    if let Some(edition) = work.field(&["edition"]) {
        parts.push(vec![literal(&ordinal_edition(edition))]);
    }
    if let Some(publisher) = work.field(PUBLISHER)
        && work.field(JOURNAL).is_none()
    {
        parts.push(vec![literal(publisher)]);
    }
    parts.retain(|part| !is_empty(part));

    let mut sentences: Vec<_> = parts.into_iter().map(sentence).collect();
    if let Some(href) = address(work) {
        let link = Link { content: vec![literal(&href)], href, title: String::new() };
        sentences.push(vec![Inline::Link(Box::new(link))]);
    }
    CitedWork { key: work.key.clone(), text: sentences.join(&literal(" ")) }
}

fn title(work: &Work, typesetter: &mut Typesetter) -> Vec<Inline> {
    let inline = |words: &Words| match words {
        Words::Text(text) => literal(text),
        // BibTeX files are written for LaTeX, so TeX that KaTeX lacks is no error here.
        Words::Tex(tex) => match typesetter.formula(tex, false) {
            Ok(formula) => Inline::Formula(Box::new(formula)),
            Err(_) => literal(tex),
        },
    };
    let title = work.title.iter().map(inline).collect();
    if work.stands_alone {
        return vec![Inline::WorkTitle(title)];
    }
    [vec![literal("“")], sentence(title), vec![literal("”")]].concat()
}

/// The journal or the book that the work is part of, and where in it.
fn container(work: &Work) -> Vec<Inline> {
    let mut parts = Vec::new();
    if let Some(journal) = work.field(JOURNAL) {
        parts.push(vec![Inline::WorkTitle(vec![literal(journal)])]);
    }
    if let Some(book) = work.field(&["booktitle"]) {
        parts.push(vec![literal("In "), Inline::WorkTitle(vec![literal(book)])]);
    }
    if let Some(volume) = work.field(&["volume"]) {
        parts.push(vec![literal(volume)]);
    }
    if let Some(number) = work.field(&["number", "issue"]) {
        parts.push(vec![literal(&format!("({number})"))]);
    }
    let mut text = parts.join(&literal(" "));
    if let Some(pages) = work.field(&["pages"]) {
        if !is_empty(&text) {
            text.push(literal(": "));
        }
        text.push(literal(&pages.replace("--", "–").replace('-', "–")));
    }
    text
}

/// Its DOI as a link, or else its URL if that is on the web.
fn address(work: &Work) -> Option<String> {
    if let Some(doi) = work.field(&["doi"]) {
        let doi = url::encode(doi.rsplit("doi.org/").next().unwrap_or(doi));
        return Some(format!("https://doi.org/{}", doi.replace("%28", "(").replace("%29", ")")));
    }
    let url = work.field(&["url"])?;
    (url.starts_with("http://") || url.starts_with("https://")).then(|| url.to_string())
}

fn full_names(work: &Work) -> String {
    let written = |(index, Name { family, given }): (usize, &Name)| match index {
        _ if given.is_empty() => family.clone(),
        0 => format!("{family}, {given}"),
        _ => format!("{given} {family}"),
    };
    let mut names: Vec<_> = work.authors.iter().enumerate().map(written).collect();
    if work.others {
        names.push("et al.".into());
    } else if let [_, .., last] = &mut names[..] {
        last.insert_str(0, "and ");
    }
    names.join(", ")
}

/// "2nd ed." from `2` or `2nd`. `2nd edition` stays as it is.
fn ordinal_edition(edition: &str) -> String {
    if edition.to_lowercase().contains(" ed") {
        return edition.to_string();
    }
    let ending = match edition.parse::<u32>() {
        Err(_) => "",
        Ok(number) if (11..=13).contains(&(number % 100)) => "th",
        Ok(number) => match number % 10 {
            1 => "st",
            2 => "nd",
            3 => "rd",
            _ => "th",
        },
    };
    format!("{edition}{ending} ed.")
}

fn sentence(mut text: Vec<Inline>) -> Vec<Inline> {
    if !ends_a_sentence(&text) {
        text.push(literal("."));
    }
    text
}

fn ends_a_sentence(text: &[Inline]) -> bool {
    match text {
        [before @ .., Inline::Literal(last)] if last.is_empty() => ends_a_sentence(before),
        [.., Inline::Literal(last)] => last.ends_with(['.', '?', '!', '”']),
        [.., Inline::WorkTitle(title)] => ends_a_sentence(title),
        _ => false,
    }
}

fn literal(text: &str) -> Inline {
    Inline::Literal(text.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editions_get_their_ordinals() {
        let editions = ["1", "22", "3", "12", "2nd", "Second Edition"].map(ordinal_edition);
        let expected = ["1st ed.", "22nd ed.", "3rd ed.", "12th ed.", "2nd ed.", "Second Edition"];
        assert_eq!(editions, expected);
    }

    #[test]
    fn a_question_takes_no_full_stop() {
        let title = |text| vec![Inline::WorkTitle(vec![literal(text)])];
        assert_eq!(sentence(title("Why?")), title("Why?"));
        assert_eq!(sentence(title("Thus")).last(), Some(&literal(".")));
    }
}
