//! Where the author catches a panic on purpose, which then fails no test.

use super::edit::Edit;
use super::tokens::Tokens;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Passes the error of each `catch_unwind` and, with `joins`, of each inspected `join` to the runtime.
pub fn edits(tokens: &Tokens, joins: bool) -> Vec<Edit> {
    let words = &tokens.words;
    let edit = |index: usize| {
        let function = match (&words[..index], &words[index..]) {
            ([.., "."], ["join", "(", ")", ..]) if joins && is_inspected(tokens, index) => {
                "__caught"
            }
            ([.., "." | "fn"], _) => return None,
            (_, ["catch_unwind", "(", ..]) => {
                let uses_threads =
                    |word: &&str| matches!(*word, "scope" | "join") || word.contains("par_iter");
                let arguments = &words[index..tokens.partner(index + 1)];
                if arguments.iter().any(uses_threads) { "__caught_all" } else { "__caught" }
            }
            _ => return None,
        };
        let end = tokens.all[tokens.partner(index + 1)].range().end;
        Some(Edit::insert(end, format!(".map_err(::docbuild::cell::panics::{function})")))
    };
    (0..words.len()).filter_map(edit).collect()
}

/// The text of code as the author wrote it, where a macro has quoted it with those edits.
pub fn unedited(quoted: String) -> String {
    static EDIT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\s*\.\s*map_err\s*\(\s*::\s*docbuild[\s:\w]*__caught(_all)?\s*\)").unwrap()
    });
    if quoted.contains("__caught") { EDIT.replace_all(&quoted, "").into() } else { quoted }
}

/// Whether the result of this `join()` is neither unwrapped nor thrown away.
fn is_inspected(tokens: &Tokens, join: usize) -> bool {
    let words = &tokens.words;
    let mut after = join + 3;
    if matches!(words[after..], [".", "unwrap" | "expect", ..] | ["?", ..]) {
        return false;
    }
    while let [
        ".",
        "ok" | "err" | "is_ok" | "is_err" | "unwrap_or" | "unwrap_or_default",
        "(",
        ..,
    ] = words[after..]
    {
        after = tokens.partner(after + 2) + 1;
    }
    match words[after..] {
        [")", ..] => !words[..tokens.partner(after)].ends_with(&["drop"]),
        [";", ..] => match &words[start_of_statement(tokens, join)..join] {
            ["let", "_", ..] | ["_", ..] => false,
            ["let", name, "=", ..] => words[after..].contains(name),
            ["let" | "return" | "break", ..] => true,
            statement => statement.iter().take_while(|word| **word != "(").any(|word| *word == "="),
        },
        _ => true,
    }
}

fn start_of_statement(tokens: &Tokens, mut index: usize) -> usize {
    while !matches!(tokens.words[..index], [] | [.., ";" | "{" | "}"]) {
        index = tokens.partner(index - 1).min(index - 1);
    }
    index
}
