//! The dialect of Markdown that posts are in, and the marks that start its lines.

use crate::post::Snippet;
use pulldown_cmark::Options;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_GFM);

/// Whose reading counts, where the same text means one thing on GitHub and another in Quarto.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    CommonMark,
    Pandoc,
}

impl Dialect {
    pub fn of_file(name: &str) -> Self {
        let is_quartos =
            name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("qmd"));
        if is_quartos { Dialect::Pandoc } else { Dialect::CommonMark }
    }
}

/// Where the tags of the HTML `block` stand in `text`, and the elements whose text is not prose.
pub fn html_markup(text: &str, block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let whole = ["script", "style", "pre", "code", "textarea", "svg", "math"]
            .map(|name| format!(r"<{name}[\s>].*?(?:</{name}>|$)|"))
            .concat();
        let tag = r#"</?[a-z][\w-]*(?:\s(?:[^<>"']|"[^"]*"|'[^']*')*)?/?>"#;
        Regex::new(&format!("(?is)<!--.*?(?:-->|$)|{whole}{tag}")).unwrap()
    });
    let start = block.start;
    TAG.find_iter(&text[block])
        .filter(|tag| !tag.as_str().starts_with("<!"))
        .map(move |tag| start + tag.start()..start + tag.end())
}

pub fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

/// Whether only indentation and the marks of quotes and lists stand before `at` on its line.
pub fn starts_line(text: &str, at: usize) -> bool {
    static MARKS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*$").unwrap());
    let before = text[..at].trim_end_matches(is_in_line_prefix);
    (before.is_empty() || before.ends_with('\n')) && MARKS.is_match(&text[before.len()..at])
}

/// Whether `c` can be a part of indentation, or of the mark of a quote or a list item.
fn is_in_line_prefix(c: char) -> bool {
    c.is_ascii_digit() || " \t>-*+.)".contains(c)
}

/// How many `>` marks start each later line of `range`: 0 if it has one line.
pub fn quote_depth(text: &str, range: Range<usize>) -> usize {
    if !text[range.clone()].contains('\n') {
        return 0;
    }
    let line = text[..range.start].rsplit('\n').next().unwrap_or_default();
    line.chars().take_while(|&c| is_in_line_prefix(c)).filter(|&c| c == '>').count()
}

/// A part of `text`, without the `depth` marks `>` that start its later lines.
pub fn unquoted(text: &Snippet, range: Range<usize>, depth: usize) -> Snippet {
    let whole = text.slice(range);
    let mut result = whole.slice(0..0);
    for (start, line) in whole.lines() {
        let mut rest = line;
        if start > 0 {
            for _ in 0..depth {
                rest = rest.trim_start_matches([' ', '\t']).strip_prefix('>').unwrap_or(rest);
            }
        }
        result.push_from(&whole, start + line.len() - rest.len()..start + line.len());
    }
    result
}

/// `text` without the backslashes that Markdown takes off punctuation.
pub fn without_escapes(text: &Snippet) -> Snippet {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[[:punct:]]").unwrap());
    let backslashes =
        ESCAPE.find_iter(&text.text).map(|it| (it.start()..it.start() + 1, String::new()));
    let mut result = Snippet::default();
    result.push_edited(text, backslashes.collect());
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_starts_after_the_marks_of_quotes_and_lists() {
        let starts = |text: &str| starts_line(text, text.find('x').unwrap());
        assert!(["x", "a\n  x", "> - x", "12. > x"].into_iter().all(starts));
        assert!(!["a x", "-x", "12 x", "a > x"].into_iter().any(starts));
    }

    #[test]
    fn only_the_enclosing_quotes_marks_are_removed() {
        let text = Snippet::new("> - $a\n>   > b$", 0);
        let depth = quote_depth(&text.text, 4..15);
        assert_eq!(unquoted(&text, 4..15, depth).text, "$a\n   > b$");
    }
}
