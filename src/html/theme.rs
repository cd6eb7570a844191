//! The Tera templates, built in or the project's own, and the files that pages load.

use super::escape::escape;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::disk::Digest;
use serde::Serialize;
use std::sync::OnceLock;
use tera::{Context, ErrorKind, Tera};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// Scripts, KaTeX's style sheet and its fonts, by their path under the site's `assets/`.
pub const ASSETS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub struct Theme {
    /// The project's own templates, named `templates/NAME`.
    own: Vec<Source>,
    tera: OnceLock<Result<Tera>>,
}

impl Theme {
    pub fn new(own: Vec<Source>) -> Self {
        Theme { own, tera: OnceLock::new() }
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.own.iter().map(|source| (&source.name, &source.text)).collect::<Vec<_>>())
    }

    /// Whether any of the project's own templates has this word.
    pub fn mentions(&self, word: &str) -> bool {
        self.own.iter().any(|source| source.text.contains(word))
    }

    /// Parses the templates, which the first page would have to wait for.
    pub fn warm_up(&self) {
        self.tera.get_or_init(|| self.load());
    }

    pub fn render(&self, name: &str, values: &impl Serialize) -> Result<String> {
        let tera = self.tera.get_or_init(|| self.load()).as_ref().map_err(Diagnostic::clone)?;
        let rendered =
            Context::from_serialize(values).and_then(|context| tera.render(name, &context));
        rendered.map_err(|error| self.explain(&error))
    }

    fn load(&self) -> Result<Tera> {
        let built_in = BUILT_IN
            .iter()
            .map(|(name, bytes)| (*name, str::from_utf8(bytes).expect("templates are text")));
        let own = self.own.iter().map(|source| (short_name(source), source.text.as_str()));
        let templates: std::collections::BTreeMap<_, _> = built_in.chain(own).collect();
        let mut tera = Tera::new();
        tera.set_escape_fn(|text, out| out.write_all(escape(text).as_bytes()));
        tera.add_raw_templates(templates).map_err(|error| self.explain(&error))?;
        Ok(tera)
    }

    fn explain(&self, error: &tera::Error) -> Diagnostic {
        // The list differs from page to page, and one slip should be one problem.
        let reason =
            |message: &str| message.split(" Available ").next().unwrap_or(message).to_string();
        let (ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report)) = error.kind()
        else {
            let text = error.to_string();
            let text = self.own.iter().fold(text, |text, source| {
                text.replace(
                    &format!("--> {}", short_name(source)),
                    &format!("--> {}", source.name),
                )
            });
            return Diagnostic::error("cannot use the templates")
                .note(text.trim_start_matches("error: "));
        };
        match self.own.iter().find(|source| short_name(source) == report.filename()) {
            Some(source) => source.error(
                report.span().range.clone(),
                format!("in this template: {}", reason(report.message())),
            ),
            None => Diagnostic::error(format!(
                "in the built-in template {}: {}",
                report.filename(),
                reason(report.message())
            )),
        }
    }
}

fn short_name(source: &Source) -> &str {
    source.name.strip_prefix("templates/").unwrap_or(&source.name)
}
