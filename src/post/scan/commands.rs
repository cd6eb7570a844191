//! LaTeX's commands and Quarto's shortcodes, where they stand in prose.

use super::layout::Layout;
use super::typography::ends_path;
use super::{FormulaToken, Token, TokenKind};
use crate::post::syntax::latex::{self, definitions};
use crate::post::syntax::markdown::{Dialect, first_line, starts_line};
use regex_lite::Regex;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

/// Commands that only space or break LaTeX's pages.
const SPACING: &str = "noindent indent bigskip medskip smallskip vspace hspace vfill hfill \
    centering raggedright nopagebreak sloppy FloatBarrier allowdisplaybreaks maketitle \
    tableofcontents listoffigures listoftables onehalfspacing doublespacing singlespacing qed \
    qedhere justify raggedleft pagenumbering thispagestyle pagestyle newpage clearpage \
    cleardoublepage pagebreak";

#[rustfmt::skip]
const WORDS: [(&str, &str); 16] = [
    ("ldots", "…"), ("dots", "…"), ("LaTeX", "LaTeX"), ("TeX", "TeX"), ("S", "§"), ("P", "¶"),
    ("dag", "†"), ("ddag", "‡"), ("copyright", "©"), ("pounds", "£"), ("textdegree", "°"),
    ("textendash", "–"), ("textemdash", "—"), ("textbackslash", "\\"), ("textasciitilde", "~"),
    ("quad", "\u{2003}"),
];

const OF_ANY_COMMAND: &str =
    "write what it stands for, put maths between dollars, or put it in backticks to show it";

/// Commands with an argument whose meaning would be lost, and what to write for them.
const UNSUPPORTED: [(&str, &str); 9] = [
    ("H c v u k r", "type the letter with its accent"),
    (
        "cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite footcite",
        "write `[@key]` or `@key`",
    ),
    ("chapter section subsection subsubsection paragraph", "write a `## heading`"),
    ("textbf textit emph texttt textsc underline", "write `**bold**`, `*italic*` or a span"),
    ("footnote marginpar", "write `^[a note]`"),
    ("includegraphics caption", "write `![caption](a.png){#fig-a}`"),
    ("href url", "write `[words](address)`"),
    ("input include", "write `{{< include _file.md >}}`"),
    ("usepackage documentclass bibliography bibliographystyle newtheorem pageref", "delete it"),
];

/// The same for those that have no argument.
const UNSUPPORTED_SWITCHES: [(&str, &str); 6] = [
    ("item", "write a list, with `-` or `1.`"),
    ("newline linebreak par", "end the line with a backslash, or leave a blank line"),
    ("etal eg ie etc today verb ss ae oe aa", "write what it stands for"),
    ("em bf it sc tt itshape bfseries scshape", "write `**bold**`, `*italic*` or a span"),
    ("tiny scriptsize footnotesize small normalsize large Large", "delete it"),
    ("appendix printbibliography", "delete it"),
];

pub struct CommandScanner<'a> {
    text: &'a str,
    layout: &'a Layout,
    dialect: Dialect,
    /// How far a search has found that no algorithm ends, and that comments lead to no definition.
    no_end_until: usize,
    no_definition_until: usize,
    /// The macros that the prose has defined so far.
    defined: HashSet<&'a str>,
}

impl<'a> CommandScanner<'a> {
    pub fn new(text: &'a str, layout: &'a Layout, dialect: Dialect) -> Self {
        CommandScanner {
            text,
            layout,
            dialect,
            no_end_until: 0,
            no_definition_until: 0,
            defined: HashSet::new(),
        }
    }

    /// The token of the command whose backslash is at `at`. Most are only text, as in `C:\temp`.
    pub fn command(&mut self, at: usize) -> Option<Token> {
        let text = &self.text[..self.layout.paragraph_end(at).max(at)];
        let (name, end) = latex::command_at(text, at)?;
        if let Some(reference) = latex::reference_at(text, at) {
            return Some(Token::new(reference.range, TokenKind::Reference));
        }
        let argument = plain_argument(text, end);
        let is_apart = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == ':');
        match name {
            "label" => Some(Token::new(at..argument?.end + 1, TokenKind::Label)),
            "begin" if starts_line(text, at) => Some(self.environment(at, argument?)),
            "newpage" | "clearpage" | "pagebreak" if self.is_alone(at..end) => {
                Some(Token::new(at..end, TokenKind::PageBreak))
            }
            _ if definitions::is_command(name) && starts_line(text, at) => self.definitions(at),
            _ if definitions::is_command(name)
                && is_apart
                && text[end..].starts_with(['{', '\\', '*']) =>
            {
                match self.dialect {
                    Dialect::Pandoc => self.definitions(at),
                    // It may be meant as text, which would then vanish.
                    Dialect::CommonMark => {
                        let hint = "start a line with it, or put it in backticks to show it";
                        Some(Token::error(at..end, "a definition cannot stand in mid-line", hint))
                    }
                }
            }
            "S" | "P" if !precedes_number(&text[end..]) => None,
            _ if let Some((_, words)) = WORDS.iter().find(|(known, _)| *known == name)
                && !ends_path(&text[..at]) =>
            {
                let end = argument.filter(Range::is_empty).map_or(end, |braces| braces.end + 1);
                Some(Token::new(at..end, TokenKind::Text(words)))
            }
            _ if is_among(name, SPACING) && is_apart => {
                let end = argument.map_or(end, |argument| argument.end + 1);
                Some(Token::new(at..end, TokenKind::Spacing))
            }
            _ => self.unknown(text, name, at..end),
        }
    }

    /// A command that docbuild does not have, or else a part of a path or a pattern.
    fn unknown(&self, text: &str, name: &str, range: Range<usize>) -> Option<Token> {
        static ONE_LETTER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\{\\?[a-zA-Z]?\}").unwrap());
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let is_apart = !before.ends_with(|c: char| c.is_alphanumeric() || ":.%".contains(c));
        if is_apart && self.defined.contains(name) {
            let hint = "put it between dollars, or write what it stands for";
            return Some(Token::error(range, "a macro works only in a formula", hint));
        }
        let path_goes_on = after
            .strip_prefix(['\\', '.'])
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let is_bare = is_apart && !path_goes_on;
        let has_argument = after.trim_start_matches('*').starts_with('{');
        let hint_in = |table: &[(&str, &'static str)]| {
            table.iter().find(|(names, _)| is_among(name, names)).map(|(_, hint)| *hint)
        };
        let hint = match (hint_in(&UNSUPPORTED), hint_in(&UNSUPPORTED_SWITCHES)) {
            // `\n` and `\u{1F600}` are escapes, and `\c{c}` is an accent.
            (Some(hint), _) if name.len() == 1 && ONE_LETTER.is_match(after) => hint,
            _ if name.len() == 1 => return None,
            // An environment that starts a line has had its error.
            _ if has_argument
                && (name == "end" || (name == "begin" && self.dialect == Dialect::CommonMark)) =>
            {
                return Some(Token::doubtful(range, OF_ANY_COMMAND));
            }
            (Some(hint), _) if has_argument || after.starts_with('[') => hint,
            (_, Some(hint)) if is_bare => hint,
            _ if has_argument || (is_bare && self.dialect == Dialect::Pandoc) => OF_ANY_COMMAND,
            _ if is_bare => return Some(Token::doubtful(range, OF_ANY_COMMAND)),
            _ => return None,
        };
        Some(Token::unsupported(range, "this command of LaTeX", hint))
    }

    /// The definitions below the comment that starts at `at`, if there are any.
    pub fn commented_definitions(&mut self, at: usize) -> Option<Token> {
        if starts_line(self.text, at) { self.definitions(at) } else { None }
    }

    /// A run of definitions with the comments around them, as in a file of macros.
    fn definitions(&mut self, at: usize) -> Option<Token> {
        if at < self.no_definition_until {
            return None;
        }
        let text = &self.text[..self.layout.prose_end(at)];
        let (mut next, mut end, mut defines) = (at, at, false);
        loop {
            next = text.len() - text[next..].trim_start().len();
            if text[next..].starts_with('%') {
                next += first_line(&text[next..]).len();
            } else if let Some((name, after)) = latex::command_at(text, next)
                && definitions::is_command(name)
                && text[after..].trim_start_matches([' ', '*']).starts_with(['{', '\\'])
            {
                let Some(definition) = definitions::at(text, next) else {
                    self.no_definition_until = text.len();
                    let message = "cannot read this definition";
                    return Some(Token::error(next..after, message, "see that its braces match"));
                };
                let defined = text[after..]
                    .find('\\')
                    .and_then(|start| latex::command_at(self.text, after + start));
                self.defined.extend(defined.map(|(name, _)| name));
                (next, defines) = (definition.range.end, true);
            } else {
                break;
            }
            end = next;
        }
        if !defines {
            self.no_definition_until = next;
            return None;
        }
        let formula = FormulaToken::new(at..end, true, Vec::new());
        Some(Token::new(at..end, TokenKind::Formula(formula)))
    }

    /// An environment that is no displayed formula.
    fn environment(&mut self, at: usize, name: Range<usize>) -> Token {
        let (opener, name) = (at..name.end + 1, &self.text[name]);
        if !matches!(name, "algorithm" | "algorithm*" | "algorithmic") {
            let hint = "see that a formula has its `\\end`, or put it between `$$`. \
                        Write anything else in Markdown";
            return Token::unsupported(opener, "this environment of LaTeX", hint);
        }
        let (closer, limit) = (format!("\\end{{{name}}}"), self.layout.prose_end(at));
        if at >= self.no_end_until
            && let Some(close) = self.text[at..limit].find(&closer)
            && self.is_alone(at..at + close + closer.len())
        {
            return Token::new(at..at + close + closer.len(), TokenKind::Algorithm);
        }
        self.no_end_until = limit;
        Token::error(opener, "this algorithm is never closed", "end it on a line of its own")
    }

    /// `{{< name … >}}`, or mdBook's `{{#name …}}`. The includes among them are gone by now.
    pub fn shortcode(&self, at: usize) -> Option<Token> {
        static SHORTCODE: LazyLock<Regex> = LazyLock::new(|| {
            let escaped = r"(?<escaped>\{\{\{<[^\n{}]*>\}\}\}|\{\{</\*[^\n{}]*\*/>\}\})";
            let quarto = r"\{\{<\s*(?<quarto>/?[\w-]+)[^{}]*>\}\}";
            Regex::new(&format!(r"^(?:{escaped}|{quarto}|\{{\{{#(?<mdbook>\w+)[^\n{{}}]*\}}\}})"))
                .unwrap()
        });
        if !["{{<", "{{{<", "{{#"].iter().any(|start| self.text[at..].starts_with(start)) {
            return None;
        }
        // The search for a match must not go on through the rest of the post.
        let rest = &self.text[at..self.text.floor_char_boundary(at + 500)];
        let found = SHORTCODE.captures(rest)?;
        let range = at..at + found[0].len();
        let name = |group| found.name(group).map(|name| name.as_str());
        Some(match (name("quarto"), name("mdbook")) {
            (None, None) => Token::new(range, TokenKind::EscapedShortcode),
            (Some("pagebreak"), _) if self.is_alone(range.clone()) => {
                Token::new(range, TokenKind::PageBreak)
            }
            (Some("pagebreak"), _) | (_, Some("title")) => Token::new(range, TokenKind::Spacing),
            (Some("include"), _) => {
                let hint = "give it a line of its own, as `{{< include _file.md >}}`";
                Token::error(range, "nothing can be included here", hint)
            }
            (Some(_), _) => {
                let hint = "write what it stands for; to show it, put it in backticks";
                Token::unsupported(range, "this shortcode", hint)
            }
            // An escaped one is text.
            _ if self.text[..at].ends_with('\\') => return None,
            _ => Token::unsupported(range, "this helper of mdBook", "write what it stands for"),
        })
    }

    fn is_alone(&self, range: Range<usize>) -> bool {
        let after = self.text[range.end..].trim_start_matches([' ', '\t']);
        (after.is_empty() || after.starts_with('\n')) && starts_line(self.text, range.start)
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// After `\S`, this tells a section from the pattern for what is no space.
fn precedes_number(text: &str) -> bool {
    let rest = text.strip_prefix(' ').unwrap_or(text);
    rest.starts_with(|c: char| c.is_ascii_digit() || "~@$".contains(c))
        || ["{}", "\\,", "\\ ", "\\ref", "\\S", "[-@"].iter().any(|start| rest.starts_with(start))
}

/// What the braces at `at` enclose, if it has no braces of its own.
fn plain_argument(text: &str, at: usize) -> Option<Range<usize>> {
    let rest = text[at..].trim_start_matches('*').strip_prefix('{')?;
    let (start, length) = (text.len() - rest.len(), rest.find(['{', '}'])?);
    rest[length..].starts_with('}').then_some(start..start + length)
}
