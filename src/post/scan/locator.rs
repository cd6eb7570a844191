//! The place in a work that follows its key, by Pandoc's rules: `, pp. 33-35` or `{chap. A-C}`.

use crate::post::model::Locator;

/// CSL's name for each label, and how it is written in English. As in Pandoc, "Table 2" and "eq. 4"
/// are plain words, which no style can drop.
const LABELS: [(&str, &[&str]); 16] = [
    ("page", &["p.", "pp.", "page", "pages"]),
    ("chapter", &["chap.", "chaps.", "chapter", "chapters"]),
    ("section", &["sec.", "secs.", "section", "sections", "§§", "§"]),
    ("figure", &["fig.", "figs.", "figure", "figures"]),
    ("volume", &["vol.", "vols.", "volume", "volumes"]),
    ("paragraph", &["para.", "paras.", "paragraph", "paragraphs", "¶¶", "¶"]),
    ("part", &["pt.", "pts.", "part", "parts"]),
    ("book", &["bk.", "bks.", "book", "books"]),
    ("column", &["col.", "cols.", "column", "columns"]),
    ("folio", &["fol.", "fols.", "folio", "folios"]),
    ("issue", &["no.", "nos.", "issue", "issues"]),
    ("line", &["l.", "ll.", "line", "lines"]),
    ("note", &["n.", "nn.", "note", "notes"]),
    ("opus", &["op.", "opp.", "opus", "opera"]),
    ("verse", &["v.", "vv.", "verse", "verses"]),
    ("sub verbo", &["s.v.", "s.vv.", "sub verbo"]),
];

/// How Markdown, HTML and LaTeX write a space at which no line breaks.
const TIES: [&str; 7] = ["\\ ", "\\\n", "\\,", "~", "&nbsp;", "&#160;", "&thinsp;"];

fn without_spaces_at_start(mut text: &str) -> &str {
    while let Some(rest) = TIES.iter().find_map(|tie| text.trim_start().strip_prefix(tie)) {
        text = rest;
    }
    text.trim_start()
}

pub fn without_spaces_at_end(text: &str) -> &str {
    TIES.iter().find_map(|tie| text.strip_suffix(tie)).unwrap_or(text).trim_end()
}

/// The locator that `text` starts with, and the length that it takes. `{}` says that there is none.
pub fn parse(text: &str) -> (Option<Locator>, usize) {
    let start = without_spaces_at_start(text.strip_prefix(',').unwrap_or(text));
    let (label, value, rest) = match start.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((inside, rest)) => {
            let (label, value) = label(inside.trim()).unwrap_or(("page", inside.trim()));
            (label, value, rest)
        }
        None => {
            let labelled = label(start);
            let (label, after) = labelled.unwrap_or(("page", start));
            match numbers_length(after, labelled.is_some()) {
                0 => return (None, 0),
                length => (label, &after[..length], &after[length..]),
            }
        }
    };
    let length = text.len() - rest.len();
    if value.is_empty() {
        return (None, length);
    }
    let value = TIES.iter().fold(value.to_string(), |value, tie| value.replace(tie, " "));
    let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
    (Some(Locator { label, value, typed: text[..length].into() }), length)
}

/// The label that `text` starts with, and what follows it.
fn label(text: &str) -> Option<(&'static str, &str)> {
    LABELS.iter().find_map(|&(label, spellings)| {
        spellings.iter().find_map(|spelling| {
            let (start, rest) = text.split_at_checked(spelling.len())?;
            let ends = !rest.starts_with(char::is_alphabetic);
            let rest = without_spaces_at_start(rest);
            (ends && start.eq_ignore_ascii_case(spelling)).then_some((label, rest))
        })
    })
}

/// Of the words at the start of `text` that have a digit, or are Roman numerals after a label.
fn numbers_length(text: &str, has_label: bool) -> usize {
    let mut length = 0;
    loop {
        let rest = &text[length..];
        let start = if length == 0 { rest } else { rest.trim_start_matches(',') };
        let start = without_spaces_at_start(start);
        let end = start.find(|c: char| !c.is_alphanumeric() && !"-–.:/()".contains(c));
        let word = start[..end.unwrap_or(start.len())].trim_end_matches(['.', ':']);
        let is_roman =
            |part: &str| !part.is_empty() && part.chars().all(|c| "ivxlcdmIVXLCDM".contains(c));
        let is_number = word.contains(|c: char| c.is_ascii_digit())
            || (has_label && word.split(['-', '–', '.']).all(is_roman));
        if !is_number || word.matches('(').count() != word.matches(')').count() {
            return length;
        }
        length = text.len() - start.len() + word.len();
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    fn parts(text: &str) -> (Option<(&'static str, String)>, &str) {
        let (locator, length) = parse(text);
        (locator.map(|locator| (locator.label, locator.value)), &text[length..])
    }

    #[test]
    fn a_locator_ends_at_the_first_word_that_is_no_number() {
        assert_eq!(parts(", pp. 3-5, 8 and on"), (Some(("page", "3-5, 8".into())), " and on"));
        assert_eq!(parts(" Chapter iv."), (Some(("chapter", "iv".into())), "."));
        assert_eq!(parts("{A-C}, too"), (Some(("page", "A-C".into())), ", too"));
        assert_eq!(parts("{}, 9 years on"), (None, ", 9 years on"));
        for text in [", Theorem 3", ", I think", ", part of it", ", ch. 2"] {
            assert_eq!(parts(text), (None, text));
        }
    }
}
