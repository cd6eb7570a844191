//! `#[derive(Cache)]`, which lets a cached cell keep a value of the author's own type.
//!
//! It is expanded here, since a crate of macros would double the time that the runtime takes to build.

use super::derives;
use super::edit::{Edit, range_of};
use syn::visit::Visit;
use syn::{Attribute, Fields, Generics, Ident};

const WIRE: &str = "::docbuild::cell::wire::Wire";

pub struct DeriveCache<'a> {
    pub code: &'a str,
    pub edits: Vec<Edit>,
}

impl Visit<'_> for DeriveCache<'_> {
    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        self.expand(&item.attrs, &item.ident, &item.generics, &[("Self".into(), &item.fields)]);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let variants = item.variants.iter().map(|it| (format!("Self::{}", it.ident), &it.fields));
        self.expand(&item.attrs, &item.ident, &item.generics, &Vec::from_iter(variants));
    }
}

impl DeriveCache<'_> {
    fn expand(
        &mut self,
        attributes: &[Attribute],
        name: &Ident,
        generics: &Generics,
        variants: &[(String, &Fields)],
    ) {
        let Some(removal) = derives::removal(attributes, |path| path.is_ident("Cache")) else {
            return;
        };
        let start = range_of(&attributes[0]).start;
        let (mut puts, mut takes) = (String::new(), String::new());
        for (tag, (path, fields)) in variants.iter().enumerate() {
            let members = fields.iter().enumerate().map(|(index, field)| {
                field.ident.as_ref().map_or(index.to_string(), Ident::to_string)
            });
            let (mut bindings, mut put, mut take) = (String::new(), String::new(), String::new());
            for (index, member) in members.enumerate() {
                bindings += &format!("{member}: __field_{index}, ");
                put += &format!("{WIRE}::put(__field_{index}, __out); ");
                take += &format!("{member}: {WIRE}::take(__bytes)?, ");
            }
            puts +=
                &format!("{path} {{ {bindings} }} => {{ {WIRE}::put(&{tag}_u32, __out); {put} }} ");
            takes += &format!("{tag}_u32 => ::core::option::Option::Some({path} {{ {take} }}), ");
        }
        let written = format!(
            "{} {{ \
             fn put(&self, __out: &mut ::std::vec::Vec<u8>) {{ match self {{ {puts} }} }} \
             fn take(__bytes: &mut &[u8]) -> ::core::option::Option<Self> {{ \
             match <u32 as {WIRE}>::take(__bytes)? {{ {takes} _ => ::core::option::Option::None }} }} }} ",
            derives::impl_header(self.code, WIRE, name, generics, &[])
        );
        self.edits.extend([Edit::insert(start, written), removal]);
    }
}
