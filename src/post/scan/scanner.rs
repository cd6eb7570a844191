//! One pass over the text, which tries at each byte the tokens that can start with it.

use super::backticks::{Backticks, run_length};
use super::commands::CommandScanner;
use super::formula::FormulaScanner;
use super::layout::Layout;
use super::{Masked, Token, TokenKind, attributes, condition, mention, pandoc, typography};
use crate::post::model::label_kind;
use crate::post::syntax::markdown::{Dialect, first_line, starts_line};
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// The tokens of `text`, in order. `typed` is the same text, with the line breaks that a title or a
/// caption has lost, and `respelt` is the same as the Markdown parser will get it.
pub fn scan(text: &str, typed: &str, respelt: &str, dialect: Dialect) -> Vec<Token> {
    let fences: Vec<_> =
        text.match_indices(":::").filter_map(|(at, _)| box_fence(text, at)).collect();
    let fence_starts = fences.iter().map(|fence| fence.range.start).collect();
    let layout = &Layout::new(&Masked::new(respelt, &fences).text, fence_starts);
    let backticks = &Backticks::new(text, layout);
    let formulas = FormulaScanner::new(text, typed, layout, backticks);
    let commands = CommandScanner::new(text, layout, dialect);
    let mut scanner = Scanner {
        text,
        layout,
        backticks,
        formulas,
        commands,
        has_comment_end: true,
        mention_end: None,
        dialect,
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let (end, token) = scanner.step(at);
        if token.as_ref().is_some_and(|token| matches!(token.kind, TokenKind::Mention)) {
            scanner.mention_end = Some(end);
        }
        tokens.extend(token);
        at = end;
    }
    tokens
}

struct Scanner<'a> {
    text: &'a str,
    dialect: Dialect,
    layout: &'a Layout,
    backticks: &'a Backticks<'a>,
    formulas: FormulaScanner<'a>,
    commands: CommandScanner<'a>,
    /// False once a search has found no `-->` in all the rest of the text.
    has_comment_end: bool,
    /// Of the last mention.
    mention_end: Option<usize>,
}

impl Scanner<'_> {
    /// Where the piece that starts at `at` ends, and its token unless it is ordinary Markdown.
    fn step(&mut self, at: usize) -> (usize, Option<Token>) {
        if let Some(end) = self.layout.verbatim_end(at) {
            return (end, None);
        }
        let text = self.text;
        let (token, bytes_to_skip) = match &text.as_bytes()[at..] {
            [b'\\', b'(', ..] => (self.formulas.inline(at, "\\)"), 2),
            [b'\\', b'[', ..] if typography::is_plain_bracket(text, at, self.dialect) => (None, 2),
            [b'\\', b'[', ..] => (self.formulas.display(at, "\\]"), 2),
            [b'\\', b'\\', b'(', ..] => (self.formulas.escaped(at, r"\\)"), 2),
            [b'\\', b'\\', b'[', ..] => (self.formulas.escaped(at, r"\\]"), 2),
            [b'\\', b'b', ..] if let Some(formula) = self.formulas.environment(at) => {
                (Some(formula), 1)
            }
            [b'\\', next, ..] if next.is_ascii_alphabetic() => (self.commands.command(at), 1),
            [b'\\', b' ' | b',' | b';', ..] => (typography::space(text, at, self.dialect), 2),
            [b'\\', b'"' | b'\'' | b'`' | b'^' | b'~', ..] => (typography::accent(text, at), 2),
            [b'\\', b'\\', ..] => (typography::line_break(text, at), 2),
            [b'\\', b'\n', ..] if self.dialect == Dialect::Pandoc => {
                (typography::last_break(text, at), 1)
            }
            [b'%', ..] => (
                self.commands.commented_definitions(at).or_else(|| typography::comment(text, at)),
                1,
            ),
            [b'`', b'`', ..] if let Some(quotes) = self.quotes(at) => (Some(quotes), 2),
            [b'\\', next, ..] if next.is_ascii_punctuation() => (None, 2),
            [b'`', ..] => return self.backticks.scan(at),
            [b'$', b'$', b'$', ..] => (None, run_length(text, at)),
            [b'$', b'$', ..] => (self.formulas.display(at, "$$"), 2),
            [b'$', ..] => (self.formulas.single_dollar(at), 1),
            [b':', b':', b':', ..] => (box_fence(text, at), 3),
            [b':', b':', ..] => (short_box_fence(text, at), 2),
            [b'<', b'!', b'-', b'-', ..] => (self.comment(at), 4),
            [b'{', b'{', ..] if let Some(shortcode) = self.commands.shortcode(at) => {
                (Some(shortcode), 1)
            }
            [b'{', ..] if let Some(condition) = self.condition(at) => (Some(condition), 1),
            [b'[' | b'@' | b'{' | b'h' | b'^' | b'~' | b'+' | b'-', ..]
                if self.layout.in_html(at) =>
            {
                (None, 1)
            }
            [b'[', next, ..] if *next != b'^' => (self.bracketed_mention(at), 1),
            [b'~', b'~', ..] => (None, run_length(text, at)),
            [b'^' | b'~', ..] if let Some(script) = pandoc::script(text, at, self.dialect) => {
                (Some(script), 1)
            }
            [b'~', ..] => (typography::tie(text, at), 1),
            [b'+' | b'-', b'-' | b'=' | b':', ..] => (pandoc::table_rule(text, at), 1),
            [b'(', b'@', ..] => (pandoc::example_mark(text, at), 1),
            [b'@', ..] => (self.bare_mention(at), 1),
            [b'-', b'@', ..] => (self.mention_without_author(at), 1),
            [b'{', ..] => (self.attributes(at), 1),
            [b'h', b't', b't', b'p', ..] => (url(text, at), 4),
            _ => (None, 1),
        };
        match token {
            Some(token) => (token.range.end, Some(token)),
            None => (text.ceil_char_boundary(at + bytes_to_skip), None),
        }
    }

    fn comment(&mut self, at: usize) -> Option<Token> {
        // `<!-->` is a whole comment, so its end may overlap its start.
        let start = at + "<!".len();
        let rest = &self.text[start..];
        let in_html = self.layout.in_html(at);
        // In mid-line, the end of the next comment is not taken for this one's.
        let next_comment = if in_html { None } else { rest.find("<!--") };
        if self.has_comment_end {
            if let Some(close) = rest[..next_comment.unwrap_or(rest.len())].find("-->") {
                return Some(Token::new(at..start + close + "-->".len(), TokenKind::Comment));
            }
            self.has_comment_end = next_comment.is_some();
        }
        let opener = at..at + "<!--".len();
        in_html.then(|| Token::error(opener, "this comment is never closed", "end it with `-->`"))
    }

    fn quotes(&self, at: usize) -> Option<Token> {
        typography::quotes(&self.text[..self.layout.paragraph_end(at).max(at)], at)
    }

    fn bracketed_mention(&self, at: usize) -> Option<Token> {
        let end = self.brackets_end(at)?;
        self.mention(at..end)
    }

    /// Its words are parsed apart from the post, so they cannot use a label that the post defines.
    fn mention(&self, range: Range<usize>) -> Option<Token> {
        mention::items(&self.text[range.clone()])?;
        let uses_label = |at: usize| {
            let rest = &self.text.as_bytes()[at..];
            (rest.starts_with(b"[") || rest.starts_with(b"]["))
                && self.layout.verbatim_end(at).is_some()
        };
        if (range.start + 1..range.end).any(uses_label) {
            let message = "a citation cannot hold a footnote's mark, or a link by its label";
            return Some(Token::error(range, message, "write `^[the note]` or `[words](address)`"));
        }
        Some(Token::new(range, TokenKind::Mention))
    }

    fn bare_mention(&self, at: usize) -> Option<Token> {
        let (key, _) = mention::key(&self.text[at..])?;
        // `@a/@b` is no path.
        let joint = self.mention_end.map(|end| &self.text[end..at]);
        if !matches!(joint, Some("/" | "-" | "--" | "---"))
            && !mention::can_follow(self.text[..at].chars().next_back(), key)
        {
            return None;
        }
        self.narrative_mention(at, at)
    }

    /// `-@key` at the start of a word.
    fn mention_without_author(&self, at: usize) -> Option<Token> {
        if self.text[..at].ends_with(|c: char| !c.is_whitespace() && c != '(') {
            return None;
        }
        self.narrative_mention(at, at + 1)
    }

    /// From `start` to the end of the key after `sign`, or of the `[p. 5]` that follows a work's.
    fn narrative_mention(&self, start: usize, sign: usize) -> Option<Token> {
        let (key, length) = mention::key(&self.text[sign..])?;
        let rest = &self.text[sign + length..];
        let rest = rest.trim_start_matches(' ');
        let rest = rest.strip_prefix('\n').map_or(rest, |line| line.trim_start_matches([' ', '>']));
        let open = self.text.len() - rest.len();
        if label_kind(key).is_none()
            && rest.starts_with('[')
            && !rest.starts_with("[^")
            && open < self.layout.phrase_end(sign)
            && self.layout.verbatim_end(open).is_none()
            && let Some(end) = self.brackets_end(open)
            && let Some(mention) = self.mention(start..end)
        {
            return Some(mention);
        }
        Some(Token::new(start..sign + length, TokenKind::Mention))
    }

    /// The end of the brackets that open at `at`, unless they are a link's, a span's or a footnote's.
    fn brackets_end(&self, at: usize) -> Option<usize> {
        let rest = self.text.get(at + 1..self.layout.phrase_end(at))?;
        let close = at + 1 + mention::bracket_length(rest)?;
        let has_attributes = self.condition(close + 1).is_some()
            || (self.text[close + 1..].starts_with('{') && self.attributes(close + 1).is_some());
        if has_attributes
            || self.layout.verbatim_end(close).is_some()
            || self.text[..at].ends_with('^')
        {
            return None;
        }
        Some(close + 1)
    }

    /// The attributes at `at`, if they are meant as a condition. They may lack their `}`.
    fn condition(&self, at: usize) -> Option<Token> {
        let rest = self.text.get(at..self.layout.paragraph_end(at))?.strip_prefix('{')?;
        let inside = &rest[..rest.find(['{', '}', '`', '<']).unwrap_or(rest.len())];
        let (words, braces) = if rest[inside.len()..].starts_with('}') {
            (inside, "{}")
        } else {
            (first_line(inside), "{")
        };
        let range = at..at + words.len() + braces.len();
        condition::is_meant(words).then(|| Token::new(range, TokenKind::Condition))
    }

    /// Attributes follow an image, a link, a span, code or a formula, or end a line.
    fn attributes(&self, at: usize) -> Option<Token> {
        let rest = self.text.get(at..self.layout.paragraph_end(at))?;
        let Some(length) = attributes::length(rest) else {
            let hint = "write attributes as `{#id .class key=\"value\"}`, with no space around `=`";
            let is_meant = self.layout.ends_verbatim(at)
                && self.text[..at].ends_with(')')
                && attributes::seem_to_start(rest);
            return is_meant.then(|| Token::doubtful(at..at + 1, hint));
        };
        let end = at + length;
        let before = self.text[..at].trim_end_matches([' ', '\t', '\n', '>']);
        let after = self.text[end..].trim_start_matches([' ', '\t', '#']);
        let has_owner = before.ends_with([')', ']', '}', '$'])
            || self.text[..at].ends_with('`')
            || (self.text[..at].ends_with('>') && self.layout.ends_verbatim(at));
        let ends_line = after.is_empty() || after.starts_with('\n');
        (has_owner || ends_line).then(|| Token::new(at..end, TokenKind::Attributes))
    }
}

fn box_fence(text: &str, at: usize) -> Option<Token> {
    if !starts_line(text, at) {
        return None;
    }
    let line = first_line(&text[at..]);
    let words = line.trim_start_matches(|c: char| c == ':' || c.is_whitespace());
    let is_well_formed = words.chars().next().is_none_or(|c| c.is_alphanumeric() || c == '{');
    // A malformed line that was meant to hide something must be an error, and not prose.
    let is_fence = is_well_formed || condition::is_meant(words);
    is_fence.then(|| Token::new(at..at + line.len(), TokenKind::BoxFence))
}

/// `:: content-hidden`, which would publish what it was meant to hide.
fn short_box_fence(text: &str, at: usize) -> Option<Token> {
    if !starts_line(text, at) || !condition::is_meant(first_line(&text[at..])) {
        return None;
    }
    Some(Token::error(at..at + 2, "two colons start no box", "write `::: {.content-hidden}`"))
}

fn url(text: &str, at: usize) -> Option<Token> {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        let within = r#"[^\s<>()\[\]|`"“”\x{3000}-\x{303f}\x{ff00}-\x{ff65}]"#;
        // Punctuation at the end is the sentence's.
        let last = r"[a-zA-Z0-9/=#\-\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]";
        let bracketed = r"\([^\s<>()]*\)";
        Regex::new(&format!("^https?://(?:{within}|{bracketed})*(?:{last}|{bracketed})")).unwrap()
    });
    if text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let url = URL.find(&text[at..])?;
    Some(Token::new(at..at + url.end(), TokenKind::Url))
}

#[cfg(test)]
mod tests {
    use super::{Dialect, scan};

    fn found(text: &str) -> Vec<&str> {
        scan(text, text, text, Dialect::CommonMark)
            .into_iter()
            .map(|token| &text[token.range])
            .collect()
    }

    #[test]
    fn tokens_are_found_in_prose_and_not_in_code() {
        let text = "$a$, `$b$`, `{rust} c`, [see @d], e@f.org and https://g.org/(h).";
        assert_eq!(found(text), ["$a$", "`{rust} c`", "[see @d]", "https://g.org/(h)"]);
    }

    #[test]
    fn a_closer_in_a_comment_counts_only_at_the_end_of_a_line_of_maths() {
        for formula in ["$$ a % b $$", "$$ a % $$ b\n$$", "$$\n% $$\na $$"] {
            assert_eq!(found(formula), [formula]);
        }
    }
}
