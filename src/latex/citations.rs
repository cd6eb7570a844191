//! Citations as natbib's commands, and the cited works as BibTeX.

use super::characters::{self, Setting};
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
        let name = if is_year { "citeyear" } else { "citealp" };
        let joint = match citation.items[index].runs_on {
            _ if index == 0 => "",
            true if before.starts_with(',') => "",
            true => " ",
            false => "; ",
        };
        format!("{joint}\\{name}{}{{{key}}}", options(before, after))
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

/// The entries, with the fields and the characters that BibTeX and pdfLaTeX need.
pub fn bibtex(out: &mut Writer) -> String {
    let mut file = String::new();
    for work in &out.inputs.document.references.works {
        let Some((head, fields)) = work.bibtex.split_once('\n') else { continue };
        let kind = head.split('{').next().unwrap_or(head);
        let field = |name: &str| {
            let start = format!("  {name} = {{");
            fields.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix("},"))
        };
        file += &format!("{kind}{{{},\n", text::name(&work.key));
        let year = field("date").and_then(|date| date.get(..4));
        let of_biblatex =
            [("year", year), ("journal", field("journaltitle")), ("address", field("location"))];
        for (name, value) in of_biblatex {
            if let (None, Some(value)) = (field(name), value) {
                file += &format!("  {name} = {{{}}},\n", for_pdflatex(out, value));
            }
        }
        for line in fields.split_inclusive('\n') {
            let ordinal = line.strip_prefix("  edition = {").and_then(ordinal);
            let line = ordinal.as_deref().unwrap_or(line);
            let is_verbatim =
                ["  url ", "  doi ", "  eprint "].iter().any(|name| line.starts_with(name));
            match line.split_once('=') {
                Some((name, value)) if !is_verbatim => {
                    file += &format!("{name}={}", for_pdflatex(out, value));
                }
                _ => file += line,
            }
        }
        file += "\n";
    }
    file
}

/// The line of an edition that is a bare number, which BibTeX would set as "2 edition".
fn ordinal(rest: &str) -> Option<String> {
    let number: u32 = rest.trim_end().strip_suffix("},")?.parse().ok()?;
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    Some(format!("  edition = {{{number}{ending}}},\n"))
}

/// The page forgives a bare `&`, `%`, `#` or `_`, and LaTeX does not.
fn for_pdflatex(out: &mut Writer, tex: &str) -> String {
    let has_url = tex.contains("\\url{") || tex.contains("\\href{");
    let (mut written, mut is_maths) = (String::new(), false);
    for cluster in characters::clusters(tex) {
        let is_bare = !written.ends_with('\\');
        is_maths ^= is_bare && cluster == "$";
        if is_bare && !is_maths && !has_url && ["&", "%", "#", "_"].contains(&cluster) {
            written.push('\\');
        }
        written += &match characters::setting(cluster) {
            _ if cluster.is_ascii() => cluster.to_string(),
            Some(Setting::Text(tex)) => format!("{{{tex}}}"),
            // The second braces keep a style from changing the case of a command.
            Some(setting) => format!("{{{{{}}}}}", text::in_text(setting)),
            None => text::unknown(out, cluster),
        };
    }
    written
}
