//! Finds what CommonMark does not have: maths, computed values, mentions, attributes, boxes.
//!
//! These come before Markdown's own syntax, so that `|` in a formula ends no table cell and `=`
//! makes no heading. The scanner finds them and [`mask`] paints over them, byte for byte, which
//! keeps every offset true for the Markdown parser. Its time is linear: no search that fails is
//! made twice.

use super::fence::{self, Fence, Role};
use super::layout::Layout;
use super::{condition, dollar, mention, tex};
use regex_lite::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// How many dollars within its braces a formula may have, as in `\text{if $x$}`.
const MAX_INNER_DOLLARS: usize = 32;

#[derive(Clone, Debug)]
pub struct Atom {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Its `tex` holds the [`Kind::Value`]s listed.
    Formula {
        tex: Range<usize>,
        display: bool,
        values: Vec<Atom>,
    },
    Value {
        ticks: usize,
    },
    /// Code in a table, whose bars end no cell.
    Code {
        ticks: usize,
    },
    Mention,
    Attributes,
    /// Attributes that say whether something is shown, or are a slip for those.
    Condition,
    Url,
    /// A `:::` line.
    BoxFence,
    /// An HTML comment, which hides all that it holds, even from the middle of a line on.
    Comment,
    /// What is wrong, and what to do.
    Mistake(&'static str, &'static str),
}

type Found = Option<(usize, Kind)>;

pub fn mask(text: &str, atoms: &[Atom]) -> String {
    let mut masked = text.as_bytes().to_vec();
    for Atom { range, kind } in atoms {
        let bytes = &mut masked[range.clone()];
        match kind {
            // A row of underscores is a rule, which is a block of its own wherever it stands.
            Kind::BoxFence => bytes.fill(b'_'),
            Kind::Mistake(..) => {}
            Kind::Comment => bytes.get_mut(4..range.len() - 3).unwrap_or_default().fill(1),
            _ => {
                bytes.fill(1);
                // Punctuation, unlike a letter, lets `**Total:**` end just before it.
                let before = &text[..range.start];
                let lead = before.trim_end_matches(['*', '_']);
                let is_mark = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
                if lead.len() < before.len() && lead.ends_with(is_mark) {
                    bytes[0] = b'%';
                }
            }
        }
    }
    String::from_utf8(masked).expect("atoms hold whole characters")
}

/// `typed` is `text` with the line breaks that a title or a caption has lost.
pub fn scan(text: &str, typed: &str) -> Vec<Atom> {
    let mut scanner = Scanner::new(text, typed);
    let mut atoms = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let (end, kind) = scanner.step(at);
        atoms.extend(kind.map(|kind| Atom { range: at..end, kind }));
        at = end;
    }
    atoms
}

struct Scanner<'a> {
    text: &'a str,
    typed: &'a str,
    layout: Layout,
    /// Where the runs of backticks start, by their length.
    ticks: HashMap<usize, Vec<usize>>,
    /// For each closing delimiter, how far a search has found that there is none.
    absent_until: HashMap<String, usize>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, typed: &'a str) -> Self {
        let fence = |(at, _)| Some(Atom { range: at..box_fence(text, at)?, kind: Kind::BoxFence });
        let fences: Vec<_> = text.match_indices(":::").filter_map(fence).collect();
        let starts = fences.iter().map(|fence| fence.range.start).collect();
        let mut ticks: HashMap<_, Vec<_>> = HashMap::new();
        for (at, _) in text.match_indices('`').filter(|&(at, _)| !text[..at].ends_with('`')) {
            ticks.entry(run_length(text, at)).or_default().push(at);
        }
        let layout = Layout::new(&mask(text, &fences), starts);
        Scanner { text, typed, layout, ticks, absent_until: HashMap::new() }
    }

    /// Where the next piece ends, and what it is, unless it is ordinary Markdown.
    fn step(&mut self, at: usize) -> (usize, Option<Kind>) {
        if let Some(end) = self.layout.opaque_end(at) {
            return (end, None);
        }
        let (text, rest) = (self.text, &self.text[at..]);
        let (found, otherwise) = match rest.as_bytes() {
            [b'\\', b'(', ..] => (self.formula(at, "\\)"), 2),
            [b'\\', b'[', ..] => (self.formula(at, "\\]").or_else(|| self.unclosed(at)), 2),
            [b'\\', b'b', ..] => (self.environment(at), 1),
            [b'\\', next, ..] if next.is_ascii_punctuation() => (None, 2),
            [b'`', ..] => return self.backticks(at),
            [b'$', b'$', b'$', ..] => (None, run_length(text, at)),
            [b'$', b'$', ..] => (self.formula(at, "$$").or_else(|| self.unclosed(at)), 2),
            [b'$', ..] if dollar::opens(&rest[1..]) => {
                (self.formula_in_code(at).or_else(|| self.formula(at, "$")), 1)
            }
            [b':', b':', b':', ..] => (box_fence(text, at).map(|end| (end, Kind::BoxFence)), 3),
            [b':', b':', ..] => (short_box_fence(text, at), 2),
            [b'<', b'!', b'-', b'-', ..] => (self.comment(at), 4),
            [b'{', ..] if let Some(end) = self.condition(at) => (Some((end, Kind::Condition)), 1),
            [b'[' | b'@' | b'{' | b'h', ..] if self.layout.in_html(at) => (None, 1),
            [b'[', next, ..] if *next != b'^' => (self.bracketed_mention(at), 1),
            [b'@', ..] => (self.mention(at), 1),
            [b'{', ..] => (self.attributes(at), 1),
            [b'h', b't', b't', b'p', ..] => (self.url(at), 4),
            _ => (None, 1),
        };
        let skipped = (text.ceil_char_boundary(at + otherwise), None);
        found.map_or(skipped, |(end, kind)| (end, Some(kind)))
    }

    fn backticks(&self, at: usize) -> (usize, Option<Kind>) {
        let ticks = run_length(self.text, at);
        if ticks >= 3 && self.layout.in_html(at) && starts_line(self.text, at) {
            let info = first_line(&self.text[at + ticks..]);
            if matches!(fence::parse(info), Ok(Fence::Cell(role)) if role != Role::Ignore) {
                let message = "this cell would not run, because the HTML above goes on here";
                return (at + ticks, Some(Kind::Mistake(message, "put a blank line before it")));
            }
        }
        let Some(code) = self.code_span(at) else { return (at + ticks, None) };
        let inside = &self.text[code.clone()];
        let has_bars = self.layout.in_table(at) && !self.layout.in_html(at) && inside.contains('|');
        let kind = is_value(inside).then_some(Kind::Value { ticks });
        (code.end + ticks, kind.or(has_bars.then_some(Kind::Code { ticks })))
    }

    /// What the backticks at `at` enclose.
    fn code_span(&self, at: usize) -> Option<Range<usize>> {
        let ticks = run_length(self.text, at);
        let runs = self.ticks.get(&ticks)?;
        let closing = *runs.get(runs.partition_point(|&run| run <= at))?;
        let in_html = self.layout.in_html(at);
        // In HTML, `Vec<f64>` in a value looks like a tag.
        let limit =
            if in_html { self.layout.paragraph_end(at) } else { self.layout.phrase_end(at) };
        (closing < limit).then_some(at + ticks..closing)
    }

    /// GitHub's `` $`…`$ ``.
    fn formula_in_code(&self, at: usize) -> Found {
        let tex = self.text[at..].starts_with("$`").then(|| self.code_span(at + 1))??;
        let fits = self.text[tex.end..].starts_with("`$") && !is_value(&self.text[tex.clone()]);
        fits.then(|| (tex.end + 2, Kind::Formula { tex, display: false, values: Vec::new() }))
    }

    /// LaTeX's displays, which need no dollars around them.
    fn environment(&mut self, at: usize) -> Found {
        static BEGIN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\\begin(\{(?:equation|align|alignat|gather)\*?\})").unwrap()
        });
        let begin = starts_line(self.text, at).then(|| BEGIN.captures(&self.text[at..]))??;
        let closer = format!("\\end{}", &begin[1]);
        let limit = self.layout.prose_end(at);
        let (end, mut kind) = self.display(at + begin[0].len(), &closer, limit)?;
        if let Kind::Formula { tex, .. } = &mut kind {
            *tex = at..end;
        }
        Some((end, kind))
    }

    fn formula(&mut self, at: usize, closer: &str) -> Found {
        let (start, display) = (at + closer.len(), matches!(closer, "$$" | "\\]"));
        let limit = match display {
            // Set apart on lines of their own, the delimiters may have blank lines between them.
            true if self.stands_alone(at) => self.layout.prose_end(at),
            true => self.layout.paragraph_end(at),
            false => self.layout.phrase_end(at),
        };
        if display {
            return self.display(start, closer, limit);
        }
        let (close, values) = self.closer(start, closer, limit)?;
        Some((close + closer.len(), Kind::Formula { tex: start..close, display, values }))
    }

    /// The display whose TeX starts at `start`. A `closer` in a TeX comment does not end it, but
    /// for one that ends a line of maths, as in `a % why $$`.
    fn display(&mut self, start: usize, closer: &str, limit: usize) -> Found {
        let (mut values, mut from) = (Vec::new(), start);
        let mut opens_with_comment = false;
        while let Some((close, found)) = self.closer(from, closer, limit) {
            values.extend(found);
            let end = close + closer.len();
            let line_start = self.typed[from..close].rfind('\n').map_or(from, |at| from + at + 1);
            if let Some(comment) = self.comment_start(line_start..close, &values) {
                let maths = self.typed[line_start..comment].trim_matches([' ', '\t', '>']);
                if maths.is_empty() || !ends_line(&self.typed[end..]) {
                    while values.pop_if(|value| value.range.start > comment).is_some() {}
                    opens_with_comment |= line_start == start;
                    from = end + first_line(&self.typed[end..]).len();
                    continue;
                }
            }
            // In `$$5%$$ of`, the next closer may be another formula's start.
            if opens_with_comment && !ends_line(&self.typed[end..]) {
                break;
            }
            return Some((end, Kind::Formula { tex: start..close, display: true, values }));
        }
        let message = "the end of this formula is in a `%` comment";
        let hint = "write `\\%` for a percent sign, or end the formula on a line of its own";
        (from > start).then_some((from, Kind::Mistake(message, hint)))
    }

    /// Where a TeX comment starts in `line`. A `%` in one of the `values` is Rust's.
    fn comment_start(&self, line: Range<usize>, values: &[Atom]) -> Option<usize> {
        let search = |from, to| tex::comment_start(&self.typed[from..to]).map(|at| from + at);
        let first = values.partition_point(|value| value.range.end <= line.start);
        let mut from = line.start;
        for value in &values[first..] {
            if let Some(start) = search(from, value.range.start.max(from)) {
                return Some(start);
            }
            from = value.range.end;
        }
        search(from, line.end)
    }

    /// Where the TeX from `start` on ends, and the values in it.
    fn closer(&mut self, start: usize, closer: &str, limit: usize) -> Option<(usize, Vec<Atom>)> {
        if self.absent_until.get(closer).is_some_and(|&until| until >= limit) {
            return None;
        }
        let (mut values, mut depth, mut next) = (Vec::new(), 0_usize, start);
        let mut inner_dollars = Vec::new();
        while next < limit && inner_dollars.len() <= MAX_INNER_DOLLARS {
            let rest = &self.text.as_bytes()[next..];
            if rest.starts_with(closer.as_bytes()) {
                if depth == 0 || closer != "$" {
                    return (closer != "$" || self.closes(start..next)).then_some((next, values));
                }
                inner_dollars.push(next);
            }
            match rest[0] {
                b'\\' => next += 1,
                b'{' => depth += 1,
                b'}' => depth = depth.saturating_sub(1),
                b'`' => match self.backticks(next) {
                    (end, Some(kind @ Kind::Value { .. })) => {
                        values.push(Atom { range: next..end, kind });
                        next = end - 1;
                    }
                    _ if closer == "$" => return None,
                    _ => next += run_length(self.text, next) - 1,
                },
                _ => {}
            }
            next += 1;
        }
        if inner_dollars.is_empty() {
            self.absent_until.insert(closer.to_string(), limit);
        }
        // A brace that is never closed is a slip, for TeX to report.
        let close = inner_dollars.into_iter().find(|&close| self.closes(start..close))?;
        values.retain(|value| value.range.end <= close);
        Some((close, values))
    }

    /// Whether the dollar after `tex` ends it.
    fn closes(&self, tex: Range<usize>) -> bool {
        let inside = &self.text[tex.clone()];
        let last_word = inside.rsplit(' ').next().unwrap_or(inside);
        let ends_in_url = last_word.contains("://") && !inside.ends_with('}');
        dollar::closes(inside, &self.text[tex.end + 1..])
            && !self.layout.is_left_open(tex)
            && !ends_in_url
    }

    fn stands_alone(&self, at: usize) -> bool {
        let after = self.text[at + 2..].trim_start_matches([' ', '\t']);
        after.starts_with('\n') && starts_line(self.text, at)
    }

    fn unclosed(&self, at: usize) -> Found {
        let message = "this formula is never closed";
        if self.text[at..].starts_with('$') {
            starts_line(self.text, at)
                .then_some((at + 2, Kind::Mistake(message, "end it with `$$`")))
        } else {
            self.stands_alone(at).then_some((at + 2, Kind::Mistake(message, "end it with `\\]`")))
        }
    }

    fn comment(&mut self, at: usize) -> Found {
        let rest = &self.text[at + 2..];
        // In mid-line, the end of the next comment is not taken for this one's.
        let reach = if self.layout.in_html(at) { None } else { rest.find("<!--") };
        if !self.absent_until.contains_key("-->") {
            match rest[..reach.unwrap_or(rest.len())].find("-->") {
                Some(end) => return Some((at + end + 5, Kind::Comment)),
                None if reach.is_none() => drop(self.absent_until.insert("-->".into(), usize::MAX)),
                None => {}
            }
        }
        let mistake = Kind::Mistake("this comment is never closed", "end it with `-->`");
        self.layout.in_html(at).then_some((at + 4, mistake))
    }

    fn mention(&self, at: usize) -> Found {
        let key = mention::key(&self.text[at..])?;
        mention::can_follow(self.text[..at].chars().next_back(), key)
            .then_some((at + 1 + key.len(), Kind::Mention))
    }

    fn bracketed_mention(&self, at: usize) -> Found {
        let rest = self.text.get(at + 1..self.layout.phrase_end(at))?;
        // With a formula or a value between the brackets, each key is a mention by itself.
        let (inside, after) = rest.split_at(rest.find(['[', ']', '$', '`'])?);
        let close = at + 1 + inside.len();
        let is_closed = after.starts_with(']') && self.layout.opaque_end(close).is_none();
        let is_mention = is_closed && mention::items(inside).is_some();
        (is_mention && self.condition(close + 1).is_none()).then_some((close + 1, Kind::Mention))
    }

    /// The end of the attributes at `at`, if they are meant as a condition. They may lack their `}`.
    fn condition(&self, at: usize) -> Option<usize> {
        let rest = self.text.get(at..self.layout.paragraph_end(at))?.strip_prefix('{')?;
        let inside = &rest[..rest.find(['{', '}', '`', '<']).unwrap_or(rest.len())];
        let is_closed = rest[inside.len()..].starts_with('}');
        if is_closed {
            return condition::is_meant(inside).then_some(at + inside.len() + 2);
        }
        let line = first_line(inside);
        condition::is_meant(line).then_some(at + 1 + line.len())
    }

    /// Attributes follow an image, a link or a formula, or end a line.
    fn attributes(&self, at: usize) -> Found {
        let end = at + ATTRIBUTES.find(self.text.get(at..self.layout.paragraph_end(at))?)?.end();
        let before = self.text[..at].trim_end_matches([' ', '\t', '\n', '>']);
        let after = self.text[end..].trim_start_matches([' ', '\t', '#']);
        (before.ends_with([')', ']', '}', '$']) || after.is_empty() || after.starts_with('\n'))
            .then_some((end, Kind::Attributes))
    }

    fn url(&self, at: usize) -> Found {
        let starts_word = !self.text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let url = starts_word.then(|| URL.find(&self.text[at..]))??;
        Some((at + url.end(), Kind::Url))
    }
}

/// Whether nothing but attributes stands between `after` and the end of its line.
fn ends_line(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with('\n') || ATTRIBUTES.is_match(after)
}

/// The end of the `:::` line that starts at `at`.
fn box_fence(text: &str, at: usize) -> Option<usize> {
    let line = starts_line(text, at).then(|| first_line(&text[at..]))?;
    let words = line.trim_start_matches(|c: char| c == ':' || c.is_whitespace());
    let is_well_formed = words.chars().next().is_none_or(|c| c.is_alphanumeric() || c == '{');
    (is_well_formed || condition::is_meant(words)).then_some(at + line.len())
}

/// `:: content-hidden`, which would publish what it was meant to hide.
fn short_box_fence(text: &str, at: usize) -> Found {
    if !starts_line(text, at) || !condition::is_meant(first_line(&text[at..])) {
        return None;
    }
    Some((at + 2, Kind::Mistake("two colons start no box", "write `::: {.content-hidden}`")))
}

/// Whether only indentation and the marks of quotes and lists stand before `at`.
fn starts_line(text: &str, at: usize) -> bool {
    static MARKS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:[ \t>]|[-*+][ \t]|\d+[.)][ \t])*$").unwrap());
    let before =
        text[..at].trim_end_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    (before.is_empty() || before.ends_with('\n')) && MARKS.is_match(&text[before.len()..at])
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or(text)
}

fn run_length(text: &str, at: usize) -> usize {
    let rest = &text.as_bytes()[at..];
    rest.iter().take_while(|&&byte| byte == rest[0]).count()
}

/// `{rust} x` asks for a value; a bare `{rust}` only speaks of the syntax.
fn is_value(code: &str) -> bool {
    let Some(rest) = code.trim().strip_prefix('{') else { return false };
    let Some((head, expression)) = rest.split_once('}') else { return false };
    let language = head.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    language.is_some_and(fence::is_rust) && !expression.is_empty()
}

/// One attribute: an id, a class, or a key and its value, quoted or bare.
pub const ATTRIBUTE: &str =
    r#"#([^\s{}$`]+)|\.([\w-]+)|([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s{}$`]+))|-"#;

pub static ATTRIBUTES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"^\{{\s*(?:(?:{ATTRIBUTE})[\s,]*)+\}}")).unwrap());

static URL: LazyLock<Regex> = LazyLock::new(|| {
    let within = r#"[^\s<>()\[\]|`"“”\x{3000}-\x{303f}\x{ff00}-\x{ff65}]"#;
    // Punctuation at the end is the sentence's.
    let last = r"[a-zA-Z0-9/=#\-\x{c0}-\x{1fff}\x{3040}-\x{d7ff}]";
    let bracketed = r"\([^\s<>()]*\)";
    Regex::new(&format!("^https?://(?:{within}|{bracketed})*(?:{last}|{bracketed})")).unwrap()
});
