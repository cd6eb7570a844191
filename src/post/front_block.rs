//! Where the front matter stands, and text that was meant as front matter but would be prose.

use super::prose::MARKDOWN;
use super::{Problems, Snippet, html, keys, yaml};
use crate::diagnostic::Span;
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// The YAML between the two `---` lines, and the offset after them.
pub fn split(problems: &mut Problems) -> Option<(Snippet, usize)> {
    let (source, text) = (problems.source, &problems.source.text);
    let start = after_comments(text);
    let mut lines = source.trimmed_lines().skip_while(|(_, span)| span.start < start).peekable();
    let (first, opening) = lines.next()?;
    if !is_dashes(first) {
        let mut paragraph = lines.take_while(|(line, _)| !line.is_empty());
        if first == "+++" {
            let hint = "write `key: value` between `---` lines";
            problems.add(opening, "front matter is YAML, not TOML", hint);
        } else if first.starts_with(char::is_lowercase)
            && sets_known_key(first)
            && paragraph.any(|(line, _)| line == "---")
        {
            problems.add(opening, "the front matter is never opened", "start it with a `---` line");
        }
        return None;
    }
    let is_tight = lines.peek().is_some_and(|(line, _)| !line.is_empty());
    let margin = opening.start - text[..opening.start].rfind('\n').map_or(0, |at| at + 1);
    let closes = |(line, span): &(&str, Span)| {
        let indent = text[..span.start].bytes().rev().take_while(|&byte| byte != b'\n').count();
        (is_dashes(line) || *line == "...") && indent <= margin
    };
    let inside: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !closes(line))).collect();
    let closing = lines.next();
    // A post may also open with a rule.
    let mut settings = inside.iter().filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let is_yaml = match settings.next() {
        None => is_tight && closing.is_some(),
        Some((first, _)) if sets_known_key(first) => true,
        Some((first, _)) if is_tight && yaml::key_of(first).is_some() => true,
        Some((first, _)) => {
            (is_tight || lower_case_key(first).is_some())
                && closing.is_some()
                && settings.any(|(line, _)| sets_known_key(line))
        }
    };
    if !is_yaml {
        return None;
    }
    let Some((_, closing)) = closing else {
        problems.add(opening, "the front matter is never closed", "end it with a `---` line");
        return None;
    };
    Some((Snippet::new(&text[opening.end..closing.start], opening.end), closing.end))
}

/// Where the first text stands that is neither blank nor an HTML comment.
fn after_comments(text: &str) -> usize {
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
        // Text on the comment's last line is prose.
        if !after.trim_start_matches([' ', '\t']).starts_with('\n') {
            break;
        }
        rest = after.trim_start();
    }
    text.len() - rest.len()
}

/// Reports the first setting that stands in the prose. `masked` has no comments or formulas.
pub fn refuse_stray_settings(body: &Snippet, masked: &str, problems: &mut Problems) {
    let suspects = suspects(masked);
    // Front matter that could not be split off is in the body, and has had its message.
    let is_reported = body.locate(0) == 0 && !problems.found.is_empty();
    if suspects.is_empty() || is_reported {
        return;
    }
    let code = code(masked);
    let is_code = |line: &Range<usize>| {
        let next = code.partition_point(|range| range.end <= line.start);
        code.get(next).is_some_and(|range| range.start <= line.start)
    };
    if let Some(line) = suspects.into_iter().find(|line| !is_code(line)) {
        let hint = "front matter is one block at the top of the post, between two lines of \
                    three hyphens. To show such a line, put it in backticks";
        problems.add(body.span(line), "this setting is not in the front matter", hint);
    }
}

/// The lines since the last fence, while all of them look like YAML.
#[derive(Default)]
struct Block<'a> {
    keys: Vec<(&'a str, Range<usize>)>,
    starts_blank: bool,
    ends_blank: bool,
}

impl Block<'_> {
    /// The line that gives it away as front matter, now that a second fence has closed it.
    fn suspect(&self) -> Option<Range<usize>> {
        let is_known = |key: &str| keys::is_of_front_matter(key) || key == "format";
        let is_lower_case = |key: &str| key.starts_with(char::is_lowercase);
        let has_several = self.keys.len() > 1;
        let is_suspect = |key: &str| match (self.starts_blank, self.ends_blank) {
            // Prose between two rules.
            (true, true) => false,
            (false, true) => is_known(key),
            // One line may be an underlined heading, below a rule.
            (true, false) if !has_several => is_known(key),
            _ => is_known(&key.to_lowercase()),
        };
        let known = self.keys.iter().find(|(key, _)| is_suspect(key));
        let is_all_yaml =
            has_several && !self.ends_blank && self.keys.iter().all(|(key, _)| is_lower_case(key));
        let (_, line) = if is_all_yaml { known.or(self.keys.first()) } else { known }?;
        Some(line.clone())
    }
}

/// Each line that hides something, and one line of each block of YAML between two fences.
fn suspects(text: &str) -> Vec<Range<usize>> {
    let (mut suspects, mut block, mut end) = (Vec::new(), None::<Block>, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let words = line.trim_matches(keys::is_blank);
        let start = end - line.trim_start_matches(keys::is_blank).len();
        let range = start..start + words.len();
        // In a list, it may well be a remark about the setting.
        let hides = keys::hides(words) && !words.starts_with("- ");
        if hides || (words.starts_with('{') && words.split(',').any(keys::hides)) {
            suspects.push(range.clone());
        }
        if is_like_fence(words) {
            suspects.extend(block.replace(Block::default()).and_then(|block| block.suspect()));
        } else if let Some(open) = &mut block {
            open.starts_blank |= words.is_empty() && open.keys.is_empty();
            open.ends_blank = words.is_empty();
            match yaml::key_of(words) {
                Some((key, _)) if !key.contains(' ') => open.keys.push((key, range)),
                _ if words.is_empty() || line.starts_with([' ', '\t', '-', '#']) => {}
                _ => block = None,
            }
        }
    }
    suspects.sort_by_key(|line| line.start);
    suspects
}

/// Where code, and HTML that holds no prose, stand, in order.
fn code(text: &str) -> Vec<Range<usize>> {
    let mut code = Vec::new();
    for (event, range) in Parser::new_ext(text, MARKDOWN).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => code.push(range),
            Event::Start(Tag::HtmlBlock) => {
                let markup = html::markup(&text[range.clone()]);
                code.extend(markup.map(|part| range.start + part.start..range.start + part.end));
            }
            _ => {}
        }
    }
    code
}

fn is_dashes(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

/// `---`, or what a slip, an editor or another tool's habit makes of it.
fn is_like_fence(line: &str) -> bool {
    let marks = line.split('#').next().unwrap_or(line).trim_end_matches("yaml");
    let is_mark = |c: char| keys::is_dash(c) || "+=*;.".contains(c);
    marks.len() >= 2
        && marks.starts_with(is_mark)
        && marks.chars().all(|c| is_mark(c) || keys::is_blank(c))
}

/// The key of `line`, if it is one word with no capital, as that of a sentence would have.
fn lower_case_key(line: &str) -> Option<&str> {
    let (key, _) = yaml::key_of(line)?;
    (key.starts_with(char::is_lowercase) && !key.contains(' ')).then_some(key)
}

/// Whether `line` starts as `title:` or as TOML's `title =`.
fn sets_known_key(line: &str) -> bool {
    let key = line.split_once([':', '=']).map_or("", |(key, _)| key.trim());
    keys::is_of_front_matter(&key.to_lowercase())
}
