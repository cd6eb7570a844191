//! A list of authors or editors → names, by BibTeX's rules.

use super::latex;
use super::text::plain;
use serde::Serialize;
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Name {
    Person {
        /// With its particle, as in "van der Berg".
        family: String,
        given: String,
        /// "Jr."
        suffix: Option<String>,
    },
    /// An institution, or a person with one name.
    Whole(String),
    /// The `others` at the end of a list.
    Others,
}

impl Name {
    pub fn family(&self) -> Option<&str> {
        match self {
            Name::Person { family, .. } | Name::Whole(family) => Some(family),
            Name::Others => None,
        }
    }

    /// "S. J." Empty if there is no given name.
    pub fn initials(&self) -> String {
        let Name::Person { given, .. } = self else { return String::new() };
        let letters =
            given.split([' ', '.']).filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
        Vec::from_iter(letters.map(|letter| format!("{letter}."))).join(" ")
    }
}

pub fn parse(tex: &str, unknown: &mut Vec<String>) -> Vec<Name> {
    let words = split(tex, char::is_whitespace);
    let people = words.split(|word| word.eq_ignore_ascii_case("and"));
    let mut names = Vec::new();
    for words in people {
        // "A. Ash et al." is how people type "and others".
        let (words, has_others) = match words {
            [before @ .., "et", "al." | "al"] | [before @ .., "et~al."] => (before, true),
            ["others"] => (&[][..], true),
            _ => (words, false),
        };
        names.extend(name(&words.join(" "), unknown));
        if has_others && !names.is_empty() {
            names.push(Name::Others);
        }
    }
    names
}

fn name(tex: &str, unknown: &mut Vec<String>) -> Option<Name> {
    let mut text = |tex: &str| plain(&latex::read(tex, unknown)).trim().to_string();
    let (family, suffix, given) = match &split(tex, |c| c == ',')[..] {
        [] => return None,
        parts if let Some(named) = named_parts(parts) => {
            let part = |name| named.get(name).copied().unwrap_or_default();
            let suffix = Some(text(part("suffix"))).filter(|suffix| !suffix.is_empty());
            let family = text(&format!("{} {}", part("prefix"), part("family")));
            (family.replace("’ ", "’"), suffix, text(part("given")))
        }
        [whole] => {
            let words = split(whole, |c| c == ' ' || c == '~');
            let (given, family) = words.split_at(family_start(&words));
            (text(&family.join(" ")), None, text(&given.join(" ")))
        }
        [family, given] => (text(family), None, text(given)),
        // Zotero has written the suffix last, and BibTeX wants it in the middle.
        [family, given, suffix] if is_suffix(suffix) => {
            (text(family), Some(text(suffix)), text(given))
        }
        [family, suffix, given @ ..] => (text(family), Some(text(suffix)), text(&given.join(","))),
    };
    if given.is_empty() {
        return Some(Name::Whole(family)).filter(|name| *name != Name::Whole(String::new()));
    }
    Some(Name::Person { family, given: spaced_initials(&given), suffix })
}

/// BibLaTeX's `family=Walt, given=S., prefix=van der`, as Better BibTeX writes names with particles.
fn named_parts<'a>(parts: &[&'a str]) -> Option<HashMap<&'a str, &'a str>> {
    let named = parts.iter().map(|part| part.split_once('='));
    let named = named.map(|pair| pair.map(|(name, tex)| (name.trim(), tex.trim())));
    named.collect::<Option<HashMap<_, _>>>().filter(|named| named.contains_key("family"))
}

/// Styles find an initial only after a space or a hyphen. People type "G.H.", and NASA ADS "J. -P."
fn spaced_initials(given: &str) -> String {
    let mut spaced = String::new();
    for c in given.replace(". -", ".-").chars() {
        if c.is_uppercase() && spaced.ends_with('.') {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
}

fn is_suffix(tex: &str) -> bool {
    ["Jr", "Sr", "II", "III", "IV"].contains(&tex.trim().trim_end_matches('.'))
}

/// The family name is the last word, or all from the first word in lower case.
fn family_start(words: &[&str]) -> usize {
    let is_particle = |word: &&str| {
        let runs = latex::read(word, &mut Vec::new());
        runs.first().is_some_and(|run| !run.keeps_case && run.text.starts_with(char::is_lowercase))
    };
    words.iter().position(is_particle).unwrap_or(words.len().saturating_sub(1))
}

/// Splits outside braces, and never at the character of a command such as `\~`.
fn split(tex: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut depth, mut is_escaped) = (0, false);
    let parts = tex.split(|c| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        match c {
            _ if was_escaped => {}
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => return depth == 0 && is_separator(c),
        }
        false
    });
    parts.filter(|part| !part.trim().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_as_bibtex_splits_them() {
        let tex = r"Mary ANDERSON AND John von Neumann and King, Jr., M.~L. and {Barnes and Noble}
                    and I. Pe\~na et al.";
        let person = |family: &str, given: &str, suffix: Option<&str>| Name::Person {
            family: family.into(),
            given: given.into(),
            suffix: suffix.map(String::from),
        };
        let expected = [
            person("ANDERSON", "Mary", None),
            person("von Neumann", "John", None),
            person("King", "M. L.", Some("Jr.")),
            Name::Whole("Barnes and Noble".into()),
            person("Peña", "I.", None),
            Name::Others,
        ];
        assert_eq!(parse(tex, &mut Vec::new()), expected);
    }
}
