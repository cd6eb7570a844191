//! Small pieces of wording that messages share.

/// The closest of `known`, if `word` is one slip from it, or two for a long word.
pub fn near_miss<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(word.len()) <= 4)
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(slips, name)| *slips <= if name.len() >= 8 { 2 } else { 1 })
        .min()
        .map(|(_, name)| name)
}

/// "1 post", "2 posts".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text`, with its middle cut out if it has more than `limit` characters.
pub fn shortened(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_string();
    }
    let head: String = text.chars().take(limit * 3 / 4).collect();
    let tail: String = text.chars().skip(length - limit / 4).collect();
    format!("{head} … {tail}")
}
