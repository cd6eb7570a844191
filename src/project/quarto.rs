//! `_quarto.yml`, of which docbuild takes only what keeps something off the site, or changes
//! the words, numbers and citations of a post.

use crate::diagnostic::{Place, Result, Span};
use crate::post::yaml::{self, Field};
use crate::post::{Citing, FrontMatter, OutputMode, Problems, Snippet, html_settings, unsupported};

const FOR_WORDS_AND_NUMBERS: [&str; 6] =
    ["lang", "language", "crossref", "number-sections", "number-depth", "eval"];

/// Hides in `front` what the file hides, and returns the paths that it lists as drafts.
pub fn read(front: &mut FrontMatter, problems: &mut Problems) -> Vec<(String, Place)> {
    let mut fields = yaml::fields(&Snippet::new(&problems.source.text, 0), problems);
    if let Some(format) = fields.iter().find(|field| field.key == "format") {
        fields.extend(html_settings(format, problems));
    }
    let mut hidden = Hidden::default();
    for field in fields {
        let is_section = ["execute", "website", "book", "project"].contains(&field.key.as_str());
        let settings =
            if is_section && field.is_mapping() { field.nested(problems) } else { vec![field] };
        for setting in settings {
            let key = setting.key.as_str();
            let result = if FOR_WORDS_AND_NUMBERS.contains(&key) || Citing::KEYS.contains(&key) {
                front.defaults.set(&setting, &[], problems)
            } else {
                hidden.set(&setting, problems)
            };
            problems.ok_or_report(result);
        }
    }
    let options = &mut front.defaults.options;
    options.echo &= !hidden.code;
    if hidden.output {
        options.output = OutputMode::Hidden;
    }
    options.include &= !hidden.cells;
    front.draft |= hidden.posts;
    if let Some(&(_, span)) = hidden.unread.first() {
        let keys: Vec<_> = hidden.unread.into_iter().map(|(key, _)| key).collect();
        let message = format!("docbuild does not read these keys here: {}", keys.join(", "));
        problems.notice(span, message, "move what you need to `docbuild.yaml`, and delete them");
    }
    hidden.drafts
}

#[derive(Default)]
struct Hidden {
    code: bool,
    output: bool,
    cells: bool,
    posts: bool,
    drafts: Vec<(String, Place)>,
    /// The keys that hide nothing.
    unread: Vec<(String, Span)>,
}

impl Hidden {
    fn set(&mut self, field: &Field, problems: &Problems) -> Result<()> {
        // Quarto has more words than on and off, such as `fenced` and `asis`, and they all show.
        let is_off = || match field.word()?.as_str() {
            "fenced" | "asis" => Ok(false),
            _ => field.flag().map(|is_on| !is_on),
        };
        match field.key.as_str() {
            "echo" => self.code = is_off()?,
            "output" => self.output = is_off()?,
            "include" => self.cells = is_off()?,
            "draft" => self.posts = field.flag()?,
            "drafts" => {
                let place = problems.source.place(field.span);
                self.drafts.extend(field.list()?.into_iter().map(|path| (path, place.clone())));
            }
            "render" | "profile" | "metadata-file" | "metadata-files" if !field.is_empty() => {
                let message = format!(
                    "docbuild does not follow `{}`, and could publish what it hides",
                    field.key
                );
                let hint = "mark such posts as drafts, or start their names with `_`; \
                            then delete this key, or this file";
                return Err(field.error(message).hint(hint));
            }
            "format" | "type" | "freeze" | "cache" => {}
            key => {
                field.refuse_folded_keys()?;
                unsupported::refuse_content(field)?;
                self.unread.push((format!("`{key}`"), field.span));
            }
        }
        Ok(())
    }
}
