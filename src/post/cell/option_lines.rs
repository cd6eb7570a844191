//! The `//|` lines at the top of a cell.

use crate::diagnostic::near_miss;
use crate::post::settings::cell_options;
use crate::post::syntax::rust::{self, TokenKind};
use crate::post::syntax::yaml;
use crate::post::{Problems, Snippet};

/// The YAML of the `//|` lines at the top, and where the code starts.
pub fn split(text: &Snippet) -> (Snippet, usize) {
    let mut yaml = Snippet::default();
    for (start, line) in text.lines() {
        let end = start + line.len();
        match option_in(line) {
            Some(option) => yaml.push_from(text, end - option.len()..end),
            None if line.trim().is_empty() => {}
            None => return (yaml, start),
        }
    }
    (yaml, text.text.len())
}

/// Quarto's `#|` and a formatter's `// |` are taken too: as code they would be lost.
fn option_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let spaced = || line.strip_prefix("// |").filter(|rest| names_option(rest));
    let option = line.strip_prefix("//|").or_else(|| line.strip_prefix("#|")).or_else(spaced)?;
    Some(option.strip_prefix([' ', '\t']).unwrap_or(option))
}

pub fn refuse_below_code(code: &Snippet, problems: &mut Problems) {
    for token in rust::tokens(&code.text).filter(|token| token.kind == TokenKind::LineComment) {
        if token.text.strip_prefix("//|").is_some_and(names_option) {
            let hint = "move it to the top of the cell";
            problems.add(code.span(token.range()), "an option below code has no effect", hint);
        }
    }
}

/// Whether `text` sets an option, and is not, say, a closure that has been commented out.
fn names_option(text: &str) -> bool {
    yaml::key_of(text).is_some_and(|(key, _)| near_miss(key, cell_options::keys()).is_some())
}

#[cfg(test)]
mod tests {
    use super::option_in;

    #[test]
    fn a_spaced_mark_needs_a_known_key() {
        assert_eq!(option_in("  //| any: 1"), Some("any: 1"));
        assert_eq!(option_in("#| echo: false"), Some("echo: false"));
        assert_eq!(option_in("// | echo: false"), Some("echo: false"));
        assert_eq!(option_in("// |x: f64| x"), None);
    }
}
