//! Edits that make the author's `Debug` impls name the types of their fields to the runtime.
//!
//! A matrix prints like any array of arrays, though column by column. The compiler knows which is
//! which, through every alias and type parameter. What the impls print does not change.

use super::derives;
use super::edit::{Edit, range_of};
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Fields, Generics, Ident, Lit, Token};

const DEBUG: &str = "::core::fmt::Debug";
const TYPED: &str = "::docbuild::cell::debug::Typed::new";
const SCALARS: &str =
    "bool char String f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub struct DebugImpls<'a> {
    pub code: &'a str,
    pub edits: Vec<Edit>,
}

/// A struct, or one variant of an enum.
struct Variant<'a> {
    path: String,
    name: &'a Ident,
    fields: &'a Fields,
    attributes: &'a [Attribute],
}

impl Visit<'_> for DebugImpls<'_> {
    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        let only = Variant {
            path: "Self".into(),
            name: &item.ident,
            fields: &item.fields,
            attributes: &[],
        };
        let mut survey = Survey::new(&item.generics);
        survey.visit_item_struct(item);
        self.replace_derive(&item.attrs, &item.ident, &[only], survey);
    }

    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        let variants = item.variants.iter().map(|syn::Variant { ident, fields, attrs, .. }| {
            Variant { path: format!("Self::{ident}"), name: ident, fields, attributes: attrs }
        });
        let mut survey = Survey::new(&item.generics);
        survey.visit_item_enum(item);
        self.replace_derive(&item.attrs, &item.ident, &variants.collect::<Vec<_>>(), survey);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        match &item.trait_ {
            Some((path, _)) if is_debug(path) => {
                WrittenImpl { edits: &mut self.edits, formatter: String::new() }
                    .visit_item_impl(item)
            }
            _ => visit::visit_item_impl(self, item),
        }
    }
}

impl DebugImpls<'_> {
    fn replace_derive(&mut self, of: &[Attribute], name: &Ident, all: &[Variant], survey: Survey) {
        let mut fields = all.iter().flat_map(|variant| variant.fields);
        let is_scalar =
            |field: &syn::Field| SCALARS.split(' ').any(|it| it == self.text(&field.ty));
        if survey.is_special || fields.all(is_scalar) {
            return;
        }
        let Some(derive) = derives::removal(of, is_debug) else { return };
        let (cfgs, arms) = (cfgs(of), all.iter().map(arm).collect::<String>());
        let associated =
            survey.associated.iter().map(|path| format!("{}: {DEBUG}", &self.code[path.clone()]));
        let header = derives::impl_header(
            self.code,
            DEBUG,
            name,
            survey.generics,
            &Vec::from_iter(associated),
        );
        let formatter = "::core::fmt::Formatter<'_>";
        let method = format!("fn fmt(&self, __out: &mut {formatter}) -> ::core::fmt::Result");
        let written = format!("{cfgs}{header} {{ {method} {{ match self {{ {arms} }} }} }}");
        self.edits.extend([Edit::insert(range_of(&of[0]).start, written), derive]);
    }

    fn text(&self, syntax: &impl Spanned) -> &str {
        &self.code[range_of(syntax)]
    }
}

fn arm(Variant { path, name, fields, attributes }: &Variant) -> String {
    let (mut bindings, mut names, mut values) = (String::new(), String::new(), String::new());
    for (index, field) in fields.iter().enumerate() {
        let member = field.ident.as_ref().map_or(index.to_string(), Ident::to_string);
        let cfgs = cfgs(&field.attrs);
        bindings += &format!("{cfgs}{member}: __field_{index}, ");
        names.extend(field.ident.iter().map(|name| format!("{cfgs}\"{}\", ", name.unraw())));
        values += &format!("{cfgs}{TYPED}(&__field_{index}), ");
    }
    let arguments = format!("__out, \"{}\", &[{names}], &[{values}]", name.unraw());
    let cfgs = cfgs(attributes);
    format!("{cfgs}{path} {{ {bindings} }} => ::docbuild::cell::debug::variant({arguments}),")
}

/// A copy of the `cfg`s among `attributes`.
fn cfgs(attributes: &[Attribute]) -> String {
    let cfgs = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let conditions = cfgs.filter_map(|attribute| attribute.meta.require_list().ok());
    conditions.map(|condition| format!("#[cfg({})] ", condition.tokens)).collect()
}

fn is_debug(path: &syn::Path) -> bool {
    let is_std = |segment: &syn::PathSegment| {
        ["std", "core", "fmt", "Debug"].iter().any(|name| segment.ident == name)
    };
    path.segments.iter().all(is_std) && path.segments.last().is_some_and(|it| it.ident == "Debug")
}

/// What a type's definition asks of its `Debug` impl.
struct Survey<'a> {
    generics: &'a Generics,
    /// Where its fields name a type such as `T::Item`.
    associated: Vec<std::ops::Range<usize>>,
    /// It has an attribute that only the derive understands.
    is_special: bool,
}

impl<'a> Survey<'a> {
    fn new(generics: &'a Generics) -> Self {
        Survey { generics, associated: Vec::new(), is_special: false }
    }
}

impl Visit<'_> for Survey<'_> {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is = |name| attribute.path().is_ident(name);
        let arguments = attribute.meta.require_list().map(|list| list.tokens.to_string());
        let has = |word| arguments.as_ref().is_ok_and(|words| words.contains(word));
        // Whether `cfg(test)` holds is settled by other edits, which a copy would miss.
        self.is_special |=
            is("debug") || (is("repr") && has("packed")) || (is("cfg") && has("test"));
    }

    fn visit_fields_unnamed(&mut self, fields: &syn::FieldsUnnamed) {
        // A `cfg` renumbers the fields after it.
        self.is_special |= fields.unnamed.iter().any(|field| !cfgs(&field.attrs).is_empty());
        visit::visit_fields_unnamed(self, fields);
    }

    fn visit_generics(&mut self, _: &Generics) {}

    fn visit_type_path(&mut self, written: &syn::TypePath) {
        let segments = &written.path.segments;
        let starts_at = |parameter: &syn::TypeParam| segments[0].ident == parameter.ident;
        if segments.len() > 1 && self.generics.type_params().any(starts_at) {
            self.associated.push(range_of(written));
        }
        visit::visit_type_path(self, written);
    }
}

/// Wraps what an impl written by hand passes to `.field(…)`, to `fmt`, or to a `{:?}` of `write!`.
struct WrittenImpl<'a> {
    edits: &'a mut Vec<Edit>,
    /// What the impl calls its `Formatter`.
    formatter: String,
}

impl WrittenImpl<'_> {
    fn wrap(&mut self, value: &Expr, opening: &str) {
        let place = range_of(value);
        self.edits.extend([Edit::insert(place.start, opening), Edit::insert(place.end, "))")]);
    }
}

impl Visit<'_> for WrittenImpl<'_> {
    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if let Some(syn::FnArg::Typed(last)) = method.sig.inputs.last()
            && let syn::Pat::Ident(name) = &*last.pat
        {
            self.formatter = name.ident.to_string();
        }
        visit::visit_impl_item_fn(self, method);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        visit::visit_expr_method_call(self, call);
        if let Some(value @ Expr::Reference(_)) = call.args.last()
            && call.method == "field"
            && !is_name(&call.receiver, "self")
        {
            self.wrap(value, &format!("&{TYPED}(&("));
        }
        // The call stays a method call, since it may be that of `Display` or of the type itself.
        if let (Some(out), 1) = (call.args.first(), call.args.len())
            && call.method == "fmt"
            && is_name(out, &self.formatter)
        {
            let (value, out, end) = (range_of(&call.receiver), range_of(out), range_of(call).end);
            self.edits.extend([
                Edit::insert(value.start, "::docbuild::cell::debug::delegate(&("),
                Edit::replace(value.end..out.start, "), "),
                Edit::replace(out.end..end, ", |__value, __out| (*__value).fmt(__out))"),
            ]);
        }
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        visit::visit_expr_call(self, call);
        let (Expr::Path(function), Some(value)) = (&*call.func, call.args.first()) else { return };
        let names = Vec::from_iter(function.path.segments.iter().map(|it| &it.ident));
        if function.qself.is_none()
            && matches!(names[..], [.., owner, name] if owner == "Debug" && name == "fmt")
        {
            self.wrap(value, &format!("&{TYPED}(&&("));
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        static PLACEHOLDER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\{\{|\{(\w*)([^{}]*)\}").unwrap());
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let arguments = Vec::from_iter(arguments.into_iter().flatten());
        let [_, Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. }), values @ ..] =
            &arguments[..]
        else {
            return;
        };
        let format = format.value();
        let writes = call.path.is_ident("write") || call.path.is_ident("writeln");
        let placeholders = PLACEHOLDER.captures_iter(&format);
        let placeholders: Vec<_> = placeholders
            .filter_map(|it| Some((it.get(1)?.as_str(), it.get(2)?.as_str())))
            .collect();
        // With numbered arguments, one value may be written in two ways.
        let is_numbered = |&(name, spec): &(&str, &str)| {
            name.starts_with(char::is_numeric) || spec.contains(['$', '*'])
        };
        if !writes || placeholders.iter().any(is_numbered) {
            return;
        }
        let is_captured = |name: &str| {
            let assigns =
                |value: &Expr| matches!(value, Expr::Assign(it) if is_name(&it.left, name));
            let only_debug =
                placeholders.iter().all(|(it, spec)| *it != name || spec.ends_with('?'));
            !["", "self"].contains(&name) && only_debug && !values.iter().any(assigns)
        };
        let captured = placeholders.iter().map(|(name, _)| *name).filter(|name| is_captured(name));
        let captured = BTreeSet::from_iter(captured);
        let in_order = placeholders.iter().filter(|(name, _)| name.is_empty());
        for ((_, spec), value) in in_order.zip(values) {
            if spec.ends_with('?') && !matches!(value, Expr::Assign(_)) {
                self.wrap(value, &format!("{TYPED}(&&("));
            }
        }
        let end = range_of(&arguments[arguments.len() - 1]).end;
        let pass = |name| Edit::insert(end, format!(", {name} = {TYPED}(&&{name})"));
        self.edits.extend(captured.into_iter().map(pass));
    }
}

fn is_name(expression: &Expr, name: &str) -> bool {
    matches!(expression, Expr::Path(it) if it.path.is_ident(name))
}
