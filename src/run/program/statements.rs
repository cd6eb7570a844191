//! A cell's statements at its top level, and the names that each gives to the cells below.

use super::edit::range_of;
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{ImplItem, Item, Stmt};

pub struct Statement {
    pub bytes: Range<usize>,
    pub kind: Kind,
    pub names: Vec<Name>,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// With the bytes of the value that it binds. None if it has no value yet, or may be left out.
    Let(Option<Range<usize>>),
    /// A `static`, or a `thread_local!`.
    Static,
    /// With the bytes of its trait, if it has one, and of its type. Its names are its methods.
    Impl(Option<Range<usize>>, Range<usize>),
    /// Any other item.
    Item,
    Expression,
}

pub struct Name {
    pub text: String,
    /// Where it starts.
    pub at: usize,
    pub is_mut: bool,
}

impl Statement {
    pub fn of(statement: &Stmt) -> Statement {
        let mut names = Names(Vec::new());
        let kind = match statement {
            Stmt::Local(local) => {
                names.visit_pat(&local.pat);
                // In `let … else`, a capital starts the name of a variant.
                if local.init.as_ref().is_some_and(|init| init.diverge.is_some()) {
                    names.0.retain(|name| !name.text.starts_with(char::is_uppercase));
                }
                let is_certain = !local.attrs.iter().any(|it| it.path().is_ident("cfg"));
                match &local.init {
                    Some(init) if is_certain => Kind::Let(Some(range_of(&init.expr))),
                    _ => Kind::Let(None),
                }
            }
            Stmt::Item(item) => names.add_item(item),
            Stmt::Macro(call) if call.mac.path.is_ident("thread_local") => {
                let words = Vec::from_iter(call.mac.tokens.clone());
                for [before, name] in words.array_windows() {
                    if let ("static", proc_macro2::TokenTree::Ident(name)) =
                        (&*before.to_string(), name)
                    {
                        names.add(name);
                    }
                }
                Kind::Static
            }
            Stmt::Macro(_) | Stmt::Expr(..) => Kind::Expression,
        };
        Statement { bytes: range_of(statement), kind, names: names.0 }
    }

    /// Whether it holds in its whole block, and runs nothing.
    pub fn is_item(&self) -> bool {
        !matches!(self.kind, Kind::Let(_) | Kind::Expression)
    }

    pub fn is_let(&self) -> bool {
        matches!(self.kind, Kind::Let(_))
    }
}

struct Names(Vec<Name>);

impl Names {
    fn add(&mut self, name: &syn::Ident) {
        self.0.push(Name { text: name.to_string(), at: range_of(name).start, is_mut: false });
    }

    fn add_item(&mut self, item: &Item) -> Kind {
        match item {
            Item::Static(it) => {
                self.add(&it.ident);
                return Kind::Static;
            }
            Item::Impl(it) => {
                for member in &it.items {
                    match member {
                        ImplItem::Fn(method) => self.add(&method.sig.ident),
                        ImplItem::Const(constant) => self.add(&constant.ident),
                        _ => {}
                    }
                }
                let of_trait = it.trait_.as_ref().map(|(path, _)| range_of(path));
                return Kind::Impl(of_trait, range_of(&it.self_ty));
            }
            Item::Const(it) => self.add(&it.ident),
            Item::Enum(it) => self.add(&it.ident),
            Item::Fn(it) => self.add(&it.sig.ident),
            Item::Macro(it) => it.ident.iter().for_each(|name| self.add(name)),
            Item::Mod(it) => self.add(&it.ident),
            Item::Struct(it) => self.add(&it.ident),
            Item::Trait(it) => self.add(&it.ident),
            Item::Type(it) => self.add(&it.ident),
            Item::Union(it) => self.add(&it.ident),
            Item::Use(it) => self.visit_use_tree(&it.tree),
            _ => {}
        }
        Kind::Item
    }
}

impl Visit<'_> for Names {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let (text, at) = (pattern.ident.to_string(), range_of(&pattern.ident).start);
        self.0.push(Name {
            text,
            at,
            is_mut: pattern.mutability.is_some() && pattern.by_ref.is_none(),
        });
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_use_rename(&mut self, import: &syn::UseRename) {
        self.add(&import.rename);
    }
}
