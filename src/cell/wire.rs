//! Events as bytes, with floats as bits.
//!
//! Both ends come from one release, so the format needs no versions. It is not serde's, whose
//! derive macros would double the time that the runtime takes to build.
//!
//! Only the host reads events. Their `take` is `#[inline]`, so the runtime does not compile it.

use super::event::*;
use crate::figure::{Axis, Legend, Panel, Plot, Series, Style, marks};
use crate::number::Scalar;

#[diagnostic::on_unimplemented(
    message = "a cached cell cannot keep a `{Self}`",
    note = "a struct or an enum of your own needs `#[derive(Cache)]`, and so do the types of its fields"
)]
pub trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    /// Reads one value off the front of `bytes`; `None` if they end first.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (head, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*head))
            }
        }
    )*};
}

macro_rules! structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }
            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some($name { $($field: Wire::take(bytes)?),* })
            }
        }
    )*};
}

macro_rules! enums {
    ($($name:ident { $($tag:literal $variant:ident $(($payload:ident))?),* })*) => {$(
        impl Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $($name::$variant $(($payload))? => {
                        out.push($tag);
                        $($payload.put(out);)?
                    })*
                }
            }
            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match u8::take(bytes)? {
                    $($tag => {
                        $(let $payload = Wire::take(bytes)?;)?
                        Some($name::$variant $(($payload))?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

pub(super) use {enums, numbers, structs};

numbers!(u8, u64, i128, f32, f64);

/// With 64 bits, in WebAssembly too.
impl Wire for usize {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        (*self as u64).put(out);
    }
    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        u64::take(bytes)?.try_into().ok()
    }
}

structs! {
    Message { site, printed, event }
    Site { line, column }
    Failed { cause, message }
    Value { debug, type_name, page }
    Page { text, doubts }
    Doubts { by_columns, sorted }
    Shown { expression, value }
    Inline { exact, display, formatted }
    Asserted { expression, claim }
    Comparison { name, numbers, tolerance }
    Tolerance { ulps, abs, rel }
    Table { columns, rows }
    Column { header, align }
    Control { label, options, range, value, default, whole }
    Content { kind, name, bytes }
    Plot { title, panels, columns }
    Panel { title, x, y, z, right, series, equal_axes, aspect, legend, view }
    Axis { label, range, log, categories, ticks, dates }
    Style { dashed, dotted, thin, markers, reaches_zero, shows_start, color }
}

enums! {
    Event {
        0 Enter(step), 1 Failed(why), 2 Finished, 3 Shown(shown), 4 Inline(inline),
        5 Asserted(asserted), 6 Plot(plot), 7 Table(table), 8 Control(control),
        9 EnterTest(index), 10 Leave(reached), 11 Content(content)
    }
    ContentKind { 0 Svg, 1 Png, 2 Markdown, 3 Html, 4 Download }
    Cause { 0 Panic, 1 Thread, 2 Error, 3 False, 4 Unjudged, 5 ThreadAssertion }
    Reached { 0 Nothing, 1 Function, 2 Assertion, 3 OwnAssertion }
    Claim { 0 Held(value), 1 Reference(comparison) }
    Legend { 0 Below, 1 Inside, 2 AtEnds, 3 Hidden }
    Scalar { 0 Integer(n), 1 Single(x), 2 Double(x) }
}

/// A mark travels as its datasets: its own columns, then each of its properties.
impl Wire for Series {
    fn put(&self, out: &mut Vec<u8>) {
        self.label.put(out);
        self.style.put(out);
        self.on_right.put(out);
        self.method.put(out);
        let datasets = self.datasets();
        datasets.len().put(out);
        for data in datasets {
            data.name.to_owned().put(out);
            data.columns.len().put(out);
            for column in data.columns {
                column.len().put(out);
                // The bits of a NaN depend on the processor, and nothing shows them.
                column.iter().for_each(|x| if x.is_nan() { f64::NAN } else { *x }.put(out));
            }
        }
    }
    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (label, style) = Wire::take(bytes)?;
        let (on_right, method) = Wire::take(bytes)?;
        let properties = usize::take(bytes)?.checked_sub(1)?;
        let kind = marks::named(&String::take(bytes)?)?;
        let mut mark = (kind.read)(Wire::take(bytes)?);
        for _ in 0..properties {
            mark = mark.with_property(&String::take(bytes)?, Wire::take(bytes)?)?;
        }
        Some(Series { label, mark, style, on_right, method })
    }
}

impl Wire for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(u8::take(bytes)? != 0)
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        out.extend_from_slice(self.as_bytes());
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let length = usize::take(bytes)?;
        String::from_utf8(bytes.split_off(..length)?.to_vec()).ok()
    }
}

impl Wire for Bytes {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.len().put(out);
        out.extend_from_slice(&self.0);
    }
    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let length = usize::take(bytes)?;
        Some(Bytes(bytes.split_off(..length)?.to_vec()))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|item| item.put(out));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|item| item.put(out));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(if bool::take(bytes)? { Some(T::take(bytes)?) } else { None })
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}
