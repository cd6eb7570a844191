//! The keys that front matter shares with `docbuild.yaml`.

use super::{CellOptions, Dependency, dependency, keys};
use crate::diagnostic::{Place, Result, near_miss};
use crate::post::Problems;
use crate::post::syntax::yaml::Field;
use serde_json::{Map, Value};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// What a project sets for all its posts, and a post for itself.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub authors: Vec<String>,
    pub lang: Option<String>,
    /// Each path starts at the folder of the file that names it.
    pub bibliography: Vec<(String, Place)>,
    pub number_sections: Option<bool>,
    pub dependencies: Vec<Dependency>,
    timeout: Option<Duration>,
    pub options: CellOptions,
    /// Keys that mean nothing to docbuild, for the templates.
    pub extra: Map<String, Value>,
}

impl Defaults {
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
            // Only `docbuild.yaml` gets here: front matter has `draft` among its own keys.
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
                    problems.ok_or_report(self.set_execute(&option));
                }
            }
            key if CellOptions::KEYS.contains(&key) => self.options.set(field)?,
            key => {
                let known = own_keys.iter().chain(&keys::SHARED).chain(CellOptions::KEYS);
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
            // Quarto's keys for caching and messages, which need no setting here.
            "cache" | "freeze" | "warning" | "message" => {}
            _ => self.options.set(option)?,
        }
        Ok(())
    }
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
    match names {
        Some(names) => Ok(names),
        None => Ok(vec![field.prose()?.text]),
    }
}
