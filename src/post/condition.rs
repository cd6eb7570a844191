//! Quarto's `.content-hidden` and `.content-visible`, and the conditions that go with them.

use super::fence::Mistake;
use crate::diagnostic::near_miss;
use regex_lite::Regex;
use std::sync::LazyLock;

const HIDDEN: &str = "content-hidden";
const VISIBLE: &str = "content-visible";

const KEYS: [&str; 6] =
    ["when-format", "unless-format", "when-profile", "unless-profile", "when-meta", "unless-meta"];

const HTML: [&str; 4] = ["html", "html4", "html5", "html:js"];

#[rustfmt::skip]
const OTHER_FORMATS: [&str; 40] = [
    "pdf", "latex", "beamer", "context", "typst", "docx", "odt", "opendocument", "rtf", "pptx",
    "revealjs", "slidy", "slideous", "s5", "dzslides", "dashboard", "email", "confluence", "epub",
    "epub2", "epub3", "markdown", "commonmark", "gfm", "markua", "md", "hugo", "docusaurus",
    "asciidoc", "asciidoctor", "ipynb", "jats", "docbook", "rst", "org", "plain", "man",
    "mediawiki", "texinfo", "textile",
];

pub struct Condition {
    pub is_shown: bool,
    /// The attributes without the class and its conditions.
    pub rest: String,
}

/// What the attributes of a box, a span or a fence say of its being shown, if anything.
pub fn of(attributes: &str) -> Result<Option<Condition>, Mistake> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"([.#]?)(content\.(?:hidden|visible)|[\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s{}]+))?"#,
        )
        .unwrap()
    });
    let (mut class, mut conditions, mut unknown) = (None, Vec::new(), None);
    let (mut rest, mut from) = (String::new(), 0);
    for word in WORD.captures_iter(attributes) {
        let (whole, name) = (word.get(0).expect("the whole match"), word[2].to_lowercase());
        let value =
            word.get(3).map(|value| value.as_str().trim_end_matches(',').trim_matches(['"', '\'']));
        let unknown_attribute = |hint| (format!("unknown attribute `{}`", whole.as_str()), hint);
        if let Some(meant) = class_like(&name) {
            if name != meant || &word[1] != "." || value.is_some() {
                return Err(unknown_attribute(format!("did you mean `.{meant}`?")));
            }
            if class.replace(meant).is_some_and(|other| other != meant) {
                return Err(("this is both hidden and visible".into(), "keep one class".into()));
            }
        } else if let Some(meant) = near_miss(&name, KEYS) {
            let (true, "", Some(value)) = (name == meant, &word[1], value) else {
                return Err(unknown_attribute(format!("did you mean `{meant}=\"…\"`?")));
            };
            if conditions.iter().any(|(key, _)| *key == meant) {
                return Err((format!("`{meant}` is set twice"), "keep one of them".into()));
            }
            conditions.push((meant, holds(meant, value)?));
        } else {
            if name == "class" && value.is_some_and(is_meant) {
                return Err(unknown_attribute(format!("write a class as `.{HIDDEN}`")));
            }
            if (value.is_some() || &word[1] == ".") && sounds_like_condition(&name) {
                unknown = Some(unknown_attribute("write `when-format` or `unless-format`".into()));
            }
            continue;
        }
        rest.push_str(&attributes[from..whole.start()]);
        from = whole.end();
    }
    rest.push_str(&attributes[from..]);
    let Some(class) = class else {
        let Some((key, _)) = conditions.first() else { return Ok(None) };
        let hint = format!("add `.{VISIBLE}` or `.{HIDDEN}`");
        return Err((format!("`{key}` has no effect by itself"), hint));
    };
    if let Some(mistake) = unknown {
        return Err(mistake);
    }
    let all_hold = conditions.iter().all(|(_, holds)| *holds);
    Ok(Some(Condition { is_shown: all_hold == (class == VISIBLE), rest }))
}

/// Whether `attributes` have a condition, or a slip for one.
pub fn is_meant(attributes: &str) -> bool {
    !matches!(of(attributes), Ok(None))
}

/// Whether Quarto's format of this name is HTML. An extension's is named as `journal-html`.
pub fn is_html(format: &str) -> bool {
    HTML.contains(&base_format(format))
}

impl Condition {
    pub fn has_other_attributes(&self) -> bool {
        self.rest.contains(char::is_alphanumeric)
    }
}

fn base_format(format: &str) -> &str {
    let format = format.split(['+', '_']).next().unwrap_or(format);
    format.rsplit('-').next().unwrap_or(format)
}

fn class_like(name: &str) -> Option<&'static str> {
    match name {
        "hidden-content" | "hide-content" => Some(HIDDEN),
        "visible-content" | "content-show" | "content-shown" => Some(VISIBLE),
        _ => near_miss(name, [HIDDEN, VISIBLE]),
    }
}

fn sounds_like_condition(key: &str) -> bool {
    let words = ["when", "unless", "if", "only", "except", "format", "formats", "profile", "meta"];
    key.split(['-', '_']).any(|word| words.contains(&word))
}

fn holds(key: &str, value: &str) -> Result<bool, Mistake> {
    if !key.ends_with("-format") {
        let hint = format!(
            "docbuild has `when-format` and `unless-format`; `.{HIDDEN}` alone always hides"
        );
        return Err((format!("docbuild cannot judge `{key}`"), hint));
    }
    let format = value.trim().to_lowercase();
    let is_one_name = !format.contains([',', ' ', '|']);
    if !is_one_name || !(is_html(&format) || OTHER_FORMATS.contains(&base_format(&format))) {
        let hint = match near_miss(&format, HTML.into_iter().chain(OTHER_FORMATS)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "name one format, such as `html` or `pdf`".into(),
        };
        return Err((format!("unknown format `{value}`"), hint));
    }
    Ok(is_html(&format) == (key == "when-format"))
}
