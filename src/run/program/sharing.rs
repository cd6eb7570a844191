//! Whether a post may be compiled in one crate with others.
//!
//! Its place in the crate is in the names of its types, its module and its file, and its trait impls
//! hold in the whole crate. A post that could learn the one or spread the other is compiled alone.

use super::tokens::Tokens;
use crate::post::Dependency;
use std::collections::HashSet;

/// Words by which code could notice, or disturb, other posts in the same crate.
const REVEALING: [&str; 18] = [
    "PhantomData",
    "MaybeUninit",
    "type_name",
    "type_name_of_val",
    "TypeId",
    "type_id",
    "module_path",
    "Location",
    "Backtrace",
    "set_hook",
    "current_exe",
    "crate",
    "super",
    "macro_export",
    "unsafe",
    "global_allocator",
    "option_env",
    "include_str",
];

/// Macros that do the same, whose names are also common for variables and modules.
const REVEALING_MACROS: [&str; 4] = ["env", "file", "include", "include_bytes"];

/// Where a path starts if it leads to no declared crate, besides the post's own modules.
const BUILT_IN: &str = "std core alloc docbuild nalgebra self bool char str f32 f64 \
    i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub fn can_share_crate(code: &[&Tokens], dependencies: &[Dependency]) -> bool {
    let declared = |keywords: &[&str]| -> HashSet<_> {
        let pairs = code.iter().flat_map(|tokens| tokens.words.windows(2));
        pairs.filter(|pair| keywords.contains(&pair[0])).map(|pair| pair[1]).collect()
    };
    let (own, modules) = (declared(&["struct", "enum", "union", "trait"]), declared(&["mod"]));
    let has = |wanted: fn(&str) -> bool| code.iter().flat_map(|it| &it.words).any(|it| wanted(it));
    // nalgebra's views and iterators print the name of their entries' type, which may be the post's.
    let may_define_entry = !own.is_empty()
        && has(|word| word == "PartialEq")
        && has(|word| ["nalgebra", "Matrix", "Vector"].iter().any(|part| word.contains(part)));
    let is_apart = |tokens: &&Tokens| {
        (0..tokens.words.len()).any(|index| {
            reveals(tokens, index)
                || spreads_impl(tokens, index, &own)
                || may_name_crate(&tokens.words, index, dependencies, &modules)
        })
    };
    !may_define_entry && !code.iter().any(is_apart)
}

fn reveals(tokens: &Tokens, index: usize) -> bool {
    match (&tokens.words[..index], &tokens.words[index..]) {
        ([.., "["], ["path", ..]) | ([.., ":"], ["dbg", ..]) => true,
        (_, ["use", rest @ ..]) => {
            let imports = rest.split(|word| *word == ";").next().unwrap_or(rest);
            let renames = |pair: &[&str]| REVEALING_MACROS.contains(&pair[0]) && pair[1] == "as";
            let takes_all = matches!(imports, [.., "std", ":", ":", "*"]);
            imports.contains(&"dbg") || takes_all || imports.windows(2).any(renames)
        }
        (_, [name, "!", ..]) if REVEALING_MACROS.contains(name) => true,
        // A macro may be given the name of another.
        (_, ["$", _, "!", ..]) => true,
        (_, [word, ..]) => REVEALING.contains(word) || word.starts_with("post_"),
        _ => false,
    }
}

/// Whether an impl starts here, of a trait and for a type that other posts can both name.
fn spreads_impl(tokens: &Tokens, index: usize, own: &HashSet<&str>) -> bool {
    let ["impl", ..] = tokens.words[index..] else { return false };
    let end = tokens.next_of(index, &["{", ";", "where", ")"]).unwrap_or(index);
    let header = &tokens.words[index..end];
    let Some(split) = header.iter().rposition(|word| *word == "for") else { return false };
    let is_name = |word: &&&str| word.starts_with(char::is_alphabetic) && **word != "mut";
    let is_own = |name: Option<&&str>| name.is_some_and(|name| own.contains(name));
    let is_for_own = is_own(header[split + 1..].iter().find(is_name));
    // Rust allows another's trait on another's type only with an own type among its arguments.
    !is_for_own && header[split - 1] == ">"
}

/// An outside crate may ask for the name of any type, or the place of any call, that it is given.
/// Its name in code need not be the declared one, so any unknown start of a path counts.
fn may_name_crate(words: &[&str], at: usize, declared: &[Dependency], own: &HashSet<&str>) -> bool {
    let word = words[at];
    if declared.is_empty() || !word.starts_with(char::is_alphabetic) {
        return false;
    }
    let starts_path = match (&words[..at], &words[at + 1..]) {
        ([.., parent, ":", ":"], _)
            if *parent != "use" && parent.ends_with(char::is_alphanumeric) =>
        {
            false
        }
        (_, [":", ":", "<", ..]) => false,
        (_, [":", ":", ..]) | ([.., "use"], _) => true,
        _ => false,
    };
    let is_known = word.starts_with(char::is_uppercase)
        || word == "use"
        || own.contains(word)
        || BUILT_IN.split_whitespace().any(|name| name == word);
    declared.iter().any(|it| it.name.replace('-', "_") == word) || (starts_path && !is_known)
}
