//! TeX's ties, spaces, accents, quotes and comments, where they stand in prose.
//!
//! Each is also ordinary text, as in `~/bin` or `C:\ or D:\`. So it has TeX's meaning only where
//! that is sure, and where it is likely it stays as typed, with a notice.

use super::{Token, TokenKind};
use crate::post::syntax::markdown::{Dialect, first_line, starts_line};
use regex_lite::Regex;
use std::sync::LazyLock;

const NO_BREAK_SPACE: &str = "\u{a0}";

/// `Fig.~3`, `Table~2` or `see~@key`, but not `~5 ms`, `HEAD~1` or `5~10`.
pub fn tie(text: &str, at: usize) -> Option<Token> {
    let (before, after) = (&text[..at], &text[at + 1..]);
    let stem = before.strip_suffix('.').unwrap_or(before);
    let word = &stem[stem.trim_end_matches(char::is_alphanumeric).len()..];
    if word.is_empty() {
        let follows_markup =
            before.ends_with(['$', '}', ']', ')']) && after.starts_with(char::is_alphabetic);
        let is_tie = follows_markup || starts_reference(after);
        return is_tie.then(|| Token::new(at..at + 1, TokenKind::Text(NO_BREAK_SPACE)));
    }
    let starts_word = after.starts_with(char::is_alphanumeric);
    let starts_number = after.starts_with(|c: char| c.is_ascii_digit());
    let is_abbreviation = stem.len() < before.len();
    let is_name = (word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase))
        || before.ends_with("\\S");
    let is_sure =
        ["@", "[@", "[-@", "(@", "\\", "(\\", "$", "`{"].iter().any(|it| after.starts_with(it))
            || (is_abbreviation && (starts_word || after.starts_with(['(', '['])))
            || (is_name && starts_number);
    if is_sure {
        return Some(Token::new(at..at + 1, TokenKind::Text(NO_BREAK_SPACE)));
    }
    let is_likely = word.is_ascii()
        && after.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (word.ends_with(char::is_lowercase) || !starts_number);
    let hint = "write `&nbsp;` for a space that does not break, or `\\~` for a tilde";
    is_likely.then(|| Token::doubtful(at..at + 1, hint))
}

pub fn starts_reference(text: &str) -> bool {
    ["\\ref{", "\\eqref{", "\\cref{", "\\Cref{", "\\autoref{", "\\cite"]
        .iter()
        .any(|it| text.starts_with(it))
}

/// `\ `, `\,` or `\;`, unless the backslash ends a path.
pub fn space(text: &str, at: usize, dialect: Dialect) -> Option<Token> {
    let (before, after) = (&text[..at], &text[at + 2..]);
    if ends_path(before) {
        return None;
    }
    let stands_alone = before.ends_with(char::is_whitespace) || before.is_empty();
    let space = match &text[at + 1..at + 2] {
        "," => "\u{202f}",
        ";" => NO_BREAK_SPACE,
        _ if after.starts_with(char::is_whitespace) || after.is_empty() => return None,
        _ if after.starts_with(['@', '$']) => NO_BREAK_SPACE,
        // As in `A \ B`.
        _ if stands_alone && dialect == Dialect::CommonMark => return None,
        _ => NO_BREAK_SPACE,
    };
    Some(Token::new(at..at + 2, TokenKind::Text(space)))
}

/// `C:` or `C:\temp`.
pub fn ends_path(text: &str) -> bool {
    text.ends_with(':') || text.trim_end_matches(char::is_alphanumeric).ends_with(":\\")
}

/// `M\"uller`, which Markdown would read as `M"uller`.
pub fn accent(text: &str, at: usize) -> Option<Token> {
    static BRACED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\{\\?[a-zA-Z]\}").unwrap());
    let after = &text[at + 2..];
    let letters = match &text[at + 1..at + 2] {
        "\"" | "'" => "aeiouAEIOU{",
        "~" => "n",
        _ => "",
    };
    let is_in_word = text[..at].ends_with(|c: char| c.is_alphabetic() || c == '{');
    let is_accent =
        BRACED.is_match(after) || (is_in_word && after.starts_with(|c| letters.contains(c)));
    let hint = "type the letter with its accent";
    is_accent.then(|| Token::unsupported(at..at + 2, "this accent of LaTeX", hint))
}

/// Two backticks that two apostrophes close. Markdown would read all up to the next two as code.
pub fn quotes(paragraph: &str, at: usize) -> Option<Token> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^``\w[^`]*[^\s`=(]''(?:[^`]*$|[^`]*[\s(]``\w)").unwrap());
    let is_quoted = !paragraph[..at].ends_with('`') && QUOTED.is_match(&paragraph[at..]);
    is_quoted.then(|| Token::unsupported(at..at + 2, "LaTeX's quotation marks", "type “ and ”"))
}

/// Whether `at` starts Markdown's escaped brackets, as in `\[sic\]`, and with no formula.
pub fn is_plain_bracket(text: &str, at: usize, dialect: Dialect) -> bool {
    static PLAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\\\[([^\s\\^_={][^\\^_={]*)\\\]").unwrap());
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[\d ,.–-]+|[^(+*<>]*[a-zA-Z]{3}[^(+*<>]*)$").unwrap());
    let Some(found) = PLAIN.captures(&text[at..]) else { return false };
    let follows_word = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    let has_operator = found[1].contains(['+', '<', '>']);
    WORDS.is_match(&found[1]) || (!has_operator && (follows_word || dialect == Dialect::Pandoc))
}

/// A line of prose that starts as a comment of TeX, or as the title block of Pandoc.
pub fn comment(text: &str, at: usize) -> Option<Token> {
    let hint = "write `<!-- a comment -->`, a title in the front matter, or `\\%` for the sign";
    let is_comment = text[at + 1..].starts_with([' ', '%']) && starts_line(text, at);
    is_comment.then(|| Token::doubtful(at..at + 1, hint))
}

/// `\\` at the end of a line.
pub fn line_break(text: &str, at: usize) -> Option<Token> {
    let ends_line = text[at + 2..].trim_start_matches(' ').starts_with('\n');
    let hint = "end a line with one backslash, or with `<br>`, to break it";
    (ends_line && !ends_path(&text[..at])).then(|| Token::doubtful(at..at + 2, hint))
}

/// Pandoc's `\` at the end of a paragraph, which keeps an image from being a figure.
pub fn last_break(text: &str, at: usize) -> Option<Token> {
    let below = first_line(&text[at + 2..]).trim();
    (below.is_empty() || below.starts_with(":::"))
        .then(|| Token::new(at..at + 1, TokenKind::LineBreak))
}
