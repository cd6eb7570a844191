//! Quarto's `.content-hidden` and `.content-visible`, and the conditions that go with them.

use crate::diagnostic::{Span, near_miss};
use crate::post::model::Attributes;
use crate::post::problems::{Mistake, Problems};
use crate::post::settings::formats;
use regex_lite::Regex;
use std::sync::LazyLock;

const HIDDEN: &str = "content-hidden";
const VISIBLE: &str = "content-visible";

const KEYS: [&str; 6] =
    ["when-format", "unless-format", "when-profile", "unless-profile", "when-meta", "unless-meta"];

pub struct Condition {
    pub is_shown: bool,
    /// It names a format.
    pub is_qualified: bool,
    /// The attributes without the class and its conditions.
    pub rest: String,
}

/// What the attributes of a box, a span or a fence say of its being shown in the target format.
fn parse(attributes: &str, is_target: fn(&str) -> bool) -> Result<Option<Condition>, Mistake> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"([.#]?)(content\.(?:hidden|visible)|[\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s{}]+))?"#,
        )
        .unwrap()
    });
    let (mut class, mut conditions, mut unknown) = (None, Vec::new(), None);
    let (mut rest, mut from) = (String::new(), 0);
    for word in WORD.captures_iter(attributes) {
        let whole = word.get(0).expect("the whole match");
        let (prefix, name) = (&word[1], word[2].to_lowercase());
        let value =
            word.get(3).map(|value| value.as_str().trim_end_matches(',').trim_matches(['"', '\'']));
        let unknown_attribute =
            |hint: String| Mistake::new(format!("unknown attribute `{}`", whole.as_str()), hint);
        if let Some(meant) = class_like(&name) {
            if name != meant || prefix != "." || value.is_some() {
                return Err(unknown_attribute(format!("did you mean `.{meant}`?")));
            }
            if class.replace(meant).is_some_and(|other| other != meant) {
                return Err(Mistake::new("this is both hidden and visible", "keep one class"));
            }
        } else if let Some(meant) = near_miss(&name, KEYS) {
            let value = match value {
                Some(value) if name == meant && prefix.is_empty() => value,
                _ => return Err(unknown_attribute(format!("did you mean `{meant}=\"…\"`?"))),
            };
            if conditions.iter().any(|(key, _)| *key == meant) {
                return Err(Mistake::new(format!("`{meant}` is set twice"), "keep one of them"));
            }
            conditions.push((meant, holds(meant, value, is_target)?));
        } else {
            if name == "class" && value.is_some_and(is_meant) {
                return Err(unknown_attribute(format!("write a class as `.{HIDDEN}`")));
            }
            if (value.is_some() || prefix == ".") && sounds_like_condition(&name) {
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
        return Err(Mistake::new(format!("`{key}` has no effect by itself"), hint));
    };
    if let Some(mistake) = unknown {
        return Err(mistake);
    }
    let all_hold = conditions.iter().all(|(_, holds)| *holds);
    Ok(Some(Condition {
        is_shown: all_hold == (class == VISIBLE),
        is_qualified: !conditions.is_empty(),
        rest,
    }))
}

/// As [`parse`], but a mistake is reported at `span`, and hides the content.
pub fn parse_or_hide(attributes: &str, span: Span, problems: &mut Problems) -> Option<Condition> {
    let on_page = parse(attributes, formats::is_html);
    if let Ok(Some(on_page)) = &on_page
        && let Ok(Some(on_paper)) = parse(attributes, formats::is_latex)
        && on_paper.is_shown != on_page.is_shown
    {
        problems.page_conditions.push(span);
    }
    on_page.unwrap_or_else(|mistake| {
        problems.add(span, mistake.message, &mistake.hint);
        Some(Condition { is_shown: false, is_qualified: true, rest: attributes.to_string() })
    })
}

/// Whether `attributes` have a condition, or a misspelling of one.
pub fn is_meant(attributes: &str) -> bool {
    !matches!(parse(attributes, formats::is_html), Ok(None))
}

/// Takes a condition that holds out of the attributes.
pub fn remove_from(attributes: &mut Attributes) {
    attributes.classes.retain(|class| class_like(&class.to_lowercase()).is_none());
    attributes.pairs.retain(|(key, _)| !KEYS.contains(&key.to_lowercase().as_str()));
}

impl Condition {
    pub fn has_other_attributes(&self) -> bool {
        self.rest.contains(char::is_alphanumeric)
    }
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

fn holds(key: &str, value: &str, is_target: fn(&str) -> bool) -> Result<bool, Mistake> {
    if !key.ends_with("-format") {
        let hint = format!(
            "docbuild has `when-format` and `unless-format`; `.{HIDDEN}` alone always hides"
        );
        return Err(Mistake::new(format!("docbuild cannot judge `{key}`"), hint));
    }
    let format = value.trim().to_lowercase();
    let is_one_name = !format.contains([',', ' ', '|']);
    if !is_one_name || !formats::is_known(&format) {
        let hint = match near_miss(&format, formats::names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "name one format, such as `html` or `pdf`".into(),
        };
        return Err(Mistake::new(format!("unknown format `{value}`"), hint));
    }
    Ok(is_target(&format) == (key == "when-format"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(attributes: &str) -> Result<Option<Condition>, Mistake> {
        super::parse(attributes, formats::is_html)
    }

    #[test]
    fn the_class_applies_when_all_its_conditions_hold() {
        let is_shown = |attributes| parse(attributes).unwrap().unwrap().is_shown;
        assert!(!is_shown(".content-hidden"));
        assert!(is_shown(".content-hidden when-format=pdf"));
        assert!(is_shown(".content-visible when-format=journal-html unless-format=pdf"));
        assert!(!is_shown(".content-visible when-format=html unless-format=html"));
    }

    #[test]
    fn other_attributes_are_no_condition_and_near_misses_are_mistakes() {
        assert!(matches!(parse("#a .wide width=60%"), Ok(None)));
        assert!(parse(".content-hiden").is_err() && parse("when-format=pdf").is_err());
    }
}
