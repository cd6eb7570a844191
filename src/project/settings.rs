//! `docbuild.yaml`, and the project's own templates.

use super::Project;
use super::layout::SETTINGS;
use crate::diagnostic::{Diagnostic, Place, Result, Source};
use crate::disk::folders::TEMPLATES;
use crate::disk::{self, Digest};
use crate::html::Theme;
use crate::post::yaml::Field;
use crate::post::{Defaults, Problems, Snippet, read_settings};

const KEYS: [&str; 4] = ["title", "description", "url", "chapters"];

#[derive(Default)]
pub struct Settings {
    pub title: Option<String>,
    pub description: Option<String>,
    /// Where the site is published, ending in `/`.
    pub url: Option<String>,
    pub chapters: Vec<(String, Place)>,
    pub defaults: Defaults,
    pub digest: Digest,
    pub notices: Vec<Diagnostic>,
}

impl Settings {
    pub fn read(project: &Project) -> std::result::Result<Settings, Vec<Diagnostic>> {
        let source = project.read(&project.root.join(SETTINGS)).map_err(|error| vec![error])?;
        let source = source.unwrap_or_else(|| Source::new(SETTINGS, ""));
        let mut problems = Problems::new(&source);
        let mut settings = Settings { digest: Digest::of(&source.text), ..Settings::default() };
        let yaml = Snippet::new(&source.text, 0);
        read_settings(&yaml, &mut problems, |field, problems| settings.set(field, problems));
        if !problems.found.is_empty() {
            return Err(problems.into_diagnostics());
        }
        Ok(Settings { notices: problems.into_diagnostics(), ..settings })
    }

    fn set<'a>(&mut self, field: &Field<'a>, problems: &mut Problems<'a>) -> Result<()> {
        match field.key.as_str() {
            "title" => self.title = Some(field.prose()?.text).filter(|title| !title.is_empty()),
            "description" => {
                self.description = Some(field.prose()?.text).filter(|text| !text.is_empty());
            }
            "url" if field.is_empty() => {}
            "url" => self.url = Some(url(field)?),
            "chapters" => {
                let mut from = 0;
                for chapter in field.list()? {
                    let start =
                        field.value.text[from..].find(&chapter).map_or(from, |at| from + at);
                    from = field.value.text.floor_char_boundary(start + chapter.len());
                    self.chapters
                        .push((chapter, problems.source.place(field.value.span(start..from))));
                }
            }
            _ => self.defaults.set(field, &KEYS, problems)?,
        }
        Ok(())
    }
}

fn url(field: &Field) -> Result<String> {
    let url = field.word()?;
    if !(url.starts_with("https://") || url.starts_with("http://"))
        || url.contains(char::is_whitespace)
    {
        return Err(field
            .error("`url` is the site's whole address")
            .hint("write it as https://example.org/blog/"));
    }
    Ok(format!("{}/", url.trim_end_matches('/')))
}

pub fn read_theme(project: &Project) -> Result<Theme> {
    let is_template = |path: &std::path::Path| {
        let ending = path.extension().and_then(|ending| ending.to_str());
        matches!(ending, Some("html" | "xml" | "css" | "txt" | "tex"))
    };
    let files = disk::files_under(&project.root.join(TEMPLATES), |path| !disk::is_hidden(path));
    let read = |path: &std::path::PathBuf| match project.contains(path) {
        true => project.read(path).transpose(),
        false => {
            let error = Diagnostic::error("this template is a link to a file outside the project");
            Some(Err(error.in_file(&project.name(path)).hint("copy the file in")))
        }
    };
    let own = files.iter().filter(|path| is_template(path)).filter_map(read);
    own.collect::<Result<_>>().map(Theme::new)
}
