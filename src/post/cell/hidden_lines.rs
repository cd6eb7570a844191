//! rustdoc's hidden lines: those that start with `# ` run, but are not shown.

use crate::post::Snippet;
use crate::post::syntax::rust::{self, TokenKind};

/// The code to run, without the `#` marks; and the code to show, without the hidden lines.
pub fn split(text: &Snippet) -> (Snippet, String) {
    let literals = rust::tokens(&text.text).filter(|t| matches!(t.kind, TokenKind::Literal { .. }));
    let mut literals = literals.map(|token| token.range()).peekable();
    let (mut code, mut visible) = (Snippet::default(), String::new());
    let mut is_hidden = false;
    for (start, line) in text.lines() {
        while literals.next_if(|literal| literal.end <= start).is_some() {}
        // A line within a string has no mark, and is hidden if the string's first line is.
        let in_literal = literals.peek().is_some_and(|literal| literal.start < start);
        let (indent, words) = line.split_at(line.len() - line.trim_start().len());
        if !in_literal {
            is_hidden = words == "#" || words.strip_prefix('#').is_some_and(starts_with_space);
        }
        // `##` stands for a `#` that hides nothing.
        let has_mark = !in_literal && (is_hidden || words.starts_with("##"));
        let from = if has_mark { start + indent.len() + 1 } else { start };
        code.push_from(text, from..start + line.len());
        if !is_hidden {
            visible.push_str(indent);
            visible.push_str(if has_mark { &words[1..] } else { words });
        }
    }
    (code, visible.trim_start_matches('\n').trim_end().to_string())
}

fn starts_with_space(text: &str) -> bool {
    text.starts_with(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_and_visible(text: &str) -> [String; 2] {
        let (code, visible) = split(&Snippet::new(text, 0));
        [code.text, visible]
    }

    #[test]
    fn a_marked_line_runs_and_is_not_shown() {
        assert_eq!(code_and_visible("# a;\n#[b]\n##[c]"), [" a;\n#[b]\n#[c]", "#[b]\n#[c]"]);
    }

    #[test]
    fn a_line_within_a_string_has_no_mark() {
        assert_eq!(code_and_visible("\"a\n# b\""), ["\"a\n# b\"", "\"a\n# b\""]);
    }
}
