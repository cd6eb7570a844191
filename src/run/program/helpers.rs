//! The functions, closures and macros that a test may call, and whether they assert.

use super::assertions::{Assertions, HARNESS, REACHED};
use super::edit::{Edit, range_of};
use super::tokens::Tokens;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use syn::visit::Visit;
use syn::{Attribute, Block, Signature};

/// A function, method, closure or macro that a test may call, or a variable that may hide one.
pub struct Helper {
    name: String,
    is_method: bool,
    pub body: Range<usize>,
    /// Its body is a block that may start with a mark.
    is_markable: bool,
}

impl Helper {
    /// Makes it say when it is called, which its name alone cannot tell.
    pub fn mark(&self) -> Option<Edit> {
        let call = format!("{{ {HARNESS}::reached({REACHED}::Function);");
        self.is_markable.then(|| Edit::replace(self.body.start..self.body.start + 1, call))
    }
}

#[derive(Default)]
pub struct FindHelpers {
    pub found: Vec<Helper>,
}

impl FindHelpers {
    fn add(&mut self, name: &syn::Ident, body: Range<usize>) {
        let name = name.to_string();
        self.found.push(Helper { name, is_method: false, body, is_markable: false });
    }

    fn add_function(
        &mut self,
        attributes: &[Attribute],
        of: &Signature,
        body: &Block,
        is_method: bool,
    ) {
        let is_inner = |attribute: &Attribute| matches!(attribute.style, syn::AttrStyle::Inner(_));
        self.found.push(Helper {
            name: of.ident.to_string(),
            is_method,
            body: body.brace_token.span.join().byte_range(),
            is_markable: of.constness.is_none() && !attributes.iter().any(is_inner),
        });
    }
}

impl Visit<'_> for FindHelpers {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !item.attrs.iter().any(|attribute| attribute.path().is_ident("test")) {
            self.add_function(&item.attrs, &item.sig, &item.block, false);
        }
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.add_function(&item.attrs, &item.sig, &item.block, true);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if let Some(block) = &item.default {
            self.add_function(&item.attrs, &item.sig, block, true);
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        if let Some(name) = &item.ident {
            self.add(name, item.mac.delimiter.span().join().byte_range());
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        let pattern = if let syn::Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        let syn::Pat::Ident(name) = pattern else { return };
        match local.init.as_ref().map(|init| &*init.expr) {
            Some(syn::Expr::Closure(closure)) => self.add(&name.ident, range_of(closure)),
            _ => self.add(&name.ident, 0..0),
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

    /// Whether `code`, or a helper that it surely calls at any remove, has an assertion, and all of
    /// those can say when they are reached.
    pub fn asserts(&self, code: Code<'a>) -> bool {
        let (mut waiting, mut seen, mut asserts) = (vec![code], HashSet::new(), false);
        while let Some(Code { tokens, assertions, bytes }) = waiting.pop() {
            let indices = tokens.within(&bytes);
            if assertions.any_quoted(&indices) {
                return false;
            }
            asserts |= indices.clone().any(|index| assertions.is_at(index));
            for (helper, code) in self.called_in(&tokens.words[indices]) {
                if seen.insert(std::ptr::from_ref(*helper)) {
                    waiting.push(code.clone());
                }
            }
        }
        asserts
    }

    /// A name tells what is called only if one helper has it, and these words only ever call it.
    fn called_in(&self, words: &[&str]) -> Vec<&(&'a Helper, Code<'a>)> {
        let mut only_called = HashMap::new();
        for (index, word) in words.iter().enumerate().filter(|(_, it)| self.0.contains_key(**it)) {
            let is_call = matches!(words.get(index + 1), Some(&("(" | "!")))
                && !matches!(words[..index], [.., "." | "fn"] | [.., ":", ":"]);
            *only_called.entry(*word).or_insert(true) &= is_call;
        }
        only_called.retain(|_, is_call| *is_call);
        let only_helper = |name: &str| {
            let mut namesakes = self.0[name].iter().filter(|(helper, _)| !helper.is_method);
            let first = namesakes.next();
            if namesakes.next().is_some() { None } else { first }
        };
        only_called.into_keys().filter_map(only_helper).collect()
    }
}
