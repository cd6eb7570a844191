//! The cited works, with the kinds, the fields and the characters that BibTeX and pdfLaTeX know.

use super::characters::{self, Setting};
use super::text;
use super::writer::Writer;
use crate::document::CitedWork;
use crate::post::latex;
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

/// BibLaTeX's kinds, each with the nearest that BibTeX's styles have.
const KINDS: [(&str, &str); 13] = [
    ("thesis", "phdthesis"),
    ("report", "techreport"),
    ("online", "misc"),
    ("software", "misc"),
    ("dataset", "misc"),
    ("patent", "misc"),
    ("collection", "book"),
    ("mvbook", "book"),
    ("mvcollection", "book"),
    ("reference", "book"),
    ("mvproceedings", "proceedings"),
    ("inreference", "incollection"),
    ("bookinbook", "incollection"),
];
/// BibLaTeX's keys for a `type`, and their words.
const TYPES: [(&str, &str); 4] = [
    ("phdthesis", "{PhD} thesis"),
    ("mathesis", "Master's thesis"),
    ("techreport", "Technical report"),
    ("resreport", "Research report"),
];
/// What BibTeX has a spelling for, which it can sort and change the case of.
const SPELLINGS: [(&str, &str); 11] = [
    ("–", "--"),
    ("—", "---"),
    ("ß", r"{\ss}"),
    ("Æ", r"{\AE}"),
    ("æ", r"{\ae}"),
    ("Œ", r"{\OE}"),
    ("œ", r"{\oe}"),
    ("Ø", r"{\O}"),
    ("ø", r"{\o}"),
    ("Ł", r"{\L}"),
    ("ł", r"{\l}"),
];
/// The kinds for which natbib's styles print a `url` but no `doi`.
const WITHOUT_DOI: [&str; 6] =
    ["manual", "mastersthesis", "misc", "phdthesis", "techreport", "unpublished"];
/// Fields that they never print, with their words in the `note`.
const NOTED: [(&str, &str); 2] = [("version", "Version"), ("translator", "Translated by")];
/// Their values are no TeX.
const VERBATIM: [&str; 3] = ["url", "doi", "eprint"];

type Fields<'a> = BTreeMap<&'a str, String>;

/// `references.bib`.
pub fn file(out: &mut Writer) -> String {
    let text = &out.inputs.source.text;
    let entries = out.inputs.document.references.works.iter().map(|work| {
        let cited = format!("@{}", work.key);
        let origin = text.find(&cited).map(|at| (at..at + cited.len()).into());
        out.within(origin, |out| entry(out, work))
    });
    Vec::from_iter(entries).join("\n")
}

fn entry(out: &mut Writer, work: &CitedWork) -> String {
    let Some((head, mut rest)) = work.bibtex.split_once('\n') else { return String::new() };
    let kind = head.trim_start_matches('@').split('{').next().unwrap_or_default();
    let kind = KINDS.iter().find(|(known, _)| *known == kind).map_or(kind, |(_, kind)| kind);
    let mut written = format!("@{kind}{{{},\n", text::name(&work.key));
    let mut fields = Fields::new();
    while let Some((name, after)) = rest.split_once(" = ") {
        let Some(value) = latex::group(after, 0) else {
            // A month's name has no braces.
            let (value, after) = after.split_once(',').unwrap_or((after, ""));
            written += &format!("  {} = {value},\n", name.trim());
            rest = after;
            continue;
        };
        rest = after[value.end + 1..].trim_start_matches(',');
        fields.insert(name.trim(), Vec::from_iter(after[value].split_ascii_whitespace()).join(" "));
    }
    translate(kind, &mut fields);
    for (name, value) in fields {
        let value = if VERBATIM.contains(&name) { value } else { for_pdflatex(out, &value) };
        written += &format!("  {name} = {{{value}}},\n");
    }
    written + "}\n"
}

/// Puts what only BibLaTeX reads where BibTeX's styles find it.
fn translate(kind: &str, fields: &mut Fields) {
    let field = |name: &str| fields.get(name).cloned();
    let mut added = vec![
        ("year", field("date").and_then(|date| Some(date.get(..4)?.to_string()))),
        ("journal", field("journaltitle")),
        ("address", field("location")),
    ];
    if kind.ends_with("thesis") {
        added.push(("school", field("institution")));
    }
    if kind == "misc" {
        added.push(("howpublished", field("publisher").or(field("organization"))));
    }
    let archive = field("eprinttype").or(field("archiveprefix")).unwrap_or_default();
    if archive.eq_ignore_ascii_case("arxiv") && field("journal").or(field("journaltitle")).is_none()
    {
        added.push(("url", field("eprint").map(|id| format!("https://arxiv.org/abs/{id}"))));
    }
    if WITHOUT_DOI.contains(&kind) {
        let address = |doi: String| match doi.starts_with("http") {
            true => doi,
            false => format!("https://doi.org/{doi}"),
        };
        added.push(("url", field("doi").map(address)));
    }
    added.push(("year", Some("n.d.".into())));
    let noted = NOTED.map(|(name, words)| Some(format!("{words} {}", field(name)?)));
    let number = field("number").filter(|_| kind == "misc");
    let notes = Vec::from_iter([field("note"), number].into_iter().chain(noted).flatten());
    for (name, value) in added {
        if let Some(value) = value {
            fields.entry(name).or_insert(value);
        }
    }
    if !notes.is_empty() {
        fields.insert("note", notes.join(". "));
    }
    if let Some(subtitle) = fields.remove("subtitle") {
        fields.entry("title").and_modify(|title| *title += &format!(": {subtitle}"));
    }
    // As on the page, the title stands in for an author. BibTeX would cite the start of the key.
    let has_editor = fields.contains_key("editor") && ["book", "inbook"].contains(&kind);
    if !fields.contains_key("author")
        && !has_editor
        && kind != "proceedings"
        && let Some(title) = fields.remove("title")
    {
        fields.insert("author", format!("{{{title}}}"));
    }
    if let Some(given) = fields.get_mut("type")
        && let Some((_, words)) = TYPES.iter().find(|(key, _)| key == given)
    {
        *given = words.to_string();
    }
    // BibTeX would set "2 edition".
    if let Some(edition) = fields.get_mut("edition")
        && let Ok(number) = edition.parse::<u32>()
    {
        *edition += match (number % 100, number % 10) {
            (11..=13, _) => "th",
            (_, 1) => "st",
            (_, 2) => "nd",
            (_, 3) => "rd",
            _ => "th",
        };
    }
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
            Some(Setting::Text(_) | Setting::Cyrillic(..)) => letter(out, cluster),
            // The second braces keep a style from changing the case of a command.
            Some(setting) => format!("{{{{{}}}}}", text::in_text(out, setting)),
            None => format!("{{{{{}}}}}", text::unknown(out, cluster)),
        };
    }
    written
}

/// BibTeX counts bytes, and takes only braces that start with a command for one letter. Any other
/// form would be cut in two when a name becomes an initial.
fn letter(out: &mut Writer, cluster: &str) -> String {
    if let Some((_, spelling)) = SPELLINGS.iter().find(|(known, _)| *known == cluster) {
        return spelling.to_string();
    }
    match characters::accented(cluster) {
        Some(Setting::Text(tex)) if cluster.nfd().count() > 1 => format!("{{{tex}}}"),
        _ => format!("{{\\relax {}}}", text::prose(out, cluster)),
    }
}
