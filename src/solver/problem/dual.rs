//! Exact derivatives by forward-mode automatic differentiation.

use std::cmp::Ordering;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_dual::{DualNum, HyperDual64};

/// A number that carries its first and second derivatives, for `Problem::autodiff`. It mixes
/// with `f64` on either side of an operator, and compares by value.
///
/// It wraps `num-dual`'s hyper-dual number so that no trait need be imported: that crate's trait
/// also covers `f64`, and would capture a cell's own `x.sin()`. Its functions call those of `f64`,
/// which are portable inside a post and are the platform's anywhere else.
#[derive(Clone, Copy, Debug)]
pub struct Dual(HyperDual64);

pub type DualFn<'a> = dyn Fn(&[Dual]) -> Dual + 'a;

pub fn value(f: &DualFn, x: &[f64]) -> f64 {
    f(&constants(x)).value()
}

pub fn gradient(f: &DualFn, x: &[f64], out: &mut [f64]) {
    let mut x = constants(x);
    for (i, entry) in out.iter_mut().enumerate() {
        *entry = along(f, &mut x, i, i).eps1;
    }
}

pub fn hessian(f: &DualFn, x: &[f64], out: &mut [f64]) {
    let (n, mut x) = (x.len(), constants(x));
    for i in 0..n {
        for j in 0..=i {
            let entry = along(f, &mut x, i, j).eps1eps2;
            (out[i * n + j], out[j * n + i]) = (entry, entry);
        }
    }
}

fn constants(x: &[f64]) -> Vec<Dual> {
    x.iter().map(|&x| x.into()).collect()
}

/// `f(x)` with its derivatives along the variables `i` and `j`.
fn along(f: &DualFn, x: &mut [Dual], i: usize, j: usize) -> HyperDual64 {
    (x[i].0.eps1, x[j].0.eps2) = (1.0, 1.0);
    let result = f(x).0;
    (x[i].0.eps1, x[j].0.eps2) = (0.0, 0.0);
    result
}

macro_rules! functions {
    ($($name:ident($($arg:ident: $type:ty)?))+) => {$(
        #[doc = concat!("As [`f64::", stringify!($name), "`].")]
        pub fn $name(self $(, $arg: $type)?) -> Self {
            Self(self.0.$name($($arg)?))
        }
    )+};
}

impl Dual {
    /// The number without its derivatives.
    pub fn value(self) -> f64 {
        self.0.re
    }

    /// As [`f64::abs`].
    pub fn abs(self) -> Self {
        if self < 0.0 { -self } else { self }
    }

    /// As [`f64::atan2`].
    pub fn atan2(self, other: Self) -> Self {
        Self(self.0.atan2(other.0))
    }

    functions! {
        recip() sqrt() cbrt() powi(n: i32) powf(n: f64)
        exp() exp2() exp_m1() ln() log2() log10() ln_1p()
        sin() cos() tan() asin() acos() atan() sinh() cosh() tanh() asinh() acosh() atanh()
    }
}

macro_rules! operators {
    ($($Op:ident::$op:ident, $OpAssign:ident::$op_assign:ident;)+) => {$(
        impl<T: Into<Dual>> $Op<T> for Dual {
            type Output = Dual;
            #[inline]
            fn $op(self, other: T) -> Dual {
                Dual(self.0.$op(other.into().0))
            }
        }

        impl<T: Into<Dual>> $Op<T> for &Dual {
            type Output = Dual;
            #[inline]
            fn $op(self, other: T) -> Dual {
                (*self).$op(other)
            }
        }

        impl $Op<&Dual> for f64 {
            type Output = Dual;
            #[inline]
            fn $op(self, other: &Dual) -> Dual {
                self.$op(*other)
            }
        }

        impl $Op<Dual> for f64 {
            type Output = Dual;
            #[inline]
            fn $op(self, other: Dual) -> Dual {
                Dual::from(self).$op(other)
            }
        }

        impl<T: Into<Dual>> $OpAssign<T> for Dual {
            #[inline]
            fn $op_assign(&mut self, other: T) {
                *self = (*self).$op(other);
            }
        }
    )+};
}

operators! {
    Add::add, AddAssign::add_assign;
    Sub::sub, SubAssign::sub_assign;
    Mul::mul, MulAssign::mul_assign;
    Div::div, DivAssign::div_assign;
}

impl Neg for Dual {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<f64> for Dual {
    fn from(constant: f64) -> Self {
        Self(constant.into())
    }
}

impl From<&f64> for Dual {
    fn from(constant: &f64) -> Self {
        Self::from(*constant)
    }
}

impl From<&Dual> for Dual {
    fn from(number: &Dual) -> Self {
        *number
    }
}

impl<T: Into<Dual> + Copy> PartialEq<T> for Dual {
    fn eq(&self, other: &T) -> bool {
        self.value() == (*other).into().value()
    }
}

impl<T: Into<Dual> + Copy> PartialOrd<T> for Dual {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        self.value().partial_cmp(&(*other).into().value())
    }
}

impl Sum for Dual {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(0.0.into(), Add::add)
    }
}

impl Product for Dual {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(1.0.into(), Mul::mul)
    }
}
