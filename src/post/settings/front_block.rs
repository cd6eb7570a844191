//! Where the front matter stands in a post.

use super::keys;
use crate::diagnostic::Span;
use crate::post::syntax::yaml;
use crate::post::{Problems, Snippet};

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
    let starts_at_once = lines.peek().is_some_and(|(line, _)| !line.is_empty());
    let margin = opening.start - text[..opening.start].rfind('\n').map_or(0, |at| at + 1);
    let closes = |(line, span): &(&str, Span)| {
        let indent = text[..span.start].bytes().rev().take_while(|&byte| byte != b'\n').count();
        (is_dashes(line) || *line == "...") && indent <= margin
    };
    let inside: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !closes(line))).collect();
    let closing = lines.next();
    // A post may also open with a horizontal rule, so the lines must look like YAML.
    let mut settings = inside.iter().filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let is_yaml = match settings.next() {
        None => starts_at_once && closing.is_some(),
        Some((first, _)) if sets_known_key(first) => true,
        Some((first, _)) if starts_at_once && yaml::key_of(first).is_some() => true,
        Some((first, _)) => {
            (starts_at_once || lower_case_key(first).is_some())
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

fn is_dashes(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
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
