//! Front matter, and the keys that it shares with `docbuild.yaml`.

use super::yaml::{self, Field};
use super::{
    Date, Dependency, Options, Problems, Snippet, condition, dependency, front_block, keys,
};
use crate::diagnostic::{Place, Result, near_miss};
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// The keys under which an indented setting is in its place, or is the author's own affair.
const NESTING_KEYS: [&str; 3] = ["execute", "format", "extra"];

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    pub title: Option<Snippet>,
    pub summary: Option<Snippet>,
    pub equation: Option<Snippet>,
    pub date: Option<Date>,
    pub tags: Vec<String>,
    pub kind: Option<String>,
    pub channel: Option<String>,
    pub draft: bool,
    pub chapter: Option<String>,
    /// Patterns for all the files that the post reads, if the author vouches for them.
    pub inputs: Option<(Vec<String>, Place)>,
    pub shared: Shared,
}

/// What a project sets for all its posts, and a post for itself.
#[derive(Clone, Debug, Default)]
pub struct Shared {
    pub authors: Vec<String>,
    pub lang: Option<String>,
    /// Each path starts at the folder of the file that names it.
    pub bibliography: Vec<(String, Place)>,
    pub number_sections: Option<bool>,
    pub dependencies: Vec<Dependency>,
    timeout: Option<Duration>,
    pub options: Options,
    /// Keys that mean nothing to docbuild, for the templates.
    pub extra: Map<String, Value>,
}

impl FrontMatter {
    /// Reads a post's front matter over what it inherits, and says where the body starts.
    pub fn parse(inherited: &FrontMatter, problems: &mut Problems) -> (FrontMatter, usize) {
        match front_block::split(problems) {
            Some((yaml, body)) => (inherited.with(&yaml, problems, |_| Ok(())), body),
            None => (inherited.clone(), 0),
        }
    }

    /// Reads a folder's `_metadata.yml` over what the folder inherits.
    pub fn of_folder(inherited: &FrontMatter, problems: &mut Problems) -> FrontMatter {
        let yaml = Snippet::new(&problems.source.text, 0);
        let mut front = inherited.with(&yaml, problems, refuse_in_folder);
        // Their places are in another file than the post's.
        for text in [&mut front.title, &mut front.summary].into_iter().flatten() {
            let typed = std::mem::take(text);
            text.push_made(&typed.text, 0);
        }
        front
    }

    /// Tags, bibliographies and dependencies add to the inherited ones. The rest replaces them.
    fn with(
        &self,
        yaml: &Snippet,
        problems: &mut Problems,
        admit: fn(&Field) -> Result<()>,
    ) -> FrontMatter {
        let mut front = FrontMatter { title: None, summary: None, ..self.clone() };
        let mut unpublished = false;
        read_settings(yaml, problems, |field, problems| {
            admit(field)?;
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
        match field.key.as_str() {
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
            _ => self.shared.set(field, &keys::POST, problems)?,
        }
        Ok(())
    }
}

impl Shared {
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Takes a field that is none of the caller's `own_keys`.
    pub fn set<'a>(
        &mut self,
        field: &Field<'a>,
        own_keys: &[&str],
        problems: &mut Problems<'a>,
    ) -> Result<()> {
        match field.key.as_str() {
            "author" | "lang" | "timeout" if field.is_empty() => {}
            "metadata-file" | "metadata-files" if !field.is_empty() => {
                let error = field.error(format!("docbuild does not read `{}`", field.key));
                return Err(error.hint("put those settings here, or in a folder's `_metadata.yml`"));
            }
            // Reached from `docbuild.yaml` alone.
            "draft" if field.flag() == Ok(true) => {
                let error = field.error("a whole project cannot be a draft");
                return Err(error.hint("set it in a post, or in a folder's `_metadata.yml`"));
            }
            "author" => self.authors = authors(field)?,
            "lang" => self.lang = Some(field.word()?),
            "number-sections" => self.number_sections = Some(field.flag()?),
            "timeout" => self.timeout = Some(seconds(field)?),
            "dependencies" => self.dependencies.extend(dependency::parse(field, problems.source)?),
            "extra" => self.extra.extend(field.parse::<Option<Map<_, _>>>()?.unwrap_or_default()),
            "bibliography" => {
                let place = problems.source.place(field.span);
                self.bibliography
                    .extend(field.list()?.into_iter().map(|path| (path, place.clone())));
            }
            "execute" => {
                for option in field.nested(problems) {
                    problems.keep(self.set_execute(&option));
                }
            }
            key if Options::KEYS.contains(&key) => self.options.set(field)?,
            key => {
                let known = own_keys.iter().chain(&keys::SHARED).chain(&Options::KEYS);
                if let Some(meant) = near_miss(key, known.copied()) {
                    return Err(field.error(format!("unknown key `{key}`")).hint(format!(
                        "did you mean `{meant}`? A key of your own can go under `extra:`"
                    )));
                }
                let as_text = |_| field.prose().map(|prose| Value::String(prose.text));
                self.extra.insert(key.to_string(), field.parse().or_else(as_text)?);
            }
        }
        Ok(())
    }

    fn set_execute(&mut self, option: &Field) -> Result<()> {
        match option.key.as_str() {
            "timeout" => self.timeout = Some(seconds(option)?),
            // Quarto's, for work that docbuild does unasked.
            "cache" | "freeze" | "warning" | "message" => {}
            _ => self.options.set(option)?,
        }
        Ok(())
    }
}

/// Gives `set` each field of a front matter or a file of settings. As in Quarto, those under
/// `format: html:` come last, and win.
pub fn read_settings<'a>(
    yaml: &Snippet,
    problems: &mut Problems<'a>,
    mut set: impl FnMut(&Field<'a>, &mut Problems<'a>) -> Result<()>,
) {
    let mut fields = yaml::fields(yaml, problems);
    if let Some(format) = fields.iter().find(|field| field.key == "format") {
        fields.extend(html_settings(format, problems));
    }
    for field in fields {
        let is_nesting = NESTING_KEYS.contains(&field.key.as_str()) && field.is_mapping();
        if is_nesting || problems.keep(field.refuse_folded_keys()).is_some() {
            let result = set(&field, problems);
            problems.keep(result);
        }
    }
}

/// The fields under Quarto's `format:` that docbuild has too, and the slips for them.
pub fn html_settings<'a>(format: &Field<'a>, problems: &mut Problems<'a>) -> Vec<Field<'a>> {
    if !format.is_mapping() {
        return Vec::new();
    }
    let (mut settings, mut of_html) = (Vec::new(), Vec::new());
    for field in format.nested(problems) {
        if !condition::is_html(&field.key) {
            if near_miss(&field.key, ["html"]).is_some() {
                let hint = "did you mean `html`?";
                problems.add(field.span, format!("unknown format `{}`", field.key), hint);
            }
            problems.keep(refuse_draft_in_format(&field));
            settings.push(field);
        } else if field.is_mapping() {
            of_html.extend(field.nested(problems));
        } else {
            problems.keep(field.refuse_folded_keys());
        }
    }
    let is_ours = |field: &Field| {
        let ours = keys::OPTIONS.into_iter().chain(["execute", "draft", "number-sections"]);
        near_miss(&field.key, ours).is_some() || is_unpublished(field) != Ok(false)
    };
    settings.retain(is_ours);
    for field in of_html {
        if is_ours(&field) {
            settings.push(field);
        } else {
            problems.keep(field.refuse_folded_keys());
        }
    }
    settings
}

/// The settings of another format than HTML are not read, so a draft there would be published.
fn refuse_draft_in_format(format: &Field) -> Result<()> {
    for (start, line) in format.value.lines() {
        if line.split(['{', ',']).any(keys::makes_draft) && !line.trim_start().starts_with('#') {
            let message = format!("under `{}`, this does not make the post a draft", format.key);
            let hint = "give it a line of its own, as far left as `format`";
            return Err(format.error_at_line(start, line, message).hint(hint));
        }
    }
    Ok(())
}

/// None for `inputs:` with nothing after it. Only `[]` says that a post reads no file.
fn inputs(field: &Field) -> Result<Option<Vec<String>>> {
    let patterns = field.list()?;
    let is_empty_list = field.parse::<Value>() == Ok(Value::Array(Vec::new()));
    Ok((is_empty_list || !patterns.is_empty()).then_some(patterns))
}

/// `published: false` is Jekyll's word for a draft. Other values, such as a date, are the author's.
fn is_unpublished(field: &Field) -> Result<bool> {
    if near_miss(&field.key, ["published"]).is_none() {
        return Ok(false);
    }
    let is_off = field.flag() == Ok(false);
    let is_slip = near_miss(&field.word().unwrap_or_default(), ["false"]).is_some();
    if is_off && field.key == "published" {
        Ok(true)
    } else if is_off || is_slip {
        Err(field.error("it is unclear whether this is a draft").hint("write `draft: true`"))
    } else {
        Ok(false)
    }
}

/// A folder cannot set what is run, typeset or resolved at a place in one post.
fn refuse_in_folder(field: &Field) -> Result<()> {
    let key = field.key.as_str();
    let is_prose = ["title", "post", "summary", "description"].contains(&key);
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

fn seconds(field: &Field) -> Result<Duration> {
    let seconds = field.word()?.trim_end_matches('s').trim().parse::<f64>().ok();
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| field.error("`timeout` is a number of seconds above zero"))
}

/// A name, or a list of names or of Quarto's `name:` mappings.
fn authors(field: &Field) -> Result<Vec<String>> {
    let name = |author: &Value| {
        let name = author.get("name").unwrap_or(author);
        let part = |part| name.get(part)?.as_str();
        let in_parts = || Some(format!("{} {}", part("given")?, part("family")?));
        name.as_str().map(String::from).or_else(in_parts)
    };
    let names = match field.parse() {
        Ok(Value::Array(authors)) => authors.iter().map(name).collect(),
        Ok(author) => name(&author).map(|name| vec![name]),
        Err(_) => None,
    };
    names.map_or_else(|| Ok(vec![field.prose()?.text]), Ok)
}
