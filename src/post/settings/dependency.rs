//! The `dependencies` key: Cargo's own table, written as YAML or pasted as TOML.

use crate::diagnostic::{Place, Result, Source};
use crate::post::syntax::yaml::Field;
use regex_lite::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;
use toml::{Table, Value};

const KEYS: [&str; 10] = [
    "version",
    "features",
    "default-features",
    "package",
    "git",
    "branch",
    "tag",
    "rev",
    "path",
    "registry",
];

#[derive(Clone, Debug)]
pub struct Dependency {
    pub name: String,
    pub spec: Table,
    /// Where it is named. Its `path` starts at that file's folder.
    pub place: Place,
}

pub fn parse(field: &Field, source: &Source) -> Result<Vec<Dependency>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\w-]+").unwrap());
    let mut starts = HashMap::new();
    for word in WORD.find_iter(&field.value.text) {
        starts.entry(word.as_str()).or_insert(word.start());
    }
    let dependency = |(name, spec): (String, Value)| {
        let start = starts.get(name.as_str()).copied().unwrap_or(0);
        let span = field.value.span(start..start + name.len());
        let spec = match spec {
            Value::String(_) => Table::from_iter([("version".to_string(), spec)]),
            Value::Table(spec) => spec,
            _ => {
                return Err(
                    source.error(span, format!("`{name}` needs a version, `git` or `path`"))
                );
            }
        };
        match spec.keys().find(|key| !KEYS.contains(&key.as_str())) {
            Some(key) => Err(source
                .error(span, format!("a dependency has no key `{key}`"))
                .suggest(key, KEYS)),
            None => Ok(Dependency { name, spec, place: source.place(span) }),
        }
    };
    table(field)?.into_iter().map(dependency).collect()
}

fn table(field: &Field) -> Result<Table> {
    static TOML: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?m)(^|[{,])\s*[\w-]+\s*=\s*["'\[{tf]"#).unwrap());
    static COLON: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^(\s*[\w-]+):").unwrap());
    static BARE_VERSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(:\s+)([0-9][0-9.]*|\*)(\s*(?:$|[,}#]))").unwrap());
    if field.is_empty() {
        return Ok(Table::new());
    }
    // As a YAML number, version 0.10 would be 0.1.
    let text = BARE_VERSION.replace_all(&field.value.text, "$1\"$2\"$3");
    if !TOML.is_match(&text) {
        return field.parse_text(&text);
    }
    let toml = COLON.replace_all(text.trim_start().trim_start_matches('|'), "$1 =");
    toml.parse().map_err(|error: toml::de::Error| {
        field.error(format!("cannot read `dependencies`: {}", error.message()))
    })
}
