//! Values that know the name of their type, and the text that they are being written to.

use super::arrange::{Arranger, Audience, Findings};
use super::syntax::{Part, Text};
use super::types::{Shape, Type, mentioned_shapes};
use crate::cell::event::{Page, Value};
use std::cell::RefCell;
use std::fmt::{self, Arguments, Debug, Formatter};

/// Prints as its value does. Under [`describe`] and [`formatted`], its text is then arranged.
pub struct Typed<'a> {
    value: &'a dyn Debug,
    type_name: &'static str,
}

impl<'a> Typed<'a> {
    #[inline]
    pub fn new<T: Debug + ?Sized>(value: &'a &T) -> Self {
        Typed { value, type_name: std::any::type_name::<T>() }
    }
}

impl Debug for Typed<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        arranged(self.type_name, formatter, &|out| self.value.fmt(out))
    }
}

/// Stands for `value.fmt(out)` in an impl written by hand, which `write` does.
pub fn delegate<T: ?Sized>(
    value: &T,
    out: &mut Formatter,
    write: impl Fn(&T, &mut Formatter) -> fmt::Result,
) -> fmt::Result {
    arranged(std::any::type_name::<T>(), out, &|out| write(value, out))
}

fn arranged(
    type_name: &'static str,
    out: &mut Formatter,
    write: &dyn Fn(&mut Formatter) -> fmt::Result,
) -> fmt::Result {
    let start = with_draft(|draft| draft.text.len());
    write(out)?;
    if let Some(start) = start {
        with_draft(|draft| draft.settle(start, type_name, out.precision()));
    }
    Ok(())
}

/// Writes a struct or a variant as a derived `Debug` does. A tuple's fields have no `names`.
pub fn variant(out: &mut Formatter, name: &str, names: &[&str], fields: &[Typed]) -> fmt::Result {
    if names.is_empty() {
        let mut tuple = out.debug_tuple(name);
        return fields.iter().fold(&mut tuple, |tuple, field| tuple.field(field)).finish();
    }
    let mut record = out.debug_struct(name);
    let fields = names.iter().zip(fields);
    fields.fold(&mut record, |record, (name, field)| record.field(name, field)).finish()
}

pub fn describe(value: Typed) -> Value {
    let write = |audience| Draft::write(format_args!("{value:?}"), audience, value.type_name);
    let Draft { text, findings: Findings { doubts, differs }, .. } = write(Audience::Page);
    let (debug, text) =
        if differs { (write(Audience::Record).text, Some(text)) } else { (text, None) };
    Value { debug, type_name: value.type_name.into(), page: Page { text, doubts } }
}

/// The text of `arguments`, with each [`Typed`] in them arranged.
pub fn formatted(arguments: Arguments) -> Page {
    let draft = Draft::write(arguments, Audience::Page, "");
    Page { text: Some(draft.text), doubts: draft.findings.doubts }
}

thread_local! {
    static DRAFT: RefCell<Option<Draft>> = const { RefCell::new(None) };
}

/// `None` outside a draft, as when the author prints a value.
fn with_draft<T>(action: impl FnOnce(&mut Draft) -> T) -> Option<T> {
    DRAFT.try_with(|draft| draft.borrow_mut().as_mut().map(action)).ok().flatten()
}

#[derive(Default)]
struct Draft {
    text: String,
    settled: Vec<Part>,
    audience: Audience,
    findings: Findings,
    /// The name of the whole value's type.
    root: &'static str,
    parsed: Vec<(&'static str, Type, Vec<Shape>)>,
}

impl Draft {
    fn write(arguments: Arguments, audience: Audience, root: &'static str) -> Draft {
        let outer = DRAFT.replace(Some(Draft { audience, root, ..Draft::default() }));
        let written = fmt::write(&mut Sink, arguments);
        let draft = DRAFT.replace(outer).unwrap_or_default();
        written.expect("a value's `fmt` returned an error");
        draft
    }

    /// Arranges the text from `start` on, which a value of the named type has just written.
    fn settle(&mut self, start: usize, type_name: &'static str, precision: Option<usize>) {
        if !self.text[start..].contains(['[', '{']) {
            return;
        }
        let known = self.parsed.iter().position(|(name, ..)| *name == type_name);
        let index = known.unwrap_or_else(|| {
            let shapes = [type_name, self.root].map(mentioned_shapes).concat();
            self.parsed.push((type_name, Type::parse(type_name), shapes));
            self.parsed.len() - 1
        });
        let (_, of, guessed_shapes) = &self.parsed[index];
        let text = Text { text: &self.text, settled: &self.settled };
        let part = text.trimmed(start..self.text.len());
        let (audience, findings) = (self.audience, &mut self.findings);
        let new = Arranger { text, audience, guessed_shapes, precision, findings }.value(&part, of);
        self.settled.truncate(self.settled.partition_point(|inner| inner.start < start));
        self.settled.push(part.start..part.start + new.len());
        self.text.replace_range(part, &new);
    }
}

struct Sink;

impl fmt::Write for Sink {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        with_draft(|draft| draft.text.push_str(text)).ok_or(fmt::Error)
    }
}
