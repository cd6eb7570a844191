//! The grammar of Pandoc's attributes, `{#id .class key=value}`.

use crate::post::Snippet;
use crate::post::model::Attributes;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// One attribute: an id, a class, a key and its value, quoted or bare, or `-` for `.unnumbered`.
const ATTRIBUTE: &str =
    r#"#([^\s{}$`]+)|\.([\w-]+)|([\w-]+)=(?:"((?:[^"\\]|\\.)*|[^"]*)"|'([^']*)'|([^\s{}$`]+))|-"#;

/// The length of the attributes that `text` starts with, braces included.
pub fn length(text: &str) -> Option<usize> {
    static ALL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"^\{{\s*(?:(?:{ATTRIBUTE})[\s,]*)+\}}")).unwrap());
    ALL.find(text).map(|found| found.end())
}

/// Whether `text` starts as attributes do, however it goes on.
pub fn seem_to_start(text: &str) -> bool {
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\{ *(?:[#.]\w|[\w.-]+ *=)").unwrap());
    START.is_match(text)
}

pub fn parse(text: &Snippet, range: Range<usize>) -> Attributes {
    static ONE: LazyLock<Regex> = LazyLock::new(|| Regex::new(ATTRIBUTE).unwrap());
    let written = &text.text[range.clone()];
    let mut attributes = Attributes {
        text: written.to_string(),
        span: text.span(range.clone()),
        ..Attributes::default()
    };
    for found in ONE.captures_iter(written) {
        let group = |index| found.get(index).map(|group| group.as_str().to_string());
        if let Some(id) = group(1) {
            attributes.id = Some(id.trim_end_matches(',').into());
        } else if let Some(class) = group(2) {
            attributes.classes.push(class);
        } else if let (Some(key), Some(value)) = (group(3), (4..=6).find_map(|at| found.get(at))) {
            let typed = text.slice(range.start + value.start()..range.start + value.end());
            let escapes =
                typed.text.match_indices("\\\"").map(|(at, _)| (at..at + 1, String::new()));
            let mut value = Snippet::default();
            value.push_edited(&typed, escapes.collect());
            // Pandoc takes HTML's way to write these too.
            match key.as_str() {
                "class" => {
                    attributes.classes.extend(value.text.split_whitespace().map(String::from))
                }
                "id" if !value.text.is_empty() => attributes.id = Some(value.text),
                _ => attributes.pairs.push((key, value)),
            }
        } else if !written[..found.get(0).map_or(0, |hyphen| hyphen.start())]
            .ends_with(char::is_alphanumeric)
        {
            attributes.classes.push("unnumbered".into());
        }
    }
    attributes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_attribute_is_read() {
        let text = r#"{#fig-a, .wide title="A } b" width=60% -}"#;
        assert_eq!(length(&format!("{text} and more")), Some(text.len()));
        let attributes = parse(&Snippet::new(text, 0), 0..text.len());
        assert_eq!(attributes.id.as_deref(), Some("fig-a"));
        assert_eq!(attributes.classes, ["wide", "unnumbered"]);
        assert_eq!(
            (attributes.get("title"), attributes.get("width")),
            (Some("A } b"), Some("60%"))
        );
    }

    #[test]
    fn a_set_in_braces_is_no_attributes() {
        assert_eq!(length("{a, b}"), None);
    }
}
