//! Where a post asserts. A test that has assertions must reach one, so each says when it is reached.

use super::edit::Edit;
use super::tokens::{Tokens, is_opener};
use std::collections::HashSet;
use std::ops::Range;

pub const HARNESS: &str = "::docbuild::cell::harness";
pub const REACHED: &str = "::docbuild::cell::event::Reached";

/// The assertions of one cell that run with the post, and not as it is compiled.
#[derive(Default)]
pub struct Assertions {
    marked: Vec<Assertion>,
    /// The names of those that a macro may show as text, which a mark would change.
    quoted: Vec<usize>,
}

/// By the indices of its tokens.
struct Assertion {
    first: usize,
    name: usize,
    last: usize,
    is_statement: bool,
}

/// What all of a post's cells say of its macros.
pub struct Macros<'a> {
    /// The words of all constants, and so the macros that they call.
    in_constants: HashSet<&'a str>,
    /// Those that may show their arguments as text.
    quoting: HashSet<&'a str>,
}

impl<'a> Macros<'a> {
    pub fn of(cells: &[Tokens<'a>]) -> Self {
        let mut definitions = Vec::new();
        for tokens in cells {
            for index in 0..tokens.words.len() {
                if let ["macro_rules", "!", name, _, ..] = tokens.words[index..] {
                    definitions
                        .push((name, &tokens.words[index..tokens.partner(index + 3).max(index)]));
                }
            }
        }
        let mut quoting = HashSet::from(["show", "dbg", "stringify"]);
        loop {
            let quotes = |word: &&str| quoting.contains(word) || is_assertion(word);
            let next = definitions.iter().position(|(_, body)| body.iter().any(quotes));
            let Some(next) = next else { break };
            quoting.insert(definitions.swap_remove(next).0);
        }
        Macros { in_constants: cells.iter().flat_map(words_in_constants).collect(), quoting }
    }
}

pub fn is_assertion(macro_name: &str) -> bool {
    let name = macro_name.strip_prefix("debug_").unwrap_or(macro_name);
    name == "assert" || name.starts_with("assert_")
}

impl Assertions {
    pub fn find(tokens: &Tokens, is_module: bool, macros: &Macros) -> Self {
        let (words, mut found) = (&tokens.words, Assertions::default());
        // For each open bracket, whether it holds items, and whether it holds statements.
        let mut around = vec![(is_module, true)];
        let mut index = 0;
        while index < words.len() {
            let (holds_items, is_block) = around.last().copied().unwrap_or((false, false));
            match words[index..] {
                _ if let Some(end) = end_of_constant(tokens, index) => index = end,
                ["macro_rules", "!", name, _, ..] if macros.in_constants.contains(name) => {
                    index = tokens.partner(index + 3).max(index);
                }
                [name, "!", opener, ..] if is_opener(opener) && is_assertion(name) => {
                    if !holds_items {
                        found.mark(tokens, index, is_block);
                    }
                    index = tokens.partner(index + 2);
                }
                [name, "!", opener, ..] if is_opener(opener) && macros.quoting.contains(name) => {
                    let end = tokens.partner(index + 2);
                    let asserts = |&at: &usize| is_assertion(words[at]) && words[at + 1] == "!";
                    found.quoted.extend((index..end).filter(asserts));
                    index = end;
                }
                ["(" | "[", ..] => around.push((false, false)),
                ["{", ..] => around.push((matches!(words[..index], [.., "mod", _]), true)),
                [")" | "]" | "}", ..] => drop(around.pop()),
                _ => {}
            }
            index += 1;
        }
        found
    }

    fn mark(&mut self, tokens: &Tokens, name: usize, is_in_block: bool) {
        let (words, last) = (&tokens.words, tokens.partner(name + 2));
        let mut first = name;
        loop {
            first -= match words[..first] {
                [.., "$", _, ":", ":"] => 4,
                [.., root, ":", ":"] if root.starts_with(char::is_alphabetic) => 3,
                [.., ":", ":"] => 2,
                [.., "$"] => 1,
                _ => break,
            };
        }
        let starts_statement = is_in_block && matches!(words[..first], [] | [.., ";" | "{" | "}"]);
        let is_statement = starts_statement && words.get(last + 1) == Some(&";");
        self.marked.push(Assertion { first, name, last, is_statement });
    }

    /// `own` has the tokens of tests' own code. With `threads`, each also says when it fails.
    pub fn edits(&self, tokens: &Tokens, own: &HashSet<usize>, threads: bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for &Assertion { first, name, last, is_statement } in &self.marked {
            let level = if own.contains(&name) { "OwnAssertion" } else { "Assertion" };
            // Watching costs more to compile and to run.
            let is_watched = threads || tokens.words[name] == "assert_near";
            let call = if is_watched {
                format!("let __watch = {HARNESS}::watch({REACHED}::{level});")
            } else {
                format!("{HARNESS}::reached({REACHED}::{level});")
            };
            let Range { start, end } = tokens.bytes(first, last);
            // A block would hide the names that an author's own macro binds.
            if !is_statement {
                edits.extend([Edit::insert(start, format!("{{ {call}")), Edit::insert(end, "}")]);
                continue;
            }
            edits.push(Edit::insert(start, call));
            if is_watched {
                let semicolon = tokens.all[last + 1].range();
                edits.push(Edit::replace(semicolon, "; ::core::mem::drop(__watch);"));
            }
        }
        edits
    }

    pub fn is_at(&self, token: usize) -> bool {
        self.marked.binary_search_by_key(&token, |assertion| assertion.name).is_ok()
    }

    /// Whether one of these tokens names an assertion that cannot say when it is reached.
    pub fn any_quoted(&self, tokens: &Range<usize>) -> bool {
        self.quoted.iter().any(|name| tokens.contains(name))
    }
}

/// The tokens of a test, without the functions and macros that it defines, but with a `main`.
pub fn own_code(tokens: &Tokens, bytes: &Range<usize>) -> Vec<usize> {
    let (Range { start: mut index, end }, mut own) = (tokens.within(bytes), Vec::new());
    while index < end {
        match tokens.words[index..] {
            ["macro_rules", "!", _, _, ..] => index = tokens.partner(index + 3).max(index),
            ["fn", name, ..] if name != "main" && name != "(" => {
                let body = tokens.next_of(index, &["{", ";"]);
                index = body.map_or(index, |body| tokens.partner(body));
            }
            _ => own.push(index),
        }
        index += 1;
    }
    own
}

/// Whether the call that is named at this index ends a statement which does nothing with its value.
pub fn is_dropped(tokens: &Tokens, mut index: usize) -> bool {
    let words = &tokens.words;
    if words.get(tokens.partner(index + 1) + 1) != Some(&";") {
        return false;
    }
    loop {
        let may_start = !["else", "as"].contains(&words[index])
            && words[index].starts_with(|c: char| c.is_alphabetic() || "([_".contains(c));
        match words[..index] {
            [] | [.., ";" | "{"] => return true,
            [.., "}"] if may_start => return true,
            [.., "=" | "return" | "break" | "(" | "["] => return false,
            _ => index = tokens.partner(index - 1).min(index - 1),
        }
    }
}

/// Whether this is the name in `.all(…);` or `.any(…);`, and the call can only be meant as a claim.
pub fn is_dropped_claim(tokens: &Tokens, index: usize) -> bool {
    let (before, from) = tokens.words.split_at(index);
    // An iterator that has a name may be advanced on purpose.
    if !matches!((before, from), ([.., ")", "."], ["all" | "any", "(", "|" | "move", ..]))
        || before.ends_with(&["by_ref", "(", ")", "."])
        || !is_dropped(tokens, index)
    {
        return false;
    }
    let end = tokens.partner(index + 1);
    let closure = &tokens.words[index + 2..end];
    let may_act = closure.contains(&"{")
        || closure.windows(2).any(|pair| pair[1] == "!" && is_assertion(pair[0]));
    let compares = |at: usize| match tokens.words[at - 1..] {
        [_, "=" | "!", "=", ..] => true,
        [before, "<" | ">", after, ..] => before != ":" && after != "(",
        _ => false,
    };
    let outermost = std::iter::successors(Some(index + 2), |&at| Some(tokens.partner(at) + 1));
    let is_last = end + 2 == tokens.words.len();
    !may_act && (is_last || outermost.take_while(|&at| at < end).any(compares))
}

/// The last token of the `const` or `static` item, `const fn` or `const` block that starts here.
fn end_of_constant(tokens: &Tokens, index: usize) -> Option<usize> {
    let (before, from) = tokens.words.split_at(index);
    match (before, from) {
        ([.., "<" | "," | "*" | "raw"], ["const", next, ..]) if *next != "{" => None,
        (_, ["const", "{" | "fn" | "unsafe" | "extern", ..]) => {
            tokens.next_of(index, &["{"]).map(|body| tokens.partner(body))
        }
        (_, ["const" | "static", ..]) => tokens.next_of(index, &[";", "}"]).map(|end| end - 1),
        _ => None,
    }
}

fn words_in_constants<'a>(tokens: &Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let constants = (0..tokens.words.len()).filter_map(|at| Some(at..end_of_constant(tokens, at)?));
    constants.flat_map(|constant| tokens.words[constant].iter().copied())
}
