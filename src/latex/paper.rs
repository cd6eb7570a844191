//! The whole paper: the values of its template, and the files beside it.

use super::writer::{Inputs, Position, Writer};
use super::{bibtex, blocks, citations, inlines, references, text, values};
use crate::diagnostic::Diagnostic;
use crate::document::{self, Inline};
use crate::post::Author;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct Paper {
    /// For the template `paper.tex`. Every text in it is TeX.
    pub values: Value,
    /// All but the main file, by their paths.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What could not be carried over.
    pub notices: Vec<Diagnostic>,
}

pub fn paper(inputs: Inputs, fallback_title: &str) -> Paper {
    let out = &mut Writer::new(inputs, blocks::write);
    let (document, front) = (inputs.document, &inputs.post.front);
    let block = &document.title_block;

    let mut values = json!({});
    values["title"] = match document::is_blank(&document.title) {
        true => text::prose(out, fallback_title).into(),
        false => inlines::line(out, &document.title).into(),
    };
    values["subtitle"] = inlines::line(out, &block.subtitle).into();
    let mut affiliations = Vec::new();
    values["authors"] = block.authors.iter().map(|it| author(out, it, &mut affiliations)).collect();
    values["affiliations"] = escaped(out, json!(affiliations));
    for key in ["thanks", "funding", "license", "copyright"] {
        values[key] = escaped(out, json!(block.statements.get(key)));
    }
    values["doi"] = escaped(out, json!(block.doi));
    values["date"] = front.date.map(|date| front.defaults.words.date(date)).into();
    values["keywords_title"] = text::prose(out, &front.defaults.words.title("Keywords")).into();
    values["keywords"] = block.keywords.iter().map(|keyword| text::prose(out, keyword)).collect();
    values["extra"] = escaped(out, json!(front.defaults.extra));
    values["abstract"] = summary(out).into();
    values["equation"] = inlines::write(out, &document.equation).trim().into();
    values["body"] = body(out).into();
    values["has_numbered_citations"] =
        document.references.works.iter().any(|work| !work.label.is_empty()).into();
    values["has_references"] = (!document.references.works.is_empty()).into();

    let mut files = vec![
        ("values.tex", values::file(out)),
        ("docbuild.sty", include_str!("docbuild.sty").into()),
    ];
    if !document.references.works.is_empty() {
        files.push(("references.bib", bibtex::file(out)));
    }
    files.push(("macros.tex", macros(out)));
    values["preamble"] = preamble(out).into();
    out.files.extend(files.into_iter().map(|(name, text)| (name.into(), text.into_bytes())));
    Paper {
        values,
        files: std::mem::take(&mut out.files),
        notices: out.losses.notices(inputs.source, inputs.post, inputs.destinations),
    }
}

/// Adds to `all` the affiliations that no earlier author has.
fn author<'a>(out: &mut Writer, author: &'a Author, all: &mut Vec<&'a str>) -> Value {
    let affiliations = Vec::from_iter(author.affiliations.iter().map(|it| it.name.as_str()));
    let mut numbers = Vec::new();
    for name in &affiliations {
        if !all.contains(name) {
            all.push(name);
        }
        numbers.extend(all.iter().position(|known| known == name).map(|index| index + 1));
    }
    let Author { name, email, orcid, notes, .. } = author;
    let values = json!({
        "name": name, "email": email, "orcid": orcid, "notes": notes,
        "affiliations": affiliations, "affiliation_numbers": numbers,
    });
    escaped(out, values)
}

fn escaped(out: &mut Writer, value: Value) -> Value {
    match value {
        Value::String(words) => text::prose(out, &words).into(),
        Value::Array(items) => items.into_iter().map(|item| escaped(out, item)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key, escaped(out, it))).collect()
        }
        other => other,
    }
}

/// The abstract, or else the summary. Some classes take it as an argument.
fn summary(out: &mut Writer) -> String {
    let document = out.inputs.document;
    out.at(Position { is_boxed: true, is_argument: true, ..Position::default() }, |out| {
        match &document.title_block.abstract_[..] {
            [] => inlines::write(out, &document.summary),
            content => blocks::write(out, content),
        }
    })
}

fn body(out: &mut Writer) -> String {
    let document = out.inputs.document;
    let title_notes = std::mem::take(&mut out.waiting_footnotes);
    let content = blocks::write(out, &document.body);
    let mut end = citations::uncited(out);
    if !document.references.is_placed && !document.references.works.is_empty() {
        let title = inlines::line(out, &[Inline::Literal(document.references.title.clone())]);
        if !["", "References"].contains(&title.as_str()) {
            end += &format!("\\renewcommand{{\\refname}}{{{title}}}\n");
        }
        end += "\\FloatBarrier\n";
        end += &citations::list(out);
    }
    // A link to the title, or to an anchor in raw HTML, leads to the start.
    let referenced = std::mem::take(&mut out.referenced);
    let anchors = String::from_iter(referenced.iter().map(|id| references::anchor(out, Some(id))));
    let parts = [anchors + &title_notes, content, end];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
}

fn macros(out: &Writer) -> String {
    let mut file = String::from(
        "% The macros of the post's formulas, after those that KaTeX has and LaTeX lacks.\n",
    );
    file.extend(out.macros.of_katex.values().map(|definition| format!("{definition}\n")));
    file += &out.macros.definitions;
    if !out.macros.cyrillic.is_empty() {
        file += include_str!("cyrillic.tex");
    }
    for (&letter, glyph) in &out.macros.cyrillic {
        let code = u32::from(letter);
        file += &format!("\\newunicodechar{{{letter}}}{{\\cyrillic{{{code:04X}}}{{{glyph}}}}}\n");
    }
    if out.macros.has_missing_text {
        file += "% \\missingtext{text}{code points}, for text that pdfLaTeX has no font for.\n";
        file += "\\providecommand{\\missingtext}[2]{{[}#2{]}}\n";
    }
    file
}

fn preamble(out: &mut Writer) -> String {
    let mut lines = vec!["\\usepackage{docbuild}".to_string(), "\\input{macros}".into()];
    let words = &out.inputs.numbering.words;
    let names = [
        ("Figure", words.title("Figure")),
        ("Table", words.title("Table")),
        ("Listing", words.title("Listing")),
        ("Abstract", out.inputs.document.title_block.abstract_title.clone()),
    ];
    for (english, name) in names.iter().filter(|(english, name)| name != english) {
        let name = text::prose(out, name);
        lines.push(format!("\\def\\{}name{{{name}}}", english.to_lowercase()));
    }
    for kind in out.statements.clone() {
        let is_claim =
            ["Theorem", "Lemma", "Corollary", "Proposition", "Conjecture"].contains(&&*kind);
        let style = if is_claim { "plain" } else { "definition" };
        let name = text::prose(out, &words.title(&kind));
        lines.push(format!("\\providetheorem{{{style}}}{{{}}}{{{name}}}", kind.to_lowercase()));
    }
    lines.push(format!(
        "\\setcounter{{secnumdepth}}{{{}}}",
        if out.inputs.numbering.sections { 5 } else { 0 }
    ));
    if let Some(chapter) = &out.inputs.numbering.chapter {
        let counters = ["section", "equation", "figure", "table", "listing"].map(String::from);
        let counters =
            counters.into_iter().chain(out.statements.iter().map(|kind| kind.to_lowercase()));
        let counters = Vec::from_iter(counters).join(",");
        lines.push(format!("\\numberinchapter{{{}}}{{{counters}}}", text::prose(out, chapter)));
    }
    for (character, tex) in &out.verbatim_characters {
        lines.push(format!("\\listingcharacter{{{character}}}{{{tex}}}"));
    }
    lines.join("\n")
}
