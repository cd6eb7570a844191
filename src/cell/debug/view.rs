//! The entries of a view of a matrix, for which nalgebra's `Debug` prints only an address.

use super::syntax::{Part, Text};
use super::types::View;
use nalgebra::Complex;
use std::fmt::Debug;

/// The entries column by column, and how many rows they make.
///
/// # Safety
/// `part` is the `Debug` text of a view of the type `view`, which is still borrowed.
pub unsafe fn entries(
    text: &Text,
    part: &Part,
    view: &View,
    precision: Option<usize>,
) -> Option<(Vec<String>, usize)> {
    let fields = text.only_group(part, b'{')?.items;
    let field = |index: usize, name: &str| {
        let (key, value) = text.pair(fields.get(index)?)?;
        (text.get(&key) == name).then_some(value)
    };
    let address = text.get(&field(0, "ptr")?).strip_prefix("0x")?;
    let address = usize::from_str_radix(address, 16).ok()?;
    let pair = |index, name| Some(text.only_group(&field(index, name)?, b'(')?.items);
    let printed = [pair(1, "shape")?, pair(2, "strides")?].concat();
    let size =
        |index: usize| view.constants[index].or_else(|| dimension(text, printed.get(index)?));
    let (rows, columns, down, across) = (size(0)?, size(1)?, size(2)?, size(3)?);
    let read = reader(&view.entry)?;
    let offsets =
        (0..columns).flat_map(|column| (0..rows).map(move |row| row * down + column * across));
    // SAFETY: these are the offsets at which the view itself finds its entries.
    Some((offsets.map(|offset| unsafe { read(address, offset, precision) }).collect(), rows))
}

/// The number in `Dyn(3)`.
pub fn dimension(text: &Text, part: &Part) -> Option<usize> {
    text.get(text.only_group(part, b'(')?.items.first()?).parse().ok()
}

type Reader = unsafe fn(usize, usize, Option<usize>) -> String;

fn reader(entry: &str) -> Option<Reader> {
    macro_rules! among {
        ($($number:ty),*) => { [$((std::any::type_name::<$number>(), read::<$number> as Reader)),*] };
    }
    let readers = among! {
        f64, f32, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, bool, char,
        Complex<f64>, Complex<f32>
    };
    readers.into_iter().find(|(name, _)| *name == entry).map(|(_, read)| read)
}

/// # Safety
/// There is a `T` at `offset` places from `address`.
unsafe fn read<T: Debug>(address: usize, offset: usize, precision: Option<usize>) -> String {
    let entry = unsafe { &*std::ptr::with_exposed_provenance::<T>(address).add(offset) };
    match precision {
        Some(digits) => format!("{entry:.digits$?}"),
        None => format!("{entry:?}"),
    }
}
