//! Pandoc's superscripts and subscripts, and those of its blocks that docbuild does not have.

use super::typography::starts_reference;
use super::{Token, TokenKind};
use crate::post::syntax::markdown::{Dialect, first_line, starts_line};
use regex_lite::Regex;
use std::sync::LazyLock;

const LONGEST_SCRIPT: usize = 24;

/// `2^10^` or `H~2~O`. Outside Quarto's files, only a word or a signed number counts.
pub fn script(text: &str, at: usize, dialect: Dialect) -> Option<Token> {
    let (mark, before) = (&text[at..at + 1], text[..at].chars().next_back());
    // After a space, `~words~` is GitHub's strikethrough.
    let follows_word = before.is_some_and(|c| c.is_alphanumeric() || ")*".contains(c));
    if (mark == "~" && !follows_word && dialect == Dialect::CommonMark) || before == Some('[') {
        return None;
    }
    let rest = &text[at + 1..text.floor_char_boundary(at + LONGEST_SCRIPT)];
    let (inside, after) = rest.split_once(mark)?;
    let word = inside.trim_matches(['+', '-', '−', '(', ')', '*', '†', '‡', '®', '™']);
    let is_word = word.chars().all(|c| c.is_alphanumeric() || ".,".contains(c));
    // `x^2+y^2` stays as it is, and so does `J.~R.~Smith`.
    let is_phrase = !inside
        .replace("\\ ", "")
        .contains(|c: char| c.is_whitespace() || "$`[]{}<>|@".contains(c))
        && !inside.ends_with(['\\', '/'])
        && !after.starts_with(|c: char| c.is_ascii_digit() || "({".contains(c));
    let is_tie =
        mark == "~" && (before == Some('.') || inside.ends_with('.') || starts_reference(after));
    let is_script = !inside.is_empty()
        && !is_tie
        && (is_word || (is_phrase && dialect == Dialect::Pandoc))
        && inside.ends_with(')') == inside.starts_with('(');
    is_script.then(|| Token::new(at..at + inside.len() + 2, TokenKind::Script))
}

/// The first rule of a grid table, or of a table whose columns are set by spaces. It has text
/// straight below it, as a horizontal rule has not.
pub fn table_rule(text: &str, at: usize) -> Option<Token> {
    if text[..at].ends_with(['-', '=', ':', '+'])
        || !text[..at].trim_end_matches(' ').ends_with('\n')
    {
        return None;
    }
    let line = first_line(&text[at..]);
    let below = first_line(text.get(at + line.len() + 1..)?).trim();
    let is_rule = if line.starts_with('+') {
        line.trim_end().chars().all(|c| "+-=:".contains(c)) && below.starts_with('|')
    } else {
        let is_column = |marks: &str| marks.len() >= 2 && marks.bytes().all(|mark| mark == b'-');
        line.trim_end().contains(' ') && line.split_whitespace().all(is_column) && !below.is_empty()
    };
    let hint = "write it with bars, as `| a | b |` above `|---|---|`";
    is_rule.then(|| Token::unsupported(at..at + line.len(), "this kind of table", hint))
}

/// `(@)`, or `(@name)` at the start of a paragraph, which numbers examples through a whole document.
pub fn example_mark(text: &str, at: usize) -> Option<Token> {
    let hint = "write a numbered list, or boxes labelled `{#exm-a}`";
    static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\(@[\w-]*\) ").unwrap());
    let length = MARK.find(&text[at..])?.end() - 1;
    let starts_paragraph = at == 0 || text[..at].ends_with("\n\n") || &text[..at] == "\n";
    let is_mark = starts_paragraph || (length == "(@)".len() && starts_line(text, at));
    is_mark.then(|| Token::unsupported(at..at + length, "a list of examples", hint))
}
