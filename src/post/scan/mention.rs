//! The grammar of `@key`, `@key [p. 5]` and `[see @a; -@{b c}, chap. 3]`.

use super::locator;
use crate::post::model::{Mentioned, label_kind};
use std::ops::Range;

/// Of brackets within brackets. The limit keeps a long run of `[` from being read once for each.
const MAX_DEPTH: usize = 3;

/// The key of the `@key` or `@{key}` that `text` starts with, and the length of all that.
pub fn key(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix('@')?;
    if let Some(braced) = rest.strip_prefix('{') {
        let key = &braced[..braced.find(['{', '}', '\n', '@'])?];
        let is_closed = braced[key.len()..].starts_with('}');
        return (is_closed && !key.is_empty()).then_some((key, key.len() + "@{}".len()));
    }
    let mut key = joined_words(rest, "-:./+");
    if label_kind(key).is_none() {
        key = joined_words(rest, "-:./+&#%?~");
    }
    // `@name@host` is an address.
    (!key.is_empty() && !rest[key.len()..].starts_with('@')).then_some((key, 1 + key.len()))
}

/// The words at the start of `text` that have one of `joints` between them.
fn joined_words<'a>(text: &'a str, joints: &str) -> &'a str {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_joint = |at: usize, c| {
        at > 0
            && joints.contains(c)
            && text[at + 1..].starts_with(is_word)
            && !is_entity(&text[at..])
    };
    let end = text.char_indices().find(|&(at, c)| !is_word(c) && !is_joint(at, c));
    // A last underscore ends emphasis.
    text[..end.map_or(text.len(), |(at, _)| at)].trim_end_matches('_')
}

/// As `&nbsp;`.
fn is_entity(text: &str) -> bool {
    let name = text.strip_prefix('&');
    name.is_some_and(|name| {
        name.trim_start_matches(|c: char| c.is_ascii_lowercase()).starts_with(';')
    })
}

/// Whether `@key` is a mention after this character, and no part of an address or a path.
pub fn can_follow(before: Option<char>, key: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    before.is_none_or(|c| !is_word(c) && (label_kind(key).is_some() || !"/.-+:=@".contains(c)))
}

/// Chinese and Japanese put no spaces between words.
fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}'
}

/// The length of what follows a `[`, up to its `]`.
pub fn bracket_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in unquoted(text) {
        match c {
            '[' if depth == MAX_DEPTH => return None,
            '[' => depth += 1,
            ']' if depth == 0 => return Some(at),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The items of a whole mention, with ranges and spans in `text`. None if a part of it has no key.
pub fn items(text: &str) -> Option<Vec<Mentioned<Range<usize>>>> {
    let mut items = Vec::new();
    let mut listed = Vec::new();
    if text.starts_with('[') {
        listed = parts(text, 1);
    } else {
        let at = text.find('@')?;
        let key_end = at + key(&text[at..])?.1;
        let mut own = key_end..key_end;
        if let Some(open) = text[key_end..].find('[') {
            listed = parts(text, key_end + open + 1);
            if signs(text, listed[0].clone()).is_empty() {
                own = listed.remove(0);
            }
        }
        items.push(keyed(text, 0..at, own)?);
    }
    for part in listed {
        items.extend(items_of_part(text, part)?);
    }
    Some(items)
}

/// From `start` to the closing bracket, split at each semicolon and at a comma between two keys.
fn parts(text: &str, start: usize) -> Vec<Range<usize>> {
    let inside = &text[start..text.len() - 1];
    let starts_item = |rest: &str| rest.trim_start_matches([' ', '\n', '>', '-']).starts_with('@');
    let (mut parts, mut from, mut entity_end) = (Vec::new(), start, 0);
    // Until then a comma belongs to a prefix, as in "see, e.g., @a".
    let mut has_item = start > 1 && locator::parse(inside).0.is_some();
    for (at, c) in marks(inside) {
        if c == '&' && is_entity(&inside[at..]) {
            entity_end = at + inside[at..].find(';').unwrap_or(0);
        }
        has_item |= c == '@' && is_sign(inside, at);
        if (c == ';' && at != entity_end)
            || (c == ',' && has_item && starts_item(&inside[at + 1..]))
        {
            has_item = false;
            parts.push(from..start + at);
            from = start + at + 1;
        }
    }
    parts.push(from..text.len() - 1);
    parts
}

/// In `@a, p. 3 and @b`, the words between two keys lead up to the second.
fn items_of_part(text: &str, part: Range<usize>) -> Option<Vec<Mentioned<Range<usize>>>> {
    let signs = signs(text, part.clone());
    let mut items: Vec<Mentioned<Range<usize>>> = Vec::new();
    for (index, &at) in signs.iter().enumerate() {
        let mut from = part.start;
        if let Some(previous) = items.last_mut() {
            from = previous.after.start;
            previous.after = from..from;
        }
        let end = signs.get(index + 1).copied().unwrap_or(part.end);
        let mut item = keyed(text, from..at, at + key(&text[at..end])?.1..end)?;
        if index > 0 && !item.before.is_empty() {
            item.runs_on = true;
            item.before.start = from;
        }
        items.push(item);
    }
    (!items.is_empty()).then_some(items)
}

/// Where the keys of `part` start.
fn signs(text: &str, part: Range<usize>) -> Vec<usize> {
    let words = &text[part.clone()];
    let signs = marks(words).filter(|&(at, c)| c == '@' && is_sign(words, at));
    signs.map(|(at, _)| part.start + at).collect()
}

/// Whether the `@` at `at` starts a key, and is not in an address or in emphasis.
fn is_sign(text: &str, at: usize) -> bool {
    let before = text[..at].strip_suffix('-').unwrap_or(&text[..at]).chars().next_back();
    before.is_none_or(|c| c.is_whitespace() || ">;,~".contains(c) || is_close(c))
        && key(&text[at..]).is_some()
}

/// Whether a key follows this character with no space, as in `@fig-a–@fig-c`.
fn is_close(c: char) -> bool {
    "(-–—".contains(c) || is_unspaced(c)
}

/// The item whose `@` comes right after `lead`.
fn keyed(text: &str, lead: Range<usize>, after: Range<usize>) -> Option<Mentioned<Range<usize>>> {
    let (key, length) = key(&text[lead.end..])?;
    let before = text[lead.clone()].strip_suffix('-').unwrap_or(&text[lead.clone()]);
    let before_end = lead.start + before.len();
    let words = locator::without_spaces_at_end(before);
    let words_end = lead.start + words.len();
    let (locator, taken) = match label_kind(key) {
        Some(_) => (None, 0),
        None => locator::parse(&text[after.clone()]),
    };
    let after_start = after.start + taken;
    Some(Mentioned {
        runs_on: false,
        before: words_end - words.trim_start().len()..words_end,
        is_close: before.ends_with(is_close),
        key: key.to_string(),
        typed: text[before_end..lead.end + length].to_string(),
        locator,
        after: after_start..after_start + text[after_start..after.end].trim_end().len(),
        short: before_end < lead.end,
        span: (lead.end..lead.end + length).into(),
    })
}

/// The characters of [`unquoted`] that stand in no inner brackets.
fn marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    unquoted(text).filter(move |&(_, c)| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    })
}

/// The characters that are not escaped, and stand outside code, maths and web addresses.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut skip_to = 0;
    text.char_indices().filter(move |&(at, c)| {
        if at < skip_to {
            return false;
        }
        let rest = &text[at + c.len_utf8()..];
        let last = match c {
            '\\' => Some(0),
            '`' => rest.find('`'),
            // As in prose, the dollar of "$5" starts no formula.
            '$' => rest.find('$').filter(|&end| !rest[..end].ends_with([' ', '\n'])),
            ':' if rest.starts_with("//") => {
                let address = rest.split([' ', '\n', '[', ']', ')', '>']).next();
                address.map(|address| address.trim_end_matches([';', ',']).len() - 1)
            }
            _ => None,
        };
        skip_to = last.map_or(0, |last| at + last + 2);
        last.is_none()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> Vec<String> {
        let part = |item: Mentioned<Range<usize>>| {
            let locator = item.locator.map(|locator| locator.value).unwrap_or_default();
            [&text[item.before], &item.typed, &locator, &text[item.after]].join("|")
        };
        items(text).unwrap().into_iter().map(part).collect()
    }

    #[test]
    fn a_key_ends_before_the_punctuation_of_its_sentence() {
        let key = |text| key(text).map(|(key, _)| key);
        assert_eq!(key("@fig-a.b."), Some("fig-a.b"));
        assert_eq!(key("@a_"), Some("a"));
        assert_eq!(key("@A&A&nbsp;b"), Some("A&A"));
        assert_eq!(key("@{a...b}."), Some("a...b"));
        assert_eq!(key("@name@host"), None);
    }

    #[test]
    fn a_comma_parts_items_only_before_a_key() {
        assert_eq!(parts("[see @a, ch. 3, -@b]"), ["see|@a||, ch. 3", "|-@b||"]);
        assert_eq!(parts("[@a, 3, $f(x; y)$ `@b`]"), ["|@a|3|, $f(x; y)$ `@b`"]);
        assert_eq!(parts("[@a; see, e.g., @b]"), ["|@a||", "see, e.g.,|@b||"]);
        assert_eq!(parts("@a [p. 3, @b]"), ["|@a|3|", "|@b||"]);
        assert!(items("[@a; no key]").is_none());
    }

    #[test]
    fn brackets_after_a_key_are_its_own() {
        assert_eq!(parts("@a [p. 3; also @b]"), ["|@a|3|", "also|@b||"]);
        assert_eq!(parts("-@a [see @b]"), ["|-@a||", "see|@b||"]);
    }

    #[test]
    fn words_between_two_keys_lead_up_to_the_second() {
        assert_eq!(parts("[@a, p. 3, and -@b [4]]"), ["|@a|3|", ", and|-@b|| [4]"]);
        assert_eq!(parts("[[x; @y] me@z, @a]"), ["[x; @y] me@z,|@a||"]);
    }
}
