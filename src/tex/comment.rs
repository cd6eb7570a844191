//! Where a `%` starts a comment.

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
