//! A post's named values as macros, for a paper that is written by hand.

use super::writer::Writer;
use super::{notices, text};
use crate::diagnostic::Span;
use crate::run::Output;
use std::collections::BTreeMap;

const FORMATTERS: [&str; 3] = ["fixed(", "scientific(", "thousands("];
const DIGITS: [&str; 10] =
    ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
/// A longer value is no number or word for a sentence.
const LONGEST: usize = 200;

/// `values.tex`. It has only what the record guards.
pub fn file(out: &mut Writer) -> String {
    let (post, transcript) = (out.inputs.post, out.inputs.transcript);
    let mut in_prose: BTreeMap<String, Vec<(&str, &str, Span)>> = BTreeMap::new();
    for (index, value) in post.values.iter().enumerate().filter(|(_, value)| value.recorded) {
        let expression = value.expression.text.trim();
        if let (Some(name), Some(shown)) = (macro_name(expression), transcript.value(index)) {
            in_prose.entry(name).or_default().push((expression, &shown.text, value.span));
        }
    }
    let mut all: BTreeMap<String, Vec<(&str, &str, Span)>> = BTreeMap::new();
    let cells = post.cells.iter().zip(&transcript.cells);
    for (cell, result) in cells.filter(|(cell, _)| cell.options.record && cell.shows_output()) {
        for (_, output) in &result.outputs {
            if let Output::Shown { expression, value } = output
                && let Some(name) = macro_name(expression)
                && value.text.len() <= LONGEST
            {
                all.entry(name).or_default().push((expression, &value.text, notices::extent(cell)));
            }
        }
    }
    // The prose has each value as the author wants it read.
    all.extend(in_prose);

    let mut file = String::from("% The post's named values, as its record has them.\n");
    for (name, found) in all {
        let (expression, first, origin) = found[0];
        let meaning = if found.iter().all(|(_, text, _)| *text == first) {
            format!("\\textnormal{{{}}}", out.within(Some(origin), |out| text::value(out, first)))
        } else {
            format!(
                "\\GenericError{{}}{{{name} has several values in the post}}{{}}{{Give each a name of its own.}}"
            )
        };
        let expression = expression.replace(|c: char| c.is_control(), " ");
        file += &format!("\\newcommand{{\\{name}}}{{{meaning}}}% {expression}\n");
    }
    file
}

/// `fixed(run.x[0], 2)` gives `valRunXZero`. None for a calculation, which has no name.
fn macro_name(expression: &str) -> Option<String> {
    let argument =
        FORMATTERS.iter().find_map(|call| expression.strip_prefix(call)?.strip_suffix(')'));
    let path = argument.map_or(expression, |inside| inside.split(',').next().unwrap_or(inside));
    let is_path = path.chars().all(|c| c.is_ascii_alphanumeric() || "_.[]()&".contains(c));
    if !is_path || !path.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return None;
    }
    let mut name = String::from("val");
    for word in path.split(|c: char| !c.is_ascii_alphanumeric()) {
        for (index, character) in word.chars().enumerate() {
            match character.to_digit(10) {
                Some(digit) => name += DIGITS[digit as usize],
                None if index == 0 => name.push(character.to_ascii_uppercase()),
                None => name.push(character),
            }
        }
    }
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::macro_name;

    #[test]
    fn a_macro_is_named_after_a_path() {
        assert_eq!(macro_name("fixed(run.x[0], 2)").unwrap(), "valRunXZero");
        assert_eq!(macro_name("grad_norm").unwrap(), "valGradNorm");
        assert_eq!([macro_name("a + b"), macro_name("2"), macro_name("")], [None, None, None]);
    }
}
