//! Where a post asserts. A test that has assertions must reach one, so each says when it is reached.

use super::edit::{Edit, range_of};
use super::tokens::{Tokens, is_opener};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use syn::visit::{self, Visit};

const REACHED: &str = "::docbuild::cell::harness::reached();";

/// They show their arguments as text, so nothing may be inserted there.
const QUOTING: [&str; 3] = ["show", "dbg", "stringify"];

/// The assertions of one cell that run with the post, and not as it is compiled.
#[derive(Default)]
pub struct Assertions {
    /// The index of the token that names each.
    names: Vec<usize>,
    pub edits: Vec<Edit>,
}

pub fn is_assertion(macro_name: &str) -> bool {
    let name = macro_name.strip_prefix("debug_").unwrap_or(macro_name);
    name == "assert" || name.starts_with("assert_")
}

impl Assertions {
    /// `in_constants` has the words of all the post's constants, and so the macros that they call.
    pub fn find(tokens: &Tokens, is_module: bool, in_constants: &HashSet<&str>) -> Self {
        let (words, mut found) = (&tokens.words, Assertions::default());
        // For each open bracket, whether it holds items, and whether it holds statements.
        let mut around = vec![(is_module, true)];
        let mut index = 0;
        while index < words.len() {
            let (holds_items, is_block) = around.last().copied().unwrap_or((false, false));
            match words[index..] {
                _ if let Some(end) = end_of_constant(tokens, index) => index = end,
                ["macro_rules", "!", name, _, ..] if in_constants.contains(name) => {
                    index = tokens.partner(index + 3).max(index);
                }
                [name, "!", opener, ..] if is_opener(opener) && QUOTING.contains(&name) => {
                    index = tokens.partner(index + 2);
                }
                [name, "!", opener, ..] if is_opener(opener) && is_assertion(name) => {
                    if !holds_items {
                        found.mark(tokens, index, is_block);
                    }
                    index = tokens.partner(index + 2);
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
        let Range { start, end } = tokens.bytes(first, last);
        self.names.push(name);
        // A block would hide the names that an author's own macro binds.
        let starts_statement = is_in_block && matches!(words[..first], [] | [.., ";" | "{" | "}"]);
        if starts_statement && words.get(last + 1) == Some(&";") {
            self.edits.push(Edit::insert(start, REACHED));
        } else {
            self.edits
                .extend([Edit::insert(start, format!("{{ {REACHED}")), Edit::insert(end, "}")]);
        }
    }

    fn any_in(&self, tokens: &Range<usize>) -> bool {
        let first = self.names.partition_point(|&name| name < tokens.start);
        self.names.get(first).is_some_and(|name| tokens.contains(name))
    }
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

pub fn words_in_constants<'a>(tokens: &Tokens<'a>) -> impl Iterator<Item = &'a str> {
    let constants = (0..tokens.words.len()).filter_map(|at| Some(at..end_of_constant(tokens, at)?));
    constants.flat_map(|constant| tokens.words[constant].iter().copied())
}

/// A function, method, closure or macro that a test may call.
pub struct Helper {
    name: String,
    /// The type or trait that it is a method of.
    owner: Option<String>,
    body: Range<usize>,
}

#[derive(Default)]
pub struct FindHelpers {
    pub found: Vec<Helper>,
    owner: Option<String>,
}

impl FindHelpers {
    fn add(&mut self, name: &syn::Ident, owner: Option<String>, body: Range<usize>) {
        self.found.push(Helper { name: name.to_string(), owner, body });
    }
}

impl Visit<'_> for FindHelpers {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !item.attrs.iter().any(|attribute| attribute.path().is_ident("test")) {
            self.add(&item.sig.ident, None, item.block.brace_token.span.join().byte_range());
        }
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let syn::Type::Path(owner) = &*item.self_ty else { return };
        self.owner = owner.path.segments.last().map(|last| last.ident.to_string());
        visit::visit_item_impl(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        let body = item.block.brace_token.span.join().byte_range();
        self.add(&item.sig.ident, self.owner.clone(), body);
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        for member in &item.items {
            if let syn::TraitItem::Fn(method) = member {
                self.add(&method.sig.ident, Some(item.ident.to_string()), range_of(method));
            }
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if let Some(name) = &item.ident {
            self.add(name, None, item.mac.delimiter.span().join().byte_range());
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let pattern = if let syn::Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        if let (syn::Pat::Ident(name), Some(init)) = (pattern, &local.init)
            && let syn::Expr::Closure(closure) = &*init.expr
        {
            self.add(&name.ident, None, range_of(closure));
        }
    }

    fn visit_expr(&mut self, _: &syn::Expr) {}
}

/// A stretch of one cell's code.
#[derive(Clone)]
pub struct Code<'a> {
    pub tokens: &'a Tokens<'a>,
    pub assertions: &'a Assertions,
    pub bytes: Range<usize>,
}

/// The helpers that are in scope, by name, the latest last.
#[derive(Default)]
pub struct Scope<'a>(HashMap<&'a str, Vec<(&'a Helper, Code<'a>)>>);

impl<'a> Scope<'a> {
    pub fn add(&mut self, helpers: &'a [Helper], cell: &Code<'a>) {
        for helper in helpers {
            let code = Code { bytes: helper.body.clone(), ..cell.clone() };
            self.0.entry(&helper.name).or_default().push((helper, code));
        }
    }

    /// Takes back the latest `add`.
    pub fn remove(&mut self, helpers: &'a [Helper]) {
        for helper in helpers {
            self.0.get_mut(&*helper.name).and_then(Vec::pop);
        }
    }

    /// Whether `code`, or a helper that it calls at any remove, has an assertion.
    pub fn asserts(&self, code: Code<'a>) -> bool {
        let (mut waiting, mut seen) = (vec![code], HashSet::new());
        while let Some(Code { tokens, assertions, bytes }) = waiting.pop() {
            let indices = tokens.within(&bytes);
            if assertions.any_in(&indices) {
                return true;
            }
            for (helper, code) in indices.flat_map(|index| self.named_at(&tokens.words, index)) {
                if seen.insert(std::ptr::from_ref(*helper)) {
                    waiting.push(code.clone());
                }
            }
        }
        false
    }

    fn named_at(&self, words: &[&str], index: usize) -> Vec<&(&'a Helper, Code<'a>)> {
        let mut namesakes = self.0.get(words[index]).into_iter().flatten();
        match (&words[..index], words.get(index + 1)) {
            ([.., "."], Some(&"(")) => namesakes.filter(|(it, _)| it.owner.is_some()).collect(),
            ([.., "."], _) => Vec::new(),
            ([.., owner, ":", ":"], _) if owner.starts_with(char::is_uppercase) => {
                let owns = |name: &String| name == owner || *owner == "Self";
                namesakes.filter(|(it, _)| it.owner.as_ref().is_some_and(owns)).collect()
            }
            _ => Vec::from_iter(namesakes.rfind(|(it, _)| it.owner.is_none())),
        }
    }
}
