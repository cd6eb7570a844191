//! BibTeX's and BibLaTeX's kinds and fields → CSL's types and variables, as Pandoc maps them.

use super::date::{Date, MONTHS};
use super::text::{Run, plain};
use super::work::Work;
use super::{latex, names};
use std::collections::BTreeMap;

/// Each variable, and the fields of which the first gives it.
type Table = [(&'static str, &'static [&'static str])];

const NAMES: &Table = &[
    ("author", &["author"]),
    ("editor", &["editor"]),
    ("translator", &["translator"]),
    ("container-author", &["bookauthor"]),
];

const TEXTS: &Table = &[
    ("publisher-place", &["location", "address"]),
    ("container-title-short", &["shortjournal"]),
    ("event-place", &["venue"]),
    ("edition", &["edition"]),
    ("number-of-volumes", &["volumes"]),
    ("number-of-pages", &["pagetotal"]),
    ("chapter-number", &["chapter"]),
    ("page", &["pages", "eid"]),
    ("version", &["version"]),
    ("note", &["note", "addendum"]),
    ("citation-label", &["shorthand", "label"]),
];

const TITLES: &Table = &[
    ("title-short", &["shorttitle"]),
    ("collection-title", &["series"]),
    ("event-title", &["eventtitle"]),
];

const IDENTIFIERS: &Table = &[("ISBN", &["isbn"]), ("ISSN", &["issn"]), ("PMID", &["pmid"])];

/// Where an `eprint` is found, by its `eprinttype`.
const ARCHIVES: [(&str, &str); 5] = [
    ("arxiv", "https://arxiv.org/abs/"),
    ("googlebooks", "https://books.google.com?id="),
    ("hdl", "https://hdl.handle.net/"),
    ("jstor", "https://www.jstor.org/stable/"),
    ("pubmed", "https://www.ncbi.nlm.nih.gov/pubmed/"),
];

/// The words for which BibLaTeX has keys, in the fields `type` and `pubstate`.
const KEYWORDS: [(&str, &str); 19] = [
    ("phdthesis", "PhD thesis"),
    ("mastersthesis", "Master’s thesis"),
    ("mathesis", "Master’s thesis"),
    ("bathesis", "Bachelor’s thesis"),
    ("candthesis", "Candidate thesis"),
    ("techreport", "Technical report"),
    ("resreport", "Research report"),
    ("patentde", "German patent"),
    ("patenteu", "European patent"),
    ("patentfr", "French patent"),
    ("patentuk", "British patent"),
    ("patentus", "U.S. patent"),
    ("patreq", "Patent request"),
    ("patreqde", "German patent request"),
    ("patreqeu", "European patent request"),
    ("patrequs", "U.S. patent request"),
    ("inpress", "in press"),
    ("inpreparation", "in preparation"),
    ("prepublished", "pre-published"),
];

/// `fields` are TeX. Commands that are not known are added to `unknown`.
pub fn work(
    key: &str,
    kind: &str,
    fields: &BTreeMap<String, String>,
    unknown: &mut Vec<String>,
) -> Work {
    let mut entry = Fields { kind, fields, unknown };
    let mut work = Work {
        key: key.into(),
        kind: entry.csl_type(),
        bibtex: bibtex(key, kind, fields),
        ..Work::default()
    };
    for &(variable, fields) in NAMES {
        let names = entry.tex(fields).map(|tex| names::parse(tex, entry.unknown));
        work.names.extend(names.filter(|names| !names.is_empty()).map(|names| (variable, names)));
    }
    let dates = [
        ("issued", entry.issued()),
        ("accessed", entry.date("urldate")),
        ("event-date", entry.date("eventdate")),
        ("original-date", entry.date("origdate")),
    ];
    work.dates.extend(dates.into_iter().filter_map(|(variable, date)| Some((variable, date?))));
    work.texts = entry.texts();
    work
}

struct Fields<'a> {
    kind: &'a str,
    fields: &'a BTreeMap<String, String>,
    unknown: &'a mut Vec<String>,
}

impl<'a> Fields<'a> {
    fn csl_type(&self) -> &'static str {
        match self.kind {
            "article" | "periodical" => match self.tex(&["entrysubtype"]) {
                Some("magazine") => "article-magazine",
                Some("newspaper") => "article-newspaper",
                _ => "article-journal",
            },
            "book" | "mvbook" | "collection" | "mvcollection" | "proceedings" | "mvproceedings"
            | "reference" | "mvreference" | "manual" => "book",
            "inbook" | "incollection" | "bookinbook" | "suppbook" | "suppcollection" => "chapter",
            "inproceedings" | "conference" => "paper-conference",
            "inreference" => "entry-encyclopedia",
            "phdthesis" | "mastersthesis" | "thesis" => "thesis",
            "techreport" | "report" => "report",
            "online" | "electronic" | "www" | "webpage" => "webpage",
            "unpublished" if self.tex(&["eventtitle", "eventdate", "venue"]).is_some() => "speech",
            "unpublished" => "manuscript",
            "booklet" => "pamphlet",
            "patent" => "patent",
            "software" => "software",
            "dataset" | "data" => "dataset",
            "standard" => "standard",
            "movie" | "video" => "motion_picture",
            "letter" => "personal_communication",
            // As in Pandoc, `@misc` has no type, and styles set it like a book.
            _ => "",
        }
    }

    fn texts(&mut self) -> BTreeMap<&'static str, Vec<Run>> {
        let mut texts = BTreeMap::new();
        for &(variable, fields) in TEXTS {
            texts.insert(variable, self.text(fields));
        }
        for &(variable, fields) in TITLES {
            texts.insert(variable, self.title(fields, "").0);
        }
        for &(variable, fields) in IDENTIFIERS {
            texts.insert(variable, vec![Run::new(self.verbatim(fields).unwrap_or_default())]);
        }
        let (title, before_colon) = self.title(&["title"], "subtitle");
        let mut title = joined(title, ". ", self.title(&["titleaddon"], "").0);
        if self.csl_type() == "book" && self.tex(&["maintitle"]).is_some() {
            let whole = self.title(&["maintitle"], "mainsubtitle").0;
            title = joined(whole, ": ", title);
        }
        if self.tex(&["shorttitle"]).is_none() {
            texts.insert("title-short", before_colon);
        }
        let mut container = self.container();
        if self.kind == "periodical" && self.tex(&["issuetitle"]).is_some() {
            container =
                std::mem::replace(&mut title, self.title(&["issuetitle"], "issuesubtitle").0);
        }
        texts.extend([
            ("title", title),
            ("container-title", container),
            ("publisher", self.publisher()),
            ("genre", self.genre()),
            ("status", self.keyword("pubstate")),
            ("volume", joined(self.text(&["volume"]), ".", self.text(&["part"]))),
            ("DOI", Vec::from_iter(self.doi().map(Run::new))),
            ("URL", Vec::from_iter(self.url().map(Run::new))),
            ("language", Vec::from_iter(self.language().map(Run::new))),
        ]);
        let number = match self.csl_type() {
            "article-journal" | "article-magazine" | "article-newspaper" => "issue",
            "book" | "chapter" | "paper-conference" => "collection-number",
            _ => "number",
        };
        let mut issue = self.text(&["issue"]);
        if self.tex(&["issue"]) == self.tex(&["number"]) {
            issue.clear();
        }
        texts.insert(number, joined(self.text(&["number"]), ", ", issue));
        texts.retain(|_, runs| !plain(runs).trim().is_empty());
        texts
    }

    fn container(&mut self) -> Vec<Run> {
        let journal = self.text(&["journaltitle", "journal"]);
        // A book has a `booktitle` only to lend it to its parts.
        if !journal.is_empty() || self.csl_type() == "book" {
            return journal;
        }
        self.title(&["booktitle", "maintitle"], "booksubtitle").0
    }

    fn publisher(&mut self) -> Vec<Run> {
        let mut publisher = Vec::new();
        for field in ["school", "institution", "organization", "howpublished", "publisher"] {
            if field == "howpublished" && self.published_url().is_some() {
                continue;
            }
            publisher = joined(publisher, "; ", self.text(&[field]));
        }
        publisher
    }

    fn genre(&mut self) -> Vec<Run> {
        match (self.tex(&["type"]), self.kind) {
            (None, "phdthesis" | "mastersthesis") => spelled(self.kind).unwrap_or_default(),
            _ => self.keyword("type"),
        }
    }

    fn keyword(&mut self, field: &str) -> Vec<Run> {
        self.tex(&[field]).and_then(spelled).unwrap_or_else(|| self.text(&[field]))
    }

    fn doi(&self) -> Option<String> {
        let doi = self.verbatim(&["doi"])?;
        let bare = doi.split_once("doi.org/").map_or(doi.as_str(), |(_, bare)| bare);
        Some(bare.trim_start_matches("doi:").to_string())
    }

    fn url(&self) -> Option<String> {
        let in_archive = || {
            let archive = self.tex(&["eprinttype", "archiveprefix"])?;
            let (_, start) =
                ARCHIVES.iter().find(|(name, _)| archive.eq_ignore_ascii_case(name))?;
            Some(format!("{start}{}", self.verbatim(&["eprint"])?))
        };
        // Mendeley lists every address that it knows.
        let first = self.tex(&["url"]).and_then(|all| all.split(" http").next());
        first.map(latex::verbatim).or_else(|| self.published_url()).or_else(in_archive)
    }

    /// BibTeX's own styles have no `url`, so it is often given as `howpublished`.
    fn published_url(&self) -> Option<String> {
        let tex = self.tex(&["howpublished"])?;
        let is_url = tex.starts_with("\\url") || tex.starts_with("http");
        (is_url && !tex.contains(' ')).then(|| latex::verbatim(tex))
    }

    /// Styles ask only whether it is English, whose titles they capitalise.
    fn language(&self) -> Option<String> {
        let language = self.verbatim(&["langid", "hyphenation", "language"])?.to_lowercase();
        let is_english = language.contains("english")
            || ["american", "british", "canadian", "australian"].contains(&language.as_str());
        Some(if is_english { "en".into() } else { language })
    }

    fn issued(&mut self) -> Option<Date> {
        let [year, month, day] = ["year", "month", "day"].map(|field| plain(&self.text(&[field])));
        let of_parts = || Date::of_parts(&year, Some(&month), Some(&day));
        self.date("date").or((!year.is_empty()).then(of_parts))
    }

    fn date(&mut self, field: &str) -> Option<Date> {
        if let Some(year) = self.tex(&[field])?.strip_suffix('~') {
            return Some(Date::of_parts(&format!("ca. {year}"), None, None));
        }
        Some(Date::parse(&plain(&self.text(&[field]))))
    }

    /// With its subtitle, and the part before its colon if it has one.
    fn title(&mut self, fields: &[&str], subtitle: &str) -> (Vec<Run>, Vec<Run>) {
        let mut title = joined(self.text(fields), ": ", self.text(&[subtitle]));
        if self.language().is_none_or(|language| language.starts_with("en")) {
            to_sentence_case(&mut title);
        }
        let short = before_colon(&title);
        (title, short)
    }

    fn text(&mut self, fields: &[&str]) -> Vec<Run> {
        self.tex(fields).map(|tex| latex::read(tex, self.unknown)).unwrap_or_default()
    }

    fn verbatim(&self, fields: &[&str]) -> Option<String> {
        self.tex(fields).map(latex::verbatim)
    }

    fn tex(&self, fields: &[&str]) -> Option<&'a str> {
        let values = fields.iter().filter_map(|field| self.fields.get(*field));
        values.map(|tex| tex.trim()).find(|tex| !tex.is_empty())
    }
}

fn spelled(keyword: &str) -> Option<Vec<Run>> {
    KEYWORDS.iter().find(|(known, _)| *known == keyword).map(|(_, words)| vec![Run::new(*words)])
}

fn joined(mut first: Vec<Run>, joint: &str, second: Vec<Run>) -> Vec<Run> {
    if !first.is_empty() && !second.is_empty() {
        let has_own_mark = plain(&first).ends_with(['?', '!']);
        first.push(Run::new(if has_own_mark { " " } else { joint }));
    }
    first.extend(second);
    first
}

fn before_colon(title: &[Run]) -> Vec<Run> {
    for (index, run) in title.iter().enumerate().filter(|(_, run)| !run.is_maths) {
        if let Some((before, _)) = run.text.split_once(':') {
            return [&title[..index], &[run.with_text(before)]].concat();
        }
    }
    Vec::new()
}

/// BibTeX holds English titles in title case, and CSL wants them as sentences. A word keeps its
/// capital if it starts a sentence, is in braces, or has a second capital. A subtitle gets one.
fn to_sentence_case(title: &mut [Run]) {
    let mut before = None;
    for run in title {
        let mut text = String::new();
        for word in run.text.split_inclusive([' ', '-', '–', '—', '/']) {
            let capitals = word.chars().filter(|c| c.is_uppercase()).count();
            let is_capitalized = capitals == 1
                && word.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_uppercase)
                && (word.chars().any(char::is_lowercase) || word == "A ");
            match before {
                _ if run.keeps_case || run.is_maths => text.push_str(word),
                Some(':')
                    if capitals == 0 && word.starts_with(|c: char| c.is_ascii_lowercase()) =>
                {
                    text.push_str(&word[..1].to_uppercase());
                    text.push_str(&word[1..]);
                }
                None | Some(':' | '.' | '?' | '!') => text.push_str(word),
                _ if is_capitalized => text.push_str(&word.to_lowercase()),
                _ => text.push_str(word),
            }
            before = word.trim_end().chars().next_back().or(before);
        }
        run.text = text;
    }
}

fn bibtex(key: &str, kind: &str, fields: &BTreeMap<String, String>) -> String {
    let mut text = format!("@{kind}{{{key},\n");
    for (name, tex) in fields {
        if name == "month" && MONTHS.contains(&tex.as_str()) {
            text.push_str(&format!("  month = {tex},\n"));
        } else {
            text.push_str(&format!("  {name} = {{{tex}}},\n"));
        }
    }
    text + "}\n"
}
