//! The keys that front matter shares with `docbuild.yaml`.

use super::authors::{self, Affiliation, Author};
use super::citing::Citing;
use super::{CellOptions, Dependency, Words, dependency, keys, unsupported};
use crate::diagnostic::{Result, near_miss};
use crate::post::Problems;
use crate::post::syntax::yaml::Field;
use serde_json::{Map, Value};
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

/// What a project sets for all its posts, and a post for itself.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub authors: Vec<Author>,
    /// Those that are listed apart from the authors.
    affiliations: Vec<Affiliation>,
    pub lang: Option<String>,
    pub words: Words,
    pub citing: Citing,
    pub number_sections: Option<bool>,
    /// The deepest level of heading that has a number.
    pub number_depth: Option<usize>,
    /// Whether the page has its contents, down to which level, and under what title.
    pub toc: Option<bool>,
    pub toc_depth: Option<usize>,
    pub toc_title: Option<String>,
    /// The published page runs in the reader's browser.
    pub live: Option<bool>,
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

    pub fn author_names(&self) -> Vec<String> {
        self.authors.iter().map(|author| author.name.clone()).collect()
    }

    /// Takes a field that is none of the caller's `own_keys`.
    pub fn set<'a>(
        &mut self,
        field: &Field<'a>,
        own_keys: &[&str],
        problems: &mut Problems<'a>,
    ) -> Result<()> {
        match field.key.as_str() {
            "author" | "authors" | "lang" | "timeout" | "toc" | "toc-depth" | "toc-title"
            | "number-depth" | "crossref" | "language"
                if field.is_empty() => {}
            "metadata-file" | "metadata-files" if !field.is_empty() => {
                let error = field.error(format!("docbuild does not read `{}`", field.key));
                return Err(error.hint("put those settings here, or in a folder's `_metadata.yml`"));
            }
            // Only `docbuild.yaml` gets here: front matter has `draft` among its own keys.
            "draft" if field.flag() == Ok(true) => {
                let error = field.error("a whole project cannot be a draft");
                return Err(error.hint("set it in a post, or in a folder's `_metadata.yml`"));
            }
            "author" | "authors" => {
                self.authors = authors::parse(field, &self.affiliations, problems)?
            }
            "affiliation" | "affiliations" | "institute" => {
                self.affiliations = authors::parse_affiliations(field)?;
                for author in self.authors.iter_mut().filter(|it| it.affiliations.is_empty()) {
                    author.affiliations = authors::shared(&self.affiliations);
                }
                self.keep_for_templates(field)?;
            }
            "toc" => {
                // Other tools have settings of their own under this key.
                self.toc = Some(field.flag().unwrap_or(true));
                self.keep_for_templates(field)?;
            }
            "toc-depth" => self.toc_depth = Some(level(field)?),
            "toc-title" => self.toc_title = Some(field.prose()?.text),
            "number-depth" => self.number_depth = Some(level(field)?),
            "lang" => {
                let tag = self.lang.insert(field.word()?);
                if !self.words.set_language(tag) {
                    let message = format!(
                        "docbuild has no words in `{tag}`, so \"Figure\" and the like are English"
                    );
                    let hint = "give yours under `language:`, as `crossref-fig-title: …`";
                    problems.notice(field.span, message, hint);
                }
            }
            "crossref" | "language" if field.is_mapping() => {
                let set =
                    if field.key == "crossref" { Words::set_crossref } else { Words::set_term };
                for word in field.nested(problems) {
                    let result = set(&mut self.words, &word, problems);
                    problems.ok_or_report(result);
                }
                self.keep_for_templates(field)?;
            }
            "number-sections" => self.number_sections = Some(field.flag()?),
            "live" => self.live = Some(field.flag()?),
            "timeout" => self.timeout = Some(seconds(field)?),
            "dependencies" => self.dependencies.extend(dependency::parse(field, problems.source)?),
            "extra" => {
                field.refuse_draft("extra")?;
                self.extra.extend(field.parse::<Option<Map<_, _>>>()?.unwrap_or_default());
            }
            key if Citing::KEYS.contains(&key) => self.citing.set(field, problems.source)?,
            "execute" => {
                for option in field.nested(problems) {
                    let result = self.set_execute(&option, problems);
                    problems.ok_or_report(result);
                }
            }
            key if CellOptions::KEYS.contains(&key) => self.options.set(field)?,
            _ if unsupported::report_key(field, problems)? => self.keep_for_templates(field)?,
            key => {
                let known = own_keys.iter().chain(&keys::SHARED).chain(CellOptions::KEYS);
                if let Some(meant) = near_miss(key, known.copied()) {
                    return Err(field.error(format!("unknown key `{key}`")).hint(format!(
                        "did you mean `{meant}`? A key of your own can go under `extra:`"
                    )));
                }
                self.keep_for_templates(field)?;
            }
        }
        Ok(())
    }

    pub fn keep_for_templates(&mut self, field: &Field) -> Result<()> {
        let as_text = |_| field.prose().map(|prose| Value::String(prose.text));
        self.extra.insert(field.key.clone(), field.parse().or_else(as_text)?);
        Ok(())
    }

    fn set_execute(&mut self, option: &Field, problems: &mut Problems) -> Result<()> {
        match option.key.as_str() {
            "timeout" => self.timeout = Some(seconds(option)?),
            // A post runs again only if it could give something else.
            "cache" | "daemon" => {}
            "enabled" => self.options.eval = option.flag()?,
            _ if unsupported::report_option(option, problems)? => {}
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

fn level(field: &Field) -> Result<usize> {
    let level = field.word()?.parse().ok().filter(|level| (1..=6).contains(level));
    level.ok_or_else(|| {
        field.error(format!("`{}` is the level of a heading, from 1 to 6", field.key))
    })
}
