//! TeX's comments, which KaTeX would copy into a formula's MathML annotation.

use crate::post::Snippet;

/// Where the first comment of `tex` starts.
pub fn comment_start(tex: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += tex[at..].find(['%', '\\'])?;
        if tex[at..].starts_with('%') {
            return Some(at);
        }
        at += 1 + command_length(&tex[at + 1..]);
    }
}

/// The length of what follows a backslash, with an argument in which `%` is a character.
fn command_length(rest: &str) -> usize {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = &rest[..rest.len() - after.len()];
    let (argument, closer) = match name {
        "" => return rest.chars().next().map_or(0, char::len_utf8),
        "verb" => {
            let mut argument = after.strip_prefix('*').unwrap_or(after).chars();
            let delimiter = argument.next();
            (argument.as_str(), delimiter)
        }
        "url" | "href" | "htmlData" => match after.trim_start().strip_prefix('{') {
            Some(argument) => (argument, Some('}')),
            None => return name.len(),
        },
        _ => return name.len(),
    };
    let Some(closer) = closer else { return name.len() };
    // An argument that is never closed is an error, for KaTeX to report.
    let end = argument.find(closer).map_or(argument.len(), |at| at + closer.len_utf8());
    rest.len() - argument.len() + end
}

/// `tex` without its comments, and whether it ends inside one.
pub fn without_comments(tex: &Snippet) -> (Snippet, bool) {
    let (mut kept, mut from) = (tex.slice(0..0), 0);
    while let Some(start) = comment_start(&tex.text[from..]).map(|at| from + at) {
        kept.push_from(tex, from..start);
        let Some(line_end) = tex.text[start..].find('\n').map(|at| start + at) else {
            return (kept, true);
        };
        // A comment takes its line break with it, but that must still end a command's name.
        let before = &tex.text[from..start];
        let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '@');
        let ends_name = stem.len() < before.len() && stem.ends_with('\\');
        from = if ends_name { line_end } else { line_end + 1 };
    }
    kept.push_from(tex, from..tex.text.len());
    (kept, false)
}

/// As [`without_comments`], for TeX with values between its pieces. A comment drops those too.
pub fn pieces_without_comments(
    pieces: Vec<(Snippet, Option<usize>)>,
) -> Vec<(Snippet, Option<usize>)> {
    let (mut kept, mut in_comment) = (Vec::new(), false);
    for (mut piece, value) in pieces {
        if in_comment {
            let Some(line_end) = piece.text.find('\n') else { continue };
            piece = piece.slice(line_end..piece.text.len());
        }
        (piece, in_comment) = without_comments(&piece);
        kept.push((piece, if in_comment { None } else { value }));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::comment_start;

    #[test]
    fn a_percent_sign_starts_a_comment_unless_a_command_takes_it() {
        assert_eq!(comment_start(r"a % b"), Some(2));
        assert_eq!(comment_start(r"\\% b"), Some(2));
        assert_eq!(comment_start(r"5\% \verb|%| \url{a%20b}"), None);
    }
}
