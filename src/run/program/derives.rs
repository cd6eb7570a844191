//! What the derives that docbuild expands itself have in common.

use super::edit::{Edit, range_of};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, GenericParam, Generics, Ident, Token};

/// The edit that takes a trait out of the `#[derive(…)]` among `attributes` that lists it.
pub fn removal(attributes: &[Attribute], is_it: fn(&syn::Path) -> bool) -> Option<Edit> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("derive")).find_map(|derive| {
        let list =
            derive.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok()?;
        let listed = list.pairs().find(|pair| is_it(pair.value()))?;
        Some(Edit::replace(range_of(&listed), ""))
    })
}

/// `impl<…> Trait for Name<…> where …`, with the bounds that a derive gives, and then `more`.
pub fn impl_header(
    code: &str,
    of_trait: &str,
    name: &Ident,
    generics: &Generics,
    more: &[String],
) -> String {
    let text = |syntax: &dyn Spanned| &code[syntax.span().byte_range()];
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for parameter in &generics.params {
        match parameter {
            GenericParam::Lifetime(it) => {
                declared.push(text(it).to_string());
                passed.push(it.lifetime.to_string());
            }
            GenericParam::Const(it) => {
                declared.push(format!("const {}: {}", it.ident, text(&it.ty)));
                passed.push(it.ident.to_string());
            }
            GenericParam::Type(it) => {
                let own = it.bounds.iter().map(|bound| format!(" + {}", text(bound)));
                declared.push(format!("{}: {of_trait}{}", it.ident, own.collect::<String>()));
                passed.push(it.ident.to_string());
            }
        }
    }
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let bounds = clauses.map(|predicate| text(predicate).to_string()).chain(more.iter().cloned());
    let [declared, passed, bounds] =
        [declared, passed, bounds.collect()].map(|list| list.join(", "));
    format!("impl<{declared}> {of_trait} for {name}<{passed}> where {bounds}")
}
