//! Numbers of any primitive type, as figures, tables and assertions take them.

pub mod format;

use nalgebra::{Dim, Matrix, RawStorage};

#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl Scalar {
    pub fn to_f64(self) -> f64 {
        match self {
            Scalar::Integer(n) => n as f64,
            Scalar::Single(x) => x.into(),
            Scalar::Double(x) => x,
        }
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Scalar::Integer(n) => write!(f, "{n}"),
            Scalar::Single(x) => write!(f, "{x:?}"),
            Scalar::Double(x) => write!(f, "{x:?}"),
        }
    }
}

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
