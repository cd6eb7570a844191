//! Numbers of any primitive type, and ways to write them in prose.

use super::event::Scalar;
use nalgebra::{Dim, Matrix, RawStorage};
use std::fmt;

/// A primitive number, or a reference to one.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number")]
pub trait Number {
    fn scalar(&self) -> Scalar;

    #[inline]
    fn to_f64(&self) -> f64 {
        self.scalar().to_f64()
    }
}

/// A number, or numbers in a list, tuple or matrix: what `assert_ref!` takes.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a number, or a list of numbers")]
pub trait Numbers {
    /// Appends them in reading order.
    fn flatten(&self, out: &mut Vec<Scalar>);
}

macro_rules! primitives {
    ($($variant:ident: $($number:ty),*;)*) => {$($(
        impl Number for $number {
            #[inline]
            fn scalar(&self) -> Scalar {
                Scalar::$variant((*self).try_into().expect("the number is below 2^127"))
            }
        }
        impl Numbers for $number {
            fn flatten(&self, out: &mut Vec<Scalar>) {
                out.push(self.scalar());
            }
        }
    )*)*};
}

primitives! {
    Integer: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    Single: f32;
    Double: f64;
}

impl<T: Number + ?Sized> Number for &T {
    #[inline]
    fn scalar(&self) -> Scalar {
        (**self).scalar()
    }
}

impl<T: Numbers + ?Sized> Numbers for &T {
    fn flatten(&self, out: &mut Vec<Scalar>) {
        (**self).flatten(out);
    }
}

impl<T: Numbers> Numbers for [T] {
    fn flatten(&self, out: &mut Vec<Scalar>) {
        for item in self {
            item.flatten(out);
        }
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn flatten(&self, out: &mut Vec<Scalar>) {
        self[..].flatten(out);
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn flatten(&self, out: &mut Vec<Scalar>) {
        self[..].flatten(out);
    }
}

impl<T: Numbers, R: Dim, C: Dim, S: RawStorage<T, R, C>> Numbers for Matrix<T, R, C, S> {
    fn flatten(&self, out: &mut Vec<Scalar>) {
        for row in 0..self.nrows() {
            (0..self.ncols()).for_each(|column| self[(row, column)].flatten(out));
        }
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: Numbers),*> Numbers for ($($item,)*) {
            fn flatten(&self, out: &mut Vec<Scalar>) {
                $(self.$index.flatten(out);)*
            }
        }
    )*};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

#[inline]
pub fn collect(numbers: impl IntoIterator<Item: Number>) -> Vec<f64> {
    let mut all = Vec::new();
    for number in numbers {
        all.push(number.to_f64());
    }
    all
}

/// `n` evenly spaced numbers, from exactly `a` to exactly `b`, as NumPy computes them.
pub fn linspace(a: f64, b: f64, n: usize) -> Vec<f64> {
    let step = (b - a) / (n as f64 - 1.0);
    let point = |k| match k {
        0 => a,
        _ if k + 1 == n => b,
        _ => k as f64 * step + a,
    };
    (0..n).map(point).collect()
}

/// A number written for readers. Its `Debug` text, which the record keeps, is the exact number.
#[derive(Clone)]
pub struct Formatted {
    exact: Scalar,
    text: String,
}

/// `22962` as `22,962`. A float is rounded to a whole number.
pub fn thousands(number: impl Number) -> Formatted {
    Formatted::new(number.scalar(), ",.0")
}

/// `0.000107` with one decimal as `1.1 × 10⁻⁴`.
pub fn scientific(number: impl Number, decimals: usize) -> Formatted {
    Formatted::new(number.scalar(), &format!(".{decimals}e"))
}

/// `3.14159` with two decimals as `3.14`.
pub fn fixed(number: impl Number, decimals: usize) -> Formatted {
    Formatted::new(number.scalar(), &format!(".{decimals}"))
}

impl Formatted {
    fn new(exact: Scalar, format: &str) -> Self {
        let format = Format::parse(format).expect("a valid format");
        Formatted { exact, text: format.apply(exact) }
    }
}

impl fmt::Display for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.exact)
    }
}

/// A number format, spelt `[,][.DECIMALS][e]`.
#[derive(Clone, Copy)]
pub(super) struct Format {
    grouped: bool,
    decimals: Option<usize>,
    scientific: bool,
}

impl Format {
    pub(super) fn parse(spec: &str) -> Option<Self> {
        let rest = spec.strip_prefix(',').unwrap_or(spec);
        let rest = rest.strip_suffix('e').unwrap_or(rest);
        let decimals = match rest {
            "" => None,
            _ => Some(rest.strip_prefix('.')?.parse::<u16>().ok()?.into()),
        };
        Some(Format { grouped: spec.starts_with(','), decimals, scientific: spec.ends_with('e') })
    }

    pub(super) fn apply(self, number: Scalar) -> String {
        let x = number.to_f64();
        let text = match (self.decimals, self.scientific, number) {
            (Some(decimals), true, _) => format!("{x:.decimals$e}"),
            (None, true, _) => format!("{x:e}"),
            (None, false, _) | (Some(0), false, Scalar::Integer(_)) => number.to_string(),
            (Some(decimals), false, _) => format!("{x:.decimals$}"),
        };
        match text.split_once('e') {
            Some((mantissa, exponent)) => format!("{mantissa} × 10{}", superscript(exponent)),
            None if self.grouped => group_digits(&text),
            None => text,
        }
    }
}

/// The characters of an exponent, plain and raised.
pub const SUPERSCRIPTS: [(char, char); 11] = [
    ('-', '⁻'),
    ('0', '⁰'),
    ('1', '¹'),
    ('2', '²'),
    ('3', '³'),
    ('4', '⁴'),
    ('5', '⁵'),
    ('6', '⁶'),
    ('7', '⁷'),
    ('8', '⁸'),
    ('9', '⁹'),
];

fn superscript(exponent: &str) -> String {
    let raise = |c| SUPERSCRIPTS.iter().find(|(plain, _)| *plain == c).map_or(c, |pair| pair.1);
    exponent.chars().map(raise).collect()
}

fn group_digits(number: &str) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(number.starts_with('-'));
    let mut end = number.find('.').unwrap_or(number.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}
