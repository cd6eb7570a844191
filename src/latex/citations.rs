//! Citations as natbib's commands.

use super::text;
use super::writer::Writer;
use crate::document::{Citation, CitationItem, Inline};

type WriteInlines = fn(&mut Writer, &[Inline]) -> String;

pub fn citation(out: &mut Writer, citation: &Citation, write: WriteInlines) -> String {
    let works = &out.inputs.document.references.works;
    let listed = |item: &CitationItem| {
        item.key.clone().filter(|key| works.iter().any(|work| work.key == *key))
    };
    let Some(keys) = citation.items.iter().map(listed).collect::<Option<Vec<_>>>() else {
        return write(out, &citation.content);
    };
    out.cited.extend(keys.iter().cloned());
    let mut items = Vec::new();
    for (item, key) in citation.items.iter().zip(&keys) {
        let before = out.in_line(|out| write(out, &item.prefix)).trim().to_string();
        items.push((before, text::name(key), after(out, item, write)));
    }
    let space = if citation.is_mark { "~" } else { "" };
    format!("{space}{}{}", command(citation, &items), text::prose(out, &citation.punctuation))
}

/// Each item is the words before a key, the key, and the words after it.
fn command(citation: &Citation, items: &[(String, String, String)]) -> String {
    let ([(before, ..), ..], [.., (.., after)]) = (items, items) else { return String::new() };
    let omits_author = citation.items.iter().any(|item| item.omits_author);
    let has_words_between =
        items.windows(2).any(|pair| !pair[0].2.is_empty() || !pair[1].0.is_empty());
    if items.len() == 1 || !(has_words_between || omits_author || citation.is_narrative) {
        let name = match (omits_author, citation.is_narrative) {
            (true, _) => "citeyearpar",
            (false, true) => "citet",
            (false, false) => "citep",
        };
        let keys = Vec::from_iter(items.iter().map(|(_, key, _)| key.as_str())).join(",");
        return format!("\\{name}{}{{{keys}}}", options(before, after));
    }
    let part = |(index, (before, key, after)): (usize, &(String, String, String))| {
        let is_year = citation.items[index].omits_author || (index == 0 && citation.is_narrative);
        let joint = match citation.items[index].runs_on {
            _ if index == 0 => "",
            true if before.starts_with(',') => "",
            true => " ",
            false => "; ",
        };
        // `\citeyear` prints no words before the year.
        let space = if before.is_empty() { "" } else { " " };
        match is_year {
            true => format!("{joint}{before}{space}\\citeyear{}{{{key}}}", options("", after)),
            false => format!("{joint}\\citealp{}{{{key}}}", options(before, after)),
        }
    };
    let parts = String::from_iter(items.iter().enumerate().map(part));
    match citation.is_narrative {
        true => format!("\\citeauthor{{{}}} \\citetext{{{parts}}}", items[0].1),
        false => format!("\\citetext{{{parts}}}"),
    }
}

fn options(before: &str, after: &str) -> String {
    let option = |words: &str| {
        if words.contains(']') { format!("[{{{words}}}]") } else { format!("[{words}]") }
    };
    match (before, after) {
        ("", "") => String::new(),
        ("", _) => option(after),
        _ => option(before) + &option(after),
    }
}

fn after(out: &mut Writer, item: &CitationItem, write: WriteInlines) -> String {
    let mut words = String::new();
    if let Some((label, place)) = &item.locator {
        let label = match *label {
            "page" if place.contains(['-', '–', ',']) => "pp.",
            "page" => "p.",
            "chapter" => "chap.",
            "section" => "sec.",
            "figure" => "fig.",
            "volume" => "vol.",
            other => other,
        };
        words =
            format!("{label}~{}", text::prose(out, &place.replace("--", "–").replace('-', "–")));
    }
    words += &out.in_line(|out| write(out, &item.suffix));
    words.trim_start_matches([',', ' ']).trim_end().to_string()
}

/// The list, with the works that no `\cite` names.
pub fn list(out: &Writer) -> String {
    let references = &out.inputs.document.references;
    if references.works.is_empty() {
        return String::new();
    }
    let heading = if references.is_placed { "\\renewcommand{\\bibsection}{}\n" } else { "" };
    format!("{heading}\\bibliography{{references}}")
}

pub fn uncited(out: &Writer) -> String {
    let works = out.inputs.document.references.works.iter();
    let uncited = works.filter(|work| !out.cited.contains(&work.key));
    uncited.map(|work| format!("\\nocite{{{}}}\n", text::name(&work.key))).collect()
}
