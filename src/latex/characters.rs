//! Characters beyond ASCII, in terms that pdfLaTeX has with no further fonts.

use std::collections::HashMap;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// Each word is a character, followed by the maths that sets it.
static SYMBOLS: LazyLock<HashMap<char, &str>> = LazyLock::new(|| {
    let entry = |word: &'static str| {
        let character = word.chars().next()?;
        Some((character, &word[character.len_utf8()..]))
    };
    include_str!("symbols.txt").split_whitespace().filter_map(entry).collect()
});

/// Besides Latin-1, and letters that are a base and an accent.
const KNOWN_TO_LATEX: &str = "ĐđıĲĳŁłŊŋŒœẞ‐‑‒–—―‘’‚“”„†‡•…‰‹›€℃№™◦ﬀﬁﬂﬃﬄ";

/// The combining character, and its command in text and in maths.
const ACCENTS: [(char, Option<&str>, Option<&str>); 19] = [
    ('\u{300}', Some("`"), Some("grave")),
    ('\u{301}', Some("'"), Some("acute")),
    ('\u{302}', Some("^"), Some("hat")),
    ('\u{303}', Some("~"), Some("tilde")),
    ('\u{304}', Some("="), Some("bar")),
    ('\u{305}', Some("="), Some("bar")),
    ('\u{306}', Some("u"), Some("breve")),
    ('\u{307}', Some("."), Some("dot")),
    ('\u{308}', Some("\""), Some("ddot")),
    ('\u{30a}', Some("r"), Some("mathring")),
    ('\u{30b}', Some("H"), None),
    ('\u{30c}', Some("v"), Some("check")),
    ('\u{323}', Some("d"), None),
    ('\u{327}', Some("c"), None),
    ('\u{328}', Some("k"), None),
    ('\u{313}', None, Some("overset{,}")),
    ('\u{314}', None, Some("overset{\\scriptscriptstyle c}")),
    ('\u{342}', None, Some("tilde")),
    ('\u{345}', None, Some("underset{\\iota}")),
];

/// Runs of letters in the Cyrillic fonts of the AMS, each with the slot of its first.
const CYRILLIC: [(usize, &str); 7] = [
    (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя"),
    (35, "Ѣ"),
    (43, "ѣ"),
    (65, "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ"),
    (94, "ЬЪ"),
    (97, "абцдефгхијклмнопчрстувщшыз"),
    (126, "ьъ"),
];
/// Those that are made there of an accent and a letter.
const ACCENTED_CYRILLIC: [(char, u8, u8); 8] = [
    ('Ї', 32, 4),
    ('ї', 32, 61),
    ('Ў', 64, 85),
    ('ў', 64, 117),
    ('Ѓ', 38, 71),
    ('ѓ', 38, 103),
    ('Ќ', 38, 75),
    ('ќ', 38, 107),
];

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᴴᵃᵇᶜᵈᵉʲᵏᵐᵖᵗˣʸ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣ";

#[derive(Debug, PartialEq)]
pub enum Setting {
    Text(String),
    Maths(String),
    /// Maths for an exponent.
    Raised(String),
    /// Maths for an index.
    Lowered(String),
    /// A letter that stays as it is, and the glyph that `macros.tex` gives it.
    Cyrillic(char, String),
}

/// The text in pieces, each a character with the accents that follow it.
pub fn clusters(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?.len_utf8();
        let end = rest[first..].find(|c| !is_accent(c)).map_or(rest.len(), |at| first + at);
        let (cluster, after) = rest.split_at(end);
        rest = after;
        Some(cluster)
    })
}

fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{20d7}')
}

/// How to set a cluster that is not ASCII. None if pdfLaTeX cannot.
pub fn setting(cluster: &str) -> Option<Setting> {
    let composed = Vec::from_iter(cluster.nfc());
    if let [character] = composed[..]
        && let Some(setting) = single(character)
    {
        return Some(setting);
    }
    accented(cluster)
}

/// A cluster as its base in the commands of its accents.
pub fn accented(cluster: &str) -> Option<Setting> {
    let mut parts = cluster.nfd();
    let base = parts.next()?;
    let mut setting = match base {
        _ if base.is_ascii_alphabetic() => Setting::Text(base.into()),
        _ => single(base)?,
    };
    for mark in parts {
        let accent = ACCENTS.iter().find(|(known, ..)| *known == mark);
        setting = match (setting, accent) {
            (Setting::Text(base), Some((_, Some(name), _))) => {
                Setting::Text(format!("\\{name}{{{base}}}"))
            }
            (Setting::Maths(base), Some((.., Some(name)))) => {
                Setting::Maths(format!("\\{name}{{{base}}}"))
            }
            (Setting::Text(base) | Setting::Maths(base), None) if mark == '\u{20d7}' => {
                Setting::Maths(format!("\\vec{{{base}}}"))
            }
            _ => return None,
        };
    }
    Some(setting)
}

/// The maths for a character that a formula has, even if text has it too.
pub fn symbol(character: char) -> Option<&'static str> {
    SYMBOLS.get(&character).copied()
}

fn single(character: char) -> Option<Setting> {
    let plain = || String::from_iter(character.nfkd()).replace('−', "-");
    let text = |tex: &str| Some(Setting::Text(tex.into()));
    match character {
        '\u{a0}' | '\u{2007}' => text("~"),
        '\u{2009}' | '\u{200a}' | '\u{202f}' => text("\\,"),
        '\u{2000}'..='\u{2008}' => text("\\ "),
        '\u{ad}' => text("\\-"),
        '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe0f}' | '\u{feff}' => text(""),
        _ if RAISED.contains(character) => Some(Setting::Raised(plain())),
        _ if LOWERED.contains(character) => Some(Setting::Lowered(plain())),
        '×' | '±' | '÷' => symbol(character).map(|tex| Setting::Maths(tex.into())),
        '\u{a1}'..='\u{ff}' => Some(Setting::Text(character.into())),
        _ if KNOWN_TO_LATEX.contains(character) => Some(Setting::Text(character.into())),
        'Ș' | 'ș' | 'Ț' | 'ț' => Some(Setting::Text(character.into())),
        '\u{400}'..='\u{4ff}' => Some(Setting::Cyrillic(character, cyrillic_glyph(character)?)),
        '\u{1d400}'..='\u{1d6a3}' => {
            let font = match character {
                '\u{1d400}'..='\u{1d433}' => "mathbf",
                '\u{1d434}'..='\u{1d467}' => "mathit",
                '\u{1d49c}'..='\u{1d4b5}' => "mathcal",
                '\u{1d538}'..='\u{1d551}' => "mathbb",
                _ => return None,
            };
            Some(Setting::Maths(format!("\\{font}{{{}}}", plain())))
        }
        _ => symbol(character).map(|tex| Setting::Maths(tex.into())),
    }
}

fn cyrillic_glyph(letter: char) -> Option<String> {
    if let Some((_, accent, base)) = ACCENTED_CYRILLIC.iter().find(|(known, ..)| *known == letter) {
        return Some(format!("\\accent{accent}\\char{base}"));
    }
    let slot = CYRILLIC.iter().find_map(|(first, letters)| {
        Some(first + letters.chars().position(|known| known == letter)?)
    })?;
    Some(format!("\\char{slot}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_go_on_letters_and_on_symbols() {
        assert_eq!(setting("e\u{301}"), Some(Setting::Text("é".into())));
        assert_eq!(setting("ř"), Some(Setting::Text(r"\v{r}".into())));
        assert_eq!(setting("θ\u{302}"), Some(Setting::Maths(r"\hat{\theta}".into())));
        assert_eq!(setting("中"), None);
    }
}
