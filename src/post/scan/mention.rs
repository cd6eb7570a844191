//! The grammar of `@key` and `[see @a; @b, ch. 3]`.

use crate::post::model::{Mentioned, label_kind};

/// The key of the `@key` that `text` starts with.
pub fn key(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('@')?;
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_joint =
        |at: usize, c| at > 0 && "-:./+".contains(c) && rest[at + 1..].starts_with(is_word);
    let end = rest.char_indices().find(|&(at, c)| !is_word(c) && !is_joint(at, c));
    // A last underscore ends emphasis.
    let key = rest[..end.map_or(rest.len(), |(at, _)| at)].trim_end_matches('_');
    // `@name@host` is an address.
    (!key.is_empty() && !rest[key.len()..].starts_with('@')).then_some(key)
}

/// Whether `@key` is a mention after this character, and no part of an address or a path.
pub fn can_follow(before: Option<char>, key: &str) -> bool {
    // Chinese and Japanese put no spaces between words.
    let is_word = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
    before.is_none_or(|c| !is_word(c) && (label_kind(key).is_some() || !"/.-+:=@".contains(c)))
}

/// What stands between brackets, if each item has one key. Spans are offsets in `inside`.
pub fn items(inside: &str) -> Option<Vec<Mentioned>> {
    let starts_item = |rest: &str| rest.trim_start_matches([' ', '\n', '>', '-']).starts_with('@');
    let marks = inside.match_indices([';', ',']);
    let ends = marks.filter(|&(at, mark)| mark == ";" || starts_item(&inside[at + 1..]));
    let (mut items, mut start) = (Vec::new(), 0);
    for end in ends.map(|(at, _)| at).chain([inside.len()]) {
        items.push(item(&inside[..end], start)?);
        start = end + 1;
    }
    Some(items)
}

fn item(text: &str, start: usize) -> Option<Mentioned> {
    let at = start + text[start..].find('@')?;
    let key = key(&text[at..])?;
    let (lead, after) = (&text[start..at], &text[at + 1 + key.len()..]);
    let before = lead.strip_suffix('-').unwrap_or(lead);
    let stands_apart = before.chars().next_back().is_none_or(|c| c.is_whitespace() || c == '>');
    (stands_apart && !after.contains('@')).then(|| Mentioned {
        before: before.trim_start().to_string(),
        short: before.len() < lead.len(),
        key: key.to_string(),
        after: after.trim_end().to_string(),
        span: (at..at + 1 + key.len()).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ends_before_the_punctuation_of_its_sentence() {
        assert_eq!(key("@fig-a.b."), Some("fig-a.b"));
        assert_eq!(key("@a_"), Some("a"));
        assert_eq!(key("@name@host"), None);
    }

    #[test]
    fn a_comma_parts_items_only_before_a_key() {
        let found = items("see @a, ch. 3, -@b").unwrap();
        let parts = found.iter().map(|item| (&*item.before, &*item.key, &*item.after, item.short));
        assert_eq!(Vec::from_iter(parts), [("see ", "a", ", ch. 3", false), ("", "b", "", true)]);
        assert!(items("@a; no key").is_none());
    }
}
