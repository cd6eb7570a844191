//! The keys that docbuild knows, by which it tells a misplaced setting from other text.

/// The keys that `docbuild.yaml` does not share with front matter.
pub const POST: [&str; 13] = [
    "title",
    "post",
    "date",
    "summary",
    "description",
    "tags",
    "categories",
    "kind",
    "channel",
    "equation",
    "draft",
    "chapter",
    "inputs",
];

pub const SHARED: [&str; 8] = [
    "author",
    "lang",
    "bibliography",
    "number-sections",
    "dependencies",
    "timeout",
    "execute",
    "extra",
];

pub const OPTIONS: [&str; 6] = ["echo", "eval", "output", "include", "code-fold", "record"];

/// The options that only a cell can have.
pub const CAPTIONS: [&str; 4] = ["label", "fig-cap", "fig-alt", "tbl-cap"];

pub fn is_of_front_matter(key: &str) -> bool {
    POST.contains(&key) || SHARED.contains(&key)
}

pub fn is_known(key: &str) -> bool {
    is_of_front_matter(key) || OPTIONS.contains(&key) || CAPTIONS.contains(&key)
}

pub fn flag(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Whether all that `line` says is to keep something off the site, in YAML, TOML or JSON.
pub fn hides(line: &str) -> bool {
    // With a capital, as in "Output: false", these are prose.
    makes_draft(line) || matches!(switch(line), Some(("echo" | "output" | "include", false)))
}

pub fn makes_draft(line: &str) -> bool {
    match switch(line) {
        Some((key, true)) => key.eq_ignore_ascii_case("draft"),
        Some((key, false)) => key == "published",
        None => false,
    }
}

/// The key and the value of a line that turns something on or off.
fn switch(line: &str) -> Option<(&str, bool)> {
    let (key, value) = line.split_once([':', '=', '：'])?;
    let is_mark = |c: char| is_dash(c) || is_blank(c) || "\"'{},".contains(c);
    let value = value.split('#').next().unwrap_or(value);
    Some((key.trim_matches(is_mark), flag(value.trim_matches(is_mark))?))
}

/// A hyphen, or what an editor makes of one or several.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '－' | '─')
}

/// White space, or a character of no width.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
