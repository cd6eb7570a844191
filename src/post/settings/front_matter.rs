//! The front matter of a post, or of a folder's `_metadata.yml`.

use super::keys::{self, is_unpublished};
use super::{Date, Defaults, front_block, read_settings};
use crate::diagnostic::{Place, Result};
use crate::post::syntax::yaml::Field;
use crate::post::{Problems, Snippet};
use regex_lite::Regex;
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

/// Keys that a project's own templates also get as they were typed.
const FOR_TEMPLATES_TOO: [&str; 10] = [
    "subtitle",
    "abstract",
    "abstract-title",
    "thanks",
    "license",
    "copyright",
    "funding",
    "keywords",
    "doi",
    "date-modified",
];

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    pub title: Option<Snippet>,
    pub subtitle: Option<Snippet>,
    pub summary: Option<Snippet>,
    pub abstract_: Option<Snippet>,
    pub abstract_title: Option<String>,
    pub keywords: Vec<String>,
    pub doi: Option<String>,
    /// Thanks, the licence and the like, by their keys.
    pub statements: BTreeMap<String, String>,
    pub equation: Option<Snippet>,
    pub date: Option<Date>,
    pub date_modified: Option<Date>,
    pub tags: Vec<String>,
    pub kind: Option<String>,
    pub channel: Option<String>,
    pub draft: bool,
    pub chapter: Option<String>,
    /// Patterns for all the files that the post reads, if the author vouches for them.
    pub inputs: Option<(Vec<String>, Place)>,
    pub defaults: Defaults,
}

impl FrontMatter {
    /// Reads a post's front matter over what it inherits, and says where the body starts.
    pub fn parse(inherited: &FrontMatter, problems: &mut Problems) -> (FrontMatter, usize) {
        match front_block::split(problems) {
            Some((yaml, body)) => (inherited.overridden_by(&yaml, problems, |_| Ok(())), body),
            None => (inherited.clone(), 0),
        }
    }

    /// Reads a folder's `_metadata.yml` over what the folder inherits.
    pub fn of_folder(inherited: &FrontMatter, problems: &mut Problems) -> FrontMatter {
        let yaml = Snippet::new(&problems.source.text, 0);
        let mut front = inherited.overridden_by(&yaml, problems, refuse_in_folder);
        // Their offsets are in another file than the post, so they must not be reported there.
        for text in
            [&mut front.title, &mut front.subtitle, &mut front.summary, &mut front.abstract_]
                .into_iter()
                .flatten()
        {
            let typed = std::mem::take(text);
            text.push_generated(&typed.text, 0);
        }
        front
    }

    /// Tags, bibliographies and dependencies add to the inherited ones. The rest replaces them.
    fn overridden_by(
        &self,
        yaml: &Snippet,
        problems: &mut Problems,
        check: fn(&Field) -> Result<()>,
    ) -> FrontMatter {
        let mut front = FrontMatter { title: None, summary: None, ..self.clone() };
        let mut unpublished = false;
        read_settings(yaml, problems, |field, problems| {
            check(field)?;
            if is_unpublished(field)? {
                unpublished = true;
                return Ok(());
            }
            front.set(field, problems)
        });
        front.draft |= unpublished;
        front.title = front.title.or_else(|| self.title.clone());
        front.summary = front.summary.or_else(|| self.summary.clone());
        let mut seen = HashSet::new();
        front.tags.retain(|tag| seen.insert(tag.to_lowercase()));
        front
    }

    fn set<'a>(&mut self, field: &Field<'a>, problems: &mut Problems<'a>) -> Result<()> {
        let prose = || field.prose().map(|text| Some(text).filter(|text| !text.text.is_empty()));
        let word = || Ok(if field.is_empty() { None } else { Some(field.word()?) });
        let text = || prose().map(|text| text.map(|text| text.text));
        if FOR_TEMPLATES_TOO.contains(&field.key.as_str()) {
            self.defaults.keep_for_templates(field)?;
        }
        report_markup(field, problems);
        match field.key.as_str() {
            "subtitle" => self.subtitle = prose()?,
            "abstract" => self.abstract_ = prose()?,
            "abstract-title" => self.abstract_title = text()?,
            "thanks" | "license" | "copyright" | "funding" => {
                self.statements.remove(&field.key);
                self.statements.extend(statement(field)?.map(|text| (field.key.clone(), text)));
            }
            "keywords" => self.keywords = field.list()?,
            "doi" => {
                let bare = |doi: String| doi.rsplit("doi.org/").next().unwrap_or(&doi).to_string();
                self.doi = word()?.map(bare);
            }
            "date-modified" => match word()?.map(|text| Date::parse(&text)).transpose() {
                Ok(date) => self.date_modified = date,
                Err(why) => {
                    problems.notice(field.span, why, "it is left out; write it as YYYY-MM-DD")
                }
            },
            "kind" | "date" if field.is_empty() => {}
            "title" => self.title = prose()?.or(self.title.take()),
            "post" => self.title = self.title.take().or(prose()?),
            "summary" => self.summary = prose()?.or(self.summary.take()),
            "description" => self.summary = self.summary.take().or(prose()?),
            "equation" => self.equation = prose()?,
            "tags" | "categories" | "category" => self.tags.extend(field.tags()?),
            "kind" => self.kind = word()?,
            "channel" => {
                let channel = word()?.or_else(|| field.tags().ok()?.pop());
                self.channel = channel.or(self.channel.take());
            }
            "draft" => self.draft = field.flag()?,
            "inputs" => {
                let place = problems.source.place(field.span);
                self.inputs = inputs(field)?.map(|patterns| (patterns, place));
            }
            "chapter" => self.chapter = word()?.map(|word| chapter(&word, field)).transpose()?,
            "date" => {
                let date = word()?.map(|text| Date::parse(&text)).transpose();
                self.date = date.map_err(|why| field.error(why).hint("write it as YYYY-MM-DD"))?;
            }
            _ => self.defaults.set(field, &keys::POST, problems)?,
        }
        Ok(())
    }
}

/// Quarto reads Markdown in these keys too, and docbuild shows them as they are typed.
fn report_markup(field: &Field, problems: &mut Problems) {
    const PLAIN: [&str; 10] = [
        "author",
        "authors",
        "affiliation",
        "affiliations",
        "institute",
        "keywords",
        "thanks",
        "funding",
        "license",
        "copyright",
    ];
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\^\[|\^[^\s^]+\^|\]\(|\*\w[^*\n]*\*|\$[^\s\d$][^$\n]*\$|`.+`|\\[a-z]{2}|<(?:br|sup|a )").unwrap()
    });
    if PLAIN.contains(&field.key.as_str())
        && let Some(markup) = MARKUP.find(&field.value.text)
    {
        let message = format!("`{}` is plain text, so this is shown as typed", field.key);
        let hint = "take the markup out. An author can have an `affiliation`, a `note` and a `url`";
        problems.notice(field.value.span(markup.range()), message, hint);
    }
}

/// A text, or the words of Quarto's mapping for it.
fn statement(field: &Field) -> Result<Option<String>> {
    fn words(value: &Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text.trim().to_string()],
            Value::Number(number) => vec![number.to_string()],
            Value::Array(items) => items.iter().flat_map(words).collect(),
            Value::Object(parts) => match parts.get("statement").or(parts.get("text")) {
                Some(text) => words(text),
                None => parts.values().flat_map(words).collect(),
            },
            Value::Null | Value::Bool(_) => Vec::new(),
        }
    }
    let is_one_line = !field.value.text.trim_end().contains('\n');
    let text = match field.parse() {
        Ok(Value::Object(_)) | Err(_) if is_one_line => field.prose()?.text,
        value => words(&value?).join(", "),
    };
    Ok(Some(text).filter(|text| !text.is_empty()))
}

/// None for `inputs:` with nothing after it. Only `[]` says that a post reads no file.
fn inputs(field: &Field) -> Result<Option<Vec<String>>> {
    let patterns = field.list()?;
    let is_empty_list = field.parse::<Value>() == Ok(Value::Array(Vec::new()));
    Ok((is_empty_list || !patterns.is_empty()).then_some(patterns))
}

/// A folder cannot set what is run, typeset or resolved at a place in one post.
fn refuse_in_folder(field: &Field) -> Result<()> {
    let key = field.key.as_str();
    let is_prose =
        ["title", "post", "subtitle", "summary", "description", "abstract"].contains(&key);
    if is_prose && field.prose()?.text.contains(['$', '`', '[', '{', '@', '<', '\\']) {
        let error = field.error(format!("a folder's `{key}` cannot have maths, code or links"));
        return Err(error.hint("set it in each post"));
    }
    if ["equation", "chapter", "inputs"].contains(&key) && !field.is_empty() {
        return Err(field
            .error(format!("a folder cannot set `{key}`"))
            .hint("set it in each post"));
    }
    Ok(())
}

fn chapter(word: &str, field: &Field) -> Result<String> {
    let is_letter = word.len() == 1 && word.chars().all(|c| c.is_ascii_alphabetic());
    if is_letter || word.parse::<u16>().is_ok() {
        return Ok(word.to_uppercase());
    }
    Err(field.error("`chapter` is a whole number, or a letter for an appendix"))
}
