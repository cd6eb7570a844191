//! A digest of all the code that can reach a cell. No prose, comment or layout changes it.

use super::code::{Code, Names, is_compiled, with_users};
use crate::disk::Digest;
use crate::post::rust;
use crate::post::{Post, Step};
use crate::run::program::statements::Kind;
use crate::run::program::tokens::Tokens;

/// Macros that put the layout of the code into its output.
const QUOTES_CODE: [&str; 3] = ["show", "dbg", "stringify"];
const TELLS_PLACE: [&str; 2] = ["line", "column"];

/// For each cell, a digest of its code and of that of the cells above.
pub fn prefixes(post: &Post) -> Vec<Digest> {
    let mut digest = Digest::default();
    let extend = |cell: &crate::post::Cell| {
        if is_compiled(cell) {
            digest = Digest::of(&(digest, role_in_program(cell), rust::canonical(&cell.code.text)));
        }
        digest
    };
    post.cells.iter().map(extend).collect()
}

fn role_in_program(cell: &crate::post::Cell) -> u8 {
    use crate::post::Role::*;
    match cell.role {
        Run => 0,
        NoRun => 1,
        _ => 2,
    }
}

/// `prefix` is that of the cell at `index`, and `all` has every statement of the post.
pub fn of(post: &Post, index: usize, prefix: Digest, all: &[Code], tokens: &[Tokens]) -> Digest {
    let (visible, below) = all.split_at(all.partition_point(|code| code.index <= index));
    let says = |code: &[Code], word: &str| code.iter().any(|code| code.words().contains(&word));
    let mut more = values_with_effects(post, index, visible);
    more.extend(impls_from_below(visible, below).iter().map(|code| rust::canonical(code.text())));
    more.extend(quoted_code(post, index, tokens));
    // The type of a closure's parameter may be settled below, and is in no type's name.
    let may_change_closure = says(visible, "|") && says(below, "f32");
    // `cfg(test)` holds in all of a post that has a `#[test]` anywhere.
    let may_change_cfg = says(visible, "cfg") && says(below, "test");
    Digest::of(&(prefix, more, may_change_closure, may_change_cfg))
}

/// The values in the prose above that could change something, with the number of cells before each.
fn values_with_effects(post: &Post, index: usize, visible: &[Code]) -> Vec<String> {
    let changes = |code: &&Code| {
        let words = code.words();
        let is_changeable = words.contains(&"mut") && !code.statement.is_item();
        is_changeable || words.iter().any(|word| super::effects::is_state_word(word))
    };
    let changeable =
        with_users(visible.iter().filter(changes).flat_map(Code::names).collect(), visible);
    let (mut values, mut cells) = (Vec::new(), 0);
    for step in &post.steps {
        match *step {
            Step::Cell(cell) if cell == index => break,
            Step::Cell(_) => cells += 1,
            Step::Value(value) => {
                let expression = &post.values[value].expression.text;
                let words = Tokens::new(expression).words;
                let acts = words.iter().any(|word| ["(", "=", "!"].contains(word));
                if acts && words.iter().any(|word| changeable.contains(word)) {
                    values.push(format!("{cells} {}", rust::canonical(expression)));
                }
            }
        }
    }
    values
}

/// An `impl` holds in the whole program, wherever it stands. These are the statements below that
/// have one for a type from above, and the items that those use.
fn impls_from_below<'a>(visible: &[Code<'a>], below: &[Code<'a>]) -> Vec<Code<'a>> {
    let known: Names = visible.iter().flat_map(Code::words).copied().collect();
    let is_type = |code: &&Code| {
        code.words()
            .iter()
            .take_while(|word| **word != "{")
            .any(|word| ["struct", "enum", "trait"].contains(word))
    };
    let later: Names = below
        .iter()
        .filter(is_type)
        .flat_map(Code::names)
        .filter(|name| !known.contains(name))
        .collect();
    let reaches_up = |code: &Code| match &code.statement.kind {
        Kind::Impl(of_trait, of_type) => {
            let header = of_trait.iter().chain([of_type]).flat_map(|bytes| code.words_in(bytes));
            let is_for_later = header.into_iter().any(|word| later.contains(word));
            !is_for_later && (of_trait.is_some() || code.names().any(|name| known.contains(name)))
        }
        // One inside a function, a module or a macro. `impl Trait` as a type has neither word.
        _ => code.words().split(|word| *word == "impl").skip(1).any(|rest| {
            let header = rest.split(|word| ["{", ")", ";"].contains(word)).next().unwrap_or(rest);
            header.contains(&"for")
                || header.first().is_some_and(|first| {
                    *first == "$"
                        || visible.iter().any(|it| {
                            it.statement.is_item() && it.names().any(|name| name == *first)
                        })
                })
        }),
    };
    let mut is_taken: Vec<_> = below.iter().map(reaches_up).collect();
    loop {
        let taken =
            || below.iter().zip(&is_taken).filter(|(_, is_taken)| **is_taken).map(|(code, _)| code);
        let (used, macros): (Names, Names) = (
            taken().flat_map(Code::words).copied().collect(),
            taken()
                .chain(visible)
                .filter(|code| {
                    code.words().starts_with(&["macro_rules"]) && code.words().contains(&"impl")
                })
                .flat_map(Code::names)
                .collect(),
        );
        let joins = |(code, is_taken): (&Code, &bool)| {
            *is_taken
                || code.mentions(&macros)
                || (code.statement.is_item() && code.names().any(|name| used.contains(name)))
        };
        let next: Vec<_> = below.iter().zip(&is_taken).map(joins).collect();
        if next == is_taken {
            return taken().copied().collect();
        }
        is_taken = next;
    }
}

/// The text, as typed, of what is quoted in the output of the cells down to `index`.
fn quoted_code(post: &Post, index: usize, tokens: &[Tokens]) -> Vec<String> {
    let mut quoted = Vec::new();
    for (cell, tokens) in post.cells.iter().zip(tokens).take(index + 1) {
        for (at, [name, bang, _]) in tokens.words.array_windows().enumerate() {
            if *bang == "!" && QUOTES_CODE.contains(name) {
                let call = &tokens.all[at + 2..=tokens.partner(at + 2).max(at + 2)];
                let gaps = call
                    .array_windows()
                    .map(|[a, b]| if a.range().end == b.start { '.' } else { ' ' });
                quoted.push(gaps.collect());
            } else if *bang == "!" && TELLS_PLACE.contains(name) {
                quoted.push(cell.code.text.clone());
            }
        }
    }
    quoted
}
